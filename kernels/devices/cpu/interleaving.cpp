#include "kernels/devices/cpu/interleaving.hpp"

#include <algorithm>

#include "kernels/devices/launch_setup.hpp"
#include "kernels/trace/conflicts.hpp"

namespace warpwalk::cpu {
namespace {

struct NumberedStream {
  std::size_t position = 0;  // In the warp's own.
  Bytes records;
};

}  // namespace

void record_order_of_conflicts(LaunchState& launch) {
  const Kernel& kernel = launch.program.kernel;
  std::vector<RecordedBlock>& blocks = launch.output.blocks;
  const std::vector<bool> conflicts = find_conflicting_sites(
      kernel, launch.config, devices::launch_arrays(launch.program, launch.config), blocks);
  if (conflicts.empty()) return;

  const std::uint32_t warps = launch.config.warps_per_block();
  std::vector<NumberedStream> streams(blocks.size() * warps);
  Bits order = 0;
  Record record;
  for (const LaunchOutput::AccessRun& run : launch.output.access_runs) {
    const auto block = std::ranges::lower_bound(blocks, run.block, {}, &RecordedBlock::index);
    const Bytes& given = block->warps[run.warp];
    NumberedStream& stream = streams[(static_cast<std::size_t>(block - blocks.begin()) * warps) + run.warp];
    RecordReader reader(given, stream.position);
    for (std::uint32_t left = run.records; left > 0 && reader.next(record);
         stream.position = reader.position()) {
      const Site& site = kernel.sites[record.site];
      left -= is_access(site.kind) ? 1 : 0;
      if (!conflicts[record.site] && !is_ordered(site)) {
        stream.records.insert(stream.records.end(), given.data() + stream.position,
                              given.data() + reader.position());
        continue;
      }
      // Atomics are numbered afresh, so that plain accesses fall between them.
      record.column_count = order_column(site) + 1;
      for (const std::uint8_t lane : launch.lane_order)
        record.columns[order_column(site)][lane] = order += has_lane(record.lanes, lane) ? 1 : 0;
      append_record(stream.records, record);
    }
  }
  for (std::size_t k = 0; k < streams.size(); ++k) {
    Bytes& given = blocks[k / warps].warps[k % warps];
    Bytes numbered = std::move(streams[k].records);
    numbered.insert(numbered.end(), given.data() + streams[k].position, given.data() + given.size());
    given = Bytes(numbered);
  }
}

}  // namespace warpwalk::cpu
