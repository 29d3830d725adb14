// What a source's text alone tells. Comments, strings and `#if 0` do not count.
#pragma once

#include <string_view>

#include "kernels/trace/trace.hpp"

namespace warpwalk::compiler {

// By its ending. HIP is often kept in .cpp and .cu files, so an #include of its header counts too.
Language language_of(const SourceFile& source);

bool defines_main(std::string_view source);

// Whether it has a <<<.
bool launches_a_kernel(std::string_view source);

// Throws InputError for brackets so deep that reading the declarations could exhaust the stack.
void check_nesting(const SourceFile& file);

}  // namespace warpwalk::compiler
