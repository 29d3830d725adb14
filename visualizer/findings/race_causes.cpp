#include "visualizer/findings/race_causes.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "messages/findings.hpp"
#include "visualizer/findings/address_sources.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

constexpr std::string_view write_after_write = "write-after-write";

// An atomic write after one access of a race, which an atomic read sees before the other: a lock, ticket or
// flag.
struct Signal {
  Place sent;
  Place received;
};

std::optional<Signal> find_signal(const TracedLaunch& traced, const Race& race) {
  // Between blocks, one thread often signals for its whole block.
  const bool by_block = traced.block_of(race.earlier.lane) != traced.block_of(race.later.lane);
  const auto acts_for = [&](std::uint32_t lane, ThreadEvent event) {
    return by_block ? traced.block_of(lane) == traced.block_of(event.lane) : lane == event.lane;
  };
  std::map<Address, Place> sent;
  std::optional<Signal> signal;
  for (std::uint32_t tick = race.earlier.tick + 1; tick < race.later.tick && !signal; ++tick) {
    const Site& site = traced.order.site(tick);
    if (!is_access(site.kind) || !is_atomic(site)) continue;
    replay::for_each_access(traced.order, tick, {}, [&](const replay::LaneAccess& access) {
      const std::uint32_t lane = (access.warp * warp_size) + access.lane;
      if (region_of(access.address) == region_of(race.word)) return;
      if (site.kind != SiteKind::load && acts_for(lane, race.earlier)) sent[access.address] = site.place;
      if (site.kind != SiteKind::store && acts_for(lane, race.later) && sent.contains(access.address))
        signal = {sent[access.address], site.place};
    });
  }
  return signal;
}

// A barrier or fence between a race's accesses that might have ordered them, but for its flags.
const Site* find_wrong_flags(const TracedLaunch& traced, const Race& race, Space space) {
  const bool in_one_block = traced.block_of(race.earlier.lane) == traced.block_of(race.later.lane);
  const Site* fence = nullptr;
  for (std::uint32_t tick = race.earlier.tick + 1; tick < race.later.tick; ++tick) {
    const Site& site = traced.order.site(tick);
    if (orders(site, space)) continue;
    if (site.kind == SiteKind::barrier && in_one_block) return &site;
    if (site.kind == SiteKind::fence && fence == nullptr) fence = &site;
  }
  return fence != nullptr && find_signal(traced, race) ? fence : nullptr;
}

// Whether the site is a volatile load whose value decides if the loop around it goes on: one that waits for a
// flag, and does not only fetch data.
bool is_poll(const Kernel& kernel, std::uint32_t site) {
  const Site& load = kernel.sites[site];
  if (load.kind != SiteKind::load || load.ordering != Ordering::is_volatile) return false;
  std::set<std::uint32_t> derived(load.results.begin(), load.results.end());
  for (std::uint32_t at = site + 1; at < kernel.sites.size(); ++at) {
    const Site& next = kernel.sites[at];
    if (std::ranges::none_of(next.inputs, [&](std::uint32_t input) { return derived.contains(input); }))
      continue;
    const auto comes_back = [&](std::uint32_t from) -> bool {
      return replay::reachable_sites(kernel, from)[site];
    };
    if (next.kind == SiteKind::branch && comes_back(next.target) != comes_back(at + 1)) return true;
    derived.insert(next.results.begin(), next.results.end());
  }
  return false;
}

bool share_a_loop(const Kernel& kernel, std::uint32_t one, std::uint32_t other) {
  return std::any_of(kernel.sites.begin() + std::max(one, other), kernel.sites.end(),
                     [&](const Site& site) { return site.target <= std::min(one, other); });
}

// Pairs on one array that share a line have one cause: a missing barrier sets many lines against each other.
class RaceCause {
 public:
  RaceCause(const TracedLaunch& traced, const SitePair& pair) : traced_(&traced), whole_(pair) {
    for (const ThreadEvent event : {pair.first.later, pair.first.earlier}) places_.insert(site(event).place);
    has_lone_line_ = places_.size() == 1;
    if (pair.hazards.contains(write_after_write) && places_.size() == 1) overwritten_at_ = places_;
    if (site(pair.first.later).kind == SiteKind::load) read_at_.insert(site(pair.first.later).place);
    if (site(pair.first.earlier).kind == SiteKind::load) read_at_.insert(site(pair.first.earlier).place);
  }

