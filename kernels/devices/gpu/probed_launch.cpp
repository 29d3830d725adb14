#include "kernels/devices/gpu/probed_launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <functional>
#include <numeric>
#include <set>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/compiler/lower/program.hpp"
#include "kernels/devices/gpu/probe_resources.hpp"
#include "kernels/devices/gpu/probed_ptx.hpp"
#include "kernels/devices/gpu/stream.hpp"
#include "kernels/devices/gpu_unable.hpp"
#include "kernels/devices/launch_setup.hpp"
#include "kernels/devices/print_format.hpp"
#include "messages/devices.hpp"

namespace warpwalk::gpu {
namespace {

// Iterations can be slow where thousands of threads contend, so the step limit alone could take hours to
// reach.
constexpr std::uint64_t least_time_limit_ns = 10'000'000'000;
constexpr std::uint64_t time_limit_ns_per_iteration = 2'000;

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto between_looks = 200ms;
constexpr auto between_looks_for_chunks = 100us;

// False if it is still running by then.
bool ends_before(const Driver& driver, Clock::time_point deadline) {
  for (auto pause = 10us; driver.cuStreamQuery(nullptr) == CUDA_ERROR_NOT_READY; pause += pause / 4) {
    if (Clock::now() >= deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

static_assert(sizeof(PrintHeader) == devices::print_overhead);
static_assert(static_cast<int>(FaultKind::outside_mask) == 2 &&
                  static_cast<int>(FaultKind::step_limit) == 4 &&
                  static_cast<int>(FaultKind::deadlock) == 5 && static_cast<int>(FaultKind::overflow) == 6 &&
                  static_cast<int>(FaultKind::unset_variable) == 7,
              "probes.cu and rules.hpp repeat these");

// `reports` are of the blocks that `indices` names. Those that never began are left out.
std::vector<RecordedBlock> read_blocks(const lower::Program& program, const LaunchConfig& config,
                                       std::span<const std::uint64_t> indices,
                                       std::span<const BlockReport> reports, Words records, bool complete) {
  const std::uint32_t warps = config.warps_per_block();
  std::vector<std::vector<Bytes>> streams(reports.size(), std::vector<Bytes>(warps));
  Record record;
  while (!records.empty()) {
    const RecordHeader header = header_of(records);
    read_record(program, records, record);
    append_record(streams.at(header.warp / warps)[header.warp % warps], record);
    records = records.subspan(length_of(header));
  }

  std::uint64_t earliest = ~std::uint64_t{0};
  for (const BlockReport& report : reports) {
    if (report.started != 0) earliest = std::min(earliest, report.start_ns);
  }
  std::vector<RecordedBlock> blocks;
  for (std::size_t k = 0; k < reports.size(); ++k) {
    const BlockReport& report = reports[k];
    if (report.started == 0) continue;
    for (Bytes& stream : streams[k]) stream.shrink_to_fit();
    blocks.push_back({.index = indices[k],
                      .warps = std::move(streams[k]),
                      .complete = complete,
                      .multiprocessor = report.multiprocessor,
                      .start_ns = report.start_ns - earliest,
                      .end_ns = std::max(report.end_ns, report.start_ns) - earliest});
  }
  return blocks;
}

std::vector<Fault> read_faults(const LaunchConfig& config, std::span<const FaultTally> tallies) {
  std::vector<Fault> faults;
  for (std::size_t k = 0; k < tallies.size(); ++k) {
    const FaultTally& tally = tallies[k];
    if (tally.count == 0) continue;
    const std::uint64_t thread = ~tally.lowest_thread;
    faults.push_back({static_cast<FaultKind>(tally.kind), static_cast<std::uint32_t>(k / tallies_per_site),
                      tally.count, thread / config.block.count(),
                      static_cast<std::uint32_t>(thread % config.block.count()), tally.detail});
  }
  return faults;
}

std::vector<Printed> read_prints(std::span<const std::uint8_t> buffer) {
  std::vector<Printed> printed;
  for (PrintHeader header{}; buffer.size() >= sizeof header;
       buffer = buffer.subspan(sizeof header + header.length)) {
    std::memcpy(&header, buffer.data(), sizeof header);
    if (header.present == 0) break;
    require(header.length <= buffer.size() - sizeof header, "the print buffer ends within an entry");
    printed.push_back({header.block, header.thread, header.site,
                       devices::format_print(buffer.subspan(sizeof header, header.length))});
  }
  return printed;
}

}  // namespace

Memory cleared(const Driver& driver, std::size_t size) {
  Memory memory(driver, size);
  memory.fill(0);
  return memory;
}

ProbedLaunch::ProbedLaunch(const LoadedLaunch& launch)
    : launch_(launch),
      control_memory_(cleared(driver_, sizeof(Control))),
      faults_(cleared(driver_, program_.instructions.size() * tallies_per_site * sizeof(FaultTally))),
      ticket_locks_(cleared(driver_, ticket_lock_count * sizeof(TicketLock))),
      prints_(cleared(driver_, program_.has(lower::Action::print) ? devices::print_budget : 0)) {}

void ProbedLaunch::record(RecordBudget budget, std::span<const std::uint64_t> wanted) {
  std::set<std::uint64_t> later(wanted.begin(), wanted.end());
  later.insert(config_.grid.count() - 1);
  recorded_blocks_.resize(budget.first_blocks);
  std::iota(recorded_blocks_.begin(), recorded_blocks_.end(), 0);
  recorded_blocks_.insert(recorded_blocks_.end(), later.lower_bound(budget.first_blocks), later.end());
  const std::span listed = std::span(recorded_blocks_).subspan(budget.first_blocks);
  const Memory list(driver_, listed.data(), listed.size_bytes());
  reports_ = cleared(driver_, recorded_blocks_.size() * sizeof(BlockReport));
  records_ = Memory(driver_, budget.buffer_bytes);
  start({.reports = reports_.address(),
         .records = records_.address(),
         .later_blocks = list.address(),
         .record_capacity = capacity(),
         .first_blocks = budget.first_blocks,
         .time_limit_ns =
             std::max(least_time_limit_ns, launch_.options.step_limit * time_limit_ns_per_iteration),
         .later_block_count = static_cast<unsigned>(listed.size())});
  watch({});
}

void ProbedLaunch::stream(const Streaming& streaming) {
  streaming.ring.rewind();
  const auto drain = [&](bool has_ended) {
    if (stopped() || is_refused_) return false;
    const Words records = streaming.ring.drain(control_, control_memory_.address(), has_ended);
    if (records.empty()) return false;
    is_refused_ = !streaming.take(records);
    return true;
  };
  start({.records = streaming.ring.address(),
         .time_limit_ns = streaming.patience_ns,
         .streaming = streaming.in_turn ? streamed_in_turn : streamed});
  watch([&] { return drain(false); });
  while (drain(true)) continue;
  if (is_refused_) control_.stop = 1;
}

// Follows the launch from beside it until it ends, and stops it when asked to. `drain` is false if it found
// nothing to do.
void ProbedLaunch::watch(const std::function<bool()>& drain) {
  const std::function<bool(double)>& goes_on = launch_.options.goes_on;
  const Clock::duration pause = drain ? between_looks_for_chunks : between_looks;
  if ((goes_on || drain) && !ends_before(driver_, Clock::now() + pause)) {
    const Stream beside(driver_);
    const auto stop = [&] {
      const unsigned yes = 1;
      beside.copy_in(control_memory_.address() + offsetof(Control, stop), &yes, sizeof yes);
    };
    try {
      Clock::time_point next_question = Clock::now() + between_looks - pause;
      do {
        beside.copy_out(&control_, control_memory_.address(), sizeof control_);
        if (goes_on && Clock::now() >= next_question) {
          next_question = Clock::now() + between_looks;
          is_refused_ = is_refused_ || !goes_on(static_cast<double>(control_.blocks_done) /
                                                static_cast<double>(config_.grid.count()));
        }
        if (is_refused_) stop();
      } while ((drain && drain()) || !ends_before(driver_, Clock::now() + pause));
    } catch (...) {
      stop();  // Or it would wait for room in the ring.
      driver_.wait();
      throw;
    }
  }
  driver_.wait();
  control_memory_.read(&control_, sizeof control_);
}

void ProbedLaunch::start(ProbeSettings settings) {
  settings.control = control_memory_.address();
  settings.regions = launch_.regions.address();
  settings.faults = faults_.address();
  settings.ticket_locks = ticket_locks_.address();
  settings.prints = prints_.address();
  settings.print_capacity = static_cast<unsigned>(prints_.size());
  settings.own_regions = static_cast<unsigned>(program_.arrays.size());
  settings.region_count = static_cast<unsigned>(launch_.regions.size() / sizeof(lower::Region));
  settings.step_limit = launch_.options.step_limit;
  settings.may_pass_step_limit = launch_.options.may_pass_step_limit ? 1U : 0U;
  settings.guard_bytes = guard_bytes(config_.warps_per_block());
  settings.shared_bytes = program_.static_shared_bytes + config_.shared_bytes;
  settings.dynamic_bytes = config_.shared_bytes;
  settings.unwritten_byte = unwritten_byte;
  time_limit_ns_ = settings.time_limit_ns;
  const Module& module = launch_.module;
  const std::optional<DeviceSpan> place = module.variable(probe_settings_symbol);
  require(place.has_value(), "a probed module lacks its settings");
  driver_.copy_in(place->address, &settings, sizeof settings);

  CUfunction kernel = module.function(probed_kernel_symbol);
  const std::uint32_t shared_bytes = settings.guard_bytes + settings.shared_bytes;
  // A program may ask for all that the card has, which is 64 KB at compute capability 7.5.
  const int most_shared = driver_.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  if (std::cmp_greater(shared_bytes, most_shared)) {
    throw devices::GpuUnable(msg::no_room_for_guards(driver_.info().name, most_shared, program_.kernel.name,
                                                     settings.shared_bytes, settings.guard_bytes));
  }
  driver_.check(driver_.cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                           static_cast<int>(shared_bytes)),
                "reserving shared memory");
  Bytes arguments = devices::pack_arguments(program_, config_);
  if (arguments.empty()) arguments.push_back(0);
  void* parameter = arguments.data();
  // A look from beside does not wait for what clears the counts.
  if (settings.streaming != 0) driver_.wait();
  driver_.launch(kernel, config_, shared_bytes, &parameter);
}

std::vector<Fault> ProbedLaunch::faults() const {
  return read_faults(config_, faults_.read<FaultTally>(faults_.size() / sizeof(FaultTally)));
}

devices::LaunchResult ProbedLaunch::result() const {
  const std::uint64_t words = std::min(control_.record_words, capacity() - control_.unused_words);
  devices::LaunchResult result{
      .blocks = read_blocks(program_, config_, recorded_blocks_,
                            reports_.read<BlockReport>(recorded_blocks_.size()),
                            records_.read<std::uint32_t>(words), !overflowed() && !stopped()),
      .faults = faults(),
      .printed = read_prints(prints_.read(std::min(control_.printed_bytes, prints_.size()))),
      .stopped = stopped()};
  if (control_.printed_bytes > devices::print_budget)
    result.notices.emplace_back(devices::print_budget_notice);
  if (control_.out_of_time != 0) {
    result.notices.push_back(
        fmt::format("A block of {} was still running after {} s, so the GPU stopped it. A higher step "
                    "limit gives it longer.",
                    program_.kernel.name, time_limit_ns_ / 1'000'000'000));
  }
  return result;
}

}  // namespace warpwalk::gpu
