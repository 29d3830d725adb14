// The fixes that `check` tests: each is applied from its JSON, and the result is checked again.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "kernels/system/files.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;
using testing::Not;

class TestedFix : public ShellTest {
 protected:
  // The first finding, if it is an error.
  nlohmann::json first_error(const std::string& name, const std::string& flags) {
    const Ran ran = run("warpwalk check " + name + " --device cpu --json " + flags);
    report = nlohmann::json::parse(ran.out);
    return ran.status == 0 ? nlohmann::json() : report.at("findings").at(0);
  }

  // The source with its fix, which must leave no error.
  std::string fixed(std::string source, const std::string& flags, const std::string& name = "k.cu") {
    folder.write(name, source);
    const nlohmann::json finding = first_error(name, flags);
    advice = finding.at("message");
    const auto offset = [&](int line, std::size_t column) {
      std::size_t at = 0;
      while (--line > 0) at = source.find('\n', at) + 1;
      return at + column - 1;
    };
    const nlohmann::json& edits = finding.at("edits");
    for (std::size_t k = edits.size(); k-- > 0;) {
      const std::size_t from = offset(edits[k]["line"], edits[k]["column"]);
      source.replace(from, offset(edits[k]["end_line"], edits[k]["end_column"]) - from,
                     edits[k]["text"].get<std::string>());
    }
    folder.write(name, source);
    EXPECT_EQ(first_error(name, flags), nullptr) << source;
    return source;
  }

  // The message of a race that gets no fix.
  std::string unfixed(const std::string& source, const std::string& flags) {
    folder.write("k.cu", source);
    const nlohmann::json finding = first_error("k.cu", flags);
    EXPECT_EQ(finding.at("kind"), "race");
    EXPECT_FALSE(finding.contains("edits"));
    return finding.at("message");
  }

  nlohmann::json report;
  std::string advice;
  const std::string two_warps = "--grid 1 --block 64 --arg 'x=ones(64)'";
};

TEST_F(TestedFix, GoesInsideAFunctionThatIsCalledTwice) {
  EXPECT_THAT(fixed(R"(__device__ int both(int v) {
  __shared__ int part[2];
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = v;
  __syncthreads();
  return part[0] + part[1];
}
__global__ void k(int* x) {
  const int first = both(x[threadIdx.x]);
  x[threadIdx.x] = both(first);
})",
                    two_warps),
              HasSubstr("part[2];\n  __syncthreads();\n  if"));
  EXPECT_THAT(advice, HasSubstr("Put __syncthreads() after line 2 and before line 3. This was tested"));
}

TEST_F(TestedFix, GoesBetweenTheCallsOfTwoFunctions) {
  EXPECT_THAT(fixed(R"(__shared__ int cell[64];
__device__ void put(int v) { cell[threadIdx.x] = v; }
__device__ int take() { return cell[63 - threadIdx.x]; }
__global__ void k(int* x) {
  put(x[threadIdx.x]);  // Mine.
  x[threadIdx.x] = take();
})",
                    two_warps),
              HasSubstr("// Mine.\n  __syncthreads();\n  x["));
}

TEST_F(TestedFix, GivesALoopBracesAndStaysOutOfItsBranch) {
  EXPECT_THAT(
      fixed(R"(__global__ void k(int* x) {
  const int t = threadIdx.x;
#pragma unroll
  for (int s = 32; s > 0; s /= 2)
    if (t < s)
      x[t] +=
          x[t + s];
})",
            two_warps),
      HasSubstr(
          "s /= 2) {\n    if (t < s)\n      x[t] +=\n          x[t + s];\n    __syncthreads();\n  }\n}"));
  EXPECT_EQ(report["buffers"]["x"][0], 64);
}

TEST_F(TestedFix, SplitsAGuardedLineAndEndsEachIteration) {
  EXPECT_THAT(fixed(R"(__global__ void k(int* x) {
  const int t = threadIdx.x;
  for (int d = 1; d < 64; d *= 2) {
    if (t >= d) x[t] += x[t - d];
  }
})",
                    two_warps),
              HasSubstr("    const auto next = t >= d ? x[t] + x[t - d] : 0;\n    __syncthreads();\n"
                        "    if (t >= d) x[t] = next;\n    __syncthreads();\n"));
  EXPECT_EQ(report["buffers"]["x"][63], 64);
}

TEST_F(TestedFix, IsAWarpsBarrierWhereOnlyOneWarpRuns) {
  EXPECT_THAT(fixed(R"(__global__ void k(int* x) {
  __shared__ int cell[32];
  if (threadIdx.x < 32) {
    cell[threadIdx.x] = threadIdx.x;
    x[threadIdx.x] = cell[31 - threadIdx.x];
  }
})",
                    two_warps),
              HasSubstr("threadIdx.x;\n    __syncwarp();\n"));
}

TEST_F(TestedFix, KeepsItsPlaceAmongMacrosAndWindowsLineEnds) {
  EXPECT_THAT(fixed("#define PUT(v) \\\r\n  cell[threadIdx.x] = (v)\r\n__global__ void k(int* x) {\r\n"
                    "\t__shared__ int cell[64];\r\n\tPUT(threadIdx.x); x[threadIdx.x] = cell[63 - "
                    "threadIdx.x];\r\n}\r\n",
                    two_warps),
              HasSubstr("\tPUT(threadIdx.x); __syncthreads(); x["));
}

TEST_F(TestedFix, IsInOpenClsWords) {
  EXPECT_THAT(
      fixed("__kernel void k(__global int* x) {\n  x[get_local_id(0)] = x[63 - get_local_id(0)];\n}\n",
            two_warps, "k.cl"),
      HasSubstr("const int next = x[63 - get_local_id(0)];\n  barrier(CLK_GLOBAL_MEM_FENCE);\n"));
}

