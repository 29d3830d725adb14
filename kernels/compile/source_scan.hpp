// What a source's text alone tells of its host code. Comments, strings and `#if 0` do not count.
#pragma once

#include <string_view>

namespace warpwalk {

bool defines_main(std::string_view source);

// Whether it has a <<<.
bool launches_a_kernel(std::string_view source);

}  // namespace warpwalk
