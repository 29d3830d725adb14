// The views by name, for the window and the exporters alike.
#pragma once

#include "kernels/base/view_kind.hpp"
#include "kernels/timing/results/result.hpp"
#include "visualizer/diagrams/estimates.hpp"
#include "visualizer/diagrams/loaded_run.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk::diagrams {

// To open on, where nothing says otherwise.
inline ViewKind first_view(const Trace& trace) { return trace.host ? ViewKind::timeline : ViewKind::threads; }

// The others are about whole runs, so they need no caption.
constexpr bool follows_steps(ViewKind view) { return view != ViewKind::timing && view != ViewKind::speed; }

struct ViewSources {
  const LoadedRun& run;
  const replay::Forest* forest = nullptr;   // Of the selected block. Only the tree needs it.
  const results::Timing* timing = nullptr;  // Null if there is none.
  const Estimates* estimates = nullptr;     // Likewise.
  std::optional<EstimateChoice> beside;     // What the other half of a comparison shows.
  bool is_still = false;                    // In a file, where no button works.
};

Drawing draw_view(ViewKind kind, const ViewInput& input, const ViewSources& sources);

}  // namespace warpwalk::diagrams
