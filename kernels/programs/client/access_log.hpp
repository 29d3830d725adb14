// What the host's code has done since its last call, as runs of bytes. The next call takes it to warpwalk.
#pragma once

#include <span>

#include "kernels/programs/client/marks.hpp"

namespace warpwalk::client {

// One thread's accesses of one kind from one instruction.
struct AccessSite;

// It lasts until the thread has asked for some dozens of others.
AccessSite& access_site(protocol::AccessKind kind, std::uint64_t address, const void* instruction);

void log_access(AccessSite& site, Span bytes);
void log_clock_reading(std::uint64_t clock, bool was_busy);

// The latest reading was for a seed or a date, so it times nothing.
void forget_clock_reading();

// Holds the log still while it is sent, and then empties it.
class LoggedAccesses {
 public:
  LoggedAccesses();
  LoggedAccesses(const LoggedAccesses&) = delete;
  LoggedAccesses& operator=(const LoggedAccesses&) = delete;
  ~LoggedAccesses();

  std::span<protocol::Access> all;
  bool is_partial = false;
};

// Whether this thread is in the midst of the log, as a signal's handler may find it.
bool is_logging();

}  // namespace warpwalk::client
