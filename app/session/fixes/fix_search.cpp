#include "app/session/fixes/fix_search.hpp"

#include <algorithm>
#include <tuple>

#include "app/session/fixes/barrier_places.hpp"
#include "app/session/fixes/launch_trial.hpp"
#include "kernels/launch/input.hpp"
#include "messages/fixes.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::fixes {
namespace {

using findings::FindingKind;

// For all of a run's launches together. No trial counts as more than `large_work`, so that a launch of any
// size gets some.
struct TrialBudget {
  unsigned trials = 40;
  std::uint64_t work = 20 * large_work;

  [[nodiscard]] bool allows(std::uint64_t each, unsigned count) const {
    return count <= trials && std::min(each, large_work) <= work / count;
  }
  void spend(std::uint64_t each) {
    --trials;
    work -= std::min(each, large_work);
  }
};

struct TrialOutcome {
  std::vector<RacingLines> races;
  std::set<std::string> racy_arrays;  // Of the findings, which leave out the races that other bugs cause.
  // The other errors. One that has no array is known by its line.
  std::set<std::tuple<FindingKind, std::string, std::uint32_t>> errors;
  bool is_sound = false;
  bool diverges = false;  // Not all threads come to a barrier, or all lanes to a warp's.

  [[nodiscard]] std::uint64_t race_count() const {
    std::uint64_t count = 0;
    for (const RacingLines& race : races) count += race.count;
    return count;
  }
  [[nodiscard]] bool adds_nothing_to(const TrialOutcome& first) const {
    return std::ranges::includes(first.errors, errors) &&
           std::ranges::includes(first.racy_arrays, racy_arrays);
  }
};

class BarrierSearch {
 public:
  // Barriers are tried on the blocks of `grid`, which may be fewer than the launch has.
  BarrierSearch(LaunchRepeater& repeater, const Trace& trace, std::uint32_t launch, Dim3 grid,
                TrialBudget& budget)
      : repeater_(repeater), trace_(trace), launch_(launch), grid_(grid), budget_(budget) {}

  // False, and adds nothing, if those blocks do not show what the whole launch needs.
  bool run(TestedFixes& fixes) {
    // The launch as it is, one guess, and one more.
    if (const auto work = work_to_repeat(trace_, launch_); !work || !budget_.allows(*work, 3)) return false;
    const std::optional<TrialOutcome> first = attempt(launch_, {}, grid_);
    // A barrier that diverges is to be fixed first. A repeat with other faults is not the same launch.
    if (!first || first->diverges || first->is_sound != is_sound(trace_.launches[launch_])) return false;
    if (is_part() && !std::ranges::includes(first->racy_arrays, screened_racy_arrays())) return false;
    first_ = now_ = *first;
    std::set<std::string> wanted = first_.racy_arrays;
    for (const RacingLines& race : first_.races) {
      if (!race.may_yield_to_barrier) wanted.erase(race.array);
    }
    for (std::set<std::string> open = wanted;;) {
      const auto race = std::ranges::find_if(
          now_.races, [&](const RacingLines& each) { return open.contains(each.array); });
      if (race == now_.races.end()) break;
      if (!improve(*race)) open.erase(race->array);
    }
    std::vector<std::string> cured;
    std::ranges::set_difference(wanted, now_.racy_arrays, std::back_inserter(cured));
    if (is_part() && first_.racy_arrays.empty()) return false;
    if (!cured.empty()) drop_needless(cured);
    if (!cured.empty() && is_part() && !suits_all_blocks(cured)) return false;
    if (!cured.empty() && suits_other_launches(cured)) {
      fixes.push_back({launch_, cured, advice_on(code_, chosen_).then(msg::fix_was_tested()), file_,
                       edits_for(code_, chosen_)});
      for (const std::string& array : cured) wanted.erase(array);
    }
    if (!wanted.empty() && guesses_ > 0)
      fixes.push_back({launch_, {wanted.begin(), wanted.end()}, msg::no_barrier_helped(guesses_)});
    return true;
  }

