// The warnings about reductions and values, on the many ways to write each mistake, and on correct kernels
// that come close to them.
#include "tests/visualizer/findings/outlines.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Variation {
  const char* name;
  const char* kind;  // Empty for a correct kernel.
  const char* says;
  const char* flags;
  const char* code;
};

constexpr const char* tree_of_200 = "--block 200 --arg n=200 --arg x=fractions(200) --arg y=zeros(200)";
constexpr const char* tree_of_256 = "--block 256 --arg n=256 --arg x=fractions(256) --arg y=zeros(256)";
constexpr const char* negatives = "--block 256 --arg n=200 --arg x=iota(200,-300,1) --arg y=zeros(1)";
constexpr const char* eight = "--block 8 --arg n=8 --arg x=iota(8) --arg y=zeros(8)";
constexpr const char* many_ones = "--block 1 --arg n=2000 --arg x=ones(2000) --arg y=fill(1,16777216)";
constexpr const char* short_grid = "--grid 3 --block 32 --arg n=100 --arg x=ones(100) --arg y=zeros(100)";

constexpr const char* argmax =
    "s[t] = x[t]; at[t] = t; TREE if (s[t + h] > s[t]) { s[t] = s[t + h]; at[t] = at[t + h]; } "
    "if (t == 0) *y = at[0];";
constexpr const char* argmax_of_indexes =
    "at[t] = t; TREE if (x[at[t + h]] > x[at[t]]) at[t] = at[t + h]; if (t == 0) *y = at[0];";
constexpr const char* argmax_with_ties =
    "s[t] = x[t]; at[t] = t; TREE { float v = s[t + h]; int j = at[t + h]; "
    "if (v > s[t] || (v == s[t] && j < at[t])) { s[t] = v; at[t] = j; } } if (t == 0) *y = at[0];";
constexpr const char* softmax =
    "__shared__ float u[256]; s[t] = x[t]; TREE s[t] = fmaxf(s[t], s[t + h]); const float e = expf(x[t] - "
    "s[0]); "
    "u[t] = e; TREE u[t] += u[t + h]; y[t] = e / u[0];";

