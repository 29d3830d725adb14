#include "tests/benchmarks/ladders.hpp"

#include <set>
#include <sstream>

#include "app/cli/flags/flags.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/timing/shapes.hpp"

namespace warpwalk::tests {
namespace {

void complete_launch(spec::LaunchSpec& launch, const std::string& name, const spec::LaunchSpec& common) {
  if (launch.kernel.empty()) launch.kernel = name;
  if (launch.grid.empty()) launch.grid = common.grid;
  if (launch.block.empty()) launch.block = common.block;
  launch.arguments.insert(launch.arguments.end(), common.arguments.begin(), common.arguments.end());
}

void read_ladder(const std::filesystem::path& file, std::vector<Variant>& variants) {
  constexpr std::string_view mark = "//> ";
  const std::string ladder = file.stem();
  spec::LaunchSpec common;
  std::istringstream source(system::read_file(file));
  for (std::string line; std::getline(source, line);) {
    if (!line.starts_with(mark)) continue;
    const std::size_t colon = line.find(':');
    const std::string name = line.substr(mark.size(), colon - mark.size());
    const std::vector<std::string> words = flags::split_words(line.substr(colon + 1));
    const bool has_launch_file = line.ends_with(".json");
    spec::Request request = has_launch_file ? spec::Request{file.parent_path() / words.front()}
                                            : flags::parse_request(file, words);
    if (name == "all") {
      common = request.launch;
      continue;
    }
    if (!has_launch_file) complete_launch(request.launch, name, common);
    variants.push_back({ladder, file.stem() / name, std::move(request)});
  }
}

}  // namespace

std::vector<Variant> variants_of(const std::string& set) {
  const std::filesystem::path folder = system::product_path("tests/benchmarks/ladders") / set;
  std::error_code absent;
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder, absent), {});
  std::vector<Variant> variants;
  for (const std::filesystem::path& file : files) {
    if (file.extension() == ".cu") read_ladder(file, variants);
  }
  if (variants.empty()) throw InputError(folder.string(), 0, Message("there are no ladders here"));
  return variants;
}

std::string hash_of(const Variant& variant) {
  return timing::source_hash(launch::recipe_for(variant.request, system::disk()), {});
}

}  // namespace warpwalk::tests
