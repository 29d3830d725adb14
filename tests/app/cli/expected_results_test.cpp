// --expect, --tolerance and --against, from flags, launch files and saved traces; and the verdict's first
// line.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "kernels/system/files.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ExpectedResults : public ShellTest {
 protected:
  void SetUp() override {
    folder.write("copy.cu", R"(#ifndef ITEM
#define ITEM int
#endif
__global__ void copy(const ITEM* x, ITEM* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = x[i];
})");
    folder.write("table.cu", R"(__global__ void table(const int* x, int* y) {
  const int i = (blockIdx.y * blockDim.y + threadIdx.y) * 4 + blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i];
})");
  }

  [[nodiscard]] Ran check(const std::string& words) const {
    return run("set -f; warpwalk check --device cpu " + words);
  }

  // A run that leaves `got` in y.
  [[nodiscard]] Ran copied(const std::string& got, int length, const std::string& flags) const {
    return check("copy.cu --block 8 --arg 'y=uninit(n)' --arg n=" + std::to_string(length) +
                 " --arg 'x=" + got + "' " + flags);
  }

  const std::string eight = "copy.cu --grid 2 --block 4 --arg n=8 --arg 'x=iota(n)' --arg 'y=zeros(n)' ";
};

TEST_F(ExpectedResults, TellsThePatternOfAFlatArray) {
  for (const auto& [got, words] : std::vector<std::pair<std::string, std::string>>{
           {"[1,0,3,0,5,0,7,0]",
            "Of the 8 elements, 4 are wrong: every second element from 1 to 7. Each of them is 0."},
           {"[1,2,3,4,5,9,9,0]",
            "Of the 8 elements, 3 are wrong: the last 3 elements. Thread 5 wrote `y[5]`."},
           {"[1,0,0,0,0,0,0,9]", "Of the 8 elements, 7 are wrong: all but the first element. Thread 1"},
           {"iota(8)", "All 8 elements are wrong. The result is shifted by one element"},
           {"iota(8,8,-1)", "in reverse order"},
           {"[2,1,3,5,4,6,7,8]",
            "Of the 8 elements, 4 are wrong, all of them within the first 5 elements. The values are right"},
           {"[9,0,3,4,0,6,7,0]", "Of the 8 elements, 4 are wrong. Thread 0"}}) {
    const Ran ran = copied(got, 8, "--expect 'y=iota(n,1)'");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.out, HasSubstr(words));
  }
}

TEST_F(ExpectedResults, TellsThePatternOfAMatrix) {
  for (const auto& [got, words] : std::vector<std::pair<std::string, std::string>>{
           {"[0,1,2,0,4,5,6,0,8,9,10,0,12,13,14,0]",
            ": the last column. Each of them is 0. Only blocks (1, 0) and (1, 1)"},
           {"[0,1,0,0,4,5,0,0,0,0,0,0,0,0,0,0]", ": all but the first 2 columns of the first 2 rows."},
           {"[0,1,0,0,4,5,0,0,0,0,0,0,0,0,0,0]", "All but block (0, 0) wrote"},
           {"[1,0,0,0,0,5,6,0,0,9,10,0,0,0,0,0]", ": the border."},
           {"[0,0,0,0,4,5,0,0,8,9,10,0,12,13,14,15]", ": those above the diagonal."},
           {"[0,4,8,12,1,5,9,13,2,6,10,14,3,7,11,15]", ": all but the diagonal. The result is transposed"}}) {
    EXPECT_THAT(
        check("table.cu --grid 2,2 --block 2,2 --arg 'y=uninit(16)' --expect 'y=iota(16)' --arg x=" + got)
            .out,
        HasSubstr(words));
  }
}