constexpr auto variations = std::to_array<Variation>({
    {"Argmax", "lost-input", "72 of the 200", tree_of_200, argmax},
    {"ArgmaxOfEquals", "lost-input", "72 of the 200",
     "--block 200 --arg n=200 --arg x=ones(200) --arg y=zeros(1)", argmax},
    {"WholeArgmax", "", "", tree_of_256, argmax},
    {"ArgmaxOfIndexes", "lost-input", "72 of the 200", tree_of_200, argmax_of_indexes},
    {"WholeArgmaxOfIndexes", "", "", tree_of_256, argmax_of_indexes},
    {"ArgmaxWithTies", "lost-input", "72 of the 200", tree_of_200, argmax_with_ties},
    {"WholeArgmaxWithTies", "", "", tree_of_256, argmax_with_ties},
    {"Softmax", "lost-input", "72 of the 200", tree_of_200, softmax},
    {"WholeSoftmax", "", "", tree_of_256, softmax},
    {"NormOfSevenWarps", "lost-input", "that warp's total", tree_of_256,
     "float v = x[t] * x[t]; for (int h = 16; h > 0; h /= 2) v += __shfl_xor_sync(~0u, v, h); "
     "if (t % 32 == 0) s[t / 32] = v; __syncthreads(); v = 0; for (int w = 0; w < 7; ++w) v += s[w]; "
     "y[t] = x[t] * rsqrtf(v);"},
    {"NormOfARowOfOne", "", "", "--grid 2 --block 32 --arg n=33 --arg x=ones(33) --arg y=zeros(33)",
     "float v = i < n ? x[i] : 0; for (int h = 16; h > 0; h /= 2) v += __shfl_xor_sync(~0u, v, h); "
     "if (t == 0 || t == 5) s[t] = v; __syncthreads(); if (i < n) y[i] = x[i] / s[0];"},
    {"OffsetOfTheSecondWarp", "", "", "--block 64 --arg n=64 --arg x=ones(64) --arg y=zeros(64)",
     "float v = x[t]; for (int h = 16; h > 0; h /= 2) v += __shfl_xor_sync(~0u, v, h); "
     "if (t % 32 == 0) s[t / 32] = v; __syncthreads(); v = 0; for (int w = 0; w < t / 32; ++w) v += s[w]; "
     "y[t] = x[t] - v;"},
    {"NormUnderAMask", "", "", tree_of_256,
     "s[t] = x[t]; __syncthreads(); if (t > 9) return; float v = 0; for (int j = 0; j < 10; ++j) v += s[j]; "
     "y[t] = s[t] / v;"},

    {"PoolingThatRoundsDown", "", "", "--block 32 --arg n=50 --arg x=ones(50) --arg y=zeros(16)",
     "if (t < n / 4) { float v = 0; for (int j = 0; j < 4; ++j) v += x[4 * t + j]; y[t] = v / 4; }"},
    {"PoolingOfAnOddHeight", "", "", "--block 32 --arg n=40 --arg x=ones(40) --arg y=uninit(8)",
     "if (t >= 8) return; float v = 0; for (int j = 0; j < 4; ++j) v += x[(t / 4 * 2 + j / 2) * 8 + t % 4 * "
     "2 + j % 2]; y[t] = v;"},
    {"BlockSumsOfAShortGrid", "lost-input", "`x[96]` to `x[99]`",
     "--grid 3 --block 32 --arg n=100 --arg x=ones(100) --arg y=zeros(3)",
     "s[t] = x[i]; TREE s[t] += s[t + h]; if (t == 0) y[blockIdx.x] = s[0];"},
    {"TileWithBlankedEnds", "", "", tree_of_256,
     "s[t] = x[t]; if (t < 4 || t >= 20) s[t] = 0; TREE s[t] += s[t + h]; if (t == 0) *y = s[0];"},

    {"PaddingUnderIf", "wrong-identity", "the largest of them is -101", negatives,
     "s[t] = t < n ? x[t] : 0; TREE if (s[t + h] > s[t]) s[t] = s[t + h]; if (t == 0) *y = s[0];"},
    {"SmallestPositiveStart", "wrong-identity", "`top`", negatives,
     "float top = 1.17549435e-38f; for (int j = 0; j < n; ++j) top = fmaxf(top, x[j]); if (t == 0) *y = "
     "top;"},
    {"StartOfAnArgmax", "wrong-identity", "comes out as -1", negatives,
     "float top = -1; int best = 0; for (int j = 0; j < n; ++j) if (x[j] > top) { top = x[j]; best = j; } "
     "if (t == 0) *y = best;"},
    {"AtomicsFromZero", "wrong-identity", "comes out as 0",
     "--block 8 --arg n=8 --arg x=iota(8,1) --arg y=zeros(1)",
     "atomicMin(reinterpret_cast<int*>(y), reinterpret_cast<const int*>(x)[t]);"},
    {"LargestDrop", "", "", "--block 8 --arg n=9 --arg x=iota(9) --arg y=zeros(1)",
     "const int drop = x[t] - x[t + 1]; atomicMax(reinterpret_cast<int*>(y), drop);"},
    {"PoolingWithARelu", "", "", "--block 2 --arg n=2 --arg x=iota(8,-4,1) --arg y=zeros(2)",
     "float top = 0; for (int j = 0; j < 4; ++j) top = fmaxf(top, x[4 * t + j]); y[t] = top;"},
    {"PaddedSortingNetwork", "", "", "--block 32 --arg n=20 --arg x=fractions(20) --arg y=zeros(20)",
     "float v = t < n ? x[t] : INFINITY; for (int k = 2; k <= 32; k *= 2) for (int j = k / 2; j > 0; j /= 2) "
     "{ "
     "const float o = __shfl_xor_sync(~0u, v, j); v = !(t & k) == !(t & j) ? fminf(v, o) : fmaxf(v, o); } if "
     "(t < n) y[t] = v;"},
    {"SecondLargest", "", "", "--block 1 --arg n=8 --arg x=iota(8) --arg y=zeros(1)",
     "float a = -INFINITY, b = a; for (int j = 0; j < n; ++j) { b = fmaxf(b, fminf(a, x[j])); a = fmaxf(a, "
     "x[j]); } *y = b;"},
    {"MaximumOfRelus", "", "", negatives,
     "float v = x[t % n]; if (v < 0) v = 0; s[t] = v; TREE s[t] = fmaxf(s[t], s[t + h]); if (t == 0) *y = "
     "s[0];"},
    {"ClampedMaximum", "", "", negatives,
     "s[t] = t < n ? x[t] : -INFINITY; TREE s[t] = fmaxf(s[t], s[t + h]); const float least = 0; "
     "if (t == 0) *y = fmaxf(s[0], least);"},

    {"ShortGrid", "unread-input", "`x[96]` to `x[99]`", short_grid, "if (i < n) y[i] = x[i];"},
    {"ShortGridOfTiles", "unread-input", "`x[32]` to `x[39]`, `x[72]`",
     "--grid 2,3 --block 16,16 --arg n=40 --arg x=ones(1600) --arg y=zeros(1600)",
     "const int row = blockIdx.y * 16 + threadIdx.y; if (row < 40 && i < n) y[row * n + i] = x[row * n + "
     "i];"},
    {"FirstHalf", "", "", "--block 32 --arg n=64 --arg x=ones(64) --arg y=zeros(64)", "y[t] = x[t];"},
    {"Shift", "", "", "--block 8 --arg n=10 --arg x=ones(10) --arg y=zeros(10)",
     "if (t < n - 2) y[t + 2] = x[t];"},
    {"EverySecond", "", "", short_grid, "if (2 * i < n) y[i] = x[2 * i];"},
    {"Triangle", "", "", "--block 8 --arg n=8 --arg x=ones(64) --arg y=zeros(8)",
     "for (int j = 0; j < t; ++j) y[t] += x[t * n + j];"},
    {"Gather", "", "", short_grid, "y[i] = x[static_cast<int>(x[0]) + i % 50];"},

    {"Logarithm", "not-finite", "an infinity here, from `x[0]` = 0", eight, "y[t] = logf(x[t]);"},
    {"RowAllMasked", "not-finite", "a NaN", eight,
     "const float v = t < n ? -INFINITY : x[t]; y[t] = x[t] * v;"},
    {"Mask", "", "", eight, "y[t] = x[t] / 2 + (t > 2 ? -INFINITY : 0.0f);"},
    {"LoadedMask", "", "", eight, "y[t] = x[t] + (x[7 - t] > 2 ? 0.0f : -INFINITY);"},
    {"MaskedLogSoftmax", "", "", eight, "y[t] = (x[7 - t] > 2 ? x[t] : -INFINITY) - logf(x[7]);"},
    {"InfinityThatVanishes", "", "", eight, "const float e = expf(100 * x[t]); y[t] = 1 / (1 + e);"},
    {"InfinityInTheInput", "", "", "--block 2 --arg n=2 --arg x=[1,inf] --arg y=zeros(2)",
     "y[t] = x[t] - x[1];"},
    {"NanFromASkippedLoad", "out-of-bounds", "", eight, "y[t] = x[t + 1] / x[t + 1];"},

    {"SumInMemory", "rounding", "2,000 additions", many_ones, "for (int j = 0; j < n; ++j) *y += x[j];"},
    {"SumByAtomics", "rounding", "2,000 additions", many_ones,
     "for (int j = 0; j < n; ++j) atomicAdd(y, x[j]);"},
    {"SumInBfloat16", "rounding", "stops growing at 256", many_ones,
     "__nv_bfloat16 sum = 0.0f; for (int j = 0; j < 300; ++j) { __nv_bfloat16 v = x[j]; sum += v; } *y = "
     "sum;"},
    {"CompensatedSum", "", "", many_ones,
     "float sum = 1e10f, c = 0; for (int j = 0; j < n; ++j) { const float v = x[j] - c, next = sum + v; "
     "c = (next - sum) - v; sum = next; } *y = sum;"},
    {"Series", "", "", many_ones,
     "float sum = 0, term = 1; for (int j = 1; j < 40; ++j) { sum += term; term *= x[0] / j; } *y = sum;"},
});

