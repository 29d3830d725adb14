#include "visualizer/diagrams/views.hpp"

#include "kernels/base/error.hpp"
#include "visualizer/diagrams/banks_view.hpp"
#include "visualizer/diagrams/code_view.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/memory_view.hpp"
#include "visualizer/diagrams/speed_view.hpp"
#include "visualizer/diagrams/threads_view.hpp"
#include "visualizer/diagrams/timeline_view.hpp"
#include "visualizer/diagrams/timing_view.hpp"
#include "visualizer/diagrams/tree.hpp"
#include "visualizer/diagrams/warps_view.hpp"

namespace warpwalk::diagrams {

Drawing draw_view(ViewKind kind, const ViewInput& input, const ViewSources& sources) {
  const std::optional<EstimateChoice> choice =
      sources.estimates != nullptr
          ? choose_estimate(*sources.estimates, input.replay, input.step, input.selection)
          : std::nullopt;
  if (input.replay.steps().empty() && kind != ViewKind::timeline && !shows_estimate(kind)) {
    return draw_message(input.style, input.frame,
                        "This run holds no launch, so it has no threads to show. The Timeline has the "
                        "program's calls.");
  }
  const std::uint32_t launch = input.replay.steps().empty() ? 0 : input.launch_index();
  switch (kind) {
    case ViewKind::threads:
      return draw_threads(input, sources.run.summaries.at(launch), sources.run.work.at(launch));
    case ViewKind::memory:
      return draw_memory(input, sources.run.summaries.at(launch), sources.run.skipped.at(launch));
    case ViewKind::tree:
      require(sources.forest != nullptr, "the tree is drawn with no forest");
      return draw_tree(input, *sources.forest);
    case ViewKind::warps: return draw_warps(input, sources.run.warp_indexes.at(launch));
    case ViewKind::banks: return draw_banks(input, sources.run.warp_indexes.at(launch));
    case ViewKind::timeline: return draw_timeline(input, sources.run.outline);
    case ViewKind::timing: return draw_timing_view(input, sources.timing, choice);
    case ViewKind::speed:
      return choice ? draw_speed(input, sources, *choice) : draw_no_estimate(input, sources);
    case ViewKind::code: return choice ? draw_code(input, *choice) : draw_no_estimate(input, sources);
  }
  internal_error("a view of no kind");
}

}  // namespace warpwalk::diagrams
