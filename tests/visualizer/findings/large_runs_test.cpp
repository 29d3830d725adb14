// Bugs in blocks that the record budget would leave out.
#include <gmock/gmock.h>

#include "kernels/trace/trace_file.hpp"
#include "tests/support/on_both_devices.hpp"
#include "tests/visualizer/findings/outlines.hpp"
#include "visualizer/replay/coverage.hpp"

namespace warpwalk::tests {
namespace {

using findings::FindingKind;

constexpr std::uint32_t sampled_grid = 40;
constexpr std::uint32_t sampled_width = 64;
constexpr std::uint64_t odd_block = 17;

std::string sampled_kernel(std::string_view body) {
  return fmt::format(R"(__global__ void k(int* x, int* y) {{
  __shared__ int s[64];
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  const bool odd = blockIdx.x == {};
  {}
}})",
                     odd_block, body);
}

class LargeRuns : public OnBothDevices {
 protected:
  // The budget has room for the first block and the last, and any that are of interest.
  static Trace sample_of(std::string_view body, std::uint64_t blocks_kept = 1) {
    const std::size_t size = std::size_t{sampled_grid} * sampled_width;
    return run(sampled_kernel(body), {{sampled_grid}, {sampled_width}, {counting(size), unwritten(size)}},
               {.most_recorded_blocks = blocks_kept});
  }

  // Of one block.
  static Trace start_of(std::string_view body, const TestArgument& x) {
    return run(sampled_kernel(body), {{1}, {sampled_width}, {x, zeros(1)}}, {.record_budget = 2000});
  }

  static std::vector<std::string> flow_warnings(std::string_view body, std::size_t size) {
    const std::string source = fmt::format(
        "__global__ void k(int* x, int* y, int n) {{ __shared__ int s[64]; "
        "int t = threadIdx.x, i = blockIdx.x * 64 + t; {} }}",
        body);
    const Trace trace =
        run(source, {{sampled_grid}, {sampled_width}, {filled(size, 1), zeros(1), static_cast<int>(size)}},
            {.most_recorded_blocks = 2});
    EXPECT_EQ(trace.launches[0].blocks.size(), 3U);
    return outlines(trace);
  }
};

findings::Findings bugs_in(const replay::Replay& replay) {
  findings::Findings found = findings::analyse(replay).findings;
  std::erase_if(found, [](const findings::Finding& finding) {
    return finding.kind == FindingKind::unwritten_output || finding.kind == FindingKind::unread_input ||
           finding.kind > FindingKind::missing_fence;
  });
  return found;
}

TEST_P(LargeRuns, ABugInOneBlockIsFoundAndOpensAtItsStep) {
  for (const auto& [kind, body] : std::initializer_list<std::pair<FindingKind, std::string_view>>{
           {FindingKind::race, "s[t] = x[i]; if (!odd) __syncthreads(); y[i] = s[63 - t];"},
           {FindingKind::race, "y[odd ? i - 640 : i] = i;"},
           {FindingKind::race, "if (odd && t == 0) y[0] = x[64 * 30]; if (blockIdx.x == 30) x[i] = 0;"},
           {FindingKind::race, "if (odd) ((char*)y)[t / 2] = t; else y[i + (i < 64 ? 64 * 17 : 0)] = 1;"},
           {FindingKind::race, "s[t] = t; __syncwarp(odd ? 0xffffu << (t & 16) : ~0u); y[i] = s[t ^ 16];"},
           {FindingKind::same_value_race, "if (odd) y[0] = 1;"},
           {FindingKind::uninitialized_read, "if (!odd) s[t] = t; y[i] = s[t];"},
           {FindingKind::uninitialized_read, "int own[2]; own[0] = 1; y[i] = own[odd];"},
           {FindingKind::uninitialized_read, "if (!odd) y[i] = 0; y[i] += 1;"},
           {FindingKind::uninitialized_read, "if (odd || blockIdx.x == 30) atomicAdd(y, 1);"},
           {FindingKind::uninitialized_read, "int own[2]; own[0] = 1; own[1] = s[t]; y[i] = own[odd];"},
           {FindingKind::uninitialized_read,
            "int v = 1; for (int n = 0; n < 2; ++n) { int w = s[t]; v = 1; if (n == odd) v = w; } y[i] = v;"},
           {FindingKind::barrier_divergence, "if (!odd || t < 32) __syncthreads(); y[i] = 1;"},
           {FindingKind::early_exit, "if (odd && t > 9) return; __syncthreads(); y[i] = 1;"},
           {FindingKind::warp_mask, "if (!odd || t % 2) y[i] = __shfl_xor_sync(~0u, t, 2); x[i] = 0;"},
           {FindingKind::integer_overflow, "if (odd) atomicAdd(x, 1 << 26);"},
           {FindingKind::out_of_bounds, "y[i] = x[(odd ? x[i + 9999] : 1) - 1];"}}) {
    SCOPED_TRACE(body);
    const replay::Replay replay(sample_of(body));
    EXPECT_LE(replay.launch(0).blocks.size(), 5U);
    const findings::Findings found = bugs_in(replay);
    ASSERT_EQ(found.size(), 1U) << testing::PrintToString(outlines(replay.trace()));
    EXPECT_EQ(to_string(found[0].kind), to_string(kind));
    // On a GPU, block 30 may come first.
    const std::uint64_t other = on_gpu() && body.find("== 30") != std::string_view::npos ? 30 : odd_block;
    EXPECT_THAT(found[0].threads, testing::Contains(testing::Field(&replay::ThreadId::block,
                                                                   testing::AnyOf(odd_block, other))));
    EXPECT_LT(found[0].step, replay.end_step(0));
    EXPECT_EQ(decode_trace(encode_trace(replay.trace()), "k.wwt"), replay.trace());
  }
}

