#include "kernels/devices/gpu/raw_records.hpp"

#include <bit>

#include "kernels/devices/atomic_rule.hpp"

namespace warpwalk::gpu {
namespace {

// Gives the word after it.
const std::uint32_t* read_column(const std::uint32_t* next, ColumnForm form, LaneMask lanes,
                                 LaneValues& values) {
  const auto two_words = [&] {
    const Bits low = *next++;
    return low | (Bits{*next++} << 32);
  };
  if (form == ColumnForm::whole) {
    for_each_lane(lanes, [&](std::uint32_t lane) { values[lane] = two_words(); });
  } else if (form == ColumnForm::low_words) {
    const Bits high = Bits{*next++} << 32;
    for_each_lane(lanes, [&](std::uint32_t lane) { values[lane] = high | *next++; });
  } else {
    const Bits base = two_words();
    const Bits step = form == ColumnForm::spaced ? two_words() : 0;
    Bits value = base - (step * static_cast<Bits>(std::countr_zero(lanes)));
    for (Bits& each : values) {
      each = value;
      value += step;
    }
  }
  return next;
}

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

}  // namespace

void read_record(const lower::Program& program, Words words, Record& record) {
  const RecordHeader header = header_of(words);
  record.site = header.site;
  record.lanes = header.lanes;
  record.skipped = header.skipped;
  record.column_count = (header.forms % (1U << record_length_shift)) >> column_count_shift;
  const std::uint32_t* next = words.data() + header_words;
  for (std::size_t k = 0; k < record.column_count; ++k) {
    next = read_column(next, static_cast<ColumnForm>((header.forms >> (2 * k)) & 3), record.lanes,
                       record.columns.at(k));
  }
  const lower::Instruction& instruction = program.instructions.at(record.site);
  if (instruction.action == lower::Action::atomic) work_out_new_values(instruction, record);
}

}  // namespace warpwalk::gpu
