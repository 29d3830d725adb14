// Reads records as the probes write them.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "kernels/base/error.hpp"
#include "kernels/compiler/lower/program.hpp"
#include "kernels/devices/gpu/probe_layout.hpp"

namespace warpwalk::gpu {

using Words = std::span<const std::uint32_t>;

constexpr std::size_t header_words = sizeof(RecordHeader) / sizeof(std::uint32_t);

inline std::size_t length_of(const RecordHeader& header) { return header.forms >> record_length_shift; }

// Both take words that start with a record.
inline RecordHeader header_of(Words words) {
  RecordHeader header{};
  if (words.size() >= header_words) std::memcpy(&header, words.data(), sizeof header);
  require(length_of(header) >= header_words && length_of(header) <= words.size(),
          "the trace buffer ends within a record");
  return header;
}
void read_record(const lower::Program& program, Words words, Record& record);

}  // namespace warpwalk::gpu
