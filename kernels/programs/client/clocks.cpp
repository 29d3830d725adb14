// Notes that the program has read a clock. std::chrono and omp_get_wtime come through these too.
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

#include "kernels/programs/client/access_log.hpp"
#include "kernels/programs/client/accesses.hpp"
#include "kernels/programs/client/channel.hpp"

namespace warpwalk::client {
namespace {

std::atomic<bool> has_read_clock;

int read_clock(clockid_t which, long call, long first, void* second) {
  has_read_clock = true;
  log_clock_reading(static_cast<std::uint64_t>(which), take_busy_state());
  return static_cast<int>(syscall(call, first, second));
}

}  // namespace

bool take_clock_reading() { return has_read_clock.exchange(false); }

// Weak, so that a program may bring its own.
// NOLINTBEGIN(*-inconsistent-declaration-parameter-name)
extern "C" {

[[gnu::weak]] int clock_gettime(clockid_t which, timespec* now) noexcept {
  return read_clock(which, SYS_clock_gettime, which, now);
}

[[gnu::weak]] int gettimeofday(void* now, void* zone) noexcept {
  return read_clock(CLOCK_REALTIME, SYS_gettimeofday, reinterpret_cast<long>(now), zone);
}

[[gnu::weak]] clock_t clock() noexcept {
  constexpr long nanoseconds_a_tick = 1'000'000'000 / CLOCKS_PER_SEC;
  timespec now{};
  if (read_clock(CLOCK_PROCESS_CPUTIME_ID, SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &now) != 0) return -1;
  return (now.tv_sec * CLOCKS_PER_SEC) + (now.tv_nsec / nanoseconds_a_tick);
}
}
// NOLINTEND(*-inconsistent-declaration-parameter-name)

}  // namespace warpwalk::client
