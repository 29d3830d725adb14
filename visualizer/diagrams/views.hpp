// The views by name, for the window and the exporters alike.
#pragma once

#include "kernels/base/view_kind.hpp"
#include "kernels/timing/results/estimate.hpp"
#include "kernels/timing/results/result.hpp"
#include "visualizer/diagrams/loaded_run.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

// To open on, where nothing says otherwise.
inline ViewKind first_view(const Trace& trace) { return trace.host ? ViewKind::timeline : ViewKind::threads; }

struct ViewSources {
  const LoadedRun& run;
  const replay::Forest* forest = nullptr;       // Of the selected block. Only the tree needs it.
  const results::Timing* timing = nullptr;      // Null if there is none.
  const results::Estimate* estimate = nullptr;  // Likewise.
};

Drawing draw_view(ViewKind kind, const ViewInput& input, const ViewSources& sources);

}  // namespace warpwalk::diagrams
