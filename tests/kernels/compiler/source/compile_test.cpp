#include "kernels/compiler/source/compile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <csignal>
#include <future>

#include "kernels/compiler/source/cache.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* plain_kernel = "__global__ void k(float* x) { x[0] = x[1] * x[2] + x[3]; }\n";

// A string literal's contents as PTX spells them.
std::string as_bytes(std::string_view text) {
  return fmt::format("{}", fmt::join(std::vector<std::uint8_t>(text.begin(), text.end()), ", "));
}

class Compile : public testing::Test {
 protected:
  [[nodiscard]] compiler::CompileRequest request_for(std::string text) const {
    return {.source = {"week 1/k.cu", std::move(text)}, .folder = folder.path()};
  }

  [[nodiscard]] std::string error_of(std::string text) const {
    return input_error_of([&] { source::compile(request_for(std::move(text))); });
  }

  [[nodiscard]] std::vector<fs::path> cache_entries() const {
    return {fs::directory_iterator(cache.path() / "warpwalk/compiled"), {}};
  }

  ScratchFolder folder;
  ScratchFolder cache;
  ScopedVariable cache_home{"XDG_CACHE_HOME", cache.path()};
};

TEST_F(Compile, LeavesSignalsToTheProgram) {
  const auto handler = [] {
    struct sigaction action{};
    sigaction(SIGTERM, nullptr, &action);
    return action.sa_handler;
  };
  const auto before = handler();
  const source::Nvrtc nvrtc(source::find_toolkit());
  auto output = std::async(std::launch::async, [&] { return nvrtc.run({.source = {"k.cu", plain_kernel}}); });
  while (output.wait_for(std::chrono::microseconds(100)) != std::future_status::ready) {
    ASSERT_EQ(handler(), before);
  }
  EXPECT_TRUE(output.get().succeeded);
}

TEST_F(Compile, DebugBuildFollowsTheSource) {
  const compiler::CompileRequest request = request_for(plain_kernel);
  const compiler::Compiled compiled = source::compile(request);
  EXPECT_THAT(compiled.ptx,
              AllOf(HasSubstr(".target sm_75, debug"), HasSubstr(".debug_info"), Not(HasSubstr("fma."))));
  EXPECT_EQ(compiled.architecture, 75);
  EXPECT_THAT(compiled.files, ElementsAre(request.source));
  EXPECT_THAT(compiled.file_numbers, ElementsAre(1));
  EXPECT_TRUE(compiled.warnings.empty());
}

TEST_F(Compile, DebugInformationNamesASharedArrayInsideAFunction) {
  const std::string ptx =
      source::compile(
          request_for("__global__ void k(int* x) { __shared__ int zq[4]; zq[0] = 1; *x = zq[1]; }"))
          .ptx;
  std::string debug = ptx.substr(ptx.find(".debug_info"));
  std::erase_if(debug, [](char c) { return c == '\n' || c == ' ' || c == ','; });
  EXPECT_THAT(debug, testing::ContainsRegex("122(.b8)?113(.b8)?0"));  // "zq", then its terminator.
}

TEST_F(Compile, OptimisedBuildFusesAndTakesTheArchitectureGiven) {
  compiler::CompileRequest request = request_for(plain_kernel);
  request.build = compiler::Build::optimised;
  request.architecture = 90;
  EXPECT_THAT(source::compile(request).ptx,
              AllOf(HasSubstr(".target sm_90"), HasSubstr("fma."), Not(HasSubstr(".debug_info"))));
}

TEST_F(Compile, TakesTheLowestArchitectureThatServes) {
  const auto needed = [&](const char* body) {
    return source::compile(request_for(fmt::format("__global__ void k(int* i, float2* f) {{ {} }}", body)))
        .architecture;
  };
  EXPECT_EQ(needed("*i = __reduce_add_sync(~0u, *i);"), 80);
  EXPECT_EQ(needed(R"(asm("redux.sync.add.s32 %0, %0, -1;" : "+r"(*i));)"), 80);
  EXPECT_EQ(needed("atomicAdd(f, f[1]);"), 90);
}

