// Shares independent jobs among threads.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <future>
#include <vector>

#include "kernels/system/cores.hpp"

namespace warpwalk::web {

// Calls `job` with each number below `count`. Throws what a job throws, once all have ended.
inline void in_parallel(std::size_t count, const std::function<void(std::size_t)>& job,
                        std::uint32_t threads = system::thread_count()) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t k = next++; k < count; k = next++) job(k);
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(threads, count))
    helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace warpwalk::web
