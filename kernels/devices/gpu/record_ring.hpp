// The host's end of the ring of chunks through which a running launch streams its records.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/devices/gpu/host_memory.hpp"
#include "kernels/devices/gpu/raw_records.hpp"
#include "kernels/devices/gpu/stream.hpp"

namespace warpwalk::gpu {

class RecordRing {
 public:
  explicit RecordRing(const Driver& driver);

  [[nodiscard]] DeviceAddress address() const { return chunks_.address(); }

  // Before each launch.
  void rewind();

  // The records of the next chunk, which goes back to the launch. They last until the next call. Empty if
  // `control` shows no chunk that is full or, after the launch's end, has any.
  Words drain(const Control& control, DeviceAddress control_address, bool has_ended);

 private:
  Memory chunks_;
  Stream beside_;
  HostMemory<std::uint32_t> words_;
  std::uint64_t drained_ = 0;   // Chunks.
  std::uint64_t overhang_ = 0;  // Words by which the last record reached into the next chunk's count.
  std::array<std::uint64_t, ring_chunks> taken_{};
};

}  // namespace warpwalk::gpu
