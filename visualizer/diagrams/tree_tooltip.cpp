#include "visualizer/diagrams/tree_tooltip.hpp"

#include <fmt/format.h>

#include "visualizer/replay/wording.hpp"

namespace warpwalk {
namespace {

constexpr std::ptrdiff_t most_sources = 4;

std::string named_value(const Replay& replay, const Tree& tree, const TreeRow& row, const TreeItem& item,
                        std::uint32_t step) {
  const std::string name = item_name(replay, tree, row, item.column);
  const std::optional<TypedValue> value = value_at(replay, tree, row, item, step);
  return value ? fmt::format("{} = {}", name, value_text(replay.trace(), replay.launch(tree.launch), *value))
               : name;
}

}  // namespace

std::string slot_tooltip(const Replay& replay, const Tree& tree, const TreeRow& row, std::uint32_t column,
                         const TreeItem* item, std::uint32_t step) {
  if (item == nullptr) return item_name(replay, tree, row, column);

  std::string text = named_value(replay, tree, row, *item, step);
  if (item->thread)
    text += fmt::format("\nby thread {} of block {}", item->thread->thread, item->thread->block);
  std::ptrdiff_t sources = 0;
  for (const TreeLink& link : item->links) {
    if (link.step > step || ++sources > most_sources) continue;
    const TreeRow& from = tree.rows[link.row];
    text += fmt::format("\n{} {}", link.weak ? "decided by" : "from",
                        named_value(replay, tree, from, from.items[link.item], step));
  }
  if (sources > most_sources) text += fmt::format("\nand {} more", sources - most_sources);
  if (item->own_inputs > 0)
    text += fmt::format("\nfrom {} that it read itself", count_of(item->own_inputs, "cell"));
  if (item->unwritten) text += "\nRests on a cell that nothing wrote.";
  if (!item->used) text += "\nNothing uses it.";
  if (item->dead_end) text += "\nIt never reaches the result.";
  return text;
}

}  // namespace warpwalk
