#include "visualizer/replay/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/navigation.hpp"
#include "visualizer/replay/tree_rounds.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {
namespace {

constexpr std::uint64_t flow_budget = std::uint64_t{96} << 20;

const char* operation_noun(Operation operation) {
  switch (operation) {
    case Operation::add:
    case Operation::multiply_add:
    case Operation::increment: return "addition";
    case Operation::multiply: return "multiplication";
    case Operation::minimum:
    case Operation::maximum:
    case Operation::compare:
    case Operation::select: return "comparison";
    default: return "operation";
  }
}

// Counts operations, and names them if they are all alike.
struct Tally {
  std::uint64_t count = 0;
  std::string noun;

  void add(std::uint64_t more, Operation operation) {
    if (more == 0) return;
    noun = count == 0 || noun == operation_noun(operation) ? operation_noun(operation) : "operation";
    count += more;
  }
};

class TreeBuilder {
 public:
  TreeBuilder(const Replay& replay, std::uint32_t launch, std::uint64_t block)
      : replay_(replay),
        order_(replay.order(launch)),
        flow_(build_flow(replay, {launch, block, flow_budget})),
        sorted_(sort_into_rounds(replay, launch, block, flow_)),
        places_(flow_.nodes.size()),
        tree_{launch, block} {}

  Tree run() && {
    if (sorted_.rounds.empty()) return std::move(tree_);
    for (const TreeRound& round : sorted_.rounds) add_columns(round);
    for (const TreeRound& round : sorted_.clearings) add_columns(round);
    for (const TreeRound& round : sorted_.rounds) add_row(round);
    mark_use();
    for (std::size_t row = 0; row < tree_.rows.size(); ++row) name_row(row);
    name_subject();
    summarise();
    if (tree_.reduces && is_whole()) note_losses(replay_, flow_, sorted_, matters_, tree_);
    note_collision();

    const Node& last = flow_.nodes[sorted_.rounds.back().cells.begin()->second.front().node];
    add_other_blocks(replay_, last.site, tree_);
    tree_.cut_short = !flow_.complete || !sorted_.complete;
    if (tree_.cut_short) tree_.notes.emplace_back("The run goes on for longer than is shown.");
    return std::move(tree_);
  }

 private:
  struct ItemPlace {
    std::uint32_t row = no_index;
    std::uint32_t item = 0;
  };

  [[nodiscard]] ThreadId thread_of(const Node& node) const { return order_.thread_of(node.lane); }

  [[nodiscard]] std::uint32_t step_of(std::uint32_t tick) const {
    return replay_.step_of(tree_.launch, tick);
  }

  std::uint32_t axis_of(const TreeRound& round) {
    const auto found = std::ranges::find(tree_.axes, round.region, &TreeAxis::region);
    if (found != tree_.axes.end()) return static_cast<std::uint32_t>(found - tree_.axes.begin());
    const Node& node = flow_.nodes[round.cells.begin()->second.front().node];
    tree_.axes.push_back({round.region == in_registers ? TreeAxis::Kind::threads : TreeAxis::Kind::cells,
                          round.region, size_of(node.scalar)});
    return static_cast<std::uint32_t>(tree_.axes.size() - 1);
  }

  void add_columns(const TreeRound& round) {
    std::vector<std::int64_t>& keys = tree_.axes[axis_of(round)].keys;
    const auto before = static_cast<std::ptrdiff_t>(keys.size());
    for (const auto& cell : round.cells) keys.push_back(cell.first);
    std::ranges::inplace_merge(keys, keys.begin() + before);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
  }

  void add_row(const TreeRound& round) {
    const auto number = static_cast<std::uint32_t>(tree_.rows.size());
    TreeRow row{.axis = axis_of(round), .begin_step = step_of(round.first_tick)};
    if (round.input) row.kind = RowKind::input;
    if (round.atomic) row.kind = RowKind::atomic;
    row.after_barrier =
        number > 0 && sorted_.rounds[number - 1].barrier != round.barrier && round.barrier != no_index;
    if (number > 0 && round.barrier != no_index &&
        (row.after_barrier || tree_.rows.back().kind == RowKind::input)) {
      row.begin_step = std::min(row.begin_step, step_of(round.barrier) + 1);
    }
    const std::vector<std::int64_t>& keys = tree_.axes[row.axis].keys;
    for (const auto& [key, key_nodes] : round.cells) {
      TreeItem item = make_item(round, key_nodes);
      item.column = static_cast<std::uint32_t>(std::ranges::lower_bound(keys, key) - keys.begin());
      for (const KeyNode& key_node : key_nodes) {
        places_[key_node.node] = {number, static_cast<std::uint32_t>(row.items.size())};
      }
      row.items.push_back(std::move(item));
    }
    tree_.rows.push_back(std::move(row));
  }

