// Zstandard frames, each with its size and a checksum.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace warpwalk::inline base {

// Levels run from 1, the fastest, to 19, the smallest.
std::string compress(std::string_view data, int level = 1);

// None if `frame` is damaged or holds more than `size_limit` bytes.
std::optional<std::string> decompress(std::string_view frame, std::size_t size_limit);

}  // namespace warpwalk::inline base
