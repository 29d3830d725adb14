// Sources and headers as editors save them, and as slides change them.
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using Saver = std::string (*)(const std::string& latin1);

std::string with_line_end(const std::string& text, std::string_view end) {
  std::string saved;
  for (const char c : text) saved += c == '\n' ? end : std::string_view(&c, 1);
  return saved;
}

std::string in_utf16(const std::string& latin1) {
  std::string saved = "\xff\xfe";
  for (const char c : with_line_end(latin1, "\r\n")) saved += {c, '\0'};
  return saved;
}

std::string in_marked_utf8(const std::string& latin1) {
  std::string saved = "\xef\xbb\xbf";
  for (const char c : with_line_end(latin1, "\r\n")) saved += c == '\xe9' ? "é" : std::string(1, c);
  return saved;
}

// 0x81 is in Chinese and Japanese code pages, but not in Windows-1252.
std::string in_a_code_page(const std::string& latin1) { return latin1 + "// \x81\x40\n"; }

std::string with_lone_returns(const std::string& latin1) { return with_line_end(latin1, "\r"); }

class SavedSource : public ShellTest {
 protected:
  void save_headers(Saver save) {
    folder.write("my café/lib/outer.h", save("// caf\xe9\n#pragma once\n#include \"../inner.h\"\n"));
    folder.write("my café/inner.h", save("#pragma once\n#define PUT(x, i) x[i] = 6\n"));
  }
};

TEST_F(SavedSource, ALoneKernelAndItsHeadersRunHoweverTheyWereSaved) {
  for (const Saver save : {in_utf16, in_marked_utf8, in_a_code_page, with_lone_returns}) {
    save_headers(save);
    for (const auto& [name, opening] :
         {std::pair<std::string, std::string>{
              "k.cu", "#include <stdio.h>\n#include <cuda_runtime.h>\n__global__ void k("},
          {"k.hip", "#include <hip/hip_runtime.h>\n\n__global__ void k("},
          {"k.cl", "\n\n__kernel void k(__global "}}) {
      folder.write("my café/" + name, save("#include \"lib/outer.h\"\n#include \"inner.h\"\n" + opening +
                                           "int* y) {\n\tPUT(y, 0); // caf\xe9\n\tPUT(y, 1);\n}\n"));
      const Ran ran = run("warpwalk check 'my café/" + name + "' --device cpu --block 1 --arg y=[0]");
      EXPECT_EQ(ran.status, 1) << name << ran.err;
      EXPECT_THAT(ran.out, testing::AllOf(testing::HasSubstr("y = [6]"), testing::HasSubstr(name + ":7: ")));
    }
  }
}

TEST_F(SavedSource, AProgramRunsFromUtf16AndItsTraceNeverRunsItAgain) {
  save_headers(in_utf16);
  folder.write("my café/fill.cuh", in_marked_utf8("#include \"lib/outer.h\"\n__device__ void fill(int* y) {\n"
                                                  "  PUT(y, 1);\n}\n"));
  folder.write("my café/p.cu", in_utf16(R"(#include <cstdio>
#include "fill.cuh"
__global__ void k(int* y) { fill(y); }
int main() {
  int* y;
  cudaMalloc(&y, 4);
  k<<<1, 1>>>(y);
  cudaFree(y);
  fclose(fopen("ran", "w"));
})"));
  const Ran recorded = run("warpwalk record 'my café/p.cu' --device cpu -o p.wwt");
  EXPECT_THAT(recorded.err, testing::HasSubstr("fill.cuh:3: "));
  ASSERT_TRUE(std::filesystem::remove(folder.path() / "ran")) << recorded.err;

  folder.write("lesson.json",
               R"({"title": "t", "pages": [{"title": "p", "text": "x", "input": "my café/p.cu"}]})");
  for (const std::string command : {"check p.wwt", "explain p.wwt", "events p.wwt", "render p.wwt -o p.svg"})
    EXPECT_EQ(run("warpwalk " + command).status, 1) << command;
  for (const std::string command : {"check", "explain"})
    EXPECT_THAT(run("warpwalk " + command + " lesson.json").err, testing::HasSubstr("--run-host-code"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "ran"));
}

TEST_F(SavedSource, APastedCharacterIsNamedWithItsPlace) {
  folder.write("k.cu", "// a \u2013 b\n__global__ void k(int* y) {\n  *y = 3 \u2013 1;\n}\n");
  EXPECT_EQ(run("warpwalk check k.cu").err,
            "k.cu:3: column 10 has an en dash (U+2013); type - in its place\n");
  folder.write("two.h", "#define TWO 1 +\u00a01\n");
  folder.write("k.cl", "#include \"two.h\"\n__kernel void k(__global int* y) { *y = TWO; }\n");
  EXPECT_EQ(run("warpwalk check k.cl").err,
            "two.h:1: column 16 has a no-break space (U+00A0); type a plain space in its place\n");
  folder.write("p.cpp", "int main() {\n  const char* s = \u201chi\u201d;\n}\n");
  EXPECT_THAT(run("warpwalk check p.cpp").err,
              testing::StartsWith("p.cpp:2: column 19 has a curly quote (U+201C)"));
  EXPECT_THAT(run("warpwalk check k.cu \u2013block 1").err, testing::HasSubstr("starts with an en dash"));
}

TEST_F(SavedSource, TheCommandOfferedForATwoDimensionalKernelStaysInBounds) {
  folder.write("k.cu", R"(__global__ void k(const int* in, int* out, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[x * height + y] = in[y * width + x];
  })");
  const std::string offered = run("warpwalk check k.cu").err;
  ASSERT_THAT(offered, testing::HasSubstr("--block 4,4 "));
  const Ran ran = run(offered.substr(offered.find("warpwalk check")));
  EXPECT_EQ(ran.status, 0) << ran.out;
}

}  // namespace
}  // namespace warpwalk::tests
