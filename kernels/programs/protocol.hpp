// What passes between a traced program and warpwalk. The program only forwards its calls: the devices and the
// trace stay with warpwalk, where a crash cannot reach them.
#pragma once

#include <array>
#include <cstdint>

namespace warpwalk::protocol {

// The program's descriptors. High, so that its own files get the numbers that they would natively.
constexpr int call_descriptor = 200;
constexpr int crash_report_descriptor = 201;

// Return addresses within the executable, as offsets from its start; the innermost first, and zeros last.
using Callers = std::array<std::uint64_t, 24>;

struct Call {
  std::array<char, 64> function{};
  std::array<std::uint64_t, 12> arguments{};  // A dim3 is three.
  Callers callers{};
  std::uint64_t last_error = 0;  // The calling thread's.
  std::uint64_t thread = 0;      // Numbered from 1, by their first calls.
  std::uint64_t follows_clock_reading = 0;
};

// Warpwalk answers a call with any number of commands, the last of which is `finish`.
enum class Action : std::uint64_t {
  finish,   // `value` is the call's result.
  send,     // The program sends the `value` bytes at `address`.
  receive,  // `value` bytes follow, for `address`.
  measure,  // It sends the size of the heap block that starts at `address`, or 0.
  map,      // It maps `value` bytes, at `address` if it can, and sends where, or 0.
  unmap,
  print,  // `value` bytes follow, for standard output, or for standard error if `address` is 2.
};

struct HostCommand {
  Action action = Action::finish;
  std::uint64_t address = 0;
  std::uint64_t value = 0;
};

// Sent by the program's handler of a fatal signal.
struct CrashReport {
  std::uint64_t address = 0;  // Of a bad access.
  Callers callers{};
};

}  // namespace warpwalk::protocol
