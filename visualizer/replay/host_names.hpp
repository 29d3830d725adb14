// How a program's memory and calls are named in sentences.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::replay {

// "line 7", with its file if that is not the first.
std::string line_text(const Trace& trace, Place place);

// "1 byte", "4,096 bytes".
std::string bytes_text(std::uint64_t bytes);

// As written, of the first call on this line to a function of CUDA's with `part` in its name, after `skipped`
// such.
std::vector<std::string> call_arguments(const Trace& trace, Place place, std::string_view part,
                                        std::size_t skipped = 0);

// The `d_a` of `cudaMalloc(&d_a, ...)`. Empty unless its line shows which name is this array's.
std::string host_name(const Trace& trace, std::uint32_t array);

// That name or the kernels' name for it, in backticks; or else "the 4,096 bytes allocated at line 12".
std::string memory_text(const Trace& trace, std::uint32_t array);

// "`d_a[8]` to `d_a[15]`"; or "bytes 0 to 63 of `stage`" where no kernel has given the array a type.
std::string range_text(const Trace& trace, const MemoryRange& range);

// "add<<<4, 256>>>".
std::string launch_text(const HostCall& launch);

// "the default stream", "stream 2".
std::string stream_text(std::uint32_t stream);

// "a segmentation fault".
std::string signal_text(std::uint32_t signal);

}  // namespace warpwalk::replay
