#include <gmock/gmock.h>

#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "tests/app/window/window_fixture.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;

// It prints, so that the window shows which text was run.
std::string kernel_printing(const std::string& sum) {
  return "__global__ void fill(int* x) {\n"
         "  x[threadIdx.x] = 1;\n"
         "  if (threadIdx.x == 0) printf(\"got %d\\n\", " +
         sum + "\n  );\n}\n";
}

bool has_draft_with(const std::filesystem::path& folder, const std::string& text) {
  std::error_code missing;
  return std::ranges::any_of(std::filesystem::directory_iterator(folder / "data/warpwalk/drafts", missing),
                             [&](const std::filesystem::path& file) {
                               return file.extension() == ".draft" &&
                                      system::read_file(file).find(text) != std::string::npos;
                             });
}

TEST_F(Window, PastedCodeIsRepairedWithOneClick) {
  const std::string file = write("fill.cu", kernel_printing("44\u00a0\u2013 2 /* \u2013 */"));
  open({file});
  AWAIT(state.shows("no-break space"));
  press({"ctrl+e"});
  AWAIT(state.shows("there are 2 in all"));
  click("Repair and run");
  AWAIT(state.shows("got 42") && !state.shows("Repair and run"));
  press({"ctrl+s"});
  AWAIT(state.shows("Saved."));
  EXPECT_EQ(system::read_file(file), kernel_printing("44 - 2 /* \u2013 */"));
}

TEST_F(Window, EditsThatCannotBeStoredHoldTheWindowOpenOnce) {
  write("data", "a file, where the folder should be");
  open({write("fill.cu", kernel_printing("40"))});
  press({"ctrl+e"});
  AWAIT(state.controls.contains("editor"));
  type("// mine");
  press({"ctrl+q"});
  AWAIT(state.shows("Your edits to fill.cu could not be kept"));
  press({"ctrl+q"});
  EXPECT_EQ(exit_status(), 0);
}

TEST_F(Window, AnErrorShowsAtItsLineAndIsUndone) {
  const std::string file = write("fill.cu", kernel_printing("40"));
  open({file});
  AWAIT(state.shows("got 40"));
  click("Edit");
  AWAIT(state.controls.contains("editor"));
  press({"Down", "Down", "End"});
  type("+oops");
  press({"ctrl+Return"});
  AWAIT(state.shows("fill.cu, line 3") && state.resting);
  // The editor paints last, from top to bottom, so the remark comes between its line and the next.
  const auto last_with = [&](const std::string& words) {
    return std::ranges::find_if(
               state.texts.rbegin(), state.texts.rend(),
               [&](const std::string& text) { return text.find(words) != std::string::npos; })
        .base();
  };
  EXPECT_LT(last_with("printf"), last_with("undefined"));
  EXPECT_LT(last_with("undefined"), last_with("}"));

  press({"ctrl+z", "ctrl+Return"});
  AWAIT(state.shows("got 40") && !state.shows("undefined"));
  type("+2");
  press({"ctrl+Return"});
  AWAIT(state.shows("got 42"));
  EXPECT_EQ(state.view, "threads") << "a digit that is typed must not choose a view";
  EXPECT_EQ(system::read_file(file), kernel_printing("40"));
  press({"ctrl+s"});
  AWAIT(state.shows("Saved."));
  EXPECT_EQ(system::read_file(file), kernel_printing("40+2"));
  press({"Escape"});
  AWAIT(!state.controls.contains("editor") && !state.busy);
  press({"Right"});
  AWAIT(state.step == 1);
}

TEST_F(Window, ReloadsASavedFileAndKeepsEditsThroughACrash) {
  const std::string file = write("fill.cu", kernel_printing("40"));
  open({file});
  write("fill.cu", kernel_printing("50"));
  AWAIT(state.shows("got 50"));

  press({"ctrl+e", "ctrl+Home", "Down", "Down", "End"});
  type("+7");
  AWAIT(has_draft_with(folder, "50+7"));
  crash();
  reopen({file});
  AWAIT(state.shows("got 57") && state.shows("edited"));
  EXPECT_EQ(system::read_file(file), kernel_printing("50"));
}

