#include "kernels/compiler/source/shims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "kernels/compiler/source/hip.hpp"

namespace warpwalk::embedded {
extern const char* const cub_shim;
}  // namespace warpwalk::embedded

namespace warpwalk::source {

std::vector<SourceFile> shim_headers() {
  std::vector<SourceFile> shims{{"assert.h", "\n"},
                                {"cassert", "\n"},
                                {"cuda.h",
                                 "#include <cstdint>\n#define CUDA_VERSION CUDART_VERSION\n"
                                 "typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject;\n"},
                                {"limits",
                                 "#include <cuda/std/limits>\n"
                                 "namespace std { using cuda::std::numeric_limits; }\n"},
                                {"cub/cub.cuh", embedded::cub_shim}};

  for (const char* name : {"array", "bit", "concepts", "tuple", "type_traits", "utility"}) {
    shims.push_back(
        {name,
         fmt::format("#include <cuda/std/{}>\nnamespace std {{ using namespace cuda::std; }}\n", name)});
  }

  std::ranges::move(compiler::common_shims(), std::back_inserter(shims));
  std::ranges::move(hip_headers(), std::back_inserter(shims));
  return shims;
}

}  // namespace warpwalk::source
