// A warp's guarded loads, stores and atomics, and printf.
#include <cstring>

#include "kernels/devices/atomic_rule.hpp"
#include "kernels/devices/cpu/sparse_memory.hpp"
#include "kernels/devices/cpu/warp.hpp"
#include "kernels/devices/print_format.hpp"

namespace warpwalk::cpu {
namespace {

using lower::AccessKind;
using lower::RegionSpace;
using lower::Verdict;

// What a skipped load reads.
constexpr std::array<std::uint8_t, 16> zeros{};

AccessKind kind_of(Use use) { return use == Use::blind ? AccessKind::atomic : static_cast<AccessKind>(use); }

bool outlives_launch(RegionSpace space) {
  return space == RegionSpace::global || space == RegionSpace::constant;
}

}  // namespace

struct Warp::Access {
  Use use;
  std::uint32_t size;
  Spread spread = Spread::scattered;
  LaneMask skipped = 0;
  LaneMask global = 0;
  bool leaves_thread = false;  // Whether it touched memory that other threads can see.
  Row places;
  LaneValues orders;

  Access(Use how, std::uint32_t bytes) : use(how), size(bytes) {}
};

inline const lower::Region* Warp::region_at(Address address) const {
  const std::uint32_t slot = lower::region_slot(address, own_regions_);
  return slot < launch_.regions.size() ? &launch_.regions[slot] : nullptr;
}

// Of the region's first byte, and for a local array in the first lane.
inline Bits Warp::home_of(const lower::Region& region, Address address) const {
  if (region.space == RegionSpace::shared) return place_of(block_.shared.data()) + region.start;
  if (region.space == RegionSpace::local) return place_of(stack_.data()) + region.start;
  return place_of(launch_.arrays[region_of(address) - first_device_region].contents.bytes.data());
}

// Notes an access to global or constant bytes, and gives where they are to be found.
inline Bits Warp::claim(Address address, std::uint32_t size, Use use) {
  if (launch_.sparse != nullptr) return place_of(launch_.sparse->cell(address));
  const std::uint32_t array = region_of(address) - first_device_region;
  const auto offset = static_cast<std::uint64_t>(offset_of(address));
  Contents& contents = launch_.arrays[array].contents;
  if (launch_.transaction == nullptr && use != Use::load) {
    launch_.changed[array] = 1;
    launch_.undo.save(array, offset, size);
    // An atomic also reads, so it marks its bytes only once the screen has seen them.
    if (!contents.written.empty() && use == Use::store)
      std::memset(contents.written.data() + offset, 1, size);
  }
  if (launch_.transaction == nullptr || (use == Use::load && launch_.changed[array] == 0))
    return place_of(contents.bytes.data() + offset);
  // Reads of an array that was thought unchanged were not followed.
  const std::uint8_t* cell =
      launch_.changed[array] == 0 ? nullptr : launch_.transaction->cell(array, offset, size, use);
  if (cell != nullptr) return place_of(cell);
  launch_.output.stopped = true;
  return place_of(discarded_.data());
}

void Warp::make_room_in_transaction() {
  if (launch_.transaction != nullptr && !launch_.transaction->make_room()) launch_.output.stopped = true;
}

Verdict Warp::locate(Address address, std::uint32_t lane, Access& access) {
  const lower::Region* region = region_at(address);
  if (region == nullptr) return Verdict::out_of_bounds;
  const Verdict verdict = judge_access(*region, offset_of(address), access.size, kind_of(access.use));
  if (verdict != Verdict::allowed) return verdict;
  Bits& place = access.places[lane];
  if (outlives_launch(region->space)) {
    place = claim(address, access.size, access.use);
    access.global |= LaneMask{1} << lane;
  } else {
    place = home_of(*region, address) + static_cast<Bits>(offset_of(address));
  }
  if (region->space == RegionSpace::local) place += Bits{lane} * launch_.program.stack_bytes;
  access.leaves_thread = access.leaves_thread || region->space != RegionSpace::local;
  return verdict;
}

// The processor cannot see that an op walks down a column, since all ops share this code.
inline void Warp::prefetch_after(const Op& op, Bits place) {
  constexpr Bits steps_ahead = 4;
  const Bits last =
      std::exchange(launch_.last_places[static_cast<std::size_t>(&op - launch_.decoded.ops.data())], place);
  const Bits ahead = place + (steps_ahead * (place - last));
  __builtin_prefetch(bytes_at(ahead));
  __builtin_prefetch(bytes_at(ahead + Transaction::line_bytes));
}

// Nearly always the lanes stay within one array, which a few vector instructions can tell.
[[gnu::always_inline]] inline bool Warp::locate_together(const Op& op, LaneMask lanes, Access& access) {
  const Row& addresses = registers_[op.address];
  const Address first = addresses[first_lane(lanes)] + op.offset;
  const lower::Region* region = region_at(first);
  if (region == nullptr || judge_access(*region, 0, access.size, kind_of(access.use)) != Verdict::allowed)
    return false;
  if (launch_.sparse != nullptr && outlives_launch(region->space)) return false;
  const Window window{.lowest = address_in(region_of(first)) - op.offset,
                      .extent = (region->size - access.size) & ~Bits{access.size - 1},
                      .size = access.size,
                      .home = home_of(*region, first)};
  const Spread spread = survey(addresses, lanes, window, access.places);
  if (spread == Spread::outside) return false;
  if (region->space == RegionSpace::local) {
    const Bits stack_bytes = launch_.program.stack_bytes;
    for_each_lane(lanes, [&](std::uint32_t lane) { access.places[lane] += lane * stack_bytes; });
    return true;
  }
  access.spread = spread;
  access.leaves_thread = true;
  if (!outlives_launch(region->space)) return true;
  access.global = lanes;
  prefetch_after(op, access.places[first_lane(lanes)]);
  const bool is_drafted =
      launch_.transaction != nullptr && launch_.changed[region_of(first) - first_device_region] != 0;
  if (access.use != Use::load || is_drafted) claim_together(op, lanes, access);
  return true;
}

void Warp::claim_together(const Op& op, LaneMask lanes, Access& access) {
  const Row& addresses = registers_[op.address];
  make_room_in_transaction();
  if (access.spread != Spread::in_a_row) {
    for_each_lane(lanes, [&](std::uint32_t lane) {
      access.places[lane] = claim(addresses[lane] + op.offset, access.size, access.use);
    });
    return;
  }
  if (launch_.transaction == nullptr) {
    claim(addresses[0] + op.offset, warp_size * access.size, access.use);
    return;
  }
  access.spread = Spread::scattered;
  const int size_bits = std::countr_zero(access.size);
  for (std::uint32_t lane = 0; lane < warp_size;) {
    const Address address = addresses[lane] + op.offset;
    const auto to_end_of_line =
        static_cast<std::uint32_t>(Transaction::line_bytes - (address % Transaction::line_bytes));
    const std::uint32_t end = std::min(warp_size, lane + (to_end_of_line >> size_bits));
    for (Bits place = claim(address, (end - lane) << size_bits, access.use); lane < end;
         ++lane, place += access.size)
      access.places[lane] = place;
  }
}

void Warp::locate_apart(const Op& op, LaneMask lanes, Access& access) {
  make_room_in_transaction();
  for_each_lane(lanes, [&](std::uint32_t lane) {
    const Address address = registers_[op.address][lane] + op.offset;
    const Verdict verdict = locate(address, lane, access);
    if (verdict == Verdict::allowed) return;
    access.skipped |= LaneMask{1} << lane;
    access.places[lane] = place_of(access.use == Use::load ? zeros.data() : discarded_.data());
    raise(static_cast<FaultKind>(verdict), op.site, lane, address);
  });
}

[[gnu::always_inline]] inline void Warp::locate(const Op& op, LaneMask lanes, Access& access) {
  if (!locate_together(op, lanes, access)) locate_apart(op, lanes, access);
  if (!op.is_ordered) return;
  Bits order = launch_.output.next_order;
  for (const std::uint32_t lane : launch_.lane_order)
    access.orders[lane] = order += has_lane(lanes, lane) ? 1 : 0;
  launch_.output.next_order = order;
}

inline void Warp::note_read(const Op& op, const Access& access, Address address, Bits value) {
  if (!access.leaves_thread) return;
  reads_ = (reads_ * 31) + address + (value * 0x9e3779b97f4a7c15);
  if (!op.is_ordered) return;
  read_in_order_ = true;
  activity_.listened = activity_.listened || access.global != 0;
}

LaneValues Warp::addresses_of(const Op& op) const {
  LaneValues addresses = registers_[op.address];
  for (Address& address : addresses) address += op.offset;
  return addresses;
}

inline void Warp::screen(const Op& op, LaneMask lanes) {
  if (!block_.screen || op.is_direct || lanes == 0) return;
  screening::ScreenedAccess access{index_, op.site, lanes, registers_[op.address], op.offset};
  for (std::uint32_t k = 0; op.action == Action::store && k < op.parts; ++k)
    access.parts[k] = &registers_[op.inputs[k]];
  block_.screen->access(access);
  // A transaction that would hold back more than some 20 MB is given up.
  constexpr std::size_t most_held = 1U << 15;
  if (launch_.output.accesses_held + block_.screen->accesses_held() > most_held)
    launch_.output.stopped = true;
}

void Warp::note_ordered_record() {
  if (launch_.transaction != nullptr)
    launch_.output.ordered_records.push_back({launch_.output.blocks.size(), index_, records_.size()});
}

void Warp::record_transfer(const Op& op, LaneMask lanes, const Access& access, const LaneValues& addresses) {
  std::array<LaneValues, 4> values;
  std::array<const Bits*, max_columns> columns{addresses.data()};
  std::size_t count = column::first_part;
  for (std::uint32_t k = 0; k < op.parts; ++k) {
    values[k] = narrowed(op.action == Action::load ? op.results[k] : op.inputs[k], op.kept);
    columns[count++] = values[k].data();
  }
  if (op.is_ordered) {
    columns[count++] = access.orders.data();
    note_ordered_record();
  }
  launch_.output.count_access_record(block_.index, index_);
  record(op, lanes, access.skipped, std::span{columns.data(), count});
}

void Warp::locate_on_stack(const Op& op, Access& access) const {
  Bits place = place_of(stack_.data()) + op.offset;
  for (Bits& each : access.places) each = std::exchange(place, place + launch_.program.stack_bytes);
}

void Warp::load(const Op& op, LaneMask lanes) {
  Access access(Use::load, op.parts * op.type_size);
  op.is_direct ? locate_on_stack(op, access) : locate(op, lanes, access);
  screen(op, lanes & ~access.skipped);
  const bool is_recorded = block_.recording && !op.is_direct;
  // A result may replace the address.
  LaneValues addresses;
  if (is_recorded) addresses = addresses_of(op);
  const std::uint32_t lane = first_lane(lanes);
  const Address address = registers_[op.address][lane] + op.offset;
  const bool in_a_row = access.spread == Spread::in_a_row && op.parts == 1;
  for (std::uint32_t k = 0; k < op.parts; ++k)
    gather({access.places, Bits{k} * op.type_size, lanes, in_a_row}, op.type_size,
           is_signed(op.settings.type), registers_[op.results[k]]);
  note_read(op, access, address, registers_[op.results[0]][lane] & op.kept);
  if (is_recorded) record_transfer(op, lanes, access, addresses);
}

void Warp::store(const Op& op, LaneMask lanes) {
  Access access(Use::store, op.parts * op.type_size);
  op.is_direct ? locate_on_stack(op, access) : locate(op, lanes, access);
  screen(op, lanes & ~access.skipped);
  const bool in_a_row = access.spread == Spread::in_a_row && op.parts == 1;
  for (std::uint32_t k = 0; k < op.parts; ++k)
    scatter({access.places, Bits{k} * op.type_size, lanes, in_a_row}, op.type_size, launch_.lane_order,
            registers_[op.inputs[k]]);
  wrote_ = wrote_ || access.leaves_thread;
  if (block_.recording && !op.is_direct) record_transfer(op, lanes, access, addresses_of(op));
}

void Warp::atomic(const Op& op, LaneMask lanes) {
  const Instruction& instruction = *op.source;
  const bool is_blind = instruction.results.empty();
  Access access(is_blind ? Use::blind : Use::atomic, op.type_size);
  locate(op, lanes, access);
  screen(op, lanes & ~access.skipped);
  const LaneValues addresses = addresses_of(op);
  const LaneValues operands = narrowed(op.last_input(), op.kept);
  const Row& compared = registers_[op.inputs[0]];
  const LaneMask deferred = is_blind && launch_.transaction != nullptr ? access.global : 0;
  const bool adds_words =
      op.type_size == 4 && instruction.operation == Operation::add && !is_floating(instruction.type);
  const auto apply = [&](std::uint32_t lane, Bits old_value) {
    if (adds_words) return (old_value + operands[lane]) & op.kept;
    const Space space = has_lane(access.global, lane) ? Space::global : Space::shared;
    return devices::apply_atomic(instruction, space, old_value, operands[lane], compared[lane]);
  };
  const bool is_screened = block_.screen && instruction.operation == Operation::add;
  LaneValues old_values{};
  LaneValues new_values{};
  for (const std::uint32_t lane : launch_.lane_order) {
    if (!has_lane(lanes & ~access.skipped, lane)) continue;
    const Bits place = access.places[lane];
    if (has_lane(deferred, lane)) {
      launch_.transaction->defer({&instruction,
                                  addresses[lane],
                                  access.orders[lane],
                                  operands[lane],
                                  compared[lane],
                                  {block_.index, thread_of(lane), op.site}});
    } else if (op.type_size == sizeof(std::uint32_t)) {
      old_values[lane] = read_at<std::uint32_t>(place);
      new_values[lane] = apply(lane, old_values[lane]);
      write_at<std::uint32_t>(place, new_values[lane]);
    } else {
      std::memcpy(&old_values[lane], bytes_at(place), op.type_size);
      new_values[lane] = apply(lane, old_values[lane]);
      std::memcpy(bytes_at(place), &new_values[lane], op.type_size);
    }
    if (launch_.transaction == nullptr && has_lane(access.global, lane)) {
      Bytes& written = launch_.arrays[region_of(addresses[lane]) - first_device_region].contents.written;
      if (!written.empty()) std::memset(written.data() + offset_of(addresses[lane]), 1, op.type_size);
    }
    if (is_screened)
      block_.screen->atomic_result(index_, lane, op.site, addresses[lane], old_values[lane], new_values[lane],
                                   operands[lane]);
    // A blind one counts as a store, since a transaction does not know what it met.
    wrote_ = wrote_ || is_blind || new_values[lane] != old_values[lane];
  }
  if (!is_blind) {
    for_each_lane(lanes, [&](std::uint32_t lane) { registers_[op.results[0]][lane] = old_values[lane]; });
    note_read(op, access, addresses[first_lane(lanes)], old_values[first_lane(lanes)]);
  }
  if (!block_.recording) return;
  note_ordered_record();
  launch_.output.count_access_record(block_.index, index_);
  record(op, lanes, access.skipped, {&addresses, &old_values, &operands, &new_values, &access.orders});
}

void Warp::print(const Op& op, LaneMask lanes) {
  LaunchOutput& output = launch_.output;
  for (const std::uint32_t lane : launch_.lane_order) {
    if (!has_lane(lanes, lane)) continue;
    Access access(Use::load, 1);
    const auto read = [&](Address address) -> std::uint8_t {
      make_room_in_transaction();
      return locate(address, lane, access) == Verdict::allowed ? *bytes_at(access.places[lane]) : 0;
    };
    Bytes captured;
    const int count = lower::capture_print(registers_[op.inputs[0]][lane], registers_[op.inputs[1]][lane],
                                           read, [&](std::uint8_t byte) { captured.push_back(byte); });
    registers_[op.results[0]][lane] = static_cast<Bits>(count);
    output.printed_bytes += devices::print_overhead + captured.size();
    if (output.printed_bytes > devices::print_budget) continue;
    output.printed.push_back({block_.index, thread_of(lane), op.site, devices::format_print(captured)});
  }
  record(op, lanes, 0, {});
}

}  // namespace warpwalk::cpu
