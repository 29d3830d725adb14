#include "visualizer/replay/jobs.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "kernels/base/threads.hpp"

namespace warpwalk::replay {

void run_jobs(const Jobs& jobs, const std::function<bool()>& abandoned) {
  // Each analysis may take its whole budget of memory.
  constexpr std::size_t most_at_once = 4;
  std::vector<std::exception_ptr> failures(jobs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&](bool may_ask) {
    while (true) {
      if (may_ask && abandoned && abandoned()) next = jobs.size();
      const std::size_t job = next++;
      if (job >= jobs.size()) return;
      try {
        jobs[job]();
      } catch (...) {
        failures[job] = std::current_exception();
      }
    }
  };
  {
    const std::size_t threads = std::min<std::size_t>(
        {jobs.size(), most_at_once, threads_wanted().value_or(std::thread::hardware_concurrency())});
    std::vector<std::jthread> others;
    for (std::size_t k = 1; k < threads; ++k) others.emplace_back(work, false);
    work(true);
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace warpwalk::replay
