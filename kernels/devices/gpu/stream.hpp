// A stream whose work does not wait for the default stream's.
#pragma once

#include "kernels/devices/gpu/driver.hpp"

namespace warpwalk::gpu {

class Stream {
 public:
  explicit Stream(const Driver& driver) : driver_(driver) {
    driver.check(driver.cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "making a stream");
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  // Destroying a stream does not wait for its work, which may use memory that is about to go.
  ~Stream() {
    driver_.cuStreamSynchronize(stream_);
    driver_.cuStreamDestroy(stream_);
  }

  [[nodiscard]] CUstream handle() const { return stream_; }
  void wait() const { driver_.wait(stream_); }

  // Both are done on return, even while a kernel runs.
  void copy_in(CUdeviceptr to, const void* from, std::size_t size) const {
    driver_.check(driver_.cuMemcpyHtoDAsync(to, from, size, stream_), "receiving data");
    wait();
  }
  void copy_out(void* to, CUdeviceptr from, std::size_t size) const {
    driver_.check(driver_.cuMemcpyDtoHAsync(to, from, size, stream_), "sending data");
    wait();
  }

 private:
  const Driver& driver_;
  CUstream stream_ = nullptr;
};

}  // namespace warpwalk::gpu
