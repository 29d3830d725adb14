#include "kernels/devices/cpu/undo_log.hpp"

#include <algorithm>
#include <cstring>

namespace warpwalk::cpu {

void UndoLog::save_page(std::uint32_t array, std::uint64_t page) {
  if (page >= is_saved_[array].size()) is_saved_[array].resize(page + 1);
  is_saved_[array][page] = 1;
  const std::uint64_t first = page * page_bytes;
  const auto part = [&](const Bytes& whole) {
    if (whole.empty()) return Bytes();
    const std::uint8_t* start = whole.data() + first;
    const std::uint64_t size = std::min<std::uint64_t>(page_bytes, whole.size() - first);
    return Bytes(start, start + (std::memcmp(start, start + 1, size - 1) == 0 ? 1 : size));
  };
  pages_.push_back(
      {array, first, {part(arrays_[array].contents.bytes), part(arrays_[array].contents.written)}});
}

void UndoLog::restore() const {
  for (const Page& page : pages_) {
    const auto put = [&](const Bytes& part, Bytes& whole) {
      if (part.size() > 1) std::ranges::copy(part, whole.data() + page.first);
      if (part.size() == 1)
        std::fill_n(whole.data() + page.first, std::min<std::uint64_t>(page_bytes, whole.size() - page.first),
                    part[0]);
    };
    put(page.contents.bytes, arrays_[page.array].contents.bytes);
    put(page.contents.written, arrays_[page.array].contents.written);
  }
}

}  // namespace warpwalk::cpu
