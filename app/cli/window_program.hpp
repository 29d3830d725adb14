// The window is a program of its own, so that this one runs where there is no GL.
#pragma once

#include <string_view>

#include "app/session/job_json.hpp"

namespace warpwalk::cli {

constexpr std::string_view window_program = "warpwalk-window";

// Whether the environment names a display. It may still not work.
bool has_display();

// Becomes the window, which exits with `exit_unusable` if it cannot start. Throws InputError if it is
// missing.
[[noreturn]] void become_window(const session::StartOptions& opening);

}  // namespace warpwalk::cli
