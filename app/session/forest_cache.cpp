#include "app/session/forest_cache.hpp"

#include <utility>

#include "app/session/background.hpp"

namespace warpwalk::session {

const replay::Forest* ForestCache::get(const std::shared_ptr<const diagrams::LoadedRun>& run,
                                       std::uint64_t block) {
  if (block == run->forest_block) return run->forest.get();
  // Letting go of an unfinished search would wait for it.
  if (is_running(search_)) return nullptr;
  if (run_.lock() == run && block_ == block) return &search_.get();
  run_ = run;
  block_ = block;
  search_ = in_background(
      [held = run, block]() mutable { return find_trees(std::exchange(held, nullptr)->replay, block); });
  return nullptr;
}

}  // namespace warpwalk::session
