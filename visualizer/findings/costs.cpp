#include "visualizer/findings/costs.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "kernels/screening/actionable_sites.hpp"
#include "messages/findings.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/record_index.hpp"

namespace warpwalk::findings {
namespace {

// Lanes that share an address now and then are what atomics are for.
constexpr std::uint64_t contended_turns = 4;

// The warps of one line and array that cost too much in one way, and the worst of them.
struct Excess {
  std::uint64_t count = 0;
  Cost total;
  Cost worst;
  std::uint32_t warp = 0;
  std::uint32_t visit = 0;  // How often its first lane had been at the site before.
  Record record;
};

// Null unless it has counted every warp.
const Screening* counted_screening(const Launch& launch) {
  return launch.screening && launch.screening->has_all(SuspectKind::cost) ? &*launch.screening : nullptr;
}

class CostCounter {
 public:
  CostCounter(const TracedLaunch& traced, const replay::ExecutionOrder& order, LineCosts& costs,
              const CostExcuse& is_excused)
      : traced_(traced), order_(order), costs_(costs), is_excused_(is_excused) {}

  void run(Findings& findings) {
    for (tick_ = 0; tick_ < order_.tick_count(); ++tick_) {
      const Site& site = order_.site(tick_);
      if (!is_access(site.kind) && (site.kind != SiteKind::branch || site.in_library)) continue;
      order_.for_each_warp(tick_, {}, [&](std::uint32_t warp, const Record& record) {
        warp_ = warp;
        if (site.kind == SiteKind::branch) return count_branch(site, record);
        count_access(site, record, Space::shared);
        count_access(site, record, Space::global);
      });
    }
    if (const Screening* screening = counted_screening(traced_.launch); screening != nullptr && !is_whole_)
      take_totals(*screening);
    for (const auto& [cause, excess] : excesses_) {
      const FindingKind kind = std::get<0>(cause);
      if (kind == FindingKind::atomic_contention &&
          excess.total.actual < contended_turns * excess.total.ideal)
        continue;
      if (excess.count > 0) findings.push_back(note(kind, std::get<2>(cause), excess));
    }
  }

 private:
  using Cause = std::tuple<FindingKind, Place, std::string_view>;

  // The records have given each note its example.
  void take_totals(const Screening& screening) {
    for (auto& [cause, excess] : excesses_) excess.total = {};
    std::map<Cause, std::uint64_t> counts;
    for (const SiteTotal& total : screening.totals) {
      if (!actionable_[total.site]) continue;
      const Array* array = traced_.array_at(address_in(total.region));
      const auto take = [&](FindingKind kind, Cost cost, std::uint64_t count) {
        const Cause cause{kind, traced_.kernel.sites[total.site].place,
                          array != nullptr ? std::string_view(array->name) : ""};
        excesses_[cause].total += cost;
        counts[cause] += count;
      };
      if (array == nullptr) {
        take(FindingKind::divergence, total.cost, total.excessive);
        continue;
      }
      take(array->space == Space::shared ? FindingKind::bank_conflict : FindingKind::uncoalesced, total.cost,
           total.excessive);
      take(FindingKind::atomic_contention, total.turns, total.contended);
    }
    for (auto& [cause, excess] : excesses_) {
      if (!is_excused_ && excess.count > 0) excess.count = counts[cause];
    }
    is_whole_ = true;
  }

  void count_branch(const Site& site, const Record& record) {
    const LaneMask taken = replay::taken_lanes(record);
    const LaneMask others = record.lanes & ~taken;
    const bool diverges = taken != 0 && others != 0;
    LineCost& line = costs_[site.place];
    ++line.branches;
    line.divergent_branches += diverges ? 1 : 0;
    add(FindingKind::divergence, site, "", {diverges ? 2U : 1U, 1}, record,
        diverges && screening::is_costly_split(taken, others));
  }

  void count_access(const Site& site, const Record& record, Space space) {
    screening::WarpAccess access{record.columns[column::address], 0, size_of(site.scalar) * site.parts,
                                 site.kind == SiteKind::load};
    const Array* array = nullptr;
    const Array* found = nullptr;
    unsigned region = 0;
    for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
      if (std::exchange(region, region_of(access.addresses[lane])) != region_of(access.addresses[lane]))
        found = traced_.array_at(access.addresses[lane]);
      if (found == nullptr || found->space != space) return;
      access.lanes |= LaneMask{1} << lane;
      if (array == nullptr) array = found;
    });
    if (array == nullptr) return;
    LineCost& line = costs_[site.place];
    const bool is_shared = space == Space::shared;
    const Cost cost = is_shared ? shared_cost(access) : global_cost(access);
    (is_shared ? line.shared_wavefronts : line.global_sectors) += cost;
    if (site.kind == SiteKind::atomic) line.atomic_turns += atomic_cost(access);
    if (array->name.empty()) return;
    add(is_shared ? FindingKind::bank_conflict : FindingKind::uncoalesced, site, array->name, cost, record,
        screening::is_excessive(access, cost, is_shared));
    if (site.kind != SiteKind::atomic) return;
    const Cost turns = atomic_cost(access);
    add(FindingKind::atomic_contention, site, array->name, turns, record, turns.actual > 1);
  }

  void add(FindingKind kind, const Site& site, std::string_view array, Cost cost, const Record& record,
           bool is_excessive) {
    if (!actionable_[record.site]) return;
    Excess& excess = excesses_[{kind, site.place, array}];
    excess.total += cost;
    if (!is_excessive || (is_excused_ && is_excused_(record.site, warp_, record.lanes))) return;
    if (excess.count++ > 0 && cost.actual * excess.worst.ideal <= excess.worst.actual * cost.ideal) return;
    excess.worst = cost;
    excess.warp = warp_;
    excess.record = record;
    excess.visit = static_cast<std::uint32_t>(visits(order_, excess, tick_).size());
  }

