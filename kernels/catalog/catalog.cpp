#include "kernels/catalog/catalog.hpp"

#include <algorithm>
#include <array>

#include "kernels/base/files.hpp"
#include "kernels/catalog/suites.hpp"
#include "kernels/launch/spec/launch_file.hpp"

namespace warpwalk {
namespace {

constexpr auto names = std::to_array<std::string_view>({"one_block_add", "grid_stride_add", "block_dot",
 "two_pass_sum", "histogram", "pointer_chase", "strided_copy", "particle_structs", "particle_arrays", "stream_triad", "wide_triad",
 "direct_transpose", "tiled_transpose", "bank_stride", "sum_modulo", "sum_packed", "sum_sequential", "sum_add_on_load", "sum_volatile_warp", "sum_last_warp",
 "sum_unrolled", "sum_many_each", "sum_shuffle", "sum_groups", "sum_wide_loads", "sum_one_pass", "wide_dot", "global_histogram", "wide_histogram", "map_and_sum"});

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
  if (name.starts_with(suite_prefix)) {
    if (const SuiteEntry* suite = suite_named(name)) return path_of(suite->kernels.front());
  }
  if (std::ranges::find(names, name) == names.end()) return std::nullopt;
  return path_of(name);
}

}  // namespace warpwalk
