// Runs a timed suite: several kernels on one job, beside a CPU loop and NVIDIA's libraries.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernels/catalog/suites.hpp"
#include "kernels/timing/timer.hpp"

namespace warpwalk::timing {

// As TimedRun::untimed gives it.
constexpr std::string_view wrong_result = "wrong result";

// As Timing::cpu has it.
std::string cpu_name();

// What `SuiteRequest::settings` and `charts` may name.
const std::vector<spec::Setting>& suite_settings(const catalog::SuiteEntry& suite);
std::vector<std::string> chart_names(const catalog::SuiteEntry& suite);

// The hash of each kernel and baseline as it is now.
std::map<std::string, std::string> suite_sources(const catalog::SuiteEntry& suite);

// With no GPU, the CPU loops are measured and the rest comes from assets/timings. Throws InputError.
results::Timing run_suite(const catalog::SuiteEntry& suite, const results::SuiteRequest& request,
                          launch::Remarks& remarks);

// Adds the recording's GPU runs to `live`, which has none. Those of a source that has changed lose their
// times.
void add_recorded_runs(results::Timing& live, const results::Timing& recording);

}  // namespace warpwalk::timing
