// A loaded run with the choices that a window would hold, for tests that draw its views.
#pragma once

#include <memory>
#include <string_view>

#include "visualizer/diagrams/views.hpp"

namespace warpwalk {

struct StagedRun {
  explicit StagedRun(Trace trace);

  // Goes to the `visit`th step on a line, from 0.
  StagedRun& at_line(std::uint32_t line, int visit = 0);
  [[nodiscard]] Drawing draw(ViewKind kind) const;

  std::shared_ptr<const LoadedRun> run;
  std::uint32_t step = 0;
  Selection selection;
  Size frame{570, 440};
  const Timing* timing = nullptr;
};

// The texts joined by spaces, so that a sentence is found wherever its lines break.
std::string prose_of(const Drawing& drawing);

// The first whose tooltip begins so. Throws if there is none.
const Hit& hit_about(const Drawing& drawing, std::string_view beginning);

// A GPU's run of the catalog's two-pass sum, whose first launch has 141 blocks.
Trace gpu_sum_trace();

}  // namespace warpwalk
