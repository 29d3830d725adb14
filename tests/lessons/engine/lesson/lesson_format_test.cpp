// The lesson format: what its keys mean, and how its mistakes are told.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "app/services/services.hpp"
#include "app/session/lesson_check.hpp"
#include "kernels/system/disk.hpp"
#include "lessons/engine/lesson/board.hpp"
#include "lessons/engine/lesson/course.hpp"
#include "tests/support/samples/layout_checks.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view fixtures = "tests/lessons/engine/lesson/version1/";

class LessonVersion1 : public testing::Test {
 protected:
  lesson::ShownPage show(std::size_t page, const lesson::PageChoices& choices = {}) {
    runs = player.play(lesson.pages.at(page), choices);
    lesson::ShownPage shown = show_page(lesson.pages.at(page), runs, course.glossary);
    EXPECT_THAT(shown.problems, testing::IsEmpty());
    return shown;
  }

  lesson::Course course = lesson::find_course(std::string(fixtures) + "course.json", system::disk());
  lesson::Lesson lesson = course.lessons.at(0);
  session::Session session{services::native_services()};
  session::PageRunner player{session, {devices::DeviceChoice::cpu}};
  lesson::PageRuns runs;
};

TEST_F(LessonVersion1, OpensWhole) {
  EXPECT_TRUE(lesson.is_core);
  EXPECT_FALSE(lesson.is_shipped);
  EXPECT_EQ(lesson.progress_key, std::filesystem::absolute(lesson.file));
  EXPECT_EQ(lesson.notes.text, "Act it out.\nThen ask.");
  const lesson::LessonPage& first = lesson.pages.at(0);
  EXPECT_EQ(first.id, "first");
  EXPECT_EQ(first.sliders.at(0), (spec::Setting{"blocks", "how many", 3, 2, 4, 1, {}, 4}));
  EXPECT_EQ(first.beside->schedule, (devices::Schedule{devices::Schedule::Kind::seeded, 7}));
  EXPECT_THAT(first.panels, ElementsAre(lesson::PagePanel::source, lesson::PagePanel::variables));
  EXPECT_THAT(lesson.pages.at(4).versions.at(0).links,
              ElementsAre(testing::Pair(5, "wait"), testing::Pair(8, "wait")));
  EXPECT_EQ(lesson.pages.at(5).exercise->name, "tree_sum");
  EXPECT_EQ(lesson::plain_text(show(3).table.at(1).at(1)), "4");
  // With four blocks, its second launch really does read the input in place of the four partial sums.
  EXPECT_THAT(show(0, {{{"blocks", 4}}}).problems, testing::IsEmpty());
  const std::vector<Diagnostic> warned =
      check_lesson(lesson, course.glossary, session, {devices::DeviceChoice::cpu}).mistakes;
  ASSERT_EQ(warned.size(), 1U);
  EXPECT_THAT(warned[0].message.text(), HasSubstr("lost-input"));
  lesson::Lesson wider = lesson;
  wider.pages.at(0).sliders.at(0).maximum = 5;
  const session::LessonCheck check =
      check_lesson(wider, course.glossary, session, {devices::DeviceChoice::cpu});
  EXPECT_THAT(check.mistakes, testing::IsEmpty());
  EXPECT_EQ(check.runs, 3 + 3 + 4 + 1);
}

TEST_F(LessonVersion1, FiguresAndAnswersFollowTheSlider) {
  const lesson::ShownPage shown = show(0, {{{"blocks", 4}}});
  EXPECT_EQ(lesson::plain_text(shown.text), "A fold of 16 cells.\n- x[15] is 16");
  EXPECT_EQ(shown.text.at(0).spans.at(1),
            (lesson::ProseSpan{"fold", false, true, false, "Half of the cells are added to the rest."}));
  EXPECT_EQ(shown.prediction->answer_text, "thread 0 of block 3");
  EXPECT_EQ(lesson::plain_text(shown.prediction->why), "It leaves 58.");
  EXPECT_EQ(runs.beside->replay.steps().at(shown.beside_step).kind, replay::StepKind::barrier);
}

TEST_F(LessonVersion1, TheBoardHasNothingOfWhatFollows) {
  const lesson::AskedPrediction asked = *show(0).prediction;
  const std::vector<std::string> texts =
      texts_of(draw_board(runs.run->replay, asked, {}, {600, 400}, test_style()));
  EXPECT_THAT(texts, testing::IsSupersetOf({"20", "22", "stride = 1", "cell, shared by block 2"}));
  EXPECT_THAT(texts, testing::Not(testing::Contains("42")));
}

