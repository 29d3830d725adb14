// Garbage between threads, through shuffles, votes and counting barriers.
#include "visualizer/findings/taint_walker.hpp"

namespace warpwalk::findings::taint {

// What a lane of the mask gives from another site, before or after the taker's turn. Nothing if it is absent.
std::optional<Value> Walker::given_elsewhere(Thread& giver, std::uint32_t taker) {
  if (has_lane(std::exchange(giver.takers, giver.takers & ~(LaneMask{1} << taker)), taker))
    return giver.given;
  if (traced_.order.thread_of(giver.lane).thread >= traced_.launch.config.block.count()) return std::nullopt;
  advance(giver);
  if (giver.site < traced_.kernel.sites.size() && site_at(giver.site).kind == SiteKind::shuffle)
    return input(giver, giver.site, 0);
  const bool is_unknown = has_lane(traced_.order.cut_short(giver.lane / warp_size), giver.lane % warp_size);
  return is_unknown ? std::optional(Value{}) : std::nullopt;
}

void Walker::shuffle(std::uint32_t warp, const Record& record) {
  const Site& site = site_at(record.site);
  const LaneMask lanes = record.lanes & ~record.skipped;
  for_each_lane(lanes, [&](std::uint32_t lane) {
    Thread& thread = thread_at(warp, lane);
    thread.given = input(thread, record.site, 0, record.columns[column::given][lane]);
    thread.takers = static_cast<LaneMask>(record.columns[column::mask][lane]) & ~record.lanes;
  });
  for_each_lane(lanes, [&](std::uint32_t lane) {
    Thread& thread = thread_at(warp, lane);
    Source absent = source_at(thread, record.site, SourceKind::absent_lane);
    absent.detail = static_cast<std::uint32_t>(record.columns[column::source_lane][lane] % warp_size);
    absent.address = static_cast<LaneMask>(record.columns[column::mask][lane]);
    absent.is_stand_in = true;
    absent.least_use = UseKind::print;
    Thread& giver = thread_at(warp, absent.detail);
    std::optional<Value> given;
    if (has_lane(static_cast<LaneMask>(absent.address), absent.detail))
      given = has_lane(lanes, absent.detail) ? giver.given : given_elsewhere(giver, lane);
    Id choice = clean;
    for (std::size_t k = 1; k < site.inputs.size(); ++k)
      choice = graph_.join(choice, input(thread, record.site, k).taint);
    // Garbage may also be why the lane is absent.
    if (!given && choice == clean) choice = thread.control() != clean ? thread.control() : graph_.add(absent);
    Value received = given.value_or(Value{});
    if (choice != clean) received = garbage(graph_.join(choice, received.taint));
    received.learn(record.columns[column::received][lane], size_of(site.scalar));
    put(thread, site, 0, received);
    put(thread, site, 1, {});
  });
}

void Walker::vote(std::uint32_t warp, const Record& record) {
  const Site& site = site_at(record.site);
  std::array<Id, warp_size> given{};
  LaneMask tainted = 0;
  for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
    given[lane] = input(thread_at(warp, lane), record.site, 0).taint;
    if (given[lane] != clean) tainted |= LaneMask{1} << lane;
  });
  const bool is_ballot = site.instruction.find("ballot") != std::string::npos;
  Value analysis;
  LaneMask joined = 0;
  for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
    const LaneMask voters = tainted & static_cast<LaneMask>(record.columns[column::mask][lane]);
    if (std::exchange(joined, voters) != voters) {
      analysis = {.garbage = is_ballot || voters == 0 ? voters : ~Bits{0}};
      for_each_lane(voters,
                    [&](std::uint32_t voter) { analysis.taint = graph_.join(analysis.taint, given[voter]); });
    }
    for (std::size_t k = site.results.size(); k-- > 0;) {
      analysis.known = k == 0;
      analysis.bits = record.columns[column::received][lane];
      put(thread_at(warp, lane), site, k, analysis);
    }
  });
}

void Walker::count_at_barrier() {
  const std::uint32_t index = traced_.order.site_index(tick_);
  if (site_at(index).results.empty()) return;
  Id taint = clean;
  for (Thread& thread : threads_) {
    if (thread.last_tick == tick_) taint = graph_.join(taint, input(thread, index, 0).taint);
  }
  for (Thread& thread : threads_) {
    if (thread.last_tick == tick_) put(thread, site_at(index), 0, garbage(taint));
  }
}

}  // namespace warpwalk::findings::taint
