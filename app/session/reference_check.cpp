#include "app/session/reference_check.hpp"

#include <algorithm>

#include "kernels/launch/expected_values.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/trace/expectation.hpp"
#include "messages/expected.hpp"
#include "visualizer/findings/report.hpp"
#include "visualizer/findings/wrong_results.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::session {
namespace {

void refuse_faulty_reference(const replay::Replay& replay, launch::Remarks& remarks) {
  const Trace& trace = replay.trace();
  const findings::Report report = findings::analyse(replay, {.keeps_flow = false});
  if (!report.too_long.empty()) throw InputError(report.too_long);
  for (const findings::Finding& finding : report.findings) {
    const std::string_view kind = to_string(finding.kind);
    const Place& place = finding.places.front();
    const std::string& file = trace.files.at(place.file).name;
    if (finding.severity() == findings::Severity::error)
      throw InputError(msg::reference_has_error(kind, file, place.line, finding.what));
    if (finding.severity() == findings::Severity::warning &&
        finding.kind != findings::FindingKind::same_value_race)
      remarks.notice(msg::reference_warning(kind, file, place.line, finding.what));
  }
}

// The arrays that it writes, less those that only hand something on to a later launch.
std::vector<std::uint32_t> reference_results(const replay::Replay& replay) {
  std::vector<std::uint32_t> results;
  for (std::uint32_t array = 0; array < replay.trace().arrays.size(); ++array) {
    const unsigned region = first_device_region + array;
    bool is_result = false;
    for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch) {
      is_result = may_write(replay, launch, region) ||
                  (is_result && !replay.order(launch).regions().read.contains(region));
    }
    if (is_result) results.push_back(array);
  }
  return results;
}

// For a replay that ends before the trace does.
std::shared_ptr<const Trace> borrowed(const Trace& trace) { return {std::shared_ptr<void>(), &trace}; }

// None unless the recipe names one.
std::optional<launch::ReferenceRun> expect_as_reference(const spec::Recipe& recipe,
                                                        const spec::Request& request, launch::Runner& runner,
                                                        Trace& trace, launch::Remarks& remarks) {
  const spec::InputValue* given = recipe.expected.reference_given();
  if (given == nullptr) return std::nullopt;
  try {
    launch::ReferenceRun reference = runner.trace_reference(recipe, request, trace, remarks);
    const replay::Replay replay(borrowed(reference.trace));
    refuse_faulty_reference(replay, remarks);
    add_reference_values(recipe, reference, reference_results(replay), trace, remarks);
    std::vector<std::string> theirs;
    std::vector<std::string> ours;
    for (const auto& [their_name, name] : reference.renamed) {
      theirs.push_back(their_name);
      ours.push_back(name);
    }
    if (!ours.empty()) remarks.notice(msg::reference_renamed(theirs, ours));
    return reference;
  } catch (const InputError& error) {
    given->fail(msg::reference_unusable(error.message()));
  }
}

void keep_writer_of_first_wrong(const spec::Request& request, launch::Runner& runner, Trace& trace) {
  const auto is_unmet = [&](const Expectation& expected) {
    const Contents& got = contents_after(trace, expected.array, trace.launches.size());
    return next_wrong_slot(trace.arrays[expected.array], expected, got).has_value();
  };
  if (std::ranges::all_of(trace.launches, is_recorded_whole) ||
      std::ranges::none_of(trace.expectations, is_unmet))
    return;
  const std::optional<Address> wrong =
      findings::wrong_element_with_no_writer(replay::Replay(borrowed(trace)));
  if (!wrong) return;
  std::vector<Expectation> expectations = std::move(trace.expectations);
  trace = runner.trace_keeping_writer(request, *wrong, trace.device.kind);
  trace.expectations = std::move(expectations);
}

}  // namespace

void settle_expectations(const spec::Request& request, launch::Runner& runner, Trace& trace,
                         launch::Remarks& remarks) {
  // A run that was stopped has no result, and its verdict says so.
  if (std::ranges::any_of(trace.launches, &Launch::stopped)) return;
  const spec::Recipe recipe = launch::recipe_for(request, runner.files());
  {
    const auto reference = expect_as_reference(recipe, request, runner, trace, remarks);
    if (recipe.expected.tolerance.text.empty())
      runner.allow_for_rounding(request, reference ? &*reference : nullptr, trace, remarks);
  }
  keep_writer_of_first_wrong(request, runner, trace);
}

}  // namespace warpwalk::session
