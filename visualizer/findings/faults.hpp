// Findings for what the guards caught while the kernel ran. They watch every block, recorded or not.
#pragma once

#include <span>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

FindingKind finding_kind_of(FaultKind kind);

// The site that the fault is about. The guard of a divisor, a row or an unset variable comes before it.
std::uint32_t guarded_site(const Kernel& kernel, const Fault& fault);

// Whether the records hold all of the block of its first thread.
bool is_in_records(const TracedLaunch& traced, const Fault& fault);

// `faults` are among the launch's, and none is an `unset_suspect`.
void explain_faults(const TracedLaunch& traced, std::span<const Fault> faults, Findings& findings);

}  // namespace warpwalk::findings
