#include "app/window/state_report.hpp"

#include <nlohmann/json.hpp>

namespace warpwalk {

std::string state_report(const Workspace& workspace, const FrameContents& contents, std::uint64_t frame,
                         bool resting) {
  const Player& player = workspace.player;
  nlohmann::json state{{"version", 1},
                       {"frame", frame},
                       {"resting", resting},
                       {"input", workspace.entries.at(workspace.entry).input},
                       {"busy", !workspace.activity.empty()},
                       {"values", workspace.values},
                       {"view", tab_names.at(static_cast<std::size_t>(player.view))},
                       {"pace", pace_names.at(static_cast<std::size_t>(player.pace))},
                       {"playing", player.playing()},
                       {"steps", player.run() ? player.last_step() + 1 : 0},
                       {"focused", contents.focused},
                       {"namesakes", contents.namesakes},
                       {"texts", contents.texts}};
  if (player.run()) {
    const Selection selection = player.selection();
    state["step"] = player.step();
    state["launch"] = player.launch();
    state["line"] = player.run()->replay.steps().at(player.step()).place.line;
    state["finding"] = player.finding() ? nlohmann::json(*player.finding()) : nlohmann::json();
    state["block"] = selection.block;
    state["thread"] = selection.thread ? nlohmann::json(*selection.thread) : nlohmann::json();
  }
  for (const auto& [text, rect] : contents.spots)
    state["spots"].push_back({text, rect.x, rect.y, rect.width, rect.height});
  for (const auto& [name, rect] : contents.controls)
    state["controls"][name] = {rect.x, rect.y, rect.width, rect.height};
  return state.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace warpwalk