  // Of plain stores to one cell at once, only the last leaves a trace.
  static std::span<const KeyNode> effective(const TreeRound& round, const std::vector<KeyNode>& key_nodes) {
    return round.atomic ? std::span(key_nodes) : std::span(key_nodes).last(1);
  }

  [[nodiscard]] TreeItem make_item(const TreeRound& round, const std::vector<KeyNode>& key_nodes) const {
    const Node& last = flow_.nodes[key_nodes.back().node];
    TreeItem item{.step = step_of(flow_.nodes[key_nodes.front().node].tick), .thread = thread_of(last)};
    if (last.known) item.value = TypedValue{last.scalar, last.bits};
    if (round.input) {
      const std::optional<Touch> writer = writer_of(last);
      item.thread = writer ? std::optional(writer->thread) : std::nullopt;
      item.step = writer ? writer->step : 0;
      item.unwritten = last.kind == NodeKind::unwritten;
    }
    for (const KeyNode& key_node : effective(round, key_nodes)) {
      const Node& node = flow_.nodes[key_node.node];
      if (round.atomic && node.lane != last.lane) item.thread.reset();
      for (const Source& source : key_node.sources) {
        const ItemPlace place = places_[source.node];
        if (place.row < tree_.rows.size()) {
          // A sum that takes many steps shows each value as it is fetched.
          const std::uint32_t tick = key_node.depth > 1 && !round.atomic ? source.tick : node.tick;
          item.links.push_back({place.row, place.item, step_of(tick), thread_of(node), source.weak});
        } else if (is_origin(flow_.nodes[source.node].kind)) {
          ++item.own_inputs;
          item.unwritten = item.unwritten || flow_.nodes[source.node].kind == NodeKind::unwritten;
        }
      }
    }
    if (item.value && item.links.size() == 1) keep_type(*item.value, item.links.front());
    return item;
  }

  // A library keeps values of any type in words, where a float's bits would read as a vast integer.
  void keep_type(TypedValue& value, const TreeLink& link) const {
    const std::optional<TypedValue>& source = tree_.rows[link.row].items[link.item].value;
    if (source && source->bits == value.bits && size_of(source->scalar) == size_of(value.scalar) &&
        is_floating(source->scalar)) {
      value.scalar = source->scalar;
    }
  }

  [[nodiscard]] std::optional<Touch> writer_of(const Node& origin) const {
    if (origin.kind != NodeKind::elsewhere) return std::nullopt;
    const std::optional<Cell> cell =
        cell_at(replay_, step_of(origin.tick) - 1, tree_.block, origin.address, size_of(origin.scalar));
    return cell ? cell->writer : std::nullopt;
  }

  void mark_use() {
    const auto is_result = [](const TreeRound& round) { return is_global(round.region) && !round.input; };
    const bool has_result = std::ranges::any_of(sorted_.rounds, is_result);
    for (std::size_t k = tree_.rows.size(); k-- > 0;) {
      const TreeRound& round = sorted_.rounds[k];
      auto cell = round.cells.begin();
      for (TreeItem& item : tree_.rows[k].items) {
        // Links leave out most values that only decide an address or a branch.
        const bool matters = !round.input && matters_[cell->second.back().node];
        item.used = item.used || matters || round.region != in_registers || k + 1 == tree_.rows.size();
        item.reaches_result = item.reaches_result || matters || (!has_result && item.used);
        const auto pass_to = [&](ItemPlace place) {
          if (place.row >= k) return;
          TreeItem& source = tree_.rows[place.row].items[place.item];
          source.used = source.used || item.used;
          source.reaches_result = source.reaches_result || item.reaches_result;
        };
        for (const TreeLink& link : item.links) pass_to({link.row, link.item});
        const NodeId replaced = (cell++)->second.front().replaced;
        if (replaced != no_index) pass_to(places_[replaced]);
      }
    }
  }

