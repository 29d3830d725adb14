// A GPU set up for timing: events, a cold cache, and the catalog's kernels on memory that the caller fills.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "kernels/devices/gpu/event.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/native/native_platform.hpp"

namespace warpwalk::timing {

using gpu::DeviceSpan;

// A catalog kernel, launched as its launch file says.
struct KernelCall {
  std::string kernel;
  spec::NamedValues settings;  // In place of the defaults, and not held to the sliders' limits.
  std::map<std::string, DeviceSpan> buffers;  // In place of each of the launch file's.
  std::string define;                         // "NUMBER=float", or nothing.
};

// An optimised build with its arguments bound.
class Workload {
 public:
  // Queues the clearing of each buffer that the launch file starts at zero, since a caller must pay for that
  // too, and then the launch.
  void clear_and_launch() const;
  void launch(CUstream stream = nullptr) const;

  [[nodiscard]] std::uint64_t blocks() const { return config_.grid.count(); }

 private:
  friend class Bench;

  const gpu::Driver* driver_ = nullptr;
  CUfunction function_ = nullptr;
  LaunchConfig config_;
  std::vector<Bytes> parameters_;
  std::vector<DeviceSpan> zeroed_;
};

enum class Cache : std::uint8_t { cold, warm };

// Everything here throws InputError.
class Bench {
 public:
  Bench();

  [[nodiscard]] const gpu::Driver& driver() const { return driver_; }

  // It serves as long as the bench and the buffers last.
  Workload load(const KernelCall& call);

  // The time between events around what `queue` puts in the default stream.
  double milliseconds(const std::function<void()>& queue, Cache cache = Cache::cold);

  void poison(DeviceSpan memory) const;
  void copy(DeviceSpan to, DeviceSpan from) const { driver_.copy(to.address, from.address, from.size); }
  [[nodiscard]] bool holds(DeviceSpan memory, std::span<const std::byte> expected) const;

  template <typename T>
  [[nodiscard]] gpu::Memory upload(const std::vector<T>& values) const {
    return {driver_, values.data(), values.size() * sizeof(T)};
  }

  double copy_gb_per_s();
  [[nodiscard]] double nominal_gb_per_s() const;

 private:
  const gpu::Module& module_of(compiler::CompileRequest request);

  gpu::Driver driver_;
  gpu::Event start_{driver_};
  gpu::Event end_{driver_};
  gpu::Memory cache_filler_;
  std::map<std::string, std::unique_ptr<gpu::Module>> modules_;  // By their PTX.
  CUfunction fill_cache_ = nullptr;
  launch::Planner planner_{native::native_platform()};
};

}  // namespace warpwalk::timing
