#include "visualizer/replay/launch_summary.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/array_shapes.hpp"
#include "visualizer/replay/cell_index.hpp"

namespace warpwalk::replay {
namespace {

// The keys that one step touches, each once.
class KeySet {
 public:
  void add(std::uint64_t key, std::uint64_t key_count) {
    if (words_.empty()) words_.resize(divide_up(key_count, word_bits));
    std::uint64_t& word = words_[key / word_bits];
    if (word == 0) used_.push_back(key / word_bits);
    word |= std::uint64_t{1} << (key % word_bits);
  }

  // Visits them in rising order, and forgets them.
  template <typename Visit>
  void drain(Visit visit) {
    std::ranges::sort(used_);
    for (const std::uint64_t index : used_) {
      for (std::uint64_t& word = words_[index]; word != 0; word &= word - 1)
        visit((index * word_bits) + static_cast<std::uint64_t>(std::countr_zero(word)));
    }
    used_.clear();
  }

 private:
  static constexpr std::uint64_t word_bits = 64;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> used_;
};

// One array's accesses, as the steps go by.
struct Gathering {
  const Array* array = nullptr;
  IndexSpace shape;
  std::uint64_t key_count = 0;
  KeySet written;
  KeySet read;
  std::vector<bool> touched;

  void add(const Site& site, std::int64_t offset) {
    const std::vector<Field>& fields = array->element.fields;
    touched.resize(key_count);
    for_each_field(*array, offset, size_of(site.scalar), [&](std::int64_t start, const Field& field) {
      const std::uint64_t element = static_cast<std::uint64_t>(start) / array->element.size;
      if (element >= array->length()) return;
      const std::uint64_t key =
          shape.key((element * fields.size()) + static_cast<std::uint64_t>(&field - fields.data()));
      if (site.kind != SiteKind::load) written.add(key, key_count);
      if (site.kind != SiteKind::store) read.add(key, key_count);
    });
  }
};

}  // namespace

LaunchSummary::LaunchSummary(const Replay& replay, std::uint32_t launch)
    : replay_(&replay),
      launch_(launch),
      grid_(index_space_of(replay.launch(launch).config.grid)),
      shapes_(find_array_shapes(replay, launch)) {
  tally_blocks();
  tally_cells();
}

void LaunchSummary::tally_blocks() {
  const ExecutionOrder& order = replay_->order(launch_);
  const Launch& launch = replay_->launch(launch_);
  const std::uint32_t warps = launch.config.warps_per_block();
  std::vector<LaneMask> lanes(order.warp_count());
  std::vector<std::uint32_t> last_steps(launch.blocks.size(), replay_->start_step(launch_));
  std::vector<std::pair<std::uint64_t, std::uint32_t>> taking;  // Key, and place among the recorded.
  for (std::uint32_t step = replay_->start_step(launch_); step < replay_->end_step(launch_); ++step) {
    const Step& here = replay_->steps()[step];
    for (std::uint32_t tick = here.first_tick; tick < here.end_tick; ++tick) {
      for (const RecordSlice& slice : order.slices(tick)) {
        lanes[slice.warp] |= slice.lanes;
        if (std::exchange(last_steps[slice.warp / warps], step) != step)
          taking.emplace_back(grid_.key(order.block_of(slice.warp).index), slice.warp / warps);
      }
    }
    std::ranges::sort(taking);
    for (const auto& [key, block] : taking) {
      int threads = 0;
      for (std::uint32_t warp = block * warps; warp < (block + 1) * warps; ++warp)
        threads += std::popcount(std::exchange(lanes[warp], 0));
      active_.add(step, key, static_cast<std::uint32_t>(threads));
    }
    taking.clear();
  }
  for (std::size_t k = 0; k < launch.blocks.size(); ++k)
    finished_.add(grid_.key(launch.blocks[k].index),
                  launch.blocks[k].complete ? last_steps[k] + 1 : no_index);
  finished_.finish();
}

void LaunchSummary::tally_cells() {
  const ExecutionOrder& order = replay_->order(launch_);
  std::map<unsigned, Gathering> arrays;
  for (const auto& [region, shape] : shapes_) {
    if (region < first_launch_region)
      arrays.emplace(region, Gathering{&array_in(*replay_, launch_, region), shape, shape.key_count()});
  }
  for (std::uint32_t step = replay_->start_step(launch_); step < replay_->end_step(launch_); ++step) {
    const Step& here = replay_->steps()[step];
    for (std::uint32_t tick = here.first_tick; tick < here.end_tick; ++tick) {
      for_each_access(order, tick, {}, [&](const LaneAccess& access) {
        if (access.skipped || region_of(access.address) >= first_launch_region) return;
        if (const auto found = arrays.find(region_of(access.address)); found != arrays.end())
          found->second.add(order.site(tick), offset_of(access.address));
      });
    }
    for (auto& entry : arrays) {
      Gathering& array = entry.second;
      Uses& uses = uses_[entry.first];
      const auto drain = [&](KeySet& keys, StepTally& tally) {
        keys.drain([&](std::uint64_t key) {
          tally.add(step, key);
          if (!array.touched[key]) uses.first_touch.add(key, step);
          array.touched[key] = true;
        });
      };
      drain(array.written, uses.written);
      drain(array.read, uses.read);
    }
  }
  for (auto& [region, uses] : uses_) uses.first_touch.finish();
}

BlocksSummary LaunchSummary::blocks(std::uint32_t step, const Patch& patch) const {
  const Interval keys = grid_.keys(patch);
  return {finished_.count(keys), active_.sum(step, keys), finished_.reached(step, keys, grid_.count(patch))};
}

CellsSummary LaunchSummary::cells(std::uint32_t step, const ArrayId& array, const Patch& patch) const {
  if (array.region >= first_launch_region) return count_cells(step, array, patch);
  const IndexSpace& space = shape(array.region);
  const Uses& uses = uses_.at(array.region);
  const Interval keys = space.keys(patch);
  return {uses.written.sum(step, keys), uses.read.sum(step, keys),
          uses.first_touch.reached(step, keys, space.count(patch))};
}

// Shared and local arrays are small in any launch, and have a copy for every block, so they get no index.
CellsSummary LaunchSummary::count_cells(std::uint32_t step, const ArrayId& array, const Patch& patch) const {
  const std::uint64_t fields = array_in(*replay_, launch_, array.region).element.fields.size();
  CellsSummary summary;
  std::uint64_t touched = 0;
  shape(array.region).for_each(patch, [&](std::uint64_t slot) {
    const Cell cell =
        replay_->memory().cell(step, array, slot / fields, static_cast<std::uint32_t>(slot % fields));
    if (cell.writer && cell.writer->step == step) ++summary.written;
    if (cell.reader && cell.reader->step == step) ++summary.read;
    if (cell.writer || cell.reader) ++touched;
  });
  if (touched > 0)
    summary.touched = touched == shape(array.region).count(patch) ? Portion::all : Portion::some;
  return summary;
}

}  // namespace warpwalk::replay
