// Buffers as plain numbers.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::tests {

using Numbers = std::vector<double>;

// Element by element, member by member.
inline Numbers numbers_in(const Bytes& bytes, const Layout& element) {
  Numbers numbers;
  for (std::uint64_t start = 0; start + element.size <= bytes.size(); start += element.size) {
    for (const Field& field : element.fields) {
      numbers.push_back(
          to_double(field.scalar, read_bits(bytes, start + field.offset, size_of(field.scalar))));
    }
  }
  return numbers;
}

// What the named buffer or variable holds at the end.
inline Numbers final_values(const Trace& trace, const std::string& name) {
  const auto array = std::ranges::find(trace.arrays, name, &Array::name);
  require(array != trace.arrays.end(), "the trace has no array of that name");
  const auto index = static_cast<std::uint32_t>(array - trace.arrays.begin());
  return numbers_in(contents_after(trace, index, trace.launches.size()).bytes, array->element);
}

}  // namespace warpwalk::tests
