// OpenCL's __local arguments, which take a length, local(N), and no buffer. Room for the longest is
// compiled in, and each launch's guards hold it to its own.
#pragma once

#include <string>
#include <vector>

#include "kernels/compiler/ptx/signature.hpp"
#include "kernels/launch/spec/recipe.hpp"

namespace warpwalk::launch {

inline bool is_local_argument(const ptx::Parameter& parameter) {
  return parameter.type_name.starts_with("__local ");
}

// For CompileRequest::defines. A length that cannot be used is left for local_argument_length() to report.
std::vector<std::string> local_size_defines(const spec::Recipe& recipe, const spec::NamedValues& names);

// Throws InputError, with no place, unless `value` is local(N) with an N that fits.
std::uint64_t local_argument_length(const ptx::ParameterPart& part, const spec::Formula& value,
                                    const spec::NamedValues& names);

}  // namespace warpwalk::launch
