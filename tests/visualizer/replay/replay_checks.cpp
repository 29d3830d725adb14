#include "tests/visualizer/replay/replay_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/cell_index.hpp"
#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::tests {
namespace {

using Positions = std::map<std::uint32_t, std::vector<std::size_t>>;

Positions recorded_positions(const Bytes& stream) {
  Positions positions;
  RecordReader reader(stream);
  Record record;
  for (std::size_t position = 0; reader.next(record); position = reader.position()) {
    for_each_lane(record.lanes, [&](std::uint32_t lane) { positions[lane].push_back(position); });
  }
  return positions;
}

void check_launch(const replay::Replay& replay, std::uint32_t launch, std::vector<std::string>& faults) {
  const replay::ExecutionOrder& order = replay.order(launch);
  std::vector<Positions> replayed(order.warp_count());
  std::map<std::pair<Address, std::uint64_t>, Bits> last_order;
  for (std::uint32_t step = replay.start_step(launch); step <= replay.end_step(launch); ++step) {
    for (std::uint32_t tick = replay.steps()[step].first_tick; tick < replay.steps()[step].end_tick; ++tick) {
      for (const replay::RecordSlice& slice : order.slices(tick)) {
        for_each_lane(slice.lanes,
                      [&](std::uint32_t lane) { replayed[slice.warp][lane].push_back(slice.position); });
      }
      if (!is_ordered(order.site(tick))) continue;
      replay::for_each_access(order, tick, {}, [&](const replay::LaneAccess& access) {
        if (access.skipped) return;
        const bool shared = region_of(access.address) >= first_launch_region;
        Bits& last = last_order[{access.address, shared ? order.block_of(access.warp).index : 0}];
        if (access.order < last) faults.push_back(fmt::format("step {} has an access out of its turn", step));
        last = access.order;
      });
    }
  }
  const std::uint32_t warps = replay.launch(launch).config.warps_per_block();
  for (std::uint32_t warp = 0; warp < order.warp_count(); ++warp) {
    if (replayed[warp] != recorded_positions(order.block_of(warp).warps[warp % warps])) {
      faults.push_back(fmt::format("warp {} does not replay its own records in order", warp));
    }
  }
}

// None for padding, and for what no view draws.
std::optional<std::uint8_t> drawn_byte(const replay::Replay& replay, std::uint32_t step, std::uint64_t block,
                                       Address address) {
  const Array& array = array_in(replay, replay.steps()[step].launch, region_of(address));
  std::optional<std::uint8_t> byte;
  if (array.name.empty() || array.space == Space::local) return byte;
  replay::for_each_field(array, offset_of(address), 1, [&](std::int64_t start, const Field& field) {
    const auto cell =
        cell_at(replay, step, block, address_in(region_of(address), start), size_of(field.scalar));
    if (cell) byte = static_cast<std::uint8_t>(cell->bits >> (8 * (offset_of(address) - start)));
  });
  return byte;
}

// A load must find what the step before drew, or what its own step has since written.
void check_values(const replay::Replay& replay, std::uint32_t step, std::vector<std::string>& faults) {
  const replay::Step& here = replay.steps()[step];
  const replay::ExecutionOrder& order = replay.order(here.launch);
  std::map<std::pair<std::uint64_t, Address>, std::uint8_t> written;
  for (std::uint32_t tick = here.first_tick; tick < here.end_tick; ++tick) {
    const Site& site = order.site(tick);
    replay::for_each_access(order, tick, {}, [&](const replay::LaneAccess& access) {
      const std::uint64_t block =
          region_of(access.address) >= first_launch_region ? order.block_of(access.warp).index : 0;
      for (std::uint32_t k = 0; k < size_of(site.scalar) && !access.skipped; ++k) {
        const std::optional<std::uint8_t> drawn = drawn_byte(replay, step - 1, block, access.address + k);
        if (!drawn) continue;
        std::uint8_t& held = written.try_emplace({block, access.address + k}, *drawn).first->second;
        const Bits read = site.kind == SiteKind::atomic ? access.old_bits : access.bits;
        if (site.kind != SiteKind::store && static_cast<std::uint8_t>(read >> (8 * k)) != held)
          faults.push_back(fmt::format("step {}, line {}, reads another value", step, site.place.line));
        if (site.kind != SiteKind::load) held = static_cast<std::uint8_t>(access.bits >> (8 * k));
      }
    });
  }
  for (const auto& [where, byte] : written) {
    if (drawn_byte(replay, step, where.first, where.second) != byte)
      faults.push_back(fmt::format("step {} is drawn without one of its writes", step));
  }
}

}  // namespace

