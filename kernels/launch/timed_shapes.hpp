// Which runs of an input are timed or estimated, and how they are labelled.
#pragma once

#include <vector>

#include "kernels/launch/spec/recipe.hpp"
#include "kernels/timing/results/result.hpp"

namespace warpwalk::launch {

// The launch file's timed runs, or else the run itself, each with a value for every setting. What was typed
// holds in all of them; if it is what sets them apart, only the last is left.
std::vector<spec::TimedShape> timed_shapes(const spec::Recipe& recipe, const spec::NamedValues& typed);

// Fills in the label, size and parameters.
void label_run(results::TimedRun& run, const spec::Recipe& recipe, const spec::TimedShape& shape,
               const LaunchConfig& first_launch);

}  // namespace warpwalk::launch
