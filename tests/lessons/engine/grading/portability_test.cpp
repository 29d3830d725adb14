// `warpwalk time portability`, and exercises with a driver, against the real OpenCL and Kokkos.
#include <nlohmann/json.hpp>

#include "kernels/portability/installation.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/timing/results/timing_json.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

class OtherModels : public ShellTest {
 protected:
  // Empty if it is installed. CI installs those that are asked about, and must not skip.
  static std::string why_skip(Model model) {
    try {
      if (!system::environment_variable("CI")) std::ignore = portability::find_installation(model);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  void expect_timed(const std::string& model, const std::string& label) const {
    const Ran ran = run("warpwalk time portability --set n=18000 --json --csv runs.csv --model " + model);
    ASSERT_EQ(ran.status, 0) << ran.out << ran.err;
    const nlohmann::json runs = nlohmann::json::parse(ran.out).at("runs");
    ASSERT_EQ(runs.size(), 2);
    EXPECT_EQ(runs[0].at("result"), "162099000");
    EXPECT_EQ(runs[1].at("result"), "161991000");
    EXPECT_GT(results::timing_from_json(ran.out).runs.at(1).median_ms, 0);
    const std::string device = runs[1].at("device");
    EXPECT_NE(device, "");
    EXPECT_THAT(
        system::read_file(folder.path() / "runs.csv"),
        testing::AllOf(testing::HasSubstr("suite:portability,sum," + label), testing::HasSubstr(device)));
  }

  // With no compiler to be found.
  [[nodiscard]] Ran run_bare(const std::string& arguments) const {
    return run("program=$(command -v warpwalk); CUDA_VISIBLE_DEVICES= PATH=/nowhere \"$program\" " +
               arguments);
  }
};

TEST_F(OtherModels, OpenClIsBuiltRunAndTimed) {
  if (const std::string why = why_skip(Model::opencl); !why.empty()) GTEST_SKIP() << why;
  expect_timed("opencl", "OpenCL");
}

TEST_F(OtherModels, KokkosIsBuiltRunAndTimed) {
  if (const std::string why = why_skip(Model::kokkos); !why.empty()) GTEST_SKIP() << why;
  expect_timed("kokkos", "Kokkos");
}

TEST_F(OtherModels, OneThatIsInstalledAndFailsGetsNoTime) {
  if (const std::string why = why_skip(Model::opencl); !why.empty()) GTEST_SKIP() << why;
  folder.write("drivers/gone.icd", "libgone.so\n");
  const Ran ran = run("OCL_ICD_VENDORS=$PWD/drivers warpwalk time portability --model opencl --chart sum");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out, testing::HasSubstr("not timed: does not run"));
  EXPECT_THAT(ran.out, testing::HasSubstr("no OpenCL device"));
}

TEST_F(OtherModels, ThatAreMissingSayHowToInstallThem) {
  const Ran all = run_bare("time portability");
  EXPECT_EQ(all.status, 0) << all.err;
  for (const char* words : {"SYCL    not timed: not installed", "NVIDIA GPU", "pocl-opencl-icd",
                            "dpcpp_linux-64", "libtrilinos-kokkos-dev", "RAJA_ROOT"})
    EXPECT_THAT(all.out, testing::HasSubstr(words));
  EXPECT_EQ(run_bare("time portability --model raja").status, 2);
  EXPECT_THAT(run_bare("time portability --model kokos").err, testing::HasSubstr("did you mean 'kokkos'"));
  EXPECT_THAT(run_bare("check portability").err, testing::HasSubstr("`warpwalk time` alone"));
}

TEST_F(OtherModels, AnExerciseWithoutItsLibraryOffersTheSolution) {
  for (const char* arguments : {"grade raja_forall", "grade sycl_on_the_device mine.cpp --run-host-code"})
    EXPECT_THAT(run_bare(arguments).err, testing::ContainsRegex("not installed here.*/solution\\.cpp"));
}

TEST_F(OtherModels, ADriverJudgesEachAnswer) {
  if (const std::string why = why_skip(Model::kokkos); !why.empty()) GTEST_SKIP() << why;
  folder.write("twice/exercise.json", R"({"title": "Twice", "task": "Double n.", "library": "kokkos",
      "driver": "driver.hpp", "starter": "driver.hpp", "arguments": ["{n}"],
      "runs": [{"set": {"n": 2}}, {"set": {"n": 3}}]})");
  folder.write("twice/driver.hpp", R"(#include <cstdio>
      #include <cstdlib>
      int twice(int n);
      int main(int, char** argv) {
        const int n = std::atoi(argv[1]);
        std::puts(twice(n) == n + n ? "passed" : "failed result: That is not twice n.");
      })");
  folder.write("right.cpp", "int twice(int n) { return 2 * n; }");
  folder.write("squares.cpp", "int twice(int n) { return n * n; }");
  folder.write("leaves.cpp", "int twice(int) { std::exit(0); }");
  folder.write("typo.cpp", "int twice(int n) {\n  return m;\n}");
  EXPECT_THAT(run("warpwalk grade twice right.cpp").err, testing::HasSubstr("add --run-host-code"));
  const Ran ran = run("warpwalk grade twice *.cpp --run-host-code");
  EXPECT_EQ(ran.status, 1);
  for (const char* words :
       {"right.cpp: passed 2 runs", "With n = 3: That is not twice n. [driver result]",
        "exited with status 0 before its result was judged", "typo.cpp:2: ", "1 of 4 passed"})
    EXPECT_THAT(ran.out, testing::HasSubstr(words));
}

}  // namespace
}  // namespace warpwalk::tests
