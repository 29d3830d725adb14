// What the subcommands share: running a request, telling of remarks and findings, and naming a report.
#pragma once

#include <string>
#include <string_view>

#include "app/services/services.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "kernels/trace/trace.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::cli {

// Progress, warnings and notices go to standard error.
Trace trace_request(const spec::Request& request, session::Session& session);
Trace trace_request(const spec::Request& request);
results::TimingOutcome time_request(const spec::Request& request, session::Session& session,
                                    results::TimingOptions options);
results::Estimate estimate_request(const spec::Request& request, session::Session& session);

// As a compiler would print it, with its lines of source.
std::string finding_text(const Trace& trace, const findings::Finding& finding);

// What was printed, under a heading, and how a program ended. May be empty.
std::string output_text(const Trace& trace);

// The tally, and a line each on what was not fully checked and on the results that are right.
std::string verdict_text(const Trace& trace, const findings::Report& report);

int exit_status(const findings::Report& report);

// Each prints on standard error, and returns the exit status that the findings call for.
int print_errors_and_warnings(const Trace& trace, const findings::Report& report);
// Analyses the trace, and prints those after a program's output.
int print_findings(Trace trace);

// Throws InputError for a name that a report may not be saved under, before any work is done in vain. It also
// keeps a slip of the hand from replacing a source.
void check_report_name(const spec::InputValue& flag, std::string_view ending);

}  // namespace warpwalk::cli
