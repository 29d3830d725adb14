#include "tests/visualizer/races/agreement.hpp"

#include <algorithm>
#include <format>

#include "visualizer/findings/race_search.hpp"

namespace warpwalk {
namespace {

RecordId record_of(const Order& order, Act act) {
  const auto number = std::ranges::count_if(
      order.history(act.lane / warp_size, act.beat),
      [&](std::uint32_t piece) { return has_lane(order.piece(piece).lanes, act.lane % warp_size); });
  const ThreadId thread = order.thread_of(act.lane);
  return {thread.block, thread.thread, static_cast<std::uint32_t>(number)};
}

}  // namespace

std::string disagreement(const Replay& replay, bool updates_acquire, const AllRaces& expected) {
  const Scene scene(replay, 0);
  const auto describe = [&](Act act) {
    return std::format("{} on line {}", scene.who(act.lane), scene.order.site(act.beat).place.line);
  };
  std::string text;
  std::set<ByteId> bytes;
  const auto note = [&](const Race& race) {
    const RecordId earlier = record_of(scene.order, race.earlier);
    const RecordId later = record_of(scene.order, race.later);
    if (!expected.pairs.contains(std::minmax(earlier, later))) {
      text += std::format("No race: {}, and {}\n", describe(race.earlier), describe(race.later));
    }
    const bool shared = scene.array_at(race.word)->space == Space::shared;
    for_each_lane(race.bytes,
                  [&](std::uint32_t byte) { bytes.emplace(race.word + byte, shared ? later.block : 0); });
  };
  const Acquiring acquiring = updates_acquire ? Acquiring::by_any_update : Acquiring::needs_fence;
  if (!search_races(scene, acquiring, std::uint64_t{1} << 30, note)) text += "Out of memory\n";

  std::vector<ByteId> differing;
  std::ranges::set_symmetric_difference(bytes, expected.bytes, std::back_inserter(differing));
  for (const ByteId& byte : differing) {
    text += std::format("{}: byte {} of {}, copy {}\n", bytes.contains(byte) ? "Surplus" : "Missed",
                        offset_of(byte.first), scene.array_at(byte.first)->name, byte.second);
  }
  return text;
}

}  // namespace warpwalk
