// A fixture that builds and runs a host program on a real OpenCL platform. Only CI must have one.
#pragma once

#include <string>
#include <vector>

#include "kernels/programs/toolchain.hpp"
#include "kernels/system/locations.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {

class RealOpenCl : public ShellTest {
 protected:
  void SetUp() override {
    namespace fs = std::filesystem;
    if (fs::exists("/usr/include/CL/cl.h") && fs::exists(loader) && fs::exists("/etc/OpenCL/vendors")) return;
    constexpr const char* need = "needs the packages pocl-opencl-icd and ocl-icd-opencl-dev";
    if (system::environment_variable("CI")) FAIL() << need;
    GTEST_SKIP() << need;
  }

  // It runs in `home`. The environment's compiler has a system root of its own, so the loader's needs are
  // left to run time.
  [[nodiscard]] std::string output_of_host(const std::string& source, const std::string& home) const {
    const programs::Toolchain tools = programs::find_toolchain();
    std::vector<std::string> words{
        tools.host_compiler,           "-I.", "-idirafter/usr/include", source, loader,
        "-Wl,--allow-shlib-undefined", "-o",  folder.path() / "host"};
    words.insert(words.end(), tools.link_flags.begin(), tools.link_flags.end());
    const programs::ToolResult built = programs::run_tool(words, ".");
    EXPECT_TRUE(built.succeeded) << built.output;
    const ScopedVariable place("HOST_FOLDER", std::filesystem::absolute(home));
    const Ran ran = run(R"(cd "$HOST_FOLDER" && "$TEST_FOLDER/host")");
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran.out;
  }

  static constexpr const char* loader = "/usr/lib/x86_64-linux-gnu/libOpenCL.so";
};

}  // namespace warpwalk::tests
