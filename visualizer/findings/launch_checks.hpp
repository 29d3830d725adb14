// The analyses of one launch, and the filtering of what they find: garbage from one finding raises no others.
#pragma once

#include "visualizer/findings/report.hpp"
#include "visualizer/findings/taint_tracker.hpp"
#include "visualizer/replay/jobs.hpp"

namespace warpwalk::findings {

// Call each function for every launch in turn, before the next function.
class LaunchChecks {
 public:
  LaunchChecks(const TracedLaunch& traced, std::uint64_t budget, taint::Tracker& tracker)
      : traced_(traced), budget_(budget), tracker_(tracker) {}

  // Each analysis has a place of its own for what it finds, so they can run in any order.
  void add_jobs(replay::Jobs& jobs);
  void follow_garbage();
  void add_to(Report& report);

 private:
  [[nodiscard]] bool follows_from_garbage(const Race& race) const;
  [[nodiscard]] bool follows_from_garbage(const Finding& sync_error) const;
  void add_consequence(const taint::Source& source, Findings& findings) const;

  TracedLaunch traced_;
  std::uint64_t budget_;
  taint::Tracker& tracker_;
  taint::Seeds seeds_;
  taint::Effects effects_;
  std::size_t first_source_ = 0;  // The launch's own, in the tracker's graph.
  std::size_t end_source_ = 0;
  Findings sync_errors_;
  Findings atomic_overflows_;
  Findings races_;
  Findings notes_;
  LineCosts costs_;
  bool has_all_races_ = true;
  bool has_all_reads_ = true;
};

}  // namespace warpwalk::findings
