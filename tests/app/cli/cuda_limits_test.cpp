// What CUDA would refuse to build or launch is refused, and nothing else is.
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class CudaLimits : public ShellTest {
 protected:
  // Empty if it runs.
  std::string refusal(const std::string& source, const std::string& flags) {
    folder.write("k.cu", source);
    const Ran ran = run("warpwalk check k.cu --device cpu " + flags);
    return ran.status == 2 ? ran.err : "";
  }

  void expect_refused_alone_and_whole(const std::string& source, const std::string& words) {
    EXPECT_THAT(refusal(source, "--block 1 --arg x=[0]"), HasSubstr(words));
    EXPECT_THAT(refusal(source + "\nint main() { return system(\"touch ran\"); }", ""), HasSubstr(words));
    EXPECT_NE(run("test -e ran").status, 0);
  }
};

TEST_F(CudaLimits, ConstantsTakeAtMost64Kilobytes) {
  const std::string source = R"(__constant__ int small[4];
__constant__ int large[COUNT];
__global__ void k(int* x) { *x = small[*x] + large[*x]; })";
  EXPECT_EQ(refusal(source, "--block 1 --arg x=[0] -D COUNT=16380"), "");
  expect_refused_alone_and_whole("#define COUNT 16381\n" + source,
                                 "k.cu:3: this file's __constant__ variables take 65540 bytes");
}

TEST_F(CudaLimits, InlinePtxMustAssemble) {
  expect_refused_alone_and_whole(R"(__global__ void k(int* x) {
  asm("add.s32 %0, %0, 1;" : "+r"(*x));
  asm("add.s32 %0, %0, 1.5;" : "+r"(*x));
})",
                                 "k.cu:3: CUDA's assembler, ptxas, refuses this: Arguments mismatch");
  // Only a later card has this instruction.
  EXPECT_EQ(refusal(R"(__global__ void k(int* x) { asm("redux.sync.add.s32 %0, %0, 1;" : "+r"(*x)); }
int main() {})",
                    ""),
            "");
}

TEST_F(CudaLimits, SharedMemoryIsThatOfTheOptimisedBuild) {
  const auto with = [](const std::string& count, const std::string& use) {
    return "__global__ void k(int* x) { __shared__ int a[" + count + "]; a[*x] = 1; " + use + " }";
  };
  const std::string reads = "*x = a[threadIdx.x];";
  const std::string launch = "--block 1 --arg x=[0] ";
  EXPECT_EQ(refusal(with("12000", reads), launch + "--shared 1152"), "");
  EXPECT_THAT(refusal(with("12000", reads), launch + "--shared 1153"),
              AllOf(HasSubstr("k.cu:1: k needs 49153 bytes"), HasSubstr("49152")));
  EXPECT_EQ(refusal(with("13000", ""), launch), "");
  expect_refused_alone_and_whole(with("13000", reads), "52000 ");
}

TEST_F(CudaLimits, ABlockMustFitItsRegistersAndItsBounds) {
  const std::string source = system::read_file("tests/programs/resources.cu");
  const std::string launch = " --arg 'x=zeros(98304)' --block ";
  EXPECT_THAT(refusal(source, "--kernel heavy" + launch + "1024"),
              AllOf(HasSubstr("k.cu:15: CUDA cannot launch"), HasSubstr("__launch_bounds__(1024)")));
  EXPECT_EQ(refusal(source, "--kernel light" + launch + "1024"), "");
  const std::string bounded = "__global__ void __launch_bounds__(64) k() {}";
  EXPECT_EQ(refusal(bounded, "--block 64"), "");
  EXPECT_THAT(refusal(bounded, "--block 65"), HasSubstr("allow 64 threads a block, not 65"));
}

}  // namespace
}  // namespace warpwalk::tests