TEST_F(ExpectedResults, AllowsRoundingButNotAMiscount) {
  const auto status = [&](const std::string& got, const std::string& flags) {
    return copied("[" + got + "]", 1, "-D ITEM=float " + flags).status;
  };
  EXPECT_EQ(status("1000.25", "--expect y=1000.5"), 0);
  EXPECT_EQ(status("1000.25", "--expect y=1000.5 --tolerance 1e-5"), 1);
  EXPECT_EQ(status("1e-7", "--expect y=0"), 0);
  EXPECT_EQ(status("1e-7", "--expect y=2e-7"), 1);
  EXPECT_EQ(status("4095", "--expect y=4096"), 1);
  EXPECT_EQ(status("nan", "--expect y=[nan]"), 0);
  EXPECT_EQ(status("nan", "--expect y=1 --tolerance 1e9"), 1);
  EXPECT_EQ(status("inf", "--expect y=3e38"), 1);
  EXPECT_EQ(copied("[2^60]", 1, "-D ITEM=long --expect y=2^60+1 --tolerance 0.1").status, 1);
  EXPECT_EQ(copied("[2^60]", 1, "-D ITEM=long --expect y=2^60+1 --tolerance absolute=1").status, 0);
  EXPECT_THAT(copied("[1,2,3,4]", 2, "-D ITEM=float2 --expect y=[1,0,3,0]").out,
              AllOf(HasSubstr("`y[0].y` should be 0, but it is 2."), HasSubstr("only `.y` is wrong")));
}

TEST_F(ExpectedResults, ThatAreRoundingErrorsTakeTheirScaleFromTheInput) {
  folder.write(
      "scale.cu",
      "__global__ void scale(const float* x, float* y, float by) { y[threadIdx.x] = x[threadIdx.x] * by; }");
  const auto status = [&](const std::string& flags) {
    return check("scale.cu --block 3 --arg 'y=uninit(3)' " + flags).status;
  };
  EXPECT_EQ(status("--arg 'x=fill(3,0.1)' --arg by=0 --expect 'y=fill(3,-7e-6)'"), 0);
  EXPECT_EQ(status("--arg 'x=[16,1,1]' --arg by=1e-6 --expect 'y=[1e-15,-2e-15,3e-15]'"), 0);
  EXPECT_EQ(status("--arg 'x=ones(3)' --arg by=0.01 --expect 'y=[1e-15,-2e-15,3e-15]'"), 1);
  EXPECT_EQ(status("--arg 'x=fill(3,1e-5)' --arg by=0 --expect 'y=fill(3,-7e-6)'"), 1);
  EXPECT_EQ(status("--arg 'x=ones(3)' --arg by=0 --expect 'y=[1e-5,2e-5,3e-5]'"), 1);
}

TEST_F(ExpectedResults, MayDifferByAsMuchAsRoundingMovesEitherKernel) {
  folder.write("norm.cu", R"(__device__ float total(float mine) {
  __shared__ float part[32];
  part[threadIdx.x] = mine;
  for (int s = 16; __syncthreads(), s > 0; s /= 2)
    if (threadIdx.x < s) part[threadIdx.x] += part[threadIdx.x + s];
  const float all = part[0];
  __syncthreads();
  return all;
}
__global__ void parallel(const float* x, float* y, int n) {
  float sum = 0, squares = 0;
  for (int i = threadIdx.x + DROPPED; i < n; i += 32) sum += x[i];
  const float mean = total(sum) / n;
  for (int i = threadIdx.x; i < n; i += 32) squares += (x[i] - mean) * (x[i] - mean);
  const float scale = rsqrtf(total(squares) / n + EPSILON);
  for (int i = threadIdx.x; i < n; i += 32) y[i] = (x[i] - mean) * scale;
}
__global__ void serial(const float* x, float* y, int n) {
  float sum = 0, squares = 0;
  for (int i = 0; i < n; ++i) sum += x[i];
  const float mean = sum / n;
  for (int i = 0; i < n; ++i) squares += (x[i] - mean) * (x[i] - mean);
  for (int i = 0; i < n; ++i) y[i] = (x[i] - mean) / sqrtf(squares / n + 1e-5f);
})");
  const auto normalised = [&](const std::string& flags) {
    return check(
        "norm.cu --kernel parallel --block 32 --against-kernel serial --against-block 1 "
        "--arg n=1000 --arg 'y=uninit(n)' " +
        flags);
  };
  const std::string right = "-D DROPPED=0 -D EPSILON=1e-5f ";
  const Ran ran = normalised(right + "--arg 'x=fill(n,0.1)'");
  EXPECT_EQ(ran.status, 0) << ran.out;
  EXPECT_THAT(ran.err, HasSubstr("In 1,000 values, y is off by up to 0.00029. That is within what rounding"));
  for (const std::string& flags :
       std::vector<std::string>{right + "--arg 'x=fill(n,0.1)' --tolerance 1e-3",
                                "-D DROPPED=1 -D EPSILON=1e-5f --arg 'x=fill(n,0.1)'",
                                "-D DROPPED=0 -D EPSILON=1e-3f --arg 'x=fractions(n)'"})
    EXPECT_THAT(normalised(flags).out, HasSubstr("[wrong-result")) << flags;
}

