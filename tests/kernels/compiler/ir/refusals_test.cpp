// What this compiler cannot do is refused by name, at the user's line.
#include <gmock/gmock.h>

#include "kernels/launch/runner.hpp"
#include "tests/kernels/compiler/ir/platforms.hpp"
#include "tests/support/requests.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Empty if it runs.
std::string refusal_of(const std::string& source, const std::string& header = "", const char* flags = "") {
  const ScratchFolder folder;
  folder.write("k.cu", source);
  folder.write("own.cuh", header);
  try {
    launch::Remarks remarks;
    launch::Runner(ClangPlatform())
        .trace(cpu_request(folder.path() / "k.cu", std::string("--block 1 --arg y=zeros(4)") + flags),
               remarks);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

std::string refusal_of_statement(const std::string& statement, const std::string& before = "") {
  return refusal_of(before + "\n__global__ void k(int* y) {\n" + statement + "\n}\n");
}

TEST(ClangRefuses, AHeaderThatItLacks) {
  EXPECT_THAT(refusal_of_statement("using namespace nvcuda;", "#include <mma.h>"),
              HasSubstr("k.cu:1: cannot find mma.h"));
}

TEST(ClangRefuses, WhatItCannotTranslate) {
  for (const auto& [statement, name] : std::map<std::string, std::string>{
           {"*y = _Float16(*y) * 2;", "_Float16"},
           {"int __attribute__((ext_vector_type(4))) v = *y; *y = v.y;", "a vector"},
           {"*y = __builtin_bswap32(*y);", "llvm.bswap"},
           {"__atomic_fetch_add(y, 1, 0);", "atomicrmw"},
           {"*y = _BitInt(100)(*y) * 3;", "100 bits"},
           {"*y = *new int(1);", "malloc"},
           {"asm(\"wmma.load.a.sync;\");", "wmma"}}) {
    EXPECT_THAT(refusal_of_statement(statement), AllOf(HasSubstr("k.cu:3: "), HasSubstr(name))) << statement;
  }
}

TEST(ClangRefuses, WhatOurHeadersLackAtTheLineThatAsksForIt) {
  const std::string groups = "#include <cooperative_groups.h>";
  EXPECT_THAT(refusal_of_statement("*y = erfinvf(0.5f);"),
              AllOf(HasSubstr("k.cu:3: "), HasSubstr("erfinvf")));
  EXPECT_THAT(refusal_of_statement(
                  "using namespace cooperative_groups; tiled_partition<64>(this_thread_block());", groups),
              AllOf(HasSubstr("k.cu:3: "), HasSubstr("only tiles of")));
  EXPECT_THAT(refusal_of_statement("cooperative_groups::this_grid().sync();", groups),
              AllOf(HasSubstr("k.cu:3: "), HasSubstr("cooperative launch")));
}

TEST(ClangRefuses, AMistakeInAHeaderOfTheUsersOrInALaunch) {
  const std::string source =
      "#include \"own.cuh\"\ntemplate <int N> __global__ void k(int* y) { *y = f(); }\n";
  EXPECT_EQ(refusal_of(source, "__device__ int f() { return T; }", " --kernel k<2> -DT=3"), "");
  EXPECT_THAT(refusal_of(source, "\n__device__ int f() { return none; }", " --kernel k<2>"),
              HasSubstr("own.cuh:2: use of undeclared identifier 'none'"));
  EXPECT_THAT(refusal_of(source, "__device__ int f();", " --kernel k<2>"),
              HasSubstr("k.cu:2: f() has no definition"));
  EXPECT_THAT(refusal_of(source, "__device__ int f();", " --kernel k<int>"),
              HasSubstr("k.cu:2: address of overloaded function 'k'"));
}

}  // namespace
}  // namespace warpwalk::tests
