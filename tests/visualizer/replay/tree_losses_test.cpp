// A tree says that values never reach the result only of a reduction that loses them.
#include <gmock/gmock.h>

#include "tests/visualizer/replay/replay_checks.hpp"
#include "visualizer/replay/tree_text.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;

struct TreeBody {
  const char* name;
  const char* code;
};

Trace trace_body(const std::string& body) {
  return trace_source(R"(
    __device__ int scan(int* s, int t, int own) {
      s[t] = own;
      __syncthreads();
      for (int gap = 1; gap < 16; gap *= 2) {
        const int left = t >= gap ? s[t - gap] : 0;
        __syncthreads();
        s[t] += left;
        __syncthreads();
      }
      return s[t];
    }
    __device__ int fold(int* s, int t, int first_gap) {
      __syncthreads();
      for (int gap = first_gap; gap > 0; gap /= 2) {
        if (t < gap) s[t] += s[t + gap];
        __syncthreads();
      }
      return s[0];
    }
    __global__ void k(const int* x, int* y) {
      __shared__ int s[16], other[16];
      const int t = threadIdx.x;
    )" + body + "}",
                      {1}, {16},
                      {std::vector<double>{5, 2, 7, 7, 1, 0, 12, 9, 3, 14, 6, 8, 11, 4, 2, 6}, zeros(32)});
}

class RightKernel : public testing::TestWithParam<TreeBody> {};

TEST_P(RightKernel, LosesNothing) {
  const replay::Replay replay(trace_body(GetParam().code));
  const replay::Tree tree = find_tree(replay, 0, 0);
  EXPECT_TRUE(tree.reduces) << "only such a tree is searched for losses";
  EXPECT_THAT(tree_text(replay, tree), testing::Not(HasSubstr("never reach")));
  for (const replay::TreeRow& row : tree.rows)
    EXPECT_EQ(std::ranges::count(row.items, true, &replay::TreeItem::dead_end), 0);
}

INSTANTIATE_TEST_SUITE_P(
    Trees, RightKernel,
    testing::Values(TreeBody{"radix_pass", R"(const int key = x[t], bit = key & 1, ones = scan(s, t, bit);
                                  y[bit ? 16 - s[15] + ones - 1 : t - ones] = key;)"},
                    TreeBody{"compaction", R"(const int keeps = x[t] > 6, end = scan(s, t, keeps);
                                  if (keeps) y[end - 1] = x[t];)"},
                    TreeBody{"exclusive_scan", "scan(s, t, x[t]); y[t] = t == 0 ? 0 : s[t - 1];"},
                    TreeBody{"offsets_as_addresses",
                             "scan(s, t, x[t] % 2 + 1); y[t == 0 ? 0 : s[t - 1]] = t;"},
                    TreeBody{"stencil_without_corners", R"(s[t] = x[t]; __syncthreads();
                                               if (t == 5 || t == 6 || t == 9 || t == 10)
                                                 y[t] = s[t] + s[t - 1] + s[t + 1] + s[t - 4] + s[t + 4];)"},
                    TreeBody{"sort_by_rank", R"(s[t] = x[t]; __syncthreads();
                                    int rank = 0;
                                    for (int k = 0; k < 16; ++k) rank += s[k] < s[t] || (s[k] == s[t] && k < t);
                                    other[rank] = s[t]; __syncthreads();
                                    if (t == 0) y[0] = other[7] + other[8];)"},
                    TreeBody{"sum_from_a_table", R"(other[t] = x[t]; __syncthreads();
                                        s[t] = other[x[t] % 4];
                                        const int sum = fold(s, t, 8);
                                        if (t == 0) y[0] = sum;)"},
                    TreeBody{"sum_that_only_decides", R"(s[t] = x[t];
                                             if (fold(s, t, 8) > 1000) y[t] = 1;
                                             y[16 + t] = 2;)"},
                    TreeBody{"histogram_of_a_range", R"(s[t] = x[t]; other[t] = 0; __syncthreads();
                                            if (s[15 - t] < 4) atomicAdd(&other[0], s[15 - t]);
                                            __syncthreads();
                                            if (t == 0) y[0] = other[0];)"}),
    [](const auto& body) { return body.param.name; });

TEST(TreeLosses, AScanThatChoosesAddressesReachesTheResult) {
  const replay::Replay replay(trace_body("const int key = x[t]; y[scan(s, t, key % 2 + 1) - 1] = key;"));
  for (const replay::TreeRow& row : find_tree(replay, 0, 0).rows)
    EXPECT_EQ(std::ranges::count(row.items, false, &replay::TreeItem::reaches_result), 0) << row.label;
}

TEST(TreeLosses, AreStillFoundWhereEveryThreadStoresTheSum) {
  EXPECT_THAT(tree_text(replay::Replay(trace_body("s[t] = x[t] * x[0]; y[t] = fold(s, t, 4);"))),
              HasSubstr("8 of 16 values never reach the result: elements 8 to 15."));
}

TEST(TreeLosses, AreStillFoundInTheSumsOfRows) {
  EXPECT_THAT(tree_text(replay::Replay(trace_body(R"(s[t] = x[t]; __syncthreads();
                                             if (t < 4) y[t] = s[4 * t] + s[4 * t + 1] + s[4 * t + 2];)"))),
              HasSubstr("4 of 16 values never reach the result: elements 3, 7, 11 and 15."));
}

}  // namespace
}  // namespace warpwalk::tests
