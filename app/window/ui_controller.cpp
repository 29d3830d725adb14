#include "app/window/ui_controller.hpp"

namespace warpwalk::window {

UiController::UiController(session::UiState& ui, const session::FrontEnd& front_end,
                           const session::StartOptions& opening)
    : ui_(ui), front_end_(front_end), first_request_(opening.request), main_(ui.main, front_end, opening) {
  if (opening.compared) compare_with(*opening.compared);
}

void UiController::compare_with(const spec::Request& request) {
  compared_.reset();
  compared_.emplace(ui_.compared.emplace(), front_end_, session::StartOptions{request});
}

void UiController::collect() {
  ui_.share_card();
  main_.controller.collect();
  if (compared_) compared_->controller.collect();
}

bool UiController::apply(const session::UiCommands& commands) {
  bool changed = main_.controller.apply(commands.main);
  if (compared_) changed |= compared_->controller.apply(commands.compared);
  if (commands.compare_with) {
    const std::string& input = ui_.main.entries.at(*commands.compare_with).input;
    compare_with(input == first_request_.input ? first_request_
                                               : session::request_for_other_input(first_request_, input));
  }
  if (commands.stop_comparing) {
    compared_.reset();
    ui_.compared.reset();
  }
  return changed || commands.compare_with || commands.stop_comparing;
}

bool UiController::may_close(editor::Closing what) {
  if (main_.editor.may_close(what)) return true;
  // A trace has no editor to say it in.
  if (ui_.main.editing.source.empty()) ui_.main.errors = {{{"", 0, ui_.main.editing.message}}};
  return false;
}

}  // namespace warpwalk::window
