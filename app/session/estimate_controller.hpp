// Has the run that a Workspace shows estimated, and remembers the tries before it.
#pragma once

#include <optional>

#include "app/session/job_slot.hpp"
#include "app/session/workspace.hpp"

namespace warpwalk::session {

// A whole program or a saved trace cannot be run again, so it has only the estimate that its trace holds.
bool is_estimated_apart(const spec::Request& request, const Trace& trace);

class EstimateController {
 public:
  // If `is_eager`, it does not wait until something that shows the estimate is in sight.
  EstimateController(const FrontEnd& front_end, bool is_eager)
      : files_(front_end.files), is_eager_(is_eager), slot_(front_end) {}

  // `job` would estimate the run that gave the trace.
  void start(Job job, const Trace& trace);
  void stop();    // The run has gone.
  void forget();  // So has its input.

  // Asks for what the workspace needs, and gives it what has come.
  void collect(Workspace& workspace);

 private:
  void accept(std::shared_ptr<const results::Estimate> estimate);
  void list_cards();

  const Files& files_;
  bool is_eager_;
  std::optional<Job> job_;
  std::vector<SourceFile> sources_;
  bool is_owed_ = false;
  std::vector<diagrams::EarlierTry> history_;  // On any card. The latest estimate is last.
  diagrams::Estimates estimates_;
  JobSlot slot_;
};

// For draw_view. `other` is the workspace that it is compared with, or null.
diagrams::ViewSources view_sources(const Workspace& workspace, const replay::Forest* forest,
                                   const Workspace* other);

// For DrawingCache: it changes with the view, and with anything in the sources but the run.
std::size_t view_variant(const Workspace& workspace, const Workspace* other);

}  // namespace warpwalk::session
