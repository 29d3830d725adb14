#include "app/session/lesson_labels.hpp"

#include <fmt/format.h>

#include "visualizer/replay/wording.hpp"

namespace warpwalk::session {

lesson::Prose lenient_prose(const std::string& text, const lesson::Glossary& glossary) {
  try {
    return lesson::set_prose(text, glossary);
  } catch (const InputError&) {
    return {lesson::Paragraph{{lesson::ProseSpan{text}}}};
  }
}

std::string half_title(const LearnerState& learner, bool second, const diagrams::LoadedRun& run) {
  const lesson::LessonPage& page = learner.page();
  const lesson::PageInput& own = second ? page.beside.value() : page.run.value();
  const lesson::PageInput& other = second ? page.run.value() : page.beside.value();
  std::string title = own.recipe ? own.recipe->description.title : "";
  if (title.empty()) title = std::filesystem::path(run.replay.trace().files.at(0).name).filename().string();
  if (own.input.text != other.input.text) return title;
  const spec::NamedValues ours = values_of(own, learner.runs.choices);
  const spec::NamedValues theirs = values_of(other, learner.runs.choices);
  for (const auto& [name, value] : own.values) {
    if (ours.at(name) != theirs.at(name)) title += fmt::format(", {} = {}", name, ours.at(name));
  }
  if (own.schedule && own.schedule != other.schedule && !learner.runs.choices.schedule)
    title += ", order " + to_string(*own.schedule);
  return title;
}

std::string order_text(const LearnerState& learner) {
  const std::optional<lesson::PageInput>& run = learner.page().run;
  const std::optional<devices::Schedule> schedule =
      learner.choices.schedule || !run ? learner.choices.schedule : run->schedule;
  if (!schedule) return "The usual order";
  if (schedule->kind == devices::Schedule::Kind::seeded) return fmt::format("Order: seed {}", schedule->seed);
  return "Order: " + to_string(*schedule);
}

Place paused_place(const LearnerState& learner, bool second) {
  const replay::Replay& replay = (second ? learner.runs.beside : learner.runs.run)->replay;
  const std::uint32_t step = second ? learner.shown.beside_step : learner.shown.step;
  const diagrams::Selection selection = second ? diagrams::Selection{} : learner.shown.selection;
  if (replay.steps().empty() && !selection.call) return {};
  const Place place = place_in_focus(replay, step, selection);
  if (selection.call) return place;
  const replay::StepKind kind = replay.steps().at(step).kind;
  return kind == replay::StepKind::line || kind == replay::StepKind::barrier ? place : Place{place.file};
}

std::string judgement_heading(const lesson::AskedPrediction& prediction, const PredictionState& predicting) {
  if (predicting.gave_up) return "Answer: " + prediction.answer_text;
  if (predicting.judgement.value().right) return "Right: " + prediction.answer_text;
  return predicting.typed.empty() ? "Not quite" : "Not " + predicting.typed;
}

GradingOutcome grading_outcome(const exercise::Exercise& exercise, const Attempt& attempt) {
  if (!attempt.trouble.empty()) return {"This cannot be graded here", attempt.trouble};
  if (!attempt.verdict)
    return {"Not graded yet", "Your answer must be right, and free of errors, in each of these runs."};
  const exercise::Verdict& verdict = *attempt.verdict;
  const std::string since = attempt.graded_text == attempt.text.text() ? "" : "You have edited it since. ";
  if (verdict.passed())
    return {"Passed. Well done!", since + "It is right in " + replay::count_of(verdict.runs_passed, "run") +
                                      "." + (verdict.unchecked.empty() ? "" : " ") + verdict.unchecked};
  if (!verdict.has_failing_run || verdict.runs_passed >= exercise.trials.size()) return {"Not yet", since};
  const std::string& label = exercise.trials[verdict.runs_passed].label;
  return {fmt::format("Not yet: run {} of {} fails", verdict.runs_passed + 1, exercise.trials.size()),
          since + (label.empty() ? "" : "That is with " + label + ".")};
}

std::string reason_heading(const exercise::Reason& reason) {
  if (reason.kind == "finding") return reason.subject;
  if (reason.kind == "result" || reason.kind == "output") return "wrong " + reason.kind;
  if (reason.kind == "budget") return "over budget";
  std::string words = reason.kind;
  std::ranges::replace(words, '-', ' ');
  return words;
}

std::string message_to_show(const exercise::Reason& reason, const Workspace& workspace) {
  if (!workspace.hides_fixes || !reason.finding) return reason.message;
  const auto& run = workspace.player.run();
  return run ? run->report.findings.at(*reason.finding).message() : "";
}

}  // namespace warpwalk::session
