// A driver or a card that cannot do the work, played by mock_driver.
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

class GpuTrouble : public ShellTest {
 protected:
  Ran run_with(const std::string& trouble, const std::string& flags, const std::string& command = "check") {
    const ScopedVariable mock("MOCK_FOLDER", build_folder() / "tests/mock_driver");
    return run(trouble + R"( LD_LIBRARY_PATH="$MOCK_FOLDER:$LD_LIBRARY_PATH" warpwalk )" + command + " " +
               flags);
  }

  void expect_fallback(const std::string& trouble, const std::string& cause,
                       const std::string& input = "block_dot") {
    SCOPED_TRACE(trouble);
    const Ran automatic = run_with(trouble, input);
    EXPECT_EQ(automatic.status, 0);
    EXPECT_THAT(automatic.err, testing::HasSubstr("Running on the CPU device: " + cause));
    EXPECT_EQ(automatic.out, run_with(trouble, input + " --device cpu").out);
    const Ran demanded = run_with(trouble, input + " --device gpu");
    EXPECT_EQ(demanded.status, 2);
    EXPECT_THAT(demanded.err, testing::HasSubstr(cause));
  }
};

TEST_F(GpuTrouble, AnOldOrBrokenDriverIsNamed) {
  expect_fallback("MOCK_VERSION=12040", "the NVIDIA driver is too old for CUDA 13; install version 580");
  expect_fallback("MOCK_CALL=cuDriverGetVersion MOCK_ERROR=34", "libcuda.so.1 is the toolkit's stub");
  expect_fallback("MOCK_CALL=cuInit MOCK_ERROR=803", "the NVIDIA driver's parts are of different versions");
  expect_fallback("MOCK_CALL=cuModuleLoadDataEx MOCK_ERROR=222",
                  "the NVIDIA driver is older than the CUDA compiler");
  expect_fallback("MOCK_CALL=cuModuleLoadDataEx MOCK_ERROR=223",
                  "the NVIDIA driver's PTX compiler is switched off");
  expect_fallback("MOCK_CALL=cuInit MOCK_ERROR=804", "libcuda.so.1 is from CUDA's compatibility package");
}

TEST_F(GpuTrouble, ABusyOrFullGpuIsNamedWheneverItShows) {
  expect_fallback("MOCK_CALL=cuDevicePrimaryCtxRetain MOCK_ERROR=46", "the GPU is busy");
  for (const std::string call : {"cuDevicePrimaryCtxRetain", "cuMemAlloc", "cuLaunchKernel"})
    expect_fallback("MOCK_ERROR=2 MOCK_CALL=" + call, "the GPU has too little free memory");
  expect_fallback("MOCK_CALL=cuStreamSynchronize MOCK_ERROR=702", "the GPU also drives a display");
  expect_fallback("MOCK_CALL=cuStreamSynchronize MOCK_ERROR=214", "the GPU's memory has a fault");
  expect_fallback("MOCK_ATTRIBUTE=20 MOCK_VALUE=2 MOCK_CALL=cuDevicePrimaryCtxRetain",
                  "the Mock GPU is closed to CUDA programs");
}

TEST_F(GpuTrouble, TimingFallsBackToARecordedRun) {
  for (const std::string input : {"direct_transpose", "add --chart grids"}) {
    const std::string full = "MOCK_CALL=cuLaunchKernel MOCK_ERROR=2";
    const Ran automatic = run_with(full, input + " --json", "time");
    EXPECT_EQ(automatic.status, 0) << input;
    EXPECT_THAT(automatic.err,
                testing::HasSubstr("No GPU is timed here: the GPU has too little free memory"));
    EXPECT_THAT(automatic.out, testing::HasSubstr(R"("recorded": true)"));
    EXPECT_EQ(run_with(full, input + " --device gpu", "time").status, 2) << input;
  }
}

TEST_F(GpuTrouble, ASmallCacheStillGetsALargeFiller) {
  folder.write("k.cu", "__global__ void k() {}");
  EXPECT_THAT(run_with("MOCK_TELL=cuMemAlloc", "k.cu --block 1", "time").err,
              testing::HasSubstr("told 67108864\n"));
}

TEST_F(GpuTrouble, OnlyAVariableThatIsAbsentIsPassedOver) {
  const auto time_failing = [&](const std::string& error) {
    return run_with("MOCK_CALL=cuModuleGetGlobal MOCK_ERROR=" + error, "latency --device gpu", "time");
  };
  EXPECT_THAT(time_failing("2").err, testing::HasSubstr("too little free memory"));
  EXPECT_THAT(time_failing("500").out, testing::HasSubstr("global, 256 MB"));
}

TEST_F(GpuTrouble, ASuiteSaysWhatASystemLacksOfPinnedAndUnifiedMemory) {
  const auto time_with = [&](const std::string& trouble) {
    return run_with(trouble, "triad --chart memory --set n=64 --device gpu", "time");
  };
  EXPECT_THAT(time_with("MOCK_ATTRIBUTE=83 MOCK_CALL=cuMemAllocManaged MOCK_ERROR=801").out,
              testing::HasSubstr("not timed: this GPU has no unified memory"));
  EXPECT_THAT(time_with("MOCK_ATTRIBUTE=89").err,
              testing::HasSubstr("all unified memory moves at each launch"));
  EXPECT_THAT(time_with("MOCK_CALL=cuMemAllocHost MOCK_ERROR=2").err,
              testing::HasSubstr("cannot pin enough of the host's memory"));
}

