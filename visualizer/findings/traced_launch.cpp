#include "visualizer/findings/traced_launch.hpp"

#include "kernels/trace/events.hpp"
#include "messages/findings.hpp"
#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/host_names.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {

bool TracedLaunch::holds_block(std::uint64_t index) const {
  const RecordedBlock* block = find_block(launch.blocks, index);
  return block != nullptr && block->complete;
}

bool TracedLaunch::holds(const Suspect& suspect) const {
  return holds_block(suspect.at.block) && holds_block(suspect.other.block);
}

std::string TracedLaunch::who(std::uint32_t lane) const {
  return thread_text(launch.config, order.thread_of(lane));
}

Message TracedLaunch::element_name(Address address, std::uint32_t size) const {
  const Array* array = array_at(address);
  const std::uint32_t index = region_of(address) - first_device_region;
  if (array != nullptr && array->name.empty() && replay::allocation_of(replay.trace(), index) != no_index)
    return msg::byte_of(offset_of(address), replay::memory_text(replay.trace(), index));
  if (array == nullptr || array->name.empty()) return msg::byte_of(offset_of(address), msg::library_memory());
  return msg::code(cell_text(*array, offset_of(address), size));
}

std::string TracedLaunch::line(Place place) const { return replay::line_text(replay.trace(), place); }

Finding TracedLaunch::finding_at(FindingKind kind, ThreadEvent event) const {
  return {.kind = kind,
          .places = {order.site(event.tick).place},
          .count = 1,
          .launch = number,
          .step = replay.step_of(number, event.tick),
          .threads = {order.thread_of(event.lane)}};
}

Message verb_of(const Site& access) {
  if (access.kind == SiteKind::load) return msg::reads();
  return access.kind == SiteKind::store ? msg::writes() : msg::updates();
}

}  // namespace warpwalk::findings
