// A whole program runs as it would natively, and its trace tells what it did.
#include <csignal>

#include "kernels/trace/library_kernel.hpp"
#include "tests/kernels/programs/programs.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

using Program = ProgramTest;

double float_in(const Contents& contents, std::uint64_t index) {
  return to_double(Scalar::f32, read_bits(contents.bytes, index * 4, 4));
}

TEST_P(Program, PrintsWhatANativeBuildPrintsAndNotesEachMisuse) {
  const Trace trace = trace_of("api.cu", {});
  EXPECT_EQ(trace.host->output, system::read_file("tests/programs/api.txt"));
  EXPECT_EQ(call_at(trace, "cudaMemcpy(d + 1, host, 32").misuse, Misuse::overrun);
  EXPECT_EQ(call_at(trace, "cudaMemcpy(back, d, 32, cudaMemcpyHostToDevice").misuse, Misuse::wrong_direction);
  EXPECT_EQ(call_at(trace, "cudaMemset(back").misuse, Misuse::host_pointer);
  EXPECT_EQ(call_at(trace, "cudaEventRecord(nullptr").misuse, Misuse::bad_handle);
  EXPECT_EQ(call_at(trace, "nothing<<<1, 2048").detail, "CUDA allows a block 1 to 1024 threads, not 2048");
  EXPECT_EQ(call_at(trace, "cudaMemset2D(rows, 8").detail, "a row is wider than its pitch");
  EXPECT_EQ(call_at(trace, "twice<<<1, 8, 0, stream").stream, 1U);
  EXPECT_THAT(trace.arrays.at(call_at(trace, "cudaMallocPitch").target.array).extents, ElementsAre(2, 512));
  EXPECT_THAT(trace.notices, Contains(HasSubstr("not its kernels' speed")));
}

TEST_P(Program, HearsWhatItsOptimisedKernelsNeed) {
  EXPECT_EQ(
      trace_of("resources.cu", {}).host->output,
      "light: few registers, 0 shared bytes, room for blocks of 1024, cudaSuccess, cudaErrorInvalidValue\n"
      "heavy: many registers, 0 shared bytes, room for no block of 1024, cudaSuccess, "
      "cudaErrorLaunchOutOfResources\n"
      "bounded: few registers, 0 shared bytes, room for blocks of 1024, cudaSuccess, cudaErrorInvalidValue\n"
      "never_reads: few registers, 0 shared bytes, room for blocks of 1024, cudaSuccess, "
      "cudaErrorInvalidValue\n"
      "fewer blocks beside a larger cache: 1\n");
}

TEST_P(Program, IsToldThatItsTimesMeanNothingOnlyIfItTimesALaunch) {
  const auto trace_with = [&](const std::string& clock) {
    return trace_of(programs::ProgramSources{{"clocks.cu"}, R"(#include <omp.h>
#include <sys/time.h>
#include <chrono>
__global__ void k() {}
void read(char which) {
  timeval now;
  if (which == 'c') clock();
  if (which == 'g') gettimeofday(&now, nullptr);
  if (which == 'o') omp_get_wtime();
  if (which == 's') (void)std::chrono::steady_clock::now();
}
int main(int, char** words) {
  cudaSetDevice(0);
  read(words[1][0]);
  k<<<1, 1>>>();
  cudaDeviceSynchronize();
  read(words[1][1]);
})"},
                    {.arguments = {clock}});
  };
  for (const std::string clock : {"cc", "gg", "oo", "ss"}) {
    const Trace trace = trace_with(clock);
    EXPECT_THAT(trace.notices, ElementsAre(HasSubstr("not its kernels' speed"))) << clock;
    EXPECT_TRUE(call_at(trace, "k<<<").follows_clock_reading) << clock;
    EXPECT_FALSE(call_at(trace, "cudaDeviceSynchronize").follows_clock_reading) << clock;
  }
  EXPECT_THAT(trace_with("c-").notices, testing::IsEmpty());
}

