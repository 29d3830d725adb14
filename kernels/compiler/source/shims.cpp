#include "kernels/compiler/source/shims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "kernels/compiler/source/hip.hpp"

namespace warpwalk::embedded {
extern const char* const prelude_shim;
extern const char* const float_shim;
extern const char* const stdint_shim;
extern const char* const algorithm_shim;
extern const char* const cub_shim;
extern const char* const opencl_shim;
extern const char* const opencl_types_shim;
extern const char* const opencl_functions_shim;
}  // namespace warpwalk::embedded

namespace warpwalk::source {

std::vector<SourceFile> shim_headers() {
  std::vector<SourceFile> shims{{prelude_name, embedded::prelude_shim},
                                {opencl_name, embedded::opencl_shim},
                                {"warpwalk_opencl_types.h", embedded::opencl_types_shim},
                                {"warpwalk_opencl_functions.h", embedded::opencl_functions_shim},
                                {"cstdint", embedded::stdint_shim},
                                {"stdint.h", "#include <cstdint>\n"},
                                {"inttypes.h", "#include <cstdint>\n"},
                                {"cfloat", embedded::float_shim},
                                {"float.h", "#include <cfloat>\n"},
                                {"cuda.h",
                                 "#include <cstdint>\n#define CUDA_VERSION CUDART_VERSION\n"
                                 "typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject;\n"},
                                {"limits",
                                 "#include <cuda/std/limits>\n"
                                 "namespace std { using cuda::std::numeric_limits; }\n"},
                                {"algorithm", embedded::algorithm_shim},
                                {"cub/cub.cuh", embedded::cub_shim}};

  for (const char* name : {"array", "bit", "concepts", "tuple", "type_traits", "utility"}) {
    shims.push_back(
        {name,
         fmt::format("#include <cuda/std/{}>\nnamespace std {{ using namespace cuda::std; }}\n", name)});
  }

  // NVRTC or the prelude already declares all that a kernel can use of these.
  for (const char* name :
       {"assert.h",  "cassert", "chrono",          "climits", "cmath",    "cstddef",    "cstdio",
        "cstdlib",   "cstring", "ctime",           "fstream", "iomanip",  "iostream",   "limits.h",
        "math.h",    "memory",  "numeric",         "random",  "sstream",  "stdbool.h",  "stddef.h",
        "stdexcept", "stdio.h", "stdlib.h",        "string",  "string.h", "sys/time.h", "time.h",
        "unistd.h",  "vector",  "initializer_list"}) {
    shims.push_back({name, "\n"});
  }
  std::ranges::move(hip_headers(), std::back_inserter(shims));
  return shims;
}

}  // namespace warpwalk::source
