#include "app/window/desk_keeper.hpp"

#include <iostream>
#include <utility>

#include "app/window/settings_file.hpp"

namespace warpwalk {

DeskKeeper::DeskKeeper(Desk& desk, const Opening& opening, std::function<void()> wake)
    : desk_(desk),
      first_request_(opening.request),
      wake_(std::move(wake)),
      main_(desk.main, opening.request, view_named(opening.view), wake_) {
  use_settings_file([&](const std::filesystem::path& path) { desk_.preferences = load_preferences(path); });
  if (!desk_.preferences_note.empty()) std::cerr << desk_.preferences_note << '\n';
  saved_ = desk_.preferences;
  main_.open_at(opening.step);
  if (opening.compared) compared_.emplace(desk_.compared.emplace(), *opening.compared, std::nullopt, wake_);
}

void DeskKeeper::use_settings_file(const std::function<void(const std::filesystem::path&)>& use) {
  try {
    const std::optional<std::filesystem::path> path = settings_path();
    if (!path) throw InputError("there is no home folder");
    use(*path);
    desk_.preferences_note.clear();
  } catch (const InputError& error) {
    desk_.preferences_note = std::string("Settings are not saved: ") + error.what();
  }
}

void DeskKeeper::compare_with(const std::string& input) {
  compared_.reset();
  const Request request =
      input == first_request_.input
          ? first_request_
          : Request{.input = input, .device = first_request_.device, .schedule = first_request_.schedule};
  compared_.emplace(desk_.compared.emplace(), request, std::nullopt, wake_);
}

void DeskKeeper::collect() {
  main_.collect();
  exporter_.collect();
  if (compared_) compared_->collect();
}

bool DeskKeeper::obey(const DeskCommands& commands) {
  bool changed = exporter_.obey(commands);
  changed |= main_.obey(commands.main);
  if (compared_) changed |= compared_->obey(commands.compared);
  if (commands.compare_with) compare_with(desk_.main.entries.at(*commands.compare_with).input);
  if (commands.stop_comparing) {
    compared_.reset();
    desk_.compared.reset();
  }
  if (std::exchange(saved_, desk_.preferences) != desk_.preferences) {
    use_settings_file([&](const std::filesystem::path& path) { save_preferences(path, saved_); });
    changed = true;
  }
  return changed || commands.compare_with || commands.stop_comparing;
}

}  // namespace warpwalk
