// Programs and kernels as they are pasted into a browser: no launch is given, and no host code runs.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "app/session/session.hpp"
#include "tests/kernels/compiler/ir/platforms.hpp"
#include "tests/support/requests.hpp"
#include "tests/support/says.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

class Pasted : public testing::Test {
 protected:
  // The refusal, or else the kinds of the run's errors.
  std::string run(const std::string& source, std::string_view flags = "") {
    folder.write("k.cu", source);
    result = session::Session({platform})
                 .run({.request = cpu_request(folder.path() / "k.cu", flags), .describes_input = true});
    if (!result.errors.empty()) return InputError(result.errors).what();
    std::string kinds;
    for (const findings::Finding& finding : result.report.value_or(findings::Report{}).findings) {
      if (finding.severity() == findings::Severity::error) kinds += to_string(finding.kind);
    }
    return kinds;
  }

  [[nodiscard]] const spec::Outline& outline() const { return result.input.outline; }

  [[nodiscard]] std::string launch() const {
    const spec::LaunchSpec& made = outline().launch;
    std::string text = fmt::format("{} {}; {}; {}", made.kernel, made.grid, made.block, made.shared);
    for (const spec::LaunchArgument& argument : made.arguments)
      text += fmt::format(" {}={}", argument.name, argument.value);
    return text;
  }

  ScratchFolder folder;
  ClangPlatform platform;
  session::JobResult result;
};

std::string adding_program(std::string_view size, std::string_view guard = "if (i < n)") {
  return fmt::format(R"(#include <chrono>
#include <vector>
#include "helper_cuda.h"
#define CHECK(call) do {{ cudaError_t e = call; if (e != cudaSuccess) exit(1); }} while (0)
using namespace std::chrono;
__global__ void unused(int* x) {{ *x = 0; }}
__global__ void add(float* x, float* y, float a, int n) {{
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  {} y[i] = a * x[i];
}}
int ceil_div(int a, int b) {{ return (a + b - 1) / b; }}
void run(float* x, float* y, int n) {{ add<<<ceil_div(n, 64), dim3(64)>>>(x, y, 2.5e-1f, n); }}
int main(int argc, char** argv) {{
  int n = {};
  if (argc > 1) n = atoi(argv[1]);
  std::vector<float> h(n);
  float *x, *y;
  CHECK(cudaMalloc((void**)&x, h.size() * sizeof(float)));
  CHECK(cudaMalloc(&y, n * sizeof(*y)));
  cudaMemcpy(x, h.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  for (int k = 0; k < 100; ++k) run(x, y, n);
}})",
                     guard, size);
}

TEST_F(Pasted, AProgramsFirstLaunchRunsAfterOneRunOfClang) {
  EXPECT_EQ(run(adding_program("100")), "");
  EXPECT_EQ(launch(), "add 2; 64;  x=random(100) y=zeros(100) a=0.25 n=100");
  EXPECT_THAT(outline().origin, says("the launch on line 12, with"));
  EXPECT_FALSE(outline().is_guess);
  EXPECT_THAT(result.remarks.notices, Contains(AllOf(says("host code"), says("helper_cuda.h"))));
  EXPECT_EQ(platform.clang_runs, 1);
}

TEST_F(Pasted, AnOverrunOfTheProgramsOwnLaunchIsShown) {
  EXPECT_THAT(run(adding_program("100", "")), testing::StartsWith("out-of-bounds"));
}

TEST_F(Pasted, ALargeLaunchIsScaledDownAndKeepsItsRemainder) {
  EXPECT_EQ(run(adding_program("(1 << 24) + 3")), "");
  EXPECT_EQ(launch(), "add 2; 64;  x=random(67) y=zeros(67) a=0.25 n=67");
  EXPECT_THAT(outline().origin, says("scaled down from n = 16777219"));
}

TEST_F(Pasted, AConstantThatTheKernelUsesIsNotScaled) {
  EXPECT_EQ(run(R"(#define N 1000
__global__ void k(int* y) { for (int k = 0; k < N; ++k) if (k == 2) return; y[N - 1] = 1; }
int main() { int* y; cudaMalloc(&y, N * sizeof(int)); k<<<N * N, 1>>>(y); })"),
            "");
  EXPECT_EQ(launch(), "k 1953; 1;  y=zeros(1000)");
  EXPECT_THAT(outline().origin, says("only the first blocks"));
}

TEST_F(Pasted, ATemplateIsInstantiatedAsItIsLaunched) {
  EXPECT_EQ(run(R"(template <typename T, int Width> __global__ void k(T* y) {
  extern __shared__ int s[];
  y[threadIdx.x] = s[threadIdx.x] = Width;
}
template <typename T> void go(T* y) { constexpr int w = 2 * 4; k<T, w><<<1, w, w * sizeof(int)>>>(y); }
int main() { short* y; cudaMalloc(&y, 16); go(y); })"),
            "");
  EXPECT_EQ(launch(), "k<short, 8> 1; 8; 32 y=zeros(8)");
}