TEST_F(ExpectedResults, AllowForTheRoundingOfAtomics) {
  folder.write("add.cu", R"(#include <cuda_fp16.h>
__global__ void add(__half* sum) { atomicAdd(sum, __float2half(0.1f)); })");
  const std::string sum = "add.cu --block 1000 --arg sum=[0] --expect sum=";
  EXPECT_THAT(check(sum + "100").err, HasSubstr("within what rounding"));
  EXPECT_THAT(check(sum + "1000").out, HasSubstr("[wrong-result"));
}

TEST_F(ExpectedResults, AllowForTheRoundingOfNarrowTypes) {
  folder.write("sum.cu", R"(#include <cuda_bf16.h>
#include <cuda_fp8.h>
__global__ void sum(float* total, int n) {
  ITEM each = ITEM(0.f);
  for (int i = 0; i < n; ++i) each = ITEM(float(each) + 0.13f);
  *total = float(each);
})");
  for (const std::string type : {"__nv_bfloat16", "__nv_fp8_e4m3", "__nv_fp8_e5m2"}) {
    const std::string sum =
        "sum.cu -D ITEM=" + type + " --block 1 --arg n=20 --arg total=[0] --expect total=";
    const Ran ran = check(sum + "2.6");
    EXPECT_THAT(ran.err, HasSubstr("within what rounding")) << type << ran.out;
    EXPECT_THAT(check(sum + "200").out, HasSubstr("[wrong-result")) << type;
  }
}

TEST_F(ExpectedResults, RefusesWhatCannotBeCompared) {
  folder.write("main.cu", "int main() {}");
  for (const auto& [words, cause] : std::vector<std::pair<std::string, std::string>>{
           {eight + "--expect y=[1,2]", "--expect y=[1,2]: y has 8 elements, but 2 are expected"},
           {eight + "--expect z=[1]", "choose from x and y"},
           {eight + "--expect n=8", "n is passed by value"},
           {eight + "--expect y=x --expect y=x", "given twice"},
           {eight + "--expect y=x --tolerance tight", "--tolerance tight: give a number"},
           {eight + "--tolerance 1", "nothing is compared"},
           {eight + "--against gone.cu", "--against gone.cu: the reference cannot be used"},
           {eight + "--against table.cu --against-grid 3", "an error of its own (out-of-bounds). table.cu:3"},
           {"main.cu --expect y=[1]", "a whole program is not compared"}}) {
    const Ran ran = check(words);
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
}

TEST_F(ExpectedResults, ComeFromAReferenceWithItsOwnNamesTypesAndLaunch) {
  folder.write("twice.cu", R"(__global__ void other() {}
__global__ void twice(int n, const double* in, double* out) {
  for (int i = 0; i < n; ++i) out[i] = i < 6 ? in[i] : 2 * in[i];
})");
  folder.write("twice.json",
               R"json({"source": "twice.cu", "parameters": {"n": {"default": 2, "min": 1, "max": 4}},
    "buffers": {"x": "ones(n)", "y": "uninit(n)"},
    "launches": [{"kernel": "twice", "block": 1, "args": {"in": "x", "out": "y"}}]})json");
  for (const char* flags :
       {"twice.cu --against-kernel twice --against-grid 1 --against-block 1", "twice.json"}) {
    EXPECT_THAT(check(eight + "--against " + flags).out,
                AllOf(HasSubstr("`y[6]` should be 12, but it is 6. Of the 8 elements, 2"),
                      HasSubstr("from `twice` in twice.cu")));
  }
  EXPECT_THAT(check(eight + "--against twice.cu").err, HasSubstr("as in --against-kernel other"));
  EXPECT_THAT(check(eight + "--against twice.json --expect y=x").out, HasSubstr("`y` matches the expected"));
}

