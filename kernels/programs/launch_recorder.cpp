#include "kernels/programs/launch_recorder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "kernels/run/float_literals.hpp"
#include "kernels/run/launching.hpp"
#include "kernels/trace/optimised_counts.hpp"

namespace warpwalk::programs {
namespace {

constexpr std::uint32_t first_runs_kept = 4;
constexpr std::size_t last_runs_kept = 2;
constexpr std::uint32_t most_kept_from_one_site = 24;  // Such as the passes of a reduction, each a new size.

// Replay and analysis take far more memory than a record does, and the budget is for all of it.
constexpr std::uint64_t bytes_per_record = 512;
constexpr std::uint64_t bytes_per_thread = 1024;
constexpr std::uint64_t least_records_per_warp = 4;
constexpr std::uint64_t least_sample_records = 1U << 10;
constexpr std::uint64_t sample_threads = 1U << 12;

// Shares of the budget.
constexpr std::uint64_t whole_launch_share = 16;
constexpr std::uint64_t sample_share = 128;
constexpr std::uint64_t whole_array_share = 64;
constexpr std::uint64_t array_start_share = 1024;
constexpr std::uint64_t all_snapshots_share = 4;
constexpr std::uint64_t least_snapshot_bytes = 4096;

std::uint64_t count_records(const RecordedBlock& block) {
  std::uint64_t count = 0;
  Record record;
  for (const Bytes& stream : block.warps) {
    for (RecordReader reader(stream); reader.next(record);) ++count;
  }
  return count;
}

}  // namespace

LaunchRecorder::Version LaunchRecorder::snapshot(std::uint32_t array) {
  std::uint64_t size = memory_[array].array.size;
  if (size > budget_ / whole_array_share) size = budget_ / array_start_share;
  if (snapshot_bytes_ + size > budget_ / all_snapshots_share) size = 0;
  auto contents = std::make_unique<Contents>(device_.read(array, 0, std::max(size, least_snapshot_bytes)));
  if (std::ranges::find(contents->written, 0) == contents->written.end()) contents->written = Bytes();
  const std::uint64_t bytes = contents->bytes.size() + contents->written.size();
  snapshot_bytes_ += bytes;
  return {contents.release(), [this, bytes](const Contents* done) {
            snapshot_bytes_ -= bytes;
            delete done;
          }};
}

std::uint64_t LaunchRecorder::records_left() const {
  return (budget_ / bytes_per_record) - std::min(budget_ / bytes_per_record, records_);
}

Launch& LaunchRecorder::run(const ProgramLaunch& launch, devices::RunOptions options,
                            const Counter& count_optimised) {
  const LaunchConfig& config = launch.shown;
  Site& site = sites_[launch.site];
  const std::uint32_t runs =
      ++runs_[{launch.site, launch.program, config.grid.count(), config.block.count()}];
  const bool has_room = records_left() != 0 && snapshot_bytes_ < budget_ / all_snapshots_share / 2;
  const bool is_early = (keeps_every_launch_ && has_room) ||
                        (runs <= first_runs_kept && site.kept_for_good < most_kept_from_one_site);
  // A launch that cannot be checked whole is only sampled, which costs far less time.
  const bool tries_whole =
      is_early && config.grid.count() <= budget_ / bytes_per_thread / config.block.count() &&
      config.grid.count() * config.warps_per_block() * least_records_per_warp <= records_left();
  options.record_budget = budget_ / (tries_whole ? whole_launch_share : sample_share);
  options.may_be_left_out = true;
  options.keeps_sorts = is_early;
  if (!tries_whole) options.most_recorded_blocks = sample_threads / config.block.count();

  Kept next{.number = count_++, .program = launch.program, .changed_before = memory_.take_changes()};
  for (const auto& [array, range] : next.changed_before) current_.erase(array);
  for (const std::uint32_t array : launch.reachable) {
    if (!current_.contains(array)) current_[array] = snapshot(array);
    next.before[array] = current_[array];
  }
  devices::LaunchResult result = device_.launch(*launch.program, launch.given, options);
  next.launch = run::launch_of(0, *launch.program, config, result);
  next.notices = std::move(result.notices);
  for (const std::uint32_t array : launch.reachable) {
    if (memory_[array].array.space == Space::constant) continue;
    if (Version now = snapshot(array); *now != *current_[array])
      next.after[array] = current_[array] = std::move(now);
  }
  trim(next, tries_whole);
  records_ += next.records;

  kept_.push_back(std::move(next));
  Launch& latest = kept_.back().launch;
  const bool is_kept = has_new_suspect(site, latest) || is_early;
  count_optimised({latest, is_kept, [&](std::uint32_t array) {
                     const Contents& saved = *kept_.back().before.at(array);
                     return saved.holds(0, memory_[array].array.size) ? saved : device_.read(array);
                   }});
  // A suspect with no name is a use of what looks like an unset value.
  const bool uses_unset = std::ranges::any_of(latest.faults, [](const Fault& fault) {
    return fault.kind == FaultKind::unset_variable ||
           (fault.kind == FaultKind::unset_suspect && fault.text.empty());
  });
  const bool is_misaligned = latest.optimised && has_misaligned(*latest.optimised);
  const bool is_new_fault =
      (!is_sound(latest) || uses_unset || is_misaligned) && ++site.faulty <= first_runs_kept;
  if (is_kept || is_new_fault) {
    ++site.kept_for_good;
  } else {
    site.latest.push_back(std::prev(kept_.end()));
  }
  if (site.latest.size() > last_runs_kept) {
    drop(site.latest.front());
    site.latest.pop_front();
  }
  return kept_.back().launch;
}

// One that has is kept, unless too many have been.
bool LaunchRecorder::has_new_suspect(Site& site, Launch& launch) {
  if (!launch.screening) return false;
  const std::size_t known = site.suspects.size();
  for (const Suspect& found : launch.screening->suspects) {
    // The arrays may take turns, or be new in each run.
    const Suspect suspect{
        .kind = found.kind, .at = found.at, .other = found.other, .behaviour = found.behaviour};
    if (std::ranges::any_of(site.suspects, [&](const Suspect& each) { return each.is_like(suspect); }))
      continue;
    if (site.suspected < most_kept_from_one_site) {
      site.suspects.push_back(suspect);
    } else {
      launch.screening->give_up(suspect.kind);
    }
  }
  if (site.suspects.size() == known) return false;
  ++site.suspected;
  return true;
}

void LaunchRecorder::trim(Kept& kept, bool may_stay_whole) const {
  std::vector<RecordedBlock>& blocks = kept.launch.blocks;
  if (kept.launch.stopped) run::keep_only_the_start(blocks);
  if (blocks.empty()) return;
  if (may_stay_whole && is_recorded_whole(kept.launch)) {
    for (const RecordedBlock& block : blocks) kept.records += count_records(block);
    if (kept.records <= records_left()) return;
  }
  // The blocks of interest, the first and the last, then as many of those after the first as there is room
  // for.
  const Launch& launch = kept.launch;
  const std::vector<std::uint64_t> wanted =
      blocks_of_interest(launch.faults, launch.screening.value_or(Screening{}));
  const auto is_wanted = [&](const RecordedBlock& block) {
    return std::ranges::count(wanted, block.index) != 0;
  };
  const std::array end_indices{blocks.front().index, blocks.back().index};
  const auto ends = static_cast<std::size_t>(
      std::ranges::stable_partition(blocks,
                                    [&](const RecordedBlock& block) {
                                      return is_wanted(block) ||
                                             std::ranges::count(end_indices, block.index) != 0;
                                    })
          .begin() -
      blocks.begin());
  const std::uint64_t room = std::max(records_left() / 8, least_sample_records);
  kept.records = 0;
  std::size_t count = 0;
  for (; count < blocks.size(); ++count) {
    RecordedBlock& block = blocks[count];
    const std::uint64_t share = (is_wanted(block) ? 4 * room : room) / ends;
    if (count < ends && count_records(block) > share) run::shorten_streams(block, share / block.warps.size());
    const std::uint64_t records = count_records(block);
    const bool is_enough =
        kept.records + records > room || count * launch.config.block.count() > sample_threads;
    if (count >= ends && is_enough) break;
    kept.records += records;
  }
  blocks.resize(count);
  std::ranges::sort(blocks, {}, &RecordedBlock::index);
}

void LaunchRecorder::drop(std::list<Kept>::iterator kept) {
  Changes& changes = std::next(kept)->changed_before;
  for (const auto& [array, range] : kept->changed_before) changes[array].add(range);
  for (const auto& [array, version] : kept->after) changes[array].add({0, memory_[array].array.size});
  // A later run of its kernel answers for what was and was not checked.
  const auto heir = std::ranges::find(std::next(kept), kept_.end(), kept->program, &Kept::program);
  const bool has_heir = heir != kept_.end();
  if (std::optional<Screening>& screening = (has_heir ? heir : std::next(kept))->launch.screening)
    screening->stand_for(kept->launch.screening, has_heir);
  const std::optional<OptimisedCounts>& counts = kept->launch.optimised;
  if (std::optional<OptimisedCounts>& heirs = (has_heir ? heir : kept)->launch.optimised;
      has_heir && heirs && counts) {
    for (const OptimisedAccess& access : *counts) add_count(*heirs, access);
  }
  records_ -= kept->records;
  kept_.erase(kept);
}

std::map<std::uint64_t, std::uint32_t> LaunchRecorder::finish(Trace& trace) {
  current_.clear();
  for (std::uint32_t array = 0; array < memory_.count(); ++array)
    trace.arrays.push_back(memory_[array].array);
  std::map<std::uint64_t, std::uint32_t> indices;
  std::map<const lower::Program*, std::uint32_t> kernels;
  std::set<std::uint32_t> reached;
  Changes unseen;
  for (; !kept_.empty(); kept_.pop_front()) {
    Kept& kept = kept_.front();
    indices[kept.number] = static_cast<std::uint32_t>(trace.launches.size());
    Launch& launch = trace.launches.emplace_back(std::move(kept.launch));
    const auto [kernel, is_new] = kernels.try_emplace(kept.program, trace.kernels.size());
    if (is_new) trace.kernels.push_back(kept.program->kernel);
    launch.kernel = kernel->second;
    for (const auto& [array, range] : kept.changed_before) unseen[array].add(range);
    for (const auto& [array, version] : kept.before) {
      const auto change = unseen.extract(array);
      if (reached.insert(array).second) {
        trace.arrays[array].initial = *version;
      } else if (change) {
        launch.updates.push_back({array, change.mapped().first, change.mapped().end, *version});
      }
    }
    for (const auto& [array, version] : kept.after) launch.results.push_back({array, *version});
    for (const std::string& notice : kept.notices) {
      if (is_recorded_whole(launch) || launch.stopped || !launch.printed.empty()) {
        if (std::ranges::count(trace.notices, notice) == 0) trace.notices.push_back(notice);
      }
    }
  }
  run::retype_float_literals(trace);
  add_notices(trace);
  return indices;
}

void LaunchRecorder::add_notices(Trace& trace) const {
  if (trace.launches.size() < count_) {
    trace.notices.push_back(
        fmt::format("All {} launches ran. The trace keeps {}: the first and the last few of each repeated "
                    "one, and any with a new fault.",
                    count_, trace.launches.size()));
  }
  std::set<std::string> sampled;
  for (const Launch& launch : trace.launches) {
    if (!is_recorded_whole(launch) && !launch.stopped) sampled.insert(trace.kernels[launch.kernel].name);
  }
  if (!sampled.empty()) {
    trace.notices.push_back(
        fmt::format("Every block of {} ran, but to keep within the record budget only some are recorded.",
                    fmt::join(sampled, ", ")));
  }
  std::vector<std::string> cut;
  for (std::uint32_t number = 0; number < trace.arrays.size(); ++number) {
    const Array& array = trace.arrays[number];
    if (!array.name.empty() && !array.initial.bytes.empty() &&
        !contents_after(trace, number, trace.launches.size()).holds(0, array.size))
      cut.push_back(array.name);
  }
  if (!cut.empty())
    trace.notices.push_back(fmt::format("The trace holds only the start of {}.", fmt::join(cut, ", ")));
}

}  // namespace warpwalk::programs
