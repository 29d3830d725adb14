#include "kernels/screening/launch_screen.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "kernels/screening/picks.hpp"

namespace warpwalk::screening {
namespace {

// Of one kind at one site. Blocks whose branches the data decides all behave differently.
constexpr std::int64_t most_behaviours = 8;
constexpr std::size_t most_suspects = 1024;
constexpr std::size_t most_unwritten_addresses = 1U << 16;
constexpr std::uint64_t search_budget = std::uint64_t{1} << 30;

bool depends_on_behaviour(SuspectKind kind) {
  return kind >= SuspectKind::unwritten_read && kind <= SuspectKind::absent_lane;
}

bool is_block_scoped_atomic(const Site& site) {
  return is_access(site.kind) && is_atomic(site) && site.scope == Scope::block;
}

// False if there is none.
bool count_with_its_like(std::vector<Suspect>& suspects, const Suspect& suspect) {
  const auto like = std::find_if(suspects.rbegin(), suspects.rend(),
                                 [&](const Suspect& each) { return each.is_like(suspect); });
  if (like == suspects.rend()) return false;
  const std::uint64_t count = like->count + suspect.count;
  // The lowest block stands for all, since those of a GPU end in any order.
  if (suspect.at.block < like->at.block && !is_race(suspect.kind)) {
    *like = suspect;
    std::ranges::sort(like->unwritten);
  }
  like->count = count;
  return true;
}

}  // namespace

void BlockReport::add(const Suspect& suspect) {
  if (!count_with_its_like(suspects, suspect)) suspects.push_back(suspect);
}

Suspect& BlockReport::note_behaviour(SuspectKind kind, const ThreadAtSite& at, std::uint64_t detail) {
  auto suspect = std::ranges::find(suspects, kind, &Suspect::kind);
  if (suspect == suspects.end()) suspect = suspects.insert(suspect, {kind, at, at});
  // The lowest stands for all, whichever warp comes first.
  if (std::pair{at.site, at.thread} < std::pair{suspect->at.site, suspect->at.thread})
    suspect->at = suspect->other = at;
  suspect->behaviour += mixed(mixed((std::uint64_t{at.site} << 32) | at.thread) + detail);
  return *suspect;
}

LaunchScreen::LaunchScreen(const Kernel& kernel, const LaunchConfig& config, std::vector<Array> own_arrays,
                           std::vector<GlobalArray> global_arrays, ScreenPlan plan, std::uint64_t budget,
                           const std::vector<bool>* actionable)
    : shape_{kernel, config, static_cast<std::uint32_t>(config.grid.count())},
      own_arrays_(std::move(own_arrays)),
      global_arrays_(std::move(global_arrays)),
      plan_(std::move(plan)),
      budget_(budget),
      actionable_(actionable),
      has_block_scope_(std::ranges::any_of(kernel.sites, is_block_scoped_atomic)),
      has_floats_(std::ranges::any_of(kernel.sites, is_floating, &Site::scalar)),
      picking_(picking_sites(kernel)),
      followed_(global_arrays_.size()),
      stored_to_(global_arrays_.size()),
      shadows_(global_arrays_.size()) {
  if (plan_.used_bytes != nullptr) *plan_.used_bytes = {};
  if (actionable == nullptr) result_.give_up(SuspectKind::cost);
  for (const unsigned region : plan_.followed) followed_[region - first_device_region] = 1;
  if (plan_.searched.empty()) return;
  const auto search = [&](Acquiring acquiring, SuspectKind kind) {
    searches_.emplace_back(shape_, acquiring, search_budget, [this, kind](const Race& race) {
      add({kind == SuspectKind::race && race.same_value ? SuspectKind::same_value_race : kind,
           shape_.thread_at(race.later.lane, race.later_site),
           shape_.thread_at(race.earlier.lane, race.earlier_site), race.address});
    });
  };
  search(Acquiring::by_any_update, SuspectKind::race);
  if (can_release(kernel)) search(Acquiring::needs_fence, SuspectKind::unfenced);
}

bool LaunchScreen::can_screen(const LaunchConfig& config) {
  return config.grid.count() < no_index / (config.warps_per_block() * warp_size);
}

LaneMask LaunchScreen::apply(const ShadowAccess& access, ShadowArray& shadow, BlockReport& report) const {
  const int cell_bits = shadow.fit_cells_to(access.size);
  const std::uint32_t cell_size = 1U << cell_bits;
  const Accessor who = access.who;
  const bool stores = who.touch == Touch::store;
  LaneMask untouched = 0;
  // The lanes of a warp mostly conflict alike, so they are reported together.
  Conflict first;
  std::uint64_t count = 0;
  const auto flush = [&] {
    if (count == 0 || plan_.searched.contains(region_of(access.start))) return;
    report.add({first.same_value ? SuspectKind::same_value_race : SuspectKind::race,
                shape_.thread_at(first.later_lane, who.site),
                shape_.thread_at(first.earlier_lane, first.earlier_site),
                access.start + access.offsets[first.later_lane % warp_size], count});
  };
  const auto key_of = [&](const Conflict& each) {
    return std::tuple{each.earlier_site, each.same_value,
                      who.distance_to(each.earlier_lane) == Breadth::grid};
  };
  const auto found = [&](const Conflict& conflict) {
    if (count == 0 || key_of(conflict) != key_of(first)) {
      flush();
      first = conflict;
      count = 0;
    }
    ++count;
  };
  for (std::uint32_t byte = 0; byte < access.size; byte += cell_size) {
    for (LaneMask left = access.lanes; left != 0; left &= left - 1) {
      const auto lane = static_cast<std::uint32_t>(std::countr_zero(left));
      const auto value =
          static_cast<std::uint32_t>(stores ? truncate(access.values[lane] >> (8 * byte), cell_size) : 0);
      if (!shadow.touch((access.offsets[lane] + byte) >> cell_bits, who, who.first_lane + lane,
                        who.first_lane + (stores ? lane : access.partners[lane]), value, found))
        untouched |= LaneMask{1} << lane;
    }
  }
  flush();
  return untouched;
}

void LaunchScreen::catch_up(BlockReport& report) {
  for (const ShadowAccess& access : report.pending) {
    const unsigned array = region_of(access.start) - first_device_region;
    if (access.who.touch != Touch::load) stored_to_[array] = 1;
    if (probation_ == 1) end_probation();
    if (probation_ > 0) --probation_;
    if (shadow_bytes_ > budget_) {
      result_.give_up(SuspectKind::race);
      result_.give_up(SuspectKind::unwritten_read);
      continue;
    }
    shadow_bytes_ -= shadows_[array].bytes();
    const LaneMask unwritten = apply(access, shadows_[array], report) & access.unwritten;
    shadow_bytes_ += shadows_[array].bytes();
    if (unwritten == 0) continue;
    const auto first = static_cast<std::uint32_t>(std::countr_zero(unwritten));
    Suspect& suspect =
        report.note_behaviour(SuspectKind::unwritten_read,
                              shape_.thread_at(access.who.first_lane + first, access.who.site), unwritten);
    if (suspect.unwritten.size() >= most_unwritten_addresses) {
      result_.give_up(SuspectKind::unwritten_read);
    } else {
      for_each_lane(unwritten, [&](std::uint32_t lane) {
        suspect.unwritten.push_back(access.start + access.offsets[lane]);
      });
    }
  }
  report.pending.clear();
}

void LaunchScreen::end_probation() {
  probation_ = 0;
  std::ranges::transform(followed_, stored_to_, followed_.begin(), std::bit_or<std::uint8_t>{});
}

void LaunchScreen::end_block(BlockReport& report) {
  catch_up(report);
  if (probation_ > 0 && shape_.blocks > 1) end_probation();
  has_partial_barrier_ = has_partial_barrier_ || report.has_partial_barrier;
  if (report.has_left_lockstep) result_.give_up(SuspectKind::cost);
  if (plan_.used_bytes != nullptr) plan_.used_bytes->add(report.used_bytes);
  for (const SiteTotal& total : report.totals) add_total(result_.totals, total);
  sorter_.add(report.signature);
  signs_.add(report.signs, shape_.kernel);
  for (Suspect& suspect : report.suspects) {
    if (depends_on_behaviour(suspect.kind)) suspect.behaviour += report.behaviour;
    add(std::move(suspect));
  }
}

void LaunchScreen::note_atomic(const ThreadAtSite& at, Address address, Bits old_value, Bits new_value,
                               Bits operand) {
  signs_.note_atomic(shape_.kernel.sites[at.site], {at, address, old_value, new_value, operand});
  if (overflows(shape_.kernel.sites[at.site], old_value, new_value))
    add({SuspectKind::atomic_overflow, at, at, address});
}

void LaunchScreen::add(Suspect suspect) {
  std::vector<Suspect>& suspects = result_.suspects;
  if (count_with_its_like(suspects, suspect)) return;
  const auto is_at_its_site = [&](const Suspect& each) {
    return each.kind == suspect.kind && each.at.site == suspect.at.site;
  };
  if (suspects.size() >= most_suspects ||
      (depends_on_behaviour(suspect.kind) &&
       std::ranges::count_if(suspects, is_at_its_site) >= most_behaviours))
    return result_.give_up(suspect.kind);
  std::ranges::sort(suspect.unwritten);
  suspects.push_back(std::move(suspect));
}

void LaunchScreen::stop_searches_over_budget() {
  if (std::ranges::none_of(searches_, &RaceSearch::is_over_budget)) return;
  searches_.clear();
  result_.give_up(SuspectKind::race);
}

ScreenPlan LaunchScreen::next_plan() const {
  ScreenPlan plan = plan_;
  const std::vector<Site>& sites = shape_.kernel.sites;
  for (const SiteTotal& total : result_.totals) {
    const unsigned array = total.region - first_device_region;
    if (array < stored_to_.size() && stored_to_[array] != 0 && !follows_loads(total.region) &&
        touch_of(sites[total.site]) == Touch::load)
      plan.followed.insert(total.region);
  }
  const bool may_be_ordered = has_partial_barrier_ || can_release(shape_.kernel);
  for (const Suspect& suspect : result_.suspects) {
    if (is_race(suspect.kind) &&
        (may_be_ordered || is_atomic(sites[suspect.at.site]) || is_atomic(sites[suspect.other.site])))
      plan.searched.insert(region_of(suspect.address));
  }
  return plan;
}

bool LaunchScreen::may_have_conflicts() const {
  return !result_.rules_out(SuspectKind::race) || !plan_.searched.empty() || next_plan() != plan_;
}

std::optional<std::uint64_t> LaunchScreen::writer_of(Address address) {
  const unsigned array = region_of(address) - first_device_region;
  if (array >= shadows_.size()) return std::nullopt;
  const std::uint32_t lane = shadows_[array].writer_of(static_cast<std::uint64_t>(offset_of(address)));
  return lane == no_index ? std::nullopt : std::optional<std::uint64_t>(shape_.block_of(lane));
}

Screening LaunchScreen::finish() && {
  if (plan_.used_bytes != nullptr) plan_.used_bytes->is_whole = true;
  std::vector<Suspect>& suspects = result_.suspects;
  std::set<unsigned> raced;
  for (const Suspect& suspect : suspects) {
    if (suspect.kind < SuspectKind::unfenced) raced.insert(region_of(suspect.address));
  }
  std::erase_if(suspects, [&](const Suspect& suspect) {
    return suspect.kind == SuspectKind::unfenced && raced.contains(region_of(suspect.address));
  });
  std::ranges::sort(suspects, {}, [](const Suspect& each) {
    return std::tuple{each.kind,     each.at.site,    each.other.site, region_of(each.address),
                      each.at.block, each.other.block};
  });
  signs_.report(shape_.kernel, result_.survey.emplace(Survey{std::move(sorter_).finish(shape_.config.grid)}));
  return std::move(result_);
}

}  // namespace warpwalk::screening
