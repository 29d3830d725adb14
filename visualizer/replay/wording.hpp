// Numbers and names in sentences.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::replay {

// "1 block", "3 blocks", "2 passes".
std::string count_of(std::uint64_t count, std::string_view noun);

// Rising numbers as "0 and 1", "2 to 7", "0, 2 and 4 to 9". Empty if that takes more than four parts.
std::string number_list(const std::vector<std::uint32_t>& numbers);

std::string capitalised(std::string text);

// Sets a name off from the words around it. Drawings and pages show it as code.
inline std::string as_code(std::string_view name) { return "`" + std::string(name) + "`"; }

}  // namespace warpwalk::replay
