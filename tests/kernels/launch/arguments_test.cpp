#include <gmock/gmock.h>

#include "tests/support/requests.hpp"
#include "tests/support/values.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view saxpy = R"(
__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
})";

constexpr std::string_view boxes = R"(
struct Box { short low; double high; float taps[3]; const int* data; };
__global__ void open(Box box, double* out) {
  out[0] = box.low; out[1] = box.high; out[2] = box.taps[2]; out[3] = box.data[1];
})";

constexpr std::string_view variables = R"(
struct Pair { int a; float b; };
__constant__ float taps[3] = {7, 8, 9};
__constant__ Pair pair = {1, 2};
__device__ int counter;
__global__ void peek(float* out) {
  out[0] = taps[0]; out[1] = taps[2]; out[2] = pair.a; out[3] = pair.b; out[4] = counter++;
})";

constexpr std::string_view templates = R"(// template <int> __global__ void decoy();
struct Larger { __device__ int operator()(int a, int b) const { return max(a, b); } };
template <typename Op, int width>
__global__ void __launch_bounds__(64) fold(int* x, Op op) { *x = op(*x, width); }
)";

std::string flags_refusal(std::string_view source, const std::string& flags) {
  return input_error_of([&] { trace_text(source, flags); });
}

TEST(KernelChoice, ANamespaceTellsNamesakesApart) {
  const std::string_view source = R"(
      namespace slow { __global__ void k(int* x) { *x = 1; } }
      namespace fast { __global__ void k(int* x) { *x = 2; } }
      template <int> __global__ void idle() {})";
  EXPECT_EQ(final_values(trace_text(source, "--kernel fast::k --block 1 --arg x=[0]"), "x"), Numbers{2});
  EXPECT_THAT(flags_refusal(source, ""), HasSubstr("slow::k, fast::k and idle<...>"));
}

std::string saxpy_refusal(const std::string& flags) {
  return flags_refusal(saxpy, "--arg a=2 --arg x=iota(4) --arg y=ones(4) --arg n=4 " + flags);
}

TEST(Arguments, TakeTheirTypesFromTheKernel) {
  const Trace trace =
      trace_text(saxpy, "--grid 2 --block 2 --arg n=3 --arg y=ones(4) --arg x=iota(4) --arg a=0.5");
  EXPECT_EQ(final_values(trace, "y"), (Numbers{1, 1.5, 2, 1}));
  EXPECT_EQ(trace.arrays.at(0).name, "x");
  EXPECT_EQ(trace.arrays.at(0).element.name, "float");
}

TEST(Arguments, AWholeNumberSizesTheOthers) {
  const Trace trace = trace_text(
      saxpy, "--grid ceil_div(n,2) --block 2 --arg a=1 --arg x=iota(n) --arg y=zeros(n) --arg n=5");
  EXPECT_EQ(final_values(trace, "y"), (Numbers{0, 1, 2, 3, 4}));
}

TEST(Arguments, OnePointerMayShareAnothersBuffer) {
  EXPECT_EQ(final_values(trace_text(saxpy, "--block 2 --arg a=1 --arg x=y+2 --arg y=iota(4) --arg n=2"), "y"),
            (Numbers{2, 4, 2, 3}));
  EXPECT_THAT(flags_refusal(saxpy, "--block 2 --arg a=1 --arg x=y+5 --arg y=iota(4) --arg n=2"),
              HasSubstr("outside the buffer"));
}

TEST(Arguments, AStructIsGivenByMemberOrWhole) {
  const std::string start = "--block 1 --arg out=zeros(4) ";
  for (const char* box : {"--arg box.low=-1 --arg box.high=2.5 --arg box.taps=iota(3,1) --arg box.data=[5,6]",
                          "--arg box=[-1,2.5,[1,2,3],[5,6]]", "--arg box={-1,2.5,1,2,3,iota(2,5)}"}) {
    EXPECT_EQ(final_values(trace_text(boxes, start + box), "out"), (Numbers{-1, 2.5, 3, 6})) << box;
  }
  EXPECT_THAT(flags_refusal(boxes, start + "--arg box=[1,2]"),
              HasSubstr("a list of 6 values is needed, not 2"));
  EXPECT_THAT(flags_refusal(boxes, start + "--arg box.taps=[1,2,3] --arg box.taps[1]=1"),
              HasSubstr("already has a value"));
}

TEST(Arguments, VectorsAndSpans) {
  const Trace trace = trace_text(R"(#include <cuda/std/span>
      __global__ void k(cuda::std::span<const float2> in, int2 shift, float* out) {
        out[0] = in.size(); out[1] = in.back().y + shift.y;
      })",
                                 "--block 1 --arg in=iota(3) --arg shift=[10,20] --arg out=zeros(2)");
  EXPECT_EQ(final_values(trace, "out"), (Numbers{3, 25}));
}

TEST(Arguments, SetModuleVariables) {
  const Trace trace =
      trace_text(variables, "--block 1 --arg out=zeros(5) --arg taps=[1] --arg pair.b=0.5 --arg counter=41");
  EXPECT_EQ(final_values(trace, "out"), (Numbers{1, 9, 1, 0.5, 41}));
  EXPECT_EQ(final_values(trace, "counter"), Numbers{42});
  EXPECT_THAT(flags_refusal(variables, "--block 1 --arg taps=iota(4)"),
              HasSubstr("taps has room for 3 elements, not 4"));
  EXPECT_THAT(flags_refusal(variables, "--block 1 --arg pair.c=1"), HasSubstr("no such member"));
  EXPECT_THAT(flags_refusal(variables, "--block 1 --arg tabs=[1]"), HasSubstr("did you mean 'taps'?"));
}

