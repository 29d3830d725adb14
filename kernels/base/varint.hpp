// Unsigned LEB128: seven bits to a byte, lowest first, with the top bit set in all but the last.
#pragma once

#include <cstdint>
#include <optional>

namespace warpwalk::inline base {

template <typename PutByte>
void put_varint(std::uint64_t number, PutByte put_byte) {
  for (; number >= 0x80; number >>= 7) put_byte(static_cast<std::uint8_t>(number | 0x80));
  put_byte(static_cast<std::uint8_t>(number));
}

// None if it goes on for longer than a 64-bit number can.
template <typename TakeByte>
std::optional<std::uint64_t> take_varint(TakeByte take_byte) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const std::uint64_t byte = take_byte();
    number |= (byte & 0x7f) << shift;
    if (byte < 0x80) return number;
  }
  return std::nullopt;
}

}  // namespace warpwalk::inline base
