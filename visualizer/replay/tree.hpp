// One block's data flow as rounds: each row holds the values that threads hand to one another, and links
// say which earlier ones each was made from. A kernel that reduces gives a tree; a wrong one, a wrong tree.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/trace/events.hpp"
#include "visualizer/replay/replay.hpp"

namespace warpwalk::replay {

// What the columns of some rows stand for: the cells of one array that the tree uses, or threads, or blocks.
struct TreeAxis {
  enum class Kind : std::uint8_t { cells, threads, blocks };
  Kind kind = Kind::cells;
  unsigned region = 0;
  std::uint32_t cell_size = 0;
  std::vector<std::int64_t> keys;  // For each column, its offset in bytes, its thread or its block.
};

struct TreeLink {
  std::uint32_t row = 0;  // Of the source.
  std::uint32_t item = 0;
  std::uint32_t step = 0;
  ThreadId thread;    // Who carries it.
  bool weak = false;  // The source was only compared, or chose the address.
};

struct TreeItem {
  std::uint32_t column = 0;
  std::uint32_t step = 0;           // From when it shows.
  std::optional<ThreadId> thread;   // Absent for the host's data and for a cell that several threads add to.
  std::optional<TypedValue> value;  // Its last. See value_at.
  std::vector<TreeLink> links;
  std::uint32_t own_inputs = 0;  // Cells that its thread read for it and that have no row.
  bool unwritten = false;        // It is, or is made from, a cell that nothing wrote.
  bool used = false;             // It ends up in memory. Most lanes of a shuffle work for nothing.
  bool reaches_result = false;   // It ends up in global memory, or nothing in the block does.
  bool dead_end = false;         // Data that came this far goes no further, and is missing from the result.
};

enum class RowKind : std::uint8_t { input, move, combine, atomic };

struct TreeRow {
  RowKind kind = RowKind::move;
  std::string label;  // "load", "stride 4", "store".
  std::string name;   // Of the array or variable.
  std::uint32_t axis = 0;
  std::uint32_t begin_step = 0;  // From when it is the current round.
  bool after_barrier = false;
  bool of_blocks = false;       // Its items are told apart by block.
  std::vector<TreeItem> items;  // By column.
};

struct Tree {
  std::uint32_t launch = 0;
  std::uint64_t block = 0;
  std::vector<TreeAxis> axes;
  std::vector<TreeRow> rows;       // None if the block leaves nothing in memory.
  std::string subject;             // "cell[8]".
  std::string space;               // "shared memory".
  std::string summary;             // "7 additions in 3 rounds".
  bool reduces = false;            // Values of several threads are combined.
  std::vector<std::string> notes;  // Sentences: what is lost, what other blocks and launches do with it.
  bool cut_short = false;          // The run has more rounds than it shows.
};

// Walks one block alone, so it costs the same in a grid of any size. If `block` was not recorded, takes the
// nearest that was.
Tree find_tree(const Replay& replay, std::uint32_t launch, std::uint64_t block);

struct Forest {
  std::vector<Tree> trees;  // By launch.
};

Forest find_trees(const Replay& replay, std::uint64_t block);

// "cell[3]", "v of t3", "block 3".
std::string item_name(const Replay& replay, const Tree& tree, const TreeRow& row, std::uint32_t column);

// The element, thread or block that a column stands for. A library's own cells are counted from 0.
std::int64_t column_index(const Replay& replay, const Tree& tree, const TreeAxis& axis, std::uint32_t column);

// The item's value, or for a cell that atomics add to, what it holds at `step`.
std::optional<TypedValue> value_at(const Replay& replay, const Tree& tree, const TreeRow& row,
                                   const TreeItem& item, std::uint32_t step);

}  // namespace warpwalk::replay
