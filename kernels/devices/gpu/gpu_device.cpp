#include "kernels/devices/gpu/gpu_device.hpp"

#include <fmt/format.h>

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/devices/gpu/driver.hpp"
#include "kernels/devices/gpu/probe_resources.hpp"
#include "kernels/devices/gpu/probed_launch.hpp"
#include "kernels/devices/gpu/probed_ptx.hpp"
#include "kernels/devices/gpu/streamed_screening.hpp"
#include "kernels/devices/gpu_unable.hpp"
#include "kernels/devices/kept_blocks.hpp"
#include "kernels/devices/launch_setup.hpp"
#include "kernels/devices/second_opinion.hpp"
#include "kernels/system/cores.hpp"
#include "kernels/trace/conflicts.hpp"
#include "messages/devices.hpp"

namespace warpwalk::gpu {
namespace {

constexpr std::size_t modules_kept = 64;

// A loop that streams its records is slow to reach the step limit, so at first it gets only this long.
constexpr std::uint64_t first_patience_ns = 1'000'000'000;

// For a caller that is watching, a longer launch keeps what it recorded rather than run again.
constexpr std::chrono::seconds longest_repeated{2};

struct DeviceArray {
  Space space;
  Memory bytes;
  Memory written;
  std::optional<Bytes>
      known_written{};  // A copy for the screening, until it changes. Empty if all bytes are.
};

// Copies of everything that a launch may change, for trying it again.
class Backup {
 public:
  Backup(const Driver& driver, const std::vector<DeviceArray>& arrays) {
    for (const DeviceArray& array : arrays) {
      for (const Memory* memory : {&array.bytes, &array.written}) {
        copies_.emplace_back(memory, Memory(driver, memory->size())).second.copy_from(*memory);
      }
    }
  }

  // Call it before each run.
  void restore() {
    if (!std::exchange(has_run_, true)) return;
    for (const auto& [original, copy] : copies_) original->copy_from(copy);
  }

  [[nodiscard]] Contents contents(std::size_t array) const {
    const Memory& bytes = copies_.at(2 * array).second;
    const Memory& written = copies_.at((2 * array) + 1).second;
    return {bytes.read(bytes.size()), written.read(written.size())};
  }

 private:
  std::vector<std::pair<const Memory*, Memory>> copies_;
  bool has_run_ = false;
};

// A GPU does not say in which order plain accesses took effect, and its caches may give values that no order
// explains. So a launch in which they conflict is run again, with those accesses queueing as volatile ones
// do. Each call of `run` must start from the same memory. The result is that of the last.
devices::LaunchResult run_with_order_of_conflicts(
    const lower::Program& program, const LaunchConfig& config,
    const std::function<devices::LaunchResult(const lower::Program&)>& run) {
  const std::vector<Array> arrays = devices::launch_arrays(program, config);
  devices::LaunchResult result = run(program);
  std::optional<lower::Program> queued;
  // Another order can take threads to accesses that the run before did not make.
  while (!result.stopped) {
    const std::vector<bool> conflicts =
        find_conflicting_sites((queued ? *queued : program).kernel, config, arrays, result.blocks);
    if (conflicts.empty()) return result;
    if (!queued) queued = program;
    for (std::size_t site = 0; site < conflicts.size(); ++site) {
      if (conflicts[site])
        queued->kernel.sites[site].ordering = queued->instructions[site].ordering = Ordering::is_volatile;
    }
    result = run(*queued);
  }
  if (!queued) return result;
  // The queues must not make a kernel that ends look endless.
  result = run(program);
  result.notices.push_back(fmt::format(
      "Recording the order of the conflicting accesses in {} took too long, so its steps do not follow it.",
      program.kernel.name));
  return result;
}

class GpuDevice final : public devices::Device {
 public:
  [[nodiscard]] DeviceInfo info() const override { return {DeviceKind::gpu, driver_.info().name}; }

  void allocate(Space space, const Contents& contents) override {
    driver_.make_current();
    arrays_.push_back({space, {driver_, contents.bytes}, {driver_, contents.written}});
  }

  void free_all() override {
    driver_.make_current();
    arrays_.clear();
    allowances_.clear();
  }

  void renew(std::uint32_t array, std::uint64_t size) override {
    driver_.make_current();
    DeviceArray& memory = arrays_.at(array);
    memory.known_written.reset();
    memory.bytes = Memory(driver_, size);
    memory.bytes.fill(unwritten_byte);
    memory.written = cleared(driver_, size);
  }

  [[nodiscard]] Contents read(std::uint32_t array, std::uint64_t offset, std::uint64_t size) const override {
    driver_.make_current();
    return {arrays_.at(array).bytes.read_part(offset, size), arrays_[array].written.read_part(offset, size)};
  }

