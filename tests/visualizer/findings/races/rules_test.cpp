// Corners of the rules, each as a small kernel, and what the search does when memory runs short.
#include <gmock/gmock.h>

#include "tests/support/run_source.hpp"
#include "tests/visualizer/findings/races/agreement.hpp"
#include "visualizer/findings/race_search.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

// await() sequences threads without ordering them: no fence comes before its signal.
constexpr const char* prelude = R"(
__device__ int load(int* p) { int x; asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(x) : "l"(p)); return x; }
__device__ void store(int* p, int v) { asm volatile("st.relaxed.gpu.u32 [%0], %1;" :: "l"(p), "r"(v)); }
__device__ void await(int* p, int v) { while (load(p) != v) {} }
__global__ void k(int* cell, int* flag, int* out) {
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
)";

Trace run(const std::string& body, std::uint32_t blocks, std::uint32_t width) {
  return trace_source(prelude + body + "}", {blocks}, {width}, {zeros(2), zeros(2), zeros(blocks * width)});
}

// The number of racing bytes, on which the finder must agree with the checker.
std::size_t racing_bytes(const std::string& body, std::uint32_t blocks, std::uint32_t width) {
  const replay::Replay replay(run(body, blocks, width));
  const AllRaces expected = brute_force_races(replay.trace(), false);
  EXPECT_EQ(disagreement(replay, false, expected), "");
  return expected.bytes.size();
}

TEST(RaceRules, ALaneThatHasEndedCarriesNothingFromOneWarpBarrierToAnother) {
  const std::string body = R"(
    if (id == 0) { *cell = 1; __syncwarp(0b101); }
    if (id == 2) { RELAY }
    if (id == 1) { __syncwarp(0b110); *out = *cell; })";
  EXPECT_EQ(racing_bytes("#define RELAY return;" + body, 1, 3), 4);
  EXPECT_EQ(racing_bytes("#define RELAY __syncwarp(0b101); __syncwarp(0b110);" + body, 1, 3), 0);
}

TEST(RaceRules, AFenceOrdersOnlyInItsOwnDirection) {
  const auto racing = [](const std::string& sender, const std::string& receiver) {
    return racing_bytes("if (id == 0) { *cell = 1; asm volatile(\"fence." + sender +
                            ".gpu;\"); store(flag, 1); }\n"
                            "if (id == 1) { await(flag, 1); asm volatile(\"fence." +
                            receiver + ".gpu;\"); *out = *cell; }",
                        2, 1);
  };
  EXPECT_EQ(racing("release", "acquire"), 0);
  EXPECT_EQ(racing("acquire", "acquire"), 4);
  EXPECT_EQ(racing("release", "release"), 4);
}

TEST(RaceRules, AReleasingUpdatePassesOnTheWriteThatItSaw) {
  EXPECT_EQ(racing_bytes(R"(
    if (id == 0) atomicAdd_block(cell, 1);
    if (id == 1) {
      for (int old = 0; old == 0;) asm volatile("atom.release.gpu.cas.b32 %0, [%1], 1, 2;" : "=r"(old) : "l"(cell));
      store(flag, 1);
    }
    if (id == 2) { await(flag, 1); asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(*out) : "l"(cell)); })",
                         2, 2),
            0);
}

TEST(RaceRules, ALaterPollDoesNotHideWhatAnEarlierOneSaw) {
  EXPECT_EQ(racing_bytes(R"(
    if (id == 0) { store(cell, 1); store(flag, 1); }
    if (id == 1) {
      await(flag, 1);
      for (int k = 0; k < 5; ++k) { load(cell); if (k == 0) __syncwarp(0b110); }
      store(flag, 2);
    }
    if (id == 2) { __syncwarp(0b110); await(flag, 2); *out = *cell; })",
                         1, 3),
            0);
}

TEST(RaceRules, AVolatileStoreEndsAMessageAndRacesWithIt) {
  EXPECT_EQ(racing_bytes(R"(
    volatile int* loose = flag;
    if (id == 0) { *cell = 1; __threadfence(); store(flag, 1); }
    if (id == 1) { while (*loose != 1) {} *loose = 2; }
    if (id == 2) { while (*loose != 2) {} load(flag); __threadfence(); *out = *cell; })",
                         3, 1),
            8);
}

