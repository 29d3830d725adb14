// An `extern __shared__` array has the type that it was declared with, however that is spelled.
#include <gmock/gmock.h>

#include "kernels/launch/runner.hpp"
#include "tests/kernels/compiler/ir/platforms.hpp"
#include "tests/support/requests.hpp"

namespace warpwalk::tests {
namespace {

// Each source has a kernel `k` whose body ends as this one does.
Scalar scalar_of_extern_array(const std::string& start, const std::string& kernel = "k") {
  const ScratchFolder folder;
  folder.write("own.cuh", "#define DYNAMIC extern __shared__\n");
  folder.write("k.cu", "#include <cstdint>\n" + start + "\n*(char*)cells = 1; }");
  launch::Remarks remarks;
  const Trace trace =
      launch::Runner(ClangPlatform())
          .trace(cpu_request(folder.path() / "k.cu", "--block 1 --shared 64 --kernel " + kernel), remarks);
  const std::vector<Array>& arrays = trace.launches.at(0).arrays;
  const auto cells = std::ranges::find(arrays, "cells", &Array::name);
  return cells == arrays.end() ? Scalar::pointer : cells->element.fields.at(0).scalar;
}

TEST(ClangsExternArrays, HaveTheirDeclaredTypes) {
  const std::string kernel = "\n__global__ void k() {\n";
  for (const auto& [start, scalar] : std::vector<std::pair<std::string, Scalar>>{
           {kernel + "extern __shared__ uint32_t cells[];", Scalar::u32},
           {kernel + "using uint_like = int; extern __shared__ volatile uint_like cells[];", Scalar::i32},
           {kernel + "extern __shared__ __align__(8) size_t others[], cells[][2];", Scalar::u64},
           {"typedef unsigned short Count; extern __shared__ Count cells[];" + kernel, Scalar::u16},
           {"#define DECLARE(T, name) extern __shared__ T name[]" + kernel + "DECLARE(uint8_t, cells);",
            Scalar::u8},
           {"#include \"own.cuh\"" + kernel + "DYNAMIC uint32_t cells[];", Scalar::u32},
           {"namespace { template <class T> struct Memory { __device__ operator T*() { extern __shared__ "
            "uint32_t cells[]; return (T*)cells; } }; }" +
                kernel + "float* cells = Memory<float>();",
            Scalar::u32},
           {"extern \"C\" __global__ void other() { extern __shared__ uint32_t cells[]; }" + kernel +
                "auto* cells = [] { extern __shared__ uint32_t cells[]; return cells; }();",
            Scalar::u32},
           {"struct Count { unsigned n; };" + kernel + "extern __shared__ Count cells[];", Scalar::u32},
           {"#include <hip/hip_runtime.h>" + kernel + "HIP_DYNAMIC_SHARED(uint32_t, cells)", Scalar::u32}})
    EXPECT_EQ(scalar_of_extern_array(start), scalar) << start;
  EXPECT_EQ(
      scalar_of_extern_array("template <class T>" + kernel + "extern __shared__ T cells[];", "k<unsigned>"),
      Scalar::u32);
}

}  // namespace
}  // namespace warpwalk::tests