  void write(std::uint32_t array, std::uint64_t offset, Contents contents) override {
    driver_.make_current();
    DeviceArray& memory = arrays_.at(array);
    if (!contents.written.empty() || memory.known_written != Bytes()) memory.known_written.reset();
    memory.bytes.write_part(offset, contents.bytes);
    if (!contents.written.empty()) {
      if (memory.written.size() == 0) {
        memory.written = Memory(driver_, memory.bytes.size());
        memory.written.fill(1);
      }
      memory.written.write_part(offset, contents.written);
    } else if (contents.bytes.size() == memory.bytes.size()) {
      memory.written = Memory(driver_, 0);
    } else if (memory.written.size() != 0) {
      memory.written.fill_part(offset, contents.bytes.size(), 1);
    }
  }

  [[nodiscard]] std::optional<int> attribute(int which) const override {
    return driver_.find_attribute(static_cast<CUdevice_attribute>(which));
  }

  [[nodiscard]] std::uint64_t memory_bytes() const override { return driver_.info().memory_bytes; }

  devices::LaunchResult launch(const lower::Program& program, const LaunchConfig& config,
                               const devices::RunOptions& options) override {
    driver_.make_current();
    Backup backup(driver_, arrays_);
    try {
      const Memory regions = region_table(program, config);
      const std::shared_ptr<const Module> module = module_for(program, config);
      const LoadedLaunch loaded{driver_, program, config, options, *module, regions};
      devices::LaunchResult result = screen_and_record(loaded, backup);
      forget_written(program, result.screening);
      if (result.stopped && ran_out_of_time_ && !is_endless_on_cpu(loaded, backup))
        devices::mark_as_only_long(result.faults);
      return result;
    } catch (const devices::GpuUnable&) {
      // So that another device can make the launch. After a failure that ends the context, this throws too.
      backup.restore();
      throw;
    }
  }

 private:
  [[nodiscard]] bool is_endless_on_cpu(const LoadedLaunch& launch, const Backup& backup) const {
    std::uint64_t bytes = 0;
    for (const DeviceArray& array : arrays_) bytes += array.bytes.size();
    if (bytes > system::memory_share()) return false;
    const std::unique_ptr<devices::Device> device = cpu::open_cpu_device();
    for (std::size_t k = 0; k < arrays_.size(); ++k) device->allocate(arrays_[k].space, backup.contents(k));
    return is_found_endless(*device, launch.program, launch.config, launch.options);
  }

  // The run that is recorded comes last, so that memory is left as its records say.
  devices::LaunchResult screen_and_record(const LoadedLaunch& launch, Backup& backup) {
    if (!launch.options.screens || !screening::LaunchScreen::can_screen(launch.config))
      return record(launch, backup, nullptr);
    if (!ring_) ring_.emplace(driver_);
    const ScreeningJob job{launch, global_arrays(),        *ring_,
                           pool_,  system::memory_share(), [&] { backup.restore(); }};
    std::optional<Screened> screened = screen_launch(job, first_patience_ns);
    if (!screened) {
      devices::LaunchResult result = record(launch, backup, nullptr);
      if (result.stopped || (launch.options.goes_on && !launch.options.goes_on(1))) return result;
      screened = screen_launch(job, longest_patience_ns);
    }
    devices::LaunchResult result = record(launch, backup, screened ? &*screened : nullptr);
    if (!screened || result.stopped) return result;
    if (!has_every_record(result.blocks, launch.config)) {
      devices::keep_a_sample(result.blocks, screened->wanted, launch.options.record_budget);
    } else if (!launch.options.may_be_left_out &&
               screening::may_depend_on_order(launch.program.kernel, screened->screening)) {
      // A loop that polls went round another number of times, so the costs are left to the records.
      screened->screening.give_up(SuspectKind::cost);
    }
    result.screening = std::move(screened->screening);
    return result;
  }

  std::vector<screening::GlobalArray> global_arrays() {
    std::vector<screening::GlobalArray> described;
    described.reserve(arrays_.size());
    for (DeviceArray& array : arrays_) {
      if (!array.known_written) {
        array.known_written = array.written.read(array.written.size());
        if (std::ranges::find(*array.known_written, 0) == array.known_written->end())
          array.known_written = Bytes();
      }
      described.push_back({array.space, *array.known_written});
    }
    return described;
  }

  // Of the arrays that a launch may have written.
  void forget_written(const lower::Program& program, const std::optional<Screening>& found) {
    const bool has_run_alike = found && !screening::may_depend_on_order(program.kernel, *found);
    for (std::uint32_t k = 0; k < arrays_.size(); ++k) {
      const auto writes_it = [&](const SiteTotal& total) {
        return total.region == first_device_region + k &&
               program.kernel.sites[total.site].kind != SiteKind::load;
      };
      if (arrays_[k].known_written != Bytes() &&
          (!has_run_alike || std::ranges::any_of(found->totals, writes_it)))
        arrays_[k].known_written.reset();
    }
  }

