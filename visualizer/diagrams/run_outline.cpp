#include "visualizer/diagrams/run_outline.hpp"

#include <algorithm>
#include <map>

namespace warpwalk::diagrams {
namespace {

// Adds a call on the user's arrays for which `applies(index, array)`, if there are any.
template <typename Applies>
void infer_call(std::vector<InferredCall>& calls, const Trace& trace, InferredCall call, Applies applies) {
  for (std::uint32_t k = 0; k < trace.arrays.size(); ++k) {
    const Array& array = trace.arrays[k];
    if (array.name.empty() || !applies(k, array)) continue;
    call.arrays.push_back(array.name);
    call.bytes += array.size;
  }
  if (!call.arrays.empty()) calls.push_back(std::move(call));
}

std::vector<InferredCall> calls_of(const Trace& trace) {
  std::vector<InferredCall> calls;
  infer_call(calls, trace, {CallKind::allocate},
             [](std::uint32_t, const Array& array) { return array.space == Space::global; });
  infer_call(calls, trace, {CallKind::copy_in}, [](std::uint32_t, const Array& array) {
    const Bytes& written = array.initial.written;
    return written.empty() || std::ranges::find(written, 1) != written.end();
  });
  std::vector<bool> changed(trace.arrays.size());
  for (std::uint32_t launch = 0; launch < trace.launches.size(); ++launch) {
    calls.push_back({CallKind::launch, launch});
    for (const Snapshot& result : trace.launches[launch].results) changed.at(result.array) = true;
  }
  if (!trace.finished || trace.launches.empty()) return calls;
  infer_call(calls, trace, {CallKind::copy_out, calls.back().launch},
             [&](std::uint32_t index, const Array&) -> bool { return changed[index]; });
  return calls;
}

void add_load(Multiprocessor& multiprocessor, const RecordedBlock& block, std::uint64_t end_ns) {
  const double slice = static_cast<double>(end_ns) / time_slices;
  for (std::size_t k = 0; k < time_slices; ++k) {
    const double inside =
        std::min<double>(block.end_ns, slice * (k + 1)) - std::max<double>(block.start_ns, slice * k);
    if (inside > 0) multiprocessor.load.at(k) += inside / slice;
  }
}

Placement placement_of(const Launch& launch) {
  Placement placement;
  std::map<std::uint32_t, std::vector<PlacedBlock>> placed;
  for (std::uint32_t k = 0; k < launch.blocks.size(); ++k) {
    const RecordedBlock& block = launch.blocks[k];
    placed[block.multiprocessor].push_back({k});
    placement.end_ns = std::max({placement.end_ns, block.start_ns, block.end_ns});
  }
  for (auto& [number, blocks] : placed) {
    Multiprocessor multiprocessor{number, std::move(blocks)};
    std::ranges::stable_sort(multiprocessor.blocks, {},
                             [&](const PlacedBlock& each) { return launch.blocks[each.recorded].start_ns; });
    std::vector<std::uint64_t> free_from;  // By track.
    for (PlacedBlock& each : multiprocessor.blocks) {
      const RecordedBlock& block = launch.blocks[each.recorded];
      each.track =
          std::ranges::find_if(free_from, [&](std::uint64_t time) { return time <= block.start_ns; }) -
          free_from.begin();
      if (each.track == free_from.size()) free_from.emplace_back();
      // The GPU's clock ticks coarsely, so a block can seem to take no time.
      free_from[each.track] = std::max(block.end_ns, block.start_ns + 1);
      add_load(multiprocessor, block, placement.end_ns);
    }
    placement.tracks = std::max<std::uint32_t>(placement.tracks, free_from.size());
    placement.multiprocessors.push_back(std::move(multiprocessor));
  }
  return placement;
}

}  // namespace

RunOutline outline_of(const Trace& trace) {
  RunOutline outline = trace.host ? RunOutline{.host = host_rows_of(trace)} : RunOutline{calls_of(trace)};
  for (const Launch& launch : trace.launches)
    outline.placements.push_back(trace.device.kind == DeviceKind::gpu ? placement_of(launch) : Placement{});
  return outline;
}

}  // namespace warpwalk::diagrams
