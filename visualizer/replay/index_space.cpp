#include "visualizer/replay/index_space.hpp"

#include <algorithm>
#include <bit>

namespace warpwalk::replay {
namespace {

int bits_for(std::uint64_t count) {
  return static_cast<int>(std::bit_width(std::max<std::uint64_t>(count, 1) - 1));
}

// Moves bit k of a 32-bit number to bit 2k.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | (bits << 16)) & 0x0000ffff0000ffff;
  bits = (bits | (bits << 8)) & 0x00ff00ff00ff00ff;
  bits = (bits | (bits << 4)) & 0x0f0f0f0f0f0f0f0f;
  bits = (bits | (bits << 2)) & 0x3333333333333333;
  return (bits | (bits << 1)) & 0x5555555555555555;
}

}  // namespace

Interval IndexSpace::keys(const Patch& patch) const {
  const int across = bits_for(width);
  const int down = bits_for(height);
  // Only the bits that both sides have are woven, or a long thin index space would need a vast square of
  // keys.
  const int woven = std::min(across, down);
  const std::uint64_t low = (std::uint64_t{1} << woven) - 1;
  const std::uint64_t first = spread(patch.x & low) | (spread(patch.y & low) << 1) |
                              (((patch.x | patch.y) >> woven) << (2 * woven)) | (patch.z << (across + down));
  const int side = bits_for(patch.side);
  return {first, first + (std::uint64_t{1} << (std::min(side, across) + std::min(side, down)))};
}

std::uint64_t IndexSpace::key_count() const { return layers << (bits_for(width) + bits_for(height)); }

}  // namespace warpwalk::replay
