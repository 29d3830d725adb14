#include "kernels/trace/trace.hpp"

#include <algorithm>

namespace warpwalk::inline trace {
namespace {

const Contents* update_before(const Launch& launch, std::uint32_t array) {
  const auto found = std::ranges::find(launch.updates, array, &ArrayUpdate::array);
  return found == launch.updates.end() ? nullptr : &found->contents;
}

}  // namespace

const Array* find_array(const Trace& trace, const Launch& launch, Address address) {
  const bool of_launch = region_of(address) >= first_launch_region;
  const std::vector<Array>& arrays = of_launch ? launch.arrays : trace.arrays;
  const unsigned index = region_of(address) - (of_launch ? first_launch_region : first_device_region);
  return index < arrays.size() ? &arrays[index] : nullptr;
}

const Contents& contents_after(const Trace& trace, std::uint32_t array, std::size_t launch_count) {
  for (std::size_t launch = launch_count; launch-- > 0;) {
    for (const Snapshot& result : trace.launches.at(launch).results) {
      if (result.array == array) return result.contents;
    }
    if (const Contents* given = update_before(trace.launches[launch], array)) return *given;
  }
  return trace.arrays.at(array).initial;
}

const Contents& contents_before(const Trace& trace, std::uint32_t array, std::size_t launch) {
  const Contents* given = update_before(trace.launches.at(launch), array);
  return given != nullptr ? *given : contents_after(trace, array, launch);
}

std::string_view line_of(const SourceFile& file, std::uint32_t line) {
  std::string_view text = file.text;
  for (; line > 1; --line) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) return "";
    text.remove_prefix(end + 1);
  }
  return text.substr(0, text.find_first_of("\r\n"));
}

const RecordedBlock* find_block(std::span<const RecordedBlock> blocks, std::uint64_t index) {
  const auto found = std::ranges::lower_bound(blocks, index, {}, &RecordedBlock::index);
  return found != blocks.end() && found->index == index ? &*found : nullptr;
}

std::vector<std::uint64_t> blocks_of_interest(std::span<const Fault> faults, const Screening& screening) {
  constexpr std::size_t most_blocks = 64;
  std::vector<std::uint64_t> blocks;
  const auto add = [&](std::uint64_t block) {
    if (blocks.size() < most_blocks && std::ranges::count(blocks, block) == 0) blocks.push_back(block);
  };
  for (const Fault& fault : faults) add(fault.block);
  for (const Suspect& suspect : screening.suspects) {
    add(suspect.at.block);
    add(suspect.other.block);
  }
  if (!screening.survey) return blocks;
  std::ranges::for_each(screening.survey->not_finite_blocks, add);
  for (const StalledSum& stall : screening.survey->stalls) add(stall.at.block);
  // The launch's first and last blocks are kept in any case.
  std::uint64_t last = 0;
  for (const BlockSort& sort : screening.survey->sorts) last = std::max(last, sort.blocks.back());
  for (const BlockSort& sort : screening.survey->sorts) {
    if (sort.blocks.front() != 0 && sort.blocks.back() != last) add(sort.blocks.front());
  }
  return blocks;
}

bool has_every_record(std::span<const RecordedBlock> blocks, const LaunchConfig& config) {
  return blocks.size() == config.grid.count() && std::ranges::all_of(blocks, &RecordedBlock::complete);
}

bool is_recorded_whole(const Launch& launch) { return has_every_record(launch.blocks, launch.config); }

bool is_sound(const Launch& launch) {
  return !launch.stopped && std::ranges::all_of(launch.faults, [](const Fault& fault) {
    return fault.kind == FaultKind::overflow || fault.kind == FaultKind::unset_variable ||
           fault.kind == FaultKind::unset_suspect;
  });
}

std::string output_of(const Trace& trace) {
  if (trace.host) return trace.host->output;
  std::string output;
  for (const Launch& launch : trace.launches) {
    for (const Printed& printed : launch.printed) output += printed.text;
  }
  return output;
}

}  // namespace warpwalk::inline trace