TEST_P(Program, KeepsTheHostsAccessesAsRunsAndOnlyWhileWorkIsUnfinished) {
  const Trace trace =
      trace_of(programs::ProgramSources{{"runs.cu"}, R"(__global__ void k(int* x) { x[0] = 1; }
int main() {
  int* x;
  cudaMallocManaged(&x, 4 << 16);
  for (int i = 0; i < 1 << 16; ++i) x[i] = i;
  k<<<1, 1>>>(x);
  for (int column = 1; column < 201; ++column)
    for (int row = 0; row < 256; ++row) x[256 * row + column] = 0;
  for (int i = 1; i < 1000; ++i) x[i * i % 251 * 256 + 201 + i % 53] = 0;
  cudaDeviceSynchronize();
  for (int i = 0; i < 1 << 16; ++i) x[i] = i;
})"});
  std::vector<MemoryRange> columns;
  for (const HostCall& call : trace.host->calls) {
    if (!is_host_code(call.kind)) continue;
    EXPECT_THAT(call.place.line, testing::AnyOf(8U, 9U));
    if (call.place.line == 8) columns.push_back(call.target);
  }
  EXPECT_THAT(columns, ElementsAre(MemoryRange{MemoryKind::managed, 0, 4, 4 * 199UL, 256, 1024},
                                   MemoryRange{MemoryKind::managed, 0, 4 * 200UL, 4, 256, 1024}));
  EXPECT_THAT(trace.notices, ElementsAre(HasSubstr("scattered accesses")));
}

TEST_P(Program, MayAskForADefaultStreamInEachThread) {
  const Trace trace = trace_of(programs::ProgramSources{{"threads.cu"},
                                                        R"(#include <thread>
__global__ void k() {}
int main() {
  int* x;
  cudaMalloc(&x, 4);
  k<<<1, 1>>>();
  cudaMemset(x, 0, 4);
  std::thread([] { k<<<2, 1>>>(); }).join();
  k<<<3, 1, 0, cudaStreamLegacy>>>();
})",
                                                        {"CUDA_API_PER_THREAD_DEFAULT_STREAM"}});
  EXPECT_EQ(call_at(trace, "k<<<1").stream, 1U);
  EXPECT_EQ(call_at(trace, "cudaMemset").stream, 1U);
  EXPECT_EQ(call_at(trace, "k<<<2").stream, 2U);
  EXPECT_EQ(call_at(trace, "k<<<3").stream, default_stream);
}

TEST_P(Program, IsRefusedRatherThanBlamedIfAKernelWaitsForTheHost) {
  const programs::ProgramSources sources{{"waits.cu"}, R"(__global__ void wait_for(volatile int* flag) {
  while (*flag == 0) continue;
}
int main(int count, char**) {
  int* flag;
  count == 1 ? cudaMallocHost(&flag, 4) : count == 2 ? cudaMalloc(&flag, 4) : cudaMallocManaged(&flag, 4);
  cudaMemset(flag, 0, 4);
  wait_for<<<1, 1>>>(flag);
  *flag = 1;
})"};
  EXPECT_THAT(
      [&] { trace_of(sources, {.step_limit = 1000}); },
      testing::ThrowsMessage<InputError>(HasSubstr("waits.cu:2: wait_for polls memory that the host")));
  EXPECT_THROW(trace_of(sources, {.arguments = {"in managed", "memory"}, .step_limit = 1000}), InputError);
  EXPECT_EQ(trace_of(sources, {.arguments = {"on the device"}, .step_limit = 1000}).host->ending.kind,
            EndingKind::stopped);
}

TEST_P(Program, HasItsCallsAtTheirLinesAndItsArraysByTheirParameters) {
  const Trace trace = trace_of("add.cu", {});
  EXPECT_EQ(trace.host->output, "sum = 276\n");
  EXPECT_THAT(trace.arrays, ElementsAre(Field(&Array::name, "x"), Field(&Array::name, "y")));
  EXPECT_EQ(trace.arrays[0].element.name, "float");
  EXPECT_EQ(float_in(trace.arrays[0].initial, 23), 23);
  std::vector<HostCallKind> kinds;
  kinds.reserve(trace.host->calls.size());
  for (const HostCall& call : trace.host->calls) kinds.push_back(call.kind);
  using enum HostCallKind;
  EXPECT_THAT(kinds, ElementsAre(allocate, allocate, copy, set, launch, copy, free, free));
  EXPECT_EQ(call_at(trace, "add<<<").launch, 0U);
  EXPECT_EQ(call_at(trace, "cudaMemcpyDeviceToHost").source, (MemoryRange{MemoryKind::device, 1, 0, 96}));
  EXPECT_THAT(text_at(trace, trace.kernels.at(0).declared), HasSubstr("void add("));
  EXPECT_EQ(trace.launches.at(0).blocks.size(), 3U);
  EXPECT_THAT(trace.notices, testing::IsEmpty());
}