TEST_P(LargeRuns, RunningAgainLeavesTheSameResults) {
  constexpr std::string_view body = "x[i] += 1; if (odd) y[0] = 1; if (t == 0) printf(\"%d\\n\", x[i]);";
  const Trace sample = sample_of(body);
  const Trace whole = sample_of(body, sampled_grid);
  ASSERT_NE(find_block(sample.launches[0].blocks, odd_block), nullptr);
  EXPECT_EQ(sample.launches[0].results, whole.launches[0].results);
  // A GPU's blocks print in any order.
  EXPECT_TRUE(std::ranges::is_permutation(output_of(sample), output_of(whole)));
}

constexpr std::string_view last_block_sums = R"(if (t != 0) return;
  y[1 + blockIdx.x] = i;
  {}
  if (atomicAdd(x, 1) != 39) return;
  {}
  int sum = 0;
  for (int b = 0; b < 40; ++b) sum += y[1 + b];
  y[0] = sum;)";

TEST_P(LargeRuns, FencesOrderBlocksThatAreNotKept) {
  const auto kinds_with = [](std::string_view before, std::string_view after) {
    const replay::Replay replay(sample_of(fmt::format(last_block_sums, before, after)));
    EXPECT_FALSE(findings::analyse(replay).not_fully_checked.contains(FindingKind::race));
    std::vector<FindingKind> kinds;
    for (const findings::Finding& finding : bugs_in(replay)) kinds.push_back(finding.kind);
    return kinds;
  };
  constexpr std::string_view fence = "__threadfence();";
  EXPECT_THAT(kinds_with(fence, fence), testing::IsEmpty());
  EXPECT_THAT(kinds_with(fence, ""), testing::ElementsAre(FindingKind::missing_fence));
  EXPECT_THAT(kinds_with("if (!odd) __threadfence();", fence), testing::ElementsAre(FindingKind::race));
}

TEST_P(LargeRuns, ALockOrdersBlocksThatAreNotKept) {
  const auto report_with = [](std::string_view release) {
    return findings::analyse(replay::Replay(sample_of(fmt::format(
        "y[i] = 0; if (t != 0) return; while (atomicCAS(x, 0, 1) != 0) {{}} __threadfence(); x[5] += 1; {} "
        "atomicExch(x, 0);",
        release))));
  };
  const findings::Report sound = report_with("__threadfence();");
  EXPECT_FALSE(has_error(sound.findings));
  EXPECT_FALSE(sound.not_fully_checked.contains(FindingKind::race));
  EXPECT_TRUE(has_error(report_with("if (blockIdx.x % 8 != 3) __threadfence();").findings));
}

// On a GPU, the block that was screened with the bug is seldom the one that is recorded with it.
TEST_P(LargeRuns, ABugThatTheOrderPlacesIsNotPassedOver) {
  for (const auto& [kind, body] : std::initializer_list<std::pair<FindingKind, std::string_view>>{
           {FindingKind::race, "if (t == 0) y[min(atomicAdd(x, 1), 38)] = i;"},
           {FindingKind::integer_overflow, "atomicAdd(x, 1'000'000);"},
           {FindingKind::uninitialized_read, "if (t == 0 && atomicAdd(x, 1) == 20) y[0] = s[0];"}}) {
    const findings::Report report = findings::analyse(replay::Replay(sample_of(body)));
    const bool is_found = std::ranges::count(report.findings, kind, &findings::Finding::kind) == 1;
    EXPECT_TRUE(is_found || (on_gpu() && kind == FindingKind::uninitialized_read &&
                             report.not_fully_checked.contains(kind)))
        << body;
  }
}

