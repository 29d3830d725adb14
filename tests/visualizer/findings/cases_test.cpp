// Runs each kernel of tests/cases, and holds it to its header. tests/cases/README.md gives the format.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "kernels/catalog/catalog.hpp"
#include "kernels/launch/expected_values.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "tests/support/on_both_devices.hpp"
#include "tests/support/requests.hpp"
#include "tests/support/values.hpp"
#include "tests/visualizer/findings/rewriting.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

using Json = nlohmann::json;
using Kinds = std::set<std::string>;

std::vector<std::string> case_names() {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator("tests/cases")) {
    if (entry.path().extension() == ".cu") names.insert(entry.path().stem());
  }
  return {names.begin(), names.end()};
}

std::string header_line(const std::string& name, const std::string& mark) {
  const std::string source = system::read_file("tests/cases/" + name + ".cu");
  const std::size_t start = source.find(mark);
  if (start == std::string::npos) return "";
  return source.substr(start + mark.size(), source.find('\n', start) - start - mark.size());
}

Json expectation(const std::string& name) { return Json::parse(header_line(name, "// expect: ")); }

spec::Request request_of(const std::string& name) {
  const bool has_launch_file = std::filesystem::exists("tests/cases/" + name + ".json");
  return cpu_request("tests/cases/" + name + (has_launch_file ? ".json" : ".cu"),
                     header_line(name, "// launch: "));
}

Trace trace_case(const std::string& name, DeviceKind device, std::optional<devices::Schedule> schedule = {},
                 std::optional<std::uint64_t> record_budget = {}) {
  const spec::Request request = request_of(name);
  const devices::RunOptions options{
      schedule.value_or(devices::Schedule{}), request.step_limit,
      record_budget.value_or(request.record_budget.value_or(devices::RunOptions{}.record_budget))};
  const run::Plan plan = plan_for(request, native::native_platform());
  Trace trace =
      device == DeviceKind::gpu ? record(plan, *test_gpu().device, options) : trace_plan(plan, options);
  const spec::Recipe recipe = launch::recipe_for(request, system::disk());
  launch::add_expected_values(recipe, choose_values(recipe.description, request.settings), trace);
  return trace;
}

void expect_buffer(const Trace& trace, const std::string& name, const Json& cells) {
  const Numbers numbers = final_values(trace, name);
  const auto array = std::ranges::find(trace.arrays, name, &Array::name);
  const Contents& contents =
      contents_after(trace, static_cast<std::uint32_t>(array - trace.arrays.begin()), trace.launches.size());
  Json actual = Json::array();
  for (std::size_t k = 0; k < numbers.size(); ++k)
    actual.push_back(contents.is_written(k * array->element.size) ? Json(numbers[k]) : Json());
  EXPECT_EQ(actual, cells) << name;
}

// Returns what must be alike on every device and schedule.
std::multiset<std::string> check_case(const std::string& name, Trace trace, bool check_words) {
  const Json expected = expectation(name);
  const Json buffers = expected.value("buffers", Json::object());
  for (const auto& [buffer, cells] : buffers.items()) expect_buffer(trace, buffer, cells);
  const replay::Replay replay(std::move(trace));
  const findings::Findings findings = findings::analyse(replay).findings;
  std::map<findings::Severity, Kinds> kinds;
  std::multiset<std::string> outline;
  std::string words;
  for (const findings::Finding& finding : findings) {
    kinds[finding.severity()].emplace(to_string(finding.kind));
    std::set<std::uint32_t> lines;
    for (const Place& place : finding.places) lines.insert(place.line);
    if (finding.severity() != findings::Severity::note)
      outline.insert(fmt::format("{} {} {}", to_string(finding.kind), finding.array, Json(lines).dump()));
    words += fmt::format("{}: {} {}\n", to_string(finding.kind), finding.message(), finding.fix_text());
    EXPECT_EQ(replay.steps().at(finding.step).launch, finding.launch);
  }
  SCOPED_TRACE(words);
  EXPECT_EQ(kinds[findings::Severity::error], expected.at("errors").get<Kinds>());
  Kinds warnings = expected.value("others", Kinds{});
  for (const std::string& note : kinds[findings::Severity::note]) warnings.erase(note);
  EXPECT_EQ(kinds[findings::Severity::warning], warnings);
  for (const std::string& note : expected.value("not", Kinds{}))
    EXPECT_FALSE(kinds[findings::Severity::note].contains(note)) << note;
  EXPECT_EQ(outline.size(), expected.value("causes", kinds[findings::Severity::error].size() +
                                                         kinds[findings::Severity::warning].size()));
  for (const std::string& phrase : check_words ? expected.value("says", Kinds{}) : Kinds{})
    EXPECT_THAT(words, testing::HasSubstr(phrase));
  return outline;
}

