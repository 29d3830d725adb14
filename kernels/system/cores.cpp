#include "kernels/system/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <thread>

#include "kernels/base/threads.hpp"

namespace warpwalk::system {

std::uint32_t thread_count() {
  if (const std::optional<std::uint32_t> wanted = threads_wanted()) return *wanted;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return static_cast<std::uint32_t>(CPU_COUNT(&allowed));
  return std::clamp(std::thread::hardware_concurrency(), 1U, most_threads_wanted);
}

}  // namespace warpwalk::system
