// Finds the trees of the selected block in the background, and keeps the latest.
#pragma once

#include <cstdint>
#include <future>
#include <memory>

#include "visualizer/diagrams/loaded_run.hpp"

namespace warpwalk {

class ForestCache {
 public:
  // Null until they are found: ask again soon. Never waits.
  const Forest* get(const std::shared_ptr<const LoadedRun>& run, std::uint64_t block);

 private:
  std::weak_ptr<const LoadedRun> run_;
  std::uint64_t block_ = 0;
  std::shared_future<Forest> search_;
};

}  // namespace warpwalk
