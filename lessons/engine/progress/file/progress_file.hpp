// A learner's progress on disk, shared by their windows.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "lessons/engine/progress/progress_store.hpp"

namespace warpwalk::progress {

// The folder need not exist yet. None for a user with no home.
std::unique_ptr<ProgressStorage> progress_file_in(std::optional<std::filesystem::path> folder);

}  // namespace warpwalk::progress
