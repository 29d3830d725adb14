#include "app/session/course_controller.hpp"

#include <utility>

#include "app/session/page_state.hpp"
#include "app/session/problems.hpp"

namespace warpwalk::session {

CourseController::CourseController(LearnerState& learner, const FrontEnd& front_end,
                                   devices::DeviceChoice device,
                                   std::unique_ptr<progress::ProgressStorage> storage,
                                   AnswerCopyMaker make_copy)
    : learner_(learner),
      files_(front_end.files),
      make_copy_(std::move(make_copy)),
      store_(std::move(storage)),
      runner_(front_end, device),
      estimators_{EstimateController(front_end, false), EstimateController(front_end, false)},
      grader_(front_end) {
  reset_page(learner_);
}

void CourseController::read_course() {
  go(std::nullopt);
  runner_.forget();
  learner_.course.reset();
  try {
    learner_.course = lesson::find_course(input_, files_);
  } catch (const InputError& error) {
    learner_.ui.main.errors = quoted_problems(error.diagnostics(), files_);
  }
}

void CourseController::open(const std::string& input, std::size_t page) {
  input_ = input;
  last_page_.reset();
  read_course();
  if (!learner_.course || (!learner_.course->chosen && page == 0)) return;
  const std::size_t lesson = learner_.course->chosen.value_or(0);
  go(page == 0
         ? place_to_resume(*learner_.course, lesson, store_.progress())
         : progress::PagePlace{lesson, std::min(page, learner_.course->lessons[lesson].pages.size()) - 1});
}

void CourseController::go(std::optional<progress::PagePlace> place) {
  exercise_.reset();
  for (EstimateController& estimator : estimators_) estimator.forget();
  learner_.place = place;
  reset_page(learner_);
  if (!place) {
    runner_.close();
    return;
  }
  last_page_ = progress::key_of(learner_.lesson(), place->page);
  store_.change([key = *last_page_](progress::CourseProgress& progress) { progress.visit(key); });
  learner_.progress = store_.progress();
  try {
    open_page();
  } catch (const InputError& error) {
    learner_.attempt.reset();
    learner_.ui.main.errors = quoted_problems(error.diagnostics(), files_);
  }
}

void CourseController::open_page() {
  const lesson::LessonPage& page = learner_.page();
  learner_.shown = show_page(page, {}, learner_.course.value().glossary);
  if (page.exercise) {
    runner_.close();
    exercise_.emplace(learner_, store_, grader_, files_, make_copy_);
    return;
  }
  runner_.open(page, learner_.choices);
  if (page.run && page.run->kind == lesson::PageInput::Kind::program)
    learner_.program_text = files_.text(page.run->input.text);
}

void CourseController::accept_runs() {
  // A view that the learner chose outlasts a slider.
  const bool keeps_view = learner_.ui.main.player.run() && !learner_.page().prediction;
  const ViewKind view = learner_.ui.main.player.view;
  learner_.predicting = {};
  accept_timing();
  learner_.is_recording = runner_.shows_recording();
  learner_.ui.main.errors = quoted_problems(runner_.errors(), files_);
  show_page_runs(learner_);
  if (keeps_view) learner_.ui.main.player.view = view;
  start_estimates();
}

void CourseController::start_estimates() {
  for (std::size_t k = 0; k < estimators_.size(); ++k) {
    const auto& run = k == 0 ? learner_.runs.run : learner_.runs.beside;
    const std::optional<Job> job = runner_.estimate_job(k);
    run&& job ? estimators_.at(k).start(*job, run->replay.trace()) : estimators_.at(k).stop();
  }
}

// At the setting that it failed at, unless its launch has sizes to be timed at.
void CourseController::estimate_answer() {
  const exercise::Exercise& exercise = learner_.page().exercise.value();
  const Attempt& attempt = learner_.attempt.value();
  const auto& run = learner_.ui.main.player.run();
  if (!run || !attempt.verdict) return estimators_[0].stop();
  spec::Request request{.input = exercise.launch_file.string(), .source_text = attempt.graded_text};
  if (exercise.recipe && exercise.recipe->timed.empty() &&
      attempt.verdict->runs_passed < exercise.trials.size())
    request.settings = exercise.trials[attempt.verdict->runs_passed].values;
  estimators_[0].start({Task::estimate, std::move(request)}, run->replay.trace());
}

void CourseController::accept_timing() {
  learner_.runs = runner_.runs();
  learner_.shown = show_page(learner_.page(), learner_.runs, learner_.course.value().glossary);
  learner_.ui.main.timing = learner_.runs.timing ? std::optional(*learner_.runs.timing) : std::nullopt;
}

void CourseController::collect() {
  if (exercise_) {
    const auto shown = learner_.ui.main.player.run();
    exercise_->collect();
    if (learner_.ui.main.player.run() != shown) estimate_answer();
  } else {
    const PageRunner::News news = runner_.collect();
    if (news == PageRunner::News::runs) accept_runs();
    if (news == PageRunner::News::timing) {
      accept_timing();
      if (learner_.predicting.judgement) judge_guess(learner_);
      show_page_runs(learner_);
    }
    const JobProgress progress = runner_.progress();
    learner_.ui.main.activity = progress.text;
    learner_.ui.main.can_stop = progress.can_stop;
  }
  learner_.ui.share_card();
  estimators_[0].collect(learner_.ui.main);
  if (learner_.ui.compared) estimators_[1].collect(*learner_.ui.compared);
  if (learner_.progress != store_.progress()) learner_.progress = store_.progress();
  learner_.notice = store_.notice();
}

bool CourseController::may_close() {
  if (exercise_) exercise_->keep_text();
  const std::optional<progress::PageKey> unsaved = store_.warn_of_closing();
  if (!unsaved) return true;
  // Where the answer can be copied, and the notice is in sight.
  if (learner_.course && (!exercise_ || last_page_ != unsaved)) go(place_of(*learner_.course, *unsaved));
  learner_.ui.pane = Pane::source;
  learner_.notice = store_.notice();
  return false;
}

void CourseController::settle(bool gives_up, bool reveals) {
  if (!learner_.is_asking() || learner_.is_busy()) return;
  learner_.predicting.gave_up = gives_up;
  const bool right = judge_guess(learner_);
  store_.change([key = last_page_.value(), answer = gives_up ? "" : guess_text(learner_),
                 right](progress::CourseProgress& progress) { progress.pages[key].predict(answer, right); });
  if (!right && !reveals) {
    learner_.predicting.judgement.reset();
    learner_.predicting.missed = learner_.predicting.guess;
    return;
  }
  show_page_runs(learner_);
  play_answer(learner_);
}

bool CourseController::apply_choices(const CourseCommands& commands) {
  bool moved = false;
  for (const auto& [name, value] : commands.ui.main.set) {
    moved |= std::exchange(learner_.ui.main.values[name], value) != value;
    learner_.choices.sliders[name] = value;
  }
  const std::optional<devices::Schedule> before = learner_.choices.schedule;
  if (commands.has(CourseAction::shuffle)) learner_.choices.schedule = next_shuffle(learner_.page(), before);
  if (commands.has(CourseAction::unshuffle)) learner_.choices.schedule.reset();
  if (!moved && learner_.choices.schedule == before) return false;
  runner_.open(learner_.page(), learner_.choices);
  return true;
}

bool CourseController::apply(const CourseCommands& commands) {
  const bool acted = !commands.actions.empty() || commands.ui.main.cancel;
  if (commands.has(CourseAction::reload)) {
    const bool on_map = learner_.course && !learner_.place;
    read_course();
    if (!learner_.course || on_map) return true;
    const std::optional<std::size_t> chosen = learner_.course->chosen;
    const std::optional<progress::PagePlace> start =
        chosen ? std::optional(progress::PagePlace{*chosen}) : std::nullopt;
    go(last_page_ ? place_of(*learner_.course, *last_page_) : start);
    return true;
  }
  if (commands.go || (commands.has(CourseAction::map) && learner_.place)) {
    go(commands.go);
    return true;
  }
  if (exercise_) exercise_->apply(commands);
  if (exercise_ || !learner_.place) return acted;

  const bool chose = apply_choices(commands);
  if (commands.has(CourseAction::run_program)) runner_.run_programs();
  if (commands.ui.main.cancel) runner_.stop_or_cancel();
  if (commands.has(CourseAction::check) || commands.has(CourseAction::give_up))
    settle(commands.has(CourseAction::give_up), true);
  if (commands.has(CourseAction::try_guess)) settle(false, false);
  if ((chose || commands.has(CourseAction::try_again)) && learner_.shown.prediction) {
    learner_.predicting = {};
    show_page_runs(learner_);
  }
  if (commands.has(CourseAction::go_home)) show_page_runs(learner_);
  return acted || chose;
}

}  // namespace warpwalk::session
