// Which recorded timing is of just the runs that an input would have timed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "kernels/launch/planner.hpp"
#include "kernels/launch/timed_shapes.hpp"
#include "kernels/timing/results/figures.hpp"

namespace warpwalk::timing {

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
