#include "kernels/compiler/source_scan.hpp"

#include <gtest/gtest.h>

namespace warpwalk::tests {
namespace {

TEST(DefinesMain, InEverySpelling) {
  for (const char* source : {
           "int main() {}",
           "\xef\xbb\xbfvoid main(void)\r\n{\r\n}",
           "auto main(int argc, char** argv) -> int { return 0; }",
           "int\nmain /* here */ () try {} catch (...) {}",
           "int main();\nconst int n = 1'000; char c = '\"'; int main() {}",
           "#if 0\ndon't {\n#else\nint main() {}\n#endif",
           "std::int32_t main() {}",
           "__device__ int x; __global__ void k() {} signed main() {}",
           "#ifdef A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n}\nint main() {}",
       }) {
    EXPECT_TRUE(compiler::defines_main(source)) << source;
  }
}

TEST(DefinesMain, NotInWhatOnlyLooksLikeIt) {
  for (const char* source : {
           "// int main() {}",
           "// joined \\\nint main() {}",
           "/* int main() {} */",
           "/* int main() {}",
           R"(const char* text = "\" int main() {}";)",
           "const char* text = R\"x(\n)\"\nint main() {}\n)x\";",
           "#if 0\n#ifdef A\n#else\nint main() {}\n#endif\n#endif",
           "#if 1\n#else\nint main() {}\n#endif",
           "#define START \\\n int main() {}",
           "int main(); void f() {}",
           "int domain() {} int main_loop() {}",
           "struct App { int main() { return 0; } };",
           "__global__ void main() {}",
           "int main(",
           "__device__ inline int32_t main() {}",
           "int App::main() {}",
       }) {
    EXPECT_FALSE(compiler::defines_main(source)) << source;
  }
}

}  // namespace
}  // namespace warpwalk::tests
