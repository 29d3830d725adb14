// Accesses that move several floating numbers as one integer: a __half2, an fp8 pack, floats through an int4.
#pragma once

#include <string>
#include <vector>

#include "kernels/trace/events.hpp"

namespace warpwalk::inline trace {

struct PackedValue {
  std::int64_t offset = 0;  // In the array.
  TypedValue value;
};

// The array's own scalars within what was moved at `address`. Empty unless there are several, and one of them
// is floating.
std::vector<PackedValue> unpack(const Array* array, Address address, TypedValue moved);

// Each as "x[0].y", the joint, and its value.
std::vector<std::string> packed_texts(const Array& array, const std::vector<PackedValue>& values,
                                      std::string_view joint);

// As append_events, but with an event for each value of such an access.
void append_unpacked_events(const Trace& trace, const Launch& launch, const Record& record,
                            std::uint32_t lane, std::vector<Event>& events);

}  // namespace warpwalk::inline trace
