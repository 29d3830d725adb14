// What the CPU device says of a launch that ran out of time on a GPU.
#include "kernels/devices/second_opinion.hpp"

#include <gmock/gmock.h>

#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/run/launching.hpp"
#include "tests/support/run_source.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

run::Plan plan_with_lock(const std::string& body) {
  return plan_source("__global__ void k(int* lock) { " + body + " }", {{2}, {64}, {zeros(1)}});
}

bool cpu_finds_endless(const std::string& body) {
  const run::Plan plan = plan_with_lock(body);
  const run::Code& code = *plan.code;
  const lower::Program program =
      lower_kernel(lowering_context(code, {}), code.module->functions.at(plan.launches[0].symbol));
  const std::unique_ptr<devices::Device> device = cpu::open_cpu_device();
  device->allocate(Space::global, plan.buffers[0].initial);
  return is_found_endless(*device, program, plan.launches[0].config,
                          {.step_limit = 2000, .may_pass_step_limit = true});
}

constexpr const char* lock_never_released = "while (atomicCAS(lock, 0, 1) != 0) {}";
constexpr const char* crossed_barriers = "if (threadIdx.x < 16) __syncwarp(); __syncthreads();";

TEST(SecondOpinion, TellsAContendedLockFromADeadlock) {
  EXPECT_FALSE(cpu_finds_endless("while (atomicCAS(lock, 0, 1) != 0) {} atomicExch(lock, 0);"));
  EXPECT_FALSE(cpu_finds_endless("for (long i = 0; i < 1L << 50; ++i) *lock = 1;"));
  EXPECT_TRUE(cpu_finds_endless(lock_never_released));
  EXPECT_TRUE(cpu_finds_endless(crossed_barriers));
}

TEST(SecondOpinion, LeavesAStopWithNoError) {
  for (const auto& [body, words] : {std::pair{lock_never_released, "was stopped after 2,000 iterations."},
                                    std::pair{crossed_barriers, "The wait on line 1 was stopped."}}) {
    Trace trace = trace_plan(plan_with_lock(body), {.step_limit = 2000});
    devices::mark_as_only_long(trace.launches[0].faults);
    const findings::Report report = findings::analyse(replay::Replay(trace));
    EXPECT_FALSE(has_error(report.findings)) << body;
    EXPECT_THAT(unchecked_text(report), testing::HasSubstr(words));
  }
}

}  // namespace
}  // namespace warpwalk::tests
