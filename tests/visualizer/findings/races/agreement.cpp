#include "tests/visualizer/findings/races/agreement.hpp"

#include <algorithm>
#include <format>

#include "visualizer/findings/race_search.hpp"

namespace warpwalk::tests {
namespace {

RecordId record_of(const replay::ExecutionOrder& order, findings::ThreadEvent event) {
  const auto number = std::ranges::count_if(
      order.history(event.lane / warp_size, event.tick),
      [&](std::uint32_t slice) { return has_lane(order.slice(slice).lanes, event.lane % warp_size); });
  const replay::ThreadId thread = order.thread_of(event.lane);
  return {thread.block, thread.thread, static_cast<std::uint32_t>(number)};
}

}  // namespace

std::string disagreement(const replay::Replay& replay, bool updates_acquire, const AllRaces& expected) {
  const findings::TracedLaunch traced(replay, 0);
  const auto describe = [&](findings::ThreadEvent event) {
    return std::format("{} on line {}", traced.who(event.lane), traced.order.site(event.tick).place.line);
  };
  std::string text;
  std::set<ByteId> bytes;
  const auto note = [&](const findings::Race& race) {
    const RecordId earlier = record_of(traced.order, race.earlier);
    const RecordId later = record_of(traced.order, race.later);
    if (!expected.pairs.contains(std::minmax(earlier, later))) {
      text += std::format("No race: {}, and {}\n", describe(race.earlier), describe(race.later));
    }
    const bool shared = traced.array_at(race.word)->space == Space::shared;
    for_each_lane(race.bytes,
                  [&](std::uint32_t byte) { bytes.emplace(race.word + byte, shared ? later.block : 0); });
  };
  const findings::Acquiring acquiring =
      updates_acquire ? findings::Acquiring::by_any_update : findings::Acquiring::needs_fence;
  if (!search_races(traced, acquiring, std::uint64_t{1} << 30, note)) text += "Out of memory\n";

  std::vector<ByteId> differing;
  std::ranges::set_symmetric_difference(bytes, expected.bytes, std::back_inserter(differing));
  for (const ByteId& byte : differing) {
    text += std::format("{}: byte {} of {}, copy {}\n", bytes.contains(byte) ? "Surplus" : "Missed",
                        offset_of(byte.first), traced.array_at(byte.first)->name, byte.second);
  }
  return text;
}

}  // namespace warpwalk::tests
