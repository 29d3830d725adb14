// The CUDA, HIP and OpenCL examples do the same, here and on a real OpenCL platform.
#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <sstream>

#include "kernels/launch/planner.hpp"
#include "kernels/native/native_platform.hpp"
#include "tests/kernels/portability/real_opencl.hpp"
#include "tests/support/on_both_devices.hpp"
#include "visualizer/replay/tree.hpp"

namespace warpwalk::tests {
namespace {

constexpr const char* examples_folder = "kernels/portability/examples";
constexpr const char* fixtures_folder = "tests/kernels/portability/fixtures";

run::Plan example_plan(const std::string& name, int n, int threads) {
  spec::Request request{fmt::format("{}/{}.json", examples_folder, name)};
  request.settings = {{"n", n}, {"threads", threads}};
  return plan_for(request, native::native_platform());
}

run::Plan features_plan() {
  return plan_for({fmt::format("{}/features.json", fixtures_folder)}, native::native_platform());
}

// All that the tree view draws, of each launch.
std::string trees_text(Trace trace) {
  const replay::Replay replay(std::make_shared<const Trace>(std::move(trace)));
  std::string text;
  for (const replay::Tree& tree : find_trees(replay, 0).trees) {
    text += fmt::format("{} in {}: {}\n", tree.subject, tree.space, tree.summary);
    for (const replay::TreeRow& row : tree.rows) {
      text += fmt::format("{} {}:", row.label, row.name);
      for (const replay::TreeItem& item : row.items) {
        text += fmt::format(" {}={}", item_name(replay, tree, row, item.column),
                            item.value.value_or(TypedValue{}).bits);
        for (const replay::TreeLink& link : item.links) text += fmt::format("<{}.{}", link.row, link.item);
      }
      text += '\n';
    }
  }
  return text;
}

class Examples : public OnBothDevices {};

TEST_P(Examples, SumsGiveTheSameTree) {
  for (const auto& [n, threads] : {std::pair(16, 8), std::pair(200, 64)}) {
    const std::string cuda = trees_text(run(example_plan("cuda/sum", n, threads)));
    EXPECT_THAT(cuda, testing::HasSubstr(fmt::format("cell[{}] in shared memory", threads)));
    EXPECT_EQ(trees_text(run(example_plan("hip/sum", n, threads))), cuda);
    EXPECT_EQ(trees_text(run(example_plan("opencl/sum", n, threads))), cuda);
  }
}

TEST_P(Examples, GiveTheRightResults) {
  for (const std::string model : {"cuda", "hip", "opencl"}) {
    EXPECT_THAT(final_values(run(example_plan(model + "/sum", 18000, 64)), "total"),
                testing::ElementsAre(161991000));
    EXPECT_THAT(final_values(run(example_plan(model + "/triad", 3, 2)), "c"), testing::ElementsAre(6, 7, 8));
  }
}

WARPWALK_TEST_ON_BOTH_DEVICES(Examples);

class OpenClExamples : public RealOpenCl {
 protected:
  void expect_result(const std::string& example, const std::string& buffer) const {
    const std::vector<double> ours =
        final_values(trace_plan(example_plan("opencl/" + example, 18000, 256)), buffer);
    const std::string home = fmt::format("{}/opencl", examples_folder);
    EXPECT_THAT(output_of_host(fmt::format("{}/{}.cpp", home, example), home),
                testing::HasSubstr(
                    fmt::format("\nresult: {:.0f}\nms: ", std::accumulate(ours.begin(), ours.end(), 0.0))));
  }
};

TEST_F(OpenClExamples, AgreesOnTheSum) { expect_result("sum", "total"); }

TEST_F(OpenClExamples, AgreesOnTheTriad) { expect_result("triad", "c"); }

TEST_F(OpenClExamples, AgreesOnTheBuiltInFunctions) {
  const std::vector<double> ours = final_values(trace_plan(features_plan()), "out");
  ASSERT_EQ(ours.size(), 2048);
  std::istringstream theirs(
      output_of_host(fmt::format("{}/features_host.cpp", fixtures_folder), fixtures_folder));
  for (std::size_t k = 0; k < ours.size(); ++k) {
    double value = NAN;
    theirs >> value;
    // OpenCL allows its float functions a few units in the last place. Whole numbers must be equal.
    const double margin = ours[k] == std::round(ours[k]) && std::abs(ours[k]) > 100 ? 0 : 1e-4;
    ASSERT_NEAR(ours[k], value, margin) << "value " << k % 64 << " of work-item " << k / 64;
  }
}

}  // namespace
}  // namespace warpwalk::tests
