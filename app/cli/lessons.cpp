// `open`, `check` and `explain`, where the input is a lesson or a course.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/window_program.hpp"
#include "app/services/services.hpp"
#include "app/session/lesson_check.hpp"
#include "kernels/base/words.hpp"
#include "kernels/system/disk.hpp"
#include "lessons/engine/lesson/course.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {
namespace {

std::span<const lesson::Lesson> lessons_meant(const lesson::Course& course) {
  return course.chosen ? std::span(course.lessons).subspan(*course.chosen, 1) : std::span(course.lessons);
}

session::PlayOptions play_options(const spec::Request& request, const LessonFlags& flags) {
  if (has_build_flags(request)) throw InputError(msg::lesson_takes_no_flags());
  return {request.device, flags.runs_host_code};
}

// What --page names, from 1. Throws InputError if the chosen lesson has no such page.
std::size_t page_number(const lesson::Course& course, const std::string& typed) {
  const spec::InputValue given{"--page", typed};
  if (!course.chosen) given.fail(msg::name_one_lesson());
  const std::size_t count = course.lessons.at(*course.chosen).pages.size();
  const auto number = static_cast<std::size_t>(given.integer({}));
  if (number < 1 || number > count) given.fail(msg::no_such_page(count));
  return number;
}

lesson::PageChoices typed_choices(const lesson::LessonPage& page, const spec::Request& request) {
  const spec::Description sliders{.settings = page.sliders};
  if (!request.settings.empty() && page.sliders.empty()) throw InputError(msg::page_has_no_slider());
  return {choose_values(sliders, request.settings), request.schedule};
}

std::string render_command(const lesson::LessonPage& page, const lesson::PageInput& showing,
                           const lesson::PageChoices& choices, std::uint32_t step,
                           const diagrams::Selection& selection) {
  spec::Request request = opening_request(showing, choices).value_or(spec::Request{showing.input.text});
  if (diagrams::shows_estimate(page.view)) request = estimated_request(page, showing, request);
  std::string command = "warpwalk render " + words::shell_word(request.input);
  if (page.view == ViewKind::timing)
    return command + (page.chart.text.empty() ? "" : " --chart " + page.chart.text) +
           " --view timing -o page.png";
  for (const auto& [name, value] : request.settings) command += fmt::format(" --set {}={}", name, value);
  if (page.view == ViewKind::speed)
    return fmt::format("{} --view speed --chart {} -o page.png", command,
                       diagrams::speed_part_names.at(static_cast<std::size_t>(page.speed_part)));
  if (request.schedule) command += " --schedule " + to_string(*request.schedule);
  if (selection.block != 0) command += fmt::format(" --show-block {}", selection.block);
  if (selection.call) command += fmt::format(" --call {}", *selection.call + 1);
  if (selection.thread) command += fmt::format(" --show-thread {}", *selection.thread);
  return fmt::format("{} --view {} --step {} -o page.png", command, to_string(page.view), step + 1);
}

void print_prediction(const lesson::AskedPrediction& asked) {
  std::cout << "Predict: " << lesson::plain_text(asked.ask) << '\n';
  for (std::size_t k = 0; k < asked.choices.size(); ++k)
    std::cout << fmt::format("  {}. {}\n", k + 1, lesson::plain_text(asked.choices[k]));
  std::cout << fmt::format("  Answer: {}\n  Why: {}\n", asked.answer_text, lesson::plain_text(asked.why));
  for (const lesson::AskedPrediction::Mistake& mistake : asked.mistakes) {
    const std::string guess = mistake.guess.number ? fmt::format(" of {}", *mistake.guess.number) : "";
    std::cout << fmt::format("  To a wrong answer{}: {}\n", guess, lesson::plain_text(mistake.why));
  }
}

void print_page(const lesson::LessonPage& page, const lesson::PageChoices& choices,
                const lesson::ShownPage& shown) {
  if (!shown.text.empty()) std::cout << lesson::plain_text(shown.text) << '\n';
  for (const std::vector<lesson::Prose>& row : shown.table)
    std::cout << fmt::format("  {}\n", fmt::join(row | std::views::transform(lesson::plain_text), " | "));
  if (page.listing) std::cout << fmt::format("{}:\n{}", page.listing->name, page.listing->text);
  if (!page.versions.empty())
    std::cout << fmt::format(
        "Side by side: {}\n",
        fmt::join(page.versions | std::views::transform(&lesson::CodeVersion::name), ", "));
  for (const spec::Setting& slider : page.sliders)
    std::cout << fmt::format("Slider: {} = {}, from {} to {}\n", slider.name, choices.sliders.at(slider.name),
                             slider.minimum, slider.maximum);
  if (shown.prediction) print_prediction(*shown.prediction);
  if (page.exercise) {
    std::cout << fmt::format("Exercise: {}\n  {}\n  warpwalk grade {}\n", page.exercise->title,
                             page.exercise->task, words::shell_word(page.exercise->name));
  }
  if (page.run) {
    const std::uint32_t step = shown.prediction ? shown.prediction->then : shown.step;
    std::cout << "Picture: "
              << render_command(page, *page.run, choices, step,
                                shown.prediction ? shown.prediction->selection : shown.selection)
              << '\n';
  }
  if (page.beside)
    std::cout << "Beside it: " << render_command(page, *page.beside, choices, shown.beside_step, {}) << '\n';
  if (!shown.notes.empty()) std::cout << "For the lecturer: " << lesson::plain_text(shown.notes) << '\n';
}

}  // namespace

