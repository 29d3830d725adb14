#include "kernels/gpu/read_back.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/base/error.hpp"
#include "kernels/device/atomic_rule.hpp"
#include "kernels/device/print_format.hpp"

namespace warpwalk::gpu {
namespace {

static_assert(sizeof(PrintHeader) == print_overhead);
static_assert(static_cast<int>(FaultKind::outside_mask) == 2 &&
                  static_cast<int>(FaultKind::step_limit) == 4 &&
                  static_cast<int>(FaultKind::deadlock) == 5 && static_cast<int>(FaultKind::overflow) == 6,
              "probes.cu repeats these");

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
    value = has_lane(record.skipped, lane) ? 0
                                           : apply_atomic(atomic, is_shared ? Space::shared : Space::global,
                                                          record.columns[column::old_value][lane],
                                                          record.columns[column::operand][lane], value);
  });
}

}  // namespace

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
                       format_print(buffer.subspan(sizeof header, header.length))});
  }
  return printed;
}

}  // namespace warpwalk::gpu