  // The ticks before `end` in which the excess's first lane is at its site.
  static std::vector<std::uint32_t> visits(const replay::ExecutionOrder& order, const Excess& excess,
                                           std::uint32_t end) {
    std::vector<std::uint32_t> ticks;
    for (const std::uint32_t index : order.history(excess.warp, end)) {
      const replay::RecordSlice& slice = order.slice(index);
      if (order.site_index(slice.tick) == excess.record.site &&
          has_lane(slice.lanes, first_lane(excess.record.lanes)))
        ticks.push_back(slice.tick);
    }
    return ticks;
  }

  // Between each address in the array and the next higher one.
  [[nodiscard]] Message spacing(const Finding& finding) const {
    std::set<Address> addresses;
    for (const replay::CellRef& cell : finding.cells) {
      const Array* array = traced_.array_at(cell.address);
      if (array != nullptr && array->name == finding.array) addresses.insert(cell.address);
    }
    std::set<Address> distances;
    for (auto at = addresses.begin(); at != addresses.end() && std::next(at) != addresses.end(); ++at)
      distances.insert(*std::next(at) - *at);
    return distances.empty() ? msg::scattered()
                             : msg::bytes_apart(distances.size() == 1, *distances.rbegin());
  }

  [[nodiscard]] Finding note(FindingKind kind, std::string_view array, const Excess& excess) const {
    const Record& record = excess.record;
    const Site& site = traced_.kernel.sites[record.site];
    const std::uint32_t first = excess.warp * warp_size;
    const ThreadEvent event{visits(traced_.order, excess, no_index).at(excess.visit),
                            first + first_lane(record.lanes)};
    Finding finding = traced_.finding_at(kind, event);
    finding.array = array;
    finding.count = excess.count;
    for_each_lane(kind == FindingKind::divergence ? 0 : record.lanes & ~record.skipped,
                  [&](std::uint32_t lane) {
                    finding.mark({record.columns[column::address][lane], size_of(site.scalar) * site.parts,
                                  traced_.order.thread_of(first + lane)});
                  });
    const LaunchConfig& config = traced_.launch.config;
    const replay::ThreadId thread = finding.threads[0];
    const Message warp =
        msg::warp(thread.thread / warp_size,
                  config.grid.count() > 1 ? replay::position_text(config.grid, thread.block) : "");
    const Cost worst = excess.worst;
    const Cost total = excess.total;
    const Message in_all = msg::launch_total(is_whole_, total.actual, total.ideal);
    if (kind == FindingKind::bank_conflict) {
      finding.describe(msg::bank_conflict(warp, verb_of(site), array, worst.actual, worst.ideal).then(in_all),
                       msg::bank_conflict_fix());
    } else if (kind == FindingKind::uncoalesced) {
      finding.describe(
          msg::uncoalesced(warp, verb_of(site), array, spacing(finding), worst.actual, worst.ideal)
              .then(in_all),
          msg::uncoalesced_fix());
    } else if (kind == FindingKind::atomic_contention) {
      finding.describe(
          msg::atomic_contention(warp, worst.actual, array, is_whole_, total.actual, total.ideal),
          msg::atomic_contention_fix());
    } else {
      const auto taken = std::popcount(replay::taken_lanes(record));
      finding.describe(msg::divergence(warp, std::popcount(record.lanes) - taken, taken,
                                       total.actual - total.ideal, total.ideal, is_whole_),
                       msg::divergence_fix());
    }
    return finding;
  }

  const TracedLaunch& traced_;
  const replay::ExecutionOrder& order_;
  LineCosts& costs_;
  const CostExcuse& is_excused_;
  std::vector<bool> actionable_ = screening::actionable_sites(traced_.kernel);
  bool is_whole_ = traced_.order.is_whole();
  std::map<Cause, Excess> excesses_;
  std::uint32_t tick_ = 0;
  std::uint32_t warp_ = 0;
};

}  // namespace

LineCost& LineCost::operator+=(const LineCost& other) {
  shared_wavefronts += other.shared_wavefronts;
  global_sectors += other.global_sectors;
  atomic_turns += other.atomic_turns;
  branches += other.branches;
  divergent_branches += other.divergent_branches;
  return *this;
}

void add_to_line(SiteKind kind, const SiteTotal& total, LineCost& line) {
  if (kind == SiteKind::branch) {
    line.branches += total.cost.ideal;
    line.divergent_branches += total.cost.actual - total.cost.ideal;
    return;
  }
  (total.region >= first_launch_region ? line.shared_wavefronts : line.global_sectors) += total.cost;
  line.atomic_turns += total.turns;
}

void count_costs(const TracedLaunch& traced, LineCosts& costs, Findings& findings,
                 const CostExcuse& is_excused) {
  const Screening* screening = counted_screening(traced.launch);
  if (!traced.rules_out(SuspectKind::cost)) {
    std::optional<replay::ExecutionOrder> together;
    if (traced.order.follows_recorded_order())
      together.emplace(traced.replay.trace(), traced.launch, replay::RecordedOrder::ignored);
    LineCosts unused;
    CostCounter(traced, together ? *together : traced.order, screening != nullptr ? unused : costs,
                is_excused)
        .run(findings);
  }
  if (screening == nullptr) return;
  for (const auto* totals : {&screening->totals, &screening->left_out_totals}) {
    for (const SiteTotal& total : *totals) {
      const Site& site = traced.kernel.sites[total.site];
      add_to_line(site.kind, total, costs[site.place]);
    }
  }
}

}  // namespace warpwalk::findings
