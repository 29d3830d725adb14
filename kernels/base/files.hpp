// Reading and writing whole files, and finding the product's own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace warpwalk {

// Throws InputError with the path and the cause.
std::string read_file(const std::filesystem::path& path);

// Replaces the file in one step, or throws InputError and leaves it as it was. Its folder must exist.
// A device or a pipe, such as /dev/stdout, is simply written to.
void write_file(const std::filesystem::path& path, std::string_view contents);

// warpwalk's part of $XDG_CACHE_HOME or ~/.cache, which need not exist yet. None for a user with no home.
std::optional<std::filesystem::path> cache_folder();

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

}  // namespace warpwalk
