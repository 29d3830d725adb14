#include "app/window/state_report.hpp"

#include <nlohmann/json.hpp>

namespace warpwalk::window {
namespace {

const char* prediction_state(const session::LearnerState& learner) {
  const session::PredictionState& predicting = learner.predicting;
  if (!learner.page().prediction) return "none";
  if (!learner.shown.prediction) return "waiting";
  if (!predicting.judgement) return "open";
  if (predicting.gave_up) return "shown";
  return predicting.judgement->right ? "right" : "wrong";
}

const char* exercise_state(const std::optional<session::Attempt>& attempt) {
  if (!attempt) return "none";
  if (!attempt->verdict || attempt->grading) return "open";
  return attempt->verdict->passed() ? "passed" : "failed";
}

}  // namespace

std::string state_report(const session::UiState& ui, const session::LearnerState* learner,
                         const panels::FrameContents& contents, std::uint64_t frame, bool resting) {
  const session::Workspace& workspace = ui.main;
  const session::Player& player = workspace.player;
  nlohmann::json state{
      {"version", 1},
      {"frame", frame},
      {"resting", resting},
      {"input", workspace.entries.at(workspace.entry).input},
      {"busy", !workspace.activity.empty() || (ui.compared && !ui.compared->activity.empty())},
      {"estimating", workspace.estimates.busy},
      {"presenting", ui.presenting},
      {"values", workspace.values},
      {"view", to_string(player.view)},
      {"pace", session::pace_names.at(static_cast<std::size_t>(player.pace))},
      {"playing", player.playing()},
      {"steps", player.has_steps() ? player.last_step() + 1 : 0},
      {"focused", contents.focused},
      {"typing", contents.typing},
      {"travellers", contents.moving_values},
      {"namesakes", contents.namesakes},
      {"texts", contents.texts}};
  state["room"] = learner == nullptr ? "workspace" : "map";
  if (learner != nullptr && learner->place) {
    state.update({{"room", "page"},
                  {"lesson", learner->lesson().name},
                  {"page", learner->place->page + 1},
                  {"pages", learner->lesson().pages.size()},
                  {"prediction", prediction_state(*learner)},
                  {"exercise", exercise_state(learner->attempt)}});
  }
  if (player.run()) {
    const diagrams::Selection selection = player.selection();
    state["step"] = player.step();
    state["launch"] = player.launch();
    state["line"] = place_in_focus(player.run()->replay, player.step(), selection).line;
    state["finding"] = player.finding() ? nlohmann::json(*player.finding()) : nlohmann::json();
    state["block"] = selection.block;
    state["thread"] = selection.thread ? nlohmann::json(*selection.thread) : nlohmann::json();
  }
  if (ui.compared && ui.compared->player.run()) state["compared_step"] = ui.compared->player.step();
  for (const auto& [text, rect] : contents.spots)
    state["spots"].push_back({text, rect.x, rect.y, rect.width, rect.height});
  for (const auto& [name, rect] : contents.controls)
    state["controls"][name] = {rect.x, rect.y, rect.width, rect.height};
  return state.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace warpwalk::window