TEST_F(LessonVersion1, AWrongAnswerGetsAReason) {
  const lesson::AskedPrediction threads = *show(0).prediction;
  EXPECT_EQ(lesson::plain_text(judge(threads, {.threads = {{2, 0}, {2, 1}}}).reason),
            "That was the round before.\nThe answer is thread 0 of block 2.\nIt leaves 42.");
  EXPECT_THAT(lesson::plain_text(judge(threads, {.threads = {{0, 0}}}).reason),
              HasSubstr("You left out 1 thread and chose 1 thread that does not belong."));
  EXPECT_EQ(show(1).prediction->answer_text, "cell[1] and cell[3]");

  const lesson::AskedPrediction number = *show(2).prediction;
  EXPECT_TRUE(judge(number, {*number.answer.number * 1.4}).right);
  EXPECT_THAT(lesson::plain_text(judge(number, {*number.answer.number * 1.6}).reason), HasSubstr("too high"));
  EXPECT_FALSE(number.board);
  EXPECT_TRUE(judge(*show(3).prediction, {1}).right);
  EXPECT_FALSE(judge(*show(3).prediction, {2}).right);
}

TEST_F(LessonVersion1, WaitsForItsRunsWithoutComplaint) {
  const lesson::ShownPage shown = show_page(lesson.pages.at(0), {}, {});
  EXPECT_EQ(lesson::plain_text(shown.text), "A fold of 12 cells.\n- x[11] is …");
  EXPECT_THAT(shown.problems, testing::IsEmpty());
  EXPECT_FALSE(shown.prediction);
}

class OwnLesson : public testing::Test {
 protected:
  OwnLesson() {
    for (const char* name : {"fold.cu", "fold.json"})
      folder.write(name, system::read_file(std::string(fixtures) + name));
  }

  // The page's keys stand on line 3.
  lesson::Lesson with(const std::string& keys, const std::string& input = "fold.json") {
    folder.write(
        "own.json",
        fmt::format("{{\"title\": \"T\", \"pages\": [\n{{\"title\": \"P\", \"input\": \"{}\",\n{}}}]}}",
                    input, keys));
    return lesson::read_lesson(folder.path() / "own.json", system::disk());
  }

  std::string figure(const std::string& expression, const std::string& at = "`cell[t] +=`") {
    const lesson::LessonPage page =
        with(fmt::format(R"("at": "{}", "text": "{{{}}}")", at, expression)).pages.at(0);
    const lesson::ShownPage shown = show_page(page, player.play(page), {});
    return shown.problems.empty() ? lesson::plain_text(shown.text) : shown.problems.front().message.text();
  }

  std::string mistake(const std::string& keys, const std::string& input = "fold.json") {
    try {
      const session::LessonCheck check =
          check_lesson(with(keys, input), {}, session, {devices::DeviceChoice::cpu});
      return check.mistakes.empty() ? "none" : to_string(check.mistakes.front());
    } catch (const InputError& error) {
      return error.what();
    }
  }

  ScratchFolder folder;
  session::Session session{services::native_services()};
  session::PageRunner player{session, {devices::DeviceChoice::cpu}};
};

