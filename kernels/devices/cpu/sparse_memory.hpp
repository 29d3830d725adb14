// Global memory of any size, of which only the pages that are touched exist.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kernels/trace/trace.hpp"

namespace warpwalk::cpu {

class SparseMemory {
 public:
  struct Extent {
    Space space = Space::global;
    std::uint64_t size = 0;
  };
  // It is asked for one page at a time, or for what an array has of its last.
  using Source = std::function<void(std::uint32_t array, std::uint64_t offset, std::span<std::uint8_t> into)>;

  SparseMemory(std::vector<Extent> arrays, Source source)
      : arrays_(std::move(arrays)), source_(std::move(source)) {}

  // A copy whose changes go with it. This memory must outlive it.
  SparseMemory draft() {
    return {arrays_, [this](std::uint32_t array, std::uint64_t offset, std::span<std::uint8_t> into) {
              const auto page = pages_.find(
                  address_in(first_device_region + array, static_cast<std::int64_t>(offset)) / page_bytes);
              if (page == pages_.end()) return source_(array, offset, into);
              std::copy_n(page->second.begin(), into.size(), into.begin());
            }};
  }

  // The address lies in an array. An aligned access stays in its page.
  std::uint8_t* cell(Address address) {
    if (address / page_bytes != last_number_) turn_to(address);
    return last_page_ + (address % page_bytes);
  }

  [[nodiscard]] const std::vector<Extent>& arrays() const { return arrays_; }
  [[nodiscard]] std::size_t page_count() const { return pages_.size(); }

 private:
  static constexpr std::uint64_t page_bytes = 128;

  void turn_to(Address address) {
    last_number_ = address / page_bytes;
    const auto [page, is_new] = pages_.try_emplace(last_number_);
    last_page_ = page->second.data();
    if (!is_new) return;
    const std::uint32_t array = region_of(address) - first_device_region;
    const auto offset = static_cast<std::uint64_t>(offset_of(address)) / page_bytes * page_bytes;
    source_(array, offset,
            {last_page_, static_cast<std::size_t>(std::min(page_bytes, arrays_[array].size - offset))});
  }

  std::vector<Extent> arrays_;
  Source source_;
  std::unordered_map<Address, std::array<std::uint8_t, page_bytes>> pages_;
  Address last_number_ = 0;
  std::uint8_t* last_page_ = nullptr;
};

}  // namespace warpwalk::cpu
