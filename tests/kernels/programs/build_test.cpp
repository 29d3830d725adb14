// What cannot be built or run is refused by name and line before anything runs, and builds are cached.
#include "kernels/native/native_platform.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "tests/kernels/programs/programs.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ProgramBuilding : public testing::Test {
 protected:
  std::string write(const std::string& name, const std::string& text) {
    std::filesystem::create_directories((folder_.path() / name).parent_path());
    system::write_file(folder_.path() / name, text);
    return (folder_.path() / name).string();
  }

  static std::string outcome(const programs::ProgramSources& sources) {
    try {
      return trace_program(build_for_tracing(sources),
                           *native::native_platform().open_device(DeviceKind::cpu), {})
          .host->output;
    } catch (const InputError& error) {
      return error.what();
    }
  }

 private:
  system::TemporaryFolder folder_;
};

TEST_F(ProgramBuilding, NamesEachCallAndLibraryThatTheRuntimeLacks) {
  const std::string source = write("a.cpp", R"(#include <cuda.h>
#include <cuda_runtime.h>
void elsewhere(int);
int main() {
  cudaGraphLaunch(nullptr, nullptr);
  cuInit(0);
  elsewhere(1);
})");
  EXPECT_THAT(outcome({{source}}), AllOf(HasSubstr("a.cpp:5: this calls cudaGraphLaunch, which"),
                                         HasSubstr("a.cpp:6: cuInit is part of the driver API"),
                                         HasSubstr("a.cpp:7: elsewhere(int) is declared but not defined")));
  EXPECT_THAT(outcome({{source}, "#include <cublas_absent.h>\n"}),
              HasSubstr("a.cpp:1: cublas_absent.h is part of cuBLAS"));
  EXPECT_THAT(outcome({{source}, "\n#include \"book.h\"\n"}),
              HasSubstr("a.cpp:2: cannot find book.h; give its folder with -I"));
}

TEST_F(ProgramBuilding, RefusesADeviceFunctionOfAnotherFileBeforeMainBegins) {
  const std::string mark = write("ran", "no");
  const std::string source = write("a.cu", fmt::format(R"(#include <cstdio>
extern __device__ int helper();
__global__ void k(int* out) {{ *out = helper(); }}
int main() {{ remove("{}"); }})",
                                                       mark));
  EXPECT_THAT(outcome({{source}}), AllOf(HasSubstr("a.cu:3: helper()"), HasSubstr("-rdc")));
  EXPECT_TRUE(std::filesystem::exists(mark));
}

TEST_F(ProgramBuilding, GivesAnErrorItsPlaceInTheUsersHeader) {
  write("parts/sizes.h", "\nint width = undeclared;\n");
  const std::string source = write("a.cu", "#include \"parts/sizes.h\"\nint main() {}\n");
  EXPECT_THAT(outcome({{source}}),
              testing::StartsWith("parts/sizes.h:2: identifier \"undeclared\" is undefined"));
}

TEST_F(ProgramBuilding, IsCachedUntilAHeaderChangesWhateverThePath) {
  write("my $labs/word.h", "#define WORD \"one\"\n");
  const programs::ProgramSources sources{{write("my $labs/\"caf\u00e9\" 1/a b.c", R"(#include <stdio.h>
#include "../word.h"
int main() { printf(WORD); })")}};
  // A build leaves its object files beside the program, and the cache does not.
  const auto is_compiled = [&] {
    return std::filesystem::exists(build_for_tracing(sources).folder->path() / "0");
  };
  EXPECT_TRUE(is_compiled());
  EXPECT_FALSE(is_compiled());
  EXPECT_EQ(outcome(sources), "one");
  write("my $labs/word.h", "#define WORD \"two\"\n");
  EXPECT_EQ(outcome(sources), "two");
}

}  // namespace
}  // namespace warpwalk::tests
