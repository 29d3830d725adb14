#include "app/session/lesson_labels.hpp"
#include "app/web/engine/course_state.hpp"

namespace warpwalk::engine {

constexpr std::array answer_kind_names{"number", "choice", "threads", "cells"};

Json words_json(const session::LearnerState& learner) {
  Json problems = Json::array();
  for (const Diagnostic& problem : learner.shown.problems) problems.push_back(problem.message.text());
  return {{"title", learner.page().title},
          {"text", prose_json(learner.shown.text)},
          {"notes", prose_json(learner.shown.notes)},
          {"problems", std::move(problems)}};
}

Json prediction_json(const session::LearnerState& learner) {
  const lesson::AskedPrediction& prediction = *learner.shown.prediction;
  const session::PredictionState& predicting = learner.predicting;
  Json choices = Json::array();
  for (const lesson::Prose& choice : prediction.choices) choices.push_back(prose_json(choice));
  Json judged;
  if (predicting.judgement) {
    judged = {{"heading", judgement_heading(prediction, predicting)},
              {"isRight", predicting.judgement->right},
              {"reason", prose_json(predicting.judgement->reason)}};
  }
  return {{"kind", answer_kind_names.at(static_cast<std::size_t>(prediction.kind))},
          {"ask", prose_json(prediction.ask)},
          {"choices", std::move(choices)},
          {"hasGuess", predicting.has_guess()},
          {"chosen", predicting.guess.threads.size() + predicting.guess.cells.size()},
          {"miss",
           predicting.missed == predicting.guess ? Json(what_is_off(prediction, predicting.guess)) : Json()},
          {"judged", std::move(judged)}};
}

Json exercise_json(const session::LearnerState& learner) {
  const exercise::Exercise& exercise = *learner.page().exercise;
  const lesson::Glossary& glossary = learner.course->glossary;
  const progress::PageRecord record = learner.record();
  const std::optional<std::string>& solution = learner.attempt->solution;
  Json hints = Json::array();
  while (hints.size() < std::min(record.hints, exercise.hints.size()))
    hints.push_back(prose_json(session::lenient_prose(exercise.hints[hints.size()], glossary)));
  return {{"name", exercise.name},
          {"file", exercise.name + exercise.starter.extension().string()},
          {"findsABug", exercise.finds_a_bug},
          {"needsInstallation", exercise.runs_host_code()},
          {"isPassed", record.passed.has_value()},
          {"hasOtherText", record.texts.size() > 1},
          {"task", prose_json(session::lenient_prose(exercise.task, glossary))},
          {"hintsLeft", exercise.hints.size() - hints.size()},
          {"hints", std::move(hints)},
          {"solution", solution ? listing_json("Solution", *solution) : Json()}};
}

Json verdict_json(const session::LearnerState& learner) {
  const exercise::Exercise& exercise = *learner.page().exercise;
  const session::Attempt& attempt = *learner.attempt;
  const exercise::Verdict verdict = attempt.verdict.value_or(exercise::Verdict{});
  Json reasons = Json::array();
  for (const exercise::Reason& reason : verdict.reasons) {
    reasons.push_back({{"heading", session::reason_heading(reason)},
                       {"message", message_to_show(reason, learner.ui.main)},
                       {"line", reason.line},
                       {"step", reason.step && learner.ui.main.player.run() ? Json(*reason.step) : Json()}});
  }
  Json trials = Json::array();
  for (std::size_t k = 0; k < exercise.trials.size() && verdict.passed(); ++k) {
    if (!exercise.trials[k].heading.empty()) trials.push_back(exercise.trials[k].heading);
  }
  const auto [title, text] = grading_outcome(exercise, attempt);
  return {{"title", title},
          {"text", text},
          {"isPassed", attempt.verdict && verdict.passed()},
          {"gradedText", attempt.graded_text},
          {"reasons", std::move(reasons)},
          {"trials", std::move(trials)}};
}

Json table_json(const lesson::ShownPage& shown) {
  Json rows = Json::array();
  for (const std::vector<lesson::Prose>& row : shown.table) {
    Json& cells = rows.emplace_back(Json::array());
    for (const lesson::Prose& cell : row) cells.push_back(prose_json(cell));
  }
  return rows;
}

Json versions_json(const lesson::LessonPage& page) {
  Json versions = Json::array();
  for (const lesson::CodeVersion& version : page.versions) {
    Json links = Json::object();
    for (const auto& [line, name] : version.links) links[std::to_string(line)] = name;
    versions.push_back({{"name", version.name},
                        {"listing", listing_json(version.listing.name, version.listing.text)},
                        {"links", std::move(links)}});
  }
  return {{"versions", std::move(versions)}, {"marked", page.marked_link}};
}

}  // namespace warpwalk::engine
