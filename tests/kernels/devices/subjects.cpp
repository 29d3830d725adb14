#include "tests/kernels/devices/subjects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "app/cli/flags/flags.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"

namespace warpwalk::tests {
namespace {

Subject from_corpus(const std::filesystem::path& path) {
  constexpr std::string_view launch = "// launch: ";
  Subject subject{.name = path.stem(), .input = path};
  std::istringstream text(system::read_file(path));
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with(launch)) subject.runs.push_back(line.substr(launch.size()));
    if (line == "// order-dependent") subject.leeway.varies = Varies::events;
    if (line == "// approximate") subject.leeway.approximate = true;
  }
  return subject;
}

Subject from_catalog(const catalog::CatalogEntry& entry) {
  Subject subject{"catalog_" + entry.name, entry.name, {""}, {.varies = Varies::atomic_values}};
  for (const spec::Setting& setting : entry.description.settings) {
    // The kernels that ask an audience a question are those whose width a lecture plays with.
    if (setting.name != "threads" || entry.description.question.text.empty()) continue;
    for (const std::int64_t width : {1, 7, 32, 65, 128}) {
      if (setting.allows(width)) subject.runs.push_back(fmt::format("--set n=150 --set threads={}", width));
    }
  }
  subject.runs.push_back(fmt::format("--set n={}", entry.description.settings.at(0).maximum));
  return subject;
}

}  // namespace

spec::Request Subject::request(std::size_t run) const {
  std::istringstream words(runs.at(run));
  return flags::parse_request(input, {std::istream_iterator<std::string>(words), {}});
}

run::Plan Subject::plan(std::size_t run) const { return plan_for(request(run), native::native_platform()); }

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const auto& entry : std::filesystem::directory_iterator("tests/corpus")) {
    if (entry.path().extension() == ".cu") all.push_back(from_corpus(entry.path()));
  }
  for (const catalog::CatalogEntry& entry : catalog::catalog(system::disk())) {
    // A race may give each device another result.
    if (entry.name != "sum_volatile_warp" &&
        std::ranges::count(catalog::timed_kernel_names(), entry.name) != 0)
      all.push_back(from_catalog(entry));
  }
  std::ranges::sort(all, {}, &Subject::name);
  return all;
}

}  // namespace warpwalk::tests
