#include "kernels/devices/cpu/screened_launch.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/devices/cpu/scheduler.hpp"
#include "kernels/devices/kept_blocks.hpp"
#include "kernels/devices/launch_setup.hpp"
#include "kernels/devices/print_format.hpp"

namespace warpwalk::cpu {
namespace {

std::vector<screening::GlobalArray> global_arrays(std::vector<DeviceArray>& arrays) {
  std::vector<screening::GlobalArray> described;
  described.reserve(arrays.size());
  for (DeviceArray& array : arrays) {
    const Bytes& written = array.contents.written;
    if (array.written_up_to < written.size()) {
      const auto* gap = static_cast<const std::uint8_t*>(
          std::memchr(written.data() + array.written_up_to, 0, written.size() - array.written_up_to));
      array.written_up_to =
          gap == nullptr ? written.size() : static_cast<std::uint64_t>(gap - written.data());
    }
    described.push_back(
        {array.space, std::span(written).first(array.written_up_to < written.size() ? written.size() : 0)});
  }
  return described;
}

class LaunchRuns {
 public:
  LaunchRuns(const PreparedLaunch& launch, std::vector<DeviceArray>& arrays, Workers& workers)
      : launch_(launch), arrays_(arrays), workers_(workers), undo_(arrays) {}

  // `wanted` are recorded whatever else is.
  devices::LaunchResult run(screening::LaunchScreen* screen, std::vector<std::uint64_t> wanted = {}) {
    undo_.restore();
    std::ranges::sort(wanted);
    LaunchState state{launch_.program,
                      launch_.config,
                      launch_.options,
                      launch_.decoded,
                      arrays_,
                      devices::pack_arguments(launch_.program, launch_.config),
                      devices::own_regions(launch_.program, launch_.config),
                      undo_,
                      screen,
                      wanted};
    for (const DeviceArray& array : arrays_)
      state.regions.push_back(
          {.size = array.contents.bytes.size(), .space = static_cast<lower::RegionSpace>(array.space)});
    run_blocks(state, workers_);
    LaunchOutput& output = state.output;
    devices::LaunchResult result{
        .blocks = std::move(output.blocks), .printed = std::move(output.printed), .stopped = output.stopped};
    for (const auto& [where, fault] : output.faults) result.faults.push_back(fault);
    if (output.printed_bytes > devices::print_budget)
      result.notices.emplace_back(devices::print_budget_notice);
    return result;
  }

  devices::LaunchResult screen(std::uint64_t shadow_budget) {
    const devices::Schedule schedule = launch_.options.schedule;
    const bool is_in_lockstep = schedule.kind != devices::Schedule::Kind::seeded && !schedule.is_serial();
    const std::vector<screening::GlobalArray> globals = global_arrays(arrays_);
    for (screening::ScreenPlan plan{.used_bytes = launch_.options.used_bytes};;) {
      screening::LaunchScreen screen(launch_.program.kernel, launch_.config,
                                     devices::launch_arrays(launch_.program, launch_.config), globals, plan,
                                     shadow_budget, is_in_lockstep ? &launch_.actionable_sites : nullptr);
      devices::LaunchResult result = run(&screen);
      if (result.stopped) return result;
      const screening::ScreenPlan next = screen.next_plan();
      const bool is_settled = next == plan;
      plan = next;
      // The findings search the records of a launch that is kept whole.
      if (!is_settled &&
          (launch_.options.may_be_left_out || !has_every_record(result.blocks, launch_.config)))
        continue;
      watched_block_ = screen.writer_of(launch_.options.watched);
      Screening& found = result.screening.emplace(std::move(screen).finish());
      if (!is_settled) {
        std::erase_if(found.suspects, [](const Suspect& suspect) { return is_race(suspect.kind); });
        found.give_up(SuspectKind::race);
      }
      return result;
    }
  }

  [[nodiscard]] std::optional<std::uint64_t> watched_block() const { return watched_block_; }

 private:
  const PreparedLaunch& launch_;
  std::vector<DeviceArray>& arrays_;
  Workers& workers_;
  UndoLog undo_;
  std::optional<std::uint64_t> watched_block_;
};

}  // namespace

devices::LaunchResult run_screened(const PreparedLaunch& launch, std::vector<DeviceArray>& arrays,
                                   Workers& workers, std::uint64_t shadow_budget) {
  LaunchRuns runs(launch, arrays, workers);
  if (!launch.options.screens || !screening::LaunchScreen::can_screen(launch.config))
    return runs.run(nullptr);
  devices::LaunchResult result = runs.screen(shadow_budget);
  if (!result.screening) return result;

  const std::vector<std::uint64_t> wanted =
      devices::choose_blocks(result.faults, *result.screening, runs.watched_block(), launch.options);
  const bool is_missing = std::ranges::any_of(wanted, [&](std::uint64_t index) {
    const RecordedBlock* block = find_block(result.blocks, index);
    // A block that was cut short has a chance only if others took its room.
    return block == nullptr || (!block->complete && result.blocks.size() > wanted.size() + 2);
  });
  if (is_missing) {
    Screening found = std::move(*result.screening);
    result = {};
    result = runs.run(nullptr, wanted);
    if (result.stopped) return result;
    result.screening = std::move(found);
  }
  if (!has_every_record(result.blocks, launch.config))
    devices::keep_a_sample(result.blocks, wanted, launch.options.record_budget);
  return result;
}

}  // namespace warpwalk::cpu
