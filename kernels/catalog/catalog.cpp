#include "kernels/catalog/catalog.hpp"

#include <algorithm>
#include <array>

#include "kernels/base/files.hpp"
#include "kernels/launch/spec/launch_file.hpp"

namespace warpwalk {
namespace {

constexpr std::array<std::string_view, 5> names{"one_block_add", "grid_stride_add", "block_dot",
                                                "two_pass_sum", "histogram"};

std::filesystem::path path_of(std::string_view name) {
  return product_path("kernels/catalog") / (std::string(name) + ".json");
}

}  // namespace

std::vector<std::string> catalog_names() { return {names.begin(), names.end()}; }

std::vector<CatalogEntry> catalog() {
  std::vector<CatalogEntry> entries;
  entries.reserve(names.size());
  for (const std::string_view name : names) {
    entries.push_back({std::string(name), read_launch_file(path_of(name)).description});
  }
  return entries;
}

std::optional<std::filesystem::path> catalog_launch_file(std::string_view name) {
  if (std::ranges::find(names, name) == names.end()) return std::nullopt;
  return path_of(name);
}

}  // namespace warpwalk
