// Runs each case of tests/programs/cases, and holds it to its comment. The README there gives the format.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "kernels/compiler/tokens.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/trace/trace_file.hpp"
#include "tests/support/on_both_devices.hpp"
#include "tests/support/requests.hpp"
#include "tests/visualizer/findings/rewriting.hpp"
#include "visualizer/findings/report.hpp"
#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/provenance.hpp"

namespace warpwalk::tests {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class Programs : public OnBothDevices {
 protected:
  static std::string path_of(const std::string& file) { return "tests/programs/cases/" + file + ".cu"; }

  Trace trace(const std::string& file, const std::string& name, bool cured = false) {
    Words flags{"--device", on_gpu() ? "gpu" : "cpu", "--", name};
    if (budget_) flags.insert(flags.begin(), {"--record-budget", *budget_});
    if (cured) flags.emplace_back("cured");
    launch::Remarks remarks;
    spec::Request request = flags::parse_request(path_of(file), flags);
    request.source_text = rewritten_;
    return runner_.trace(request, remarks);
  }

  void expect_case(const std::string& file, const std::string& name, const Json& expected, bool cured) {
    SCOPED_TRACE(name + (cured ? " cured" : ""));
    const replay::Replay replay(trace(file, name, cured));
    Words kinds;
    std::string words;
    const findings::Report report = findings::analyse(replay);
    if (budget_) {
      EXPECT_LT(replay.launch(0).blocks.size(), replay.launch(0).config.grid.count());
      EXPECT_FALSE(report.not_fully_checked.contains(findings::FindingKind::race));
      EXPECT_TRUE(decode_trace(encode_trace(replay.trace()), name) == replay.trace());
    }
    for (const findings::Finding& finding : report.findings) {
      if (finding.severity() == findings::Severity::note && finding.kind != findings::FindingKind::host_wait)
        continue;
      kinds.emplace_back(to_string(finding.kind));
      words += fmt::format("{} {}\n", finding.message(), finding.fix_text());
      const Place place = finding.places.at(0);
      if (rewritten_) continue;
      EXPECT_THAT(std::string(line_of(replay.trace().files.at(place.file), place.line)),
                  testing::EndsWith("// here"))
          << finding.message();
      EXPECT_EQ(finding.has_step() ? replay.steps().at(finding.step).launch : no_index, finding.launch);
    }
    EXPECT_EQ(kinds, expected.value("finds", Words{})) << words;
    for (const std::string& phrase : rewritten_ ? Words{} : expected.value("says", Words{}))
      EXPECT_THAT(words, HasSubstr(phrase));
    EXPECT_NE(replay.trace().host.value().ending.code, 2U) << "there is no such case";
  }

  // Returns the number of cases.
  int expect_cases(const std::string& file) {
    std::istringstream source(system::read_file(path_of(file)));
    int count = 0;
    for (std::string line, above; std::getline(source, line); above = line) {
      if (!line.starts_with("CASE(")) continue;
      const std::string name = line.substr(5, line.find(')') - 5);
      const Json expected = Json::parse(above.substr(2));
      expect_case(file, name, expected, false);
      if (!expected.at("finds").empty()) expect_case(file, name, Json::object(), true);
      ++count;
    }
    return count;
  }

  void expect_rewritten_cases(const std::string& file) {
    const std::string source = system::read_file(path_of(file));
    const std::string header = system::read_file("tests/programs/cases/cases.cuh");
    std::set<std::string> numbers;
    const std::vector<compiler::Token> code = compiler::tokenise(source).code;
    for (std::size_t at = 1; at + 1 < code.size(); ++at) {
      if ((code[at - 1] == "int" || code[at - 1] == "size_t") && code[at + 1] == "=")
        numbers.emplace(code[at].text);
    }
    for (const compiler::Token& token : compiler::tokenise(header).code)
      numbers.erase(std::string(token.text));
    for (const std::string& text : {commented_and_renamed(source, numbers), in_macros_on_one_line(source)}) {
      rewritten_ = text;
      EXPECT_GT(expect_cases(file), 0);
    }
  }

  static unsigned region_named(const replay::Replay& replay, const std::string& name) {
    const std::vector<Array>& arrays = replay.trace().arrays;
    return first_device_region +
           static_cast<unsigned>(std::ranges::find(arrays, name, &Array::name) - arrays.begin());
  }

  void set_budget(const std::string& budget) { budget_ = budget; }

