#include "tests/visualizer/diagrams/staged_run.hpp"

#include <stdexcept>

#include "kernels/trace/trace_file.hpp"
#include "tests/visualizer/diagrams/layout_checks.hpp"

namespace warpwalk {

StagedRun::StagedRun(Trace trace)
    : run(load_run(std::make_shared<const Trace>(std::move(trace)), 0, [] { return false; })) {}

StagedRun& StagedRun::at_line(std::uint32_t line, int visit) {
  for (step = 1; run->replay.steps().at(step).place.line != line || visit-- > 0;) ++step;
  return *this;
}

Drawing StagedRun::draw(ViewKind kind) const {
  return draw_view(kind, {run->replay, step, frame, selection, test_style(), run->report.findings},
                   {*run, run->forest.get(), timing});
}

std::string prose_of(const Drawing& drawing) {
  std::string prose;
  for (const std::string& text : texts_of(drawing)) prose += text + " ";
  return prose;
}

const Hit& hit_about(const Drawing& drawing, std::string_view beginning) {
  for (const Hit& hit : drawing.hits) {
    if (hit.tooltip.starts_with(beginning)) return hit;
  }
  throw std::invalid_argument("no tooltip begins with " + std::string(beginning));
}

Trace gpu_sum_trace() { return load_trace("tests/differential/gpu_traces/catalog_two_pass_sum.4.wwt"); }

}  // namespace warpwalk