// Those of its variables and arrays that the launch does not go by.
Kinds own_names(const Trace& trace) {
  Kinds names;
  for (const Launch& launch : trace.launches) {
    for (const Variable& variable : trace.kernels.at(launch.kernel).variables) names.insert(variable.name);
    for (const Array& array : launch.arrays) names.insert(array.name);
  }
  for (const Launch& launch : trace.launches) {
    for (const Argument& argument : launch.config.arguments)
      names.erase(argument.name.substr(0, argument.name.find('.')));
  }
  return names;
}

using Case = testing::TestWithParam<std::string>;

TEST_P(Case, OnTheCpuInAnyOrder) {
  const auto outline = check_case(GetParam(), trace_case(GetParam(), DeviceKind::cpu), true);
  for (const devices::Schedule schedule : {devices::Schedule{devices::Schedule::Kind::reverse},
                                           devices::Schedule{devices::Schedule::Kind::seeded, 3}}) {
    SCOPED_TRACE(to_string(schedule));
    EXPECT_EQ(check_case(GetParam(), trace_case(GetParam(), DeviceKind::cpu, schedule), false), outline);
  }
}

TEST_P(Case, ItsScreeningAgreesWithItsRecords) {
  Trace trace = trace_case(GetParam(), DeviceKind::cpu);
  const findings::Report screened = findings::analyse(replay::Replay(trace));
  if (!screened.not_fully_checked.empty()) return;
  for (Launch& launch : trace.launches) launch.screening.reset();
  const findings::Report unscreened = findings::analyse(replay::Replay(std::move(trace)));
  EXPECT_EQ(screened.findings, unscreened.findings);
  EXPECT_EQ(screened.costs, unscreened.costs);
}

TEST_P(Case, PartlyRecordedFindsNothingFalseAndOwnsUpToWhatItMisses) {
  const Json expected = expectation(GetParam());
  Kinds real = expected.value("others", Kinds{});
  real.merge(expected.at("errors").get<Kinds>());
  // Without its records, a poll cannot be told from any other endless loop.
  if (real.contains("deadlock")) real.insert("step-limit");
  // With no data flow, a tail that a reduction loses is only seen to be unread.
  Kinds allowed = real;
  if (real.contains("lost-input")) allowed.insert("unread-input");
  for (const std::uint64_t budget : {1U, 300U, 1000U, 3000U, 10'000U, 30'000U}) {
    SCOPED_TRACE(budget);
    const replay::Replay replay(trace_case(GetParam(), DeviceKind::cpu, {}, budget));
    const findings::Report report = findings::analyse(replay);
    Kinds found_or_unchecked;
    for (const findings::FindingKind kind : report.not_fully_checked)
      found_or_unchecked.emplace(to_string(kind));
    for (const findings::Finding& finding : report.findings) {
      found_or_unchecked.emplace(to_string(finding.kind));
      if (finding.severity() == findings::Severity::note) continue;
      EXPECT_THAT(allowed, testing::Contains(to_string(finding.kind))) << finding.message();
    }
    EXPECT_THAT(found_or_unchecked, testing::IsSupersetOf(real));
  }
}

