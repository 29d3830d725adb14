#include "kernels/devices/gpu/probed_launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstring>
#include <functional>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/compiler/lower/program.hpp"
#include "kernels/devices/atomic_rule.hpp"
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

// False if it is still running by then.
bool ends_before(const Driver& driver, Clock::time_point deadline) {
  for (auto pause = 10us; driver.cuStreamQuery(nullptr) == CUDA_ERROR_NOT_READY; pause += pause / 4) {
    if (Clock::now() >= deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

// Follows a launch from beside it until it ends, and stops it when asked to. `control` holds its Control.
void watch_launch(const Driver& driver, const Memory& control, std::uint64_t blocks,
                  const std::function<bool(double)>& goes_on) {
  constexpr const char* doing = "watching the kernel";
  if (!goes_on || ends_before(driver, Clock::now() + between_looks)) return driver.wait();
  const Stream beside(driver);
  do {
    Control now{};
    driver.check(driver.cuMemcpyDtoHAsync(&now, control.address(), sizeof now, beside.handle()), doing);
    beside.wait();
    if (goes_on(static_cast<double>(now.blocks_done) / static_cast<double>(blocks))) continue;
    now.stop = 1;
    driver.check(driver.cuMemcpyHtoDAsync(control.address() + offsetof(Control, stop), &now.stop,
                                          sizeof now.stop, beside.handle()),
                 doing);
    beside.wait();
  } while (!ends_before(driver, Clock::now() + between_looks));
  driver.wait();
}

static_assert(sizeof(PrintHeader) == devices::print_overhead);
static_assert(static_cast<int>(FaultKind::outside_mask) == 2 &&
                  static_cast<int>(FaultKind::step_limit) == 4 &&
                  static_cast<int>(FaultKind::deadlock) == 5 && static_cast<int>(FaultKind::overflow) == 6 &&
                  static_cast<int>(FaultKind::unset_variable) == 7,
              "probes.cu and rules.hpp repeat these");

class BufferReader {
 public:
  explicit BufferReader(std::span<const std::uint32_t> words) : words_(words) {}

  [[nodiscard]] bool at_end() const { return position_ == words_.size(); }

  // Gives the record's warp.
  std::uint32_t next(Record& record) {
    const RecordHeader header{word(), word(), word(), word(), word()};
    record.site = header.site;
    record.lanes = header.lanes;
    record.skipped = header.skipped;
    record.column_count = header.forms >> column_count_shift;
    for (std::size_t k = 0; k < record.column_count; ++k) {
      read_column(static_cast<ColumnForm>((header.forms >> (2 * k)) & 3), record.lanes, record.columns.at(k));
    }
    return header.warp;
  }

 private:
  std::uint32_t word() {
    require(!at_end(), "the trace buffer ends within a record");
    return words_[position_++];
  }

  Bits two_words() {
    const Bits low = word();
    return low | (Bits{word()} << 32);
  }

  void read_column(ColumnForm form, LaneMask lanes, LaneValues& values) {
    if (form == ColumnForm::whole) {
      for_each_lane(lanes, [&](std::uint32_t lane) { values[lane] = two_words(); });
    } else if (form == ColumnForm::low_words) {
      const Bits high = Bits{word()} << 32;
      for_each_lane(lanes, [&](std::uint32_t lane) { values[lane] = high | word(); });
    } else {
      const Bits base = two_words();
      const Bits step = form == ColumnForm::spaced ? two_words() : 0;
      const auto first = static_cast<Bits>(std::countr_zero(lanes));
      for (Bits lane = 0; lane < warp_size; ++lane) values[lane] = base + (step * (lane - first));
    }
  }

  std::span<const std::uint32_t> words_;
  std::size_t position_ = 0;
};

// The probe writes what a compare-exchange compared where the trace has the new value.
void work_out_new_values(const lower::Instruction& atomic, Record& record) {
  for_each_lane(record.lanes, [&](std::uint32_t lane) {
    const bool is_shared = region_of(record.columns[column::address][lane]) >= first_launch_region;
    Bits& value = record.columns[column::new_value][lane];
    value = has_lane(record.skipped, lane)
                ? 0
                : devices::apply_atomic(atomic, is_shared ? Space::shared : Space::global,
                                        record.columns[column::old_value][lane],
                                        record.columns[column::operand][lane], value);
  });
}

// `reports` are of the first blocks and then the last. Blocks that never began are left out.
std::vector<RecordedBlock> read_blocks(const lower::Program& program, const LaunchConfig& config,
                                       std::span<const BlockReport> reports,
                                       std::span<const std::uint32_t> records, bool complete) {
  const std::uint32_t warps = config.warps_per_block();
  std::vector<std::vector<Bytes>> streams(reports.size(), std::vector<Bytes>(warps));
  Record record;
  for (BufferReader reader(records); !reader.at_end();) {
    const std::uint32_t warp = reader.next(record);
    const lower::Instruction& instruction = program.instructions.at(record.site);
    if (instruction.action == lower::Action::atomic) work_out_new_values(instruction, record);
    append_record(streams.at(warp / warps)[warp % warps], record);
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
    blocks.push_back({.index = k + 1 == reports.size() ? config.grid.count() - 1 : k,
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

ProbedLaunch::ProbedLaunch(const Driver& driver, const lower::Program& program, const LaunchConfig& config,
                           RecordBudget record_budget)
    : driver_(driver),
      program_(program),
      config_(config),
      first_blocks_(record_budget.first_blocks),
      control_memory_(cleared(driver, sizeof(Control))),
      faults_(cleared(driver, program.instructions.size() * tallies_per_site * sizeof(FaultTally))),
      reports_(cleared(driver, (record_budget.first_blocks + 1) * sizeof(BlockReport))),
      ticket_locks_(cleared(driver, ticket_lock_count * sizeof(TicketLock))),
      prints_(cleared(driver, program.has(lower::Action::print) ? devices::print_budget : 0)),
      records_(driver, record_budget.buffer_bytes) {}

void ProbedLaunch::run(const Module& module, const Memory& regions, const devices::RunOptions& options) {
  const std::uint32_t step_limit = options.step_limit;
  const ProbeSettings settings{
      .control = control_memory_.address(),
      .regions = regions.address(),
      .faults = faults_.address(),
      .reports = reports_.address(),
      .ticket_locks = ticket_locks_.address(),
      .records = records_.address(),
      .prints = prints_.address(),
      .record_capacity = capacity(),
      .first_blocks = first_blocks_,
      .time_limit_ns = std::max(least_time_limit_ns, step_limit * time_limit_ns_per_iteration),
      .print_capacity = static_cast<unsigned>(prints_.size()),
      .own_regions = static_cast<unsigned>(program_.arrays.size()),
      .region_count = static_cast<unsigned>(regions.size() / sizeof(lower::Region)),
      .step_limit = step_limit,
      .may_pass_step_limit = options.may_pass_step_limit ? 1U : 0U,
      .guard_bytes = guard_bytes(config_.warps_per_block()),
      .shared_bytes = program_.static_shared_bytes + config_.shared_bytes,
      .dynamic_bytes = config_.shared_bytes,
      .unwritten_byte = unwritten_byte};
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
  driver_.launch(kernel, config_, shared_bytes, &parameter);
  watch_launch(driver_, control_memory_, config_.grid.count(), options.goes_on);
  control_memory_.read(&control_, sizeof control_);
  time_limit_ns_ = settings.time_limit_ns;
}

devices::LaunchResult ProbedLaunch::result() const {
  const std::uint64_t words = std::min(control_.record_words, capacity() - control_.unused_words);
  devices::LaunchResult result{
      .blocks = read_blocks(program_, config_, reports_.read<BlockReport>(first_blocks_ + 1),
                            records_.read<std::uint32_t>(words), !overflowed() && !stopped()),
      .faults = read_faults(config_, faults_.read<FaultTally>(faults_.size() / sizeof(FaultTally))),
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
