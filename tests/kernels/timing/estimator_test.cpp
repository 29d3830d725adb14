// The estimate's counts, which can be worked out by hand, and its limits and caveats.
#include <gmock/gmock.h>

#include <numeric>

#include "kernels/launch/estimating.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/system/disk.hpp"
#include "tests/support/requests.hpp"
#include "tests/support/says.hpp"

namespace warpwalk::tests {
namespace {

using results::LaunchEstimate;
using results::Limit;

constexpr const char* modelled_kernels = R"(
__global__ void scale(const float* x, float* y, int stride) {
  const long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = 2 * x[i * stride];
}
__global__ void sum(const float* x, float* y, int n) {
  float s = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) s += x[i];
  atomicAdd(y, s);
}
__global__ void banks(float* y, int stride, int n) {
  __shared__ volatile float s[1024];
  for (int k = 0; k < n; ++k) s[threadIdx.x % 32 * stride] = k;
  y[0] = s[0];
}
__global__ void nested(float* y, int n) {
  float s = y[0];
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < 3 * n; ++j) s = fmaf(s, s, 1);
  y[1] = s;
}
__global__ void doubles(double* y, int n) {
  double s = y[0];
  for (int i = 0; i < n; ++i) s = fma(s, s, 1.0);
  y[1] = s;
}
__global__ void queue(int* next, float* y, int n) {
  for (int i = atomicAdd(next, 1); i < n; i = atomicAdd(next, 1)) y[i] = fmaf(y[i], y[i], 1);
}
__global__ void endless(int* y) {
  for (int k = 1; k != 0; k = k * 3 | 1) y[threadIdx.x] = k;
}
__global__ void relay(volatile int* flags) {
  while (blockIdx.x > 0 && flags[blockIdx.x - 1] == 0) {}
  flags[blockIdx.x] = 1;
}
)";

class Estimator : public testing::Test {
 protected:
  results::RunEstimate run_of(const std::string& input, std::string_view flags, const std::string& card) {
    folder.write("k.cu", modelled_kernels);
    const spec::Recipe recipe = launch::recipe_for(cpu_request(folder.path() / input, flags), system::disk());
    launch::Remarks remarks;
    return estimate_shapes(recipe, launch::timed_shapes(recipe, {}),
                           estimate::load_card(card, system::disk()), planner, remarks)
        .runs.at(0);
  }

  LaunchEstimate of(const std::string& launch, const std::string& card = "h100") {
    return run_of("k.cu", "--kernel " + launch, card).launches.at(0);
  }

  ScratchFolder folder;
  launch::Planner planner{native::native_platform()};
};

auto about(double figure, double share = 1e-4) { return testing::DoubleNear(figure, figure * share); }

constexpr double two_to(int power) { return static_cast<double>(std::uint64_t{1} << power); }

TEST_F(Estimator, CountsAGridThatItOnlySamples) {
  const LaunchEstimate launch =
      of("scale --grid 2^22 --block 256 --arg x=random(2^30) --arg y=uninit(2^30) --arg stride=1");
  EXPECT_LE(launch.sampled_blocks, 256);
  EXPECT_THAT(launch.total.flops, about(two_to(30)));
  EXPECT_THAT(launch.total.sectors, about(two_to(28)));
  EXPECT_THAT(launch.total.device_bytes, about(two_to(33)));
  EXPECT_EQ(launch.limit, Limit::device_memory);
  EXPECT_THAT(launch.why, says("8.6 GB"));
  EXPECT_THAT(launch.caveats, testing::IsEmpty());
  const auto costliest = std::ranges::max(launch.lines, {}, &results::LineEstimate::time_share);
  EXPECT_EQ(costliest.place.line, 4);
}

TEST_F(Estimator, SaysThatStridedLoadsAreUncoalesced) {
  const LaunchEstimate launch =
      of("scale --grid 2^14 --block 256 --arg x=ones(2^26) --arg y=uninit(2^22) --arg stride=16");
  EXPECT_THAT(launch.total.sectors, about(two_to(17) * (32 + 4)));
  EXPECT_THAT(launch.total.ideal_sectors, about(two_to(17) * (4 + 4)));
  EXPECT_THAT(launch.why, says("4.5 times the sectors"));
}

TEST_F(Estimator, ReadsFromMemoryOnceWhatAllBlocksShare) {
  const LaunchEstimate launch =
      of("scale --grid 2^14 --block 256 --arg x=ones(1) --arg y=uninit(2^22) --arg stride=0");
  EXPECT_THAT(launch.total.device_bytes, about(two_to(24)));
}

TEST_F(Estimator, CountsTheIterationsThatItSkips) {
  EXPECT_THAT(of("nested --block 32 --arg y=ones(2) --arg n=10001").total.flops,
              about(32 * 2 * 3 * 10001.0 * 10001));
  const LaunchEstimate sum = of("sum --grid 4 --block 64 --arg x=ones(2^28) --arg y=zeros(1) --arg n=2^28");
  EXPECT_THAT(sum.total.device_bytes, about(two_to(30), 0.01));
  EXPECT_EQ(sum.limit, Limit::small_grid);
  EXPECT_EQ(sum.busy_sms, 4);
}

