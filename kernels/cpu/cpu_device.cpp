#include "kernels/cpu/cpu_device.hpp"

#include <algorithm>

#include "kernels/base/cores.hpp"
#include "kernels/base/error.hpp"
#include "kernels/cpu/decode_cache.hpp"
#include "kernels/cpu/modelled_card.hpp"
#include "kernels/cpu/scheduler.hpp"
#include "kernels/device/launch_setup.hpp"
#include "kernels/device/print_format.hpp"

namespace warpwalk {
namespace cpu {
namespace {

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(const CpuTuning& tuning)
      : decodings_(tuning.takes_shortcuts),
        team_{Crew(tuning.threads != 0 ? tuning.threads : thread_count()), tuning.grain} {}

  [[nodiscard]] DeviceInfo info() const override { return {DeviceKind::cpu, "CPU interpreter"}; }

  void allocate(Space space, const Contents& contents) override { arrays_.push_back({space, contents}); }

  void free_all() override {
    arrays_.clear();
    decodings_.clear();
    team_.drafts.clear();
  }

  void renew(std::uint32_t array, std::uint64_t size) override {
    arrays_.at(array).contents = {Bytes(size, unwritten_byte), Bytes(size, 0)};
  }

  [[nodiscard]] Contents read(std::uint32_t array, std::uint64_t offset, std::uint64_t size) const override {
    const auto part = [&](const Bytes& bytes) {
      const std::uint64_t first = std::min<std::uint64_t>(offset, bytes.size());
      return Bytes(bytes.data() + first, bytes.data() + first + std::min(size, bytes.size() - first));
    };
    return {part(arrays_.at(array).contents.bytes), part(arrays_[array].contents.written)};
  }

  void write(std::uint32_t array, std::uint64_t offset, Contents contents) override {
    Contents& held = arrays_.at(array).contents;
    require(held.holds(offset, contents.bytes.size()), "a write past the end of an array");
    if (contents.bytes.size() == held.bytes.size()) {
      held = std::move(contents);
      return;
    }
    std::ranges::copy(contents.bytes, held.bytes.data() + offset);
    if (!contents.written.empty()) {
      held.written.resize(held.bytes.size(), 1);
      std::ranges::copy(contents.written, held.written.data() + offset);
    } else if (!held.written.empty()) {
      std::fill_n(held.written.data() + offset, contents.bytes.size(), 1);
    }
  }

  [[nodiscard]] std::optional<int> attribute(int which) const override { return modelled_attribute(which); }
  [[nodiscard]] std::uint64_t memory_bytes() const override { return modelled_memory_bytes(); }

  LaunchResult launch(const lower::Program& program, const LaunchConfig& config,
                      const RunOptions& options) override {
    const Decoded& decoded = decodings_.of(program);
    LaunchState state{program,
                      config,
                      options,
                      decoded,
                      arrays_,
                      pack_arguments(program, config),
                      own_regions(program, config)};
    for (const DeviceArray& array : arrays_) {
      state.regions.push_back(
          {.size = array.contents.bytes.size(), .space = static_cast<lower::RegionSpace>(array.space)});
    }
    run_blocks(state, team_);
    Yield& yield = state.yield;
    LaunchResult result{
        .blocks = std::move(yield.blocks), .printed = std::move(yield.printed), .stopped = yield.stopped};
    for (const auto& [where, fault] : yield.faults) result.faults.push_back(fault);
    if (yield.printed_bytes > print_budget) result.notices.emplace_back(print_budget_notice);
    return result;
  }

 private:
  DecodeCache decodings_;
  Team team_;
  std::vector<DeviceArray> arrays_;
};

}  // namespace
}  // namespace cpu

std::unique_ptr<Device> open_cpu_device(const CpuTuning& tuning) {
  return std::make_unique<cpu::CpuDevice>(tuning);
}

}  // namespace warpwalk
