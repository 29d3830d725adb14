#include "visualizer/replay/memory.hpp"

#include <map>
#include <mutex>
#include <ranges>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/trace/events.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/cell_index.hpp"
#include "visualizer/replay/host_calls.hpp"

namespace warpwalk::replay {
namespace {

constexpr Bits unwritten_bits = 0x0101010101010101 * Bits{unwritten_byte};

// A moment of a launch: after the ticks before `end_tick`, or once the device has left its results.
struct Moment {
  std::uint32_t launch = 0;
  std::uint32_t end_tick = 0;
  bool ended = false;
};

Cell stored_cell(const Contents& contents, std::int64_t offset, Scalar scalar) {
  const auto start = static_cast<std::uint64_t>(offset);
  if (!contents.holds(start, size_of(scalar))) return {CellStatus::unknown, scalar};
  Cell cell{CellStatus::written, scalar, read_bits(contents.bytes, start, size_of(scalar))};
  for (std::uint32_t k = 0; k < size_of(scalar); ++k) {
    if (!contents.is_written(start + k)) cell.status = CellStatus::unwritten;
  }
  return cell;
}

void apply_writes(std::span<const CellWrite> writes, Cell& cell) {
  Bits missing = truncate(~Bits{0}, size_of(cell.scalar));
  for (const CellWrite& write : std::views::reverse(writes)) {
    cell.bits = (cell.bits & ~(write.mask & missing)) | (write.bits & missing);
    missing &= ~write.mask;
    if (missing != 0) continue;
    cell.status = CellStatus::written;
    return;
  }
}

AccessKind access_kind(SiteKind kind) {
  if (kind == SiteKind::atomic) return AccessKind::atomic;
  return kind == SiteKind::load ? AccessKind::load : AccessKind::store;
}

}  // namespace

class MemoryHistory::Indexes {
 public:
  explicit Indexes(const Replay& replay) : replay_(replay), of_device_(replay.trace().launches.size()) {}

  const CellIndex& of_device(std::uint32_t launch) {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<CellIndex>& index = of_device_[launch];
    if (!index) index = std::make_unique<CellIndex>(replay_, launch, CellIndex::Arrays::device, WarpRange{});
    return *index;
  }

  Cell cell(const Moment& moment, const ArrayId& id, std::int64_t offset, Scalar scalar) {
    return id.region < first_launch_region ? device_cell(moment, id.region, offset, scalar)
                                           : block_cell(moment, id, offset, scalar);
  }

  // Whether a load saw something else than the replay holds, as far as that can be told.
  bool differs(const Moment& moment, const Array& array, const Access& load) {
    if (array.space == Space::local) return false;
    bool found = false;
    for_each_field(array, load.offset, size_of(load.scalar), [&](std::int64_t start, const Field& field) {
      const Cell held = cell(moment, {load.region, load.thread}, start, field.scalar);
      if (held.status == CellStatus::unknown) return;
      const Bits overlap = realign(truncate(~Bits{0}, size_of(field.scalar)), start, load.offset);
      found = found || truncate((realign(held.bits, start, load.offset) ^ load.bits) & overlap,
                                size_of(load.scalar)) != 0;
    });
    return found;
  }

 private:
  template <typename Entry>
  [[nodiscard]] std::optional<Touch> last_touch(std::uint32_t launch, std::span<const Entry> entries) const {
    if (entries.empty()) return std::nullopt;
    const Entry& last = entries.back();
    return Touch{replay_.order(launch).thread_of(last.lane), replay_.step_of(launch, last.tick)};
  }

