// What a launch overwrites in global memory, page by page, so that it can be run again.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::cpu {

struct DeviceArray {
  Space space = Space::global;
  Contents contents;
  std::uint64_t written_up_to = 0;  // No byte before this is unwritten.
};

class UndoLog {
 public:
  explicit UndoLog(std::vector<DeviceArray>& arrays) : arrays_(arrays), is_saved_(arrays.size()) {}

  // Before those bytes change. They are no more than a page.
  void save(std::uint32_t array, std::uint64_t offset, std::uint64_t size) {
    const std::vector<std::uint8_t>& is_saved = is_saved_[array];
    for (const std::uint64_t page : {offset / page_bytes, (offset + size - 1) / page_bytes}) {
      if (page >= is_saved.size() || is_saved[page] == 0) save_page(array, page);
    }
  }

  // It can do so any number of times.
  void restore() const;

 private:
  static constexpr std::uint64_t page_bytes = 4096;

  // Most pages of an output hold one byte throughout, which is then all that is kept.
  struct Page {
    std::uint32_t array = 0;
    std::uint64_t first = 0;
    Contents contents;
  };

  void save_page(std::uint32_t array, std::uint64_t page);

  std::vector<DeviceArray>& arrays_;
  std::vector<std::vector<std::uint8_t>> is_saved_;
  std::vector<Page> pages_;
};

}  // namespace warpwalk::cpu
