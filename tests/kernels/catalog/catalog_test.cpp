#include "kernels/catalog/catalog.hpp"
#include "tests/support/values.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "kernels/launch/input.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/suites/definitions.hpp"
#include "kernels/trace/events.hpp"
#include "tests/support/requests.hpp"

namespace warpwalk::tests {
namespace {

using testing::Each;
using testing::ElementsAre;

// The threads of the first warp of a block of the first launch.
std::vector<std::vector<Event>> threads_of(const Trace& trace, std::size_t block = 0) {
  const Launch& launch = trace.launches.at(0);
  return warp_events(trace, launch, launch.blocks.at(block), 0);
}

Numbers values_set(const std::vector<Event>& events, const std::string& variable) {
  Numbers values;
  for (const Event& event : events) {
    if (event.kind == EventKind::set && event.name == variable)
      values.push_back(to_double(event.value.scalar, event.value.bits));
  }
  return values;
}

Numbers elements_stored(const std::vector<Event>& events, const std::string& array) {
  Numbers indexes;
  for (const Event& event : events) {
    if (event.kind == EventKind::store && event.name == array)
      indexes.push_back(static_cast<double>(event.index));
  }
  return indexes;
}

// The numbers f(0) to f(count - 1).
Numbers table_of(std::int64_t count, const std::function<double(std::size_t)>& f) {
  Numbers numbers(count);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = f(i);
  return numbers;
}

double sum_of(const Numbers& numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0.0); }

// The buffer that holds the result, and that result worked out again from the inputs.
std::pair<std::string, Numbers> right_result(const std::string& name, const Trace& trace,
                                             const spec::NamedValues& values) {
  const std::int64_t n = values.at("n");
  const auto input = [&](std::size_t k) { return final_values(trace, trace.arrays.at(k).name); };
  const Numbers a = input(0);
  if (name.ends_with("histogram")) {
    Numbers bins(10);
    for (const double reading : a) ++bins.at(reading == 100 ? 9 : static_cast<std::size_t>(reading / 10));
    return {"bins", bins};
  }
  if (name == "two_pass_sum") return {"total", {static_cast<double>(n * (n - 1)) / 2}};
  if (name.starts_with("sum_"))
    return {name == "sum_one_pass" || name == "sum_two_totals" ? "total" : "partial", {sum_of(a)}};
  if (name.ends_with("transpose"))
    return {"y", table_of(n * n, [&](std::size_t i) { return a[(i % n * n) + (i / n)]; })};
  if (name == "strided_copy")
    return {"y",
            table_of(n, [&](std::size_t i) { return a[values.at("offset") + (i * values.at("stride"))]; })};
  if (name == "particle_structs")
    return {"next_x", table_of(n, [&](std::size_t i) { return a[8 * i] + a[(8 * i) + 4]; })};
  if (name == "bank_stride") {
    return {"sums", table_of(256 * values.at("blocks"), [&](std::size_t i) {
              return sum_of(
                  table_of(n, [&](std::size_t k) { return ((i % 256 * values.at("stride")) + k) % 1024; }));
            })};
  }
  if (name == "pointer_chase") {
    std::uint32_t at = 0;
    for (int hop = 0; hop < n; ++hop)
      at = values.at("space") == 0 ? (at * at) + 1 : static_cast<std::uint32_t>(a[at]);
    return {"end", {static_cast<double>(at)}};
  }
  if (name == "map_and_sum") {
    const std::vector<std::uint32_t> words(a.begin(), a.end());
    return {"total", {static_cast<double>(timing::map_and_sum(words, values.at("steps")))}};
  }
  const Numbers b = input(1);
  if (name.ends_with("dot")) return {"total", {std::inner_product(a.begin(), a.end(), b.begin(), 0.0)}};
  const double scale = name.ends_with("triad") ? 3 : 1;
  return {name == "particle_arrays" ? "next_x" : "c",
          table_of(n, [&](std::size_t i) { return a[i] + (scale * b[i]); })};
}

void expect_right_result(const std::string& name, const Trace& trace, const spec::NamedValues& values) {
  const auto [buffer, expected] = right_result(name, trace, values);
  const Numbers actual = final_values(trace, buffer);
  EXPECT_EQ(buffer == "partial" ? Numbers{sum_of(actual)} : actual, expected);
  for (const Launch& launch : trace.launches) EXPECT_THAT(launch.faults, testing::IsEmpty());
}

TEST(Catalog, ElevenElementsTakeFourThreadsThreeRounds) {
  const Trace trace = trace_input("one_block_add");
  std::vector<Numbers> taken;
  for (const std::vector<Event>& events : threads_of(trace)) {
    EXPECT_EQ(values_set(events, "stride"), Numbers{4});
    taken.push_back(elements_stored(events, "c"));
  }
  EXPECT_THAT(taken, ElementsAre(Numbers{0, 4, 8}, Numbers{1, 5, 9}, Numbers{2, 6, 10}, Numbers{3, 7}));
}

TEST(Catalog, ASecondBlockStartsWhereTheFirstEnds) {
  const Trace trace = trace_input("grid_stride_add");
  EXPECT_EQ(elements_stored(threads_of(trace, 0).at(0), "c"), (Numbers{0, 8, 16}));
  EXPECT_EQ(elements_stored(threads_of(trace, 1).at(0), "c"), (Numbers{4, 12}));
}

TEST(Catalog, ABlockOfEightFoldsAtFourTwoAndOne) {
  const Trace trace = trace_input("block_dot");
  std::vector<std::size_t> additions;
  for (const std::vector<Event>& events : threads_of(trace)) {
    EXPECT_EQ(values_set(events, "stride"), (Numbers{4, 2, 1, 0}));
    additions.push_back(elements_stored(events, "cell").size() - 1);
  }
  EXPECT_THAT(additions, ElementsAre(3, 2, 1, 1, 0, 0, 0, 0));
}

TEST(Catalog, TheTwoPassSumGivesItsFigures) {
  const Trace trace = trace_input("two_pass_sum");
  EXPECT_EQ(final_values(trace, "partial"), (Numbers{8128, 11772}));
  EXPECT_EQ(final_values(trace, "total"), Numbers{19900});
  EXPECT_EQ(values_set(threads_of(trace).at(0), "stride"), (Numbers{64, 32, 16, 8, 4, 2, 1, 0}));

  const Trace large = trace_input("two_pass_sum", "--set n=18000");
  EXPECT_EQ(final_values(large, "partial").size(), 141U);
  EXPECT_EQ(final_values(large, "total"), Numbers{161991000});
}

TEST(Catalog, TheHistogramMeetsAReadingOfOneHundred) {
  const Trace trace = trace_input("histogram", "--set n=1024");
  EXPECT_THAT(final_values(trace, "degrees"), testing::Contains(100));
  expect_right_result("histogram", trace, {{"n", 1024}});
}

TEST(Catalog, TheWideSumTakesFloatsAndDoubles) {
  for (const char* type : {"float", "double"})
    expect_right_result("sum_one_pass",
                        trace_input("sum_one_pass", fmt::format("--set n=1003 -D NUMBER={}", type)),
                        {{"n", 1003}});
}

TEST(Catalog, ALargeOnePassSumReusesItsBlocks) {
  const Trace trace = trace_input("sum_one_pass", "--set n=270003 --record-budget 1M");
  EXPECT_EQ(trace.launches.at(0).config.grid.x, 512U);
  expect_right_result("sum_one_pass", trace, {{"n", 270003}});
}

TEST(Catalog, ListsEveryLaunchFileInItsFolder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("kernels/catalog")) {
    if (entry.path().extension() == ".json") files.push_back(entry.path().stem());
  }
  EXPECT_THAT(files, testing::UnorderedElementsAreArray(catalog::catalog_names(system::disk())));
}

