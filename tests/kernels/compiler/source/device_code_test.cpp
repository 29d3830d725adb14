// Kernels that are compiled without the host code around them.
#include <gmock/gmock.h>

#include "kernels/compiler/source/compile.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using Names = std::vector<std::string>;

class DeviceCodeAlone : public testing::Test {
 protected:
  [[nodiscard]] compiler::Compiled compiled(std::string text, Names kernels = {}) const {
    return source::compile(
        {.source = {"k.cu", std::move(text)}, .folder = folder.path(), .kernels = std::move(kernels)});
  }

  [[nodiscard]] std::string error_of(const std::string& text, const Names& kernels = {}) const {
    return input_error_of([&] { return compiled(text, kernels); });
  }

  ScratchFolder folder;
  ScratchFolder cache;
  ScopedVariable cache_home{"XDG_CACHE_HOME", cache.path()};
};

TEST_F(DeviceCodeAlone, AProgramsKernelIsTheSameCodeAtTheSamePlaces) {
  const std::string kernel = "__global__ void k(int* x) {\n  x[threadIdx.x] = width;\n}\n";
  const std::string program =
      "#include <map>\nconst int width = 4;\nstd::map<int, int> seen;\nvoid f() { seen[0] = '}'; } " +
      kernel + "int main() {\n#pragma omp parallel\n  k<<<1, width>>>(nullptr);\n}\n";
  const compiler::Compiled alone = compiled(program);
  const compiler::Compiled plain = compiled("\nconst int width = 4;\n\n" + std::string(28, ' ') + kernel);
  EXPECT_EQ(alone.ptx, plain.ptx);
  EXPECT_THAT(alone.files, ElementsAre(SourceFile{"k.cu", program}));
  EXPECT_THAT(alone.warnings, IsEmpty());
  EXPECT_EQ(alone.notice, "The host code of k.cu was left out, so its kernels run alone.");
  EXPECT_EQ(compiled(program).notice, alone.notice);
  EXPECT_EQ(plain.notice, "");
}

TEST_F(DeviceCodeAlone, KeepsAllThatTheKernelRestsOn) {
  const std::string source = R"(
#include <cuda.h>
#include <iostream>
#ifndef __linux__
#error unknown system
#endif
#include <thrust/device_vector.h>
#define BOTH __host__ __device__
#define ADDER(n) __device__ int add##n(int v) { return v + n; }
using namespace std;
using std::cout;
ADDER(1)
ADDER(2)
void setup() {
#define LATE 3
}
constexpr int twice(int v) { return 2 * v; }
const int rows = twice(4), columns{2};
enum Mode { first, second = 5 };
typedef float (*Rows)[columns];
typedef struct { int a; } Plain;
namespace maths {
template <typename T, int N = (3 > 2)>
struct __align__(8) Box {
  T value;
  Box(const std::string& text) : value{stoi(text)} {}
  BOTH Box(T v) : value{v} {}
  Box(const Box&) = default;
 public:
  void show() const { cout << value; }
  BOTH T get() const;
};
template <typename T, int N> BOTH T Box<T, N>::get() const { return value; }
std::ostream& operator<<(std::ostream& out, Box<int> box) { return out << box.value; }
__device__ int operator+(Box<int> a, int b) { return a.get() + b; }
}
template <typename T> struct Limit { static constexpr int value = 1; };
template <> struct Limit<int> { static constexpr int value = 7; };
__device__ int later();
__constant__ float weights[2] = {1, 2};
extern "C" {
static
__global__ void __launch_bounds__(64)
k(int* x, Rows r, Plain p, CUtexObject) {
  static_assert(Limit<int>::value == 7 && rows == 8);
  *x = add1(add2(maths::Box<int>(LATE) + second)) + later() + weights[p.a] + r[0][0] + twice(*x);
}
}
const int below = 1;
__device__ int later() { return below; }
int main() {}
)";
  const compiler::Compiled alone = compiled(source);
  EXPECT_THAT(alone.ptx, HasSubstr(".entry _Z1k"));
  EXPECT_THAT(alone.warnings, IsEmpty());
}

