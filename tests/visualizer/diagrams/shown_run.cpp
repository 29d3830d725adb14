#include "tests/visualizer/diagrams/shown_run.hpp"

#include <algorithm>
#include <iterator>

#include "kernels/base/error.hpp"
#include "tests/visualizer/diagrams/layout_checks.hpp"
#include "visualizer/diagrams/cell_refs.hpp"

namespace warpwalk {

ShownRun::ShownRun(const std::string& source, Dim3 grid, Dim3 block,
                   const std::vector<TestArgument>& arguments, const RunOptions& options)
    : run_(load_run(std::make_shared<const Trace>(trace_source(source, grid, block, arguments, 0, options)),
                    0, [] { return false; })) {
  findings = run_->report.findings;
}

std::uint32_t ShownRun::first_visit(std::uint32_t line) const {
  const std::vector<Step>& steps = replay().steps();
  return static_cast<std::uint32_t>(std::ranges::find(steps, Place{0, line}, &Step::place) - steps.begin());
}

CellRef ShownRun::cell(const std::string& array, std::int64_t element) const {
  for (const unsigned region : named_regions(replay(), 0)) {
    const Array& each = array_in(replay(), 0, region);
    if (each.name == array) return elements_ref(each, {region}, element);
  }
  internal_error("the kernel has no array of that name");
}

Drawing ShownRun::draw(ViewKind kind, std::uint32_t step, Size frame) const {
  return draw_view(kind, {replay(), step, frame, selection, test_style(), findings},
                   {*run_, run_->forest.get()});
}

std::vector<Hit> hits_of(const Drawing& drawing, const CellRef& cell) {
  std::vector<Hit> hits;
  std::ranges::copy_if(drawing.hits, std::back_inserter(hits),
                       [&](const Hit& hit) { return hit.cell == cell; });
  return hits;
}

}  // namespace warpwalk
