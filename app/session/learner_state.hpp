// What the course's panels show, and what they ask of whoever runs its pages and keeps its files.
#pragma once

#include "app/session/ui_state.hpp"
#include "lessons/engine/exercise/verdict.hpp"
#include "lessons/engine/lesson/shown_page.hpp"
#include "lessons/engine/progress/course_position.hpp"

namespace warpwalk::session {

// The learner's go at the page's prediction.
struct PredictionState {
  lesson::Guess guess;
  std::string typed;
  std::optional<lesson::Judgement> judgement;  // None while the prediction is open.
  bool gave_up = false;
  std::optional<lesson::Guess> missed;  // The last that was tried, while the prediction is still open.

  [[nodiscard]] bool has_guess() const { return guess != lesson::Guess{}; }
};

// Their go at its exercise.
struct Attempt {
  enum class Tab : std::uint8_t { answer, run, solution };

  editing::TextBuffer text;
  std::string kept_text;                // What would survive a crash.
  std::optional<std::string> solution;  // None if it is withheld.
  std::string own_file;                 // The copy for an editor of their own. Empty if there is none.
  std::string message;
  Tab tab = Tab::answer;
  bool typing = false;

  bool grading = false;
  std::optional<exercise::Verdict> verdict;
  std::string graded_text;
  std::string trouble;  // Why there is no verdict.
};

struct LearnerState {
  std::optional<lesson::Course> course;  // None if it cannot be read. `ui` then has the errors.
  progress::CourseProgress progress;
  std::string notice;                        // Why that is not saved, or was begun anew.
  std::optional<progress::PagePlace> place;  // None on the map.
  std::uint64_t visits = 0;                  // Rises whenever a page, or the map, opens.

  lesson::PageChoices choices;  // Which may be ahead of the runs.
  lesson::PageRuns runs;
  lesson::ShownPage shown;
  bool is_recording = false;  // The run was made earlier, on another machine.
  std::string program_text;   // Of a program that has yet to be run.
  // While a prediction is open its players have no run, so no panel can give the answer away.
  UiState ui;
  std::uint64_t placings = 0;  // Rises whenever both its players are put at moments of their own.
  PredictionState predicting;
  std::optional<Attempt> attempt;

  // For when a page is open.
  [[nodiscard]] const lesson::Lesson& lesson() const {
    return course.value().lessons.at(place.value().lesson);
  }
  [[nodiscard]] const lesson::LessonPage& page() const { return lesson().pages.at(place.value().page); }
  [[nodiscard]] progress::PageRecord record() const {
    const progress::PageRecord* found = progress.find(progress::key_of(lesson(), place.value().page));
    return found != nullptr ? *found : progress::PageRecord{};
  }

  [[nodiscard]] bool is_asking() const { return shown.prediction && !predicting.judgement; }
  [[nodiscard]] bool is_busy() const { return !ui.main.activity.empty(); }
  // The step that the page's words are about.
  [[nodiscard]] std::uint32_t home_step() const {
    return shown.prediction ? shown.prediction->then : shown.step;
  }
};

enum class CourseAction : std::uint8_t {
  map,
  catalog,
  reload,

  go_home,  // To the page's step and view.
  shuffle,
  unshuffle,
  run_program,
  take_to_workspace,

  check,
  try_guess,  // As check, but a wrong guess leaves the prediction open.
  give_up,
  try_again,

  keep_text,
  grade,
  hint,
  start_again,
  use_own_editor,
  other_text,
};

struct CourseCommands {
  std::vector<CourseAction> actions;
  std::optional<progress::PagePlace> go;
  UiCommands ui;  // Its edit.open names a file or a course to open.

  void add(CourseAction action, bool wanted = true) {
    if (wanted) actions.push_back(action);
  }
  [[nodiscard]] bool has(CourseAction action) const { return std::ranges::count(actions, action) != 0; }
};

}  // namespace warpwalk::session
