// Where the product's own things and a user's are, and whether something is there.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace warpwalk::system {

// False also where it cannot be told.
bool is_present(const std::filesystem::path& path);

// warpwalk's part of $XDG_CACHE_HOME or ~/.cache, which need not exist yet. None for a user with no home.
std::optional<std::filesystem::path> cache_folder();

// As cache_folder, for $XDG_DATA_HOME or ~/.local/share, and for $XDG_CONFIG_HOME or ~/.config.
std::optional<std::filesystem::path> data_folder();
std::optional<std::filesystem::path> config_folder();

// Something shipped with the product, by its place in the checkout: "kernels/catalog", "assets/timings".
// Found from the running program, so the checkout may be moved or copied.
std::filesystem::path product_path(const std::filesystem::path& relative);

// The environment that built this program. None if it is not on this machine.
std::optional<std::filesystem::path> environment_folder();

// A font by its file name, "IBMPlexSans-Regular.ttf": from assets/fonts, else from the environment.
std::optional<std::filesystem::path> find_font(std::string_view file_name);

std::filesystem::path running_program();

// Another of the product's programs. Throws InputError if it is missing.
std::filesystem::path sibling_program(std::string_view name);

// The variable's value; none if it is unset or empty.
std::optional<std::string> environment_variable(const char* name);

}  // namespace warpwalk::system
