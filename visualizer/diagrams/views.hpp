// The views by name, for the window and the exporters alike.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "visualizer/diagrams/loaded_run.hpp"
#include "visualizer/diagrams/view.hpp"

namespace warpwalk {

struct Timing;

enum class ViewKind : std::uint8_t { threads, memory, tree, warps, banks, timeline, timing };

// By ViewKind.
constexpr auto tab_names =
    std::to_array<std::string_view>({"threads", "memory", "tree", "warps", "banks", "timeline", "timing"});

std::optional<ViewKind> view_named(std::string_view name);

// To open on, where nothing says otherwise.
inline ViewKind first_view(const Trace& trace) { return trace.host ? ViewKind::timeline : ViewKind::threads; }

struct ViewSources {
  const LoadedRun& run;
  const Forest* forest = nullptr;  // Of the selected block. Only the tree needs it.
  const Timing* timing = nullptr;  // Null if there is none.
};

Drawing draw_view(ViewKind kind, const ViewInput& input, const ViewSources& sources);

}  // namespace warpwalk
