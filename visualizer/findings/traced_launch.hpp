// One launch of a replay, with what every analysis asks of it. A `lane` here is warp * warp_size + lane, with
// warps numbered as in the launch's ExecutionOrder.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/screening/launch_shape.hpp"
#include "visualizer/findings/finding.hpp"
#include "visualizer/replay/execution_order.hpp"

namespace warpwalk::findings {

using screening::ThreadEvent;

struct TracedLaunch {
  TracedLaunch(const replay::Replay& whole, std::uint32_t launch_number)
      : replay(whole), number(launch_number) {}

  const replay::Replay& replay;
  std::uint32_t number;
  const Launch& launch = replay.launch(number);
  const Kernel& kernel = replay.kernel(number);
  const replay::ExecutionOrder& order = replay.order(number);
  std::uint32_t lanes_per_block = launch.config.warps_per_block() * warp_size;

  // Among the recorded blocks.
  [[nodiscard]] std::uint32_t block_of(std::uint32_t lane) const { return lane / lanes_per_block; }
  [[nodiscard]] const Array* array_at(Address address) const {
    return find_array(replay.trace(), launch, address);
  }

  // Tells apart the copies of an array: the block for a shared one, the lane for a local one.
  [[nodiscard]] std::uint32_t owner(const Array& array, std::uint32_t lane) const {
    if (array.space == Space::local) return lane;
    return array.space == Space::shared ? block_of(lane) : 0;
  }

  // Whether the screening saw another run than the records hold, in which the order gave threads other work.
  bool was_screened_apart = launch.screening && replay.trace().device.kind == DeviceKind::gpu &&
                            screening::may_depend_on_order(kernel, *launch.screening);

  // Whether the screening shows that no block has a suspect of that kind, so that the records need no search.
  [[nodiscard]] bool rules_out(SuspectKind kind) const {
    return launch.screening && !was_screened_apart && launch.screening->rules_out(kind);
  }
  [[nodiscard]] std::span<const Suspect> suspects() const {
    return launch.screening ? std::span(launch.screening->suspects) : std::span<const Suspect>();
  }
  // Whether the trace has all the records of that block, or of the suspect's blocks.
  [[nodiscard]] bool holds_block(std::uint64_t index) const;
  [[nodiscard]] bool holds(const Suspect& suspect) const;

  // "thread 3 of block 1".
  [[nodiscard]] std::string who(std::uint32_t lane) const;
  // "`x[3]`"; for an array with no name, what can be said of it.
  [[nodiscard]] Message element_name(Address address, std::uint32_t size) const;
  // "line 7", with its file if that is a header.
  [[nodiscard]] std::string line(Place place) const;

  // A finding that occurred once, at this event, with no messages yet.
  [[nodiscard]] Finding finding_at(FindingKind kind, ThreadEvent event) const;
};

// "reads", "writes", "updates".
Message verb_of(const Site& access);

}  // namespace warpwalk::findings
