// Linked into a user's program, between it and the real CUDA runtime, by the linker's --wrap. It puts an
// event before and after each launch, in that launch's stream, and reads them long after.
#include <cuda_runtime_api.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <string>

#include "kernels/programs/timed_program_client/report.hpp"

namespace warpwalk::stopwatch {
namespace {

// More than a GPU queues, so the oldest has ended by the time that its events are needed again.
constexpr std::size_t most_pending = 4096;

struct Launch {
  const void* kernel = nullptr;
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
};

class Stopwatch {
 public:
  // Never destroyed, since a program's own destructors may launch.
  static Stopwatch& instance() {
    static auto* const stopwatch = new Stopwatch;
    return *stopwatch;
  }

  template <typename Start>
  cudaError_t time(Launch launch, Start start) {
    const std::lock_guard lock(mutex_);
    if (!take_events(launch)) return start();
    cudaEventRecord(launch.start, launch.stream);
    const cudaError_t result = start();
    if (result == cudaSuccess) {
      note(cudaEventRecord(launch.end, launch.stream));
      pending_.push_back(launch);
    } else {
      release_events(launch);
    }
    return result;
  }

  void read_all() {
    const std::lock_guard lock(mutex_);
    while (!pending_.empty()) release_events(read_oldest());
    flush();
  }

  void finish() {
    if (getpid() != process_) return;  // A child of the program's has no GPU work of its own to wait for.
    read_all();
    const std::lock_guard lock(mutex_);
    report_ += std::string("end ") + cudaGetErrorName(error_) + '\n';
    flush();
  }

 private:
  bool note(cudaError_t result) {
    if (error_ == cudaSuccess) error_ = result;
    return result == cudaSuccess;
  }

  bool take_events(Launch& launch) {
    if (pending_.size() == most_pending) {
      const Launch oldest = read_oldest();
      launch.start = oldest.start;
      launch.end = oldest.end;
      return true;
    }
    const bool created = note(cudaEventCreate(&launch.start)) && note(cudaEventCreate(&launch.end));
    // Only now, so that it runs before the runtime's own handler shuts the runtime down.
    if (!reads_at_exit_) reads_at_exit_ = std::atexit([] { instance().finish(); }) == 0;
    return created;
  }

  static void release_events(const Launch& launch) {
    cudaEventDestroy(launch.start);
    cudaEventDestroy(launch.end);
  }

  Launch read_oldest() {
    const Launch launch = pending_.front();
    pending_.pop_front();
    float milliseconds = 0;
    const char* symbol = nullptr;
    if (note(cudaEventSynchronize(launch.end)) &&
        note(cudaEventElapsedTime(&milliseconds, launch.start, launch.end)) &&
        note(cudaFuncGetName(&symbol, launch.kernel))) {
      report_.append("launch ").append(symbol);
      for (const dim3& size : {launch.grid, launch.block}) {
        for (const unsigned length : {size.x, size.y, size.z}) report_ += ' ' + std::to_string(length);
      }
      // Whole numbers, since the program may have set a locale.
      report_ += ' ' + std::to_string(launch.shared_bytes) + ' ' +
                 std::to_string(std::llround(milliseconds * 1e6)) + '\n';
    }
    if (report_.size() > (1U << 16)) flush();
    return launch;
  }

  void flush() {
    while (!report_.empty()) {
      const ssize_t written = write(report_descriptor, report_.data(), report_.size());
      report_.erase(0, written > 0 ? static_cast<std::size_t>(written) : std::string::npos);
    }
  }

  const pid_t process_ = getpid();
  std::mutex mutex_;
  std::deque<Launch> pending_;
  std::string report_;
  cudaError_t error_ = cudaSuccess;
  bool reads_at_exit_ = false;
};

// Ahead of the program's own constructors, which may start the runtime.
[[gnu::constructor(101)]] void prepare() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Or a kernel's first launch would also load its code.
  setenv("CUDA_MODULE_LOADING", "EAGER", 1);
  // One card, as when it was traced: the times carry that card's name.
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string cards = visible != nullptr ? visible : "0";
  setenv("CUDA_VISIBLE_DEVICES", cards.substr(0, cards.find(',')).c_str(), 1);
}

}  // namespace
}  // namespace warpwalk::stopwatch

using warpwalk::stopwatch::Stopwatch;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses these names.
#define WRAP_LAUNCH(function)                                                                               \
  cudaError_t __real_##function(const void*, dim3, dim3, void**, size_t, cudaStream_t);                     \
  cudaError_t __wrap_##function(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, \
                                cudaStream_t stream) {                                                      \
    return Stopwatch::instance().time({kernel, grid, block, shared, stream}, [&] {                          \
      return __real_##function(kernel, grid, block, arguments, shared, stream);                             \
    });                                                                                                     \
  }

extern "C" {

WRAP_LAUNCH(__cudaLaunchKernel)  // What <<< >>> calls.
WRAP_LAUNCH(cudaLaunchKernel)
WRAP_LAUNCH(cudaLaunchCooperativeKernel)

cudaError_t __real_cudaLaunchKernelExC(const cudaLaunchConfig_t*, const void*, void**);
cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                       void** arguments) {
  const auto start = [&] { return __real_cudaLaunchKernelExC(config, kernel, arguments); };
  if (config == nullptr) return start();
  return Stopwatch::instance().time(
      {kernel, config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream}, start);
}

// It destroys every event.
cudaError_t __real_cudaDeviceReset();
cudaError_t __wrap_cudaDeviceReset() {
  Stopwatch::instance().read_all();
  return __real_cudaDeviceReset();
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
