#include "app/session/exercise_controller.hpp"

#include <utility>

namespace warpwalk::session {

ExerciseController::ExerciseController(LearnerState& learner, progress::ProgressStore& store, JobSlot& grader,
                                       const Files& files, const AnswerCopyMaker& make_copy)
    : learner_(learner),
      store_(store),
      grader_(grader),
      exercise_(learner.page().exercise.value()),
      key_(progress::key_of(learner.lesson(), learner.place.value().page)),
      starter_(files.text(exercise_.starter)),
      attempt_(learner.attempt.emplace()) {
  const progress::PageRecord record = learner.record();
  attempt_.text = editing::TextBuffer(record.texts.empty() ? starter_ : record.texts.front());
  attempt_.kept_text = attempt_.text.text();
  if (files.is_file(exercise_.solution)) attempt_.solution = files.text(exercise_.solution);
  if (make_copy) copy_ = make_copy(learner, *this);
}

ExerciseController::~ExerciseController() {
  keep_text();
  grader_.forget();
}

void ExerciseController::change(std::function<void(progress::PageRecord&)> change) {
  store_.change([key = key_, change = std::move(change)](progress::CourseProgress& progress) {
    change(progress.pages[key]);
  });
}

// Another window may have replaced the stored progress with one that lacks this page.
progress::PageRecord ExerciseController::record_now() const {
  const progress::PageRecord* record = store_.progress().find(key_);
  return record != nullptr ? *record : progress::PageRecord{};
}

void ExerciseController::keep_text() {
  const std::string& text = attempt_.text.text();
  if (text == attempt_.kept_text) return;
  change([before = std::exchange(attempt_.kept_text, text), text](progress::PageRecord& record) {
    record.edit(before, text);
  });
  if (copy_) copy_->update();
}

void ExerciseController::keep_aside(const std::string& text) {
  if (text == editing::TextBuffer(starter_).text()) return;
  change([text](progress::PageRecord& record) {
    if (std::ranges::count(record.texts, text) == 0) record.texts.push_back(text);
  });
}

void ExerciseController::swap_texts() {
  keep_text();
  std::vector<std::string> others = record_now().texts;
  std::erase(others, attempt_.kept_text);
  if (others.empty()) return;
  // With a new buffer, since undoing this would replace one text by the other.
  attempt_.text = editing::TextBuffer(others.back());
  attempt_.kept_text = attempt_.text.text();
  change([text = others.back()](progress::PageRecord& record) { record.edit(text, text); });
  if (copy_) copy_->update();
}

void ExerciseController::grade() {
  keep_text();
  grader_.forget();
  grader_.ask({.task = Task::grade,
               .request = {.input = exercise_.file.string(), .source_text = attempt_.text.text()},
               .may_run_host_code = exercise_.runs_host_code()});
  attempt_.grading = true;
  learner_.ui.pane = Pane::diagram;
}

void ExerciseController::accept(const LoadedReply& reply) {
  attempt_.grading = false;
  attempt_.verdict = reply.verdict;
  attempt_.graded_text = reply.job.request.source_text.value_or("");
  attempt_.trouble = reply.verdict || reply.errors.empty() ? "" : to_string(reply.errors.front());
  if (reply.verdict && reply.verdict->passed())
    change([text = attempt_.graded_text](progress::PageRecord& record) { record.passed = text; });
  Player& player = learner_.ui.main.player;
  player.rewind();
  if (!reply.run || !reply.verdict || reply.verdict->passed()) return;

  const exercise::Reason& reason = reply.verdict->reasons.front();
  player.show(reply.run);
  player.view = reply.run->replay.trace().host ? ViewKind::timeline : ViewKind::memory;
  player.seek(reason.step.value_or(0));
  if (reason.finding) player.go_to_finding(*reason.finding);
}

void ExerciseController::apply(const CourseCommands& commands) {
  if (commands.has(CourseAction::start_again)) {
    keep_text();
    const std::string given_up = attempt_.text.text();
    attempt_.text.load(starter_);
    attempt_.typing = true;
    attempt_.verdict.reset();
    learner_.ui.main.player.rewind();
    keep_text();
    keep_aside(given_up);
  }
  if (commands.has(CourseAction::keep_text)) keep_text();
  if (commands.has(CourseAction::other_text)) swap_texts();
  if (commands.has(CourseAction::hint)) {
    change([count = learner_.record().hints + 1](progress::PageRecord& record) {
      record.hints = std::max(record.hints, count);
    });
  }
  if (copy_ && commands.has(CourseAction::use_own_editor)) {
    keep_text();
    copy_->create();
  }
  if (commands.has(CourseAction::grade)) grade();
  if (commands.ui.main.cancel) {
    grader_.cancel();
    attempt_.grading = false;
  }
}

void ExerciseController::collect() {
  if (copy_ && copy_->collect() && !exercise_.runs_host_code()) grade();
  if (const LoadedReply* reply = grader_.collect()) accept(*reply);
  Workspace& workspace = learner_.ui.main;
  const progress::PageRecord record = record_now();
  workspace.activity = attempt_.grading ? "Grading…" : "";
  workspace.hides_fixes = exercise_.finds_a_bug && !record.passed && record.hints < exercise_.hints.size();
}

}  // namespace warpwalk::session
