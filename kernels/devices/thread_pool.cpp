#include "kernels/devices/thread_pool.hpp"

#include <system_error>
#include <utility>

namespace warpwalk::devices {

void ThreadPool::run(const std::function<void(std::uint32_t)>& work, const std::function<void()>& meanwhile) {
  constexpr std::chrono::milliseconds patience{20};
  try {
    while (threads_.size() + 1 < size_) {
      const auto number = static_cast<std::uint32_t>(threads_.size() + 1);
      threads_.push_back(start_thread_([this, number](const std::stop_token& stop) { serve(stop, number); }));
    }
  } catch (const std::system_error&) {
    // The system allows no more threads.
    size_ = static_cast<std::uint32_t>(threads_.size() + 1);
  }
  std::unique_lock lock(mutex_);
  work_ = &work;
  ++jobs_;
  lock.unlock();
  posted_.notify_all();
  attempt([&] { work(0); });
  lock.lock();
  work_ = nullptr;
  while (!done_.wait_for(lock, patience, [&] { return busy_ == 0; })) {
    lock.unlock();
    attempt(meanwhile);
    lock.lock();
  }
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(const std::stop_token& stop, std::uint32_t number) {
  std::unique_lock lock(mutex_);
  for (std::uint64_t served = 0;
       posted_.wait(lock, stop, [&] { return work_ != nullptr && served != jobs_; });) {
    served = jobs_;
    ++busy_;
    const auto& work = *work_;
    lock.unlock();
    attempt([&] { work(number); });
    lock.lock();
    if (--busy_ == 0) done_.notify_one();
  }
}

void ThreadPool::attempt(const std::function<void()>& call) {
  try {
    call();
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
  }
}

}  // namespace warpwalk::devices
