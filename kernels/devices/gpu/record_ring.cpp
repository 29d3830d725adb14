#include "kernels/devices/gpu/record_ring.hpp"

#include <algorithm>
#include <cstddef>

namespace warpwalk::gpu {

RecordRing::RecordRing(const Driver& driver)
    : driver_(driver),
      chunks_(driver, sizeof(std::uint32_t) * ring_chunks * chunk_stride),
      beside_(driver),
      words_(chunk_stride) {}

void RecordRing::rewind() {
  drained_ = overhang_ = 0;
  taken_words_.fill(0);
}

bool RecordRing::drain(const Control& control, DeviceAddress control_address, bool has_ended,
                       const std::function<void(Words)>& visit) {
  const std::size_t slot = drained_ % ring_chunks;
  const std::uint64_t words = control.written_words[slot] - taken_words_.at(slot);
  if (words == 0 || (!has_ended && overhang_ + words < chunk_words)) return false;
  taken_words_.at(slot) += words;
  const std::uint64_t end = overhang_ + words;
  const Words chunk = Words(words_).first(end < chunk_words ? end : chunk_stride);
  beside_.copy_out(words_.data(), chunks_.address() + (sizeof(std::uint32_t) * slot * chunk_stride),
                   chunk.size_bytes());
  ++drained_;
  if (!has_ended)
    beside_.copy_in(control_address + offsetof(Control, drained_chunks), &drained_, sizeof drained_);
  std::uint64_t position = overhang_;
  for (; position < end; position += length_of(header_of(chunk.subspan(position))))
    visit(chunk.subspan(position));
  overhang_ = position - end;
  return true;
}

}  // namespace warpwalk::gpu
