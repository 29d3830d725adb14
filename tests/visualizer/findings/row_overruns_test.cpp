#include <gmock/gmock.h>

#include "tests/support/requests.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

// Each statement has a line of its own, on which `one` is 1 and `four` is 4. Gives the errors by statement.
std::map<std::string, std::string> errors_of_statements(const std::vector<std::string>& statements) {
  std::string source = R"(
    struct Cell { int n; int counts[4]; int grid[2][4]; int last; };
    struct Packet { int n; int rest[1]; };
    __device__ int table[3][4];
    __constant__ int weights[3][4];
    __device__ int by_reference(int (&a)[3][4], int k) { return (&a[0][0])[k]; }
    __device__ int before(const int* end) { return end[-1]; }
    __global__ void k(int* out, int (*rows)[4], int one, int four, size_t three) {
      __shared__ __align__(16) int tile[3][4];
      __shared__ int cube[3][4][2];
      __shared__ char text[3][4];
      __shared__ Cell cell;
      int own[3][4] = {};
      memset(tile, 0, sizeof tile), memset(cube, 0, sizeof cube), memset(text, 0, sizeof text), cell = {};
)";
  const auto first_line = static_cast<std::size_t>(std::ranges::count(source, '\n')) + 1;
  for (const std::string& statement : statements) source += "{ " + statement + " }\n";
  const replay::Replay replay(trace_text(
      source + "}",
      "--block 1 --arg out=zeros(32) --arg rows=zeros(12) --arg one=1 --arg four=4 --arg three=3"));
  std::map<std::string, std::string> errors;
  for (const findings::Finding& finding : findings::analyse(replay).findings) {
    if (finding.severity() == findings::Severity::error)
      errors[statements.at(finding.places[0].line - first_line)] = finding.message();
  }
  return errors;
}

TEST(RowOverruns, AreNamedWithTheirIndexAndLength) {
  const std::map<std::string, std::string> expected{
      {"tile[one][four] = 0;", "`tile[...][4]`, but that row has only 4 elements"},
      {"*out = tile[one][-one];", "`tile[...][-1]`"},
      {"*out = tile[0][four];", "`tile[0][4]`"},
      {"*out = tile[one][5];", "`tile[...][5]`"},
      {"*out = tile[1][-1];", "`tile[1][-1]`"},
      {"*out = tile[one][three + 1];", "`tile[...][4]`"},
      {"*out = cube[one][four][one];", "`cube[...][4]`"},
      {"*out = cube[one][one][four];", "`cube[...][...][4]`, but that row has only 2"},
      {"*out = text[one][four];", "`text[...][4]`"},
      {"own[one][four] += 1;", "`own[...][4]`"},
      {"*out = table[one][four];", "`table[...][4]`"},
      {"*out = weights[one][four];", "`weights[...][4]`"},
      {"*out = rows[one][four];", "`rows[...][4]`"},
      {"*out = cell.counts[four];", "`cell.counts[4]`, but `cell.counts` has only 4"},
      {"*out = cell.grid[one - 1][four];", "`cell.grid[...][4]`"},
      {"atomicAdd(&tile[one][four], 0);", "`tile[...][4]`"},
      {"int (*same)[4] = tile; same[one][four] = out[one];", "[...][4]`"},
      {"*out = tile[one + 1][four];", "`tile[...][4]`"}};
  std::vector<std::string> statements;
  statements.reserve(expected.size());
  for (const auto& [statement, words] : expected) statements.push_back(statement);
  std::map<std::string, std::string> errors = errors_of_statements(statements);
  for (const auto& [statement, words] : expected)
    EXPECT_THAT(errors[statement], testing::HasSubstr(words)) << statement;
}

TEST(RowOverruns, AreNotFlatPointersOrEndPointers) {
  EXPECT_THAT(errors_of_statements({"*out = (&tile[0][0])[four + 1];",
                                    "*out = ((int*)tile)[four];",
                                    "*out = ((int*)tile[one])[four];",
                                    "*out = (&tile[one][0])[5];",
                                    "*out = *(&tile[one][one] + four);",
                                    "int* flat = tile[0]; tile[one][one] = flat[four];",
                                    "int* flat = &own[0][0]; own[one][one] = flat[four];",
                                    "tile[one][one] = ((int*)table)[four];",
                                    "((int(*)[4])out)[one][one] = ((int*)tile)[four];",
                                    "*out = ((int(*)[6])tile)[one][four + 1];",
                                    "*out = ((int4*)&tile[one][0])[one].w;",
                                    "*out = ((char*)tile[one])[four * 5];",
                                    "*out = by_reference(tile, four);",
                                    "*out = before(&tile[one][four]);",
                                    "int* end = &tile[one][four]; *out = end[-1] + end[-one];",
                                    "int* end = cube[one][four]; *out = end[-one];",
                                    "for (int* p = tile[one]; p != &tile[one][four]; ++p) *p = 0;",
                                    "int* p; for (int i = 0; i < four; ++i) p = &tile[one][i]; *p = 0;",
                                    "*out = four < 4 ? tile[one][four] : 0;",
                                    "*out = ((int*)&cell)[four + 2];",
                                    "Packet* packet = (Packet*)out; packet->rest[four] = 0;",
                                    "memcpy(own, tile, sizeof tile); memcpy(own[0], tile[one], 8 * four);"}),
              testing::IsEmpty());
}

// nvcc takes addresses otherwise than NVRTC, and clang must read the launch too.
TEST(RowOverruns, AreFoundInWholePrograms) {
  const replay::Replay replay(trace_text(R"(__global__ void k() {
    __shared__ int tile[2][4];
    tile[0][threadIdx.x] = 1;
  }
  int main() { k<<<1, 5>>>(); })",
                                         ""));
  const findings::Findings found = findings::analyse(replay).findings;
  ASSERT_EQ(found.size(), 1U);
  EXPECT_THAT(found[0].message(), testing::HasSubstr("Thread 4 uses `tile[0][4]`"));
}

TEST(RowOverruns, ThatGarbageCausesAreNotReported) {
  const replay::Replay replay(trace_text(R"(__global__ void k(int* x) {
    __shared__ int tile[4][4];
    tile[1][4 - x[1]] = 1;
  })",
                                         "--block 1 --arg x=[1]"));
  const findings::Findings found = findings::analyse(replay).findings;
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].array, "x");
}

}  // namespace
}  // namespace warpwalk::tests
