// C++ symbols as people write them.
#pragma once

#include <optional>
#include <string>

namespace warpwalk::inline base {

// "void maths::fold<int>(int*)". None for a symbol that is not mangled.
std::optional<std::string> demangled(const std::string& symbol);

}  // namespace warpwalk::inline base
