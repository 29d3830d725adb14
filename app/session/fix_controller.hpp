// Has barriers tried on a run's races once its picture is up, and puts a tested fix into the editor.
#pragma once

#include "app/session/job_slot.hpp"
#include "app/session/workspace.hpp"

namespace warpwalk::session {

class FixController {
 public:
  FixController(Workspace& workspace, const FrontEnd& front_end) : workspace_(workspace), slot_(front_end) {}

  // For the run that the workspace now shows, which came of `request`.
  void start(const spec::Request& request);
  void collect();

 private:
  Workspace& workspace_;
  JobSlot slot_;
};

// Whether the editor holds the very text that the fix was tested on.
bool can_apply(const Workspace& workspace, const fixes::TestedFix& fix);

// As one edit that can be undone. It opens the editor there, and asks for a run.
void apply_fix(Workspace& workspace, const fixes::TestedFix& fix, Commands& commands);

}  // namespace warpwalk::session
