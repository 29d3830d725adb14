// The course in the real window: its map, pages, predictions, exercises and progress.
#include <gmock/gmock.h>

#include "kernels/system/files.hpp"
#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;

class CourseWindow : public Window {
 protected:
  // Pages: a clicked prediction, a typed one, a race, two runs, an exercise.
  std::string write_lesson(const std::string& figure = "n") {
    write("twice.cu",
          "__global__ void twice(const int* x, int* y, int n) {\n"
          "  int i = threadIdx.x;\n  if (i < n)\n    y[i] = 2 * x[i];\n}\n");
    write("twice.json", R"json({"source": "twice.cu", "parameters": {"n": {"default": 2, "min": 1, "max": 4}},
      "buffers": {"x": "iota(n)", "y": "uninit(n)"}, "launches": [{"grid": 1, "block": 4}]})json");
    write("race.cu", "__global__ void last(int* y) { y[0] = threadIdx.x; }\n");
    write(
        "race.json",
        R"json({"source": "race.cu", "buffers": {"y": "zeros(1)"}, "launches": [{"grid": 1, "block": 8}]})json");
    return write("mine.json", R"json({"title": "Mine", "notes": "Ask for a show of hands.",
      "terms": [{"term": "spare", "meaning": "Past the end of the data."}], "pages": [
      {"title": "Who writes?", "text": "Past {)json" +
                                  figure + R"json(} elements all are spare.",
       "input": "twice.json", "sliders": ["n"], "view": "memory", "at": "before `y[i] =`",
       "predict": {"ask": "Which write?", "click": "threads", "answer": "writers('y')", "why": "They pass the test.",
                   "mistakes": [{"answer": "[0]", "why": "It is not alone."}]}},
      {"title": "How much?", "text": "Think.", "input": "twice.json", "set": {"n": 4}, "view": "memory",
       "predict": {"ask": "What is the sum of y?", "answer": "sum(cells('y'))", "then": "end", "why": "Each is doubled."}},
      {"title": "A race", "text": "Thread {y[0]} won.", "input": "race.json", "schedule": "forward", "shuffle": true,
       "faults": ["race"], "at": "end"},
      {"title": "Two", "text": "Compare.", "input": "twice.json", "beside": {"input": "twice.json", "set": {"n": 3}}},
      {"title": "Your turn", "exercise": "missing_barrier"}]})json");
  }

  [[nodiscard]] std::string progress() const {
    return system::read_file(folder / "data/warpwalk/progress.json");
  }

  void quit() {
    press({"ctrl+q"});
    ASSERT_EQ(exit_status(), 0);
  }
};

TEST_F(CourseWindow, TwoClicksLeadFromTheMapToSteppingAKernel) {
  open({});
  EXPECT_EQ(state.room, "map");
  click("Start");
  AWAIT(state.page == 1 && state.step >= 0);
  const int step = state.step;
  click("Step forward");
  AWAIT(state.step == step + 1);
  click("Return");
  AWAIT(state.step == step);

  click("Edit this kernel");
  AWAIT(state.room == "workspace" && state.controls.contains("editor") && state.steps > 0);
  click("Lesson");
  AWAIT(state.page == 1 && state.step == step);
  press({"m"});
  AWAIT(state.controls.contains("Continue"));
  click("Glossary");
  AWAIT(state.shows("Type a letter"));
  press({"Escape", "k"});
  AWAIT(state.controls.contains("open block_dot"));
}

TEST_F(CourseWindow, PredictionsHideTheRunUntilAnsweredAndOutlastARestart) {
  const std::string lesson = write_lesson();
  open({lesson});
  AWAIT(state.prediction == "open" && state.shows("Past 2 elements"));
  press({"Right", "End", "x", "f"});
  hover("text term 0");
  AWAIT(state.shows("Past the end of the data."));
  EXPECT_EQ(state.step, -1);
  for (const char* control : {"Export", "scrubber", "Memory", "caption", "source"})
    EXPECT_FALSE(state.controls.contains(control)) << control;

  click_spot("board: thread 0");
  click("Check");
  AWAIT(state.prediction == "wrong" && state.shows("It is not alone.") && state.view == "memory");
  AWAIT(!state.playing && state.line == 4 && state.moving_values > 0);
  click("slider n", 0.01F);
  AWAIT(state.prediction == "open" && state.shows("Past 1 elements") && !state.busy);
  tab_to("board");
  press({"Return", "ctrl+Return"});
  AWAIT(state.prediction == "right");

  press({"n"});
  AWAIT(state.page == 2 && state.prediction == "open");
  press({"1", "3", "BackSpace", "2", "Return"});
  AWAIT(state.prediction == "right" && state.step == state.steps - 1);
  quit();
  EXPECT_THAT(progress(), testing::ContainsRegex(R"("thread 0",\s*"right_first_time": false)"));
  EXPECT_THAT(progress(), testing::ContainsRegex(R"("12",\s*"right_first_time": true)"));
  reopen({lesson});
  EXPECT_EQ(state.page, 2);
  press({"m"});
  AWAIT(state.shows("2 of 5"));
}