TEST_F(Window, ShowsAHeadersErrorWhereTheEditorFillsTheWindow) {
  write("part.h", "#error broken\n");
  open({write("fill.cu", "#include \"part.h\"\n" + kernel_printing("40"))});
  press({"ctrl+equal", "ctrl+equal", "ctrl+equal", "ctrl+equal"});
  AWAIT(state.controls.contains("Diagram") && state.resting);
  press({"ctrl+e"});
  AWAIT(state.controls.contains("editor") && state.shows("part.h, line 1"));
  write("part.h", "\n");
  AWAIT(state.steps > 0);
}

TEST_F(Window, ResetsAShippedKernel) {
  const std::filesystem::path file = system::product_path("kernels/catalog/one_block_add.cu");
  const std::string shipped = system::read_file(file);
  open({"one_block_add"});
  const int steps = state.steps;
  press({"ctrl+e"});
  type("#error ");
  press({"ctrl+s"});
  AWAIT(state.shows("This could not be run"));
  EXPECT_EQ(system::read_file(file), shipped);
  click("Reset");
  AWAIT(state.steps == steps && !state.shows("This could not be run"));

  press({"Escape"});
  AWAIT(state.controls.contains("Edit"));
  press({"p"});
  AWAIT(state.presenting && state.controls.contains("Stop presenting"));
  for (const char* control : {"Edit", "Launch…", "Export"}) EXPECT_FALSE(state.controls.contains(control));
}

TEST_F(Window, OpensAFileByDialogAndSetsItsLaunch) {
  write("fill.cu", kernel_printing("blockDim.x"));
  open({"one_block_add"});
  click("picker");
  click("Open a file…");
  AWAIT(state.controls.contains("path"));
  type((folder / "fi").string());
  AWAIT(state.controls.contains("file fill.cu"));
  press({"Return"});
  AWAIT(state.input.ends_with("fill.cu") && state.shows("got 16"));

  click("Launch…");
  AWAIT(state.controls.contains("field x"));
  press({"Tab", "Tab"});
  type("5000");
  press({"Return"});
  AWAIT(state.steps == 0 && !state.busy && state.controls.contains("field Block"));
  type("6");
  press({"Return"});
  AWAIT(state.shows("got 6") && !state.controls.contains("field Block"));
  EXPECT_THAT(state.texts, testing::Contains(HasSubstr("1 block of 6 threads")));
}

TEST_F(Window, ASourceOpenedByDialogKeepsTheScheduleAndATraceStillOpens) {
  const auto open_by_dialog = [&](const std::filesystem::path& file) {
    click("picker");
    click("Open a file…");
    AWAIT(state.controls.contains("path"));
    type(file.string());
    AWAIT(state.controls.contains("file " + file.filename().string()));
    press({"Return"});
    AWAIT(state.input == file.string() && !state.busy);
  };
  std::filesystem::copy_file("tests/kernels/devices/gpu_traces/catalog_two_pass_sum.4.wwt",
                             folder / "sum.wwt");
  open({"one_block_add", "--schedule", "reverse"});
  open_by_dialog(
      write("queue.cu",
            "__device__ int tickets;\n"
            "__global__ void queue() {\n"
            "  const int ticket = atomicAdd(&tickets, 1);\n"
            "  if (threadIdx.x == 0) printf(\"served %s\\n\", ticket == 0 ? \"1st\" : \"later\");\n"
            "}\n"));
  AWAIT(state.shows("served later"));
  open_by_dialog(folder / "sum.wwt");
  AWAIT(state.steps > 0 && !state.shows("flags cannot change"));
}

}  // namespace
}  // namespace warpwalk::tests
