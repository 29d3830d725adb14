// The teaching kernels. Each is a plain .cu file with a launch file, and both are built into the program.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/launch/spec/description.hpp"

namespace warpwalk {

// What opens when the user names nothing.
constexpr std::string_view first_kernel = "block_dot";

struct CatalogEntry {
  std::string name;  // Serves as Request::input.
  Description description;
};

// In teaching order.
std::vector<CatalogEntry> catalog();

// The text of one of this folder's files, such as "block_dot.cu".
std::optional<std::string_view> catalog_file(std::string_view file_name);

}  // namespace warpwalk
