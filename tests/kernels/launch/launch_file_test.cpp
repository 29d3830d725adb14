#include "kernels/launch/spec/launch_file.hpp"
#include "tests/support/values.hpp"

#include <gmock/gmock.h>

#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "tests/support/requests.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* version1 = "tests/kernels/launch/fixtures/version1.json";

// `members` start on line 2.
std::string file_refusal(const std::string& members,
                         const std::string& launches = R"([{"block": 1, "args": {"x": [0]}}])") {
  const ScratchFolder folder;
  folder.write("k.cu", "__global__ void k(int* x) { *x = 1; }\n__global__ void wide(double* x) {}\n");
  std::string named = launches;
  if (named.find("kernel") == std::string::npos && named != "[]") named.insert(2, R"("kernel": "k", )");
  folder.write("k.json", "{\"source\": \"k.cu\",\n" + members + "\n\"launches\": " + named + "}");
  return input_error_of([&] { plan_for({folder.path() / "k.json"}, native::native_platform()); });
}

std::string setting_refusal(const std::string& setting) {
  return file_refusal(R"("parameters": {"n": )" + setting + "},");
}

TEST(LaunchFile, Version1IsDescribed) {
  const spec::Description description = spec::read_launch_file(version1, system::disk()).description;
  EXPECT_EQ(description.title, "All of it");
  EXPECT_EQ(description.text, "Two lines.");
  EXPECT_EQ(description.view, "memory");
  EXPECT_THAT(description.settings, ElementsAre(spec::Setting{"n", "length", 4, 2, 4, 2, {}, 8},
                                                spec::Setting{"threads", "threads", 2, 1, 4, 1, {1, 2, 4}, 4},
                                                spec::Setting{"copies", "copies", 3, 1, 5, 1, {1, 3, 5}, 5}));
}

TEST(LaunchFile, Version1Runs) {
  const Trace trace = trace_input(version1);
  EXPECT_EQ(final_values(trace, "y"), (Numbers{1306.5, 1312.5, 1318.5, 1324.5}));
  EXPECT_EQ(final_values(trace, "out"), (Numbers{1324.5, 1324.5}));
  EXPECT_EQ(trace.launches.at(0).config.grid, (Dim3{2}));
  EXPECT_EQ(trace.launches.at(1).config.block, (Dim3{1, 2}));
}

TEST(LaunchFile, SettingsReachDefinesAndTemplates) {
  EXPECT_EQ(final_values(trace_input(version1, "--set copies=1 --set n=2"), "y"), (Numbers{1102.5, 1104.5}));
  EXPECT_EQ(final_values(trace_input(version1, "--set n=2 -D FACTOR=0"), "y"), (Numbers{1006.5, 1012.5}));
}

TEST(LaunchFile, OnePlannerFollowsChangesToTheCode) {
  const spec::Recipe recipe = spec::read_launch_file(version1, system::disk());
  launch::Planner planner(native::native_platform());
  launch::Remarks remarks;
  const auto code_for = [&](const std::string& name, std::int64_t value) {
    return planner.plan(recipe, choose_values(recipe.description, {{name, value}}), remarks).code;
  };
  const auto first = code_for("n", 2);
  EXPECT_EQ(code_for("n", 4), first);
  EXPECT_NE(code_for("copies", 5), first);
}

TEST(LaunchFile, SettingsKeepToTheirRanges) {
  const auto set = [](const std::string& flags) {
    return input_error_of([&] { plan_for(cpu_request(version1, flags), native::native_platform()); });
  };
  EXPECT_EQ(set("--set n=8"), "no error");
  EXPECT_EQ(set("--set n=3"), "--set n=3: n cannot be 3; it takes 2 to 8 in steps of 2");
  EXPECT_EQ(set("--set threads=3"), "--set threads=3: threads cannot be 3; it takes 1, 2 or 4");
  EXPECT_THAT(set("--set thread=2"), HasSubstr("did you mean 'threads'?"));
  EXPECT_THAT(set("--block 2"), HasSubstr("change n, threads or copies with --set"));
}

TEST(Slider, PositionsAndValuesCorrespond) {
  const spec::Setting stepped{"n", "n", 4, 2, 9, 3};
  EXPECT_EQ(stepped.position_count(), 3U);
  EXPECT_EQ(stepped.value_at(2), 8);
  EXPECT_EQ(stepped.nearest_position(7), 2U);
  EXPECT_EQ(stepped.nearest_position(1000), 2U);
  const spec::Setting powers{"n", "n", 4, 1, 16, 1, {1, 4, 16}};
  EXPECT_EQ(powers.nearest_position(-5), 0U);
  EXPECT_EQ(powers.nearest_position(9), 1U);
  EXPECT_EQ(powers.nearest_position(11), 2U);
}