  // How far the second operand lies from each result, if that is the same for all.
  [[nodiscard]] std::optional<std::int64_t> reach_of(const TreeRow& row) const {
    std::set<std::int64_t> distances;
    for (const TreeItem& item : row.items) {
      for (const TreeLink& link : item.links) {
        const TreeRow& from = tree_.rows[link.row];
        if (from.axis != row.axis) return std::nullopt;
        const TreeAxis& axis = tree_.axes[row.axis];
        distances.insert(std::abs(column_index(replay_, tree_, axis, from.items[link.item].column) -
                                  column_index(replay_, tree_, axis, item.column)));
      }
    }
    distances.erase(0);
    return distances.size() == 1 ? std::optional(*distances.begin()) : std::nullopt;
  }

  [[nodiscard]] std::string label_of(const TreeRound& round, const TreeRow& row) const {
    if (row.kind == RowKind::input) {
      const auto written =
          std::ranges::find_if(row.items, [](const TreeItem& item) { return item.thread.has_value(); });
      if (written == row.items.end()) return "input";
      const std::uint32_t launch = replay_.steps()[written->step].launch;
      return launch == tree_.launch ? "blocks" : fmt::format("launch {}", launch + 1);
    }
    if (row.kind == RowKind::atomic) return "atomic";
    const auto from_inputs = [&](const TreeItem& item) {
      return item.own_inputs > 0 ||
             (!item.links.empty() && tree_.rows[item.links[0].row].kind == RowKind::input);
    };
    const std::optional<std::int64_t> reach = row.kind == RowKind::combine ? reach_of(row) : std::nullopt;
    if (!reach && !is_global(round.region) && std::ranges::any_of(row.items, from_inputs)) return "load";
    if (row.kind == RowKind::combine && (reach || !is_global(round.region))) {
      std::string label = iteration_label(replay_, step_of(round.last_tick), tree_.block);
      if (!label.empty()) return label;
      return reach ? fmt::format("stride {}", *reach) : "combine";
    }
    if (is_global(round.region)) return "store";
    if (std::ranges::all_of(row.items, [](const TreeItem& item) { return item.links.empty(); }))
      return "start";
    return round.region == in_registers ? "read" : "share";
  }

  void name_row(std::size_t number) {
    const TreeRound& round = sorted_.rounds[number];
    TreeRow& row = tree_.rows[number];
    const bool combines =
        std::ranges::any_of(row.items, [](const TreeItem& item) { return item.links.size() > 1; });
    if (row.kind == RowKind::move && combines) row.kind = RowKind::combine;
    row.label = label_of(round, row);
    row.of_blocks = round.input && row.label != "input";
    if (round.region != in_registers) {
      row.name = array_in(replay_, tree_.launch, round.region).name;
      return;
    }
    const Node& node = flow_.nodes[round.cells.begin()->second.front().node];
    if (node.variable != no_index) row.name = replay_.kernel(tree_.launch).variables.at(node.variable).name;
  }

  // The subject is where most rounds happen.
  void name_subject() {
    std::vector<std::size_t> weights(tree_.axes.size());
    const TreeRow* main = &tree_.rows.front();
    for (const TreeRow& row : tree_.rows) {
      const bool ends = &row == &tree_.rows.back();
      if (row.kind != RowKind::input) weights[row.axis] += row.kind == RowKind::move || ends ? 1 : 2;
      if (weights[row.axis] > weights[main->axis]) main = &row;
    }
    const TreeAxis& axis = tree_.axes[main->axis];
    if (axis.kind == TreeAxis::Kind::threads) {
      tree_.subject = main->name;
      tree_.space = "registers";
      return;
    }
    const Array& array = array_in(replay_, tree_.launch, axis.region);
    tree_.space = array.space == Space::shared ? "shared memory" : "global memory";
    if (array.name.empty()) return;
    tree_.subject = array.name;
    for (const std::uint64_t extent : array.extents) tree_.subject += fmt::format("[{}]", extent);
  }