TEST_P(LargeRuns, ATotalThatNothingZeroedIsFoundWhicheverBlockIsFirst) {
  for (int attempt = 0; attempt < 4; ++attempt) {
    const replay::Replay replay(sample_of("if (t == 0) atomicAdd(y, x[i]);", sampled_grid / 2));
    EXPECT_THAT(bugs_in(replay), testing::ElementsAre(testing::Field(&findings::Finding::kind,
                                                                     FindingKind::uninitialized_read)));
  }
}

TEST_P(LargeRuns, AnotherBlocksAtomicStoreGivesAValue) {
  const replay::Replay replay(sample_of(R"(if (t != 0) return;
  atomicExch(&y[blockIdx.x], 1); __threadfence(); atomicAdd(x, 1);
  if (i != 0) return;
  while (atomicAdd(x, 0) < 40) {}
  __threadfence();
  for (int b = 0; b < 40; ++b) x[1] += atomicAdd(&y[b], 0);)"));
  EXPECT_THAT(bugs_in(replay), testing::IsEmpty());
}

// The records go round a GPU's ring more than once.
TEST_P(LargeRuns, ARaceIsFoundAfterManyRecords) {
  const replay::Replay replay(sample_of(
      "int v = 0; for (int n = 0; n < 3000; ++n) v += x[(t * t + n) % 64]; y[odd ? i - 64 : i] = v + i;"));
  EXPECT_THAT(bugs_in(replay),
              testing::ElementsAre(testing::Field(&findings::Finding::kind, FindingKind::race)));
}

TEST_P(LargeRuns, ABlockThatIsNotKeptMayOrderTwoThreadsOfOneThatIs) {
  Trace trace = sample_of(R"(if (blockIdx.x == 1) y[9] = 1;
  if (i == 0) { y[0] = 1; __threadfence(); atomicExch(x + 1, -1); }
  if (odd && t == 0) { while (atomicAdd(x + 1, 0) != -1) {} __threadfence(); atomicExch(x + 2, -1); }
  if (i == 32) { while (atomicAdd(x + 2, 0) != -1) {} __threadfence(); y[1] = y[0]; })");
  std::erase_if(trace.launches[0].blocks,
                [](const RecordedBlock& block) { return block.index == odd_block; });
  const replay::Replay replay(std::move(trace));
  EXPECT_THAT(bugs_in(replay),
              testing::ElementsAre(testing::Field(&findings::Finding::kind, FindingKind::same_value_race)));
}

TEST_P(LargeRuns, ARaceThatTurnsHarmfulPastTheRecordsIsAnError) {
  const Trace trace =
      start_of("for (int n = 0; n < 999; ++n) { y[0] = n < 998 ? 0 : t; __syncthreads(); }", zeros(1));
  EXPECT_THAT(outlines(trace), testing::Contains(testing::StartsWith("error race")));
}

TEST_P(LargeRuns, ACleanOneIsCheckedForEveryError) {
  const replay::Replay replay(sample_of("s[t] = x[i]; __syncthreads(); y[i] = s[63 - t];"));
  const findings::Report report = findings::analyse(replay);
  EXPECT_EQ(replay.launch(0).blocks.size(), 2U);
  EXPECT_THAT(report.findings, testing::IsEmpty());
  EXPECT_THAT(report.not_fully_checked, testing::IsEmpty());
}

TEST_P(LargeRuns, TooManyKindsOfSuspectBlockAreOwnedUpTo) {
  const replay::Replay replay(sample_of("int v = s[t]; if (t == blockIdx.x) y[i] = 1; else y[i] = 2;"));
  const findings::Report report = findings::analyse(replay);
  EXPECT_FALSE(has_error(report.findings));
  EXPECT_TRUE(report.not_fully_checked.contains(FindingKind::uninitialized_read));
}

TEST_P(LargeRuns, CostsAreThoseOfEveryBlock) {
  constexpr std::string_view body = "if (t % 2) s[t] = x[odd ? 32 * t : t]; atomicAdd(&x[2559], 0);";
  const replay::Replay sample(sample_of(body));
  Trace whole = sample_of(body, sampled_grid);
  whole.launches[0].screening.reset();
  EXPECT_EQ(findings::analyse(sample).costs, findings::analyse(replay::Replay(whole)).costs);
  EXPECT_EQ(replay::partial_cost_text(sample.trace()), "");
  const auto notes = [](const Trace& trace) {
    std::vector<std::string> lines = outlines(trace, findings::Severity::note);
    std::erase_if(lines, [](const std::string& line) { return !line.starts_with("note"); });
    return lines;
  };
  EXPECT_THAT(notes(sample.trace()), testing::Contains(testing::HasSubstr("uncoalesced")));
  EXPECT_EQ(notes(sample.trace()), notes(whole));
}

TEST_P(LargeRuns, ARacePastTheEndOfABlocksRecordsIsStillReported) {
  const Trace trace = start_of("int sum = 0;\nfor (int n = 0; n < 999; ++n) sum += x[t] + n;\ny[0] = sum;",
                               counting(sampled_width));
  ASSERT_FALSE(trace.launches[0].blocks.at(0).complete);
  EXPECT_THAT(outlines(trace), testing::ElementsAre(testing::StartsWith("error race, line 7")));
}

TEST_P(LargeRuns, TheBlocksThatAreKeptShowWhatAReductionLoses) {
  const auto sum = [](std::string_view term, int last_step, std::size_t size) {
    return flow_warnings(
        fmt::format(
            "s[t] = {}; for (int h = 32; h >= {}; h /= 2) {{ __syncthreads(); if (t < h) s[t] += s[t + h]; }}"
            "if (t == 0) atomicAdd(y, s[0]);",
            term, last_step),
        size);
  };
  EXPECT_THAT(sum("x[i]", 1, 2560), testing::IsEmpty());
  EXPECT_THAT(sum("i < n ? x[i] : 0", 1, 2500), testing::IsEmpty());
  EXPECT_THAT(sum("x[i]", 2, 2560), testing::ElementsAre(testing::StartsWith("warning lost-input")));
  EXPECT_THAT(sum("x[i]", 1, 2600), testing::ElementsAre(testing::StartsWith("warning lost-input")));
  // Each block drops a half that the next one adds.
  EXPECT_THAT(flow_warnings("s[t] = x[min(n - 1, blockIdx.x * 32 + t)]; for (int h = 16; h > 0; h /= 2) { "
                            "__syncthreads(); if (t < h) s[t] += s[t + h]; }"
                            "if (t == 0) atomicAdd(y, s[0]);",
                            1280),
              testing::IsEmpty());
}

TEST_P(LargeRuns, AGridThatIsTooSmallLeavesInputUnread) {
  EXPECT_THAT(flow_warnings("if (i < n) x[i] *= 2;", 2550), testing::IsEmpty());
  EXPECT_THAT(flow_warnings("if (i < n) x[i] *= 2;", 2600),
              testing::ElementsAre(testing::StartsWith("warning unread-input")));
}

WARPWALK_TEST_ON_BOTH_DEVICES(LargeRuns);

TEST(CostNotes, AreGivenOnlyWhereSomethingCanBeDone) {
  const auto notes = [](std::string_view body) {
    const std::string source = fmt::format(
        "__global__ void k(int* x, int* y, int n) {{ __shared__ int s[2048]; int t = threadIdx.x + 8 * "
        "threadIdx.y;"
        " {} }}",
        body);
    std::vector<FindingKind> kinds;
    const Trace trace = trace_source(source, {1}, {8, 4}, {counting(2048), zeros(2048), 5});
    for (const findings::Finding& finding : findings::analyse(replay::Replay(trace)).findings) {
      if (finding.severity() == findings::Severity::note) kinds.push_back(finding.kind);
    }
    return kinds;
  };
  for (const std::string_view body :
       {"if (threadIdx.x < n) y[t] = 1;", "if (threadIdx.x < 5) y[t] = 1;",
        "if (threadIdx.x < n && threadIdx.y < n) y[t] = x[t]; else y[t] = 0;", "y[t] = t % 2 ? 3 : n;",
        "y[t] = x[t] % 2 ? x[t] * 2 : x[t] + 1;", "atomicAdd(&y[x[t] / 16], 1);", "y[t] = x[x[t] * 32];",
        "s[x[t] * 32] = 1;"})
    EXPECT_THAT(notes(body), testing::IsEmpty()) << body;
  EXPECT_THAT(notes("if (t % 2) y[t] = 1;"), testing::ElementsAre(FindingKind::divergence));
  EXPECT_THAT(notes("if (t < 16) y[t] = n * t; else x[t] += 1;"),
              testing::ElementsAre(FindingKind::divergence));
  EXPECT_THAT(notes("y[t * n] = 1;"), testing::ElementsAre(FindingKind::uncoalesced));
}

}  // namespace
}  // namespace warpwalk::tests
