#include "kernels/catalog/catalog.hpp"

#include <algorithm>
#include <array>

#include "kernels/catalog/suites.hpp"
#include "kernels/launch/spec/launch_file.hpp"

namespace warpwalk::catalog {
namespace {

constexpr auto names = std::to_array<std::string_view>({"one_block_add", "grid_stride_add", "block_dot",
 "two_pass_sum", "histogram", "pointer_chase", "strided_copy", "particle_structs", "particle_arrays", "stream_triad", "wide_triad",
 "direct_transpose", "tiled_transpose", "bank_stride", "sum_modulo", "sum_packed", "sum_sequential", "sum_add_on_load", "sum_volatile_warp", "sum_last_warp",
 "sum_unrolled", "sum_many_each", "sum_shuffle", "sum_groups", "sum_wide_loads", "sum_one_pass", "sum_two_totals", "wide_dot", "global_histogram", "wide_histogram", "map_and_sum"});

constexpr std::string_view course_folder = "kernels/catalog/course";

std::filesystem::path path_of(std::string_view name, const Files& files) {
  const bool is_timed = std::ranges::count(names, name) != 0;
  return files.product(is_timed ? "kernels/catalog" : course_folder) / (std::string(name) + ".json");
}

}  // namespace

std::vector<std::string> timed_kernel_names() { return {names.begin(), names.end()}; }

std::vector<std::string> catalog_names(const Files& files) {
  std::vector<std::string> all = timed_kernel_names();
  for (const std::filesystem::path& path : files.list(files.product(course_folder))) {
    if (path.extension() == ".json") all.push_back(path.stem());
  }
  std::sort(all.begin() + names.size(), all.end());
  return all;
}

std::vector<CatalogEntry> catalog(const Files& files) {
  std::vector<CatalogEntry> entries;
  for (const std::string& name : catalog_names(files))
    entries.push_back({name, spec::read_launch_file(path_of(name, files), files).description});
  return entries;
}

std::optional<std::filesystem::path> catalog_launch_file(std::string_view name, const Files& files) {
  if (name.starts_with(suite_prefix)) {
    if (const SuiteEntry* suite = suite_named(name, files)) return path_of(suite->kernels.front(), files);
  }
  if (std::ranges::count(catalog_names(files), name) == 0) return std::nullopt;
  return path_of(name, files);
}

}  // namespace warpwalk::catalog
