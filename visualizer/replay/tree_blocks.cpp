#include "visualizer/replay/tree_rounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {
namespace {

// Bounds the cost in a vast grid. So many are far below a pixel each anyway.
constexpr std::uint32_t most_blocks = 8192;

struct Contribution {
  LaneAccess access;
  ThreadId thread;
  std::uint32_t step = 0;
};

// Empty unless each block writes the array at most once there.
std::vector<Contribution> contributions(const Replay& replay, const Tree& tree, std::uint32_t site,
                                        unsigned region) {
  const ExecutionOrder& order = replay.order(tree.launch);
  std::map<std::uint64_t, Contribution> by_block;
  bool once = true;
  for (std::uint32_t tick = 0; tick < order.tick_count() && once; ++tick) {
    if (order.site_index(tick) != site) continue;
    for_each_access(order, tick, {}, [&](const LaneAccess& access) {
      if (!once || access.skipped || region_of(access.address) != region) return;
      const ThreadId thread = order.thread_of(access.warp, access.lane);
      once =
          by_block.try_emplace(thread.block, Contribution{access, thread, replay.step_of(tree.launch, tick)})
              .second;
    });
  }
  std::vector<Contribution> found;
  if (!once || by_block.size() > most_blocks) return found;
  found.reserve(by_block.size());
  for (const auto& entry : by_block) found.push_back(entry.second);
  return found;
}

TreeItem item_for(const Contribution& contribution, std::size_t column, Scalar scalar, Bits bits) {
  return {.column = static_cast<std::uint32_t>(column),
          .step = contribution.step,
          .thread = contribution.thread,
          .value = TypedValue{scalar, bits},
          .used = true,
          .reaches_result = true};
}

void add_neighbours(std::vector<Contribution> stores, Scalar scalar, Tree& tree) {
  const auto address = [](const Contribution& store) { return store.access.address; };
  std::ranges::stable_sort(stores, {}, address);
  if (std::ranges::adjacent_find(stores, {}, address) != stores.end()) {
    tree.notes.emplace_back("Other blocks store to the same element, so only one result survives.");
    return;
  }
  TreeRow& row = tree.rows.back();
  TreeAxis axis = tree.axes[row.axis];
  axis.keys.clear();
  const TreeItem own = row.items.front();
  row.items.clear();
  for (const Contribution& store : stores) {
    row.items.push_back(item_for(store, axis.keys.size(), scalar, store.access.bits));
    if (store.thread.block == tree.block) row.items.back().links = own.links;
    axis.keys.push_back(offset_of(store.access.address));
  }
  row.of_blocks = true;
  row.axis = static_cast<std::uint32_t>(tree.axes.size());
  tree.axes.push_back(std::move(axis));
}

void add_addends(const std::vector<Contribution>& atomics, Scalar scalar, Tree& tree) {
  TreeRow total = std::move(tree.rows.back());
  TreeItem& sum = total.items.front();
  TreeRow& row = tree.rows.back() = {.label = "blocks",
                                     .axis = static_cast<std::uint32_t>(tree.axes.size()),
                                     .begin_step = total.begin_step,
                                     .after_barrier = std::exchange(total.after_barrier, false),
                                     .of_blocks = true};
  const std::vector<TreeLink> own_links = std::exchange(sum.links, {});
  const TreeAxis& cells = tree.axes[total.axis];
  const Address address = address_in(cells.region, cells.keys[sum.column]);
  TreeAxis axis{TreeAxis::Kind::blocks};
  for (const Contribution& atomic : atomics) {
    if (atomic.access.address != address) continue;
    sum.links.push_back({static_cast<std::uint32_t>(tree.rows.size() - 1),
                         static_cast<std::uint32_t>(row.items.size()), atomic.step, atomic.thread});
    sum.step = std::min(sum.step, atomic.step);
    row.items.push_back(item_for(atomic, axis.keys.size(), scalar, atomic.access.operand));
    if (atomic.thread.block == tree.block) row.items.back().links = own_links;
    axis.keys.push_back(static_cast<std::int64_t>(atomic.thread.block));
  }
  if (sum.links.size() > 1) sum.thread.reset();
  total.begin_step = sum.step;
  tree.axes.push_back(std::move(axis));
  tree.rows.push_back(std::move(total));
}

void note_reader(const Replay& replay, Tree& tree, Address address, std::uint32_t size) {
  for (std::uint32_t later = tree.launch + 1; later < replay.trace().launches.size(); ++later) {
    const std::optional<Cell> cell = cell_at(replay, replay.end_step(later), 0, address, size);
    const auto offset = static_cast<std::uint64_t>(offset_of(address));
    if (!cell || is_updated_before(replay.launch(later), region_of(address) - first_device_region, offset))
      return;
    if (cell->reader && cell->reader->step > replay.start_step(later)) {
      tree.notes.push_back(fmt::format("Launch {}, `{}`, continues from `{}`.", later + 1,
                                       replay.kernel(later).name, tree.rows.back().name));
      return;
    }
    if (cell->writer && cell->writer->step > replay.start_step(later)) return;
  }
}

}  // namespace

void add_other_blocks(const Replay& replay, std::uint32_t site, Tree& tree) {
  const TreeRow& last = tree.rows.back();
  const TreeAxis& axis = tree.axes[last.axis];
  if (!is_global(axis.region)) return;
  const unsigned region = axis.region;
  const bool atomic = last.kind == RowKind::atomic;
  const std::optional<TypedValue> value = last.items.front().value;
  note_reader(replay, tree, address_in(region, axis.keys[last.items.front().column]), axis.cell_size);

  const Launch& launch = replay.launch(tree.launch);
  if (launch.config.grid.count() == 1 || !value) return;
  const std::vector<Contribution> all =
      last.items.size() == 1 ? contributions(replay, tree, site, region) : std::vector<Contribution>{};
  if (all.size() > 1 && atomic) {
    add_addends(all, value->scalar, tree);
  } else if (all.size() > 1) {
    add_neighbours(all, value->scalar, tree);
  } else if (atomic) {
    tree.notes.push_back(fmt::format("`{}` also holds what other blocks add to it.", last.name));
  }
  if (all.size() > 1 && launch.blocks.size() < launch.config.grid.count()) {
    tree.notes.push_back(fmt::format("Only {} of {} were recorded.", launch.blocks.size(),
                                     count_of(launch.config.grid.count(), "block")));
  }
}

}  // namespace warpwalk::replay