TEST(LaunchFile, TextThatLooksLikeSyntaxIsLeftAlone) {
  const ScratchFolder folder;
  folder.write("k.cu", "");
  folder.write("k.json",
               "\xef\xbb\xbf{\"title\": \"a, ] // \\\", }\",\r\n\"source\": \"k.cu\", // \"\r\n"
               "\"launches\": [{\"block\": 1}, /* , */ ]}");
  EXPECT_EQ(spec::read_launch_file(folder.path() / "k.json", system::disk()).description.title,
            "a, ] // \", }");
}

TEST(LaunchFile, MistakesInItsFormHaveALine) {
  EXPECT_EQ(file_refusal(""), "no error");
  EXPECT_THAT(file_refusal("\n\"bufers\": {},"),
              HasSubstr("k.json:3: unknown key \"bufers\"; did you mean 'buffers'?"));
  EXPECT_THAT(file_refusal("\"title\": 3\n,"), HasSubstr("k.json:2: \"title\" needs text"));
  EXPECT_EQ(file_refusal(R"("question": {"text": ["Why", "so?"], "answer": "Thus."},)"), "no error");
  EXPECT_THAT(file_refusal(R"("question": {"text": "Why?"},)"), HasSubstr("\"answer\""));
  EXPECT_THAT(file_refusal(R"("question": {"text": "", "answer": "Thus."},)"), HasSubstr("cannot be empty"));
  EXPECT_THAT(file_refusal("\"title\": \"x\""), HasSubstr("k.json:3: this is not valid JSON"));
  EXPECT_THAT(file_refusal("\u201ctitle\u201d: 1,"), HasSubstr("straight double quotes"));
  EXPECT_THAT(file_refusal("\"source\": \"j.cu\","),
              HasSubstr("k.json:2: \"source\" is given here and on line 1"));
  EXPECT_THAT(file_refusal("\"version\": 2, \"novelty\": 1,"), HasSubstr("update warpwalk"));
  EXPECT_THAT(file_refusal("\"view\": \"trees\","), HasSubstr("did you mean 'tree'?"));
  EXPECT_THAT(file_refusal("\"title\": " + std::string(100000, '[')), HasSubstr("nested over"));
  EXPECT_THAT(file_refusal("", "[]"), HasSubstr("at least one launch"));
  EXPECT_THAT(file_refusal("", "[{\"grid\": 1}]"), HasSubstr("k.json:3: \"block\" is missing"));
}

TEST(LaunchFile, MistakesInParametersAreNamed) {
  EXPECT_THAT(setting_refusal(R"({"default": 9, "min": 1, "max": 4})"), HasSubstr("n cannot be 9"));
  EXPECT_THAT(setting_refusal(R"({"default": 1, "min": 1, "max": 0})"), HasSubstr("must not be below"));
  EXPECT_THAT(setting_refusal(R"({"default": 1, "min": 1, "max": 4, "step": 0})"), HasSubstr("1 or more"));
  EXPECT_THAT(setting_refusal(R"({"default": 5, "min": 5, "max": 7, "powers_of_two": true})"),
              HasSubstr("no value"));
  EXPECT_THAT(setting_refusal(R"({"default": 1, "choices": [1], "min": 1})"), HasSubstr("together"));
  EXPECT_THAT(file_refusal(R"("timed": [{"set": {"n": 1}}],)"), HasSubstr("there is no parameter 'n'"));
}

TEST(LaunchFile, MistakesFoundWhilePlanningHaveALineToo) {
  EXPECT_THAT(file_refusal(R"j("buffers": {"y": "zeros(1)"},)j"),
              HasSubstr("k.json:2: in \"y\" (zeros(1)): no launch takes"));
  EXPECT_THAT(file_refusal(R"j("buffers": {"x": "iota(m)"},)j", R"([{"block": 1}])"),
              HasSubstr("k.json:2: in \"x\" (iota(m)): 'm'"));
  EXPECT_THAT(file_refusal(R"j("buffers": {"x": [1]},)j"), HasSubstr("already a buffer called x"));
  EXPECT_THAT(file_refusal(R"j("derived": {"x": 1}, "buffers": {"x": [1]},)j"),
              HasSubstr("is taken on line 2"));
  EXPECT_THAT(file_refusal("", R"([{"block": 2048}])"),
              HasSubstr("k.json:3: in \"block\" (2048): CUDA allows"));
  EXPECT_THAT(file_refusal("", R"([{"block": 4}])"), HasSubstr(R"j("args": {"x": "random(4)"})j"));
  EXPECT_THAT(file_refusal(R"j("buffers": {"x": [1, 2]},)j",
                           R"([{"kernel": "k", "block": 1}, {"kernel": "wide", "block": 1}])"),
              HasSubstr("x holds int, but this parameter points to double"));
}

}  // namespace
}  // namespace warpwalk::tests
