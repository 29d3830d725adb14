#include "app/session/page_state.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "visualizer/replay/names.hpp"

namespace warpwalk::session {
namespace {

constexpr std::uint32_t most_steps_played = 3;

void place_run(Player& player, const std::shared_ptr<const diagrams::LoadedRun>& run,
               std::optional<std::size_t> finding, std::uint32_t step, const diagrams::Selection& selection,
               ViewKind view) {
  player.rewind();
  player.show(run);
  if (run && finding) player.go_to_finding(*finding);
  if (run) player.place(step, selection);
  player.view = view;
}

}  // namespace

void reset_page(LearnerState& learner) {
  ++learner.visits;
  learner.choices = {};
  learner.runs = {};
  learner.shown = {};
  learner.is_recording = false;
  learner.program_text.clear();
  learner.predicting = {};
  learner.attempt.reset();
  learner.ui.compared.reset();
  learner.ui.pane = Pane::notes;
  Workspace& workspace = learner.ui.main;
  workspace.origin.close();
  workspace.player.rewind();
  workspace.errors.clear();
  workspace.activity.clear();
  workspace.timing.reset();
  workspace.values.clear();
  workspace.offers_orders = false;
  workspace.hides_fixes = false;
  workspace.entries = {{learner.place ? learner.lesson().name : "course"}};
  workspace.description = {learner.place ? progress::numbered_title(learner.lesson()) : "The course"};
  if (!learner.place) return;
  workspace.description.settings = learner.page().sliders;
  for (const spec::Setting& slider : learner.page().sliders)
    workspace.values[slider.name] = slider.default_value;
}

void show_page_runs(LearnerState& learner) {
  const lesson::ShownPage& shown = learner.shown;
  const ViewKind view = learner.page().view;
  const diagrams::Selection& selection = shown.prediction ? shown.prediction->selection : shown.selection;
  UiState& ui = learner.ui;
  ui.main.origin.close();
  place_run(ui.main.player, learner.is_asking() ? nullptr : learner.runs.run, shown.finding,
            learner.home_step(), selection, view);
  ui.compared.reset();
  if (!ui.main.player.run() || !learner.runs.beside) return;
  Workspace& second = ui.compared.emplace();
  second.offers_orders = false;
  place_run(second.player, learner.runs.beside, std::nullopt, shown.beside_step,
            {selection.block, selection.thread, selection.pages}, view);
  ++learner.placings;
}

void play_answer(LearnerState& learner) {
  const std::uint32_t then = learner.home_step();
  const std::uint32_t steps = std::min(then - learner.shown.step, most_steps_played);
  Player& player = learner.ui.main.player;
  // Moving would let go of a chart or a call, and would take a second run from its own moment.
  if (!player.has_steps() || steps == 0 || learner.ui.compared || !diagrams::follows_steps(player.view) ||
      player.selection().call)
    return;
  player.seek(then - steps);
  player.play_to(then);
}

bool judge_guess(LearnerState& learner) {
  PredictionState& predicting = learner.predicting;
  if (!learner.shown.prediction) return false;
  const lesson::AskedPrediction& prediction = *learner.shown.prediction;
  predicting.judgement =
      predicting.gave_up ? lesson::Judgement{false, prediction.why} : judge(prediction, predicting.guess);
  return predicting.judgement->right;
}

std::string guess_text(const LearnerState& learner) {
  const lesson::AskedPrediction& prediction = learner.shown.prediction.value();
  const lesson::Guess& guess = learner.predicting.guess;
  if (prediction.kind == lesson::AnswerKind::choice && guess.number)
    return lesson::plain_text(prediction.choices.at(static_cast<std::size_t>(*guess.number) - 1));
  if (guess.number) return learner.predicting.typed;
  if (!learner.predicting.has_guess()) return "none";
  const replay::Replay& replay = learner.runs.run->replay;
  const Launch& launch = replay.launch(replay.steps().at(prediction.board.value().step).launch);
  std::vector<std::string> names;
  names.reserve(guess.threads.size() + guess.cells.size());
  for (const replay::ThreadId& thread : guess.threads) names.push_back(thread_text(launch.config, thread));
  for (const replay::CellRef& cell : guess.cells) {
    if (const Array* array = find_array(replay.trace(), launch, cell.address))
      names.push_back(replay::element_text(
          *array, static_cast<std::int64_t>(offset_of(cell.address) / array->element.size)));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace warpwalk::session
