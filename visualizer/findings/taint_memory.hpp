// The garbage that memory holds, word by word. Most holds none, and that takes no room.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "visualizer/findings/taint_arithmetic.hpp"

namespace warpwalk::findings::taint {

class Memory {
 public:
  struct Word {
    std::uint32_t bits = 0;
    std::uint32_t garbage = 0;
    Id taint = clean;
    bool is_unread = false;  // These two as in Value.
    Handling handling = Handling::computed;
    std::uint32_t launch = 0;
    std::uint32_t site = 0;  // Of the store.
  };

  // One scalar that a thread accesses. `owner` tells apart the copies of a local array, and is 0 otherwise.
  struct Access {
    Address address = 0;
    std::uint32_t size = 0;
    std::uint32_t owner = 0;
    std::uint32_t launch = 0;
    std::uint32_t site = 0;
  };

  // Adds the garbage to `value`, which has the bits that were loaded.
  void load(const Access& access, Value& value, Graph& graph) const;
  void store(const Access& access, const Value& value, Graph& graph);

  // Calls visit(address, word), by rising address.
  template <typename Visit>
  void for_each(Visit visit) const {
    std::vector<std::uint64_t> keys;
    keys.reserve(words_.size());
    for (const auto& [key, word] : words_) keys.push_back(key);
    std::ranges::sort(keys);
    for (const std::uint64_t key : keys) visit(key / most_owners * sizeof(Word::bits), words_.at(key));
  }

  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] std::uint64_t bytes() const { return words_.size() * (sizeof(Word) + (4 * sizeof(Address))); }

 private:
  static constexpr std::uint64_t most_owners = 1024;
  static std::uint64_t key_of(Address word, std::uint32_t owner);

  std::unordered_map<std::uint64_t, Word> words_;
};

}  // namespace warpwalk::findings::taint
