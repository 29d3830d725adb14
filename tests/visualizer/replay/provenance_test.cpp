#include "visualizer/replay/provenance.hpp"

#include <gmock/gmock.h>

#include "tests/visualizer/replay/replay_checks.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Origins {
 public:
  explicit Origins(Trace trace, const replay::FlowScope& scope = {})
      : replay(std::move(trace)), flow(build_flow(replay, scope)) {}

  [[nodiscard]] std::uint32_t last() const { return static_cast<std::uint32_t>(replay.steps().size() - 1); }

  [[nodiscard]] replay::CellRef cell(const std::string& array, std::uint32_t element,
                                     replay::ThreadId owner = {}, std::uint32_t size = 4) const {
    return {address_in(array_named(replay, array).region) + (Address{element} * size), size, owner};
  }

  [[nodiscard]] replay::Provenance at_end(const replay::CellRef& wanted) const {
    return provenance_of(replay, flow, last(), wanted);
  }

  replay::Replay replay;
  replay::Flow flow;
};

std::vector<std::string> sources_of(const replay::Provenance& provenance) {
  std::vector<std::string> texts;
  texts.reserve(provenance.sources.size());
  for (const replay::HeldValue& source : provenance.sources)
    texts.push_back(std::string(role_text(source.role)) + " " + source.text);
  return texts;
}

TEST(Provenance, GoesDownATreeOneRoundAtATime) {
  const Origins run(trace_sample("tree_of_8"));
  replay::Provenance value = run.at_end(run.cell("total", 0));
  EXPECT_EQ(value.value.text, "total[0] = 25");
  EXPECT_EQ(value.description, "Thread 0 wrote it on line 13.");
  EXPECT_EQ(value.ending, "In the end it comes from `x[0]` to `x[7]`.");
  EXPECT_EQ(value.inputs.size(), 8);
  ASSERT_THAT(sources_of(value), ElementsAre("from cell[0] = 25"));

  value = provenance_of(run.replay, run.flow, value.sources[0].node);
  EXPECT_EQ(value.description, "Thread 0 wrote it on line 9, in the iteration with gap 1.");
  ASSERT_THAT(sources_of(value), ElementsAre("from cell[0] = 20", "from cell[1] = 5"));
  EXPECT_EQ(value.sources[1].step, step_on(run.replay, "+=", 1));
}

TEST(Provenance, IsOfTheValueAtTheStepAndInTheBlock) {
  const Origins run(trace_sample("trees_of_128"));
  const replay::CellRef cell = run.cell("cell", 1, {1, 0});
  EXPECT_EQ(provenance_of(run.replay, run.flow, 0, cell).description,
            "Nothing wrote it. It may hold anything.");
  const replay::Provenance loaded =
      provenance_of(run.replay, run.flow, step_on(run.replay, "cell[t] = x"), cell);
  EXPECT_THAT(sources_of(loaded), ElementsAre("from x[129] = 129"));
  EXPECT_EQ(run.at_end(run.cell("x", 3)).description, "The host gave it this value.");
}

TEST(Provenance, EndsAtTheCellThatNothingWrote) {
  const Origins run(trace_source("__global__ void k(int* x, int* y) { y[0] = x[2] + 1; y[1] = 5; }", {1}, {1},
                                 {unwritten(4), zeros(2)}));
  const replay::Provenance value = run.at_end(run.cell("y", 0));
  EXPECT_EQ(value.ending, "It depends on `x[2]`, which nothing wrote.");
  ASSERT_EQ(value.unwritten.size(), 1);
  EXPECT_EQ(value.unwritten[0].address, run.cell("x", 2).address);
  EXPECT_THAT(run.at_end(run.cell("y", 1)).ending, HasSubstr("constants"));
  EXPECT_THAT(run.at_end(run.cell("y", 2)).description, HasSubstr("out of bounds"));
}

TEST(Provenance, TellsIndexesAndConditionsFromValues) {
  const Origins run(trace_source("__global__ void k(int* x, int* y) { if (x[0] < 1) y[0] = x[x[2] + 1]; }",
                                 {1}, {1}, {counting(4), zeros(1)}));
  EXPECT_THAT(sources_of(run.at_end(run.cell("y", 0))),
              ElementsAre("from x[3] = 3", "decided by x[0] = 0", "indexed by x[2] = 2"));
}

TEST(Provenance, FollowsAThreadsOwnArray) {
  const Origins run(trace_sample("mixed_memory", {{1}, {8}, {counting(8), zeros(8), zeros(16)}}));
  const replay::Provenance value =
      provenance_of(run.replay, run.flow, step_on(run.replay, "int kept"), run.cell("own", 1, {0, 3}));
  EXPECT_EQ(value.value.text, "own[1] = 3");
  EXPECT_THAT(sources_of(value), ElementsAre("from x[3] = 3"));
}

TEST(Provenance, CrossesLaunchesOrSaysWhereItStops) {
  const Origins run(trace_two_pass_sum(20, 8));
  const replay::CellRef total = run.cell("total", 0, {}, 8);
  EXPECT_EQ(run.at_end(total).ending, "In the end it comes from `x[0]` to `x[19]`.");
  const replay::Provenance near =
      provenance_of(run.replay, *flow_around(run.replay, run.last(), total), run.last(), total);
  EXPECT_EQ(near.value.text, "total[0] = 190");
  EXPECT_THAT(near.ending, HasSubstr("The data flow stops at `partial[0]` to `partial[2]`"));
}

TEST(Provenance, DoesNotTakeAnOldWriteForOneThatTheFlowLacks) {
  const Origins run(
      trace_source(
          "__global__ void k(int* x) {\n if (blockIdx.x == 0) x[0] = 1;\n if (blockIdx.x == 1) x[0] = 2;\n}",
          {2}, {1}, {zeros(1)}),
      {0, 0});
  const replay::Provenance value = run.at_end(run.cell("x", 0));
  EXPECT_EQ(value.value.text, "x[0] = 2");
  EXPECT_THAT(value.description, HasSubstr("cannot be followed"));
  EXPECT_THAT(value.sources, IsEmpty());
}

}  // namespace
}  // namespace warpwalk::tests
