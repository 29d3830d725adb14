// Findings for what the guards caught while the kernel ran. They watch every block, recorded or not.
#pragma once

#include <span>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings {

FindingKind finding_kind_of(FaultKind kind);

// `faults` are among the launch's, and none is an `unset_suspect`.
void explain_faults(const TracedLaunch& traced, std::span<const Fault> faults, Findings& findings);

}  // namespace warpwalk::findings
