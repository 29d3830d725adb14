#include "lessons/engine/exercise/measures.hpp"

#include <algorithm>
#include <array>

namespace warpwalk::exercise {
namespace {

struct Wording {
  std::string_view name;
  std::string_view meaning;
};

// In the order of Measure.
constexpr std::array<Wording, 12> wordings{{
    {"rounds", "Iterations of the busiest thread"},
    {"global_reads", "Values read from global memory"},
    {"global_writes", "Values written to global memory"},
    {"global_atomics", "Atomic updates of global memory"},
    {"global_sectors", "Sectors of global memory moved"},
    {"shared_accesses", "Reads and writes of shared memory"},
    {"bank_conflicts", "Extra passes caused by bank conflicts"},
    {"divergent_branches", "Times that a warp diverges"},
    {"pageable_bytes", "Bytes copied to or from pageable memory"},
    {"shared_atomics", "Atomic updates of shared memory"},
    {"barriers", "Barriers that the busiest thread passes"},
    {"shuffles", "Shuffles that the busiest thread makes"},
}};

using ByLine = std::map<Measure, std::map<Place, std::uint64_t>>;

bool is_by_thread(Measure measure) {
  return measure == Measure::rounds || measure == Measure::barriers || measure == Measure::shuffles;
}

Measure measure_of(SiteKind kind, Space space) {
  if (space == Space::shared) return Measure::shared_accesses;
  if (kind == SiteKind::atomic) return Measure::global_atomics;
  return kind == SiteKind::load ? Measure::global_reads : Measure::global_writes;
}

void count_warp(const Trace& trace, const Launch& launch, const Bytes& stream, ByLine& lines) {
  const std::vector<Site>& sites = trace.kernels.at(launch.kernel).sites;
  std::map<std::uint32_t, std::array<std::uint64_t, warp_size>> visits;
  std::map<Measure, std::array<std::uint64_t, warp_size>> meetings;
  RecordReader reader(stream);
  for (Record record; reader.next(record);) {
    const Site& site = sites.at(record.site);
    if (site.kind == SiteKind::barrier || site.kind == SiteKind::warp_barrier ||
        site.kind == SiteKind::shuffle) {
      const Measure measure = site.kind == SiteKind::shuffle ? Measure::shuffles : Measure::barriers;
      std::uint64_t& most = lines[measure][site.place];
      for_each_lane(record.lanes,
                    [&](std::uint32_t lane) { most = std::max(most, ++meetings[measure][lane]); });
    }
    if (site.kind != SiteKind::load && site.kind != SiteKind::store && site.kind != SiteKind::atomic)
      continue;
    for_each_lane(record.lanes, [&](std::uint32_t lane) {
      const Array* array = find_array(trace, launch, record.columns[column::address][lane]);
      if (array == nullptr || (array->space != Space::global && array->space != Space::shared)) return;
      lines[measure_of(site.kind, array->space)][site.place] += site.parts;
      if (site.kind == SiteKind::atomic && array->space == Space::shared)
        ++lines[Measure::shared_atomics][site.place];
      std::uint64_t& rounds = lines[Measure::rounds][site.place];
      rounds = std::max(rounds, ++visits[record.site][lane]);
    });
  }
}

void count_copies(const HostLog& host, ByLine& lines) {
  for (const HostCall& call : host.calls) {
    if (call.kind != HostCallKind::copy) continue;
    if (call.source.kind == MemoryKind::pageable || call.target.kind == MemoryKind::pageable)
      lines[Measure::pageable_bytes][call.place] += call.source.bytes();
  }
}

}  // namespace

std::vector<Measure> all_measures() {
  std::vector<Measure> measures(wordings.size());
  for (std::size_t k = 0; k < measures.size(); ++k) measures[k] = static_cast<Measure>(k);
  return measures;
}

std::string_view to_string(Measure measure) { return wordings.at(static_cast<std::size_t>(measure)).name; }

std::string_view meaning_of(Measure measure) {
  return wordings.at(static_cast<std::size_t>(measure)).meaning;
}

std::map<Measure, MeasuredCost> measure_run(const Trace& trace, const findings::Report& report) {
  ByLine lines;
  for (const Launch& launch : trace.launches) {
    for (const RecordedBlock& block : launch.blocks) {
      for (const Bytes& stream : block.warps) count_warp(trace, launch, stream, lines);
    }
  }
  for (const auto& [place, cost] : report.costs) {
    const Cost passes = cost.shared_wavefronts;
    lines[Measure::bank_conflicts][place] = passes.actual - std::min(passes.actual, passes.ideal);
    lines[Measure::global_sectors][place] = cost.global_sectors.actual;
    lines[Measure::divergent_branches][place] = cost.divergent_branches;
  }
  if (trace.host) count_copies(*trace.host, lines);

  std::map<Measure, MeasuredCost> spent;
  for (const Measure measure : all_measures()) {
    MeasuredCost& spending = spent[measure];
    std::uint64_t most = 0;
    for (const auto& [place, amount] : lines[measure]) {
      if (amount > most) spending.place = place;
      most = std::max(most, amount);
      spending.amount = is_by_thread(measure) ? most : spending.amount + amount;
    }
  }
  return spent;
}

}  // namespace warpwalk::exercise
