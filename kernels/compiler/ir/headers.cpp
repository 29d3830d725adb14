#include "kernels/compiler/ir/headers.hpp"

#include "kernels/base/language.hpp"
#include "kernels/compiler/common_shims.hpp"
#include "kernels/compiler/ir/extern_arrays.hpp"

namespace warpwalk::embedded {
extern const char* const cuda_for_clang;
extern const char* const assert_for_clang;
extern const char* const vectors_for_clang;
extern const char* const intrinsics_for_clang;
extern const char* const maths_for_clang;
extern const char* const atomics_for_clang;
extern const char* const warps_for_clang;
extern const char* const wide_for_clang;
extern const char* const narrow_for_clang;
extern const char* const half_for_clang;
extern const char* const bfloat16_for_clang;
extern const char* const fp8_for_clang;
extern const char* const groups_for_clang;
extern const char* const block_reduce_for_clang;
extern const char* const atomic_ref_for_clang;
extern const char* const cstdint_for_clang;
extern const char* const standard_for_clang;
extern const char* const hip_shim;
}  // namespace warpwalk::embedded

namespace warpwalk::ir {

std::vector<SourceFile> own_headers() {
  std::vector<SourceFile> headers{{"warpwalk/cuda.cuh", embedded::cuda_for_clang},
                                  {"warpwalk/vectors.cuh", embedded::vectors_for_clang},
                                  {"warpwalk/intrinsics.cuh", embedded::intrinsics_for_clang},
                                  {"warpwalk/maths.cuh", embedded::maths_for_clang},
                                  {"warpwalk/atomics.cuh", embedded::atomics_for_clang},
                                  {"warpwalk/warps.cuh", embedded::warps_for_clang},
                                  {"warpwalk/wide.cuh", embedded::wide_for_clang},
                                  {"warpwalk/narrow.cuh", embedded::narrow_for_clang},
                                  {"warpwalk/standard.cuh", embedded::standard_for_clang},
                                  {"cassert", embedded::assert_for_clang},
                                  {"cuda_fp16.h", embedded::half_for_clang},
                                  {"cuda_bf16.h", embedded::bfloat16_for_clang},
                                  {"cuda_fp8.h", embedded::fp8_for_clang},
                                  {"cooperative_groups.h", embedded::groups_for_clang},
                                  {"cub/block/block_reduce.cuh", embedded::block_reduce_for_clang},
                                  {"cuda/atomic", embedded::atomic_ref_for_clang},
                                  {"cuda/std/cstdint", embedded::cstdint_for_clang},
                                  {"hip/hip_runtime.h", embedded::hip_shim}};
  describe_extern_arrays({&headers.back(), 1});  // For HIP_DYNAMIC_SHARED.
  const auto add = [&](std::string_view folder, std::string_view names, const std::string& text) {
    for (const std::string& name : prefixed_words(folder, names)) headers.push_back({name, text});
  };
  constexpr std::string_view standard = "array bit concepts limits span type_traits utility";
  add("cuda/std/", standard, "#include <warpwalk/standard.cuh>\n");
  add("", standard, "#include <warpwalk/standard.cuh>\nnamespace std { using namespace cuda::std; }\n");
  add("cuda/std/", "atomic", "#include <cuda/atomic>\n");
  add("cooperative_groups/", "reduce.h scan.h", "#include <cooperative_groups.h>\n");
  add("", "assert.h", "#include <cassert>\n");
  add("", "cuda.h", "#include <cstdint>\n");
  add("hip/", "hip_runtime_api.h hip_common.h hip_vector_types.h device_functions.h math_functions.h",
      "#include <hip/hip_runtime.h>\n");
  add("hip/", "hip_fp16.h", "#include <hip/hip_runtime.h>\n#include <cuda_fp16.h>\n");
  add("hip/", "hip_cooperative_groups.h", "#include <hip/hip_runtime.h>\n#include <cooperative_groups.h>\n");
  // A kernel has all that it can use of these already.
  add("",
      "cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h device_functions.h "
      "device_atomic_functions.h "
      "vector_types.h vector_functions.h cuda_profiler_api.h hip/warpwalk_names.h",
      "");
  add("cub/", "cub.cuh", "#include <cub/block/block_reduce.cuh>\n");
  for (SourceFile& shim : compiler::common_shims()) headers.push_back(std::move(shim));
  return headers;
}

}  // namespace warpwalk::ir
