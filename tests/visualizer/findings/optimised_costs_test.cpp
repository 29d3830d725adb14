// Cost notes, totals and alignment follow the optimised build.
#include "visualizer/findings/optimised_costs.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/trace/trace_file.hpp"
#include "tests/support/requests.hpp"

namespace warpwalk::tests {
namespace {

struct CountedRun {
  Trace trace;
  std::vector<std::string> findings;  // "kind:line".
  std::string messages;
  findings::ShownCosts costs;
};

CountedRun counted_run(std::string_view source, std::string_view flags,
                       spec::Counting counting = spec::Counting::optimised_if_needed) {
  const ScratchFolder folder;
  folder.write("k.cu", source);
  spec::Request request = cpu_request(folder.path() / "k.cu", flags);
  request.counting = counting;
  launch::Remarks remarks;
  CountedRun run{launch::Runner(native::native_platform()).trace(request, remarks)};
  const replay::Replay replay(decode_trace(encode_trace(run.trace), "k.wwt"));
  EXPECT_TRUE(replay.trace() == run.trace);
  const findings::Report report = findings::analyse(replay);
  for (const findings::Finding& finding : report.findings) {
    run.findings.push_back(fmt::format("{}:{}", to_string(finding.kind), finding.places[0].line));
    run.messages += finding.message();
  }
  for (const Message& notice : remarks.notices) run.messages += notice.text();
  run.costs = shown_costs(run.trace, report);
  return run;
}

constexpr std::string_view wide_load_through_memcpy =
    R"(struct alignas(16) P { float v[4]; __device__ explicit P(int4 b) { memcpy(v, &b, 16); } };
__device__ P load128(const float* p) { return P{*reinterpret_cast<const int4*>(p)}; }
__global__ void k(const float* x, float* y, int off) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  P p = load128(x + 4 * i + off);
  y[i] = p.v[0] + p.v[1] + p.v[2] + p.v[3];
})";

TEST(OptimisedCosts, AWideLoadThatTheDebugBuildMakesInPiecesIsCoalesced) {
  const std::string flags = "--block 32 --arg x=iota(132) --arg y=uninit(32) --arg off=0";
  const CountedRun run = counted_run(wide_load_through_memcpy, flags);
  EXPECT_THAT(run.findings, testing::IsEmpty());
  EXPECT_TRUE(run.costs.is_optimised && !run.costs.is_sampled);
  EXPECT_EQ(run.costs.total().global_sectors, (Cost{20, 20}));

  const CountedRun written = counted_run(wide_load_through_memcpy, flags, spec::Counting::as_written);
  EXPECT_THAT(written.findings, testing::ElementsAre("uncoalesced:2"));
  EXPECT_FALSE(written.costs.is_optimised);
}

TEST(OptimisedCosts, AnAccessThatOnlyTheOptimisedBuildMisalignsIsAnError) {
  // One thread has no cost note to call for that build.
  for (const char* threads : {"32", "1"}) {
    const CountedRun run = counted_run(
        wide_load_through_memcpy,
        fmt::format("--block {0} --arg x=iota(4*{0}+4) --arg y=uninit({0}) --arg off=1", threads));
    EXPECT_THAT(run.findings, testing::Contains("misaligned:2"));
    EXPECT_THAT(run.messages, testing::HasSubstr("reads 16 bytes at once from byte 4 of `x`"));
    EXPECT_FALSE(run.costs.is_optimised);
  }
}

TEST(OptimisedCosts, ANoteStandsOnlyWhereThatBuildPaysItsCost) {
  const CountedRun run = counted_run(R"(__global__ void k(const float* x, float* y) {
  __shared__ float s[1024];
  int t = threadIdx.x;
  for (int k = t; k < 1024; k += 32) s[k] = x[k];
  __syncthreads();
  float r = s[2 * t] + s[2 * t + 1];
  r += s[32 * t + 4] + s[32 * t + 5];
  if (t % 2) r += 1; else r *= 3;
  if (t % 3) y[32 + t] = r; else y[64 + t] = sqrtf(r);
  y[t] = r;
})",
                                     "--block 32 --arg x=iota(1024) --arg y=zeros(96)");
  EXPECT_THAT(run.findings, testing::ElementsAre("bank-conflict:7", "divergence:9"));
  EXPECT_THAT(run.messages,
              testing::HasSubstr("it is 64 instead of 2. In the optimised build it is 32 instead of 2."));
  EXPECT_EQ(run.costs.lines.at({0, 6}).shared_wavefronts, (Cost{2, 2}));
}

TEST(OptimisedCosts, AreCountedOnlyWhereTheyCanMatter) {
  const std::string source =
      "__global__ void k(float* x) { for (int k = 0; k < 8; ++k) x[threadIdx.x] += k; }";
  const std::string flags = "--block 32 --arg x=zeros(32)";
  const CountedRun unasked = counted_run(source, flags);
  EXPECT_FALSE(unasked.trace.launches[0].optimised);
  EXPECT_EQ(unasked.costs.total().global_sectors.actual, 64U);
  EXPECT_EQ(counted_run(source, flags, spec::Counting::optimised).costs.total().global_sectors.actual, 8U);
  EXPECT_FALSE(
      counted_run(source, "--block 32 --arg x=zeros(31)", spec::Counting::optimised).costs.is_optimised);
}

TEST(OptimisedCosts, SayWhyABuildWasNotCounted) {
  const CountedRun run = counted_run(R"(__global__ void k(float* x) {
  x[threadIdx.x * 8] = 1;
#ifndef __CUDACC_DEBUG__
  asm volatile("pmevent 1;");
#endif
})",
                                     "--block 32 --arg x=zeros(256)", spec::Counting::optimised);
  EXPECT_THAT(run.findings, testing::ElementsAre("uncoalesced:2"));
  EXPECT_THAT(run.messages, testing::ContainsRegex("those of the code as written.*pmevent"));
  EXPECT_FALSE(run.costs.is_optimised);
}

TEST(OptimisedCosts, OfALargeLaunchAreScaledUpFromASample) {
  // The second half of the grid does twice the work of the first.
  const CountedRun run = counted_run(R"(__global__ void k(const volatile float* x) {
  for (int k = 0; k < 256 * (1 + 2 * blockIdx.x / gridDim.x); ++k) float seen = x[threadIdx.x * 8];
})",
                                     "--grid 400 --block 4 --arg x=zeros(32) --record-budget 1");
  EXPECT_THAT(run.findings, testing::Contains("uncoalesced:2"));
  EXPECT_THAT(run.costs.basis(), testing::HasSubstr("scaled up from a sample"));
  EXPECT_NEAR(static_cast<double>(run.costs.total().global_sectors.actual), 400 * 384 * 4, 4000);
}

}  // namespace
}  // namespace warpwalk::tests