 private:
  std::optional<std::string> budget_;
  launch::Runner runner_{native::native_platform()};
  std::optional<std::string> rewritten_;
};

TEST_P(Programs, Calls) { EXPECT_GT(expect_cases("calls"), 0); }
TEST_P(Programs, Causes) { EXPECT_GT(expect_cases("causes"), 0); }
TEST_P(Programs, Functions) { EXPECT_GT(expect_cases("functions"), 0); }
TEST_P(Programs, HostCode) { EXPECT_GT(expect_cases("host_code"), 0); }
TEST_P(Programs, HostValues) { EXPECT_GT(expect_cases("host_values"), 0); }
TEST_P(Programs, Results) { EXPECT_GT(expect_cases("results"), 0); }
TEST_P(Programs, Sizes) { EXPECT_GT(expect_cases("sizes"), 0); }
TEST_P(Programs, Streams) { EXPECT_GT(expect_cases("streams"), 0); }

// The budget is so small that only the first blocks and the last are kept.
TEST_P(Programs, StreamsAreCheckedInWhatIsNotKept) {
  set_budget("1M");
  EXPECT_GT(expect_cases("large_streams"), 0);
}

TEST_P(Programs, ALaunchInClustersIsRefusedAndNoMistake) {
  EXPECT_THAT([&] { trace("untraced", "launch_in_clusters"); },
              testing::ThrowsMessage<InputError>(HasSubstr("greet is launched in clusters")));
}

TEST_P(Programs, AWaitThatIsLeftOutIsNotMissed) {
  expect_case("untraced", "late_wait", Json::object(), false);
}

TEST_P(Programs, FindTheSameHoweverTheyAreWritten) {
  for (const char* file : {"calls", "results", "sizes", "streams"}) expect_rewritten_cases(file);
}

TEST_P(Programs, AValueComesFromTheHostOrFromALaunchThatWasLeftOut) {
  const replay::Replay replay(trace("results", "chunks_through_one_buffer"));
  ASSERT_EQ(replay.trace().launches.size(), 6U);
  const replay::Flow flow = build_flow(replay);
  const auto origin = [&](std::uint32_t launch, const std::string& name) {
    return provenance_of(replay, flow, replay.start_step(launch),
                         {address_in(region_named(replay, name)), 4});
  };
  EXPECT_EQ(origin(2, "x").value.text, "x[0] = 2");
  EXPECT_EQ(origin(4, "x").value.text, "x[0] = 6");
  EXPECT_EQ(origin(4, "x").description, "The host gave it this value.");
  EXPECT_EQ(origin(3, "total").value.text, "total[0] = 3");
  EXPECT_THAT(origin(3, "total").description, HasSubstr("updated it on line"));
  EXPECT_EQ(origin(4, "total").value.text, "total[0] = 15");
  EXPECT_THAT(origin(4, "total").description, HasSubstr("cannot be followed"));
  EXPECT_THAT(origin(5, "total").ending, HasSubstr("The data flow stops at `total[0]`"));
  EXPECT_FALSE(replay.memory().cell(replay.start_step(1), {region_named(replay, "x")}, 0).reader);
}

TEST_P(Programs, ALaunchShowsOnlyWhatItReaches) {
  const replay::Replay replay(trace("results", "host_adds_the_other_partial_sums"));
  EXPECT_THAT(named_regions(replay, 1),
              testing::UnorderedElementsAre(region_named(replay, "sums"), region_named(replay, "total")));
}

TEST_P(Programs, TheRestOfALargeArrayIsUnknown) {
  const replay::Replay replay(trace("results", "too_large_to_keep", true));
  const replay::ArrayId x{region_named(replay, "x")};
  const std::uint64_t last = array_in(replay, 0, x.region).length() - 1;
  EXPECT_EQ(replay.memory().cell(0, x, 0).status, replay::CellStatus::written);
  EXPECT_EQ(replay.memory().cell(replay.end_step(0), x, last).status, replay::CellStatus::unknown);
  for (std::uint32_t step = 0; step < replay.steps().size(); ++step) {
    for (const replay::Access& access : replay.memory().accesses(step, 0)) EXPECT_FALSE(access.differs);
  }
  EXPECT_EQ(findings::analyse(replay).not_fully_checked.contains(findings::FindingKind::uninitialized_read),
            !replay.launch(0).screening);
}

WARPWALK_TEST_ON_BOTH_DEVICES(Programs);

}  // namespace
}  // namespace warpwalk::tests
