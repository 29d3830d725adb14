#include "kernels/compiler/common_shims.hpp"

#include "kernels/base/language.hpp"

namespace warpwalk::embedded {
extern const char* const prelude_shim;
extern const char* const float_shim;
extern const char* const stdint_shim;
extern const char* const algorithm_shim;
extern const char* const opencl_shim;
extern const char* const opencl_types_shim;
extern const char* const opencl_functions_shim;
}  // namespace warpwalk::embedded

namespace warpwalk::compiler {

std::vector<SourceFile> common_shims() {
  std::vector<SourceFile> shims{{prelude_name, embedded::prelude_shim},
                                {opencl_name, embedded::opencl_shim},
                                {"warpwalk_opencl_types.h", embedded::opencl_types_shim},
                                {"warpwalk_opencl_functions.h", embedded::opencl_functions_shim},
                                {"cstdint", embedded::stdint_shim},
                                {"stdint.h", "#include <cstdint>\n"},
                                {"inttypes.h", "#include <cstdint>\n"},
                                {"cfloat", embedded::float_shim},
                                {"float.h", "#include <cfloat>\n"},
                                {"algorithm", embedded::algorithm_shim},
                                {"chrono", "namespace std::chrono {}\n"}};
  // A kernel has all that it can use of these already.
  for (const std::string& name : prefixed_words(
           "",
           "climits cmath cstddef cstdio cstdlib cstring ctime limits.h math.h stdbool.h stddef.h stdio.h "
           "stdlib.h string.h sys/time.h time.h unistd.h initializer_list"))
    shims.push_back({name, "\n"});
  // The real ones bring in these two, and programs rely on it.
  for (const std::string& name :
       prefixed_words("", "fstream iomanip iostream memory numeric random sstream stdexcept string vector"))
    shims.push_back({name, "#include <algorithm>\n#include <cstdint>\n"});
  return shims;
}

}  // namespace warpwalk::compiler
