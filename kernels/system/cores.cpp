#include "kernels/system/cores.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "kernels/base/threads.hpp"
#include "kernels/system/held_signals.hpp"

namespace warpwalk::system {

std::uint32_t thread_count() {
  if (const std::optional<std::uint32_t> wanted = threads_wanted()) return *wanted;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return static_cast<std::uint32_t>(CPU_COUNT(&allowed));
  return std::clamp(std::thread::hardware_concurrency(), 1U, most_threads_wanted);
}

std::jthread start_thread(const std::function<void(const std::stop_token&)>& body) {
  const HeldSignals held;
  return std::jthread(body);
}

std::uint64_t memory_share() {
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min(installed / 4, std::uint64_t{16} << 30);
}

}  // namespace warpwalk::system