std::string kernel_around(std::string_view code) {
  return fmt::format(R"(#include <cuda_bf16.h>
    #define TREE for (int h = blockDim.x / 2; __syncthreads(), h > 0; h /= 2) if (t < h)
    __global__ void k(const float* x, float* y, int n) {{
      __shared__ float s[256];
      __shared__ int at[256];
      const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
      {}
    }})",
                     code);
}

void PrintTo(const Variation& variation, std::ostream* out) { *out << variation.name; }

using Reductions = testing::TestWithParam<Variation>;

TEST_P(Reductions, GiveOneFindingOrNone) {
  const Variation& variation = GetParam();
  for (const DeviceKind device : devices_at_hand()) {
    const std::vector<std::string> found = outlines(kernel_around(variation.code), variation.flags, device);
    if (*variation.kind == '\0') {
      EXPECT_THAT(found, IsEmpty());
    } else {
      EXPECT_THAT(found, ElementsAre(AllOf(HasSubstr(variation.kind), HasSubstr(variation.says))));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Reductions, testing::ValuesIn(variations),
                         [](const auto& test) { return test.param.name; });

// The budget holds the flow of a few blocks, but not of all.
std::vector<std::string> found_in_sample(std::string_view term, std::string_view tree,
                                         std::string_view ending = "atomicAdd(y, s[0]);") {
  const std::string source =
      kernel_around(fmt::format("s[t] = {}; {} s[t] += s[t + h]; if (t == 0) {{ {} }}", term, tree, ending));
  const replay::Replay replay(traced(
      source, "--grid 400 --block 32 --arg n=12800 --arg x=ones(12800) --arg y=zeros(402)", DeviceKind::cpu));
  const findings::Report report = findings::analyse(replay, {.budget = 6 << 20});
  EXPECT_EQ(report.flow, nullptr);
  EXPECT_THAT(report.not_fully_checked, IsEmpty());
  std::vector<std::string> messages;
  for (const findings::Finding& finding : report.findings) {
    if (finding.severity() != findings::Severity::note) messages.push_back(finding.message());
  }
  return messages;
}

TEST(SampledFlow, FindsNothingInACorrectSum) { EXPECT_THAT(found_in_sample("x[i]", "TREE"), IsEmpty()); }

TEST(SampledFlow, FindsNothingWhereTheLastBlockAddsUpTheOthers) {
  EXPECT_THAT(
      found_in_sample("x[i]", "TREE",
                      "y[2 + blockIdx.x] = s[0]; __threadfence(); if (atomicAdd(y + 1, 1) < 399) return; "
                      "__threadfence(); for (int j = 0; j < 400; ++j) *y += y[2 + j];"),
      IsEmpty());
}

TEST(SampledFlow, FindsNothingWhereBlocksHandOnTheirSums) {
  for (const char* name : {"two_pass_sum", "block_dot"}) {
    SCOPED_TRACE(name);
    const replay::Replay replay(trace_input(name, "--set n=8000 --set threads=32"));
    for (const std::uint64_t budget : {1U << 20, 2U << 20, 4U << 20}) {
      for (const findings::Finding& finding : findings::analyse(replay, {.budget = budget}).findings)
        EXPECT_EQ(finding.severity(), findings::Severity::note) << finding.message();
    }
  }
}

TEST(SampledFlow, FindsALossInTheOneBlockThatHasIt) {
  EXPECT_THAT(found_in_sample("x[i]", "TREE if (h > 1 || blockIdx.x != 77)"),
              ElementsAre(AllOf(HasSubstr("misses 16 of"), HasSubstr("block 77"))));
}

TEST(SampledFlow, FindsWhatTwoBlocksBothAdd) {
  EXPECT_THAT(found_in_sample("x[blockIdx.x == 200 ? i - 1 : i]", "TREE"),
              testing::Contains(HasSubstr("holds `x[6399]` twice")));
}

}  // namespace
}  // namespace warpwalk::tests
