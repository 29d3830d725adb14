// Exercises with a budget on the estimate.
#include <fmt/format.h>

#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "lessons/engine/grading/grader.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// As a browser is.
class PlatformWithNoAssembler final : public launch::Platform {
 public:
  [[nodiscard]] const Files& files() const override { return system::disk(); }
  [[nodiscard]] compiler::Compiled compile(const compiler::CompileRequest& request) const override {
    return native::native_platform().compile(request);
  }
  [[nodiscard]] std::unique_ptr<devices::Device> open_device(DeviceKind kind) const override {
    return native::native_platform().open_device(kind);
  }
};

class EstimateBudget : public ShellTest {
 protected:
  void SetUp() override {
    const auto copy = [](std::string_view index) {
      return fmt::format(
          "__global__ void copy(const float* x, float* y, int n) {{\n"
          "  int i = blockIdx.x * 128 + threadIdx.x;\n  y[{0}] = x[{0}];\n}}\n",
          index);
    };
    folder.write("copy/solution.cu", copy("i"));
    folder.write("copy/starter.cu", copy("i * 1025U % n"));
    folder.write("copy/launch.json", R"json({"source": "starter.cu",
      "parameters": {"n": {"default": 128, "min": 128, "max": 256, "limit": "2^26"}},
      "buffers": {"x": "random(n)", "y": "uninit(n)"}, "launches": [{"grid": "n / 128", "block": 128}]})json");
    set_budget(R"({"at_most": "n / 2^17", "card": "H100", "set": {"n": "2^26"}, "advice": "Coalesce."})");
  }

  void set_budget(const std::string& budget) const {
    folder.write("copy/exercise.json", R"({"title": "Copy", "task": "Copy x.", "starter": "starter.cu",
      "solution": "solution.cu", "launch": "launch.json", "runs": [{}], "results": ["y"],
      "budget": {"global_reads": "n", "estimate_us": )" +
                                           budget + "}}");
  }

  [[nodiscard]] exercise::Exercise read() const {
    return exercise::read_exercise(folder.path() / "copy/exercise.json", system::disk());
  }
};

TEST_F(EstimateBudget, FailsASlowAnswerInTheSandbox) {
  const Ran ran = run("warpwalk grade copy copy/solution.cu copy/starter.cu");
  EXPECT_EQ(ran.status, 1) << ran.err;
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("solution.cu: passed 1 run.\n"), HasSubstr("starter.cu:3: The result is right"),
                    HasSubstr("µs on an H100, estimated, and the most allowed is 512 µs."),
                    HasSubstr("Coalesce. [budget estimate_us]")));
  set_budget(R"({"at_most": 0.5})");
  EXPECT_THAT(run("warpwalk grade copy copy/solution.cu").err, HasSubstr("the solution fails the budget"));
}

TEST_F(EstimateBudget, IsNotCheckedWithNoAssembler) {
  const PlatformWithNoAssembler platform;
  launch::Runner runner(platform);
  const exercise::Exercise copy = read();
  const exercise::Verdict verdict = grade(copy, grading::expected_results(copy, runner, {}),
                                          {"a.cu", system::read_file(copy.starter)}, runner, {})
                                        .verdict;
  EXPECT_TRUE(verdict.passed());
  EXPECT_THAT(verdict.unchecked, HasSubstr("512 µs on an H100 was not checked"));
}

TEST_F(EstimateBudget, NamesAMistake) {
  for (const auto& [budget, cause] : {std::pair{"40", "give the microseconds, the card and the size"},
                                      {R"({"at_most": 0})", "above 0"},
                                      {R"({"at_most": 9, "card": "h10"})", "did you mean 'h100'"},
                                      {R"({"at_most": 9, "set": {"n": "2^27"}})", "n cannot be"}}) {
    set_budget(budget);
    EXPECT_THAT(input_error_of([&] { std::ignore = read(); }),
                AllOf(HasSubstr("exercise.json:3"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace warpwalk::tests