TEST_F(TestedFix, RepeatsAProgramsLaunchButNotItsHostCode) {
  const std::string program = R"(#include <cstdio>
__constant__ int shift;
template <int size> __global__ void k(int* x) {
  __shared__ int cell[size];
  cell[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = cell[(threadIdx.x + shift) % size];
}
int main() {
  FILE* log = fopen("runs", "a");
  fputs("ran;", log);
  fclose(log);
  int *x, one = 1;
  cudaMemcpyToSymbol(shift, &one, sizeof one);
  cudaMalloc(&x, 64 * sizeof(int));
  cudaMemset(x, 0, 64 * sizeof(int));
  k<64><<<1, 64>>>(x);
  cudaFree(x);
})";
  EXPECT_THAT(fixed(program, ""), HasSubstr("= x[threadIdx.x];\n  __syncthreads();\n"));
  // Once as it was, and once fixed.
  EXPECT_EQ(system::read_file(folder.path() / "runs"), "ran;ran;");
}

TEST_F(TestedFix, IsNeverABarrierBetweenBlocks) {
  EXPECT_THAT(unfixed(R"(__global__ void k(int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = i;
  y[i] = x[(i + 1) % 8];
})",
                      "--grid 2 --block 4 --arg 'x=ones(8)' --arg 'y=ones(8)'"),
              Not(HasSubstr("__syncthreads")));
}

TEST_F(TestedFix, IsNoBarrierThatOnlyThisDataAllows) {
  EXPECT_THAT(unfixed(R"(__global__ void k(const int* x, int* bins) {
  for (int i = threadIdx.x; i < 4; i += 2) bins[x[i]] += 1;
})",
                      "--grid 1 --block 2 --arg x=[0,1,1,0] --arg 'bins=zeros(2)'"),
              HasSubstr("Use an atomic"));
}

TEST_F(TestedFix, IsNoBarrierThatDiverges) {
  EXPECT_THAT(unfixed(R"(__global__ void k(int* x) {
  __shared__ int cell[64];
  if (threadIdx.x < 40) {
    cell[threadIdx.x] = threadIdx.x;
    x[threadIdx.x] = cell[39 - threadIdx.x];
  }
})",
                      two_warps),
              HasSubstr("none removed this race"));
}

TEST_F(TestedFix, MustSuitTheKernelsOtherLaunches) {
  folder.write("k.cu", R"(__global__ void k(int* x, int n, int step) {
  __shared__ int cell[64];
  if (threadIdx.x < n) {
    cell[threadIdx.x] = threadIdx.x;
    x[threadIdx.x] = cell[(threadIdx.x + step) % n];
  }
})");
  folder.write("k.json", R"json({"source": "k.cu", "buffers": {"x": "ones(64)"}, "launches": [
    {"block": 64, "args": {"n": 64, "step": 1}}, {"block": 64, "args": {"n": 40, "step": 0}}]})json");
  EXPECT_FALSE(first_error("k.json", "").contains("edits"));
  EXPECT_TRUE(first_error("k.cu", two_warps + " --arg n=64 --arg step=1").contains("edits"));
}

// With this budget, a trace keeps only a few of the 100 blocks.
class TestedFixOfALargeLaunch : public TestedFix {
 protected:
  static std::string reversal(const std::string& test) {
    return R"(__global__ void k(int* x, int n) {
  __shared__ int cell[64];
  const int i = blockIdx.x * 64 + threadIdx.x;
  if ()" + test +
           R"() {
    cell[threadIdx.x] = x[i];
    x[i] = cell[threadIdx.x ^ 32];
  }
})";
  }

  const std::string many = "--grid 100 --block 64 --arg 'x=ones(6400)' --record-budget 4K --arg n=";
};

TEST_F(TestedFixOfALargeLaunch, IsFoundThoughFewBlocksAreKept) {
  EXPECT_THAT(fixed(reversal("i < n"), many + "6400"), HasSubstr("= x[i];\n    __syncthreads();\n"));
  EXPECT_LT(report["totals"]["recorded_threads"], 6400);
}

TEST_F(TestedFixOfALargeLaunch, IsFoundForARaceInOneLateBlock) {
  EXPECT_THAT(fixed(reversal("blockIdx.x == n"), many + "70"), HasSubstr("= x[i];\n    __syncthreads();\n"));
}

TEST_F(TestedFixOfALargeLaunch, IsNoBarrierThatDivergesInABlockThatIsNotKept) {
  EXPECT_THAT(unfixed(reversal("blockIdx.x != n || threadIdx.x % 32 < 8"), many + "70"),
              HasSubstr("none removed this race"));
}

TEST_F(TestedFix, IsPrintedButNotClaimedForASavedTrace) {
  folder.write("k.cu", "__global__ void k(int* x) {\n  x[threadIdx.x] = x[63 - threadIdx.x];\n}\n");
  EXPECT_THAT(run("warpwalk check k.cu --device cpu " + two_warps).out,
              HasSubstr("The tested fix, in k.cu:\n"
                        "    1 | __global__ void k(int* x) {\n"
                        "      +   const auto next = x[63 - threadIdx.x];\n"
                        "      +   __syncthreads();\n"
                        "    2 -   x[threadIdx.x] = x[63 - threadIdx.x];\n"
                        "      +   x[threadIdx.x] = next;\n"));
  const Ran saved = run("warpwalk record k.cu -o k.wwt --device cpu " + two_warps + "; warpwalk check k.wwt");
  EXPECT_THAT(saved.out, testing::AllOf(HasSubstr("[race"), Not(HasSubstr("tested"))));
}

}  // namespace
}  // namespace warpwalk::tests