TEST_P(Program, KeepsTheFirstAndLastOfARepeatedLaunch) {
  const Trace trace = trace_of("add.cu", {"24", "1000"});
  EXPECT_EQ(trace.host->output, "sum = 276000\n");
  ASSERT_EQ(trace.launches.size(), 6U);
  EXPECT_EQ(float_in(contents_after(trace, 1, 4), 1), 4);
  EXPECT_EQ(float_in(contents_before(trace, 1, 4), 1), 998);
  EXPECT_EQ(float_in(contents_after(trace, 1, 6), 1), 1000);
  EXPECT_THAT(trace.launches[4].updates, ElementsAre(Field(&ArrayUpdate::array, 1U)));
  EXPECT_EQ(std::ranges::count(trace.host->calls, HostCallKind::launch, &HostCall::kind), 1000);
  EXPECT_THAT(trace.notices, Contains(HasSubstr("All 1000 launches ran. The trace keeps 6")));
}

TEST_P(Program, RunsEveryBlockWithinASmallBudget) {
  constexpr std::uint64_t budget = 4U << 20;
  const Trace trace = trace_of("add.cu", {"400000", "2"}, {.budget = budget});
  EXPECT_EQ(trace.host->output, "sum = 39600000\n");
  const std::vector<RecordedBlock>& blocks = trace.launches.at(0).blocks;
  EXPECT_LT(blocks.size(), 20U);
  EXPECT_EQ(blocks.front().index, 0U);
  EXPECT_EQ(blocks.back().index, 1562U);
  EXPECT_EQ(float_in(contents_after(trace, 1, 2), 7), 14);
  EXPECT_LT(trace.arrays[0].initial.bytes.size(), budget / 64);
  EXPECT_THAT(trace.notices, Contains(HasSubstr("Every block of add ran")));
  EXPECT_THAT(trace.notices, Contains("The trace holds only the start of x, y."));
}

TEST_P(Program, MayHaveSeveralSourcesHeadersMacrosAndArguments) {
  const std::string folder = "tests/programs/parts/";
  const Trace trace = trace_of({{folder + "main.cpp", folder + "scale.cu", folder + "shift.cu"},
                                {},
                                {"FACTOR=(1,3)"},
                                {folder + "include"}},
                               {.arguments = {"a b"}});
  EXPECT_EQ(trace.host->output, "a b 109\n");
  EXPECT_EQ(trace.files.at(call_at(trace, "cudaDeviceSynchronize").place.file).name, folder + "shift.cu");
  const auto is_in_header = [&](const Site& site) {
    return trace.files[site.place.file].name == "arithmetic.cuh";
  };
  EXPECT_TRUE(std::ranges::any_of(trace.kernels.at(0).sites, is_in_header));
}

