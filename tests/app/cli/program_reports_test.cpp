// What the commands say of a whole program.
#include <nlohmann/json.hpp>

#include "kernels/system/locations.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class ProgramReports : public ShellTest {
 protected:
  [[nodiscard]] Ran on_case(const std::string& command, const std::string& file,
                            const std::string& name) const {
    const std::string path = std::filesystem::absolute("tests/programs/cases/" + file + ".cu");
    return run("warpwalk " + command + " --device cpu '" + path + "' -- " + name);
  }
};

TEST_F(ProgramReports, CountEveryLaunchAndLeaveOutWhatIsPartlyKept) {
  const Json json = Json::parse(on_case("check --json", "results", "chunks_through_one_buffer").out);
  EXPECT_EQ(json["program"], Json::parse(R"({"ending": "exited", "status": 0, "calls": 26, "launches": 8,
                                            "launches_recorded": 6})"));
  EXPECT_EQ(json["totals"]["threads"], 8 * 64);
  EXPECT_EQ(json["totals"]["recorded_threads"], 6 * 64);
  EXPECT_EQ(json["buffers"]["total"], Json::array({28}));
  EXPECT_THAT(json["not_fully_checked"],
              AllOf(testing::Contains("lost-input"), testing::Not(testing::Contains("race"))));
  EXPECT_EQ(json["totals"]["costs_are_partial"], false);

  EXPECT_THAT(on_case("check", "results", "too_large_to_keep cured").out,
              HasSubstr(" elements) is not all in the trace."));
  EXPECT_THAT(on_case("check --buffer x", "results", "too_large_to_keep").err,
              HasSubstr("too large for the trace"));
}

TEST_F(ProgramReports, DrawTheCallThatIsAskedFor) {
  const std::string render =
      "warpwalk render '" + system::product_path("assets/traces/two_integers.wwt").string() + "' -o call.svg";
  EXPECT_THAT(run(render + " --call 1 && cat call.svg").out, HasSubstr("cudaMalloc"));
  EXPECT_THAT(run(render + " && cat call.svg").out, testing::Not(HasSubstr("cudaMalloc")));
  EXPECT_THAT(run(render + " --call 99").err, HasSubstr("which is the program's end"));
}

TEST_F(ProgramReports, TellTheHostsCallsAndItsEnding) {
  EXPECT_THAT(on_case("explain", "host_code", "managed_read_before_the_wait").out,
              AllOf(HasSubstr(": Allocates 256 bytes of managed memory as `cells`.\n"),
                    HasSubstr(": Launches `twice<<<1, 64>>>`.\n\nStep 1: `twice` starts"),
                    HasSubstr(": Frees `cells`.\n"),
                    HasSubstr("Output:\n0.000000\nThe program exited with status 0.\n")));

  const Ran recorded = on_case("record -o crash.wwt", "calls", "host_touches_device_memory");
  EXPECT_EQ(recorded.status, 1);
  EXPECT_THAT(recorded.err, AllOf(HasSubstr("The program crashed at line "), HasSubstr("[crash]")));
  EXPECT_THAT(run("warpwalk explain crash.wwt").out,
              AllOf(HasSubstr("No kernel ran."), HasSubstr("[crash]")));
  const Json json = Json::parse(run("warpwalk check crash.wwt --json --junit r.xml").out);
  EXPECT_EQ(json["program"]["ending"], "crashed");
  EXPECT_EQ(json["findings"][0]["array"], "d_x");
  EXPECT_TRUE(json["findings"][0].at("step").is_null());
  EXPECT_THAT(system::read_file(folder.path() / "r.xml"), HasSubstr(R"(<failure type="crash")"));
}

}  // namespace
}  // namespace warpwalk::tests
