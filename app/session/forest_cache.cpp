#include "app/session/forest_cache.hpp"

#include <chrono>
#include <utility>

namespace warpwalk::session {

const replay::Forest* ForestCache::get(const std::shared_ptr<const diagrams::LoadedRun>& run,
                                       std::uint64_t block) {
  if (block == run->forest_block) return run->forest.get();
  // Letting go of an unfinished search would wait for it.
  if (search_.valid() && search_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return nullptr;
  if (run_.lock() == run && block_ == block) return &search_.get();
  run_ = run;
  block_ = block;
  search_ = std::async(std::launch::async, [held = run, block]() mutable {
    return find_trees(std::exchange(held, nullptr)->replay, block);
  });
  return nullptr;
}

}  // namespace warpwalk::session