 private:
  [[nodiscard]] Dim3 grid_of(std::uint32_t launch) const { return trace_.launches[launch].config.grid; }
  [[nodiscard]] bool is_part() const { return grid_ != grid_of(launch_); }

  [[nodiscard]] std::set<std::string> screened_racy_arrays() const {
    const Launch& launch = trace_.launches[launch_];
    std::set<std::string> arrays;
    if (!launch.screening) return arrays;
    for (const Suspect& suspect : launch.screening->suspects) {
      if (suspect.kind == SuspectKind::race) arrays.insert(find_array(trace_, launch, suspect.address)->name);
    }
    return arrays;
  }

  [[nodiscard]] bool can_afford(std::uint32_t launch) const {
    const std::optional<std::uint64_t> work = work_to_repeat(trace_, launch);
    return work && budget_.allows(*work, 1);
  }

  // None if it could not be run, or not checked to the end.
  std::optional<TrialOutcome> attempt(std::uint32_t launch, const Insertions& insertions, Dim3 grid) {
    if (!can_afford(launch)) return std::nullopt;
    budget_.spend(work_to_repeat(trace_, launch).value_or(0));
    const EditedText source = edited(code_.source(), edits_for(code_, insertions));
    std::optional<Trace> trace = repeater_.repeat(launch, source, grid);
    if (!trace) return std::nullopt;
    const replay::Replay replay(std::make_shared<const Trace>(std::move(*trace)),
                                replay::RecordedOrder::kept_if_ordered);
    const findings::Report report = findings::analyse(replay, {.keeps_flow = false});
    for (const FindingKind kind :
         {FindingKind::race, FindingKind::barrier_divergence, FindingKind::warp_mask}) {
      if (report.not_fully_checked.contains(kind)) return std::nullopt;
    }
    TrialOutcome outcome{.is_sound = is_sound(replay.launch(0))};
    for (const findings::Finding& finding : report.findings) {
      if (finding.kind == FindingKind::race) {
        outcome.racy_arrays.insert(finding.array);
      } else if (finding.severity() == findings::Severity::error) {
        const Place place = finding.places[0];
        const std::uint32_t line = place.file == 0 ? source.origin_of(place.line) : place.line;
        outcome.errors.emplace(finding.kind, finding.array, finding.array.empty() ? line : 0);
      }
      outcome.diverges |=
          finding.kind == FindingKind::barrier_divergence || finding.kind == FindingKind::warp_mask;
    }
    if (!outcome.racy_arrays.empty()) outcome.races = racing_lines(replay, code_, source);
    return outcome;
  }

  // Whether that barrier is known to diverge in this block, or in one around it.
  [[nodiscard]] bool would_diverge(const Insertion& insertion) const {
    for (std::uint32_t at = insertion.gap.block; at != no_index; at = code_[at].parent) {
      if (divergent_.contains({at, insertion.barrier})) return true;
    }
    return false;
  }

  // Takes the first insertion that parts the two lines, or else the one that leaves the fewest races.
  bool improve(const RacingLines& race) {
    std::optional<std::pair<Insertions, TrialOutcome>> best;
    for (const Insertion& insertion : insertions_to_try(code_, race, trace_.language)) {
      Insertions more = chosen_;
      if (would_diverge(insertion) || !can_afford(launch_) || !more.insert(insertion).second) continue;
      ++guesses_;
      const std::optional<TrialOutcome> outcome = attempt(launch_, more, grid_);
      if (outcome && outcome->diverges) divergent_.emplace(insertion.gap.block, insertion.barrier);
      if (!outcome || !outcome->adds_nothing_to(first_)) continue;
      const bool parts_them = std::ranges::none_of(
          outcome->races, [&](const RacingLines& left) { return left.is_same_pair(race); });
      if (parts_them || outcome->race_count() < (best ? best->second : now_).race_count())
        best = {more, *outcome};
      if (parts_them) break;
    }
    if (best) std::tie(chosen_, now_) = std::move(*best);
    return best.has_value();
  }

  static bool is_free_of(const TrialOutcome& outcome, const std::vector<std::string>& arrays) {
    return std::ranges::none_of(
        arrays, [&](const std::string& array) { return outcome.racy_arrays.contains(array); });
  }

