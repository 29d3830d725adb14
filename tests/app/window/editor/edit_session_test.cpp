#include "app/window/editor/edit_session.hpp"

#include <gmock/gmock.h>

#include <semaphore>

#include "app/session/session.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/outliner.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/timing/timer.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

// A window and its worker, less the window.
struct Sitting {
  Sitting(const std::string& input, const std::optional<fs::path>& data)
      : request{.input = input, .device = devices::DeviceChoice::cpu},
        session(state, [this] { wakes.release(); }, data) {
    session.open(input);
  }

  bool ask(editing::EditAction action) { return session.apply({{action}}); }

  void type(std::string_view text) {
    state.buffer.paste(text);
    ask(editing::EditAction::keep_draft);
  }

  std::string run() {
    session.prepare(request);
    const session::JobResult result =
        session::Session({native::native_platform()}).run({session::Task::trace, request, true});
    session.accept(request, result);
    const std::vector<Diagnostic>& errors = result.errors;
    return errors.empty() ? "" : errors.front().message.text();
  }

  // Whether the next save calls for a run.
  bool hears_save() {
    EXPECT_TRUE(wakes.try_acquire_for(std::chrono::minutes(1)));
    return session.collect();
  }

  spec::Request request;
  editing::EditState state;
  std::counting_semaphore<> wakes{0};
  editor::EditSession session;
};

class Editing : public testing::Test {
 protected:
  Editing() { folder.write("k.cu", "old\n"); }

  [[nodiscard]] std::vector<std::string> set_aside() const {
    std::vector<std::string> contents;
    for (const auto& entry : fs::directory_iterator(data.path() / "set-aside"))
      contents.push_back(system::read_file(entry));
    return contents;
  }

  ScratchFolder folder;
  ScratchFolder data;
  fs::path file = folder.path() / "k.cu";
};

TEST_F(Editing, AFileIsWrittenOnlyOnSave) {
  folder.write("k.cu", "\ufeffold\r\n");
  Sitting(file, data.path()).type("new\n");
  EXPECT_EQ(system::read_file(file), "\ufeffold\r\n");
  Sitting later(file, data.path());
  EXPECT_EQ(later.state.buffer.text(), "new\nold\n");
  later.ask(editing::EditAction::save);
  EXPECT_EQ(system::read_file(file), "\ufeffnew\r\nold\r\n");
  EXPECT_FALSE(later.hears_save());
  EXPECT_TRUE(fs::is_empty(data.path() / "drafts"));
}

TEST_F(Editing, AnotherEncodingIsSavedAsUtf8AndSaysSo) {
  folder.write("k.cu", "// caf\xe9\n");
  Sitting sitting(file, data.path());
  sitting.type("x");
  sitting.ask(editing::EditAction::save);
  EXPECT_EQ(system::read_file(file), "x// café\n");
  EXPECT_THAT(sitting.state.message, HasSubstr("UTF-8"));
}

TEST_F(Editing, AConvertedFileKeepsItsLineEnds) {
  using namespace std::string_literals;
  for (const std::string& bytes : {"\xe9\r\n"s, "\xff\xfe\xe9\0\r\0\n\0"s}) {
    system::write_file(file, bytes);
    Sitting sitting(file, data.path());
    sitting.type("x\n");
    sitting.ask(editing::EditAction::save);
    EXPECT_EQ(system::read_file(file), "x\r\né\r\n");
  }
}

TEST_F(Editing, AFailedSaveIsToldEvenIfNoDraftCanBeKept) {
  folder.write("gone/k.cu", "old\n");
  const fs::path source = folder.path() / "gone/k.cu";
  Sitting sitting(source, std::nullopt);
  EXPECT_TRUE(sitting.session.may_close(editor::Closing::window));
  sitting.state.buffer.paste("new ");
  fs::remove_all(source.parent_path());
  sitting.ask(editing::EditAction::save);
  EXPECT_THAT(sitting.state.message,
              testing::AllOf(HasSubstr("Not saved: "), HasSubstr("end with this window")));
  EXPECT_FALSE(sitting.session.may_close(editor::Closing::window));
  EXPECT_TRUE(sitting.session.may_close(editor::Closing::window));
  sitting.type("more ");
  EXPECT_FALSE(sitting.session.may_close(editor::Closing::workspace));
  EXPECT_FALSE(sitting.session.may_close(editor::Closing::window));
}

TEST_F(Editing, MakingRoomSavesTheEditsToEveryFile) {
  const fs::path blocked = data.path() / "blocked";
  system::write_file(blocked, "a file, where the folder should be");
  folder.write("other.cu", "other\n");
  {
    Sitting sitting(file, blocked);
    sitting.type("new ");
    sitting.session.open(folder.path() / "other.cu");
    sitting.type("an");
    EXPECT_FALSE(sitting.session.may_close(editor::Closing::window));
    fs::remove(blocked);
    EXPECT_TRUE(sitting.session.may_close(editor::Closing::window));
    EXPECT_THAT(sitting.state.message, HasSubstr("kept as a draft again"));
  }
  EXPECT_EQ(Sitting(file, blocked).state.buffer.text(), "new old\n");
  EXPECT_EQ(Sitting(folder.path() / "other.cu", blocked).state.buffer.text(), "another\n");
}