TEST_F(DeviceCodeAlone, TakesWhatSlidesPutAroundAKernel) {
  for (const std::string around : {
           "...",
           "…",
           "Here's the device code:",
           "```cuda",
           "float *d_x;\ncudaMalloc(&d_x, n * sizeof(float));\nk<<<(n + 255) / 256, 256>>>(d_x, n)",
           "static_assert(sizeof(Host) == 4);\ndim3 grid(2, 2);\nfor (int i = 0; i < n; ++i) { if (i) "
           "k<<<grid, 1>>>(...); else break; }",
           "const int n = atoi(argv[1]);\nconst size_t bytes = n * sizeof(Real);",
           "cudaMemcpy(x, y, (n;",
           "void host() { cudaFree(x; }",
           "k<<<1, 1>>>(x, 1);\n}",
           "#ifdef A\nvoid host() {\n#else\nvoid host(int) {\n#endif\n}",
           "#include \"course.h\"\n#include <cublas_v2.h>\nusing namespace course;\nwbTime_start(GPU, "
           "\"go\");",
           "#include <cuda_gl_interop.h>",
           "struct Timer { cudaEvent_t start; std::string name; Timer() { cudaEventCreate(&start); } } "
           "timer;",
       }) {
    const std::string kernel =
        "\n__device__ int one() { return 1; }\n... __global__ void k(float* x, int n) { x[0] = n + one(); "
        "}\n";
    EXPECT_EQ(error_of(around + kernel), "no error") << around;
    EXPECT_EQ(error_of(kernel + around), "no error") << around;
  }
}

TEST_F(DeviceCodeAlone, AnotherKernelMayBeBroken) {
  EXPECT_EQ(error_of("void host() {\n if (FIXME) {\n__global__ void k() {}"), "no error");
  const std::string source =
      "__device__ int helper() { return oops; }\n"
      "__global__ void broken(int* x) { *x = helper(); }\n"
      "__global__ void open(int* x) { if (x) {\n"
      "template <int N>\n"
      "__global__ void unused(int* x) {}\n"
      "__global__ void sound(int* x) { *x = 1; }\n"
      "__global__ void spare(int* x) { *x = 2; }\n";
  const compiler::Compiled alone = compiled(source, {"sound"});
  EXPECT_THAT(alone.ptx, AllOf(HasSubstr("_Z5sound"), HasSubstr("_Z5spare"), Not(HasSubstr("broken"))));
  EXPECT_THAT(
      InputError(alone.warnings).what(),
      HasSubstr("k.cu:1: helper was left out, since it does not compile: identifier \"oops\" is undefined"));
  EXPECT_THAT(error_of(source, {"broken"}), StartsWith("k.cu:1: identifier \"oops\" is undefined"));
  EXPECT_EQ(error_of(source, {"open"}), "k.cu:3: open has a { that nothing closes");
  EXPECT_THAT(error_of(source), testing::EndsWith("name it with --kernel"));
}

TEST_F(DeviceCodeAlone, NothingThatTheKernelUsesGoesSilently) {
  const std::string rest = "\nint main() {}";
  EXPECT_THAT(error_of("__global__ void k(int* x) {\n x[0] = 1; }\n x[1] = 2;\n}" + rest),
              StartsWith("k.cu:3: "));
  EXPECT_THAT(error_of("__global__ void k(int* x) {\n ...\n}" + rest), StartsWith("k.cu:2: "));
  EXPECT_THAT(error_of("__global__ void k(int* x) {\n\xc2\xa0*x = 1;\n}" + rest),
              AllOf(StartsWith("k.cu:2: "), HasSubstr("no-break space")));
  EXPECT_THAT(error_of("const int n = size();\n__global__ void k(int* x) { *x = n; }" + rest),
              StartsWith("k.cu:1: "));
  EXPECT_THAT(error_of("const int n = 1;\nconst int n = 2;\n__global__ void k(int* x) { *x = n; }" + rest),
              StartsWith("k.cu:2: "));
  EXPECT_THAT(error_of("__device__ int max(int a, int b, int c = oops) { return a; }\n"
                       "__global__ void k(int* x) { *x = max(1, 2); }" +
                       rest),
              StartsWith("k.cu:1: "));
  EXPECT_THAT(
      error_of(
          "const int n = 1;\nnamespace a {\nconst int n = oops;\n__global__ void k(int* x) { *x = n; }\n}" +
          rest),
      StartsWith("k.cu:3: "));
  EXPECT_THAT(error_of("const int n = 3;\nstatic_assert(n % 2 == 0);\n__global__ void k() {}" + rest),
              StartsWith("k.cu:2: static assertion failed"));
  EXPECT_THAT(error_of("__global__ void k(int* x) {\n#include \"body.h\"\n}" + rest),
              StartsWith("k.cu:2: cannot find"));
}

