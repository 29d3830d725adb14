// The nodes of one block's data flow that a tree shows, each with the nearest ones that it is made from.
// They are what is written to shared or global memory, brought to a shuffle, or made of what a shuffle gave.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/replay/flow.hpp"

namespace warpwalk {

struct Source {
  NodeId node = 0;  // A landmark or an origin.
  bool weak = false;
  std::uint32_t beat = 0;  // When it was fetched.
};

struct Landmark {
  NodeId node = 0;
  std::uint32_t beat = 0;  // Landmarks of one round share it.
  std::vector<Source> sources;
  NodeId replaced = no_index;             // What an atomic added to.
  Operation operation = Operation::copy;  // The last that joined two values.
  std::uint32_t depth = 0;                // How many joins had to follow one another.
  std::uint32_t uses = 0;                 // Of `operation`, on the way from the sources.
};

// In the order of their nodes.
std::vector<Landmark> find_landmarks(const Flow& flow);

}  // namespace warpwalk