  Cell block_cell(const Moment& moment, const ArrayId& id, std::int64_t offset, Scalar scalar) {
    Cell cell{CellStatus::unwritten, scalar, truncate(unwritten_bits, size_of(scalar))};
    const std::optional<WarpRange> warps = replay_.order(moment.launch).warps_of(id.owner.block);
    if (!warps) return {CellStatus::unknown, scalar};
    const std::scoped_lock lock(mutex_);
    const CellIndex& index = of_block_
                                 .try_emplace({moment.launch, id.owner.block}, replay_, moment.launch,
                                              CellIndex::Arrays::block, *warps)
                                 .first->second;
    const Array& array = array_in(replay_, moment.launch, id.region);
    const Address address = address_in(id.region, offset);
    const Address key = cell_key(array, address, id.owner.thread);
    const std::span<const CellWrite> writes = index.writes(key, moment.end_tick);
    apply_writes(writes, cell);
    if (!writes.empty()) {
      const Scalar stored = replay_.order(moment.launch).site(writes.back().tick).scalar;
      if (size_of(stored) == size_of(scalar)) cell.scalar = scalar_at(&array, address, stored);
    }
    cell.writer = last_touch(moment.launch, writes);
    cell.reader = last_touch(moment.launch, index.reads(key, moment.end_tick));
    return cell;
  }

  Cell device_cell(const Moment& moment, unsigned region, std::int64_t offset, Scalar scalar) {
    const Address key = address_in(region, offset);
    const std::uint32_t array = region - first_device_region;
    const auto before = [&](std::uint32_t launch) {
      return stored_cell(contents_before(replay_.trace(), array, launch), offset, scalar);
    };
    const auto after = [&](std::uint32_t launch) {
      return stored_cell(contents_after(replay_.trace(), array, launch + 1), offset, scalar);
    };
    Cell cell = moment.ended ? after(moment.launch) : before(moment.launch);
    if (!moment.ended || cell.status == CellStatus::unknown) {
      const CellIndex& index = of_device(moment.launch);
      const bool changes_unseen = !replay_.order(moment.launch).is_whole() && moment.end_tick > 0 &&
                                  index.writes(key, no_index).empty() && after(moment.launch) != cell;
      if (changes_unseen) return {CellStatus::unknown, scalar};
      apply_writes(index.writes(key, moment.end_tick), cell);
    }

    // What earlier launches did to the cell ends where the host updated it.
    const std::uint32_t first =
        last_update(replay_.trace(), moment.launch, array, static_cast<std::uint64_t>(offset)).value_or(0);
    bool writer_settled = false;
    for (std::uint32_t launch = moment.launch + 1; launch-- > first && !(writer_settled && cell.reader);) {
      const CellIndex& index = of_device(launch);
      const std::uint32_t end_tick = launch == moment.launch ? moment.end_tick : no_index;
      if (!cell.reader) cell.reader = last_touch(launch, index.reads(key, end_tick));
      if (writer_settled) continue;
      std::span<const CellWrite> writes = index.writes(key, end_tick);
      writer_settled = !writes.empty();
      if (launch < moment.launch || moment.ended) {
        // A race or an unrecorded thread may have left another value than the last write in the replay.
        while (cell.status != CellStatus::unknown && !writes.empty() &&
               (cell.bits & writes.back().mask) != writes.back().bits) {
          writes = writes.first(writes.size() - 1);
        }
        writer_settled =
            writer_settled || (!replay_.order(launch).is_whole() && before(launch) != after(launch));
      }
      cell.writer = last_touch(launch, writes);
    }
    return cell;
  }

