#include <iostream>

#include "app/cli/commands.hpp"
#include "app/cli/estimate_reports.hpp"
#include "app/cli/reporting.hpp"
#include "messages/commands.hpp"
#include "messages/launch.hpp"

namespace warpwalk::cli {
namespace {

// With no runs if `time` would refuse, which leaves the estimate as good as it was.
results::Timing measure_beside(const spec::Request& request, session::Session& session) {
  Message why_not;
  try {
    launch::Remarks already_made;
    results::TimingOutcome outcome = session.time(request, {}, already_made);
    if (outcome.timing) return outcome.timing->recorded ? results::Timing{} : std::move(*outcome.timing);
    why_not = outcome.refusal;
  } catch (const InputError& error) {
    why_not = error.message();
  }
  std::cerr << msg::nothing_measured_beside(why_not).text() << '\n';
  return {};
}

}  // namespace

int run_estimate(const spec::Request& request, bool json) {
  if (request.launch.expected != spec::ExpectedSpec{}) throw InputError(msg::expected_not_timed("estimate"));
  session::Session session(services::native_services());
  if (const catalog::SuiteEntry* suite = catalog::suite_named(request.input, session.files()))
    throw InputError(msg::suite_not_kernel(suite->name, suite->kernels));
  const results::Estimate estimate = estimate_request(request, session);
  const results::Timing measured =
      session.has_card_in_use(request) ? measure_beside(request, session) : results::Timing{};
  std::cout << (json ? estimate_json(estimate, measured) : estimate_text(estimate, measured)) << '\n';
  return exit_clean;
}

}  // namespace warpwalk::cli