TEST(Catalog, EveryKernelFitsAProjector) {
  for (const std::string& name : catalog::catalog_names(system::disk())) {
    std::istringstream source(launch::recipe_for({name}, system::disk()).source_text());
    std::vector<std::size_t> widths;
    for (std::string line; std::getline(source, line);) widths.push_back(line.size());
    EXPECT_LE(widths.size(), 28U) << name;
    EXPECT_THAT(widths, Each(testing::Le(64U))) << name;
  }
}

// The lessons check their own kernels.
class CatalogKernel : public testing::TestWithParam<std::string> {};

TEST_P(CatalogKernel, IsRightAtEveryMixOfSliderEnds) {
  const spec::Recipe recipe = launch::recipe_for({GetParam()}, system::disk());
  std::vector<spec::NamedValues> mixes{{}};
  for (const spec::Setting& setting : recipe.description.settings) {
    std::vector<spec::NamedValues> longer;
    const std::int64_t odd_one =
        setting.value_at(std::min((setting.position_count() / 2) + 1, setting.position_count() - 1));
    for (spec::NamedValues values : mixes) {
      for (const std::int64_t value :
           std::set{setting.minimum, setting.default_value, odd_one, setting.maximum}) {
        values[setting.name] = value;
        longer.push_back(values);
      }
    }
    mixes = longer;
  }
  // The width may be compiled in, so each is planned for in one go.
  std::ranges::stable_sort(mixes, {}, [](spec::NamedValues values) { return values["threads"]; });
  launch::Runner runner{native::native_platform()};
  launch::Remarks remarks;
  spec::Request request = cpu_request(GetParam());
  for (const spec::NamedValues& values : mixes) {
    SCOPED_TRACE(testing::PrintToString(values));
    // The race is lost only where lanes fall out of step, as they do under a seed.
    if (GetParam() != "sum_volatile_warp")
      request.schedule = {devices::Schedule::Kind::seeded, static_cast<std::uint64_t>(values.at("n"))};
    expect_right_result(GetParam(), runner.trace(recipe, values, request, remarks), values);
  }
  EXPECT_THAT(remarks.warnings, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Catalog, CatalogKernel, testing::ValuesIn(catalog::timed_kernel_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace warpwalk::tests
