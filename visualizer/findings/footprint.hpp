// The bytes of the trace's arrays that one call of a program reads and writes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "visualizer/replay/replay.hpp"

namespace warpwalk::findings {

using Use = MemoryUse;

struct ByteRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

// By array and use. The ranges rise, and lie apart.
using Footprint = std::map<std::pair<std::uint32_t, Use>, std::vector<ByteRange>>;

// A launch's is that of its recorded threads, so one that was left out has none.
Footprint footprint_of(const replay::Replay& replay, const HostCall& call);

// No less than it, and takes in what the screening saw of the blocks and launches that are not recorded.
Footprint widest_footprint_of(const replay::Replay& replay, const HostCall& call);

struct Overlap {
  std::uint32_t array = 0;
  ByteRange bytes;  // The first that both use.
  Use earlier = Use::read;
  Use later = Use::read;
};

// Where one writes what the other uses, unless both do so with atomics.
std::optional<Overlap> find_overlap(const Footprint& earlier, const Footprint& later);

}  // namespace warpwalk::findings
