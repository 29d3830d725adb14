// Buffers as plain numbers, and source text run with launch flags.
#pragma once

#include <string>
#include <vector>

#include "kernels/launch/flags.hpp"
#include "kernels/launch/runner.hpp"
#include "tests/kernels/base/scratch.hpp"

namespace warpwalk {

using Numbers = std::vector<double>;

// Element by element, member by member.
inline Numbers numbers_in(const Bytes& bytes, const Layout& element) {
  Numbers numbers;
  for (std::uint64_t start = 0; start < bytes.size(); start += element.size) {
    for (const Field& field : element.fields) {
      numbers.push_back(
          to_double(field.scalar, read_bits(bytes, start + field.offset, size_of(field.scalar))));
    }
  }
  return numbers;
}

inline Numbers final_numbers(const Trace& trace, const std::string& name) {
  for (std::uint32_t number = 0; number < trace.arrays.size(); ++number) {
    if (trace.arrays[number].name != name) continue;
    return numbers_in(contents_after(trace, number, trace.launches.size()).bytes,
                      trace.arrays[number].element);
  }
  internal_error("the trace has no array of this name");
}

// `flags` are parted by spaces.
inline Request cpu_request(const std::string& input, std::string_view flags = "") {
  std::vector<std::string> words{"--device", "cpu"};
  for (std::size_t start = 0; start < flags.size();) {
    const std::size_t end = std::min(flags.find(' ', start), flags.size());
    words.emplace_back(flags.substr(start, end - start));
    start = end + 1;
  }
  return parse_request(input, words);
}

inline Trace trace_input(const std::string& input, std::string_view flags = "") {
  Remarks remarks;
  return Runner().trace(cpu_request(input, flags), remarks);
}

inline Trace trace_text(std::string_view source, std::string_view flags) {
  const ScratchFolder folder;
  folder.write("k.cu", source);
  return trace_input(folder.path() / "k.cu", flags);
}

}  // namespace warpwalk
