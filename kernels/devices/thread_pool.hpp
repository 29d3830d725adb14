// Threads that wait between jobs, so that a short launch can afford them.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace warpwalk::devices {

using ThreadBody = std::function<void(const std::stop_token&)>;
// Throws std::system_error if the system allows no more threads.
using ThreadStarter = std::function<std::jthread(const ThreadBody&)>;

class ThreadPool {
 public:
  // The caller's thread counts as one. The others start with the first job.
  ThreadPool(std::uint32_t size, ThreadStarter start_thread)
      : size_(size), start_thread_(std::move(start_thread)) {}

  [[nodiscard]] std::uint32_t size() const { return size_; }

  // Calls `work` with 0 on this thread, and with its number on each other one that wakes before that returns.
  // Then calls `meanwhile` now and then until they are done. Throws what any of them threw.
  void run(const std::function<void(std::uint32_t)>& work, const std::function<void()>& meanwhile);

 private:
  void serve(const std::stop_token& stop, std::uint32_t number);
  void attempt(const std::function<void()>& call);

  std::uint32_t size_;
  ThreadStarter start_thread_;
  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::condition_variable done_;
  const std::function<void(std::uint32_t)>* work_ = nullptr;
  std::uint64_t jobs_ = 0;
  std::uint32_t busy_ = 0;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace warpwalk::devices