TEST_F(Editing, AShippedKernelIsNeverWrittenAndCanBeReset) {
  const fs::path shipped = system::product_path("kernels/catalog/block_dot.cu");
  const std::string original = system::read_file(shipped);
  Sitting sitting("block_dot", data.path());
  ASSERT_TRUE(sitting.state.shipped);
  const auto timing_error = [&] {
    launch::Runner runner{native::native_platform()};
    launch::Remarks remarks;
    sitting.session.prepare(sitting.request);
    return input_error_of([&] {
      timing::time_input(launch::recipe_for(sitting.request, system::disk()), sitting.request, runner,
                         remarks);
    });
  };
  sitting.type("\n#error wrong\n");
  sitting.ask(editing::EditAction::save);
  EXPECT_EQ(system::read_file(shipped), original);
  EXPECT_NE(sitting.run(), "");
  EXPECT_EQ(sitting.state.notes.at(0).line, 1);
  EXPECT_THAT(timing_error(), HasSubstr("No run of this kernel"));

  sitting.ask(editing::EditAction::reset);
  EXPECT_EQ(sitting.state.buffer.text(), original);
  EXPECT_EQ(timing_error(), "no error");
  EXPECT_TRUE(fs::is_empty(data.path() / "drafts"));
}

TEST_F(Editing, TwoWindowsLoseNothing) {
  {
    Sitting first(file, data.path());
    first.type("first ");
    Sitting second(file, data.path());
    EXPECT_FALSE(second.state.edited());
    second.type("second ");
  }
  Sitting third(file, data.path());
  std::vector<std::string> texts{third.state.buffer.text()};
  third.ask(editing::EditAction::other_draft);
  texts.push_back(third.state.buffer.text());
  EXPECT_THAT(texts, UnorderedElementsAre("first old\n", "second old\n"));
  EXPECT_TRUE(third.state.has_other_draft);
}

TEST_F(Editing, EditsOutlastAnotherFileEvenWithNoDataFolder) {
  Sitting sitting(file, std::nullopt);
  sitting.type("new ");
  EXPECT_THAT(sitting.state.message, HasSubstr("will end with this window"));
  sitting.session.open("run.wwt");
  EXPECT_TRUE(sitting.state.source.empty());
  sitting.session.open(file);
  EXPECT_EQ(sitting.state.buffer.text(), "new old\n");
}

TEST_F(Editing, TheSourceItsHeadersAndItsLaunchFileReload) {
  const std::string launch = R"({"launches": [{"block": 1}], "source": )";
  folder.write("k.json", launch + "\"k.cu\"}");
  folder.write("lib/a.cuh", "");
  folder.write("other.cu", "other");
  Sitting sitting(folder.path() / "k.json", data.path());
  folder.write("k.cu", "#include \"lib/a.cuh\"\n__global__ void k() {}\n");
  EXPECT_TRUE(sitting.hears_save());
  EXPECT_EQ(sitting.state.buffer.text(), system::read_file(file));
  EXPECT_EQ(sitting.run(), "");
  folder.write("lib/a.cuh", "// changed");
  EXPECT_TRUE(sitting.hears_save());
  folder.write("k.json", launch + "\"other.cu\"}");
  EXPECT_TRUE(sitting.hears_save());
  EXPECT_EQ(sitting.state.buffer.text(), "other");
}

TEST_F(Editing, WhenBothChangedSaveWaitsForAChoice) {
  Sitting sitting(file, data.path());
  sitting.type("my ");
  folder.write("k.cu", "theirs\n");
  sitting.ask(editing::EditAction::save);
  EXPECT_TRUE(sitting.state.conflict);
  EXPECT_EQ(system::read_file(file), "theirs\n");
  sitting.ask(editing::EditAction::keep_mine);
  sitting.ask(editing::EditAction::save);
  EXPECT_EQ(system::read_file(file), "my old\n");
  EXPECT_THAT(set_aside(), ElementsAre("theirs\n"));
}

TEST_F(Editing, ADraftOfAnOlderFileIsAConflict) {
  Sitting(file, data.path()).type("my ");
  folder.write("k.cu", "theirs\n");
  Sitting sitting(file, data.path());
  EXPECT_TRUE(sitting.state.conflict && sitting.state.editor_open);
  sitting.ask(editing::EditAction::take_file);
  EXPECT_EQ(sitting.state.buffer.text(), "theirs\n");
  EXPECT_THAT(set_aside(), ElementsAre("my old\n"));
}

TEST_F(Editing, AGuessedLaunchThatGivesAnErrorIsConfirmedFirst) {
  folder.write("k.cu", "__global__ void k(int* out) { out[threadIdx.x + 1000] = 1; }");
  Sitting sitting(file, data.path());
  EXPECT_THAT(sitting.run(), HasSubstr("is a guess"));
  EXPECT_TRUE(sitting.state.form_open);
  sitting.ask(editing::EditAction::launch);
  EXPECT_EQ(sitting.run(), "");
  EXPECT_FALSE(sitting.state.form_open);
}

TEST_F(Editing, TheFormStaysOpenUntilItsValuesRun) {
  folder.write("k.cu", "__global__ void k(int* out, int n) { *out = n; }");
  Sitting sitting(file, data.path());
  EXPECT_EQ(sitting.run(), "");
  for (const auto& [field, value] : {std::pair(2, "2000"), std::pair(4, "zeros("), std::pair(5, "0.5")}) {
    sitting.state.form_open = true;
    sitting.state.form.fields.at(field).value = editing::TextBuffer(value);
    sitting.ask(editing::EditAction::launch);
    EXPECT_THAT(sitting.run(), HasSubstr(value));
    EXPECT_TRUE(sitting.state.form_open);
    EXPECT_EQ(sitting.state.form_field, field);
    sitting.state.form.fields.at(field).value = {};
    sitting.ask(editing::EditAction::launch);
    EXPECT_EQ(sitting.run(), "");
    EXPECT_FALSE(sitting.state.form_open);
  }
}

}  // namespace
}  // namespace warpwalk::tests