TEST_F(ExpectedResults, LeaveOutAReferencesScratchSpace) {
  folder.write("spends.cu", R"(__global__ void spends(int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[i];
  x[i] = 0;
})");
  const Ran spent = check(eight + "--against spends.cu");
  EXPECT_THAT(spent.out, HasSubstr("No findings.\n`y` matches `spends` in spends.cu.\n"));
  EXPECT_THAT(spent.err, HasSubstr("x was taken for an input"));
  EXPECT_THAT(check("two_pass_sum --against-block 'threads / 2' --against-grid 1 --set n=64").out,
              HasSubstr("\n`total` matches `second_pass`"));
}

TEST_F(ExpectedResults, TravelInATraceAndLeadToTheirOrigin) {
  EXPECT_EQ(run("warpwalk record -o r.wwt --device cpu " + eight + "--expect 'y=put(iota(n),5,0)'").status,
            1);
  const auto json = nlohmann::json::parse(run("warpwalk check r.wwt --json --origin 'y[5]'").out);
  const nlohmann::json& finding = json["findings"].at(0);
  EXPECT_EQ(finding["kind"], "wrong-result");
  EXPECT_EQ(finding["lines"].dump(), "[6]");
  EXPECT_EQ(finding["threads"].dump(), R"([{"block":[1,0,0],"thread":[1,0,0]}])");
  EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr("--origin 'y[5]'"));
  EXPECT_EQ(json["origins"][0]["sources"][0], "x[5] = 5");
}

TEST_F(ExpectedResults, FollowTheirLikelyCause) {
  const Ran ran = check("copy.cu --block 4 --arg n=8 --arg 'x=iota(n)' --arg 'y=uninit(n)' --expect y=x");
  EXPECT_LT(ran.out.find("warning:"), ran.out.find("error:"));
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("the last 4 elements. They were never written."), HasSubstr("likely cause")));
}

TEST_F(ExpectedResults, AreComparedInBlocksThatWereNotRecorded) {
  const std::string large =
      "copy.cu --grid 256 --block 64 --arg n=2^14 --arg 'x=iota(n)' --arg 'y=zeros(n)' --record-budget 20K ";
  EXPECT_THAT(
      check(large + "--expect 'y=put(iota(n),9000,0)'").out,
      AllOf(HasSubstr("`y[9000]` should be 0, but it is 9000."), HasSubstr("Thread 40 of block 140 wrote")));
  EXPECT_THAT(check(large + "--expect y=x").out, HasSubstr("`y` matches the expected values."));
}

TEST_F(ExpectedResults, ARunThatIsTooLongHasNoResultsAndDoesNotPass) {
  folder.write(
      "long.cu",
      "__global__ void k(int* x) { if (threadIdx.x == 0) for (int i = 0; i < 1 << 30; ++i) *x = i; }");
  const auto checked = check("long.cu --block 1024 --arg x=[0] --expect x=1");
  EXPECT_THAT(checked.out, AllOf(testing::StartsWith("Not run to its end"), Not(HasSubstr("x = "))));
  EXPECT_EQ(checked.status, 2);
}

TEST_F(ExpectedResults, AVerdictOnARunThatWasCutShortSaysSoFirst) {
  folder.write("spin.cu", "__global__ void spin(volatile int* x) { while (*x == 0) {} }");
  const std::string spin = "spin.cu --block 1 --arg x=[0] --step-limit 10 --expect x=1";
  EXPECT_THAT(check(spin + " --junit r.xml").out,
              AllOf(HasSubstr("\nNot fully checked: 1 error so far.\n"), Not(HasSubstr("wrong-result")),
                    Not(HasSubstr("matches"))));
  EXPECT_THAT(
      system::read_file(folder.path() / "r.xml"),
      AllOf(HasSubstr(R"("verdict" value="Not fully checked)"), HasSubstr(R"("wrong-result"><skipped)")));
  EXPECT_THAT(run("warpwalk render --device cpu -o r.html " + spin + "; cat r.html").out,
              HasSubstr("<h2>Not fully checked: 1 error so far</h2>"));
}

}  // namespace
}  // namespace warpwalk::tests
