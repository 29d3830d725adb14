#include "kernels/devices/gpu/record_ring.hpp"

#include <cstddef>
#include <utility>

namespace warpwalk::gpu {

RecordRing::RecordRing(const Driver& driver)
    : chunks_(driver, sizeof(std::uint32_t) * ring_chunks * chunk_stride),
      beside_(driver),
      words_(pinned_memory<std::uint32_t>(driver, chunk_stride)) {}

void RecordRing::rewind() {
  drained_ = overhang_ = 0;
  taken_.fill(0);
}

Words RecordRing::drain(const Control& control, DeviceAddress control_address, bool has_ended) {
  const std::size_t slot = drained_ % ring_chunks;
  const std::uint64_t news = control.written[slot] - taken_.at(slot);
  const std::uint64_t words = news % (std::uint64_t{1} << overhang_shift);
  if (words == 0 || (!has_ended && overhang_ + words < chunk_words)) return {};
  taken_.at(slot) += news;
  const std::uint64_t first = (slot * chunk_stride) + std::exchange(overhang_, news >> overhang_shift);
  const std::span records = words_.items().first(words + overhang_);
  beside_.copy_out(records.data(), chunks_.address() + (first * sizeof(std::uint32_t)), records.size_bytes());
  ++drained_;
  if (!has_ended)
    beside_.copy_in(control_address + offsetof(Control, drained_chunks), &drained_, sizeof drained_);
  return records;
}

}  // namespace warpwalk::gpu
