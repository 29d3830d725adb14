// The host's calls in sentences.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::replay {

struct HostCaption {
  Place place;
  std::string text;  // "Copies 64 bytes from the host to `d_a`."
  std::uint64_t count = 1;
};

// Of the calls from `first` up to `end` that change anything. A call that a loop repeats is told once.
std::vector<HostCaption> host_captions(const Trace& trace, std::uint32_t first, std::uint32_t end);

// "The program exited with status 0."
std::string ending_text(const Trace& trace);

}  // namespace warpwalk::replay
