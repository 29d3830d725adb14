#include "kernels/timing/program_timing.hpp"

#include <gmock/gmock.h>

#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/native/native_platform.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* program = "tests/kernels/timing/fixtures/launches.cu";

auto is_run(const std::string& label, const std::string& size, std::uint32_t samples) {
  return AllOf(testing::Field(&results::TimedRun::label, label),
               testing::Field(&results::TimedRun::size, testing::StartsWith(size)),
               testing::Field(&results::TimedRun::samples, samples));
}

auto are_the_programs_runs(std::uint32_t repeats) {
  return ElementsAre(is_run("spin<1>", "2 blocks of 32 threads, after a first launch of", repeats - 1),
                     is_run("spin<1>", "2 x 3 blocks of 32 threads, 16 shared bytes, its only launch", 1),
                     is_run("spin<2>", "1 block of 1 thread, after", 2));
}

TEST(ProgramTiming, EveryLaunchIsTimedInItsOwnStream) {
  const programs::BuiltProgram built =
      programs::build_for_timing({{program, "tests/kernels/timing/fixtures/mock_runtime.cpp"}}, 75);
  const programs::ProgramTimes times = time_launches(built, {.arguments = {"10000", "reset"}});
  EXPECT_EQ(times.exit_status, 3);
  const std::vector<results::TimedRun> runs = timing::runs_of(times);
  ASSERT_THAT(runs, are_the_programs_runs(10000));
  EXPECT_THAT(runs[0].size, testing::EndsWith("90.0 us"));
  EXPECT_DOUBLE_EQ(runs[0].fastest_ms, 0.004);
  EXPECT_DOUBLE_EQ(runs[0].slowest_ms, 0.004);
  EXPECT_DOUBLE_EQ(runs[1].median_ms, 0.4);
  EXPECT_DOUBLE_EQ(runs[2].median_ms, 0.007);

  EXPECT_THAT([&] { time_launches(built, {.arguments = {"1", "abort"}}); },
              ThrowsMessage<InputError>(HasSubstr("not timed, because its optimised build crashed")));
}

TEST(ProgramTiming, AProgramWithAnErrorIsTimedOnlyByForce) {
  const spec::Request request{.input = "overrun.cu", .device = devices::DeviceChoice::cpu, .source_text = R"(
      __global__ void k(int* x) { x[1] = 1; }
      int main() { int* x; cudaMalloc(&x, 4); k<<<1, 1>>>(x); })"};
  launch::Runner runner{native::native_platform()};
  launch::Remarks remarks;
  const results::TimingOutcome refused =
      timing::measure_program(request, runner, {.architecture = 75}, remarks, {});
  EXPECT_TRUE(refused.faulty && !refused.timing);
  EXPECT_THAT([&] { timing::time_program(request, runner, remarks, {}); },
              ThrowsMessage<InputError>(HasSubstr("needs an NVIDIA GPU")));
  if (gpu::find_gpu().gpu) return;
  // It gets as far as the real runtime, which finds no GPU.
  EXPECT_THAT(
      [&] { timing::measure_program(request, runner, {.architecture = 75}, remarks, {.forced = true}); },
      ThrowsMessage<InputError>(HasSubstr("its optimised build met cudaError")));
}

TEST(ProgramTiming, OnAGpuALongerKernelTakesLonger) {
  const gpu::GpuSearch search = gpu::find_gpu();
  if (!search.gpu) GTEST_SKIP() << "needs a GPU: " << search.problem.text();
  launch::Runner runner{native::native_platform()};
  launch::Remarks remarks;
  const results::TimingOutcome outcome =
      timing::time_program({.input = program, .program_arguments = {"50"}}, runner, remarks, {});
  ASSERT_TRUE(outcome.timing);
  EXPECT_EQ(outcome.timing->device, search.gpu->name);
  ASSERT_THAT(outcome.timing->runs, are_the_programs_runs(50));
  EXPECT_GT(outcome.timing->runs[0].median_ms, 0);
  EXPECT_GT(outcome.timing->runs[1].median_ms, outcome.timing->runs[0].median_ms);

  // Past the events that it keeps, and over a reset.
  const programs::BuiltProgram built = programs::build_for_timing({{program}}, search.gpu->architecture);
  EXPECT_THAT(timing::runs_of(time_launches(built, {.arguments = {"5000", "reset"}})),
              are_the_programs_runs(5000));
}

}  // namespace
}  // namespace warpwalk::tests
