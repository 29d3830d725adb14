// HIP and OpenCL sources through the command line: what runs, what is refused, and in which words.
#include "kernels/base/language.hpp"
#include "kernels/launch/outliner.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/locations.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Mapping : public ShellTest {
 protected:
  [[nodiscard]] Ran check(const std::string& file, const std::string& source,
                          const std::string& flags = "") const {
    folder.write(file, source);
    return run("warpwalk check " + file + " " + flags);
  }

  [[nodiscard]] std::string refusal(const std::string& file, const std::string& source,
                                    const std::string& flags = "") const {
    const Ran ran = check(file, source, flags);
    EXPECT_EQ(ran.status, 2) << ran.out;
    return ran.err;
  }
};

constexpr const char* reverse_source = R"(kernel void reverse(global int* x, local int* a) {
  int t = get_local_id(0);
  a[t] = x[t];
  WAIT;
  x[t] = a[3 - t];
})";
constexpr const char* reverse_launch = "-D 'WAIT=barrier(CLK_LOCAL_MEM_FENCE)' --block 4 --arg 'x=iota(4)' ";

TEST_F(Mapping, SizesALocalArgumentInElementsOrBytes) {
  const std::string launch = reverse_launch;
  for (const char* size : {"--arg 'a=local(4)'", "--shared 16"})
    EXPECT_THAT(check("k.cl", reverse_source, launch + size).out, HasSubstr("x = [3, 2, 1, 0]\nNo findings"));
  for (const char* size : {"--arg 'a=local(3)'", "--shared 12"}) {
    EXPECT_THAT(check("k.cl", reverse_source, launch + size).out,
                HasSubstr("k.cl:3: error: Thread 3 writes `a[3]`, but `a` has 3 elements"));
  }
  EXPECT_THAT(refusal("k.cl", reverse_source, launch), HasSubstr("--arg 'a=local(4)'"));
  EXPECT_THAT(refusal("k.cl", reverse_source, launch + "--arg 'a=zeros(4)'"), HasSubstr("write local(N)"));
  EXPECT_THAT(refusal("k.cl", reverse_source, launch + "--arg 'a=local(0)'"),
              HasSubstr("1 to 12288 of int, not 0"));
  EXPECT_THAT(refusal("k.cl", reverse_source, launch + "--arg 'a=local(4)' --shared 16"),
              HasSubstr("leave this out"));
}

TEST_F(Mapping, HoldsEachLaunchToItsOwnLocalLength) {
  folder.write("k.cl", reverse_source);
  const Ran ran = check("k.json", R"json({"source": "k.cl", "buffers": {"x": "iota(4)"}, "launches": [
      {"block": 4, "args": {"a": "local(4)"}}, {"block": 4, "args": {"a": "local(3)"}}]})json",
                        "-D 'WAIT=barrier(CLK_LOCAL_MEM_FENCE)'");
  EXPECT_THAT(ran.out, HasSubstr("writes `a[3]`, but `a` has 3 elements")) << ran.err;
}

TEST_F(Mapping, HoldsALaunchToTheRequiredWorkGroupSize) {
  const std::string source = R"(#define SIZED __attribute__((reqd_work_group_size(2 * 3, 2, 1)))
    kernel SIZED void k(global int* x) { if (get_local_linear_id() == 11) *x = 5; })";
  EXPECT_THAT(check("k.cl", source, "--block 6,2 --arg 'x=[0]'").out, HasSubstr("x = [5]"));
  EXPECT_THAT(refusal("k.cl", source, "--block 12 --arg 'x=[0]'"),
              HasSubstr("the reqd_work_group_size of k allows only 6,2,1"));
  EXPECT_THAT(refusal("k.cl", source), HasSubstr("--block 6,2,1"));
}

TEST_F(Mapping, ConvertsAsCDoes) {
  folder.write("cells.h", "global int* cells(global void* memory) { return memory; }\n");
  const Ran ran = check("k.cl", R"(#include "cells.h"
    #define SIZE (1 << BITS)
    #define BITS 1
    #if SIZE != 2
    #error
    #endif
    enum Side { left, right };
    void set(global int* cell, enum Side side) { *cell = side; }
    kernel void k(global int* x, int one) {
      global void* memory = x;
      register global int* first = memory; /* é */ global int* second; second = memory;
      set(memory, one);
      float reals[SIZE] = {one, 2};
      first[1] = second[0] + cells(x)[0] + reals[1] + printf("%.0d", 0);
    })",
                        "--block 1 --arg 'x=zeros(2)' --arg one=1");
  EXPECT_THAT(ran.out, HasSubstr("x = [1, 4]\nNo findings"));
  EXPECT_THAT(ran.err, Not(HasSubstr("warning")));
}

