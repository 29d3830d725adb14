// With no ptxas, what CUDA would refuse is still refused, in the same words, and nothing else is.
#include <gmock/gmock.h>

#include "kernels/launch/runner.hpp"
#include "kernels/native/native_platform.hpp"
#include "tests/kernels/compiler/ir/platforms.hpp"
#include "tests/support/requests.hpp"

namespace warpwalk::tests {
namespace {

class LimitsWithClang : public testing::Test {
 protected:
  // Empty if it runs.
  std::string refusal_by(const launch::Platform& platform, const std::string& source,
                         const std::string& flags) {
    folder_.write("k.cu", source);
    try {
      launch::Remarks remarks;
      launch::Runner(platform).trace(
          cpu_request(folder_.path() / "k.cu", "--block 4 --kernel k --arg y=zeros(4) " + flags), remarks);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  // No `words` stand for no refusal.
  void expect_as_native(const std::string& source, const std::string& words, const std::string& flags = "") {
    const std::string native = refusal_by(native::native_platform(), source, flags);
    EXPECT_THAT(native, testing::HasSubstr(words)) << source;
    EXPECT_EQ(native.empty(), words.empty()) << source << '\n' << native;
    EXPECT_EQ(refusal_by(ClangPlatform(), source, flags), native) << source;
    EXPECT_EQ(refusal_by(NvrtcPlatform(), source, flags), native) << source;  // A site's own builds.
  }

  static std::string with_shared(int count, const std::string& use) {
    return "__global__ void k(int* y) { __shared__ int a[" + std::to_string(count) +
           "]; int t = threadIdx.x; a[t] = y[t]; __syncthreads();\n" + use + "\n}";
  }

 private:
  ScratchFolder folder_;
};

TEST_F(LimitsWithClang, ConstantsCountEvenIfUnused) {
  const std::string source =
      "__constant__ int small[4];\n__constant__ int large[COUNT];\n"
      "__global__ void k(int* y) { *y = small[*y]; }";
  expect_as_native(source, "", "-DCOUNT=16380");
  expect_as_native(source, "k.cu:2: this file's __constant__ variables take 65540 bytes", "-DCOUNT=16381");
}

TEST_F(LimitsWithClang, SharedMemoryThatIsRead) {
  expect_as_native(with_shared(12000, "y[t] = a[3 - t];"), "", "--shared 1152");
  expect_as_native(with_shared(12000, "y[t] = a[3 - t];"), "k needs 49153 bytes", "--shared 1153");
  expect_as_native("__global__ void k(int* y) {}", "(0 static, 49153 dynamic)", "--shared 49153");
  for (const char* use :
       {"int own[2]; for (int k = 0; k < 2; ++k) own[k] = a[t + k]; y[t] = own[0] * own[1];",
        "if (a[3 - t] > 0) y[t] = 1;", "atomicAdd(&a[y[t]], 1); y[t] = a[3 - t];"})
    expect_as_native(with_shared(13000, use), "k.cu:1: k needs 52000 bytes");
}

TEST_F(LimitsWithClang, NotSharedMemoryThatAnOptimiserDrops) {
  for (const char* use : {"", "int unused = a[3 - t] + 1; y[t] = 1;", "int2 unused{a[3 - t]}; y[t] = 1;",
                          "bool reads = false; if (reads) y[t] = a[3 - t];"})
    expect_as_native(with_shared(13000, use), "");
  expect_as_native(
      "__global__ void k(int* y) { __shared__ int a[13000]; a[1] = *y; __syncthreads(); y[1] = a[1]; }", "");
}

TEST_F(LimitsWithClang, LaunchBounds) {
  expect_as_native("__global__ void __launch_bounds__(4) k(int* y) {}", "");
  expect_as_native("__global__ void __launch_bounds__(3) k(int* y) {}", "allow 3 threads a block, not 4");
}

TEST_F(LimitsWithClang, Parameters) {
  const std::string source =
      "struct Many { int v[COUNT]; };\n__global__ void other(Many) {}\n__global__ void k(int* y) {}";
  expect_as_native(source, "", "-DCOUNT=8191");
  EXPECT_THAT(refusal_by(ClangPlatform(), source, "-DCOUNT=8192"),
              testing::HasSubstr("k.cu:2: the parameters of other take 32768 bytes, and CUDA allows 32764"));
}

}  // namespace
}  // namespace warpwalk::tests
