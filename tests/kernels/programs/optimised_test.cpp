// A whole program's launches are counted in its optimised build, and estimated.
#include <fmt/format.h>

#include "kernels/system/disk.hpp"
#include "kernels/timing/results/estimate_file.hpp"
#include "kernels/trace/optimised_counts.hpp"
#include "tests/kernels/programs/programs.hpp"

namespace warpwalk::tests {
namespace {

// One source serves every test, so that it is built once.
constexpr const char* launches_by_request = R"(#include <cstdio>
#include <cstdlib>
#include <cstring>
struct alignas(16) P { float v[4]; __device__ explicit P(int4 b) { memcpy(v, &b, 16); } };
__device__ float scale = 2;
__global__ void sum(const float* x, float* y, int round) {
  P p{reinterpret_cast<const int4*>(x)[threadIdx.x]};
  y[threadIdx.x] = scale * (p.v[0] + p.v[1] + p.v[2] + p.v[3]) + round;
}
__global__ void spin(float* y, int n) {
  float v = y[threadIdx.x];
  for (int k = 0; k < n; ++k) v = v * v + 1;
  if (v < 0) y[threadIdx.x] = v;
}
int main(int, char** words) {
  float *x, *y, last = 0;
  cudaMalloc(&x, 1024);
  cudaMalloc(&y, 128);
  cudaMemset(x, 0, 1024);
  int sms = 0;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  for (int round = 0; round < 10; ++round) sum<<<1, 32>>>(x + (words[1][0] == 'm' && round == 1), y, round);
  if (words[1][0] == 'l') {
    spin<<<sms * 1000, 32>>>(y, 100000);
    sum<<<1, 16>>>(x, y, 20);
  }
  cudaMemcpy(&last, y, 4, cudaMemcpyDeviceToHost);
  printf("%g\n", last);
  return 1;
})";

Trace trace_launches(const std::string& what, programs::ProgramOptions options) {
  options.arguments = {what};
  options.open_cpu = [] { return native::native_platform().open_device(DeviceKind::cpu); };
  const Trace trace = trace_program(programs::build_for_tracing({{"launches.cu"}, launches_by_request}),
                                    *options.open_cpu(), options);
  return decode_trace(encode_trace(trace), "program.wwt");
}

TEST(OptimisedProgram, CountsTheLaunchesThatItsTraceLeavesOutToo) {
  const Trace trace = trace_launches("plain", {.counting = spec::Counting::optimised});
  EXPECT_EQ(trace.host.value_or(HostLog{}).output, "9\n");
  EXPECT_LT(trace.launches.size(), 10U);
  Cost wide_loads;
  for (const Launch& launch : trace.launches) {
    for (const OptimisedAccess& access : launch.optimised.value_or(OptimisedCounts{}))
      wide_loads += access.width == 16 ? access.total.cost : Cost{};
  }
  EXPECT_EQ(wide_loads, (Cost{160, 160}));
}

TEST(OptimisedProgram, FindsTheLaunchThatIsMisalignedInThatBuild) {
  const Trace trace = trace_launches("misaligned", {.counting = spec::Counting::optimised_if_needed});
  for (std::size_t k = 0; k < trace.launches.size(); ++k)
    EXPECT_EQ(has_misaligned(trace.launches[k].optimised.value_or(OptimisedCounts{})), k == 1) << k;
}

// "kernel xREPEATS" for each.
std::vector<std::string> estimated_launches(const results::RunEstimate& run) {
  std::vector<std::string> launches;
  launches.reserve(run.launches.size());
  for (const results::LaunchEstimate& launch : run.launches)
    launches.push_back(fmt::format("{} x{}", launch.kernel, launch.repeats));
  return launches;
}

TEST(OptimisedProgram, IsEstimatedAsItIsTraced) {
  const Trace trace = trace_launches("plain", {.card = estimate::load_card("h100", system::disk())});
  EXPECT_FALSE(trace.launches.empty());
  const results::RunEstimate run = results::decode_estimate(trace.estimate, "").runs.at(0);
  std::uint64_t launches = 0;
  for (const results::LaunchEstimate& launch : run.launches) launches += launch.repeats;
  EXPECT_EQ(launches, 10U);
  EXPECT_LE(run.launches.size(), 4U);
  EXPECT_THAT(estimated_launches(run), testing::Each(testing::StartsWith("sum x")));
  EXPECT_EQ(run.kernels.size(), 1U);
}

TEST(OptimisedProgram, IsEstimatedWithoutRunningALargeLaunch) {
  const estimate::Card card = estimate::load_card("h100", system::disk());
  const Trace trace = trace_launches("large", {.time_limit_s = 600, .card = card, .only_estimates = true});
  EXPECT_THAT(trace.launches, testing::IsEmpty());
  EXPECT_THAT(trace.notices, testing::ElementsAre(testing::HasSubstr("estimated but not run")));
  const results::RunEstimate run = results::decode_estimate(trace.estimate, "").runs.at(0);
  const auto spin = std::ranges::find(run.launches, "spin", &results::LaunchEstimate::kernel);
  ASSERT_NE(spin, run.launches.end());
  EXPECT_EQ(spin->grid.x, card.sms * 1000);
  EXPECT_GT(run.estimate_us, spin->estimate_us);
}

}  // namespace
}  // namespace warpwalk::tests
