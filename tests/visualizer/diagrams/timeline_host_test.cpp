// The Timeline, caption and source of whole programs.

#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/run_source.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "tests/visualizer/diagrams/staged_run.hpp"
#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/diagrams/source_listing.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Kind = HostCallKind;

constexpr MemoryRange on_host{.offset = 4096, .size = 16};
constexpr MemoryRange on_device{MemoryKind::device, 0, 0, 16};

// One real launch, with calls on the lines of a second file.
struct Program {
  Program() {
    trace.files.push_back({"main.cu", "one();\ntwo();\nthree();\nfour();\nfive();\nsix();\nseven();\n"});
    trace.host.emplace();
    add(1, {.kind = Kind::allocate, .function = "cudaMalloc", .target = on_device});
  }

  void add(std::uint32_t line, HostCall call) {
    call.place = {1, line};
    call.site = line;
    trace.host->calls.push_back(std::move(call));
  }

  void add_launch(std::uint32_t line, std::uint32_t launch, std::uint32_t stream = 0) {
    add(line, {.kind = Kind::launch,
               .function = "cudaLaunchKernel",
               .text = "fill",
               .stream = stream,
               .launch = launch,
               .arrays = {0},
               .block = {4}});
  }

  Trace trace =
      trace_source("__global__ void fill(int* x) {\n  x[threadIdx.x] = 1;\n}", {1}, {4}, {zeros(4)});
};

// Each round copies in, launches and copies out. Only the first launch is kept.
Trace pipeline(std::uint32_t rounds, std::uint32_t streams) {
  Program program;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const std::uint32_t stream = streams == 0 ? 0 : 1 + (round % streams);
    program.add(2, {.kind = Kind::copy,
                    .function = "cudaMemcpy",
                    .stream = stream,
                    .target = on_device,
                    .source = on_host});
    program.add_launch(3, round == 0 ? 0 : no_index, stream);
    program.add(4, {.kind = Kind::check_error, .function = "cudaGetLastError"});
    program.add(5, {.kind = Kind::copy,
                    .function = "cudaMemcpy",
                    .stream = stream,
                    .target = on_host,
                    .source = on_device});
  }
  program.add(6, {.kind = Kind::wait_for_device, .function = "cudaDeviceSynchronize"});
  program.add(7, {.kind = Kind::free, .function = "cudaFree", .target = on_device});
  return std::move(program.trace);
}

Trace with_an_invalid_launch_alone() {
  Program program;
  program.trace.launches.clear();
  program.add(3, {.kind = Kind::launch,
                  .function = "cudaLaunchKernel",
                  .error = "cudaErrorInvalidValue",
                  .misuse = Misuse::invalid_launch,
                  .detail = "a block has at most 1024 threads",
                  .text = "fill",
                  .block = {2048}});
  program.trace.host->ending = {EndingKind::crashed, SIGSEGV, {1, 5}};
  return std::move(program.trace);
}

Trace with_every_kind_of_call() {
  Program program;
  program.add_launch(2, 0);
  for (std::uint32_t kind = 0; kind <= static_cast<std::uint32_t>(Kind::reset); ++kind) {
    program.add(7, {.kind = static_cast<Kind>(kind),
                    .function = "cudaSomething",
                    .text = std::string(90, 'k'),
                    .stream = kind % 3,
                    .event = 1,
                    .target = on_device,
                    .source = on_device,
                    .calls_left_out_before = kind == 4 ? 12345U : 0});
    program.trace.host->calls.back().site = 10 + kind;
  }
  return std::move(program.trace);
}

TEST(ProgramTimeline, TellsEachCallInOrderAndLeadsToItsLineOrLaunch) {
  const StagedRun staged(pipeline(1, 0));
  const diagrams::Drawing drawing = staged.draw(ViewKind::timeline);
  EXPECT_THAT(
      prose_of(drawing),
      AllOf(HasSubstr("in call order, not timed"),
            HasSubstr("1 allocate x (16 bytes) 2 copy in x (16 bytes) 3 launch fill<<<1, 4>>> 5 copy out x "
                      "(16 bytes) 6 wait for the device 7 free x exit status 0")));
  EXPECT_EQ(hit_about(drawing, "cudaFree").line, (Place{1, 7}));
  EXPECT_EQ(hit_about(drawing, "cudaFree").call, 6);
  EXPECT_EQ(hit_about(drawing, "cudaFree").step, std::nullopt);
  EXPECT_EQ(hit_about(drawing, "cudaLaunchKernel").step, 0);
}

