// Keeps the user's preferences in a file. One that is damaged, or from a newer warpwalk, is never written
// over.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "visualizer/panels/preferences.hpp"

namespace warpwalk {

// settings.json in warpwalk's part of $XDG_CONFIG_HOME or ~/.config. None for a user with no home.
std::optional<std::filesystem::path> settings_path();

// The defaults, if there is no such file. Throws InputError if it cannot be used.
Preferences load_preferences(const std::filesystem::path& path);

// Throws InputError, and leaves the file as it was, if it cannot be loaded or replaced.
void save_preferences(const std::filesystem::path& path, const Preferences& preferences);

}  // namespace warpwalk