TEST_P(Case, FindsTheSameHoweverItIsWritten) {
  spec::Request request = request_of(GetParam());
  const auto kinds_in = [](Trace trace) {
    Kinds kinds;
    for (const findings::Finding& finding : findings::analyse(replay::Replay(std::move(trace))).findings)
      kinds.emplace(to_string(finding.kind));
    return kinds;
  };
  const Trace original = trace_case(GetParam(), DeviceKind::cpu);
  const std::string& source = original.files.at(0).text;
  const Kinds kinds = kinds_in(original);
  request.counting = spec::Counting::as_written;
  for (const std::string& rewritten :
       {commented_and_renamed(source, own_names(original)), in_macros_on_one_line(source),
        in_helpers(source, source.size() % 2 == 0 ? "" : "__forceinline__")}) {
    request.source_text = rewritten;
    launch::Remarks remarks;
    Trace trace = launch::Runner(native::native_platform()).trace(request, remarks);
    EXPECT_EQ(trace.files.at(0).text, rewritten);
    EXPECT_EQ(trace.language, Language::cuda);
    EXPECT_EQ(kinds_in(std::move(trace)), kinds) << rewritten;
  }
}

TEST_P(Case, OnTheGpu) {
  if (!test_gpu().why_no_gpu.empty()) GTEST_SKIP() << "needs a GPU: " << test_gpu().why_no_gpu.text();
  EXPECT_EQ(check_case(GetParam(), trace_case(GetParam(), DeviceKind::gpu), false),
            check_case(GetParam(), trace_case(GetParam(), DeviceKind::cpu), false));
}

INSTANTIATE_TEST_SUITE_P(Each, Case, testing::ValuesIn(case_names()),
                         [](const auto& test) { return test.param; });

TEST(Cases, CoverEveryKindWithATwinThatIsFreeOfIt) {
  Kinds covered;
  for (const std::string& name : case_names()) {
    const std::string twin = header_line(name, "// twin: ");
    if (twin.empty()) continue;
    const Json clean = expectation(twin);
    EXPECT_THAT(clean.at("errors"), testing::IsEmpty()) << twin;
    Kinds shown = expectation(name).value("others", Kinds{});
    shown.merge(expectation(name).at("errors").get<Kinds>());
    for (const findings::FindingKind kind : findings::all_finding_kinds()) {
      const std::string text(to_string(kind));
      const bool is_absent = severity_of(kind) == findings::Severity::note
                                 ? clean.value("not", Kinds{}).contains(text)
                                 : !clean.value("others", Kinds{}).contains(text);
      if (shown.contains(text) && is_absent) covered.insert(text);
    }
  }
  for (const findings::FindingKind kind : findings::all_finding_kinds())
    EXPECT_EQ(covered.contains(std::string(to_string(kind))), !needs_host(kind)) << to_string(kind);
}

TEST(Catalog, TheVolatileLastWarpIsARace) {
  const findings::Findings findings =
      findings::analyse(replay::Replay(trace_input("sum_volatile_warp"))).findings;
  ASSERT_FALSE(findings.empty());
  EXPECT_EQ(findings.front().kind, findings::FindingKind::race);
  EXPECT_EQ(findings.front().array, "cell");
}

TEST(Catalog, ALostUpdateOnSeveralLinesIsToldToUseAnAtomic) {
  const findings::Findings findings =
      findings::analyse(replay::Replay(trace_input("count_atomic_missing"))).findings;
  EXPECT_THAT(findings.at(0).fix_text(), testing::HasSubstr("a barrier does not help"));
}

TEST(Catalog, GivesNoErrorOrWarningAtAnyCorner) {
  for (const catalog::CatalogEntry& entry : catalog::catalog(system::disk())) {
    if (entry.name == "sum_volatile_warp" ||
        std::ranges::count(catalog::timed_kernel_names(), entry.name) == 0)
      continue;
    std::vector<std::string> corners{"", "--set n=1"};
    for (const spec::Setting& setting : entry.description.settings) {
      for (const auto& [n, threads] : {std::pair{131, 1}, {131, 64}, {256, 32}}) {
        if (setting.name == "threads" && setting.allows(threads))
          corners.push_back(fmt::format("--set n={} --set threads={}", n, threads));
      }
    }
    for (const std::string& flags : corners) {
      const replay::Replay replay(trace_input(entry.name, flags));
      const findings::Report report = findings::analyse(replay);
      EXPECT_THAT(report.not_fully_checked, testing::IsEmpty());
      for (const findings::Finding& finding : report.findings)
        EXPECT_EQ(finding.severity(), findings::Severity::note)
            << entry.name << ' ' << flags << ": " << finding.message();
    }
  }
}

}  // namespace
}  // namespace warpwalk::tests
