// Reads records as the probes write them.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/devices/gpu/probe_layout.hpp"

namespace warpwalk::gpu {

using Words = std::span<const std::uint32_t>;

// Both take words that start with a record.
RecordHeader header_of(Words words);
void read_record(const lower::Program& program, Words words, Record& record);

inline std::size_t length_of(const RecordHeader& header) { return header.forms >> record_length_shift; }

}  // namespace warpwalk::gpu
