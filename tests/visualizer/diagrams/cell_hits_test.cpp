// Cells answer the mouse, and the selected one is in sight.

#include <gmock/gmock.h>

#include "tests/support/run_source.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::StartsWith;

constexpr const char* fold_one_block = R"(__global__ void fold(const int* x, int* sum) {
  __shared__ int cell[256];
  const int t = threadIdx.x;
  cell[t] = x[t + 1];
  for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (t < gap)
      cell[t] += cell[t + gap];
  }
  if (t == 0) *sum = cell[0];
})";

auto says(const char* start) { return Field(&diagrams::Hit::tooltip, StartsWith(start)); }

TEST(CellHits, NameTheirBytesInsideTheArrayAndOutside) {
  const StagedRun run(trace_source(fold_one_block, {1}, {4}, {counting(4), zeros(1)}));
  const diagrams::Drawing memory = run.draw(ViewKind::memory, run.end());
  EXPECT_THAT(hits_of(memory, run.cell("cell", 1)), ElementsAre(says("cell[1] = 2")));
  EXPECT_THAT(hits_of(memory, run.cell("x", 4)), ElementsAre(says("x[4] is out of bounds")));
  EXPECT_THAT(hits_of(run.draw(ViewKind::threads, run.end()), run.cell("x", 0)), ElementsAre(says("x[0]")));
}

TEST(CellHits, InTheTreeSayWhenTheCellHeldThatValue) {
  const StagedRun run(trace_source(fold_one_block, {1}, {4}, {counting(5), zeros(1)}));
  std::vector<Bits> values;
  for (const diagrams::Hit& hit : hits_of(run.draw(ViewKind::tree, run.end()), run.cell("cell", 1)))
    values.push_back(cell_at(run.replay(), hit.step.value(), 0, hit.cell->address, hit.cell->size)->bits);
  EXPECT_THAT(values, ElementsAre(2, 6, 6));
}

TEST(CellHits, TheSelectedCellIsBroughtIntoSight) {
  StagedRun run(trace_source(fold_one_block, {1}, {256}, {counting(5000), zeros(1)}));
  for (const auto& [kind, cell] :
       {std::pair(ViewKind::memory, run.cell("x", 4321)), std::pair(ViewKind::memory, run.cell("cell", 201)),
        std::pair(ViewKind::tree, run.cell("cell", 201))}) {
    run.selection.cell.reset();
    EXPECT_THAT(hits_of(run.draw(kind, run.end(), diagrams::least_frame), cell), IsEmpty());
    run.selection.cell = cell;
    const diagrams::Drawing drawing = run.draw(kind, run.end(), diagrams::least_frame);
    EXPECT_THAT(drawing.hits, Contains(Field(&diagrams::Hit::cell, cell)));
    EXPECT_THAT(layout_faults(drawing), IsEmpty());
  }
}

}  // namespace
}  // namespace warpwalk::tests