TEST_F(Estimator, NamesTheUnitThatLimits) {
  const LaunchEstimate conflicts =
      of("banks --grid 2048 --block 256 --arg y=zeros(1) --arg stride=8 --arg n=999");
  EXPECT_THAT(conflicts.total.passes, about(2048 * 8 * ((999 * 8) + 1)));
  EXPECT_THAT(conflicts.why, says("bank conflicts make its accesses take 8 times"));
  EXPECT_EQ(of("sum --grid 2^12 --block 256 --arg x=ones(2^20) --arg y=zeros(1) --arg n=2^20").limit,
            Limit::atomics);
  const std::string copy = " --arg x=ones(2^22) --arg y=uninit(2^22) --arg stride=1";
  EXPECT_EQ(of("scale --grid 2^20 --block 4" + copy).limit, Limit::block_launch);
  EXPECT_EQ(of("scale --grid 1 --block 32" + copy).limit, Limit::launch);
  const LaunchEstimate crowded = of("scale --grid 2^16 --block 64 --shared 48000" + copy);
  EXPECT_EQ(crowded.occupancy.blocks_per_sm, 4);
  EXPECT_THAT(crowded.why, says("with 8 of an SM's 64 warps resident"));
}

TEST_F(Estimator, AtomicsMeetOnlyThoseOfTheirOwnWave) {
  folder.write("a.cu", "__global__ void k(float* y, int blocks) { atomicAdd(y + blockIdx.x / blocks, 1); }");
  const auto time_with = [&](const std::string& flags) {
    return run_of("a.cu", "--grid 2^15 --block 256 " + flags, "h100").estimate_us;
  };
  EXPECT_GT(time_with("--arg y=zeros(2^12) --arg blocks=8"),
            3 * time_with("--arg y=zeros(2^15) --arg blocks=1"));
}

TEST_F(Estimator, GoesByTheCardsFigures) {
  const std::string launch = "doubles --grid 4096 --block 256 --arg y=ones(2) --arg n=4096";
  for (const char* name : {"h100", "t4"}) {
    const LaunchEstimate estimated = of(launch, name);
    const double roof = summary_of(estimate::load_card(name, system::disk())).fp64_gflops;
    EXPECT_EQ(estimated.limit, Limit::fp64);
    EXPECT_THAT(estimated.estimate_us, about(estimated.total.fp64_flops / roof / 1000, 0.1)) << name;
  }
}

TEST_F(Estimator, MoreWarpsKeepASchedulerBusier) {
  const std::string launch = "doubles --grid 4096 --block 384 --arg y=ones(2) --arg n=4096";
  const LaunchEstimate estimated = of(launch);
  std::vector<std::uint32_t> warps;
  for (const results::SchedulerTimeline& timeline : estimated.timelines) {
    warps.push_back(timeline.warps);
    std::vector<int> issuing(timeline.cycles);
    for (const results::WarpSpan& span : timeline.spans) {
      for (std::uint32_t cycle = span.start; cycle < span.end; ++cycle)
        issuing.at(cycle) += span.state == results::WarpState::issues ? 1 : 0;
    }
    EXPECT_EQ(std::ranges::max(issuing), 1);
  }
  EXPECT_THAT(warps, testing::ElementsAre(1, 2, 4, 8, 15));
  EXPECT_GT(estimated.timelines[2].issue_share, 2.5 * estimated.timelines[0].issue_share);
  EXPECT_THAT(std::accumulate(estimated.warp_time.begin(), estimated.warp_time.end(), 0.0), about(1));
  EXPECT_EQ(of(launch), estimated);
}

TEST_F(Estimator, SharesAQueueOfWorkAmongTheBlocks) {
  const LaunchEstimate launch =
      of("queue --grid 1024 --block 32 --arg next=zeros(1) --arg y=ones(2^22) --arg n=2^22");
  EXPECT_THAT(launch.total.flops, about(two_to(23), 0.05));
  EXPECT_THAT(launch.caveats, testing::IsEmpty());
}

TEST_F(Estimator, SaysWhatItCouldNotFollow) {
  EXPECT_THAT(of("endless --block 32 --arg y=zeros(32)").caveats,
              testing::ElementsAre(says("the real time is longer")));
  EXPECT_THAT(of("relay --grid 9999 --block 32 --arg flags=zeros(9999)").caveats,
              testing::ElementsAre(says("Blocks wait for each other")));
  EXPECT_THAT(of("scale --block 32 --arg x=ones(32) --arg y=zeros(32) --arg stride=2").caveats,
              testing::ElementsAre(says("out of bounds")));
}

TEST_F(Estimator, FallsBackOnTheBuildThatCanBeTraced) {
  folder.write("b.cu",
               "#include <cuda_bf16.h>\n__global__ void k(__nv_bfloat16* y) { y[0] = "
               "__float2bfloat16(threadIdx.x); }");
  EXPECT_THAT(run_of("b.cu", "--block 32 --arg y=zeros(1)", "h100").launches.at(0).caveats,
              testing::ElementsAre(says("an older card's")));
}

TEST_F(Estimator, ALaunchSeesWhatTheOneBeforeLeft) {
  folder.write("two.json", R"json({"version": 1, "source": "k.cu",
    "buffers": {"next": "zeros(1)", "y": "ones(640)"},
    "launches": [{"kernel": "queue", "grid": 1, "block": 32, "args": {"n": 320}},
                 {"kernel": "queue", "grid": 1, "block": 32, "args": {"n": 640}}]})json");
  const results::RunEstimate run = run_of("two.json", "", "h100");
  // Each thread of the first launch took one number too many.
  EXPECT_EQ(run.launches.at(1).total.flops, 2 * (640 - 320 - 32));
  EXPECT_GT(run.estimate_us, run.launches[0].estimate_us);
  EXPECT_LT(run.estimate_us, run.launches[0].estimate_us + run.launches[1].estimate_us);
}

}  // namespace
}  // namespace warpwalk::tests