int run_open_course(const spec::Request& request, const std::string& page, bool has_run_flags) {
  session::StartOptions opening{
      {.input = request.input, .device = request.device, .command = request.command}};
  if (has_run_flags || request != opening.request) throw InputError(msg::lesson_chooses_views());
  const lesson::Course course = lesson::find_course(request.input, system::disk());
  if (!page.empty()) opening.page = page_number(course, page);
  if (!has_display()) throw InputError(msg::no_display_for_lesson(words::shell_word(request.input)));
  become_window(opening);
}

int run_lesson_check(const spec::Request& request, const LessonFlags& flags, bool json) {
  if (!request.settings.empty() || request.schedule) throw InputError(msg::check_moves_sliders());
  const lesson::Course course = lesson::find_course(request.input, system::disk());
  const session::PlayOptions options = play_options(request, flags);
  session::Session session(services::native_services());
  std::vector<Diagnostic> mistakes;
  nlohmann::ordered_json played = nlohmann::ordered_json::array();
  for (const lesson::Lesson& lesson : lessons_meant(course)) {
    const session::LessonCheck check = check_lesson(lesson, course.glossary, session, options);
    mistakes.insert(mistakes.end(), check.mistakes.begin(), check.mistakes.end());
    if (!check.mistakes.empty()) continue;
    played.push_back({{"name", lesson.name}, {"pages", lesson.pages.size()}, {"runs", check.runs}});
    if (json) continue;
    std::cout << fmt::format("{}: {} play{}, in {}.\n", lesson.file.filename().string(),
                             words::counted(lesson.pages.size(), "page"), lesson.pages.size() == 1 ? "s" : "",
                             words::counted(check.runs, "run"));
  }
  if (!mistakes.empty()) throw InputError(mistakes);
  if (json) std::cout << nlohmann::ordered_json{{"version", 1}, {"lessons", played}}.dump(2) << '\n';
  return exit_clean;
}

int run_lesson_explain(const spec::Request& request, const LessonFlags& flags) {
  const lesson::Course course = lesson::find_course(request.input, system::disk());
  if (flags.page.empty() && !request.settings.empty()) throw InputError(msg::slider_needs_page());
  std::optional<std::size_t> only;
  if (!flags.page.empty()) only = page_number(course, flags.page) - 1;
  session::Session session(services::native_services());
  session::PageRunner runner(session, play_options(request, flags));
  std::vector<Diagnostic> mistakes;
  for (const lesson::Lesson& lesson : lessons_meant(course)) {
    std::cout << fmt::format("== {}{} ==\n", lesson.number.empty() ? "" : lesson.number + ". ", lesson.title);
    if (!only && !lesson.notes.text.empty())
      std::cout << "For the lecturer: " << lesson::plain_text(lesson::set_prose(lesson.notes.text, {}))
                << '\n';
    for (std::size_t k = 0; k < lesson.pages.size(); ++k) {
      if (only.value_or(k) != k) continue;
      const lesson::LessonPage& page = lesson.pages[k];
      const lesson::PageChoices choices = typed_choices(page, request);
      const lesson::ShownPage shown = show_page(page, runner.play(page, choices), course.glossary);
      std::cout << fmt::format("\n-- Page {}: {} --\n", k + 1, page.title);
      print_page(page, choices, shown);
      mistakes.insert(mistakes.end(), shown.problems.begin(), shown.problems.end());
    }
    std::cout << '\n';
  }
  if (!mistakes.empty()) throw InputError(mistakes);
  return exit_clean;
}

}  // namespace warpwalk::cli
