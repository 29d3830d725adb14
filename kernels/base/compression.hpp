// Zstandard frames, each with its size and a checksum.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace warpwalk::inline base {

// Favours speed over size.
std::string compress(std::string_view data);

// None if `frame` is damaged or holds more than `size_limit` bytes.
std::optional<std::string> decompress(std::string_view frame, std::size_t size_limit);

}  // namespace warpwalk::inline base