TEST(Arguments, AMissingOneListsTheParameters) {
  EXPECT_THAT(
      flags_refusal(saxpy, "--grid 2 --block 3 --arg a=2"),
      AllOf(HasSubstr("k.cu:2: saxpy needs a value for x, y and n."),
            HasSubstr("saxpy(float a, const float* x, float* y, int n)"),
            HasSubstr("--grid 2 --block 3 --arg a=2 --arg 'x=random(n)' --arg 'y=zeros(n)' --arg n=6")));
  EXPECT_THAT(saxpy_refusal(""), HasSubstr("needs a value for --block."));
}

TEST(Arguments, WrongOnesAreQuoted) {
  EXPECT_THAT(flags_refusal(saxpy, "--block 1 --arg N=4"),
              AllOf(HasSubstr("--arg N=4: saxpy has no parameter 'N'; did you mean 'n'?"), HasSubstr("Try")));
  EXPECT_THAT(saxpy_refusal("--block 1 --arg n=5"), HasSubstr("n is given twice"));
  EXPECT_THAT(saxpy_refusal("--block 1 --arg 5"), HasSubstr("write NAME=VALUE"));
  const std::string start = "--block 1 --arg a=1 --arg y=[1] ";
  EXPECT_EQ(flags_refusal(saxpy, start + "--arg x=[1] --arg n=1.5"),
            "--arg n=1.5: 1.5 is not a whole number");
  EXPECT_EQ(flags_refusal(saxpy, start + "--arg x=[1] --arg n=iota(2)"),
            "--arg n=iota(2): n is a single int, not an array");
  EXPECT_THAT(flags_refusal(saxpy, start + "--arg x=3 --arg n=1"),
              HasSubstr("--arg x=3: an array of float is needed"));
  EXPECT_THAT(flags_refusal(saxpy, start + "--arg x=@absent.csv --arg n=1"), HasSubstr("absent.csv"));
}

TEST(Shapes, KeepToCudasLimits) {
  EXPECT_EQ(saxpy_refusal("--block 2048"), "--block 2048: CUDA allows a block 1 to 1024 threads, not 2048");
  EXPECT_EQ(saxpy_refusal("--block 32,33"),
            "--block 32,33: CUDA allows a block 1024 threads in all, not 1056");
  EXPECT_THAT(saxpy_refusal("--block 1,1,65"), HasSubstr("1 to 64 threads along z"));
  EXPECT_THAT(saxpy_refusal("--block 1 --grid 0"), HasSubstr("1 to 2147483647 blocks, not 0"));
  EXPECT_THAT(saxpy_refusal("--block 1 --grid 1,65536"), HasSubstr("1 to 65535 blocks along y"));
  EXPECT_THAT(saxpy_refusal("--block 1,1,1,1"), HasSubstr("one, two or three"));
  EXPECT_THAT(saxpy_refusal("--block 1 --shared=-4"), HasSubstr("-4 bytes"));
  EXPECT_EQ(
      trace_text("__global__ void k() {}", "--grid 2,min(3,4) --block 4,4,64").launches.at(0).config.grid,
      (Dim3{2, 3}));
}

TEST(KernelChoice, InstantiatesATemplate) {
  EXPECT_EQ(final_values(trace_text(templates, "--kernel fold<Larger,64> --block 1 --arg x=[3]"), "x"),
            Numbers{64});
}

TEST(KernelChoice, ExplainsAnUninstantiatedTemplate) {
  for (const char* flags : {"--block 1", "--block 1 --kernel fold"}) {
    EXPECT_THAT(flags_refusal(templates, flags),
                AllOf(HasSubstr("k.cu:4: fold is a template"), HasSubstr("--kernel 'fold<...>'"),
                      HasSubstr("<typename Op, int width>")));
  }
}

TEST(KernelChoice, AsksWhichOfSeveral) {
  const std::string_view two =
      "__global__ void first(int* x) { *x = 1; }\nnamespace inner { __global__ void second(int* x) { *x = 2; "
      "} }";
  EXPECT_THAT(flags_refusal(two, "--block 1"),
              AllOf(HasSubstr("several kernels: first and "), HasSubstr("--kernel first")));
  EXPECT_THAT(flags_refusal(two, "--block 1 --kernel frist"), HasSubstr("did you mean 'first'?"));
  EXPECT_EQ(final_values(trace_text(two, "--block 1 --kernel second --arg x=[0]"), "x"), Numbers{2});
  EXPECT_THAT(flags_refusal("__device__ int f() { return 1; }", "--block 1"), HasSubstr("it has no kernel"));
}

TEST(Flags, FillARequest) {
  const spec::Request request =
      flags::parse_request("k.cu", {"-DA=1", "-D", "B", "-I", "inc", "--schedule", "7", "--step-limit",
                                    "2^10", "--record-budget", "1.5M"});
  EXPECT_THAT(request.defines, testing::ElementsAre("A=1", "B"));
  EXPECT_THAT(request.include_folders, testing::ElementsAre("inc"));
  ASSERT_TRUE(request.schedule);
  EXPECT_EQ(request.schedule->kind, devices::Schedule::Kind::seeded);
  EXPECT_EQ(request.schedule->seed, 7U);
  EXPECT_EQ(request.step_limit, 1024U);
  EXPECT_EQ(request.record_budget, 1572864U);
  for (const char* flag : {"--device", "--schedule", "--step-limit", "--record-budget", "--set"}) {
    EXPECT_THAT(input_error_of([&] { flags::parse_request("k.cu", {flag, "lots"}); }),
                testing::StartsWith(flag + std::string(" lots: ")));
  }
}

}  // namespace
}  // namespace warpwalk::tests
