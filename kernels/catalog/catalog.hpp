// The teaching kernels. Each is a plain .cu file in this folder, with a launch file of the same name.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/launch/spec/description.hpp"
#include "kernels/base/files.hpp"

namespace warpwalk::catalog {

// What opens when the user names nothing.
constexpr std::string_view first_kernel = "block_dot";

struct CatalogEntry {
  std::string name;  // Serves as Request::input.
  spec::Description description;
};

// Those that the suites time, in teaching order.
std::vector<std::string> timed_kernel_names();

// Those, then the lessons' own from the folder `course`, by name. Some of these are broken on purpose.
std::vector<std::string> catalog_names(const Files& files);
std::vector<CatalogEntry> catalog(const Files& files);

// None if the catalog has no such name. For "suite:NAME", that of the suite's first kernel.
std::optional<std::filesystem::path> catalog_launch_file(std::string_view name, const Files& files);

}  // namespace warpwalk::catalog
