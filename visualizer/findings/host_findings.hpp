// What only a whole program's calls can tell. Each of these has a file of its own.
#pragma once

#include "visualizer/findings/traced_program.hpp"

namespace warpwalk::findings {

// Runs all of those below. Call it after the kernels' analyses.
void examine_host(const TracedProgram& traced, Findings& findings);

// These two take in the kernels' findings that are only their consequences, so call them after the kernels'.
void find_failed_calls(const TracedProgram& program, Findings& findings);
void find_short_copies(const TracedProgram& program, Findings& findings);

void find_crash(const TracedProgram& program, Findings& findings);
void find_leaks(const TracedProgram& program, Findings& findings);

// A last launch that nothing waits for, though it prints or leaves results where the host can read them.
void find_unawaited_launch(const TracedProgram& program, Findings& findings);

void find_stream_races(const TracedProgram& program, Findings& findings);
void find_host_waits(const TracedProgram& program, Findings& findings);

}  // namespace warpwalk::findings