TEST_F(Mapping, OrdersOnlyTheMemoryThatABarriersFlagsName) {
  const std::string source = R"(void wait(cl_mem_fence_flags flags) { barrier(flags); }
    kernel void k(global int* x, global int* y) {
      local int s[4];
      int t = get_local_id(0);
      CELLS[t] = t;
      WAIT;
      y[t] = CELLS[3 - t];
    })";
  const auto said = [&](const std::string& cells, const std::string& wait) {
    return check("k.cl", source,
                 "--block 4 --arg 'x=zeros(4)' --arg 'y=zeros(4)' -D CELLS=" + cells + " -D 'WAIT=" + wait +
                     "'")
        .out;
  };
  for (const auto& [cells, right, wrong] :
       {std::tuple<std::string, std::string, std::string>("s", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"),
        {"x", "CLK_GLOBAL_MEM_FENCE", "CLK_LOCAL_MEM_FENCE"}}) {
    for (const std::string& wait :
         {"barrier(" + right + ")", "wait(" + right + ")", std::string("barrier(3)")})
      EXPECT_THAT(said(cells, wait), HasSubstr("y = [3, 2, 1, 0]\nNo findings")) << wait;
    for (const std::string& wait :
         {"barrier(" + wrong + ")", "wait(" + wrong + ")", std::string("barrier(0)")})
      EXPECT_THAT(said(cells, wait), AllOf(HasSubstr("error"), HasSubstr("Add " + right))) << wait;
  }
}

TEST_F(Mapping, AdvisesInOpenClsWordsAtTheUsersLines) {
  const Ran ran = check("k.cl", reverse_source, "-D WAIT= --block 4 --arg 'x=iota(4)' --arg 'a=local(4)'");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("Put barrier(CLK_LOCAL_MEM_FENCE) after line"),
                             HasSubstr("5 |   x[t] = a[3 - t];"), Not(HasSubstr("__sync"))));
}

TEST_F(Mapping, ReadsOpenClHeadersAndMacros) {
  folder.write("next.h", "T next(__global const T* x) { return x[get_global_id(0) + 1]; }\n");
  const Ran ran = check(
      "k.cl",
      "#include \"next.h\"\n__kernel void k(global T* x, global T* y) { y[get_global_id(0)] = next(x); }",
      "-D T=float --block 2 --arg 'x=[5,6]' --arg 'y=zeros(2)'");
  EXPECT_THAT(ran.out, AllOf(HasSubstr("y = [6, 0]"), HasSubstr("next.h:1: error: Thread 1 reads `x[2]`"),
                             HasSubstr("T next(__global const T* x)")));
}

TEST_F(Mapping, RefusesWhatOpenClHasAndItLacks) {
  for (const auto& [line, message] :
       {std::pair("sampler_t s;", "sampler_t is a part of OpenCL that warpwalk lacks"),
        std::pair("float8 wide;", "float8 is a part"),
        std::pair("x[0].xy = 0;", "the selector .xy is a part"),
        std::pair("x[0]++;", "operator \"++\" between these vectors"),
        std::pair(R"(printf("%v4hlf", x[0]);)", "printf of a vector is a part"),
        std::pair("global int* p = 5;", "a value of type \"int\" cannot be used to initialize"),
        std::pair("x[0] = work_group_reduce_add(1);", "work_group_reduce_add is a part"),
        std::pair("typedef local int cell;", "warpwalk cannot follow __local through a typedef"),
        std::pair("x[0] = oops;", "identifier \"oops\" is undefined")}) {
    EXPECT_THAT(
        refusal("k.cl", std::string("kernel void k(global float4* x) {\n") + line + "\n}", "--block 1"),
        HasSubstr(std::string("k.cl:2: ") + message));
  }
  EXPECT_THAT(refusal("k.cl", "\nkernel void k(global int* x) {\n x[0] = 1", "--block 1"),
              HasSubstr("k.cl:2: k has a { that nothing closes"));
  const Ran ran =
      check("k.cl", "kernel void draws(image2d_t picture) {}\nkernel void k(global int* x) { *x = 1; }",
            "--kernel k --block 1 --arg 'x=[0]'");
  EXPECT_THAT(ran.out, HasSubstr("x = [1]"));
  EXPECT_THAT(ran.err, HasSubstr("k.cl:1: warning: draws was left out"));
}

