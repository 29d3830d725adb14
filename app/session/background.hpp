// Work that a front end does not wait for. Where no thread can be started, as in a browser, it is done when
// its result is taken.
#pragma once

#include <chrono>
#include <future>
#include <utility>

namespace warpwalk::session {

#ifdef __EMSCRIPTEN__
// libc++ waits for ever for a thread that it could not start.
constexpr std::launch background_policy = std::launch::deferred;
#else
constexpr std::launch background_policy = std::launch::async | std::launch::deferred;
#endif

template <typename Work>
auto in_background(Work work) {
  return std::async(background_policy, std::move(work));
}

template <typename Future>
bool is_running(const Future& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
}

}  // namespace warpwalk::session
