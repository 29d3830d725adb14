#include "tests/visualizer/diagrams/staged_run.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>

#include "kernels/system/disk.hpp"
#include "kernels/trace/trace_file.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "visualizer/diagrams/cell_refs.hpp"

namespace warpwalk::tests {

StagedRun::StagedRun(Trace trace)
    : run(diagrams::load_run(std::make_shared<const Trace>(std::move(trace)), 0, [] { return false; })) {}

std::uint32_t StagedRun::first_visit(std::uint32_t line) const {
  const std::vector<replay::Step>& steps = replay().steps();
  return static_cast<std::uint32_t>(std::ranges::find(steps, Place{0, line}, &replay::Step::place) -
                                    steps.begin());
}

replay::CellRef StagedRun::cell(const std::string& array, std::int64_t element) const {
  for (const unsigned region : named_regions(replay(), 0)) {
    const Array& each = array_in(replay(), 0, region);
    if (each.name == array) return diagrams::elements_ref(each, {region}, element);
  }
  throw std::invalid_argument("the kernel has no array called " + array);
}

StagedRun& StagedRun::at_line(std::uint32_t line, int visit) {
  for (step = 1; run->replay.steps().at(step).place.line != line || visit-- > 0;) ++step;
  return *this;
}

diagrams::Drawing StagedRun::draw(ViewKind kind, std::uint32_t at, diagrams::Size size) const {
  return diagrams::draw_view(kind, {run->replay, at, size, selection, test_style(), findings},
                             {*run, run->forest.get(), timing, &estimates, beside});
}

std::string prose_of(const diagrams::Drawing& drawing) {
  std::string prose;
  for (const std::string& text : texts_of(drawing)) prose += text + " ";
  return prose;
}

const diagrams::Hit& hit_about(const diagrams::Drawing& drawing, std::string_view beginning) {
  for (const diagrams::Hit& hit : drawing.hits) {
    if (hit.tooltip.starts_with(beginning)) return hit;
  }
  throw std::invalid_argument("no tooltip begins with " + std::string(beginning));
}

std::vector<diagrams::Hit> hits_of(const diagrams::Drawing& drawing, const replay::CellRef& cell) {
  std::vector<diagrams::Hit> hits;
  std::ranges::copy_if(drawing.hits, std::back_inserter(hits),
                       [&](const diagrams::Hit& hit) { return hit.cell == cell; });
  return hits;
}

Trace gpu_sum_trace() {
  return load_trace("tests/kernels/devices/gpu_traces/catalog_two_pass_sum.4.wwt", system::disk());
}

}  // namespace warpwalk::tests
