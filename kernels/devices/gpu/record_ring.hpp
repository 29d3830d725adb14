// The host's end of the ring of chunks through which a running launch streams its records.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/devices/gpu/raw_records.hpp"
#include "kernels/devices/gpu/stream.hpp"

namespace warpwalk::gpu {

class RecordRing {
 public:
  explicit RecordRing(const Driver& driver);

  [[nodiscard]] DeviceAddress address() const { return chunks_.address(); }

  // Before each launch.
  void rewind();

  // Shows `visit` each record of the next chunk, and gives the chunk back to the launch. The words last until
  // the next call. False if `control` shows no chunk that is full, or has any record after the launch's end.
  bool drain(const Control& control, DeviceAddress control_address, bool has_ended,
             const std::function<void(Words)>& visit);

 private:
  const Driver& driver_;
  Memory chunks_;
  Stream beside_;
  std::vector<std::uint32_t> words_;
  std::uint64_t drained_ = 0;   // Chunks.
  std::uint64_t overhang_ = 0;  // Words by which the last record reached into the next chunk's count.
  std::array<std::uint64_t, ring_chunks> taken_words_{};
};

}  // namespace warpwalk::gpu
