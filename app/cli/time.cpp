#include <algorithm>
#include <iostream>

#include "app/cli/commands.hpp"
#include "app/cli/estimate_reports.hpp"
#include "app/cli/reporting.hpp"
#include "app/cli/timing_tables.hpp"
#include "kernels/base/words.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "kernels/timing/suite.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {
namespace {

results::TimingOutcome time_or_estimate(const spec::Request& request, const TimeOptions& options) {
  session::Session session(services::native_services());
  try {
    return time_request(request, session,
                        {.forced = options.force, .charts = options.charts, .file = options.file});
  } catch (const results::TimingUnavailable& error) {
    throw InputError(
        msg::estimated_instead(error.message(), estimate_text(estimate_request(request, session))));
  }
}

// A slip of the hand must not replace the user's own work. Any other name will do.
void check_csv_name(const std::filesystem::path& path) {
  constexpr auto inputs = std::to_array<std::string_view>(
      {".cu", ".cuh", ".hip", ".cl", ".cpp", ".h", ".hpp", ".json", ".wwt", ".npy"});
  std::error_code ignored;
  if (std::ranges::count(inputs, words::lower_case(path.extension().string())) != 0 &&
      std::filesystem::exists(path, ignored))
    spec::InputValue{"--csv", path.string()}.fail(msg::bad_table_name());
}

}  // namespace

int run_time(const spec::Request& request, const TimeOptions& options) {
  check_csv_name(options.csv);
  if (request.launch.expected != spec::ExpectedSpec{}) throw InputError(msg::expected_not_timed("time"));
  if (catalog::names_portability(request.input)) return time_portability(request, options);
  if (!options.models.empty()) throw InputError(msg::model_needs_portability());
  const bool is_suite = catalog::suite_named(request.input, system::disk()) != nullptr;
  if (!is_suite && (!options.charts.empty() || !options.file.empty()))
    throw InputError(msg::chart_needs_suite());
  if (const catalog::SuiteEntry* namesake =
          catalog::suite_named(std::string(catalog::suite_prefix) + request.input, system::disk());
      namesake != nullptr && !is_suite)
    std::cerr << "This is the catalog's kernel. The suite of this name is " << namesake->input() << ".\n";

  const results::TimingOutcome outcome = time_or_estimate(request, options);
  if (outcome.faulty) {
    if (const int status = print_findings(*outcome.faulty); status > exit_error_finding) return status;
    const bool would_end = std::ranges::none_of(outcome.faulty->launches, &Launch::stopped);
    std::cerr << outcome.refusal.text() << (would_end ? " --force times it all the same." : "") << '\n';
    return exit_error_finding;
  }
  const results::Timing& timing = *outcome.timing;
  std::cout << (options.json ? timing_to_json(timing) : timing_text(timing));
  if (!options.csv.empty()) system::write_file(options.csv, timing_csv(timing));
  return std::ranges::count(timing.runs, timing::wrong_result, &results::TimedRun::untimed) != 0
             ? exit_error_finding
             : exit_clean;
}

}  // namespace warpwalk::cli
