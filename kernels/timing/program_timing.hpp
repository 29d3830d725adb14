// Times a whole program's own launches, as it makes them.
#pragma once

#include "kernels/runtime/timed_program.hpp"
#include "kernels/timing/timer.hpp"

namespace warpwalk {

// A kernel's first launch in each shape is kept out of the figures, unless it is the only one.
std::vector<TimedRun> runs_of(const ProgramTimes& times);

// Traces the program on the request's device, then runs a build for `architecture`. Throws InputError.
TimingOutcome measure_program(const Request& request, Runner& runner, int architecture, Remarks& remarks,
                              const Admission& admission);

// Measures on the GPU. Throws InputError, also if there is none.
TimingOutcome time_program(const Request& request, Runner& runner, Remarks& remarks,
                           const Admission& admission);

}  // namespace warpwalk