TEST_F(Pasted, HipsLaunchIsRead) {
  EXPECT_EQ(run(R"(#include <hip/hip_runtime.h>
__global__ void k(int* y, int w) { y[threadIdx.y * w + threadIdx.x] = 1; }
int main() { int* y; hipMalloc(&y, 24); hipLaunchKernelGGL(k, dim3(1), dim3(3, 2), 0, 0, y, 3); })"),
            "");
  EXPECT_EQ(launch(), "k 1; 3,2;  y=zeros(6) w=3");
}

TEST_F(Pasted, UnknownSizesAreGuessedAndTheBlockIsKept) {
  EXPECT_EQ(run(R"(__global__ void k(int* y, int n) { y[blockIdx.x * 48 + threadIdx.x] = n; }
void solve(int* y, int n) { k<<<n / 48, 48>>>(y, n); })"),
            "");
  EXPECT_EQ(launch(), "k 2; 48;  y=random(n) n=96");
  EXPECT_TRUE(outline().is_guess);
}

TEST_F(Pasted, AGuessShowsARaceAndADivergentBarrier) {
  EXPECT_THAT(run(R"(__global__ void k(const int* x, int* y) {
  __shared__ int s[128];
  s[threadIdx.x] = x[threadIdx.x];
  y[threadIdx.x] = s[127 - threadIdx.x];
})"),
              testing::StartsWith("race"));
  EXPECT_THAT(outline().origin, says("is a guess"));
  EXPECT_EQ(run("__global__ void k() { if (threadIdx.x < 16) __syncthreads(); }"), "barrier-divergence");
}

TEST_F(Pasted, AnErrorThatOurLaunchMayHaveCausedIsNotShown) {
  EXPECT_THAT(run("__global__ void k(int* y) { y[threadIdx.x * 100] = 1; }"), HasSubstr("is a guess"));
  EXPECT_THAT(run(R"(__global__ void k(const int* to, int* y) { y[to[threadIdx.x]] = threadIdx.x; }
int main() { int *to, *y; cudaMalloc(&to, 128); cudaMalloc(&y, 128); k<<<1, 32>>>(to, y); })"),
              HasSubstr("has made-up data"));
}

TEST_F(Pasted, ARaceOfAGuessedStrideIsNotShown) {
  EXPECT_THAT(
      run("__global__ void k(int* y, int stride) { y[blockIdx.x * stride + threadIdx.x] = blockIdx.x; }"),
      HasSubstr("is a guess"));
}

TEST_F(Pasted, MadeUpZerosGiveNoWarning) {
  EXPECT_EQ(run("__global__ void k(const float* x, float* y) { y[threadIdx.x] = x[threadIdx.x] / "
                "y[threadIdx.x]; }"),
            "");
  EXPECT_THAT(result.report.value_or(findings::Report{}).findings, testing::IsEmpty());
}

TEST_F(Pasted, ATemplateOfOneTypeRunsWithFloats) {
  EXPECT_EQ(run("#include <iostream>\ntemplate <typename T> __global__ void k(T* y) { y[threadIdx.x] = "
                "uint8_t(3); }"),
            "");
  EXPECT_EQ(outline().launch.kernel, "k<float>");
}

TEST_F(Pasted, BrokenCodeIsLeftOutUnlessItIsWanted) {
  const std::string source = "__global__ void good() {}\n__global__ void bad() { none(); }\n";
  EXPECT_EQ(run(source, "--kernel good"), "");
  ASSERT_EQ(result.remarks.warnings.size(), 1);
  EXPECT_THAT(result.remarks.warnings[0].message, says("bad was left out"));
  EXPECT_THAT(run(source, "--kernel bad"), HasSubstr("k.cu:2: use of undeclared identifier 'none'"));
}

TEST_F(Pasted, AProgramWithNoKernelIsToldSo) {
  EXPECT_THAT(run("#include <cublas_v2.h>\nint main() { cublasCreate(0); }"), HasSubstr("has no kernel"));
}

TEST_F(Pasted, BadTextIsRefusedWithItsCause) {
  EXPECT_THAT(run("__global__ void k(int* y) { *y = 2 \u2013 1; }"), HasSubstr("en dash"));
  EXPECT_THAT(run("int x = " + std::string(300, '(')), HasSubstr("k.cu:1: "));
  EXPECT_THAT(run("int f() { return 1; }\n__global__ void k(int* y) { *y = f(); }"),
              HasSubstr("mark it __device__"));
}

TEST_F(Pasted, HostCodeThatNeverEndsOrIsNoCodeStillGivesALaunch) {
  EXPECT_EQ(run(R"(#define A A A A A A A A
__global__ void k() {}
int f(int n) { return f(n + 1) + f(n); }
int main() { k<<<1, 3>>>(); A; if; for (; ; x[) else <<< sizeof; while (true) f(1); })"),
            "");
  EXPECT_EQ(launch(), "k 1; 3; ");
}

}  // namespace
}  // namespace warpwalk::tests