TEST(RaceRules, OneFenceBothAcquiresAndReleases) {
  const std::string body = R"(
    if (id == 0) { *cell = 1; __threadfence(); store(flag, 1); }
    if (id == 1) { await(flag, 1); FENCE; store(flag + 1, 1); }
    if (id == 2) { await(flag + 1, 1); __threadfence(); *out = *cell; })";
  EXPECT_EQ(racing_bytes("#define FENCE __threadfence()" + body, 3, 1), 0);
  EXPECT_EQ(racing_bytes("#define FENCE __threadfence_block()" + body, 3, 1), 4);
}

TEST(RaceRules, WhatOneBlockHasSettledStillRacesWithAnother) {
  EXPECT_EQ(racing_bytes(R"(
    if (id < 2) { out[id] = *cell; __syncthreads(); }
    atomicAdd(cell, 1);)",
                         1, 2),
            0);
  EXPECT_EQ(racing_bytes(R"(
    if (id < 2) out[id] = *cell;
    __syncthreads();
    atomicAdd(cell, 1);)",
                         2, 2),
            4);
}

TEST(RaceBudget, TooLittleMemoryIsAdmittedAndInventsNothing) {
  // Racy only in its last statement, and ordered by a lock before it.
  const replay::Replay replay(run(R"(
    while (atomicCAS(flag, 0, 1) != 0) {}
    __threadfence(); ++*cell; __threadfence();
    atomicExch(flag, 0);
    __syncthreads();
    if (id < 2) *out = id;)",
                                  2, 40));
  int cut_short = 0;
  int whole = 0;
  for (std::uint64_t budget = 1; budget < 1U << 24; budget *= 2) {
    const findings::Report report = findings::analyse(replay, {.budget = budget});
    std::vector<std::string> racy;
    for (const findings::Finding& finding : report.findings) {
      EXPECT_NE(finding.kind, findings::FindingKind::missing_fence);
      if (finding.kind == findings::FindingKind::race) racy.push_back(finding.array);
    }
    if (report.not_fully_checked.contains(findings::FindingKind::race)) {
      ++cut_short;
      EXPECT_THAT(racy, testing::Each("out")) << budget;
    } else {
      ++whole;
      EXPECT_THAT(racy, testing::ElementsAre("out")) << budget;
    }
  }
  EXPECT_GT(cut_short, 0);
  EXPECT_GT(whole, 0);
}

// The budget counts steps too, so a search that grew with the square of the accesses would not finish.
TEST(RaceBudget, CrowdsAtOneCellFitInASmallBudget) {
  struct Crowd {
    const char* body;
    std::uint32_t blocks;
    bool racy;
  };
  for (const Crowd& crowd : std::vector<Crowd>{
           {"out[id] = id; __threadfence(); if (atomicAdd(flag, 1) == 16383) { __threadfence(); *flag = "
            "*out; }",
            64, false},
           {"for (int k = 0; k < 50; ++k) { out[id] = *cell; __syncthreads(); atomicAdd(cell, 1); "
            "__syncthreads(); }",
            1, false},
           {"while (atomicCAS(flag, 0, 1)) {} __threadfence(); atomicAdd(cell, cell[0] * id); "
            "__threadfence(); atomicExch(flag, 0);",
            16, false},
           {"for (int k = 0; k < 30; ++k) atomicAdd_block(cell, 1);", 2, true},
           {"for (int k = 0; k < 50; ++k) { out[id] = ((char*)cell)[0]; ((char*)cell)[1] = 1; }", 1, true}}) {
    const replay::Replay replay(run(crowd.body, crowd.blocks, 256));
    bool racy = false;
    EXPECT_TRUE(search_races(findings::TracedLaunch(replay, 0), findings::Acquiring::needs_fence, 64 << 20,
                             [&](const findings::Race&) { racy = true; }))
        << crowd.body;
    EXPECT_EQ(racy, crowd.racy) << crowd.body;
  }
}

}  // namespace
}  // namespace warpwalk::tests
