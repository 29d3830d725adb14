#include "kernels/launch/outliner.hpp"
#include "tests/support/values.hpp"

#include <gmock/gmock.h>

#include "kernels/native/native_platform.hpp"
#include "tests/support/requests.hpp"
#include "tests/support/says.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Outlining : public testing::Test {
 protected:
  Trace run(std::string_view source, std::string_view flags = "") {
    folder.write("k.cu", "not what is compiled");
    spec::Request request = cpu_request(folder.path() / "k.cu", flags);
    request.source_text = source;
    outline = {};
    outline_input(request, native::native_platform(), outline, remarks);
    request.launch = outline.launch;
    return launch::Runner(native::native_platform()).trace(request, remarks);
  }

  ScratchFolder folder;
  spec::Outline outline;
  launch::Remarks remarks;
};

constexpr std::string_view two_kernels = R"(
__constant__ float bias;
__global__ void add(float* a, float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;  // Not threadIdx.y.
  if (i < n) c[i] = a[i] + b[i] + bias;
}
__global__ void flip(const int* in, int* out, int width) {
  extern __shared__ int tile[];
  tile[threadIdx.y * width + threadIdx.x] = in[threadIdx.y * width + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * width + threadIdx.x] = tile[threadIdx.x * width + threadIdx.y];
})";

TEST_F(Outlining, APointerToRowsIsSpeltAsInC) {
  run("__global__ void k(int a[][2], const float (*b)[3][4]) {}");
  EXPECT_EQ(outline.kernels.at(0).arguments.at(0).type, "int (*)[2]");
  EXPECT_EQ(outline.kernels.at(0).arguments.at(1).type, "const float (*)[3][4]");
}

TEST_F(Outlining, AKernelRunsWithNoFlags) {
  const Trace trace = run(two_kernels);
  EXPECT_EQ(
      outline.launch,
      (spec::LaunchSpec{
          "add", "2", "8", "", {{"a", "random(n)"}, {"b", "random(n)"}, {"c", "zeros(n)"}, {"n", "16"}}}));
  EXPECT_EQ(final_values(trace, "c")[15], final_values(trace, "a")[15] + final_values(trace, "b")[15]);
  ASSERT_EQ(outline.kernels.size(), 2);
  EXPECT_EQ(outline.kernels[1].arguments.at(0).name, "in");
  EXPECT_EQ(outline.variables.at(0).name, "bias");

  const Trace flipped = run(two_kernels, "--kernel flip");
  EXPECT_EQ(outline.launch,
            (spec::LaunchSpec{
                "flip", "1", "4,4", "128", {{"in", "random(16)"}, {"out", "zeros(16)"}, {"width", "4"}}}));
  EXPECT_EQ(final_values(flipped, "out")[1], final_values(flipped, "in")[4]);
}

TEST_F(Outlining, KeepsWhatIsGivenAndSaysWhatItDrops) {
  run(two_kernels, "--kernel old --grid 3 --block 2 --arg bias=1 --arg gone=2 --arg b=ones(6)");
  EXPECT_THAT(outline.launch.arguments,
              ElementsAre(spec::LaunchArgument{"a", "random(n)"}, spec::LaunchArgument{"b", "ones(6)"},
                          spec::LaunchArgument{"c", "zeros(n)"}, spec::LaunchArgument{"n", "6"},
                          spec::LaunchArgument{"bias", "1"}));
  EXPECT_THAT(remarks.notices, ElementsAre(says("no kernel 'old'"), says("no parameter 'gone'")));
}

TEST_F(Outlining, ListsATemplateBeforeItHasArguments) {
  constexpr std::string_view source = "template <int k> __global__ void set(int* out) { *out = k; }";
  EXPECT_THAT(input_error_of([&] { run(source); }), HasSubstr("is a template"));
  EXPECT_EQ(outline.kernels.at(0).name, "set<...>");
  EXPECT_EQ(final_values(run(source, "--kernel set<3+4>"), "out")[0], 7);
  EXPECT_EQ(outline.launch.kernel, "set<3+4>");
}

TEST_F(Outlining, EditedTextKeepsItsNameAndItsHeaders) {
  folder.write("lib/a.cuh", "#pragma once\n#include \"b.cuh\"\n");
  folder.write("lib/b.cuh", "#include \"a.cuh\"\nconstexpr int five = 5;\n");
  const std::string source = "#include \"lib/a.cuh\"\n__global__ void k(int* out) { *out = five; }\n";
  EXPECT_EQ(final_values(run(source), "out")[0], 5);
  EXPECT_THAT(input_error_of([&] { run(source + "#include \"later.cuh\"\n__global__ void j(Later) {}"); }),
              HasSubstr((folder.path() / "k.cu:4: ").string()));
  EXPECT_THAT(outline.headers,
              ElementsAre(HasSubstr("lib/a.cuh"), HasSubstr("lib/b.cuh"), HasSubstr("later.cuh")));
}

}  // namespace
}  // namespace warpwalk::tests
