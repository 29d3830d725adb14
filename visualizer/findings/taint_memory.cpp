#include "visualizer/findings/taint_memory.hpp"

#include <algorithm>
#include "kernels/trace/word_map.hpp"
#include "visualizer/replay/cell_index.hpp"

namespace warpwalk::findings::taint {
namespace {

Bits moved(Bits bits, Address from, Address to) {
  return replay::realign(bits, static_cast<std::int64_t>(from), static_cast<std::int64_t>(to));
}

}  // namespace

std::uint64_t Memory::key_of(Address word, std::uint32_t owner) {
  return (word / word_size * most_owners) + owner;
}

void Memory::load(const Access& access, Value& value, Graph& graph) const {
  if (words_.empty()) return;
  for_each_word(access.address, access.size, [&](Address address, ByteMask) {
    const auto found = words_.find(key_of(address, access.owner));
    if (found == words_.end()) return;
    const Word& word = found->second;
    const Bits garbage = truncate(moved(word.garbage, address, access.address), access.size);
    // The host, or a thread that was not recorded, may have replaced it since.
    const bool is_replaced = word.launch != access.launch &&
                             ((moved(word.bits, address, access.address) ^ value.bits) & garbage) != 0;
    if (garbage == 0 || is_replaced) return;
    const bool is_alone = value.garbage == 0 || value.is_unread || word.is_unread;
    value.taint = is_alone ? word.taint : graph.join(value.taint, word.taint);
    value.is_unread = word.is_unread;
    value.handling = value.garbage == 0 ? word.handling : std::max(value.handling, word.handling);
    value.garbage |= garbage;
  });
}

void Memory::store(const Access& access, const Value& value, Graph& graph) {
  const Bits garbage = truncate(value.garbage, access.size);
  if (garbage == 0 && words_.empty()) return;
  for_each_word(access.address, access.size, [&](Address address, ByteMask) {
    const auto part = [&](Bits bits) {
      return static_cast<std::uint32_t>(moved(truncate(bits, access.size), access.address, address));
    };
    const std::uint64_t key = key_of(address, access.owner);
    const auto found = words_.find(key);
    Word word = found != words_.end() ? found->second : Word{};
    word.garbage &= ~part(~Bits{0});
    if (part(garbage) != 0) {
      const bool is_alone = word.garbage == 0 || word.is_unread || value.is_unread;
      word = {(word.bits & ~part(~Bits{0})) | part(value.bits),
              word.garbage | part(garbage),
              is_alone ? value.taint : graph.join(word.taint, value.taint),
              value.is_unread,
              word.garbage == 0 ? value.handling : std::max(word.handling, value.handling),
              access.launch,
              access.site};
    }
    if (word.garbage != 0) {
      words_[key] = word;
    } else if (found != words_.end()) {
      words_.erase(found);
    }
  });
}

}  // namespace warpwalk::findings::taint
