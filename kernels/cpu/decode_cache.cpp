#include "kernels/cpu/decode_cache.hpp"

#include <algorithm>
#include <tuple>

namespace warpwalk::cpu {
namespace {

constexpr std::size_t max_entries = 32;

bool same_value(const lower::Value& a, const lower::Value& b) {
  return a.reg == b.reg && a.bits == b.bits && a.type == b.type;
}

// In all that the interpreter reads.
bool same_instruction(const lower::Instruction& a, const lower::Instruction& b) {
  const auto plain_fields = [](const lower::Instruction& x) {
    return std::tie(x.action, x.type, x.source_type, x.operation, x.index, x.negated, x.may_overflow, x.fault,
                    x.offset, x.direct, x.ordering, x.name, x.modifiers);
  };
  return plain_fields(a) == plain_fields(b) && same_value(a.address, b.address) &&
         std::ranges::equal(a.results, b.results, same_value) &&
         std::ranges::equal(a.inputs, b.inputs, same_value);
}

}  // namespace

const Decoded& DecodeCache::of(const lower::Program& program) {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return std::ranges::equal(entry.instructions, program.instructions, same_instruction);
  });
  if (found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    entries_.emplace_front(program, takes_shortcuts_);
    if (entries_.size() > max_entries) entries_.pop_back();
  }
  return entries_.front().decoded;
}

}  // namespace warpwalk::cpu
