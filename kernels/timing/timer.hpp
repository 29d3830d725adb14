// Times an input: an optimised build with no probes, on a GPU. The CPU device's speed is never reported.
#pragma once

#include <functional>
#include <vector>

#include "kernels/launch/runner.hpp"
#include "kernels/timing/results/request.hpp"

namespace warpwalk::timing {

// As Timing::input has it.
std::string input_name(const spec::Request& request);

// What runs a plan and tells how long it took: a NativeRun, but for tests.
struct Stopwatch {
  std::function<double()> run;
  std::function<std::vector<Bytes>()> buffers;
};

// Given the plan and the request for its debug build.
using StopwatchMaker = std::function<Stopwatch(const run::Plan&, compiler::CompileRequest)>;

// Traces each timed shape on `device`, then times it. Throws InputError, also if the two results differ.
results::TimingOutcome measure(const spec::Recipe& recipe, const spec::Request& request,
                               launch::Planner& planner, devices::Device& device,
                               const StopwatchMaker& make_stopwatch, launch::Remarks& remarks,
                               const results::TimingPolicy& timing_policy = {});

// Measures on the GPU. With none, gives the same runs as recorded on one, or throws TimingUnavailable.
results::TimingOutcome time_input(const spec::Recipe& recipe, const spec::Request& request,
                                  launch::Runner& runner, launch::Remarks& remarks,
                                  const results::TimingPolicy& timing_policy = {});

}  // namespace warpwalk::timing