TEST_F(DeviceCodeAlone, AnUndefinedNameGetsItsLikelyCause) {
  const std::string kernel = "__global__ void k(int* x) { *x = TILE; }\n";
  EXPECT_EQ(error_of("#include <sys/mman.h>\n#include \"wb.h\"\n" + kernel),
            "k.cu:3: identifier \"TILE\" is undefined; if it comes from wb.h, which was not found, give that "
            "header's folder with -I, or define it with -D TILE=VALUE");
  EXPECT_THAT(error_of(kernel), HasSubstr("give it with -D TILE=VALUE"));
  EXPECT_THAT(error_of("int TILE = 4;\n" + kernel), HasSubstr("the variable at line 1 is the host's"));
  EXPECT_THAT(error_of("\nint f() { return 1; }\n__global__ void k(int* x) { *x = f(); }"),
              AllOf(StartsWith("k.cu:3: "), HasSubstr("line 2 is host code, so mark it __device__")));
  EXPECT_THAT(error_of("struct S {\n int f() { return 1; }\n};\n__global__ void k(int* x) { *x = S().f(); }"),
              AllOf(StartsWith("k.cu:4: "), HasSubstr("line 2 is host code, so mark it __device__")));
}

TEST_F(DeviceCodeAlone, AKernelDefinedTwiceGetsBothPlaces) {
  const std::string source =
      "__global__ void k(int* x);\n__global__ void k(int* x) { *x = 1; }\n__global__ void k(float* x) {}\n"
      "__global__ void k(int* x) {\n *x = 2;\n}\n__global__ void other() {}\n";
  EXPECT_THAT(error_of(source, {"k"}),
              AllOf(StartsWith("k.cu:4: the kernel `k` is defined twice, here and at line 2"),
                    HasSubstr("Rename one"), HasSubstr("\nk.cu:2: ")));
  EXPECT_EQ(error_of(source, {"other"}), "no error");
  EXPECT_THAT(error_of("extern \"C\" __global__ void k() {}\nextern \"C\" __global__ void k(int) {}"),
              StartsWith("k.cu:2: the kernel `k` is defined twice"));
}

TEST_F(DeviceCodeAlone, HeadersLoseTheirHostCodeAndKeepTheirText) {
  const std::string inner =
      "#pragma once\n#include <thread>\ninline void check() { throw 1; }\n"
      "__device__ int one() { return 1; }\n";
  folder.write("parts/util.h", inner);
  folder.write("parts/all.h", "#include \"util.h\"\nint verbose;\n");
  folder.write("util.h", "const int two = 2;\nvoid show() {}\n");
  folder.write("table.inc", "1, 2,\n3\n");
  const compiler::Compiled alone = compiled(
      "#include \"parts/all.h\"\n#include \"util.h\"\n#include \"parts/util.h\"\n#include \"gone.h\"\n"
      "__constant__ int table[] = {\n#include \"table.inc\"\n};\n"
      "__global__ void k(int* x) { static_assert(sizeof table == 12); *x = one() + two; }\n");
  EXPECT_THAT(alone.files, Contains(SourceFile{"parts/util.h", inner}));
  EXPECT_THAT(alone.notice, testing::EndsWith("Not found, and left out: gone.h."));
}

TEST_F(DeviceCodeAlone, TheInstancesThatTheHostLaunchesAreMade) {
  compiler::CompileRequest request{.source = {"k.cu", R"(
const int width = 8;
struct Larger {};
static __global__ void unshared(int* x) { *x = 1; }
template <typename T, int N> __global__ void fold(T* x) {}
template <typename T> void run(T* x) { fold<T, 1><<<1, 1>>>(x); }
int main() {
  const int local = 2, interval = 3;
  fold<int, interval><<<1, 1>>>(0);
  fold<float, width><<<1, 1>>>(0);
  fold<unsigned int, 4> <<<1, 1>>>(0);
  fold<int, local><<<1, 1>>>(0);
})"}};
  const compiler::Compiled launched = source::compile(request);
  EXPECT_THAT(launched.ptx, AllOf(HasSubstr(".entry _Z4foldIfLi8E"), HasSubstr(".entry _Z4foldIjLi4E")));
  EXPECT_THAT(launched.instantiated, IsEmpty());
  request.instantiations = {"fold<Larger,3>"};
  request.build = compiler::Build::optimised;
  const compiler::Compiled timed = source::compile(request);
  EXPECT_THAT(timed.instantiated, ElementsAre("_Z4foldI6LargerLi3EEvPT_"));
  EXPECT_THAT(timed.ptx, HasSubstr(".entry _Z8unshared"));
}

}  // namespace
}  // namespace warpwalk::tests