TEST_F(OwnLesson, FiguresComeOutOfTheRun) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"7 / 2 + 7.0 / 2 - -1", "7.5"},
      {"1 < 2 && !(2 <= 1) || 1 / 0", "1"},
      {"[2^3 << 1, 2^53 + 1, 2^63 * 4 / 8, 7.5 % 2, 'a' != 'b']",
       "16, 9007199254740993, 4611686018427387904, 1.5 and 1"},
      {"[sum([[0.5], [1]]) / 2, name(max(x[0], x[5]))]", "0.75 and x[5]"},
      {"cells('cell')", "4, 6, 3 and 4"},
      {"in_block(1, cell[0])", "12"},
      {"at('end of launch 1', sum(cells('sums')))", "36"},
      {"[written(sums[0]), written(x[0])]", "0 and 1"},
      {"name(writes('cell'))", "cell[0] and cell[1]"},
      {"index(all_reads('x'))", "0 to 7"},
      {"each(t, all_readers(x[6]), [t, block_of(t)])", "2 and 1"},
      {"readers(cell[3])", "1"},
      {"count(all_writers('sums'))", "2"},
      {"where(t, threads_of_block(), var('t', t) >= var('stride'))", "2 and 3"},
      {"count(threads_of_grid())", "8"},
      {"at('third barrier', active())", "0 to 3"},
      {"[visits('cell[t] +='), barriers(), line('sums[blockIdx')]", "2, 3 and 10"},
      {"[sectors('= x['), passes('= x['), measure('global_reads')]", "3, 3 and 12"},
      {"[launches(), blocks(), at('start of launch 2', blocks()), block_size()]", "2, 2, 1 and 4"},
      {"[findings('race'), max(cells('x')), min(3, 2), abs(-2), log2(8), ceil_div(9, 4)]",
       "0, 8, 2, 2, 3 and 3"},
      {"[round(1234.5, 2), round(0.01234, 2), item(distinct([3, 1, 3]), 1)]", "1200, 0.012 and 3"},
      {"[plural(1, 'pass'), plural(2, 'pass'), plural(0, 'copy'), plural(2, 'way')]",
       "1 pass, 2 passes, 0 copies and 2 ways"}};
  for (const auto& [expression, expected] : cases) EXPECT_EQ(figure(expression), expected) << expression;
}

TEST_F(OwnLesson, MomentsAreFoundByMeaning) {
  EXPECT_EQ(figure("cell[0]", "first barrier"), "1");
  EXPECT_EQ(figure("cell[0]", "before 2nd `cell[t]+=`"), "4");
  EXPECT_EQ(figure("cell[0]", "last `cell[t] +=` of launch 1"), "10");
  EXPECT_EQ(figure("blocks()", "last barrier"), "1");
  EXPECT_EQ(figure("sums[1]", "end"), "26");
}

TEST_F(OwnLesson, AMistakeGetsItsLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("veiw": "tree")", "did you mean 'view'"},
      {R"("view": "tre")", "did you mean 'tree'"},
      {R"("at": 7)", "name a moment by its meaning"},
      {R"("at": "ninth barrier")", "no barrier after number 6"},
      {R"("at": "`cell[t]`")", "lines 4 and 7 both hold"},
      {R"("at": "`cells`")", "no line of the source holds `cells`"},
      {R"("at": "end of launch 3")", "no launch 3"},
      {R"("at": "race finding")", "no race finding"},
      {R"("at": "call cudaMemcpy")", "only a whole program"},
      {R"("set": {"blocks": 9})", "it takes 1 to 8"},
      {R"("sliders": ["block"])", "did you mean 'blocks'"},
      {R"("sliders": {"blocks": {"min": 3}})", "where its slider cannot go"},
      {R"("sliders": ["blocks"], "text": "{x[4]}")",
       "with blocks = 1: in \"text\" (x[4]): the subscript 4 lies outside x"},
      {R"("text": "a `b")", "a ` is not closed"},
      {R"("text": "{1 +}")", "in {1 +}, it ends where a value should follow"},
      {R"("text": "`{ y = 0; }`")", "write {{ for the brace"},
      {R"("text": "{blokcs}")", "did you mean 'blocks'"},
      {R"x("text": "{cont(1)}")x", "did you mean 'count'"},
      {R"x("text": "{count()}")x", "count() takes 1 argument, not 0"},
      {R"("text": "{sums[0]}")", "sums[0] has no value"},
      {R"x("text": "{sm(0)}")x", "only a GPU"},
      {fmt::format(R"("text": "{}")", fmt::join(std::vector<std::string>(81, "word"), " ")), "81 words"},
      {R"("block": 2)", "no block 2"},
      {R"("recorded": "fold.cu")", "ends in .wwt"},
      {R"("predict": {"ask": "?", "why": ".", "answer": 3, "choices": ["a", "b"]})",
       "choices run from 1 to 2"},
      {R"("predict": {"ask": "?", "why": ".", "answer": "x[0]", "click": "cells", "show": ["cell"]})",
       "not in the diagram"},
      {R"("at": "end", "predict": {"ask": "?", "why": ".", "answer": 1, "then": "start"})", "comes before"}};
  for (const auto& [keys, cause] : cases)
    EXPECT_THAT(mistake(keys), testing::AllOf(HasSubstr("own.json:3: "), HasSubstr(cause)));
}

TEST_F(OwnLesson, FaultsAreExactlyThoseListed) {
  EXPECT_THAT(mistake(R"("faults": ["race"])"), HasSubstr("the run has none"));
  EXPECT_THAT(mistake("", "sum_volatile_warp"), HasSubstr("finding of kind race"));
}

