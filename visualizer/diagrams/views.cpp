#include "visualizer/diagrams/views.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"
#include "visualizer/diagrams/memory_view.hpp"
#include "visualizer/diagrams/threads_view.hpp"
#include "visualizer/diagrams/tree.hpp"

namespace warpwalk {

std::optional<ViewKind> view_named(std::string_view name) {
  const auto* found = std::ranges::find(tab_names, name);
  if (found == tab_names.end()) return std::nullopt;
  return static_cast<ViewKind>(found - tab_names.begin());
}

Drawing draw_view(ViewKind kind, const ViewInput& input, const ViewSources& sources) {
  const std::uint32_t launch = input.replay.steps().at(input.step).launch;
  switch (kind) {
    case ViewKind::threads:
      return draw_threads(input, sources.run.digests.at(launch), sources.run.work.at(launch));
    case ViewKind::memory:
      return draw_memory(input, sources.run.digests.at(launch), sources.run.skipped.at(launch));
    case ViewKind::tree:
      require(sources.forest != nullptr, "the tree is drawn with no forest");
      return draw_tree(input, *sources.forest);
  }
  internal_error("a view of no kind");
}

}  // namespace warpwalk