TEST(ProgramTimeline, FoldsALoopOfAnyLengthAndSaysWhatWasLeftOut) {
  StagedRun staged(pipeline(50000, 0));
  staged.frame = {700, 400};
  EXPECT_EQ(staged.run->outline.host.rows.size(), 7);
  EXPECT_THAT(prose_of(staged.draw(ViewKind::timeline)),
              HasSubstr("copy in x (16 bytes) × 50,000 3 launch fill<<<1, 4>>> × 50,000, 49,999 left out"));
}

TEST(ProgramTimeline, GivesEachStreamALineAndTheRestOneMore) {
  const StagedRun four(pipeline(40, 4));
  EXPECT_EQ(four.run->outline.host.rows.size(), 4 + (4 * 3));
  EXPECT_EQ(four.run->outline.host.rows.at(2 + (2 * 3)).lane, 2);
  EXPECT_THAT(prose_of(four.draw(ViewKind::timeline)), AllOf(HasSubstr("4 3 2 1 Stream"), HasSubstr("× 10")));
  const StagedRun many(pipeline(500, 500));
  EXPECT_EQ(many.run->outline.host.rows.size(), 4 + (diagrams::most_lanes * 3));
  EXPECT_THAT(tooltips_of(many.draw(ViewKind::timeline)), Contains("Stream 6 and 494 more"));
}

TEST(ProgramTimeline, TurnsToTheSelectedCallAndMarksItsFinding) {
  StagedRun staged(pipeline(40, 4));
  const findings::Findings findings{{.kind = findings::FindingKind::leak,
                                     .places = {{1, 7}},
                                     .what = "Here.",
                                     .launch = no_index,
                                     .step = no_index,
                                     .calls = {162}}};
  const auto draw = [&] {
    return diagrams::draw_view(
        ViewKind::timeline,
        {staged.run->replay, 0, diagrams::least_frame, staged.selection, test_style(), findings},
        {*staged.run});
  };
  EXPECT_THAT(texts_of(draw()), AllOf(Not(Contains("free")), Contains("leak, line 7")));
  staged.selection.call = 162;
  const diagrams::Drawing drawing = draw();
  EXPECT_TRUE(hit_about(drawing, "cudaFree").rect.contains(hit_about(drawing, "leak: Here.").rect.centre()));
}

TEST(ProgramTimeline, IsTidyOnEveryPage) {
  for (const Trace& trace : {pipeline(1, 0), pipeline(2, 2), pipeline(1000, 3), pipeline(200, 200),
                             with_an_invalid_launch_alone(), with_every_kind_of_call()}) {
    StagedRun staged(trace);
    for (const diagrams::Size frame : {diagrams::least_frame, diagrams::Size{601, 443},
                                       diagrams::Size{1213, 391}, diagrams::Size{900, 900}}) {
      for (std::uint64_t page = 0; page < 3; ++page) {
        staged.frame = frame;
        staged.selection.pages["calls"] = page;
        EXPECT_THAT(layout_faults(staged.draw(ViewKind::timeline)), IsEmpty())
            << trace.host->calls.size() << " calls in " << frame.width << "x" << frame.height;
      }
    }
  }
}

TEST(AProgramWithNoLaunch, HasATimelineACaptionAndItsSource) {
  StagedRun staged(with_an_invalid_launch_alone());
  EXPECT_EQ(staged.run->outline.host.first_trouble, 1);
  EXPECT_THAT(prose_of(staged.draw(ViewKind::timeline)),
              AllOf(HasSubstr("launch fill<<<1, 2048>>> cudaErrorInvalidValue"),
                    HasSubstr("5 crash a segmentation fault")));
  for (const ViewKind view :
       {ViewKind::threads, ViewKind::memory, ViewKind::tree, ViewKind::warps, ViewKind::banks})
    EXPECT_THAT(prose_of(staged.draw(view)), HasSubstr("no launch"));

  staged.selection.call = 2;
  const diagrams::ViewInput input{staged.run->replay, 0, {600, 200}, staged.selection, test_style()};
  EXPECT_THAT(prose_of(draw_caption(input)), HasSubstr("crashed at line 5 of main.cu"));
  diagrams::Listing listing = make_listing(test_style(), staged.run->replay.trace().files[1].text, 600);
  listing.file = 1;
  const diagrams::Drawing source = draw_listing(input, listing, 0);
  EXPECT_EQ(
      std::get<diagrams::Box>(*std::ranges::find_if(source.shapes,
                                                    [](const diagrams::Shape& shape) {
                                                      return std::holds_alternative<diagrams::Box>(shape);
                                                    }))
          .rect.y,
      listing.top_of(5));
}

}  // namespace
}  // namespace warpwalk::tests
