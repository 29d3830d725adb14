// Which runs of an input are timed, how they are labelled, and which recorded timing is of just those runs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/launch/planner.hpp"
#include "kernels/timing/results/result.hpp"

namespace warpwalk::timing {

// The launch file's timed runs, or else the run itself, each with a value for every setting. What was typed
// holds in all of them; if it is what sets them apart, only the last is left.
std::vector<spec::TimedShape> timed_shapes(const spec::Recipe& recipe, const spec::NamedValues& typed);

// To the run's parameters and its size.
void add_parameter(results::TimedRun& run, const std::string& name, std::int64_t value);

// Fills in the label, size and parameters.
void label_run(results::TimedRun& run, const spec::Recipe& recipe, const spec::TimedShape& shape,
               const LaunchConfig& first_launch);

// Changes with the source, the launches or the shapes; not with a title, a slider's range or a file's place.
std::string source_hash(const spec::Recipe& recipe, const std::vector<spec::TimedShape>& shapes);

std::string text_hash(std::string_view text);

// As Timing::date has it.
std::string today();

// None, with a notice, if it cannot be read.
std::optional<results::Timing> read_recorded(const std::filesystem::path& file, launch::Remarks& remarks);

// Among the folder's .json files.
std::optional<results::Timing> find_recorded(const std::filesystem::path& folder, const std::string& hash,
                                             launch::Remarks& remarks);

}  // namespace warpwalk::timing
