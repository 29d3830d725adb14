// What one launch's records can tell. Each of these has a file of its own.
#pragma once

#include <functional>
#include <span>

#include "visualizer/findings/race_search.hpp"
#include "visualizer/findings/taint.hpp"

namespace warpwalk::findings {

// races.cpp: groups the races by cause, with a fix for each.
// Adds `race`, `same-value-race` and `missing-fence`. False if it could not look everywhere.
// Only the races for which `counts` holds go into findings.
bool find_races(const TracedLaunch& traced, std::uint64_t budget, Findings& findings,
                const std::function<bool(const Race&)>& counts);

// sync_errors.cpp: barriers and warp operations that some threads never reach.
// Adds `barrier-divergence`, `early-exit` and `warp-mask`.
void find_sync_errors(const TracedLaunch& traced, Findings& findings);

// overflows.cpp: signed integers that overflow. The guards catch arithmetic; atomics show in the records.
// `detail` is that of the fault at `site`.
Bits wrapped_result(const Site& site, Bits detail);

void find_atomic_overflows(const TracedLaunch& traced, Findings& findings);

// undefined_values.cpp: uses of unset variables, unwritten elements and shuffles from absent lanes.
// `sources` are those of the launch. Call it after find_races: a read that only comes too early is a race.
void report_undefined_values(const TracedLaunch& traced, std::span<const taint::Source> sources,
                             Findings& findings);

// Of the faults of unset variables, keeps those that the records neither tell of nor refute.
// `is_followed` says that the values were followed through all the records.
void filter_unset_faults(const TracedLaunch& traced, std::span<const taint::Source> sources, bool is_followed,
                         std::vector<Fault>& faults);

}  // namespace warpwalk::findings
