// What only a whole program's calls can tell. Each of these has a file of its own.
#pragma once

#include "visualizer/findings/traced_program.hpp"

namespace warpwalk::findings {

// Runs all of those below. Call it after the kernels' analyses.
void examine_host(const TracedProgram& traced, Findings& findings);

// These two take in the kernels' findings that are only their consequences, so call them after the kernels'.
void find_failed_calls(const TracedProgram& program, Findings& findings);
void find_short_copies(const TracedProgram& program, Findings& findings);

// A failed call or a kernel's fault explains what it left unwritten, so call this after those are found.
void find_bad_host_accesses(const TracedProgram& program, Findings& findings);

void find_early_clocks(const TracedProgram& program, Findings& findings);
void find_memset_values(const TracedProgram& program, Findings& findings);
void find_crash(const TracedProgram& program, Findings& findings);
void find_leaks(const TracedProgram& program, Findings& findings);

// A last launch that nothing waits for, though it prints.
void find_unawaited_launch(const TracedProgram& program, Findings& findings);

void find_stream_races(const TracedProgram& program, Findings& findings);
// Whether blocks or launches that are not recorded may have more of those.
bool may_hide_stream_races(const TracedProgram& program);
void find_host_waits(const TracedProgram& program, Findings& findings);

}  // namespace warpwalk::findings