  [[nodiscard]] bool touches(const RaceCause& other) const {
    return region_of(whole_.first.word) == region_of(other.whole_.first.word) &&
           std::ranges::any_of(other.places_, [&](Place place) { return places_.contains(place); });
  }

  void absorb(const RaceCause& other) {
    const Race& race = other.whole_.first;
    if (std::tie(race.same_value, race.later) < std::tie(whole_.first.same_value, whole_.first.later))
      whole_.first = race;
    whole_.count += other.whole_.count;
    has_lone_line_ = has_lone_line_ || other.has_lone_line_;
    whole_.between_warps = whole_.between_warps || other.whole_.between_warps;
    whole_.between_blocks = whole_.between_blocks || other.whole_.between_blocks;
    whole_.hazards.insert(other.whole_.hazards.begin(), other.whole_.hazards.end());
    whole_.cells.insert(whole_.cells.end(), other.whole_.cells.begin(), other.whole_.cells.end());
    places_.insert(other.places_.begin(), other.places_.end());
    read_at_.insert(other.read_at_.begin(), other.read_at_.end());
    overwritten_at_.insert(other.overwritten_at_.begin(), other.overwritten_at_.end());
  }

  [[nodiscard]] Finding finding(bool is_only_unfenced) const {
    const Race& race = whole_.first;
    const Site& earlier = site(race.earlier);
    const Site& later = site(race.later);
    Finding finding = traced_->finding_at(FindingKind::race, race.later);
    finding.places.push_back(earlier.place);
    for (const Place place : places_) finding.add_place(place);
    finding.threads.push_back(traced_->order.thread_of(race.earlier.lane));
    finding.array = traced_->array_at(race.word)->name;
    finding.count = whole_.count;
    finding.mark({race.address, size_of(later.scalar), finding.threads[0]});
    for (const replay::CellRef& cell : whole_.cells) finding.mark(cell);
    const SuspectKind kind = race.same_value ? SuspectKind::same_value_race : SuspectKind::race;
    word_race(
        *traced_, is_only_unfenced ? SuspectKind::unfenced : kind, earlier, later, whole_.hazards,
        [&] { return fix(earlier, later); }, finding);
    return finding;
  }

 private:
  [[nodiscard]] const Site& site(ThreadEvent event) const { return traced_->order.site(event.tick); }

  [[nodiscard]] Message fix(const Site& earlier, const Site& later) const {
    if (is_atomic(earlier) && is_atomic(later)) return msg::block_scope_fix();
    const Space space = traced_->array_at(whole_.first.word)->space;
    if (const Site* wrong = find_wrong_flags(*traced_, whole_.first, space))
      return msg::fence_flags_fix(wrong->kind == SiteKind::barrier, traced_->line(wrong->place),
                                  space == Space::shared);
    if (const std::optional<Signal> signal = find_signal(*traced_, whole_.first)) {
      return msg::unfenced_flag_fix(traced_->line(signal->sent),
                                    signal->sent == signal->received ? "" : traced_->line(signal->received));
    }
    if (is_poll(traced_->kernel, site_index(whole_.first.earlier)) ||
        is_poll(traced_->kernel, site_index(whole_.first.later)))
      return msg::polled_flag_fix();
    // All write one element, having read it on that line or an earlier one.
    const bool loses_updates =
        !overwritten_at_.empty() && !read_at_.empty() && *read_at_.begin() <= *overwritten_at_.rbegin();
    if (loses_updates) return msg::lost_update_fix();
    if (earlier.kind == SiteKind::store && later.kind == SiteKind::store && earlier.place == later.place)
      return msg::many_writers_fix();
    if (whole_.between_blocks) return fix_between_blocks();
    return whole_.between_warps ? fix_within_block() : msg::no_lockstep().then(fix_within_block());
  }

  [[nodiscard]] std::uint32_t site_index(ThreadEvent event) const {
    return traced_->order.site_index(event.tick);
  }

  [[nodiscard]] Message fix_between_blocks() const {
    ThreadEvent first = whole_.first.earlier;
    ThreadEvent second = whole_.first.later;
    if (site_index(second) < site_index(first)) std::swap(first, second);
    if (site(first).kind == SiteKind::load) return msg::second_array_fix();
    if (site(first).kind == SiteKind::store && site(second).kind == SiteKind::atomic)
      return msg::initialize_first_fix(traced_->array_at(whole_.first.word)->name);
    return msg::later_launch_fix(traced_->line(site(second).place));
  }

