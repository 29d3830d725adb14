// Something for each 4-byte word of memory that a launch touches.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>

#include "kernels/trace/address.hpp"

namespace warpwalk::inline trace {

constexpr std::uint32_t word_size = 4;

// One bit for each byte of a word.
using ByteMask = std::uint8_t;

// Calls visit(word, bytes) for each word that `size` bytes at `address` overlap.
template <typename Visit>
void for_each_word(Address address, std::uint32_t size, Visit visit) {
  const Address end = address + size;
  for (Address word = address - (address % word_size); word < end; word += word_size) {
    const Address first = std::max(address, word) - word;
    const Address last = std::min<Address>(end - word, word_size);
    visit(word, static_cast<ByteMask>((1U << last) - (1U << first)));
  }
}

template <typename T>
class WordMap {
 public:
  // `owner` tells apart the copies of a shared or local array. A new word holds T{}.
  T& at(Address word, std::uint32_t owner) {
    const Key key{word / word_size / page_words, owner};
    if (last_ == nullptr || key != last_key_) {
      last_ = &pages_[key];
      last_key_ = key;
    }
    return (*last_)[word / word_size % page_words];
  }

  template <typename Visit>
  void for_each(Visit visit) {
    for (auto& [key, page] : pages_) std::ranges::for_each(page, visit);
  }

  [[nodiscard]] std::uint64_t bytes() const { return pages_.size() * (sizeof(Page) + (3 * sizeof(Key))); }

 private:
  static constexpr std::size_t page_words = 32;
  using Page = std::array<T, page_words>;
  using Key = std::pair<Address, std::uint32_t>;
  struct Hash {
    std::size_t operator()(const Key& key) const { return key.first + (key.second * 0x9e3779b97f4a7c15); }
  };

  std::unordered_map<Key, Page, Hash> pages_;
  Key last_key_;
  Page* last_ = nullptr;
};

}  // namespace warpwalk::inline trace
