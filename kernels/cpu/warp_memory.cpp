// A warp's guarded loads, stores and atomics, and printf.
#include <cstring>

#include "kernels/cpu/warp.hpp"
#include "kernels/device/atomic_rule.hpp"
#include "kernels/device/print_format.hpp"
#include "kernels/lower/modifiers.hpp"

namespace warpwalk::cpu {
namespace {

using lower::AccessKind;
using lower::Action;
using lower::Verdict;

template <typename Word>
Bits read_word(const std::uint8_t* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

Bits extended(Bits bits, lower::Type type, std::uint32_t size) {
  return is_signed(type) ? static_cast<Bits>(sign_extend(bits, size)) : bits;
}

}  // namespace

struct Warp::Access {
  LaneValues addresses;
  LaneValues orders;
  LaneMask skipped = 0;
  bool leaves_thread = false;  // Whether it touched memory that other threads can see.
};

inline Verdict Warp::locate(Address address, std::uint32_t lane, std::uint32_t size, AccessKind kind,
                            Cell& cell) {
  const auto own_regions = static_cast<std::uint32_t>(launch_.program.arrays.size());
  const std::uint32_t slot = lower::region_slot(address, own_regions);
  if (slot >= launch_.regions.size()) return Verdict::out_of_bounds;
  const lower::Region& region = launch_.regions[slot];
  const Verdict verdict = judge_access(region, offset_of(address), size, kind);
  if (verdict != Verdict::allowed) return verdict;

  const std::uint64_t offset = region.start + static_cast<std::uint64_t>(offset_of(address));
  cell = {.space = static_cast<Space>(region.space)};
  if (cell.space == Space::shared) {
    cell.bytes = block_.shared.data() + offset;
  } else if (cell.space == Space::local) {
    cell.bytes = stack_.data() + (std::size_t{lane} * launch_.program.stack_bytes) + offset;
  } else {
    Contents& contents = launch_.arrays[slot - own_regions].contents;
    cell.bytes = contents.bytes.data() + offset;
    if (!contents.written.empty()) cell.written = contents.written.data() + offset;
  }
  return verdict;
}

template <typename Move>
void Warp::for_each_cell(const Op& op, Group group, Access& access, Move move) {
  const lower::Instruction& instruction = *op.source;
  const AccessKind kind = access_kind(instruction);
  const std::uint32_t size = instruction.access_size();
  access.addresses = registers_[op.address];
  for (const std::uint32_t lane : launch_.lane_order) {
    if (!has_lane(group.lanes, lane)) continue;
    const Address address = access.addresses[lane] += instruction.offset;
    access.orders[lane] = instruction.ordering == Ordering::plain ? 0 : ++launch_.next_order;
    Cell cell;
    const Verdict verdict = locate(address, lane, size, kind, cell);
    if (verdict != Verdict::allowed) {
      access.skipped |= LaneMask{1} << lane;
      raise(static_cast<FaultKind>(verdict), group.site, lane, address);
      continue;
    }
    move(lane, cell);
    if (kind != AccessKind::load && cell.written != nullptr) std::memset(cell.written, 1, size);
    access.leaves_thread = access.leaves_thread || cell.space != Space::local;
  }
}

void Warp::note_read(const Access& access, const LaneValues& values, LaneMask lanes) {
  if (!access.leaves_thread) return;
  const auto lane = static_cast<std::size_t>(std::countr_zero(lanes));
  reads_ = (reads_ * 31) + access.addresses[lane] + (values[lane] * 0x9e3779b97f4a7c15);
  read_in_order_ = read_in_order_ || access.orders[lane] != 0;
}

template <typename Word>
void Warp::transfer(const Op& op, Group group) {
  const lower::Instruction& instruction = *op.source;
  const std::uint32_t parts = instruction.parts();
  std::array<LaneValues, 4> values;
  Access access;
  if (op.action == Action::load) {
    for (std::uint32_t k = 0; k < parts; ++k) values[k].fill(0);
    for_each_cell(op, group, access, [&](std::uint32_t lane, const Cell& cell) {
      for (std::uint32_t k = 0; k < parts; ++k)
        values[k][lane] = read_word<Word>(cell.bytes + (k * sizeof(Word)));
    });
    for (std::uint32_t k = 0; k < parts; ++k) {
      LaneValues& result = registers_[op.results[k]];
      for_each_lane(group.lanes, [&](std::uint32_t lane) {
        result[lane] = extended(values[k][lane], instruction.type, sizeof(Word));
      });
    }
    note_read(access, values[0], group.lanes);
  } else {
    for (std::uint32_t k = 0; k < parts; ++k) values[k] = narrowed(op.inputs[k], instruction.type);
    for_each_cell(op, group, access, [&](std::uint32_t lane, const Cell& cell) {
      for (std::uint32_t k = 0; k < parts; ++k)
        std::memcpy(cell.bytes + (k * sizeof(Word)), &values[k][lane], sizeof(Word));
    });
    wrote_ = wrote_ || access.leaves_thread;
  }

  std::array<const Bits*, max_columns> columns{access.addresses.data()};
  std::size_t count = column::first_part;
  for (std::uint32_t k = 0; k < parts; ++k) columns[count++] = values[k].data();
  if (instruction.ordering != Ordering::plain) columns[count++] = access.orders.data();
  record(group, access.skipped, std::span{columns.data(), count});
}

void Warp::load_or_store(const Op& op, Group group) {
  if (op.source->direct) {
    access_stack(op, group.lanes);
    return;
  }
  switch (size_of(op.source->type)) {
    case 1: transfer<std::uint8_t>(op, group); break;
    case 2: transfer<std::uint16_t>(op, group); break;
    case 4: transfer<std::uint32_t>(op, group); break;
    default: transfer<std::uint64_t>(op, group); break;
  }
}

void Warp::access_stack(const Op& op, LaneMask lanes) {
  const lower::Instruction& instruction = *op.source;
  const std::uint32_t size = size_of(instruction.type);
  for (std::uint32_t k = 0; k < instruction.parts(); ++k) {
    for_each_lane(lanes, [&](std::uint32_t lane) {
      const std::uint64_t offset = (std::uint64_t{lane} * launch_.program.stack_bytes) + instruction.offset +
                                   (std::uint64_t{k} * size);
      if (op.action == Action::load) {
        registers_[op.results[k]][lane] = extended(read_bits(stack_, offset, size), instruction.type, size);
      } else {
        write_bits(stack_, offset, size, registers_[op.inputs[k]][lane]);
      }
    });
  }
}

void Warp::atomic(const Op& op, Group group) {
  const lower::Instruction& instruction = *op.source;
  const std::uint32_t size = size_of(instruction.type);
  const LaneValues operands = narrowed(op.inputs[instruction.inputs.size() - 1], instruction.type);
  LaneValues old_values{};
  LaneValues new_values{};
  Access access;
  for_each_cell(op, group, access, [&](std::uint32_t lane, const Cell& cell) {
    std::memcpy(&old_values[lane], cell.bytes, size);
    new_values[lane] = apply_atomic(instruction, cell.space, old_values[lane], operands[lane],
                                    registers_[op.inputs[0]][lane]);
    std::memcpy(cell.bytes, &new_values[lane], size);
    wrote_ = wrote_ || new_values[lane] != old_values[lane];
  });
  for_each_lane(group.lanes, [&](std::uint32_t lane) { registers_[op.results[0]][lane] = old_values[lane]; });
  note_read(access, old_values, group.lanes);
  record(group, access.skipped, {&access.addresses, &old_values, &operands, &new_values, &access.orders});
}

void Warp::print(const Op& op, Group group) {
  for (const std::uint32_t lane : launch_.lane_order) {
    if (!has_lane(group.lanes, lane)) continue;
    const auto read = [&](Address address) -> std::uint8_t {
      Cell cell;
      return locate(address, lane, 1, AccessKind::load, cell) == Verdict::allowed ? *cell.bytes : 0;
    };
    Bytes captured;
    const int count = lower::capture_print(registers_[op.inputs[0]][lane], registers_[op.inputs[1]][lane],
                                           read, [&](std::uint8_t byte) { captured.push_back(byte); });
    registers_[op.results[0]][lane] = static_cast<Bits>(count);
    launch_.printed_bytes += print_overhead + captured.size();
    if (launch_.printed_bytes > print_budget) continue;
    launch_.printed.push_back(
        {block_.index, (index_ * warp_size) + lane, group.site, format_print(captured)});
  }
  record(group, 0, {});
}

}  // namespace warpwalk::cpu
