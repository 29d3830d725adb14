// A GPU, until it gives out. Its memory then moves to the CPU device, which carries on from the same command.
// This is for whole programs, whose host code cannot be run again.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/devices/device.hpp"

namespace warpwalk::programs {

// A command throws InputError, which says what to run, if the memory cannot be moved.
class FallbackDevice final : public devices::Device {
 public:
  // `on_fallback` is told why the GPU gave out. Without one there is no fallback, and GpuUnable is thrown.
  FallbackDevice(devices::Device& gpu, std::function<void(const Message&)> on_fallback,
                 std::function<std::unique_ptr<devices::Device>()> open_cpu)
      : gpu_(gpu), on_fallback_(std::move(on_fallback)), open_cpu_(std::move(open_cpu)) {}

  [[nodiscard]] DeviceInfo info() const override { return current().info(); }
  void allocate(Space space, const Contents& contents) override;
  void free_all() override;
  void renew(std::uint32_t array, std::uint64_t size) override;
  [[nodiscard]] Contents read(std::uint32_t array, std::uint64_t offset, std::uint64_t size) const override;
  void write(std::uint32_t array, std::uint64_t offset, Contents contents) override;
  // Never the CPU device's, once it has taken over: the program has sized its launches by them.
  [[nodiscard]] std::optional<int> attribute(int which) const override {
    const auto given = attributes_.find(which);
    return given != attributes_.end() ? given->second : gpu_.attribute(which);
  }
  [[nodiscard]] std::uint64_t memory_bytes() const override { return current().memory_bytes(); }
  devices::LaunchResult launch(const lower::Program& program, const LaunchConfig& config,
                               const devices::RunOptions& options) override;

  // These take the place of the device's own.
  void set_attributes(std::map<int, int> attributes) { attributes_ = std::move(attributes); }

  // For a launch that the caller knows the GPU cannot make.
  void leave_gpu(const Cause& why) { move_to_cpu(why, std::nullopt); }

  [[nodiscard]] bool has_left_gpu() const { return cpu_ != nullptr; }
  [[nodiscard]] std::uint64_t launches_on_gpu() const { return launches_on_gpu_; }

 private:
  struct Shape {
    Space space = Space::global;
    std::uint64_t size = 0;
  };
  using AllContents = std::vector<Contents>;

  [[nodiscard]] devices::Device& current() const { return cpu_ ? *cpu_ : gpu_; }
  [[nodiscard]] std::uint64_t total_bytes() const;
  [[nodiscard]] AllContents read_from_gpu() const;

  template <typename Command>
  auto carry_out(const Command& command, std::optional<AllContents> saved = std::nullopt);
  void move_to_cpu(const Cause& why, std::optional<AllContents> saved);

  devices::Device& gpu_;
  std::function<void(const Message&)> on_fallback_;
  std::function<std::unique_ptr<devices::Device>()> open_cpu_;
  std::unique_ptr<devices::Device> cpu_;
  std::vector<Shape> arrays_;
  std::map<int, int> attributes_;
  std::uint64_t launches_on_gpu_ = 0;
};

}  // namespace warpwalk::programs