  devices::LaunchResult record(const LoadedLaunch& launch, Backup& backup, const Screened* screened) {
    if (screened != nullptr && !screened->may_have_conflicts)
      return run_until_it_fits(launch, backup, screened);
    return run_with_order_of_conflicts(launch.program, launch.config, [&](const lower::Program& version) {
      const std::shared_ptr<const Module> module = module_for(version, launch.config);
      return run_until_it_fits({driver_, version, launch.config, launch.options, *module, launch.regions},
                               backup, screened);
    });
  }

  devices::LaunchResult run_until_it_fits(const LoadedLaunch& launch, Backup& backup,
                                          const Screened* screened) {
    const lower::Program& program = launch.program;
    const LaunchConfig& config = launch.config;
    const devices::RunOptions& options = launch.options;
    const RecordBudget guess = screened != nullptr
                                   ? sample_record_budget(config, options, screened->streamed_bytes)
                                   : guess_record_budget(config, options);
    // A launch that is repeated starts from what fitted the last time.
    RecordBudget& fitting = allowances_
                                .try_emplace({&launch.module, config.grid.count(), config.warps_per_block(),
                                              options.record_budget, guess.first_blocks},
                                             guess)
                                .first->second;
    for (RetryPolicy retries(fitting, options.record_budget);;) {
      fitting = retries.record_budget();
      backup.restore();
      ProbedLaunch probed(launch);
      const auto start = std::chrono::steady_clock::now();
      probed.record(fitting,
                    screened != nullptr ? std::span(screened->wanted) : std::span<const std::uint64_t>());
      const bool is_long = options.goes_on && std::chrono::steady_clock::now() - start > longest_repeated;
      // Recorded atomics queue, which can make a sound kernel too slow.
      if (probed.ran_out_of_time() && options.goes_on && program.has(lower::Action::atomic) &&
          retries.shorten_queues())
        continue;
      // A launch that was stopped keeps only its beginning anyway.
      if (probed.overflowed() && !probed.stopped() && !is_long && retries.make_room()) continue;
      ran_out_of_time_ = probed.ran_out_of_time();
      devices::LaunchResult result = probed.result();
      if (const auto notice = retries.notice(program.kernel.name, result.blocks.size()))
        result.notices.push_back(*notice);
      return result;
    }
  }

  // Blocks meet by atomics, and only a grid that fits on the card at once can count on meeting.
  [[nodiscard]] std::uint32_t registers_for(const lower::Program& program, const LaunchConfig& config) const {
    const auto fits_with = [&](std::uint64_t registers) {
      const std::uint64_t warps =
          driver_.attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR) / registers / warp_size;
      return config.grid.count() <=
             warps / config.warps_per_block() * driver_.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    };
    const bool needs_room = program.has(lower::Action::atomic) && !fits_with(registers_for_any_block) &&
                            fits_with(registers_at_full_occupancy);
    return needs_room ? registers_at_full_occupancy : registers_for_any_block;
  }

  std::shared_ptr<const Module> module_for(const lower::Program& program, const LaunchConfig& config) {
    const std::uint32_t max_registers = registers_for(program, config);
    const int needed = std::stoi(program.ptx_target.substr(program.ptx_target.find('_') + 1));
    if (needed > driver_.info().architecture) {
      throw devices::GpuUnable(
          msg::kernel_needs_newer_gpu(program.kernel.name, needed / 10, needed % 10, driver_.info().name));
    }
    if (probes_.empty()) probes_ = compile_probes();
    // The comment keeps its two builds apart.
    std::string ptx = probed_ptx(program, probes_) + fmt::format("\n// {} registers\n", max_registers);
    for (const auto& [text, module] : modules_) {
      if (text == ptx) return module;
    }
    if (modules_.size() == modules_kept) modules_.pop_front();
    auto module = std::make_shared<const Module>(driver_, ptx, max_registers);
    return modules_.emplace_back(std::move(ptx), std::move(module)).second;
  }

  [[nodiscard]] Memory region_table(const lower::Program& program, const LaunchConfig& config) const {
    std::vector<lower::Region> regions = devices::own_regions(program, config);
    for (const DeviceArray& array : arrays_) {
      regions.push_back({array.bytes.size(), array.bytes.address(), array.written.address(),
                         static_cast<lower::RegionSpace>(array.space)});
    }
    return {driver_, regions.data(), regions.size() * sizeof(lower::Region)};
  }

  Driver driver_{Driver::Use::trace};
  std::optional<RecordRing> ring_;
  devices::ThreadPool pool_{system::thread_count(), system::start_thread};
  std::string probes_;
  std::deque<std::pair<std::string, std::shared_ptr<const Module>>> modules_;
  std::vector<DeviceArray> arrays_;
  std::map<std::tuple<const Module*, std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t>,
           RecordBudget>
      allowances_;
  bool ran_out_of_time_ = false;  // In the last run that was recorded.
};

}  // namespace

std::unique_ptr<devices::Device> open_gpu_device() { return std::make_unique<GpuDevice>(); }

}  // namespace warpwalk::gpu
