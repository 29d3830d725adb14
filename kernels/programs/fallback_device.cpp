#include "kernels/programs/fallback_device.hpp"

#include <driver_types.h>

#include "kernels/devices/gpu_unable.hpp"
#include "messages/program_runs.hpp"

namespace warpwalk::programs {
namespace {

// Copying more before every launch would cost more than the tracing does.
constexpr std::uint64_t most_saved_bytes = 64U << 20;

[[noreturn]] void stop_for_lost_memory(const Cause& why) { throw InputError(msg::memory_lost(why)); }

}  // namespace

std::uint64_t FallbackDevice::total_bytes() const {
  std::uint64_t bytes = 0;
  for (const Shape& array : arrays_) bytes += array.size;
  return bytes;
}

FallbackDevice::AllContents FallbackDevice::read_from_gpu() const {
  AllContents all;
  for (std::uint32_t array = 0; array < arrays_.size(); ++array)
    all.push_back(read(array, 0, arrays_[array].size));
  return all;
}

void FallbackDevice::move_to_cpu(const Cause& why, std::optional<AllContents> saved) {
  if (!on_fallback_) throw devices::GpuUnable(why);
  std::unique_ptr<devices::Device> cpu = open_cpu_();
  if (total_bytes() > cpu->memory_bytes()) throw InputError(msg::too_large_for_cpu(why));
  if (!saved) saved = read_from_gpu();
  for (std::size_t array = 0; array < arrays_.size(); ++array)
    cpu->allocate(arrays_[array].space, std::exchange((*saved)[array], {}));
  cpu_ = std::move(cpu);
  on_fallback_(why);
}

template <typename Command>
auto FallbackDevice::carry_out(const Command& command, std::optional<AllContents> saved) {
  try {
    return command(current());
  } catch (const devices::GpuUnable& unable) {
    move_to_cpu(unable.message(), std::move(saved));
    return command(*cpu_);
  }
}

void FallbackDevice::allocate(Space space, const Contents& contents) {
  carry_out([&](devices::Device& device) { device.allocate(space, contents); });
  arrays_.push_back({space, contents.bytes.size()});
}

void FallbackDevice::free_all() {
  arrays_.clear();
  carry_out([](devices::Device& device) { device.free_all(); });
}

void FallbackDevice::renew(std::uint32_t array, std::uint64_t size) {
  arrays_.at(array).size = 0;  // What it held need not be moved.
  carry_out([&](devices::Device& device) { device.renew(array, size); });
  arrays_[array].size = size;
}

Contents FallbackDevice::read(std::uint32_t array, std::uint64_t offset, std::uint64_t size) const {
  try {
    return current().read(array, offset, size);
  } catch (const devices::GpuUnable& unable) {
    stop_for_lost_memory(unable.message());
  }
}

void FallbackDevice::write(std::uint32_t array, std::uint64_t offset, Contents contents) {
  // Only bytes that nothing wrote take more memory. Other writes may be too large to keep a copy of.
  if (!contents.written.empty())
    return carry_out([&](devices::Device& device) { device.write(array, offset, contents); });
  try {
    current().write(array, offset, std::move(contents));
  } catch (const devices::GpuUnable& unable) {
    stop_for_lost_memory(unable.message());
  }
}

devices::LaunchResult FallbackDevice::launch(const lower::Program& program, const LaunchConfig& config,
                                             const devices::RunOptions& options) {
  // A card that ends a long kernel to redraw its display loses all its memory too.
  const bool saves = on_fallback_ && !cpu_ && attribute(cudaDevAttrKernelExecTimeout).value_or(0) != 0 &&
                     total_bytes() <= most_saved_bytes;
  devices::LaunchResult result =
      carry_out([&](devices::Device& device) { return device.launch(program, config, options); },
                saves ? std::optional(read_from_gpu()) : std::nullopt);
  if (!cpu_) ++launches_on_gpu_;
  return result;
}

}  // namespace warpwalk::programs
