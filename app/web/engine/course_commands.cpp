#include "app/web/engine/course_screen.hpp"
#include "app/web/packs/packed_files.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "lessons/engine/lesson/board.hpp"
#include "lessons/engine/progress/progress_merge.hpp"
#include "lessons/engine/progress/site_migration.hpp"
#include "messages/page.hpp"

namespace warpwalk::engine {
namespace {

using session::CourseAction;

constexpr std::array<std::pair<std::string_view, CourseAction>, 10> course_actions{{
    {"home", CourseAction::go_home},
    {"shuffle", CourseAction::shuffle},
    {"unshuffle", CourseAction::unshuffle},
    {"check", CourseAction::try_guess},
    {"giveUp", CourseAction::give_up},
    {"tryAgain", CourseAction::try_again},
    {"grade", CourseAction::grade},
    {"hint", CourseAction::hint},
    {"startAgain", CourseAction::start_again},
    {"otherText", CourseAction::other_text},
}};

}  // namespace

CourseScreen::CourseScreen(JobList& jobs, StoredProgress& stored)
    : jobs_(jobs),
      controller_(learner_, jobs.front_end(), devices::DeviceChoice::cpu,
                  std::make_unique<BrowserStorage>(stored)) {
  const Files& files = jobs.front_end().files;
  learner_.course = lesson::find_course(files.text(packs::input_file), files);
}

void CourseScreen::read_progress() {
  // A lecturer's lessons may have moved within the site since it was stored.
  controller_.change_progress(
      [this](progress::CourseProgress& progress) { progress = merged({}, progress, *learner_.course); });
}

void CourseScreen::go(const Json& command) {
  shows_glossary_ = command.value("glossary", false);
  close_page();
  targets_.clear();
  if (!command.contains("lesson")) return;
  const std::vector<lesson::Lesson>& lessons = learner_.course->lessons;
  const auto lesson =
      std::ranges::find(lessons, command.at("lesson").get<std::string>(), &lesson::Lesson::name);
  const auto page = command.at("page").get<std::uint64_t>();
  if (lesson == lessons.end() || page == 0 || page > lesson->pages.size())
    throw InputError(msg::no_such_page_here());
  controller_.go(progress::PagePlace{static_cast<std::size_t>(lesson - lessons.begin()),
                                     static_cast<std::size_t>(page - 1)});
}

void CourseScreen::apply_to_progress(const std::string& action, const Json& command) {
  const lesson::Course& course = *learner_.course;
  if (action == "route") is_core_only_ = command.at("isCoreOnly");
  if (action == "carryOver") {
    controller_.change_progress(
        [&course, done = command.at("done").get<std::vector<std::string>>()](
            progress::CourseProgress& progress) { carry_over(progress, course, done); });
  }
  if (action == "import") {
    const auto decoded = progress::decode_course_progress(command.at("text").get<std::string>());
    controller_.change_progress(
        [&course, other = std::get<progress::CourseProgress>(decoded)](progress::CourseProgress& progress) {
          progress = merged(progress, other, course);
        });
  }
}

// It names its page and the text that it replaces, since the engine may have moved on, or be a new one.
void CourseScreen::type(const Json& command) {
  const progress::PageKey key{command.at("key").at(0), command.at("key").at(1)};
  const auto before = command.at("before").get<std::string>();
  const auto text = command.at("text").get<std::string>();
  if (text != before) {
    controller_.change_progress(
        [=](progress::CourseProgress& progress) { progress.pages[key].edit(before, text); });
  }
  if (!learner_.attempt || key != progress::key_of(learner_.lesson(), learner_.place->page)) return;
  learner_.attempt->text = editing::TextBuffer(text);
  typed_answer_ = learner_.attempt->kept_text = learner_.attempt->text.text();
}

void CourseScreen::apply_to_prediction(const std::string& action, const Json& command) {
  session::PredictionState& predicting = learner_.predicting;
  if (action == "guess" && learner_.shown.prediction->kind == lesson::AnswerKind::number) {
    predicting.typed = command.at("text");
    predicting.guess = {lesson::read_guess(predicting.typed)};
  }
  const auto index = command.value("index", std::size_t{0});
  if (action == "choose" && index < learner_.shown.prediction->choices.size())
    predicting.guess.number = index + 1;
  if (action == "toggle" && index < targets_.size()) toggle(predicting.guess, targets_[index]);
}

void CourseScreen::apply(const Json& command) {
  const auto action = command.at("do").get<std::string>();
  if (action == "go") go(command);
  if (action == "type") type(command);
  apply_to_progress(action, command);
  if (!learner_.place) return;
  if (learner_.is_asking()) apply_to_prediction(action, command);

  // Text that is no number is no guess, and must not count as a wrong one.
  if (action == "check" && learner_.is_asking() && !is_clicked(learner_.shown.prediction->kind) &&
      !learner_.predicting.has_guess())
    return;
  session::CourseCommands commands;
  for (const auto& [name, course_action] : course_actions) commands.add(course_action, name == action);
  if (learner_.attempt && action == "repair") {
    learner_.attempt->text =
        editing::TextBuffer(compiler::with_plain_characters(learner_.attempt->text.text()));
    commands.add(CourseAction::keep_text);
  }
  if (action == "slider") move_slider(learner_.ui.main, command, commands.ui.main);
  commands.ui.main.cancel = action == "cancel";
  controller_.apply(commands);

  const std::size_t side = command.value("side", leader());
  if ((side == 0 || learner_.ui.compared) && workspace(side).player.run()) {
    keep_together();
    panels_.at(side).apply(command, workspace(side));
  }
}

}  // namespace warpwalk::engine
