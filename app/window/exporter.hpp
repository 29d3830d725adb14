// Saves the main kernel's view as a file, on a thread of its own.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "visualizer/panels/desk.hpp"

namespace warpwalk {

class Exporter {
 public:
  // `wake` is called, from another thread, when there is something to collect.
  Exporter(Desk& desk, std::function<void()> wake) : desk_(desk), wake_(std::move(wake)) {}

  // Returns whether the desk changed.
  bool obey(const DeskCommands& commands);
  void collect();

 private:
  ExportProgress start(const ExportOrder& order);

  Desk& desk_;
  std::function<void()> wake_;
  std::mutex mutex_;
  std::optional<ExportProgress> result_;
  std::jthread thread_;  // Last, so that it ends before anything that it uses.
};

}  // namespace warpwalk
