#include "kernels/timing/estimate/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "messages/estimates.hpp"

namespace warpwalk::estimate {
namespace {

using results::InstructionKind;
using results::LaunchEstimate;
using results::Limit;
using results::WarpState;

// A unit that is this busy leaves little to gain elsewhere.
constexpr double limiting_share = 0.62;
constexpr double wasteful = 1.5;

std::string ratio_text(double ratio) {
  return ratio >= 10 ? fmt::format("{:.0f}", ratio) : fmt::format("{:.2g}", ratio);
}

std::string bytes_text(double bytes) {
  std::size_t unit = 0;
  constexpr auto units = std::to_array<std::string_view>({"bytes", "KB", "MB", "GB", "TB"});
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{} {}", ratio_text(bytes), units.at(unit));
}

Limit limit_of(const LaunchEstimate& launch, const Card& card) {
  if (launch.estimate_us < 1.5 * launch.overhead_us) return Limit::launch;
  // Global and shared accesses take turns in one unit.
  auto busy = launch.busy;
  double& l1 = busy.at(static_cast<std::size_t>(Limit::l1));
  double& shared = busy.at(static_cast<std::size_t>(Limit::shared_memory));
  (l1 > shared ? l1 : shared) = l1 + shared;
  const auto busiest = std::ranges::max_element(busy);
  const auto unit = static_cast<Limit>(busiest - busy.begin());
  const bool is_limiting =
      *busiest * launch.estimate_us >= limiting_share * (launch.estimate_us - launch.overhead_us);
  if (is_limiting && (unit == Limit::atomics || unit == Limit::device_memory)) return unit;
  if (2 * launch.busy_sms <= card.sms)
    return launch.estimate_us < 2 * launch.overhead_us ? Limit::launch : Limit::small_grid;
  if (is_limiting) return unit;
  const auto time = [&](WarpState state) { return launch.warp_time.at(static_cast<std::size_t>(state)); };
  const double others = time(WarpState::waits_for_result) + time(WarpState::waits_for_shared);
  // Warps at a barrier mostly wait for those that wait for something else.
  const double barriers = time(WarpState::waits_at_barrier) / 2;
  const double memory = time(WarpState::waits_for_memory);
  if (time(WarpState::waits_for_turn) > std::max({others, barriers, memory})) return unit;
  if (memory >= std::max(others, barriers)) return Limit::memory_latency;
  return barriers > others ? Limit::barriers : Limit::instruction_latency;
}

Message why_issue_limits(const results::Counts& total, double all) {
  const auto most = std::ranges::max_element(total.instructions);
  const long percent = std::lround(100 * *most / all);
  switch (static_cast<InstructionKind>(most - total.instructions.begin())) {
    case InstructionKind::integer: return msg::issue_limits(percent, msg::integer_work());
    case InstructionKind::fp32:
    case InstructionKind::fp64: return msg::issue_limits(percent, msg::floating_work());
    case InstructionKind::special: return msg::issue_limits(percent, msg::special_work());
    case InstructionKind::barrier:
    case InstructionKind::branch: return msg::issue_limits(percent, msg::control_work());
    default: return msg::issue_limits(percent, msg::moving_work());
  }
}

Message why_of(const LaunchEstimate& launch, const Card& card) {
  const results::Counts& total = launch.total;
  const auto count = [&](InstructionKind kind) {
    return total.instructions.at(static_cast<std::size_t>(kind));
  };
  const auto percent = [](double share) { return std::lround(100 * share); };
  const auto waiting = [&](WarpState state) {
    return percent(launch.warp_time.at(static_cast<std::size_t>(state)));
  };
  const double spread = total.sectors / std::max(total.ideal_sectors, 1.0);
  const std::string uncoalesced = spread >= wasteful ? ratio_text(spread) : "";
  const std::uint32_t warps = launch.resident_blocks * launch.occupancy.threads.per_block / warp_size;
  const std::uint32_t most_warps = launch.occupancy.threads.per_sm / warp_size;
  double all = 0;
  for (const double each : total.instructions) all += each;
  const double arithmetic = count(InstructionKind::fp32) + count(InstructionKind::fp64);
  const auto for_each_operation = [&](InstructionKind kind) {
    return arithmetic > all / 20 ? ratio_text(count(kind) / arithmetic) : "";
  };
  switch (launch.limit) {
    case Limit::device_memory: return msg::memory_limits(bytes_text(total.device_bytes), uncoalesced);
    case Limit::l2: return msg::l2_limits(bytes_text(total.l2_bytes), uncoalesced);
    case Limit::l1:
      if (!uncoalesced.empty()) return msg::l1_limits_uncoalesced(uncoalesced);
      return msg::l1_limits(for_each_operation(InstructionKind::global));
    case Limit::shared_memory:
      if (total.passes >= wasteful * total.ideal_passes && total.passes > 0)
        return msg::conflicts_limit(ratio_text(total.passes / total.ideal_passes));
      if (count(InstructionKind::warp) > total.passes) return msg::shuffles_limit();
      return msg::shared_limits(for_each_operation(InstructionKind::shared));
    case Limit::issue: return why_issue_limits(total, all);
    case Limit::fp64:
      return msg::doubles_limit(ratio_text(card[Group::fp64].interval / card[Group::fp32].interval));
    case Limit::special_functions: return msg::special_functions_limit();
    case Limit::atomics: return msg::atomics_limit();
    case Limit::block_launch: return msg::block_starts_limit(launch.grid.count(), launch.block.count());
    case Limit::memory_latency:
      return msg::memory_latency_limits(waiting(WarpState::waits_for_memory), warps, most_warps);
    case Limit::instruction_latency: return msg::instruction_latency_limits(warps, most_warps);
    case Limit::barriers: return msg::barriers_limit(waiting(WarpState::waits_at_barrier));
    case Limit::small_grid: return msg::small_grid_limits(launch.busy_sms, card.sms);
    case Limit::launch: break;
  }
  return msg::launching_limits(ratio_text(launch.overhead_us));
}

}  // namespace

void explain(LaunchEstimate& launch, const Card& card) {
  launch.limit = limit_of(launch, card);
  launch.why = why_of(launch, card);
}

}  // namespace warpwalk::estimate