TEST_F(Compile, ReportsOnlyTheRealMistakeInCodeForALaterArchitecture) {
  EXPECT_EQ(error_of("__global__ void k(int* i) {\n *i = __reduce_add_sync(~0u, *i);\n *i = j;\n}"),
            "week 1/k.cu:3: identifier \"j\" is undefined");
}

TEST_F(Compile, EachStandardHeaderCompilesAboveAKernel) {
  for (const char* name :
       {"cstdio",     "stdio.h",     "cassert",        "assert.h", "cmath",
        "math.h",     "cstdint",     "stdint.h",       "cfloat",   "float.h",
        "climits",    "limits.h",    "cstddef",        "stdlib.h", "iostream",
        "limits",     "type_traits", "cuda_runtime.h", "cuda.h",   "device_launch_parameters.h",
        "cuda_fp16.h"}) {
    EXPECT_EQ(error_of(fmt::format("#include <{0}>\n#include \"{0}\"\n{1}", name, plain_kernel)), "no error")
        << name;
  }
}

TEST_F(Compile, InfinityIsAPlainConstant) {
  EXPECT_THAT(source::compile(request_for("__global__ void k(float* x) { *x = INFINITY; }")).ptx,
              AllOf(HasSubstr("2139095040"), Not(HasSubstr("depot")), Not(HasSubstr("call"))));
}

constexpr const char* standard_names = R"(
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>
using namespace std;
struct Pair { char first; int second; };
static_assert(sizeof(std::uint32_t) == 4 && sizeof(int64_t) == 8 && UINT32_MAX == UINT_MAX);
static_assert(INT_MIN == std::numeric_limits<int>::min() && LLONG_MAX == std::numeric_limits<long long>::max());
static_assert(FLT_MAX == 0x1.fffffep127f && DBL_EPSILON == 0x1p-52 && M_PI == 0x1.921fb54442d18p1);
static_assert(offsetof(Pair, second) == 4 && std::min(2, 3) == 2 && std::max(2.0, 3.0) == 3);
static_assert(sizeof(std::sqrt(2.0f)) == 4 && sizeof(sqrt(2)) == 8 && sizeof(pow(2, 3)) == 8);
static_assert(sizeof(pow(2.0f, 2)) == 4 && sizeof(fmax(1.0f, 0.0)) == 8);
__constant__ float lowest = -INFINITY;
__global__ void k(float* x, uint n) {
  x[0] = std::isnan(x[1]) ? NAN : std::sqrt(x[2]) + std::abs(x[3]) + pow(2, n) + log2(n) + min(n, 2u) + lowest;
  std::printf("%d", abs(-1));
}
)";

TEST_F(Compile, StandardNamesHaveTheirUsualMeaning) {
  EXPECT_TRUE(source::compile(request_for(standard_names)).warnings.empty());
}