  const Replay& replay_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<CellIndex>> of_device_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, CellIndex> of_block_;
};

bool can_reach(const Replay& replay, std::uint32_t launch, unsigned region) {
  const Launch& run = replay.launch(launch);
  const auto points_there = [&](const Argument& argument) {
    return argument.scalar == Scalar::pointer && region_of(argument.bits) == region;
  };
  return !replay.trace().host || region >= first_launch_region ||
         replay.order(launch).regions().contains(region) ||
         std::ranges::any_of(run.config.arguments, points_there) ||
         std::ranges::count(run.results, region - first_device_region, &Snapshot::array) != 0 ||
         std::ranges::any_of(run.faults, [&](const Fault& fault) {
           return fault.kind <= FaultKind::misaligned && region_of(fault.detail) == region;
         });
}

bool may_write(const Replay& replay, std::uint32_t launch, unsigned region) {
  return replay.order(launch).regions().written.contains(region) ||
         std::ranges::count(replay.launch(launch).results, region - first_device_region, &Snapshot::array) !=
             0;
}

std::vector<unsigned> named_regions(const Replay& replay, std::uint32_t launch) {
  std::vector<unsigned> regions;
  const auto add = [&](const std::vector<Array>& arrays, unsigned first, bool local) {
    for (unsigned k = 0; k < arrays.size(); ++k) {
      const bool named = !arrays[k].name.empty() && arrays[k].variable == no_index;
      if (named && can_reach(replay, launch, first + k) && (arrays[k].space == Space::local) == local)
        regions.push_back(first + k);
    }
  };
  add(replay.trace().arrays, first_device_region, false);
  add(replay.launch(launch).arrays, first_launch_region, false);
  add(replay.launch(launch).arrays, first_launch_region, true);
  return regions;
}

const Array& array_in(const Replay& replay, std::uint32_t launch, unsigned region) {
  const Array* array = find_array(replay.trace(), replay.launch(launch), address_in(region));
  if (array == nullptr) internal_error("no array has this region");
  return *array;
}

MemoryHistory::MemoryHistory(const Replay& replay)
    : replay_(replay), indexes_(std::make_unique<Indexes>(replay)) {}

MemoryHistory::~MemoryHistory() = default;

Cell MemoryHistory::cell(std::uint32_t step, const ArrayId& array, std::uint64_t element,
                         std::uint32_t field) const {
  const Step& here = replay_.steps().at(step);
  const Array& shape = array_in(replay_, here.launch, array.region);
  require(element < shape.length(), "a cell past the end of its array");
  const Field& part = shape.element.fields.at(field);
  return indexes_->cell({here.launch, here.end_tick, here.kind == StepKind::end}, array,
                        static_cast<std::int64_t>((element * shape.element.size) + part.offset), part.scalar);
}

std::vector<Access> MemoryHistory::accesses(std::uint32_t step, std::uint64_t block) const {
  const Step& here = replay_.steps().at(step);
  const ExecutionOrder& order = replay_.order(here.launch);
  const std::optional<WarpRange> warps = order.warps_of(block);
  std::vector<Access> found;
  if (!warps) return found;
  for (std::uint32_t tick = here.first_tick; tick < here.end_tick; ++tick) {
    const Site& site = order.site(tick);
    for_each_access(order, tick, *warps, [&](const LaneAccess& moved) {
      const Array* array = find_array(replay_.trace(), replay_.launch(here.launch), moved.address);
      const bool named = array != nullptr && !array->name.empty() && array->variable == no_index;
      if (!named && !moved.skipped) return;
      Access access{.kind = access_kind(site.kind),
                    .thread = order.thread_of(moved.warp, moved.lane),
                    .site = order.site_index(tick),
                    .region = region_of(moved.address),
                    .offset = offset_of(moved.address),
                    .scalar = scalar_at(array, moved.address, site.scalar),
                    .bits = moved.bits,
                    .old_bits = moved.old_bits,
                    .skipped = moved.skipped};
      if (array != nullptr) {
        access.element = position_in(*array, access.offset, 0).element;
        access.differs = access.kind == AccessKind::load && !access.skipped &&
                         indexes_->differs({here.launch, tick}, *array, access);
      }
      found.push_back(access);
    });
  }
  return found;
}

std::optional<Cell> cell_at(const Replay& replay, std::uint32_t step, std::uint64_t block, Address address,
                            std::uint32_t size) {
  const Array* array = find_array(replay.trace(), replay.launch(replay.steps().at(step).launch), address);
  if (array == nullptr || array->name.empty()) return std::nullopt;
  const ElementPosition position = position_in(*array, offset_of(address), size);
  const auto element = static_cast<std::uint64_t>(position.element);
  if (position.field == nullptr || element >= array->length()) return std::nullopt;
  return replay.memory().cell(step, {region_of(address), {block}}, element,
                              static_cast<std::uint32_t>(position.field - array->element.fields.data()));
}

void MemoryHistory::prepare() const {
  for (std::uint32_t launch = 0; launch < replay_.trace().launches.size(); ++launch)
    indexes_->of_device(launch);
}

}  // namespace warpwalk::replay
