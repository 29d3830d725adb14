#include "kernels/timing/calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/base/words.hpp"
#include "kernels/compiler/source/compile.hpp"
#include "kernels/devices/gpu/event.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/shapes.hpp"

namespace warpwalk::timing {
namespace {

using estimate::Card;
using estimate::Group;

// As the kernels have them.
constexpr double chain_length = 32;
constexpr unsigned wide_bytes = 16;

constexpr unsigned full_block = 1024;
constexpr unsigned usual_block = 256;

struct Microbenchmark {
  std::string kernel;
  unsigned blocks = 1;
  unsigned threads = 1;
  unsigned n = 0;
  unsigned a = 0;
  unsigned b = 0;

  [[nodiscard]] double accesses() const { return static_cast<double>(blocks) * threads * n; }
};

std::string microbenchmarks_ptx(int architecture) {
  const Files::Path path = system::disk().product("assets/cards/microbenchmarks.cu");
  return source::compile({.source = {path.filename().string(), system::disk().source(path)},
                          .folder = path.parent_path(),
                          .build = compiler::Build::optimised,
                          .architecture = architecture})
      .ptx;
}

// "RTX 4090" for "NVIDIA GeForce RTX 4090", and "A100" for "NVIDIA A100-SXM4-40GB".
std::string short_title(std::string name) {
  for (const std::string_view lead : {"NVIDIA ", "GeForce ", "Tesla "}) {
    if (name.starts_with(lead)) name.erase(0, lead.size());
  }
  const std::size_t memory = name.find("GB", 1);
  return name.substr(
      0, std::min(name.find('-'), memory == std::string::npos ? memory : name.rfind(' ', memory)));
}

class Calibration {
 public:
  Card run() {
    describe();
    const Microbenchmark waiting{.kernel = "wait_cycles", .n = 20'000'000};
    const double waited_us = microseconds(waiting);
    card_.clock_mhz = last_cycles() / waited_us;
    time_instructions();
    time_launches();
    time_latencies();
    time_caches();
    time_memory();
    time_atomics();
    return card_;
  }

 private:
  [[nodiscard]] std::uint32_t attribute(CUdevice_attribute which) const {
    return static_cast<std::uint32_t>(driver_.attribute(which));
  }

  void describe() {
    const gpu::GpuInfo& info = driver_.info();
    card_ = {.title = short_title(info.name),
             .device = info.name,
             .calibrated = true,
             .sms = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
             .origin = fmt::format("Measured by warpwalk calibrate on {}", today())};
    card_.name = words::lower_case(card_.title);
    std::erase_if(card_.name, [](char c) { return !words::is_name_character(c); });
    card_.sm = {card_.title,
                info.architecture,
                attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
                attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
                attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
                attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
                attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)};
    card_.l2_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    // The driver does not say. Every card so far keeps 28 or 32 KB beyond its largest shared memory.
    constexpr double step = 32 << 10;
    card_.l1_bytes = std::round((card_.sm.shared_bytes + step) / step) * step;
    data_.fill(0);
  }

  void launch(const Microbenchmark& benchmark) const {
    Microbenchmark own = benchmark;
    CUdeviceptr data = data_.address();
    CUdeviceptr cycles = cycles_.address();
    std::array<void*, 5> parameters{&data, &cycles, &own.n, &own.a, &own.b};
    driver_.launch(module_.function(own.kernel), {{own.blocks}, {own.threads}}, 0, parameters.data());
  }

  // `before` keeps the GPU busy while the launches are queued.
  double microseconds(const Microbenchmark& benchmark, const std::function<void()>& before,
                      int launches) const {
    return summarise(take_samples(
                         [&] {
                           before();
                           start_.record();
                           for (int k = 0; k < launches; ++k) launch(benchmark);
                           end_.record();
                           end_.wait();
                           return end_.milliseconds_since(start_);
                         },
                         {.warm_up_ms = 10, .sampling_ms = 20}))
               .median_ms *
           1000;
  }