  [[nodiscard]] bool crosses_threads(const TreeItem& item) const {
    return item.links.size() > 1 && std::ranges::any_of(item.links, [&](const TreeLink& link) {
             const TreeRow& from = tree_.rows[link.row];
             return from.kind == RowKind::input ? from.of_blocks
                                                : from.items[link.item].thread != link.thread;
           });
  }

  void summarise() {
    Tally joins;
    Tally atomics;
    std::uint64_t rounds = 0;
    for (std::size_t k = 0; k < tree_.rows.size(); ++k) {
      const TreeRound& round = sorted_.rounds[k];
      std::uint64_t depth = 0;
      auto cell = round.cells.begin();
      for (const TreeItem& item : tree_.rows[k].items) {
        const std::vector<KeyNode>& key_nodes = (cell++)->second;
        if (round.atomic) {
          const Operation operation = flow_.nodes[key_nodes.back().node].operation;
          atomics.add(key_nodes.size(), operation);
          tree_.reduces = tree_.reduces || !item.thread;
        } else if (item.used && item.links.size() > 1) {
          // A sum of products has two links for each addition.
          const std::uint64_t count =
              std::clamp<std::uint64_t>(key_nodes.back().uses, 1, item.links.size() - 1);
          joins.add(count, key_nodes.back().operation);
          depth = std::max(depth, std::clamp<std::uint64_t>(key_nodes.back().depth, 1, count));
          tree_.reduces = tree_.reduces || crosses_threads(item);
        }
      }
      rounds += depth;
    }
    const std::string atomic_text = count_of(atomics.count, "atomic " + atomics.noun);
    if (!tree_.reduces) {
      tree_.summary = atomics.count > 0 ? atomic_text : "No reduction";
    } else if (joins.count == 0) {
      tree_.summary = atomic_text;
    } else {
      tree_.summary = fmt::format("{} in {}", count_of(joins.count, joins.noun), count_of(rounds, "round"));
      if (atomics.count > 1) tree_.summary += fmt::format(", {} atomic", atomics.count);
    }
  }

  void note_collision() {
    for (std::size_t k = 0; k < tree_.rows.size(); ++k) {
      if (sorted_.rounds[k].atomic || sorted_.rounds[k].input || sorted_.rounds[k].region == in_registers)
        continue;
      auto cell = sorted_.rounds[k].cells.begin();
      for (const TreeItem& item : tree_.rows[k].items) {
        const std::vector<KeyNode>& stores = (cell++)->second;
        const auto differs = [&](const KeyNode& store) {
          return flow_.nodes[store.node].bits != flow_.nodes[stores.back().node].bits;
        };
        if (std::ranges::none_of(stores, differs)) continue;
        tree_.notes.push_back(fmt::format("{} threads store to `{}` at once, and only one value survives.",
                                          stores.size(),
                                          item_name(replay_, tree_, tree_.rows[k], item.column)));
        return;
      }
    }
  }

  [[nodiscard]] bool is_whole() const {
    return flow_.complete && sorted_.complete &&
           order_.block_of(flow_.nodes.front().lane / warp_size).complete;
  }

  const Replay& replay_;
  const ExecutionOrder& order_;
  Flow flow_;
  TreeRounds sorted_;
  std::vector<bool> matters_ = find_what_matters(flow_);  // By node.
  std::vector<ItemPlace> places_;                         // Likewise.
  Tree tree_;
};

}  // namespace

Tree find_tree(const Replay& replay, std::uint32_t launch, std::uint64_t block) {
  const std::vector<RecordedBlock>& blocks = replay.launch(launch).blocks;
  if (blocks.empty()) return {launch, block};
  const auto nearest = std::ranges::min_element(blocks, {}, [&](const RecordedBlock& recorded) {
    return std::max(recorded.index, block) - std::min(recorded.index, block);
  });
  Tree tree = TreeBuilder(replay, launch, nearest->index).run();
  if (tree.block != block && block < replay.launch(launch).config.grid.count()) {
    tree.notes.push_back(fmt::format("Block {} was not recorded.", block));
  }
  return tree;
}

Forest find_trees(const Replay& replay, std::uint64_t block) {
  Forest forest;
  for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch) {
    forest.trees.push_back(find_tree(replay, launch, block));
  }
  return forest;
}

}  // namespace warpwalk::replay
