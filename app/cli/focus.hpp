// The block and thread that a picture or an explanation is about.
#pragma once

#include <cstdint>
#include <optional>

#include "app/cli/commands.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::cli {

struct Focus {
  std::uint64_t block = 0;
  std::optional<std::uint32_t> thread;
};

// Throws InputError if no launch has that block or thread.
Focus choose_focus(const Trace& trace, const FocusFlags& flags);

}  // namespace warpwalk::cli