  [[nodiscard]] Message fix_within_block() const {
    const Race& race = whole_.first;
    const Place earlier = site(race.earlier).place;
    const Place later = site(race.later).place;
    const Message barrier = msg::barrier_kind(whole_.between_warps);
    const bool loops = share_a_loop(traced_->kernel, site_index(race.earlier), site_index(race.later));
    if (earlier == later && loops) return msg::barrier_between_iterations_fix(barrier);
    if (has_lone_line_) return msg::split_line_fix(barrier, places_.size() > 1);
    return msg::barrier_between_accesses_fix(barrier, traced_->line(earlier), traced_->line(later),
                                             loops && site_index(race.later) < site_index(race.earlier));
  }

  const TracedLaunch* traced_;
  SitePair whole_;
  std::set<Place> places_;
  bool has_lone_line_ = false;  // Whether a line races with itself.
  std::set<Place> read_at_;
  std::set<Place> overwritten_at_;  // Lines on which two threads write one element.
};

}  // namespace

std::string_view hazard_of(const Site& earlier, const Site& later) {
  if (later.kind == SiteKind::load) return "read-after-write";
  return earlier.kind == SiteKind::load ? "write-after-read" : write_after_write;
}

bool may_yield_to_barrier(const TracedLaunch& traced, const Race& race) {
  const std::uint32_t earlier = traced.order.site_index(race.earlier.tick);
  const std::uint32_t later = traced.order.site_index(race.later.tick);
  if (traced.block_of(race.earlier.lane) != traced.block_of(race.later.lane) ||
      race.earlier.tick == race.later.tick)
    return false;
  // Where the data chooses the element, other data would bring two writes together.
  const auto is_data = [&](std::uint32_t site) {
    const Site& source = traced.kernel.sites[site];
    return source.kind == SiteKind::load && source.recorded && size_of(source.scalar) < sizeof(Address);
  };
  if (earlier == later && std::ranges::any_of(sites_behind_address(traced.kernel, later), is_data))
    return false;
  return !is_poll(traced.kernel, earlier) && !is_poll(traced.kernel, later) &&
         find_wrong_flags(traced, race, traced.array_at(race.word)->space) == nullptr &&
         !find_signal(traced, race);
}

void word_race(const TracedLaunch& traced, SuspectKind kind, const Site& earlier, const Site& later,
               const std::set<std::string_view>& hazards, const std::function<Message()>& fix,
               Finding& finding) {
  const auto action_of = [](const Site& access) -> Message {
    return is_atomic(access) ? msg::atomically(verb_of(access)) : verb_of(access);
  };
  const auto who = [&](std::size_t k) {
    return replay::thread_text(traced.launch.config, finding.threads[k]);
  };
  const Message accesses = msg::racing_accesses(
      who(0), action_of(later), traced.element_name(finding.cells[0].address, size_of(later.scalar)),
      traced.line(later.place), who(1), action_of(earlier),
      earlier.place == later.place ? "" : traced.line(earlier.place));
  if (kind == SuspectKind::unfenced) {
    finding.kind = FindingKind::missing_fence;
    finding.describe(accesses.then(msg::missing_fence()), msg::missing_fence_fix());
  } else if (kind == SuspectKind::same_value_race) {
    finding.kind = FindingKind::same_value_race;
    finding.describe(accesses.then(msg::same_value_race()), msg::same_value_race_fix());
  } else {
    finding.describe(accesses.then(msg::race(std::vector<Message>(hazards.begin(), hazards.end()))), fix());
    if (earlier.ordering == Ordering::is_volatile || later.ordering == Ordering::is_volatile)
      finding.fix = finding.fix.then(msg::volatile_is_no_fix());
  }
}

void describe_races(const TracedLaunch& traced, const SitePairs& pairs, bool is_only_unfenced,
                    Findings& findings) {
  std::vector<RaceCause> causes;
  for (const auto& [key, pair] : pairs) {
    RaceCause cause(traced, pair);
    std::erase_if(causes, [&](const RaceCause& other) {
      if (!cause.touches(other)) return false;
      cause.absorb(other);
      return true;
    });
    causes.push_back(std::move(cause));
  }
  for (const RaceCause& cause : causes) findings.push_back(cause.finding(is_only_unfenced));
}

}  // namespace warpwalk::findings