TEST_P(Program, HasALibrarysKernelAtTheLineThatCallsIt) {
  const Trace trace = trace_of(programs::ProgramSources{{"library.cu"}, R"(# 1 "/usr/library.h"
__global__ void library_kernel(int* d_out) { *d_out = 1; }
void library(int* out) { library_kernel<<<1, 1>>>(out); }
# 4 "library.cu"
__global__ void twice(int* count) { *count *= 2; }
int main() {
  int* p;
  cudaMalloc(&p, 4);
  library(p);
  twice<<<1, 1>>>(p);
})"});
  EXPECT_TRUE(is_library_kernel(trace.kernels.at(0)));
  EXPECT_FALSE(is_library_kernel(trace.kernels.at(1)));
  EXPECT_EQ(trace.kernels[0].sites.at(0).place.line, 8U);
  EXPECT_EQ(trace.arrays.at(0).name, "count");
}

TEST_P(Program, LeavesItsTraceHoweverItEnds) {
  const auto ending = [&](const std::string& how, const programs::ProgramOptions& options = {}) {
    const Trace trace = trace_of("endings.cu", {how}, options);
    EXPECT_EQ(read_bits(contents_after(trace, 0, 1).bytes, 12, 4), 3U) << how;
    EXPECT_THAT(trace.host->output, HasSubstr("so far")) << how;
    const Ending& end = trace.host->ending;
    EXPECT_EQ(trace.finished, end.kind != EndingKind::interrupted) << how;
    return std::tuple{end.kind, end.code, end.array,
                      std::string(end.place.line == 0 ? "" : text_at(trace, end.place))};
  };
  using testing::FieldsAre;
  using enum EndingKind;
  EXPECT_THAT(ending("exit"), FieldsAre(exited, 3, no_index, ""));
  EXPECT_THAT(ending("abort"), FieldsAre(crashed, SIGABRT, no_index, HasSubstr("abort()")));
  EXPECT_THAT(ending("touch"), FieldsAre(crashed, SIGSEGV, 0, HasSubstr("return data[1]")));
  EXPECT_THAT(ending("copy"), FieldsAre(crashed, SIGSEGV, no_index, HasSubstr("cudaMemcpy")));
  EXPECT_THAT(ending("interrupt"), FieldsAre(interrupted, 0, no_index, HasSubstr("\"interrupt\"")));
  EXPECT_THAT(ending("spin", {.step_limit = 1000}), FieldsAre(stopped, 0, no_index, HasSubstr("spin<<<")));
}

TEST_P(Program, ReportsProgressAndCanBeInterruptedInsideALaunch) {
  run::ProgramProgress seen;
  const auto interrupt = [&](const run::ProgramProgress& progress) {
    if (!progress.share_done || seen.share_done) return;
    seen = progress;
    ASSERT_EQ(std::raise(SIGINT), 0);
  };
  const Trace trace = trace_of("endings.cu", {"long"}, {.step_limit = 1U << 30, .on_progress = interrupt});
  EXPECT_EQ(seen.kernel, "count_up");
  EXPECT_EQ(seen.launches, 2U);
  EXPECT_EQ(trace.host->ending.kind, EndingKind::interrupted);
  EXPECT_TRUE(trace.launches.at(1).stopped);
  EXPECT_THAT(trace.launches[1].faults, testing::IsEmpty());
}

TEST_P(Program, EndsAtItsTimeLimit) {
  const Trace trace = trace_of("endings.cu", {"hang"}, {.time_limit_s = 1});
  EXPECT_EQ(trace.host->ending.kind, EndingKind::interrupted);
  EXPECT_THAT(trace.notices, Contains(HasSubstr("time limit of 1 s")));
}

TEST_P(Program, HearsOfEachFailedAssertAsFromCuda) {
  const std::string output = trace_of("endings.cu", {"assert"}).host->output;
  for (const char* thread : {"2", "3"}) {
    EXPECT_THAT(output,
                HasSubstr(fmt::format("endings.cu:11: void insist(int *): block: [0,0,0], thread: [{},0,0] "
                                      "Assertion `data[threadIdx.x] < 2` failed.\n",
                                      thread)));
  }
  EXPECT_THAT(output, HasSubstr("cudaErrorAssert"));
}

TEST_P(Program, HearsOfATrapAsFromCuda) {
  EXPECT_EQ(trace_of("endings.cu", {"trap"}).host->output, "so far, trapped, then cudaErrorLaunchFailure\n");
}

TEST_P(Program, IsSparedACopyPastTheEndOfAHostBuffer) {
  const Trace trace = trace_of("endings.cu", {"overrun"});
  const HostCall& copy = call_at(trace, "malloc(4)");
  EXPECT_THAT(std::tie(copy.misuse, copy.detail, copy.error), testing::FieldsAre(Misuse::overrun, "4", ""));
}

WARPWALK_TEST_ON_BOTH_DEVICES(Program);

TEST(ProgramProgress, SaysHowLongIsLeft) {
  EXPECT_EQ((run::ProgramProgress{9, 3, "multiply", 0.405, 11.2}.text()),
            "Launch 3 (multiply): 40%, about 12 s left");
  EXPECT_EQ((run::ProgramProgress{300, 1}.text()), "The program has run for 5 min, and made 1 launch");
}

}  // namespace
}  // namespace warpwalk::tests