TEST_F(OwnLesson, HasItsExercisesTried) {
  std::filesystem::copy("lessons/exercises/saxpy", folder.path() / "mine");
  folder.write("own.json", R"({"title": "T", "pages": [{"title": "P", "exercise": "mine"}]})");
  const auto mistakes = [&] {
    return check_lesson(lesson::read_lesson(folder.path() / "own.json", system::disk()), {}, session,
                        {devices::DeviceChoice::cpu})
        .mistakes;
  };
  EXPECT_THAT(mistakes(), testing::IsEmpty());
  folder.write("mine/starter.cu", system::read_file("lessons/exercises/saxpy/solution.cu"));
  EXPECT_THAT(mistakes().at(0).message.text(), HasSubstr("the starter passes"));
  folder.write("mine/solution.cu", "junk");
  EXPECT_THAT(mistakes().at(0).file, testing::EndsWith("solution.cu"));
}

TEST_F(OwnLesson, IsKnownEvenWithItsMainKeyMisspelt) {
  EXPECT_FALSE(lesson::names_a_course(folder.path() / "fold.json", system::disk()));
  for (const char* text :
       {R"({"title": "T", "page": []})", R"({"title": "T", "pgaes": [{"title": "One"}]})"}) {
    folder.write("own.json", text);
    EXPECT_TRUE(lesson::names_a_course(folder.path() / "own.json", system::disk()));
    EXPECT_THAT([&] { lesson::find_course(folder.path() / "own.json", system::disk()); },
                testing::ThrowsMessage<InputError>(HasSubstr("did you mean 'pages'")));
  }
}

TEST_F(OwnLesson, CanMarkALineAndDoWithoutABoard) {
  const lesson::LessonPage page =
      with(
          R"("listing": "fold.cu", "mark": "for (int", "predict": {"ask": "?", "why": ".", "answer": 1, "show": []})")
          .pages.at(0);
  EXPECT_EQ(page.marked_line, 6U);
  EXPECT_FALSE(show_page(page, player.play(page), {}).prediction.value().board);
}

TEST_F(OwnLesson, RunsNoProgramUnasked) {
  const std::filesystem::path mark = folder.path() / "ran";
  folder.write("program.cu", fmt::format("#include <cstdio>\nint main() {{ std::fopen(\"{}\", \"w\"); }}\n",
                                         mark.string()));
  EXPECT_THAT(mistake("", "program.cu"), HasSubstr("--run-host-code"));
  EXPECT_FALSE(opening_request(*with("", "program.cu").pages.at(0).run, {}));
  EXPECT_FALSE(std::filesystem::exists(mark));
}

TEST_F(OwnLesson, OfALaterVersionIsRefusedAsSuch) {
  folder.write("new.json", R"({"version": 2, "pages": [], "quiz": 1})");
  EXPECT_THAT([&] { lesson::find_course(folder.path() / "new.json", system::disk()); },
              testing::ThrowsMessage<InputError>(HasSubstr("update warpwalk")));
}

TEST(Guesses, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(lesson::read_guess(" 1,024 "), 1024);
  EXPECT_EQ(lesson::read_guess("161,991,000"), 161991000);
  EXPECT_EQ(lesson::read_guess("0,125"), 0.125);
  EXPECT_EQ(lesson::read_guess("2,5"), 2.5);
  EXPECT_EQ(lesson::read_guess("-3"), -3);
  for (const char* junk : {"", "three", "3 rounds", "nan", "1,2,3"})
    EXPECT_FALSE(lesson::read_guess(junk)) << junk;
}

TEST(Prose, ExplainsTheLongestTermAtItsFirstUse) {
  const lesson::Glossary glossary{{"memory", {"memory"}, "any"},
                                  {"shared memory", {"shared memory"}, "a block's"},
                                  {"warp", {"warp"}, "32"}};
  std::vector<std::string> explained;
  const lesson::Prose prose =
      lesson::set_prose("Shared memory, shared memory, `warp`, warpwalk, Warps, warp.", glossary);
  for (const lesson::ProseSpan& span : prose.at(0).spans) {
    if (!span.meaning.empty()) explained.push_back(span.text + ": " + span.meaning);
  }
  EXPECT_THAT(explained, ElementsAre("Shared memory: a block's", "Warps: 32"));
}

}  // namespace
}  // namespace warpwalk::tests
