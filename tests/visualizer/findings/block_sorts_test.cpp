// A launch of which the trace keeps one block of each sort is judged as one that is kept whole.
#include <random>

#include "kernels/trace/trace_file.hpp"
#include "tests/support/on_both_devices.hpp"
#include "tests/visualizer/findings/outlines.hpp"

namespace warpwalk::tests {
namespace {

using findings::FindingKind;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr std::uint32_t sorted_grid = 24;

// The faults are arguments of a floating type, which nothing takes for a size. Each names a block.
constexpr std::string_view sorted_prelude = R"(
#define TREE for (int h = 16; h > (b == early ? 1 : 0); h /= 2) if (__syncthreads(), t < h)
#define SKIP (b == skips && t == 5)
#define AT(i) ((i) - (b == shifts ? 3 : 0))
#define TAKE(i) ((i) < n && !SKIP ? x[AT(i)] : 0)
__global__ void k(const float* x, float* y, float* part, int n, float early, float skips, float shifts,
                  float twice, float pass) {
  __shared__ float s[32];
  const int t = threadIdx.x, b = blockIdx.x, i = b * 32 + t;
)";

struct SortedSum {
  const char* name;
  int length;
  const char* code;
  bool has_second_pass = false;
};

constexpr std::array sorted_sums{
    SortedSum{
        "tree", 760,
        "s[t] = TAKE(i); TREE s[t] += s[t + h]; if (t == 0) atomicAdd(y, b == twice ? s[0] + s[1] : s[0]);"},
    SortedSum{"add_on_load", 1536,
              "s[t] = TAKE(i + b * 32) + TAKE(i + b * 32 + 32); TREE s[t] += s[t + h]; "
              "if (t == 0 && b != twice) atomicAdd(y, s[0]);"},
    SortedSum{"grid_stride", 1900,
              "float v = 0; for (int j = i; j < n; j += gridDim.x * 32) v += TAKE(j); "
              "for (int h = 16; h > (b == early ? 1 : 0); h /= 2) v += __shfl_down_sync(~0u, v, h); "
              "if (t == 0 || (t == 1 && b == twice)) atomicAdd(y, v);"},
    SortedSum{"atomics", 750, "if (i < n && !SKIP) atomicAdd(y, x[AT(i)] * x[AT(i)]);"},
    SortedSum{"two_passes", 768,
              "if (pass == 0) { s[t] = TAKE(i); TREE s[t] += s[t + h]; if (t == 0) part[b] = s[0]; } "
              "else if (t == 0) { float v = 0; for (int j = 0; j < 24; ++j) { if (j != twice) v += part[j]; "
              "} *y = v; }",
              true},
    SortedSum{"partial_sum_twice", 768,
              "if (pass == 0) { s[t] = x[i]; TREE s[t] += s[t + h]; if (t == 0) part[b] = s[0]; } "
              "else if (t == 0) { float v = 0; for (int j = 0; j < 24; ++j) { v += part[j]; "
              "if (j == twice) v += part[j]; } *y = v; }",
              true},
    SortedSum{"last_block", 768,
              "s[t] = TAKE(i); TREE s[t] += s[t + h]; if (t != 0) return; part[b] = s[0]; __threadfence(); "
              "if (atomicAdd(y + 1, 1) < 23) return; __threadfence(); float v = 0; "
              "for (int j = 0; j < 24; ++j) v += part[j]; *y = v;"},
    SortedSum{"norm", 768, "s[t] = x[i] * x[i]; TREE s[t] += s[t + h]; __syncthreads(); y[i] = x[i] / s[0];"},
    SortedSum{"maximum", 760,
              "s[t] = i < n && !SKIP ? x[i] : -INFINITY; TREE s[t] = fmaxf(s[t], s[t + h]); if (t == 0) "
              "part[b] = s[0];"},
    SortedSum{"maximum_by_if", 760,
              "s[t] = i < n ? x[i] : -INFINITY; TREE if (s[t + h] > s[t]) s[t] = s[t + h]; "
              "if (t == 0) part[b] = s[0];"},
    SortedSum{"maximum_by_built_ins", 760,
              "s[t] = i < n ? x[i] : -INFINITY; TREE if (s[threadIdx.x + h] > s[threadIdx.x]) "
              "s[threadIdx.x] = s[threadIdx.x + h]; if (t == 0) part[b] = s[0];"},
    SortedSum{"argmax", 760,
              "__shared__ int at[32]; s[t] = i < n ? x[i] : -INFINITY; at[t] = i; TREE { float v = s[t + h]; "
              "int j = at[t + h]; if (v > s[t] || (v == s[t] && j < at[t])) { s[t] = v; at[t] = j; } } "
              "if (t == 0) part[b] = at[0];"},
    SortedSum{"minimum_in_a_loop", 1900,
              "float v = INFINITY; for (int j = i; j < n; j += gridDim.x * 32) { if (x[j] < v) v = x[j]; } "
              "s[t] = v; TREE s[t] = s[t] < s[t + h] ? s[t] : s[t + h]; if (t == 0) part[b] = s[0];"}};

TestArgument shuffled_numbers(int length) {
  std::vector<double> values;
  values.reserve(static_cast<std::size_t>(length));
  for (int k = 0; k < length; ++k) values.push_back(1 + (k * k * 37 % 1009));
  return values;
}

run::Plan sorted_plan(const SortedSum& sum, const std::array<double, 4>& faults = {-1, -1, -1, -1}) {
  run::Plan plan =
      plan_source(std::string(sorted_prelude) + sum.code + "}",
                  {{sorted_grid},
                   {warp_size},
                   {shuffled_numbers(sum.length), zeros(static_cast<std::size_t>(sum.length)),
                    zeros(sorted_grid), sum.length, faults[0], faults[1], faults[2], faults[3], 0.0}});
  if (sum.has_second_pass) {
    LaunchConfig& second = plan.launches.emplace_back(plan.launches[0]).config;
    second.grid = {1};
    second.arguments.back().bits = from_double(Scalar::f32, 1);
  }
  return plan;
}

// The kind, count and first sentence of each warning, and the kinds that were not fully checked.
std::vector<std::string> sorted_verdict(const Trace& trace, const findings::ReportOptions& options = {}) {
  const replay::Replay replay(trace);
  const findings::Report report = findings::analyse(replay, options);
  std::vector<std::string> lines;
  for (const findings::Finding& finding : report.findings) {
    if (finding.severity() == findings::Severity::note) continue;
    EXPECT_LE(finding.step, replay.end_step(finding.launch));
    const std::string message = finding.message();
    lines.push_back(fmt::format("{} {} {}", to_string(finding.kind), finding.count,
                                message.substr(0, message.find(". "))));
  }
  for (const FindingKind kind : report.not_fully_checked)
    lines.push_back(fmt::format("unchecked {}", to_string(kind)));
  return lines;
}

Trace trace_of_sorts(const run::Plan& plan) { return trace_plan(plan, {.most_recorded_blocks = 2}); }

std::vector<std::string> sorted_verdict_of(const char* code, int length = 768) {
  return sorted_verdict(trace_of_sorts(sorted_plan({"", length, code})));
}

using SortedReduction = testing::TestWithParam<SortedSum>;

TEST_P(SortedReduction, IsFullyCheckedWhenCorrect) {
  const Trace trace = trace_of_sorts(sorted_plan(GetParam()));
  EXPECT_LE(trace.launches[0].blocks.size(), 5U);
  EXPECT_THAT(sorted_verdict(trace), IsEmpty());
  EXPECT_EQ(decode_trace(encode_trace(trace), "k.wwt"), trace);
}

TEST_P(SortedReduction, HasTheWholeVerdictWithAFaultInAnyBlock) {
  std::mt19937 random(static_cast<std::uint32_t>(std::string_view(GetParam().code).size()));
  std::size_t found = 0;
  for (std::size_t fault = 0; fault < 4; ++fault) {
    std::array<double, 4> faults{-1, -1, -1, -1};
    faults.at(fault) = static_cast<double>(2 + (random() % (sorted_grid - 3)));
    SCOPED_TRACE(testing::PrintToString(faults));
    const run::Plan plan = sorted_plan(GetParam(), faults);
    const std::vector<std::string> whole = sorted_verdict(trace_plan(plan));
    EXPECT_EQ(sorted_verdict(trace_of_sorts(plan)), whole);
    found += whole.size();
  }
  EXPECT_GT(found, 0U);
}

TEST_P(SortedReduction, HasTheSameVerdictOnAGpu) {
  if (!test_gpu().why_no_gpu.empty()) GTEST_SKIP() << "needs a GPU: " << test_gpu().why_no_gpu.text();
  for (std::size_t fault = 0; fault <= 4; ++fault) {
    std::array<double, 4> faults{-1, -1, -1, -1};
    if (fault < faults.size()) faults.at(fault) = 11;
    const run::Plan plan = sorted_plan(GetParam(), faults);
    const std::vector<std::string> found =
        sorted_verdict(record(plan, *test_gpu().device, {.most_recorded_blocks = 2}));
    // The block that ends last may be another in the run that is recorded.
    if (GetParam().name == std::string_view("last_block") &&
        testing::Value(found, Contains("unchecked lost-input")))
      continue;
    EXPECT_EQ(found, sorted_verdict(trace_plan(plan))) << testing::PrintToString(faults);
  }
}

INSTANTIATE_TEST_SUITE_P(BlockSorts, SortedReduction, testing::ValuesIn(sorted_sums),
                         [](const auto& test) { return test.param.name; });

TEST(BlockSorts, AFaultInEveryBlockIsCountedOverTheLaunch) {
  EXPECT_THAT(
      sorted_verdict_of("s[t] = x[i]; TREE if (h > 1) s[t] += s[t + h]; if (t == 0) atomicAdd(y, s[0]);"),
      ElementsAre(StartsWith("lost-input 384 ")));
  EXPECT_THAT(
      sorted_verdict_of("s[t] = x[b * 16 + t]; TREE s[t] += s[t + h]; if (t == 0) atomicAdd(y, s[0]);", 400),
      ElementsAre(StartsWith("double-counted 368 ")));
}

TEST(BlockSorts, GapsBetweenBlocksAreLostUnlessAnArgumentMayAskForThem) {
  constexpr const char* code = "s[t] = x[b * 64 + t]; TREE s[t] += s[t + h]; if (t == 0) atomicAdd(y, s[0]);";
  EXPECT_THAT(sorted_verdict_of(code, 1536), ElementsAre(StartsWith("lost-input 768 ")));
  EXPECT_THAT(outlines(trace_source("__global__ void k(float* x, float* y, int n, int pitch) { "
                                    "atomicAdd(y, x[blockIdx.x * pitch + threadIdx.x]); }",
                                    {4}, {32}, {counting(256), zeros(1), 256, 64})),
              IsEmpty());
  EXPECT_THAT(sorted_verdict_of("atomicAdd(y, x[2 * i]);", 1536), IsEmpty());
}

TEST(BlockSorts, CorrectSumsThatLookLikeFaultsAreQuiet) {
  for (const auto& [length, term] : std::initializer_list<std::pair<int, std::string_view>>{
           {1536,
            "int j = i + b * 32; float v = j < n ? x[j] : 0; if (j + 32 < n) v += x[j + 32]; v = fabsf(v);"},
           {1536, "float v = 0; for (int c = t; c < 50; c += 32) v += x[b * 64 + c];"},
           {2304, "float v = x[b * 96 + t];"},
           {32, "float v = (x[t] - 1) * (float)b;"},
           {769,
            "__shared__ float tile[33]; tile[t] = x[i]; if (t == 0) tile[32] = x[i + 32]; __syncthreads(); "
            "float v = tile[t] + tile[t + 1];"}}) {
    const std::string code =
        fmt::format("{} s[t] = v; TREE s[t] += s[t + h]; if (t == 0) atomicAdd(y, s[0]);", term);
    const run::Plan plan = sorted_plan({"", length, code.c_str()});
    EXPECT_THAT(sorted_verdict(trace_plan(plan)), IsEmpty()) << term;
    EXPECT_THAT(sorted_verdict(trace_of_sorts(plan)), IsEmpty()) << term;
  }
}

TEST(BlockSorts, ATreeThatEndsEarlyIsNotBlamedOnAnOddCount) {
  EXPECT_THAT(outlines(trace_of_sorts(sorted_plan(sorted_sums[0], {11, -1, -1, -1}))),
              ElementsAre(HasSubstr("No later iteration takes it further")));
}

TEST(BlockSorts, AnOverlapOfBlocksFarApartIsFound) {
  const Trace trace = trace_of_sorts(sorted_plan({"", 768, "atomicAdd(y, x[(b == 17 ? 9 : b) * 32 + t]);"}));
  ASSERT_EQ(find_block(trace.launches[0].blocks, 9), nullptr);
  EXPECT_THAT(outlines(trace), Contains(AllOf(HasSubstr("counts 32 elements"), HasSubstr("block 17"))));
}

TEST(BlockSorts, MapsStencilsAndProductsAreFullyChecked) {
  for (const char* code :
       {"y[i] = x[i] > 500 ? sqrtf(x[i]) : 2 * x[i];",
        "if (i > 0 && i < n - 1) y[i] = x[i - 1] + x[i] + x[i + 1];",
        "if (b > 0 && b < 23 && t > 0 && t < 31) y[i] = x[i - 32] + x[i - 1] + x[i + 1] + x[i + 32];",
        "float v = 0; for (int j = 0; j < 24; ++j) v += x[b * 32 + j] * x[j * 32 + t]; y[i] = v + x[767];"})
    EXPECT_THAT(sorted_verdict_of(code), IsEmpty()) << code;
}

TEST(BlockSorts, WhatTheSortsCannotShowIsOwnedUpTo) {
  const Trace filter = trace_source(
      "__global__ void k(float* x, float* y) { float v = x[blockIdx.x * 32 + threadIdx.x]; "
      "if (v > 500) atomicAdd(y, v); }",
      {40}, {32}, {shuffled_numbers(1280), zeros(1)}, 0, {.most_recorded_blocks = 2});
  EXPECT_THAT(sorted_verdict(filter), Contains("unchecked lost-input"));
  EXPECT_THAT(sorted_verdict_of("s[t] = t < 30 ? x[b * 30 + t] : 0; TREE s[t] = fmaxf(s[t], s[t + h]); "
                                "if (t == 0) part[b] = s[0];",
                                720),
              ElementsAre("unchecked wrong-identity"));
}

TEST(BlockSorts, ALaunchThatIsKeptWholeNeedsNoRoomForItsWholeFlow) {
  const Trace trace = trace_plan(sorted_plan(sorted_sums[0], {11, -1, -1, -1}));
  const findings::ReportOptions tight{.budget = 300'000};
  EXPECT_EQ(findings::analyse(replay::Replay(trace), tight).flow, nullptr);
  EXPECT_THAT(sorted_verdict(trace, tight), ElementsAre(StartsWith("lost-input 16 ")));
}

TEST(BlockSorts, ANaNOrAStalledSumIsFoundInAnyBlock) {
  EXPECT_THAT(sorted_verdict_of("y[i] = x[i] / (i - 500);"), ElementsAre(StartsWith("not-finite")));
  EXPECT_THAT(sorted_verdict_of("atomicAdd(y, x[i] / (i - 500));"), ElementsAre(StartsWith("not-finite")));
  const Trace stalls = trace_source(
      "__global__ void k(float* x, float* y) { atomicAdd(y, x[blockIdx.x * 64 + threadIdx.x]); }", {40}, {64},
      {filled(2560, 1), filled(1, (1 << 24) - 200)}, 0, {.most_recorded_blocks = 2});
  EXPECT_THAT(sorted_verdict(stalls), ElementsAre(StartsWith("rounding 2360 ")));
}

}  // namespace
}  // namespace warpwalk::tests
