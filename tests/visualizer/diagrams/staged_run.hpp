// A loaded run with the choices that a window would hold, for tests that draw its views.
#pragma once

#include <memory>
#include <string_view>

#include "visualizer/diagrams/views.hpp"

namespace warpwalk::tests {

struct StagedRun {
  explicit StagedRun(Trace trace);

  [[nodiscard]] const replay::Replay& replay() const { return run->replay; }
  [[nodiscard]] std::uint32_t first_visit(std::uint32_t line) const;
  [[nodiscard]] std::uint32_t end() const { return replay().end_step(0); }

  // Of block 0, if the array is shared.
  [[nodiscard]] replay::CellRef cell(const std::string& array, std::int64_t element) const;

  // Goes to the `visit`th step on a line, from 0.
  StagedRun& at_line(std::uint32_t line, int visit = 0);
  [[nodiscard]] diagrams::Drawing draw(ViewKind kind) const { return draw(kind, step, frame); }
  [[nodiscard]] diagrams::Drawing draw(ViewKind kind, std::uint32_t at,
                                       diagrams::Size size = {700, 500}) const;

  std::shared_ptr<const diagrams::LoadedRun> run;
  std::uint32_t step = 0;
  diagrams::Selection selection;
  diagrams::Size frame{570, 440};
  const results::Timing* timing = nullptr;
  findings::Findings findings = run->report.findings;
  diagrams::Estimates estimates;
  std::optional<diagrams::EstimateChoice> beside;
};

// The texts joined by spaces, so that a sentence is found wherever its lines break.
std::string prose_of(const diagrams::Drawing& drawing);

// The first whose tooltip begins so. Throws if there is none.
const diagrams::Hit& hit_about(const diagrams::Drawing& drawing, std::string_view beginning);

// In the order drawn.
std::vector<diagrams::Hit> hits_of(const diagrams::Drawing& drawing, const replay::CellRef& cell);

// A GPU's run of the catalog's two-pass sum, whose first launch has 141 blocks.
Trace gpu_sum_trace();

}  // namespace warpwalk::tests