TEST_F(Mapping, GuessesALaunchForAnOpenClKernel) {
  spec::Request request{"k.cl"};
  request.source_text = "kernel void k(global int* out, local int* a) { out[get_global_id(1)] = a[0]; }";
  spec::Outline outline;
  launch::Remarks remarks;
  outline_input(request, native::native_platform(), outline, remarks);
  EXPECT_EQ(outline.launch.block, "4,4");
  EXPECT_THAT(outline.launch.arguments, testing::ElementsAre(spec::LaunchArgument{"out", "zeros(16)"},
                                                             spec::LaunchArgument{"a", "local(16)"}));
}

TEST_F(Mapping, RunsAHipProgramAndAdvisesInItsWords) {
  const std::string source = system::read_file("tests/kernels/portability/fixtures/streams.hip");
  const Ran ran = check("streams.cpp", source);
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("49616 hipSuccess hipErrorOutOfMemory"), HasSubstr("streams.cpp:22: warning"),
                    HasSubstr("hipFree"), Not(HasSubstr("cuda"))))
      << ran.err;
  EXPECT_THAT(
      check("streams.cpp", source, "--kernel 'fold<int,32>' --block 32 --arg 'x=ones(32)' --shared 128").out,
      HasSubstr("x = [3232, 1,"));
}

TEST_F(Mapping, ShufflesHalvesInAHipProgram) {
  const Ran ran = check("halves.hip", R"(#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#include <cstdio>
__global__ void k() { printf("%g ", __half2float(__shfl(__float2half(threadIdx.x + 0.5F), 1))); }
int main() { k<<<1, 2>>>(); return hipDeviceSynchronize(); })");
  EXPECT_THAT(ran.out, HasSubstr("1.5 1.5")) << ran.err;
}

TEST_F(Mapping, TakesAProgramForHipOnlyIfItsHeaderIsRead) {
  for (const char* unread :
       {"// #include <hip/hip_runtime.h>\n", "#ifdef ON_AMD\n#include <hip/hip_runtime.h>\n#endif\n"}) {
    const Ran ran = check("leak.cu", std::string(unread) + "int main() { int* x; cudaMalloc(&x, 4); }");
    EXPECT_THAT(ran.out, AllOf(HasSubstr("cudaFree"), Not(HasSubstr("hipFree")))) << ran.err;
  }
}

TEST_F(Mapping, RefusesWhatHipHasAndItLacks) {
  EXPECT_THAT(refusal("k.hip", "#include <hip/hip_ext.h>\nint main() {}"),
              HasSubstr("k.hip:1: hip/hip_ext.h is a part of HIP that warpwalk lacks"));
  EXPECT_THAT(refusal("k.hip", "#include <hip/hip_runtime.h>\n__global__ void k(hipTextureObject_t t) {}",
                      "--block 1"),
              HasSubstr("k.hip:2: hipTextureObject_t is misspelt, or is a part of HIP"));
}

TEST_F(Mapping, ListsExactlyTheCallsThatTheRuntimeHas) {
  const ScopedVariable nm("NM", system::environment_folder().value_or("") / "bin/x86_64-conda-linux-gnu-nm");
  if (!system::environment_folder()) GTEST_SKIP() << "needs the environment's nm";
  const ScopedVariable library("LIBRARY", build_folder() / "libwarpwalk_cudart.a");
  const Ran ran = run(R"("$NM" "$LIBRARY" | sed -n 's/.* [TW] \(cuda[A-Za-z0-9]*\)$/\1/p' | sort -u)");
  EXPECT_THAT(prefixed_words("", ran.out), testing::UnorderedElementsAreArray(runtime_calls()));
}

TEST_F(Mapping, RefusesAMisspeltCallInAnExercise) {
  std::filesystem::copy("lessons/exercises/port_to_hip", folder.path() / "mine");
  const Ran ran = run("sed -i 's/cuda[*]/cudaMemcopy/' mine/exercise.json && warpwalk grade mine");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("did you mean 'cudaMemcpy'?"));
}

}  // namespace
}  // namespace warpwalk::tests
