// Where the runs of one request differ between the two compilers.
#pragma once

#include <map>
#include <string>

#include "kernels/launch/spec/request.hpp"

namespace warpwalk::tests {

// For each aspect that differs, its first difference. The aspects are:
//   refusal    clang's build does not run
//   buffers    final contents, and what was printed
//   findings   the kind, array and lines of each, notes too
//   words      what they say
//   arrays     the names, types and shapes of the arguments, arrays and variables
//   optimised  the buffers of clang's own optimised build
//   events     each thread's, in the first block of each launch
using Disagreement = std::map<std::string, std::string>;

// Each depth adds to those before it. The first has only the buffers that are arguments.
enum class Depth : std::uint8_t { arguments, words_and_arrays, events };

Disagreement compare_compilers(const spec::Request& request, Depth depth);

// Of the buffers that clang's optimised build leaves, and those of its debug build. A run
// with a bug has no right result, so none is compared.
Disagreement compare_builds(const spec::Request& request);

}  // namespace warpwalk::tests
