// `estimate`, and the estimate that `record` stores.
#include <nlohmann/json.hpp>

#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Estimate : public ShellTest {
 protected:
  void SetUp() override { folder.write("k.cu", "__global__ void k(int* x) { x[threadIdx.x] = 1; }"); }

  [[nodiscard]] nlohmann::json json_of(const std::string& command) const {
    const Ran ran = run(command + " --json");
    EXPECT_EQ(ran.status, 0) << ran.err;
    return nlohmann::json::parse(ran.out);
  }

  void expect_refusal(const std::string& arguments, const std::string& cause) const {
    const Ran ran = run("warpwalk estimate " + arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }

  const std::string kernel = " k.cu --block 32 --arg 'x=zeros(32)' ";
};

TEST_F(Estimate, HasTheRunsThatAreTimed) {
  const nlohmann::json timed = json_of("warpwalk time block_dot --device cpu").at("runs");
  const nlohmann::json estimate = json_of("warpwalk estimate block_dot --device cpu");
  ASSERT_EQ(estimate.at("runs").size(), timed.size());
  for (std::size_t k = 0; k < timed.size(); ++k) {
    EXPECT_EQ(estimate["runs"][k].at("label"), timed[k].at("label"));
    EXPECT_EQ(estimate["runs"][k].at("size"), timed[k].at("size"));
    EXPECT_EQ(estimate.at("launches").at(k).at("run"), timed[k].at("label"));
    EXPECT_FALSE(estimate["runs"][k].contains("measured_us"));
  }
  EXPECT_EQ(estimate.at("card"), "h100");
  EXPECT_EQ(estimate.at("estimate_us"), estimate["runs"].back().at("estimate_us"));
  EXPECT_EQ(estimate["launches"].back().at("blocks_per_sm"), 2);
}

TEST_F(Estimate, ATraceGivesBackTheOneThatWasRecorded) {
  ASSERT_EQ(run("warpwalk record -o k.wwt --device cpu --card t4" + kernel).status, 0);
  EXPECT_EQ(json_of("warpwalk estimate k.wwt"), json_of("warpwalk estimate --device cpu --card T4" + kernel));
  expect_refusal("k.wwt --card h100", "for t4 alone");
  expect_refusal("'" + std::filesystem::absolute("tests/kernels/trace/fixtures/version2.wwt").string() + "'",
                 "holds no estimate");
}

TEST_F(Estimate, ARecordingOutlivesItsEstimate) {
  folder.write("new.cu", "__global__ void k(int* x) { *x = __reduce_add_sync(~0U, 1); }");
  const Ran ran = run("warpwalk record new.cu -o k.wwt --block 1 --arg x=[0] --device cpu --card t4");
  EXPECT_THAT(ran.err, HasSubstr("The trace holds no estimate: new.cu:1"));
  EXPECT_THAT(run("warpwalk check k.wwt").out, HasSubstr("x = [1]"));
}

TEST_F(Estimate, TakesTheCardOfTheGpuInUse) {
  const std::string estimate =
      "XDG_CONFIG_HOME=\"$PWD\" LD_LIBRARY_PATH='" + (build_folder() / "tests/mock_driver").string() +
      "':$LD_LIBRARY_PATH MOCK_CALL=cuLaunchKernel MOCK_ERROR=2 warpwalk estimate" + kernel;
  const Ran unknown = run(estimate);
  EXPECT_THAT(unknown.err, HasSubstr("No card's file describes your Mock GPU"));
  EXPECT_THAT(unknown.out, HasSubstr("on an H100, estimated"));

  nlohmann::json card = nlohmann::json::parse(system::read_file("assets/cards/t4.json"), nullptr, true, true);
  card["device"] = "Mock GPU";
  folder.write("warpwalk/cards/mine.json", card.dump());
  folder.write("warpwalk/cards/broken.json", "{");
  EXPECT_EQ(json_of(estimate).at("card"), "mine");
  EXPECT_THAT(run(estimate).err,
              AllOf(HasSubstr("broken.json"), HasSubstr("No measured time stands beside")));
  EXPECT_EQ(json_of(estimate + "--device cpu").at("card"), "h100");
  EXPECT_EQ(json_of(estimate + "--device cpu --card Mine").at("card"), "mine");
}

TEST_F(Estimate, RefusesWhatItCannotUse) {
  expect_refusal("suite:reduce", "is a suite");
  expect_refusal(kernel + "--card h10", "h100");
  expect_refusal(kernel + "--expect 'x=ones(32)'", "`estimate` compares nothing");
  expect_refusal("k.cu --device cpu", "warpwalk estimate k.cu --grid");
}

}  // namespace
}  // namespace warpwalk::tests
