// Sorts key nodes into rounds. Those of one round lie side by side and do not build on one another.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "visualizer/replay/flow.hpp"
#include "visualizer/replay/tree.hpp"

namespace warpwalk::replay {

// key_nodes.cpp: the nodes of one block's data flow that a tree shows, each with the nearest ones that it is
// made from. They are what is written to shared or global memory, brought to a shuffle, or made of what a
// shuffle gave.
struct Source {
  NodeId node = 0;  // A key node or an origin.
  bool weak = false;
  std::uint32_t tick = 0;  // When it was fetched.
};

struct KeyNode {
  NodeId node = 0;
  std::uint32_t tick = 0;  // Key nodes of one round share it.
  std::vector<Source> sources;
  NodeId replaced = no_index;             // What an atomic added to.
  Operation operation = Operation::copy;  // The last that joined two values.
  std::uint32_t depth = 0;                // How many joins had to follow one another.
  std::uint32_t uses = 0;                 // Of `operation`, on the way from the sources.
};

// In the order of their nodes.
std::vector<KeyNode> find_key_nodes(const Flow& flow);

// Stands for the threads' own registers where a region is expected. No array has it.
constexpr unsigned in_registers = 0;

constexpr bool is_global(unsigned region) { return region != in_registers && region < first_launch_region; }

struct TreeRound {
  unsigned region = in_registers;
  bool atomic = false;
  bool input = false;
  std::uint32_t first_tick = 0;
  std::uint32_t last_tick = 0;
  std::uint32_t barrier = no_index;  // The last barrier before it.
  // By offset or thread. Several only where threads write one cell at once.
  std::map<std::int64_t, std::vector<KeyNode>> cells;
};

struct TreeRounds {
  std::vector<TreeRound> rounds;
  std::vector<TreeRound> clearings;  // They get no row, but their cells get columns: an empty bin is a bin.
  bool complete = true;
};

// Rounds of inputs are added where they say something: for what goes straight into an atomic or back to
// global memory, and for what other blocks or launches made.
TreeRounds sort_into_rounds(const Replay& replay, std::uint32_t launch, std::uint64_t block,
                            const Flow& flow);

// tree_blocks.cpp: sets one block's tree among the rest of the run.
// Where the tree ends in one global cell, written at `site`, adds what the other blocks leave beside it or
// add to it. Notes which later launch reads the result.
void add_other_blocks(const Replay& replay, std::uint32_t site, Tree& tree);

// tree_losses.cpp: the data that enters a tree and never reaches its result.
// For each node, whether it has a part in what the block leaves in global memory: as a value, as an address,
// or by deciding that something is or is not done.
std::vector<bool> find_what_matters(const Flow& flow);

// If the tree is a reduction, marks its dead ends and adds a note that says which values are lost. It must be
// whole, with a row for each round.
void note_losses(const Replay& replay, const Flow& flow, const TreeRounds& sorted,
                 const std::vector<bool>& matters, Tree& tree);

}  // namespace warpwalk::replay
