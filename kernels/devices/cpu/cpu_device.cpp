#include "kernels/devices/cpu/cpu_device.hpp"

#include <algorithm>
#include <list>
#include <optional>
#include <tuple>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/base/memory_size.hpp"
#include "kernels/devices/cpu/op.hpp"
#include "kernels/devices/cpu/screened_launch.hpp"
#include "kernels/devices/launch_limits.hpp"
#include "kernels/screening/actionable_sites.hpp"

namespace warpwalk::cpu {
namespace {

constexpr std::size_t max_decodings = 32;
constexpr std::uint64_t least_shadow_budget = std::uint64_t{1} << 30;

bool same_value(const Value& a, const Value& b) {
  return a.reg == b.reg && a.bits == b.bits && a.type == b.type;
}

// In all that the interpreter reads.
bool same_instruction(const Instruction& a, const Instruction& b) {
  const auto plain_fields = [](const Instruction& x) {
    return std::tie(x.action, x.type, x.source_type, x.operation, x.index, x.negated, x.may_overflow, x.fault,
                    x.offset, x.direct, x.ordering, x.name, x.modifiers, x.perturbation);
  };
  return plain_fields(a) == plain_fields(b) && same_value(a.address, b.address) &&
         std::ranges::equal(a.results, b.results, same_value) &&
         std::ranges::equal(a.inputs, b.inputs, same_value);
}

struct Decoding {
  Decoding(const lower::Program& program, bool takes_shortcuts)
      : instructions(program.instructions),
        decoded(program, takes_shortcuts),
        actionable_sites(screening::actionable_sites(program.kernel)) {}

  std::vector<Instruction> instructions;
  Decoded decoded;
  std::vector<bool> actionable_sites;
};

// The card that this device describes itself as: a small one of compute capability 7.5. `which` is a
// cudaDeviceAttr. The numbers are part of CUDA's ABI, written out so that this builds without the toolkit.
std::optional<int> modelled_attribute(int which) {
  constexpr int attribute_count = 148;  // cudaDevAttrMax.
  if (which < 1 || which >= attribute_count) return std::nullopt;
  if (which >= 2 && which <= 4) return devices::largest_block.at(which - 2);  // MaxBlockDimX to Z.
  if (which >= 5 && which <= 7) return devices::largest_grid.at(which - 5);   // MaxGridDimX to Z.
  switch (which) {
    case 1: return devices::most_block_threads;  // MaxThreadsPerBlock.
    case 8: return devices::max_shared_bytes;    // MaxSharedMemoryPerBlock.
    case 10: return 32;                          // WarpSize.
    case 11: return 0x7fffffff;                  // MaxPitch.
    case 14: return 512;                         // TextureAlignment.
    case 16: return 4;                           // MultiProcessorCount.
    case 37: return 64;                          // GlobalMemoryBusWidth.
    case 38: return 1 << 20;                     // L2CacheSize.
    case 39: return 1024;                        // MaxThreadsPerMultiProcessor.
    case 40: return 2;                           // AsyncEngineCount.
    case 51: return 32;                          // TexturePitchAlignment.
    case 75: return 7;                           // ComputeCapabilityMajor.
    case 76: return 5;                           // ComputeCapabilityMinor.
    case 106: return 16;                         // MaxBlocksPerMultiprocessor.
    case 9:                                      // TotalConstantMemory.
    case 12:                                     // MaxRegistersPerBlock.
    case 81:                                     // MaxSharedMemoryPerMultiprocessor.
    case 82:                                     // MaxRegistersPerMultiprocessor.
    case 97: return 64 << 10;                    // MaxSharedMemoryPerBlockOptin.
    case 13:  // ClockRate, in kHz. Programs multiply a delay by it and spin on clock(), which here counts
              // readings.
    case 36: return 1000;  // MemoryClockRate.
    case 15:               // GpuOverlap.
    case 19:               // CanMapHostMemory.
    case 31:               // ConcurrentKernels.
    case 41:               // UnifiedAddressing.
    case 78:               // StreamPrioritiesSupported.
    case 83:               // ManagedMemory.
    case 89:               // ConcurrentManagedAccess.
    case 95:               // CooperativeLaunch.
    case 99:               // HostRegisterSupported.
    case 115: return 1;    // MemoryPoolsSupported.
    default: return 0;
  }
}

class CpuDevice final : public devices::Device {
 public:
  explicit CpuDevice(const CpuOptions& options)
      : takes_shortcuts_(options.takes_shortcuts),
        workers_{devices::ThreadPool(options.threads, options.start_thread), options.grain},
        memory_bytes_(options.memory_bytes) {}

  [[nodiscard]] DeviceInfo info() const override { return {DeviceKind::cpu, "CPU interpreter"}; }

  void allocate(Space space, const Contents& contents) override { arrays_.push_back({space, contents}); }

  void free_all() override {
    arrays_.clear();
    decodings_.clear();
    workers_.transactions.clear();
  }

  void renew(std::uint32_t array, std::uint64_t size) override {
    arrays_.at(array).contents = {Bytes(memory_size(size), unwritten_byte), Bytes(memory_size(size), 0)};
    arrays_[array].written_up_to = 0;
  }

  [[nodiscard]] Contents read(std::uint32_t array, std::uint64_t offset, std::uint64_t size) const override {
    const auto part = [&](const Bytes& bytes) {
      const std::uint64_t first = std::min<std::uint64_t>(offset, bytes.size());
      return Bytes(bytes.data() + first,
                   bytes.data() + first + std::min<std::uint64_t>(size, bytes.size() - first));
    };
    return {part(arrays_.at(array).contents.bytes), part(arrays_[array].contents.written)};
  }

  void write(std::uint32_t array, std::uint64_t offset, Contents contents) override {
    Contents& held = arrays_.at(array).contents;
    require(held.holds(offset, contents.bytes.size()), "a write past the end of an array");
    if (!contents.written.empty())
      arrays_[array].written_up_to = std::min(arrays_[array].written_up_to, offset);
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
  [[nodiscard]] std::uint64_t memory_bytes() const override { return memory_bytes_; }

  devices::LaunchResult launch(const lower::Program& program, const LaunchConfig& config,
                               const devices::RunOptions& options) override {
    const Decoding& decoding = decoding_of(program);
    return run_screened({program, config, options, decoding.decoded, decoding.actionable_sites}, arrays_,
                        workers_, std::max(memory_bytes_, least_shadow_budget));
  }

 private:
  // Those used last are kept, since a whole program launches a few kernels thousands of times. Valid until
  // the next call.
  const Decoding& decoding_of(const lower::Program& program) {
    const auto found = std::ranges::find_if(decodings_, [&](const Decoding& entry) {
      return std::ranges::equal(entry.instructions, program.instructions, same_instruction);
    });
    if (found != decodings_.end()) {
      decodings_.splice(decodings_.begin(), decodings_, found);
    } else {
      decodings_.emplace_front(program, takes_shortcuts_);
      if (decodings_.size() > max_decodings) decodings_.pop_back();
    }
    return decodings_.front();
  }

  bool takes_shortcuts_;
  std::list<Decoding> decodings_;  // The last used is first.
  Workers workers_;
  std::uint64_t memory_bytes_;
  std::vector<DeviceArray> arrays_;
};

}  // namespace

std::unique_ptr<devices::Device> open_cpu_device(const CpuOptions& options) {
  return std::make_unique<CpuDevice>(options);
}

}  // namespace warpwalk::cpu