std::vector<std::string> value_faults(const replay::Replay& replay) {
  std::vector<std::string> faults;
  for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch) {
    const std::uint32_t end = replay.end_step(launch);
    for (std::uint32_t step = replay.start_step(launch) + 1; step < end; ++step)
      check_values(replay, step, faults);
    for (const Snapshot& result : replay.launch(launch).results) {
      for (std::size_t k = 0; k < result.contents.bytes.size(); ++k) {
        const Address address = address_in(first_device_region + result.array) + k;
        if (drawn_byte(replay, end - 1, 0, address).value_or(result.contents.bytes[k]) !=
            result.contents.bytes[k])
          faults.push_back(fmt::format("byte {} of array {} ends as another value", k, result.array));
      }
    }
  }
  return faults;
}

std::vector<devices::RunOptions> schedules() {
  return {{},
          {{devices::Schedule::Kind::reverse}},
          {{devices::Schedule::Kind::seeded, 1}},
          {{devices::Schedule::Kind::seeded, 77}},
          {{devices::Schedule::Kind::serial_reverse}}};
}

Trace rewritten(Trace trace, const std::function<std::vector<Record>(LaneRecords)>& rewrite) {
  for (Launch& launch : trace.launches) {
    for (RecordedBlock& block : launch.blocks) {
      for (Bytes& stream : block.warps) {
        LaneRecords lanes(warp_size);
        RecordReader reader(stream);
        for (Record record; reader.next(record);) {
          for_each_lane(record.lanes, [&](std::uint32_t lane) {
            Record& own = lanes[lane].emplace_back(record);
            own.lanes = LaneMask{1} << lane;
            own.skipped &= own.lanes;
          });
        }
        stream.clear();
        for (const Record& record : rewrite(std::move(lanes))) append_record(stream, record);
      }
    }
  }
  return trace;
}

std::vector<std::string> order_faults(const replay::Replay& replay) {
  std::vector<std::string> faults;
  for (std::uint32_t launch = 0; launch < replay.trace().launches.size(); ++launch)
    check_launch(replay, launch, faults);
  return faults;
}

std::uint32_t step_on(const replay::Replay& replay, const std::string& text, int nth) {
  const std::string& source = replay.trace().files.front().text;
  const std::size_t at = source.find(text);
  if (at == std::string::npos) throw std::invalid_argument("no line has " + text);
  const auto line = 1 + std::count(source.begin(), source.begin() + static_cast<std::ptrdiff_t>(at), '\n');
  for (std::uint32_t step = 0; step < replay.steps().size(); ++step) {
    const replay::Step& here = replay.steps()[step];
    if (here.first_tick != here.end_tick && here.place.line == line && nth-- == 0) return step;
  }
  throw std::invalid_argument("too few steps are on " + text);
}

std::vector<WarpLanes> warps_in(const replay::Replay& replay, std::uint32_t step) {
  const replay::Step& here = replay.steps().at(step);
  const replay::ExecutionOrder& ticks = replay.order(here.launch);
  std::vector<LaneMask> lanes(ticks.warp_count());
  for (std::uint32_t tick = here.first_tick; tick < here.end_tick; ++tick) {
    for (const replay::RecordSlice& slice : ticks.slices(tick)) lanes[slice.warp] |= slice.lanes;
  }
  std::vector<WarpLanes> threads;
  for (std::uint32_t warp = 0; warp < lanes.size(); ++warp) {
    if (lanes[warp] == 0) continue;
    const replay::ThreadId first = ticks.thread_of(warp, 0);
    threads.push_back({first.block, first.thread / warp_size, lanes[warp]});
  }
  return threads;
}

std::vector<std::uint32_t> threads_of(const replay::Replay& replay, std::uint32_t step, std::uint64_t block) {
  std::vector<std::uint32_t> threads;
  for (const WarpLanes& warp : warps_in(replay, step)) {
    if (warp.block != block) continue;
    for_each_lane(warp.lanes, [&](std::uint32_t lane) { threads.push_back((warp.warp * warp_size) + lane); });
  }
  return threads;
}

replay::ArrayId array_named(const replay::Replay& replay, const std::string& name, replay::ThreadId owner) {
  for (const unsigned region : named_regions(replay, 0)) {
    if (array_in(replay, 0, region).name == name) return {region, owner};
  }
  throw std::invalid_argument("no array is called " + name);
}

}  // namespace warpwalk::tests
