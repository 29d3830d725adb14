#include "visualizer/findings/host_findings.hpp"

namespace warpwalk::findings {

void examine_host(const TracedProgram& traced, Findings& findings) {
  for (const auto find :
       {find_failed_calls, find_short_copies, find_stream_races, find_bad_host_accesses, find_early_clocks,
        find_memset_values, find_unawaited_launch, find_crash, find_leaks, find_host_waits})
    find(traced, findings);
}

}  // namespace warpwalk::findings