TEST_F(CourseWindow, AClickerMovesThroughATalkAndShuffleNamesItsSeed) {
  open({write_lesson(), "--page", "2"});
  press({"p"});
  AWAIT(state.presenting && state.prediction == "open" && !state.shows("show of hands"));
  press({"Next"});
  AWAIT(state.prediction == "shown" && state.shows("Answer: 12"));
  press({"Prior"});
  AWAIT(state.prediction == "open");
  press({"Next", "i"});
  AWAIT(state.shows("Ask for a show of hands."));
  press({"Escape", "Next"});
  AWAIT(state.page == 3 && state.shows("Thread 7 won.") && state.shows("Order: forward"));
  // An order may end as the first did, but not twenty.
  for (int tries = 0; tries < 20 && state.shows("Thread 7 won."); ++tries) {
    const std::vector<std::string> before = state.texts;
    press({"u"});
    AWAIT(state.texts != before && !state.shows("Order: forward") && !state.busy && state.resting);
  }
  EXPECT_FALSE(state.shows("Thread 7 won."));
  press({"Next"});
  AWAIT(state.compared_step == 0 && state.shows("n = 3"));
  press({"Right"});
  AWAIT(state.step == 1 && state.compared_step == 1);
}

TEST_F(CourseWindow, AnExerciseFailsThenPassesAndKeepsItsText) {
  const std::string lesson = write_lesson();
  open({lesson, "--page", "5"});
  click("Grade");
  AWAIT(state.exercise == "failed" && state.shows("run 2 of 5") && state.finding == 0 && state.resting);
  EXPECT_FALSE(state.shows("__syncthreads"));
  const auto verdict_words = [&] { return state.controls.at("reason 0").height; };
  const float without_cure = verdict_words();
  for (const char* left : {"1 left", "Hint 2"}) {
    click("Give me a hint");
    AWAIT(state.shows(left) && state.resting);
  }
  EXPECT_GT(verdict_words(), without_cure);

  press({"ctrl+e", "ctrl+Home", "Down", "Down", "Down", "End"});
  type("__syncthreads();");
  press({"ctrl+Return"});
  AWAIT(state.exercise == "passed");
  click("Solution");
  click("Reveal the solution");
  AWAIT(state.controls.contains("code"));
  quit();
  EXPECT_THAT(progress(), HasSubstr("x[t];__syncthreads();"));

  reopen({lesson});
  AWAIT(state.shows("Passed") && state.shows("__syncthreads"));
  click("Use my editor");
  AWAIT(state.shows("Each save there is graded."));
  const std::filesystem::path own =
      folder / "data/warpwalk/answers" / std::filesystem::path(lesson).relative_path() / "missing_barrier.cu";
  EXPECT_THAT(system::read_file(own), HasSubstr("x[t];__syncthreads();"));
  system::write_file(own, "__global__ void reverse() { slip; }\n");
  AWAIT(state.exercise == "failed" && state.shows("does not run, line 1"));
  system::write_file(own, "__global__ void\u00a0reverse() {}\n");
  AWAIT(state.shows("Pasting changed"));
  click("Repair");
  AWAIT(!state.shows("Pasting changed") && progress().find("void reverse() {}") != std::string::npos);
}

TEST_F(CourseWindow, NeitherStartingAgainNorAStaleFileLosesAnAnswer) {
  const std::string lesson = write_lesson();
  open({lesson, "--page", "5"});
  press({"ctrl+e", "ctrl+End"});
  type("//first");
  click("Start again");
  AWAIT(state.shows("A different answer of yours is kept."));
  type("//second");
  AWAIT(state.shows("second"));
  quit();

  const std::filesystem::path own =
      folder / "data/warpwalk/answers" / std::filesystem::path(lesson).relative_path() / "missing_barrier.cu";
  std::filesystem::create_directories(own.parent_path());
  system::write_file(own, "//third\n");
  reopen({lesson});
  AWAIT(state.shows("third"));
  quit();
  EXPECT_THAT(progress(), testing::AllOf(HasSubstr("//first"), HasSubstr("//second"), HasSubstr("//third")));
}

TEST_F(CourseWindow, AnAnswerThatCannotBeStoredHoldsTheWindowOpenOnce) {
  write("data", "a file, where the folder should be");
  open({write_lesson(), "--page", "5"});
  press({"ctrl+e"});
  type("// mine");
  AWAIT(state.shows("// mine"));
  click("Back");
  AWAIT(state.page == 4);
  press({"ctrl+q"});
  AWAIT(state.page == 5 && state.shows("Your answers could not be saved") && state.shows("// mine"));
  std::filesystem::remove(folder / "data");
  quit();
  EXPECT_THAT(progress(), HasSubstr("// mine"));
}

TEST_F(CourseWindow, AProgramBesideAKernelRunsOnlyWhenAsked) {
  write_lesson();
  const std::filesystem::path mark = folder / "ran";
  write("host.cu", "#include <cstdio>\n__global__ void k() {}\nint main() { k<<<1, 1>>>(); fopen(\"" +
                       mark.string() + "\", \"w\"); }\n");
  open({write("beside.json",
              R"({"title": "B", "pages": [{"title": "Both", "text": "Look.", "input": "twice.json",
                                 "beside": {"input": "host.cu"}}]})")});
  AWAIT(state.controls.contains("Run the program") && !state.busy);
  EXPECT_FALSE(std::filesystem::exists(mark));
  click("Run the program");
  AWAIT(state.steps > 0 && !state.busy);
  EXPECT_TRUE(std::filesystem::exists(mark));
}

TEST_F(CourseWindow, ALecturersMistakeHasItsPlaceAndRReadsItAgain) {
  open({write_lesson("y[99]")});
  AWAIT(state.shows("This page has a mistake") && state.shows("mine.json:3:"));
  write("mine.json", "{\"title\": \"Mine\",\n\"pages\": [{\"titel\": 1}]}");
  press({"r"});
  AWAIT(state.shows("could not be read") && state.shows("mine.json, line 2"));
  write_lesson();
  press({"r"});
  AWAIT(state.page == 1 && state.shows("Past 2 elements"));
}

}  // namespace
}  // namespace warpwalk::tests
