#include "kernels/catalog/catalog.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "kernels/trace/events.hpp"
#include "tests/kernels/launch/values.hpp"

namespace warpwalk {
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

Numbers expected_sums(const Trace& trace) {
  Numbers sums = final_numbers(trace, "a");
  std::ranges::transform(sums, final_numbers(trace, "b"), sums.begin(), std::plus());
  return sums;
}

// Works the result out again from the inputs.
void expect_right_result(const std::string& name, const Trace& trace, std::int64_t n) {
  if (name == "block_dot") {
    const Numbers a = final_numbers(trace, "a");
    EXPECT_EQ(final_numbers(trace, "total"),
              Numbers{std::inner_product(a.begin(), a.end(), final_numbers(trace, "b").begin(), 0.0)});
  } else if (name == "two_pass_sum") {
    EXPECT_EQ(final_numbers(trace, "total"), Numbers{static_cast<double>(n * (n - 1)) / 2});
  } else if (name == "histogram") {
    Numbers bins(10);
    for (const double reading : final_numbers(trace, "degrees"))
      ++bins.at(reading == 100 ? 9 : static_cast<std::size_t>(reading / 10));
    EXPECT_EQ(final_numbers(trace, "bins"), bins);
  } else {
    EXPECT_EQ(final_numbers(trace, "c"), expected_sums(trace));
  }
  EXPECT_EQ(trace.arrays.at(0).length(), static_cast<std::uint64_t>(n));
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
  EXPECT_EQ(final_numbers(trace, "partial"), (Numbers{8128, 11772}));
  EXPECT_EQ(final_numbers(trace, "total"), Numbers{19900});
  EXPECT_EQ(values_set(threads_of(trace).at(0), "stride"), (Numbers{64, 32, 16, 8, 4, 2, 1, 0}));

  const Trace large = trace_input("two_pass_sum", "--set n=18000");
  EXPECT_EQ(final_numbers(large, "partial").size(), 141U);
  EXPECT_EQ(final_numbers(large, "total"), Numbers{161991000});
}

TEST(Catalog, TheHistogramMeetsAReadingOfOneHundred) {
  const Trace trace = trace_input("histogram", "--set n=1024");
  EXPECT_THAT(final_numbers(trace, "degrees"), testing::Contains(100));
  expect_right_result("histogram", trace, 1024);
}

TEST(Catalog, ListsEveryLaunchFileInItsFolder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator("kernels/catalog")) {
    if (entry.path().extension() == ".json") files.push_back(entry.path().stem());
  }
  EXPECT_THAT(files, testing::UnorderedElementsAreArray(catalog_names()));
}

class CatalogKernel : public testing::TestWithParam<std::string> {};

TEST_P(CatalogKernel, FitsAProjector) {
  std::istringstream source(read_file("kernels/catalog/" + GetParam() + ".cu"));
  std::vector<std::size_t> widths;
  for (std::string line; std::getline(source, line);) widths.push_back(line.size());
  EXPECT_LE(widths.size(), 28U);
  EXPECT_THAT(widths, Each(testing::Le(64U)));
}

TEST_P(CatalogKernel, IsRightAtEveryMixOfSliderEnds) {
  const std::vector<CatalogEntry> entries = catalog();
  std::vector<Request> requests{cpu_request(GetParam())};
  for (const Setting& setting :
       std::ranges::find(entries, GetParam(), &CatalogEntry::name)->description.settings) {
    std::vector<Request> longer;
    const std::int64_t odd_one = setting.value_at((setting.position_count() / 2) + 1);
    for (Request request : requests) {
      for (const std::int64_t value : {setting.minimum, setting.default_value, odd_one, setting.maximum}) {
        request.settings[setting.name] = std::to_string(value);
        longer.push_back(request);
      }
    }
    requests = longer;
  }
  Runner runner;
  Remarks remarks;
  for (Request& request : requests) {
    SCOPED_TRACE(testing::PrintToString(request.settings));
    request.schedule = {Schedule::Kind::seeded, request.settings.at("n").size()};
    expect_right_result(GetParam(), runner.trace(request, remarks), std::stoll(request.settings.at("n")));
  }
  EXPECT_THAT(remarks.warnings, testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Catalog, CatalogKernel, testing::ValuesIn(catalog_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace warpwalk
