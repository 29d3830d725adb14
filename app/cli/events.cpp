#include "kernels/trace/events.hpp"

#include <iostream>

#include "app/cli/commands.hpp"
#include "app/cli/reporting.hpp"

namespace warpwalk::cli {

int run_events(const spec::Request& request) {
  Trace trace = trace_request(request);
  write_events(trace, std::cout);
  return print_findings(std::move(trace));
}

}  // namespace warpwalk::cli
