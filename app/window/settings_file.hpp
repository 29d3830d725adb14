// Keeps the user's preferences in a file. One that is damaged, or from a newer warpwalk, is never written
// over.
#pragma once

#include <filesystem>

#include "app/session/preferences.hpp"

namespace warpwalk::window {

// The defaults, if there is no such file. Throws InputError if it cannot be used.
session::Preferences load_preferences(const std::filesystem::path& path);

// Throws InputError, and leaves the file as it was, if it cannot be loaded or replaced.
void save_preferences(const std::filesystem::path& path, const session::Preferences& preferences);

}  // namespace warpwalk::window
