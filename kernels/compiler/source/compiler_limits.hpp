// Limits on a compiler's time and memory, since a few lines of macros or templates can take any amount.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/base/error.hpp"
#include "kernels/system/bounded_run.hpp"

namespace warpwalk::source {

// It names no file.
struct CompilerStopped : InputError {
  using InputError::InputError;
};

// Throws InputError if WARPWALK_COMPILE_SECONDS is no number.
system::ProcessLimits compiler_limits();

// These say which limit made a compiler fail, if one did.
std::optional<Message> limit_reached(const system::BoundedRun& run);
std::optional<Message> memory_limit_reached(std::string_view log);

// Calls a compiler that is a library, in a copy of this process. Throws CompilerStopped.
std::string compile_in_child(const std::function<std::string()>& compile);

}  // namespace warpwalk::source
