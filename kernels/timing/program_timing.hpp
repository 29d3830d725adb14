// Times a whole program's own launches, as it makes them.
#pragma once

#include "kernels/programs/timed_program.hpp"
#include "kernels/timing/timer.hpp"

namespace warpwalk::timing {

// A kernel's first launch in each shape is kept out of the figures, unless it is the only one.
std::vector<results::TimedRun> runs_of(const programs::ProgramTimes& times);

// Traces the program on the request's device, then runs a build for `card`. Throws InputError.
results::TimingOutcome measure_program(const spec::Request& request, launch::Runner& runner,
                                       const gpu::GpuInfo& card, launch::Remarks& remarks,
                                       const results::TimingPolicy& timing_policy,
                                       const run::ProgressListener& on_progress = {});

// Measures on the GPU. Throws InputError, also if there is none.
results::TimingOutcome time_program(const spec::Request& request, launch::Runner& runner,
                                    launch::Remarks& remarks, const results::TimingPolicy& timing_policy,
                                    const run::ProgressListener& on_progress = {});

}  // namespace warpwalk::timing