TEST_F(Compile, StandardHeadersAgreeWithTheLibraries) {
  const compiler::Compiled compiled = source::compile(request_for(std::string(R"(
#include <cooperative_groups.h>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/std/cmath>
#include <cuda/std/span>
__global__ void sum(cuda::std::span<int> x) {
  __shared__ cub::BlockReduce<int, 64>::TempStorage space;
  cooperative_groups::this_thread_block().sync();
  cuda::atomic_ref<int>(x[0]) += cub::BlockReduce<int, 64>(space).Sum(x[1]) + cuda::std::sqrt(x[2]);
})") + standard_names));
  EXPECT_EQ(compiled.files.size(), 1);
  EXPECT_TRUE(compiled.warnings.empty());
  const std::string toolkit = source::find_toolkit().headers.string();
  EXPECT_THAT(compiled.ptx, AllOf(Not(HasSubstr(toolkit)), Not(HasSubstr(as_bytes(toolkit)))));
}

TEST_F(Compile, HeadersGoByTheNamesThatTheUserWrote) {
  const std::string outer = "#include \"inner.h\"\n__device__ int outer(int v) { return inner(v); }\n";
  const std::string inner = "__device__ int inner(int v) { assert(v > 0); return v; }\n";
  const std::string far = "__device__ int far(int v) { return v; }\n";
  folder.write("source/parts/outer.h", outer);
  folder.write("source/parts/inner.h", inner);
  folder.write("library/far.h", far);
  folder.write("up.h", "__device__ int up() { return 1; }\n");
  compiler::CompileRequest request = request_for(
      "#include \"parts/outer.h\"\n#include <far.h>\n#include \"given.h\"\n#include \"../up.h\"\n"
      "__global__ void k(int* x) { assert(x); *x = outer(far(given(up()))); }");
  request.folder = folder.path() / "source";
  request.include_folders = {folder.path() / "library/"};
  request.headers = {{"given.h", "__device__ int given(int v) { return v; }\n"}};

  const compiler::Compiled compiled = source::compile(request);
  EXPECT_EQ(compiled.files.at(0), request.source);
  EXPECT_THAT(compiled.files, testing::UnorderedElementsAre(
                                  request.source, SourceFile{"parts/outer.h", outer},
                                  SourceFile{"parts/inner.h", inner}, SourceFile{"far.h", far},
                                  request.headers[0], testing::Field(&SourceFile::name, "../up.h")));
  for (std::size_t k = 0; k < compiled.files.size(); ++k) {
    EXPECT_THAT(compiled.ptx, HasSubstr(fmt::format(".file\t{} \"{}\"", compiled.file_numbers.at(k),
                                                    compiled.files[k].name)));
  }
  EXPECT_THAT(compiled.ptx, HasSubstr("[14] = {" + as_bytes("parts/inner.h") + "}"));
  EXPECT_THAT(compiled.ptx, HasSubstr("{" + as_bytes("week 1/k.cu") + "}"));
  EXPECT_THAT(compiled.ptx, Not(HasSubstr(as_bytes(folder.path().string()))));
}

TEST_F(Compile, TheSourceKeepsAnyName) {
  for (const char* name : {"./k.cu", "../k.cu", "/home/zoë/a (1).cu", "say \"hi\".cu"}) {
    const compiler::Compiled compiled = source::compile({.source = {name, plain_kernel}});
    EXPECT_THAT(compiled.file_numbers, ElementsAre(1)) << name;
    EXPECT_THAT(input_error_of([&] { source::compile({.source = {name, "\nnonsense"}}); }),
                StartsWith(name + std::string(":2: ")));
  }
}

TEST_F(Compile, AUsersHeaderHidesAStandardOne) {
  folder.write("math.h", "__device__ int mine() { return 1; }\n");
  EXPECT_EQ(error_of("#include \"math.h\"\n__global__ void k(int* x) { *x = mine(); }"), "no error");
}

TEST_F(Compile, AUsersMacrosLeaveTheBuiltInHeadersAlone) {
  compiler::CompileRequest request = request_for(
      "#include <algorithm>\n__global__ void k(T* out) { assert(0); *out = std::max<T>(A, M_PI) + a; }");
  request.defines = {"T=float", "A=1", "a=2", "M_PI=3", "NDEBUG"};
  const compiler::Compiled compiled = source::compile(request);
  EXPECT_THAT(compiled.ptx, HasSubstr(".entry _Z1kPf"));
  EXPECT_THAT(compiled.ptx, testing::Not(HasSubstr("__assertfail")));
  EXPECT_THAT(compiled.warnings, testing::IsEmpty());
}

TEST_F(Compile, InstantiatesTemplates) {
  compiler::CompileRequest request =
      request_for("template <typename T, int N> __global__ void fold(T* x) { *x = N + M; }");
  request.defines = {"M=3"};
  request.instantiations = {"fold<float,64>"};
  const compiler::Compiled compiled = source::compile(request);
  ASSERT_THAT(compiled.instantiated, ElementsAre("_Z4foldIfLi64EEvPT_"));
  EXPECT_THAT(compiled.ptx, HasSubstr(".entry " + compiled.instantiated[0]));

  request.instantiations = {"fold<Nope,64>"};
  EXPECT_EQ(input_error_of([&] { source::compile(request); }),
            "week 1/k.cu: cannot instantiate fold<Nope,64>: identifier \"Nope\" is undefined");
}

TEST_F(Compile, ErrorsAndWarningsComeWithTheirLines) {
  EXPECT_EQ(error_of("__global__ void k(int* x) {\n            *x = y;\n  atomicAdd(x);\n}"),
            "week 1/k.cu:2: identifier \"y\" is undefined\n"
            "week 1/k.cu:3: no instance of overloaded function \"atomicAdd\" matches the argument list; "
            "argument types are: (int *)");
  folder.write("bad.h", "\n\nnonsense;\n");
  EXPECT_THAT(error_of("#include \"bad.h\"\n"), StartsWith("bad.h:3: "));
  EXPECT_EQ(error_of("\n#include \"absent.h\"\n"),
            "week 1/k.cu:2: cannot find absent.h; give its folder with -I");
  EXPECT_THAT(source::compile(request_for("__global__ void k(int* x) {\n int sum;\n *x = sum;\n}")).warnings,
              ElementsAre(Diagnostic{"week 1/k.cu", 3, "variable \"sum\" is used before its value is set"}));
}

TEST_F(Compile, AnErrorInsideALibraryComesAtTheUsersLine) {
  const std::string error = error_of(R"(#include <cub/warp/warp_reduce.cuh>
struct NoPlus { int value; };
__global__ void k(NoPlus* x) {
  __shared__ cub::WarpReduce<NoPlus>::TempStorage space;
  x[0] = cub::WarpReduce<NoPlus>(space).Sum(x[1]);
})");
  EXPECT_THAT(error, AllOf(StartsWith("week 1/k.cu:5: "), HasSubstr("(NoPlus, NoPlus)"),
                           HasSubstr("(inside cub/warp/")));
  EXPECT_THAT(error_of("\n#include <thrust/device_vector.h>\n"), StartsWith("week 1/k.cu:2: "));
}

TEST_F(Compile, HostCodeWithNoKernelGetsOnePlainMessage) {
  EXPECT_THAT(
      error_of("#include <vector>\nint main() {\n std::vector<float> x(4);\n k<<<1, 1>>>(x.data());\n}"),
      AllOf(StartsWith("week 1/k.cu:2: this is host code, and the file has no kernel"),
            Not(HasSubstr("\n"))));
}

TEST_F(Compile, RefusesWhatIsNotTextAndOptionsThatAreWrong) {
  EXPECT_THAT(error_of(std::string("/\0/\0", 4)), StartsWith("week 1/k.cu: this is not plain text"));
  compiler::CompileRequest request = request_for(plain_kernel);
  request.architecture = 12;
  EXPECT_THAT(input_error_of([&] { source::compile(request); }), HasSubstr("--gpu-architecture"));
}

TEST_F(Compile, TakesAByteOrderMarkAndWindowsLineEnds) {
  EXPECT_EQ(error_of("\xef\xbb\xbf#include <cstdio>\r\n__global__ void k(int* x) {\r\n *x = y;\r\n}\r\n"),
            "week 1/k.cu:3: identifier \"y\" is undefined");
}

TEST_F(Compile, ASecondCompileReadsTheCache) {
  const compiler::CompileRequest request = request_for("__global__ void k(int* x) { int unused; }");
  const compiler::Compiled first = source::compile(request);
  ASSERT_EQ(cache_entries().size(), 1);
  // A store would put a new file in the entry's place, and part it from this link.
  fs::create_hard_link(cache_entries()[0], folder.path() / "entry");
  const compiler::Compiled second = source::compile(request);
  EXPECT_EQ(fs::hard_link_count(folder.path() / "entry"), 2);
  EXPECT_EQ(second.ptx, first.ptx);
  EXPECT_EQ(second.files, first.files);
  EXPECT_EQ(second.warnings, first.warnings);
  EXPECT_EQ(second.warnings.size(), 1);
}

TEST_F(Compile, TheCacheNoticesEveryChange) {
  folder.write("parts/outer.h", "#include \"value.h\"\n");
  folder.write("library/value.h", "#define VALUE 1111\n");
  compiler::CompileRequest request =
      request_for("#include \"parts/outer.h\"\n__global__ void k(int* x) { *x = VALUE + MORE; }");
  request.include_folders = {folder.path() / "library"};
  request.defines = {"MORE=0"};
  EXPECT_THAT(source::compile(request).ptx, HasSubstr("1111;"));
  folder.write("library/value.h", "#define VALUE 2222\n");
  EXPECT_THAT(source::compile(request).ptx, HasSubstr("2222;"));
  folder.write("parts/value.h", "#define VALUE 3333\n");  // Hides the other.
  EXPECT_THAT(source::compile(request).ptx, HasSubstr("3333;"));
  request.defines = {"MORE=1"};
  EXPECT_THAT(source::compile(request).ptx, HasSubstr("3334;"));

  request.source.text =
      "#define NAME \"parts/value.h\"\n#include NAME\n__global__ void k(int* x) { *x = VALUE; }";
  EXPECT_THAT(source::compile(request).ptx, HasSubstr("3333;"));
  folder.write("parts/value.h", "#define VALUE 4444\n");
  EXPECT_THAT(source::compile(request).ptx, HasSubstr("4444;"));
}

TEST_F(Compile, ADamagedOrUnwritableCacheIsHarmless) {
  const compiler::CompileRequest request = request_for(plain_kernel);
  const std::string ptx = source::compile(request).ptx;
  const fs::path entry = cache_entries().at(0);
  const std::string whole = system::read_file(entry);
  std::string flipped = whole;
  flipped[flipped.size() / 2] ^= 1;
  for (const std::string& damaged : {std::string(), whole.substr(0, whole.size() / 2), flipped}) {
    system::write_file(entry, damaged);
    EXPECT_EQ(source::compile(request).ptx, ptx);
    EXPECT_EQ(system::read_file(entry), whole);
  }
  const ScopedVariable not_a_folder("XDG_CACHE_HOME", entry);
  EXPECT_EQ(source::compile(request).ptx, ptx);
}

TEST_F(Compile, CompilesAtOnceLeaveOneWholeEntry) {
  std::vector<std::future<compiler::Compiled>> results(4);
  for (auto& result : results)
    result = std::async(std::launch::async, source::compile, request_for(plain_kernel));
  for (auto& result : results) EXPECT_EQ(result.get().ptx, source::compile(request_for(plain_kernel)).ptx);
  EXPECT_EQ(cache_entries().size(), 1);
}

TEST_F(Compile, TheCacheStaysWithinItsCapacity) {
  const source::CompileCache small(cache.path() / "warpwalk/compiled", 4);
  for (int k = 0; k < 20; ++k) small.store(std::to_string(k), {.architecture = k});
  EXPECT_LE(cache_entries().size(), 4);
  EXPECT_EQ(small.find("19").value_or(compiler::Compiled{}).architecture, 19);
}

TEST_F(Compile, FindsAToolkitInEitherLayout) {
  EXPECT_FALSE(source::toolkit_at(folder.path()));
  folder.write("include/cuda_runtime.h", "");
  EXPECT_EQ(source::toolkit_at(folder.path()).value_or(source::Toolkit{}).library, "libnvrtc.so.13");
  folder.write("lib64/libnvrtc.so.13", "not a library");
  const source::Toolkit toolkit = source::toolkit_at(folder.path()).value_or(source::Toolkit{});
  EXPECT_EQ(toolkit.headers, folder.path() / "include");
  EXPECT_THAT(input_error_of([&] { return source::Nvrtc(toolkit); }),
              AllOf(HasSubstr("lib64"), HasSubstr("CUDA_PATH")));
}

}  // namespace
}  // namespace warpwalk::tests
