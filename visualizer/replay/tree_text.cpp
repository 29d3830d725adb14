#include "visualizer/replay/tree_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <set>

namespace warpwalk::replay {
namespace {

constexpr std::size_t width_for_values = 64;

std::string value_of(const Replay& replay, const Tree& tree, const TreeRow& row, const TreeItem& item) {
  const std::optional<TypedValue> value = value_at(replay, tree, row, item, replay.end_step(tree.launch));
  return value ? value_text(replay.trace(), replay.launch(tree.launch), *value) : "?";
}

// Values keep their columns, with a dot where a round does nothing, as long as all of them fit.
std::string row_values(const Replay& replay, const Tree& tree, const TreeRow& row, std::size_t width) {
  const std::size_t fitting = std::max<std::size_t>(width_for_values / (width + 2), 1);
  const bool aligned = tree.axes[row.axis].keys.size() <= fitting;
  std::vector<std::string> cells(aligned ? tree.axes[row.axis].keys.size() : 0, ".");
  std::size_t count = 0;
  for (const TreeItem& item : row.items) {
    if (!item.used && row.kind == RowKind::combine) continue;
    if (aligned) {
      cells[item.column] = value_of(replay, tree, row, item);
    } else if (++count <= fitting) {
      cells.push_back(value_of(replay, tree, row, item));
    }
  }
  std::string text;
  for (const std::string& cell : cells) text += fmt::format("  {:>{}}", cell, width);
  return count > fitting ? fmt::format("{}  and {} more", text, count - fitting) : text;
}

// The values above row `first` that it or a later row builds on.
std::size_t values_passed_to(const Tree& tree, std::size_t first) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> passed;
  for (std::size_t row = first; row < tree.rows.size(); ++row) {
    for (const TreeItem& item : tree.rows[row].items) {
      for (const TreeLink& link : item.links) {
        if (item.used && link.row < first) passed.emplace(link.row, link.item);
      }
    }
  }
  return passed.size();
}

}  // namespace

std::string tree_text(const Replay& replay, const Tree& tree) {
  std::vector<std::string> heading{replay.kernel(tree.launch).name, fmt::format("block {}", tree.block)};
  if (tree.rows.empty())
    return fmt::format("{}: nothing is written to shared or global memory\n", fmt::join(heading, ", "));
  heading.push_back(tree.subject.empty() ? tree.space : fmt::format("{} in {}", tree.subject, tree.space));
  std::string text = fmt::format("{}\n{}\n\n", fmt::join(heading, ", "), tree.summary);

  std::size_t label_width = 0;
  std::size_t name_width = 0;
  std::size_t value_width = 1;
  for (const TreeRow& row : tree.rows) {
    label_width = std::max(label_width, row.label.size());
    name_width = std::max(name_width, row.name.size());
    for (const TreeItem& item : row.items)
      value_width = std::max(value_width, value_of(replay, tree, row, item).size());
  }
  for (const TreeRow& row : tree.rows) {
    if (row.after_barrier) text += "    -- barrier --\n";
    fmt::format_to(std::back_inserter(text), "  {:<{}}  {:<{}}{}\n", row.label, label_width, row.name,
                   name_width, row_values(replay, tree, row, value_width));
  }
  if (!tree.notes.empty()) text += fmt::format("\n{}\n", fmt::join(tree.notes, "\n"));
  return text;
}

std::string tree_text(const Replay& replay) {
  std::string text;
  for (const Tree& tree : find_trees(replay, 0).trees)
    text += (text.empty() ? "" : "\n") + tree_text(replay, tree);
  return text;
}

std::vector<Remainder> find_remainders(const Tree& tree) {
  std::vector<Remainder> remainders;
  if (!tree.reduces || tree.cut_short) return remainders;
  for (std::size_t k = 0; k < tree.rows.size(); ++k) {
    const TreeRow& row = tree.rows[k];
    if (row.kind != RowKind::combine || row.of_blocks || row.items.empty()) continue;
    const std::size_t count = k + 1 < tree.rows.size() ? values_passed_to(tree, k + 1)
                                                       : std::ranges::count(row.items, true, &TreeItem::used);
    if (count > 0 && count < values_passed_to(tree, k))
      remainders.push_back({std::ranges::max(row.items, {}, &TreeItem::step).step, count});
  }
  const bool narrows = std::ranges::is_sorted(remainders, std::greater{}, &Remainder::count);
  if (!narrows || (!remainders.empty() && remainders.back().count > 1)) remainders.clear();
  return remainders;
}

}  // namespace warpwalk::replay
