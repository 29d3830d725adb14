#include "visualizer/findings/footprint.hpp"

#include <algorithm>

#include "kernels/screening/used_bytes.hpp"
#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/host_calls.hpp"

namespace warpwalk::findings {
namespace {

void add(std::vector<ByteRange>& ranges, ByteRange range) {
  if (!ranges.empty() && range.first >= ranges.back().first && range.first <= ranges.back().end) {
    ranges.back().end = std::max(ranges.back().end, range.end);
  } else if (range.first < range.end) {
    ranges.push_back(range);
  }
}

void tidy(std::vector<ByteRange>& ranges) {
  std::ranges::sort(ranges, {}, &ByteRange::first);
  std::vector<ByteRange> joined;
  for (const ByteRange& range : ranges) add(joined, range);
  ranges = std::move(joined);
}

void add_rows(Footprint& footprint, const MemoryRange& range, Use use) {
  for (std::uint64_t row = 0; range.array != no_index && range.size > 0 && row < range.rows; ++row) {
    const std::uint64_t first = range.offset + (row * range.pitch);
    add(footprint[{range.array, use}], {first, first + range.size});
  }
}

void add_launch(Footprint& footprint, const replay::ExecutionOrder& order) {
  for (std::uint32_t tick = 0; tick < order.tick_count(); ++tick) {
    const Site& site = order.site(tick);
    if (!is_access(site.kind)) continue;
    const std::uint64_t width = std::uint64_t{size_of(site.scalar)} * site.parts;
    unsigned region = 0;
    std::vector<ByteRange>* ranges = nullptr;
    order.for_each_warp(tick, {}, [&](std::uint32_t, const Record& record) {
      for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
        const Address address = record.columns[column::address][lane];
        if (region_of(address) >= first_launch_region || region_of(address) < first_device_region) return;
        if (region_of(address) != region) {
          region = region_of(address);
          ranges = &footprint[{region - first_device_region, screening::use_at(site)}];
        }
        const auto first = static_cast<std::uint64_t>(offset_of(address));
        // Tidying as it fills keeps a matrix product's repeated reads from piling up.
        if (ranges->size() == ranges->capacity()) {
          tidy(*ranges);
          ranges->reserve((2 * ranges->size()) + 1024);
        }
        add(*ranges, {first, first + width});
      });
    });
  }
}

std::optional<ByteRange> first_overlap(const std::vector<ByteRange>& some,
                                       const std::vector<ByteRange>& others) {
  for (auto a = some.begin(), b = others.begin(); a != some.end() && b != others.end();) {
    const ByteRange both{std::max(a->first, b->first), std::min(a->end, b->end)};
    if (both.first < both.end) return both;
    ++(a->end <= b->end ? a : b);
  }
  return std::nullopt;
}

}  // namespace

Footprint footprint_of(const replay::Replay& replay, const HostCall& call) {
  Footprint footprint;
  if (call.launch != no_index) add_launch(footprint, replay.order(call.launch));
  if (call.kind == HostCallKind::copy) add_rows(footprint, call.source, Use::read);
  if (call.kind == HostCallKind::copy || call.kind == HostCallKind::set)
    add_rows(footprint, call.target, Use::write);
  for (auto& [key, ranges] : footprint) tidy(ranges);
  return footprint;
}

Footprint widest_footprint_of(const replay::Replay& replay, const HostCall& call) {
  const Trace& trace = replay.trace();
  const bool is_left_out = replay::is_left_out_launch(call);
  if (!is_left_out && (call.launch == no_index || replay.order(call.launch).is_whole()))
    return footprint_of(replay, call);
  Footprint footprint;
  for (const Launch& launch :
       is_left_out ? std::span(trace.launches) : std::span(trace.launches).subspan(call.launch, 1)) {
    if (!launch.screening) continue;
    for (const SiteTotal& total :
         is_left_out ? launch.screening->left_out_totals : launch.screening->totals) {
      const std::uint32_t array = total.region - first_device_region;
      if (array < trace.arrays.size() && (!is_left_out || std::ranges::count(call.arrays, array) != 0))
        add(footprint[{array, screening::use_at(trace.kernels[launch.kernel].sites[total.site])}],
            {total.first, total.end});
    }
  }
  for (auto& [key, ranges] : footprint) tidy(ranges);
  return footprint;
}

std::optional<Overlap> find_overlap(const Footprint& earlier, const Footprint& later) {
  for (const auto& [first, some] : earlier) {
    for (const auto& [second, others] : later) {
      if (first.first != second.first || !is_conflict(first.second, second.second)) continue;
      if (const std::optional<ByteRange> bytes = first_overlap(some, others))
        return Overlap{first.first, *bytes, first.second, second.second};
    }
  }
  return std::nullopt;
}

}  // namespace warpwalk::findings
