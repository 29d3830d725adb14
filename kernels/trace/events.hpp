// Each thread's events in its own order, in the user's terms. They are the same on both devices wherever
// they do not depend on the schedule.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::inline trace {

enum class EventKind : std::uint8_t { set, load, store, atomic, barrier, fence, shuffle, vote, branch };

struct TypedValue {
  Scalar scalar = Scalar::u32;
  Bits bits = 0;

  bool operator==(const TypedValue&) const = default;
};

// One scalar's worth: a float4 load is four events. Members that a kind does not use keep their defaults.
struct Event {
  EventKind kind = EventKind::set;
  Place place;
  std::string name;  // Of the variable or array; empty for a null or wild pointer.

  Space space = Space::global;
  std::int64_t index = 0;
  std::string field;  // ".x" in a struct; "+2" for bytes into an element that start no field.

  // What was set, loaded or stored, an atomic's new value, what a shuffle or vote received, whether a branch
  // was taken, or a counting barrier's vote.
  TypedValue value;
  TypedValue operand;                      // Of an atomic; what a shuffle or vote was given.
  TypedValue old_value;                    // Of an atomic.
  Operation operation = Operation::other;  // Of an atomic.
  LaneMask mask = 0;                       // Of a shuffle, vote or warp barrier.
  std::uint32_t source_lane = 0;           // Of a shuffle.
  bool of_warp = false;                    // A barrier that is __syncwarp.
  bool counts = false;                     // A barrier that takes a vote.
  bool skipped = false;                    // By a guard.

  bool operator==(const Event&) const = default;
};

// The site of a record. Throws InputError if the record does not fit it.
const Site& checked_site(const Kernel& kernel, const Record& record);

// Where in an array `size` bytes at `offset` lie. They may lie outside it.
struct ElementPosition {
  std::int64_t element = 0;
  std::uint32_t byte = 0;        // Into the element.
  const Field* field = nullptr;  // If they are exactly one.
};
ElementPosition position_in(const Array& array, std::int64_t offset, std::uint32_t size);

// The type of what a site moves at `address`: the array's own where the access is exactly one of its fields.
// But a float stays one in shared memory that is declared as words, as a library's scratch space is.
Scalar scalar_at(const Array* array, Address address, Scalar moved);

// Appends what one lane did in a record. Accesses to nameless arrays and a library's branches add nothing.
void append_events(const Trace& trace, const Launch& launch, const Record& record, std::uint32_t lane,
                   std::vector<Event>& events);

// For each thread of the warp, its events. Throws InputError if the records are damaged.
std::vector<std::vector<Event>> warp_events(const Trace& trace, const Launch& launch,
                                            const RecordedBlock& block, std::uint32_t warp);

// One line of `warpwalk events`, with no line break.
std::string event_json(const Trace& trace, std::uint32_t launch, std::uint64_t block, std::uint32_t thread,
                       const Event& event);

// Every event as JSON Lines: by launch, block and thread.
void write_events(const Trace& trace, std::ostream& out);

// "cell[3]", "tile[1][2].x", "count".
std::string cell_text(const Array& array, std::int64_t offset, std::uint32_t size);

// As format_value, but a pointer shows where it points: "&x[3]", "null".
std::string value_text(const Trace& trace, const Launch& launch, TypedValue value);

}  // namespace warpwalk::inline trace