TEST_F(GpuTrouble, AWholeProgramCarriesOnOrStopsButNeverStartsAgain) {
  folder.write("p.cu", R"(#include <cstdio>
__constant__ int factor = 2;
__global__ void nothing() {}
__global__ void scale(int* x, int* both) { *x = *x * factor + *both; }
int main() {
  FILE* log = fopen("log.txt", "a");
  fputs("ran\n", log);
  fclose(log);
  int n = 0, *x, *both;
  scanf("%d", &n);
  cudaMalloc(&x, 8);
  cudaMallocManaged(&both, 4);
  *both = 100;
  cudaMemcpy(x, &n, sizeof n, cudaMemcpyHostToDevice);
  nothing<<<1, 1>>>();
  scale<<<1, 1>>>(x, both);
  cudaMemcpy(&n, x, sizeof n, cudaMemcpyDeviceToHost);
  printf("result %d\n", n);
  cudaFree(x);
  cudaFree(both);
})");
  const auto run_once = [&](const std::string& trouble, const std::string& flags = "") {
    folder.write("log.txt", "");
    Ran ran = run_with("echo 21 | MOCK_MEMORY=1 " + trouble, "p.cu " + flags);
    EXPECT_EQ(run("cat log.txt").out, "ran\n") << trouble;
    return ran;
  };
  const std::string watchdog = "MOCK_CALL=cuStreamSynchronize MOCK_ERROR=702 MOCK_AFTER=1";
  for (const std::string& trouble :
       {watchdog, std::string("MOCK_CALL=cuMemAlloc MOCK_ERROR=2 MOCK_AFTER=2"),
        std::string("MOCK_CALL=cuLaunchKernel MOCK_ERROR=2 MOCK_AFTER=1 MOCK_ATTRIBUTE=17")}) {
    const Ran ran = run_once(trouble);
    EXPECT_EQ(ran.status, 0) << trouble << ran.err;
    EXPECT_THAT(ran.out, testing::HasSubstr("result 142\n")) << trouble;
    EXPECT_THAT(ran.err, testing::HasSubstr("Running on the CPU device: the GPU")) << trouble;
  }
  // With no sign of a watchdog, nothing was saved.
  const Ran lost = run_once(watchdog + " MOCK_ATTRIBUTE=17");
  EXPECT_EQ(lost.status, 2);
  EXPECT_THAT(lost.err, testing::HasSubstr("to run it from the start, give --device cpu"));
  EXPECT_EQ(run_once(watchdog, "--device gpu").status, 2);
}

TEST_F(GpuTrouble, EachCardIsTried) {
  for (const std::string first :
       {"MOCK_CARD=60", "MOCK_ONLY_CARD=0 MOCK_CALL=cuDevicePrimaryCtxRetain MOCK_ERROR=46",
        "MOCK_ONLY_CARD=0 MOCK_CALL=cuMemAlloc MOCK_ERROR=2"}) {
    EXPECT_THAT(run_with(first + " MOCK_SECOND_CARD=86", "", "doctor").out,
                testing::HasSubstr("Second GPU, compute capability 8.6"))
        << first;
  }
  expect_fallback(
      "MOCK_CARD=60 MOCK_SECOND_CARD=86 MOCK_CALL=cuDevicePrimaryCtxRetain MOCK_ERROR=46",
      "card 0: the Mock GPU has compute capability 6.0, and CUDA 13 needs 7.5 or more; and card 1: "
      "the GPU is busy");
}

TEST_F(GpuTrouble, ACardThatIsTooOldIsNamed) {
  expect_fallback("MOCK_CARD=61", "the Mock GPU has compute capability 6.1");
  const std::string advice = run_with("MOCK_CARD=60 MOCK_VERSION=12040", "", "doctor").out;
  EXPECT_THAT(advice, testing::HasSubstr("compute capability 6.0"));
  EXPECT_THAT(advice, testing::Not(testing::HasSubstr("580")));
  folder.write("k.cu", "__global__ void k(int* x) { *x = __reduce_add_sync(1, 5); }");
  expect_fallback("MOCK_CARD=75", "k needs compute capability 8.0, more than the Mock GPU has",
                  "k.cu --block 1 --arg x=[0]");
}

TEST_F(GpuTrouble, AnyOtherFailureIsNotHiddenByTheCpuDevice) {
  const Ran ran = run_with("MOCK_CALL=cuStreamSynchronize MOCK_ERROR=700", "block_dot");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, testing::HasSubstr("the GPU failed while running the kernel"));
}

TEST_F(GpuTrouble, BothDevicesRefuseALaunchInTheSameWords) {
  folder.write("k.cu", "__global__ void k() {}");
  for (const auto& [launch, limit] : {std::pair<std::string, std::string>{"--block 2048", "1024"},
                                      {"--block 1 --grid 0", "1 to 2147483647"},
                                      {"--block 1 --shared 49153", "49152"}}) {
    const Ran on_gpu = run_with("", "k.cu --device gpu " + launch);
    EXPECT_EQ(on_gpu.status, 2);
    EXPECT_THAT(on_gpu.err, testing::HasSubstr(limit));
    EXPECT_EQ(on_gpu.err, run_with("", "k.cu --device cpu " + launch).err);
  }
}

}  // namespace
}  // namespace warpwalk::tests
