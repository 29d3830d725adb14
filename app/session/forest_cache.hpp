// Finds the trees of the selected block in the background, and keeps the latest.
#pragma once

#include <cstdint>
#include <future>
#include <memory>

#include "visualizer/diagrams/loaded_run.hpp"

namespace warpwalk::session {

class ForestCache {
 public:
  // Null until they are found: ask again soon. Never waits.
  const replay::Forest* get(const std::shared_ptr<const diagrams::LoadedRun>& run, std::uint64_t block);

 private:
  std::weak_ptr<const diagrams::LoadedRun> run_;
  std::uint64_t block_ = 0;
  std::shared_future<replay::Forest> search_;
};

}  // namespace warpwalk::session
