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

// The linker hands the program's calls of these to the client, which notes them and passes them on.
constexpr std::array wrapped_functions{"memcpy", "memmove", "memset",   "memcmp",    "fread",
                                       "fwrite", "puts",    "srand",    "srandom",   "srand48",
                                       "ctime",  "gmtime",  "gmtime_r", "localtime", "localtime_r"};

// What memory holds before anything writes it.
constexpr std::uint8_t filler = 0xcd;

// Reasons to watch a byte of the program's memory.
namespace marks {
constexpr std::uint8_t unwritten = 1;
constexpr std::uint8_t uncopied = 2;                  // A copy that looked too short stopped before it.
constexpr std::uint8_t in_use = 4;                    // Unfinished work may read or write it.
constexpr std::uint8_t being_written = 8;             // Unfinished work may write it.
constexpr std::uint8_t past_end = 16;                 // Of managed or pinned memory.
constexpr std::uint8_t stale = unwritten | uncopied;  // A write ends these.
constexpr std::uint8_t every = 0xff;
}  // namespace marks

enum class AccessKind : std::uint64_t {
  read,
  write,
  poll,
  use_unwritten,
  use_uncopied,
  read_past_end,
  write_past_end,
  clock
};

// Marked bytes that one instruction accessed, as rows. For a clock, `address` is its number, and `size` is 1
// if the thread was busy before it.
struct Access {
  AccessKind kind = AccessKind::read;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  std::uint64_t rows = 0;
  std::uint64_t pitch = 0;
  Callers callers{};
};

constexpr std::size_t most_accesses = 1024;  // Between two calls.

struct Call {
  std::array<char, 64> function{};
  std::array<std::uint64_t, 12> arguments{};  // A dim3 is three.
  Callers callers{};
  std::uint64_t last_error = 0;  // The calling thread's.
  std::uint64_t thread = 0;      // Numbered from 1, by their first calls.
  std::uint64_t follows_clock_reading = 0;
  std::uint64_t accesses = 0;  // So many of the host's, made since the last call, are sent after this.
  std::uint64_t has_dropped_accesses = 0;
};

// Warpwalk answers a call with any number of commands, the last of which is `finish`.
enum class Action : std::uint64_t {
  finish,   // `value` is the call's result.
  send,     // The program sends the `value` bytes at `address`.
  receive,  // `value` bytes follow, for `address`.
  locate,   // It sends the Location of `address`.
  map,      // It maps `value` bytes, at `address` if it can, and sends where, or 0.
  unmap,
  print,           // `value` bytes follow, for standard output, or for standard error if `address` is 2.
  mark,            // The `value` bytes at `address` gain the marks in `extra`.
  unmark,          // They lose them.
  unmark_written,  // `value` bytes follow. Each that is not 0 ends the `unwritten` mark of its byte.
  copy_marks,      // They were copied from the address in `extra`.
};

struct HostCommand {
  Action action = Action::finish;
  std::uint64_t address = 0;
  std::uint64_t value = 0;
  std::uint64_t extra = 0;
};

struct Location {
  enum class Part : std::uint64_t { unknown, heap, image, stack };
  Part part = Part::unknown;
  std::uint64_t base = 0;  // The start of the heap block or the executable, or the stack frame's address.
  std::uint64_t size = 0;  // Of a heap block.
  std::uint64_t instruction = 0;  // Where the frame's function has got to, as in Callers.
};

// Sent by the program's handler of a fatal signal.
struct CrashReport {
  std::uint64_t address = 0;  // Of a bad access.
  Callers callers{};
};

}  // namespace warpwalk::protocol
