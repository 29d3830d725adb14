// Saves the main kernel's view as a file, on a thread of its own.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "app/session/ui_state.hpp"

namespace warpwalk::window {

class Exporter {
 public:
  // `wake` is called, from another thread, when there is something to collect.
  Exporter(session::UiState& ui, std::function<void()> wake) : ui_(ui), wake_(std::move(wake)) {}

  // Returns whether `ui` changed.
  bool apply(const session::UiCommands& commands);
  void collect();

 private:
  session::ExportProgress start(const session::ExportCommand& order);

  session::UiState& ui_;
  std::function<void()> wake_;
  std::mutex mutex_;
  std::optional<session::ExportProgress> result_;
  std::jthread thread_;  // Last, so that it ends before anything that it uses.
};

}  // namespace warpwalk::window