  // A later barrier may do an earlier one's work too.
  void drop_needless(const std::vector<std::string>& cured) {
    for (const Insertion& insertion : Insertions(chosen_)) {
      Insertions fewer = chosen_;
      fewer.erase(insertion);
      const std::optional<TrialOutcome> outcome =
          fewer.empty() ? std::nullopt : attempt(launch_, fewer, grid_);
      if (outcome && outcome->adds_nothing_to(first_) && is_free_of(*outcome, cured)) chosen_ = fewer;
    }
  }

  // The blocks at a grid's edge may take other branches, and any may have races or errors of its own.
  bool suits_all_blocks(const std::vector<std::string>& cured) {
    const std::optional<TrialOutcome> outcome = attempt(launch_, chosen_, grid_of(launch_));
    if (!outcome || outcome->diverges || !is_free_of(*outcome, cured)) return false;
    if (outcome->errors.empty() && outcome->racy_arrays.empty()) return true;
    const std::optional<TrialOutcome> unchanged = attempt(launch_, {}, grid_of(launch_));
    return unchanged && outcome->adds_nothing_to(*unchanged);
  }

  // With other sizes, or from another kernel, not every thread may reach the new barriers.
  bool suits_other_launches(const std::vector<std::string>& cured) {
    constexpr unsigned most_other_launches = 4;
    const auto runs_changed_code = [&](const Site& site) {
      return site.place.file == file_ && std::ranges::any_of(chosen_, [&](const Insertion& insertion) {
               const Statement& block = code_[insertion.gap.block];
               return std::cmp_greater_equal(site.place.line, code_.tokens()[block.first].line) &&
                      std::cmp_less_equal(site.place.line, code_.tokens()[block.last].line);
             });
    };
    unsigned tried = 0;
    // The last ones first, since a ragged size tends to come at the end.
    for (auto other = static_cast<std::uint32_t>(trace_.launches.size());
         other-- > 0 && tried < most_other_launches;) {
      const std::uint32_t kernel = trace_.launches[other].kernel;
      if (other == launch_ || repeater_.file_of(other) != file_ || !can_afford(other) ||
          std::ranges::none_of(trace_.kernels[kernel].sites, runs_changed_code))
        continue;
      ++tried;
      const std::optional<TrialOutcome> outcome = attempt(other, chosen_, grid_of(other));
      if (!outcome || outcome->diverges ||
          (kernel == trace_.launches[launch_].kernel && !is_free_of(*outcome, cured)))
        return false;
    }
    return true;
  }

  LaunchRepeater& repeater_;
  const Trace& trace_;
  std::uint32_t launch_;
  Dim3 grid_;
  TrialBudget& budget_;
  std::uint32_t file_ = repeater_.file_of(launch_);
  Statements code_{trace_.files.at(file_).text};
  TrialOutcome first_;
  Insertions chosen_;
  TrialOutcome now_;  // With those.
  std::set<std::pair<std::uint32_t, std::string>> divergent_;
  unsigned guesses_ = 0;
};

}  // namespace

TestedFixes test_fixes(const launch::Platform& platform, const spec::Request& request, const Trace& trace,
                       std::span<const std::uint32_t> launches) {
  TestedFixes fixes;
  if (launches.empty() || launch::is_trace_file(request.input)) return fixes;
  LaunchRepeater repeater(platform, request, trace);
  TrialBudget budget;
  for (const std::uint32_t launch : launches) {
    const auto search = [&](Dim3 grid) {
      return BarrierSearch(repeater, trace, launch, grid, budget).run(fixes);
    };
    // A barrier orders only its own block, so a few blocks nearly always show where it must go.
    const Dim3 whole = trace.launches[launch].config.grid;
    const Dim3 corner{std::min(whole.x, 2U), std::min(whole.y, 2U), std::min(whole.z, 2U)};
    if (!is_large(trace.launches[launch]) || corner == whole || !search(corner)) search(whole);
  }
  return fixes;
}

}  // namespace warpwalk::fixes