  [[nodiscard]] double microseconds(const Microbenchmark& benchmark, int launches = 1) const {
    return microseconds(benchmark, [&] { launch({.kernel = "wait_cycles", .n = 400'000}); }, launches);
  }

  // As `time` measures a kernel.
  [[nodiscard]] double cold_microseconds(const Microbenchmark& benchmark) const {
    return microseconds(benchmark, [&] { cache_filler_.fill(0); }, 1);
  }

  [[nodiscard]] double last_cycles() const { return static_cast<double>(cycles_.read<std::int64_t>(1)[0]); }

  // For each instruction of each warp.
  [[nodiscard]] double cycles_each(const Microbenchmark& benchmark) const {
    launch(benchmark);
    launch(benchmark);
    return last_cycles() / (benchmark.accesses() / warp_size * chain_length);
  }

  [[nodiscard]] double per_ns(const Microbenchmark& benchmark) const {
    return benchmark.accesses() / (microseconds(benchmark) - card_.launch_us) / 1000;
  }

  // The whole card, with each thread making `n` accesses to the first `items`.
  [[nodiscard]] Microbenchmark everywhere(std::string kernel, unsigned n, unsigned items) const {
    return {std::move(kernel), card_.sms * card_.sm.threads / usual_block, usual_block, n, items, 1};
  }

  void time_instructions() {
    for (std::size_t k = 0; k < estimate::group_names.size(); ++k) {
      Microbenchmark chain{std::string(estimate::group_names.at(k)), 1, warp_size, 100, 7, 1};
      const double latency = cycles_each(chain);
      chain.threads = full_block;
      // Rounding takes out the loop's own few instructions.
      card_.groups.at(k) = {std::round(latency),
                            std::max(std::round(cycles_each(chain) * estimate::schedulers_per_sm), 1.0)};
    }
    // Its loop also counts and compares.
    double& branch = card_.groups.at(static_cast<std::size_t>(Group::branch)).latency;
    branch = std::max(branch - (2 * card_[Group::logic].latency), 1.0);
  }

  void time_launches() {
    constexpr int in_a_row = 20;
    card_.launch_us = cold_microseconds({"nothing"});
    card_.next_launch_us = (microseconds({"nothing"}, in_a_row + 1) - microseconds({"nothing"})) / in_a_row;
    card_.block_ns = warp_size / per_ns({"nothing", 1U << 18, warp_size, 1});
    constexpr unsigned waves = 100;
    Microbenchmark waiting = everywhere("wait_cycles", 8000, 0);
    waiting.blocks *= waves;
    const double lifetime = (microseconds(waiting) - card_.launch_us) / waves * card_.clock_mhz;
    card_.block_gap_cycles = std::max(lifetime - last_cycles(), 1.0);
  }

  void time_latencies() {
    constexpr unsigned links = 512;
    const auto latency = [&](unsigned lines, bool is_cold) {
      launch({"link_lines", (lines / usual_block) + 1, usual_block, 0, lines});
      const Microbenchmark chase{"follow_links", 1, 1, links, 0, is_cold ? 0 : lines};
      launch(chase);
      if (is_cold) cache_filler_.fill(0);
      launch(chase);
      return (last_cycles() / links) - card_[Group::multiply].latency;
    };
    card_.l1_cycles = latency(64, false);
    card_.l2_cycles = latency(8192, false);
    card_.memory_cycles = latency(1U << 19, true);
  }

  void time_caches() {
    // A stride of 33 words has no bank conflicts.
    card_.l1_line_cycles = cycles_each({"read_lines", 1, full_block, 50, 33}) / warp_size;
    const unsigned in_l2 = std::bit_floor(static_cast<unsigned>(card_.l2_bytes / 3));
    card_.sm_read_gb_per_s = wide_bytes * per_ns({"read_wide", 1, full_block, 1024, 1U << 16});
    card_.sm_write_gb_per_s = wide_bytes * per_ns({"write_wide", 1, full_block, 1024, 1U << 16});
    card_.l2_read_gb_per_s = wide_bytes * per_ns(everywhere("read_wide", 256, in_l2 / wide_bytes));
    card_.l2_write_gb_per_s = wide_bytes * per_ns(everywhere("write_wide", 256, in_l2 / wide_bytes));
    card_.l2_reads_per_ns = per_ns(everywhere("read_scattered", 64, in_l2 / 4));
    card_.l2_writes_per_ns = per_ns(everywhere("write_scattered", 64, in_l2 / 4));
    card_.atomics_per_ns = per_ns(everywhere("atomics_scattered", 64, in_l2 / 4));
  }

  // A bandwidth is the slope between two sizes.
  void time_memory() {
    const auto bytes = static_cast<unsigned>(data_.size());
    const unsigned items = bytes / wide_bytes;
    const auto read_ns = [&](unsigned count) {
      return 1000 * cold_microseconds({"read_wide", count / 4 / usual_block, usual_block, 4, count});
    };
    const auto copy_ns = [&](unsigned count) {
      return 1000 * cold_microseconds({"copy_wide", count / usual_block, usual_block, 0, count});
    };
    const double whole_ns = read_ns(items);
    card_.read_gb_per_s = bytes / 2.0 / (whole_ns - read_ns(items / 2));
    card_.copy_gb_per_s = bytes / 2.0 / (copy_ns(items / 2) - copy_ns(items / 4));
    card_.dirty_bytes = std::clamp(((whole_ns - read_ns(4 * usual_block)) * card_.read_gb_per_s) - bytes, 1.0,
                                   card_.l2_bytes);
    card_.scattered_reads_per_ns = per_ns(everywhere("read_scattered", 64, bytes / 4));
    // Of random reads in twice the cache's size, the share that hits tells how much it keeps.
    const unsigned table = std::min(std::bit_ceil(static_cast<unsigned>(2 * card_.l2_bytes)), bytes / 2);
    const double ratio = card_.scattered_reads_per_ns / per_ns(everywhere("read_scattered", 64, table / 4));
    card_.l2_kept_bytes =
        std::clamp((1 - ratio) / ((1.0 / table) - (ratio / bytes)), card_.l2_bytes / 4, card_.l2_bytes);
    card_.scattered_writes_per_ns = per_ns(everywhere("write_scattered", 64, bytes / 4));
  }

  void time_atomics() {
    card_.float_atomic_ns = 1 / per_ns(everywhere("atomics_in_a_row", 2, 1));
    card_.int_atomic_ns = 1 / per_ns(everywhere("int_atomics_in_a_row", 2, 1));
    card_.shared_atomic_cycles = cycles_each({"shared_int_atomics", 1, full_block, 10, 1, 3}) / warp_size;
    card_.shared_swap_cycles = cycles_each({"shared_float_atomics", 1, full_block, 2, 1, 3}) / warp_size;
    card_.shared_swap_latency = cycles_each({"shared_float_atomics", 1, warp_size, 10, warp_size, 3});
  }

  gpu::Driver driver_;
  gpu::Module module_{driver_, microbenchmarks_ptx(driver_.info().architecture)};
  gpu::Memory data_{driver_,
                    std::min<std::size_t>(std::bit_floor(driver_.info().memory_bytes / 4), 1U << 30)};
  gpu::Memory cycles_{driver_, 2 * sizeof(std::int64_t)};
  gpu::Memory cache_filler_{driver_, driver_.cache_filler_bytes(2)};
  gpu::Event start_{driver_};
  gpu::Event end_{driver_};
  Card card_;
};

}  // namespace

estimate::Card calibrate() { return Calibration().run(); }

}  // namespace warpwalk::timing
