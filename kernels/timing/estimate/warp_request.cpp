#include "kernels/timing/estimate/warp_request.hpp"

#include <algorithm>
#include <bit>

#include "kernels/screening/access_cost.hpp"

namespace warpwalk::estimate {
namespace {

// Calls visit(address, lanes) for each distinct address, from the lowest.
template <typename Visit>
void for_each_address(const LaneValues& addresses, LaneMask lanes, Visit visit) {
  LaneValues sorted;
  std::size_t count = 0;
  for_each_lane(lanes, [&](std::uint32_t lane) { sorted[count++] = addresses[lane]; });
  const std::span<Bits> all = std::span(sorted).first(count);
  if (!std::ranges::is_sorted(all)) std::ranges::sort(all);
  for (std::size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && all[end] == all[first]) ++end;
    visit(all[first], static_cast<std::uint8_t>(end - first));
  }
}

// The lanes' words lie side by side, so each word of a stack is a line of its own for each warp.
Address stack_of_warp(std::uint32_t warp) {
  return address_in(first_launch_region + launch_region_count + warp);
}

void fill_shared(const LaneAccesses& access, const Card& card, WarpRequest& request,
                 std::vector<LineUse>& lines) {
  const lower::Instruction& instruction = access.instruction;
  const bool is_atomic = instruction.action == lower::Action::atomic;
  const std::uint32_t width = is_atomic ? size_of(instruction.type) : instruction.access_size();
  Cost cost = screening::shared_cost(
      {access.addresses, access.lanes, width, instruction.action == lower::Action::load});
  request.swaps = is_atomic && (ptx::is_floating(instruction.type) ||
                                (width > 4 && instruction.name != "exch" && instruction.name != "cas"));
  if (is_atomic && !access.op.aggregates) {
    std::array<std::uint8_t, screening::bank_count> by_bank{};
    for_each_address(access.addresses, access.lanes, [&](Address address, std::uint8_t count) {
      by_bank[address / screening::bank_width % screening::bank_count] += count;
      if (request.swaps) lines.push_back({address, {count}});
    });
    cost.actual = std::ranges::max(by_bank);
  }
  request.actual = static_cast<std::uint8_t>(cost.actual);
  request.ideal = static_cast<std::uint8_t>(cost.ideal);
  constexpr double passes_of_swap = 3.4;
  const double each = request.swaps ? passes_of_swap : is_atomic ? card.shared_atomic_cycles : 1;
  request.l1_cycles = static_cast<float>(request.actual * each);
}

}  // namespace

WarpRequest request_of(const LaneAccesses& access, const Card& card, std::vector<LineUse>& lines) {
  const lower::Instruction& instruction = access.instruction;
  const bool is_atomic = instruction.action == lower::Action::atomic;
  const std::uint32_t width = is_atomic ? size_of(instruction.type) : instruction.access_size();
  WarpRequest request{
      .space = access.space,
      .reads = instruction.action != lower::Action::store,
      .writes = instruction.action != lower::Action::load,
      .bypasses_l1 = instruction.ordering != Ordering::plain || instruction.has("cg"),
      .bytes = static_cast<std::uint16_t>(width * static_cast<unsigned>(std::popcount(access.lanes))),
      .first_line = static_cast<std::uint32_t>(lines.size())};
  const auto touch = [&](Address address, std::uint8_t turns) {
    if (lines.size() == request.first_line || lines.back().line != address / line_bytes)
      lines.push_back({address / line_bytes});
    std::uint8_t& sector = lines.back().turns[address / screening::sector_size % sectors_per_line];
    if (sector == 0) ++request.actual;
    sector = std::max(sector, turns);
  };
  std::uint32_t distinct = 0;
  if (access.space == Space::shared) {
    fill_shared(access, card, request, lines);
  } else if (access.space == Space::constant) {
    for_each_address(access.addresses, access.lanes, [&](Address, std::uint8_t) { ++request.l1_cycles; });
  } else if (access.space == Space::local) {
    const Address home = stack_of_warp(access.warp);
    for_each_address(access.addresses, access.lanes, [&](Address address, std::uint8_t count) {
      const auto word = static_cast<Bits>(offset_of(address)) / 4;
      for (std::uint32_t k = 0; k < std::max(width / 4, 1U) * sectors_per_line; ++k) {
        if (k % sectors_per_line < count)
          touch(home + (word * line_bytes) + (Bits{k} * screening::sector_size), 1);
      }
    });
    request.ideal = request.actual;
    request.l1_cycles = std::max(
        static_cast<float>(request.bytes) / line_bytes,
        static_cast<float>(lines.size() - request.first_line) * static_cast<float>(card.l1_line_cycles));
  } else {
    for_each_address(access.addresses, access.lanes, [&](Address address, std::uint8_t count) {
      touch(address, is_atomic && !access.op.aggregates ? count : std::uint8_t{1});
      ++distinct;
    });
    request.ideal =
        static_cast<std::uint8_t>(((distinct * width) + screening::sector_size - 1) / screening::sector_size);
    // L1's data lies in the same banks as shared memory.
    const std::size_t count = lines.size() - request.first_line;
    const std::uint64_t passes =
        count == 1 && width <= 4 ? 1 : screening::shared_cost({access.addresses, access.lanes, width}).actual;
    request.l1_cycles = static_cast<float>(
        std::max(static_cast<double>(passes), static_cast<double>(count) * card.l1_line_cycles));
    constexpr Bits lines_in_reach = 8;
    request.is_scattered =
        count > 4 && lines.back().line - lines[request.first_line].line > lines_in_reach * count;
  }
  request.line_count = static_cast<std::uint8_t>(lines.size() - request.first_line);
  // Mixed requests do not follow each other as closely as a microbenchmark's.
  constexpr float gap_cycles = 0.15F;
  const auto least = static_cast<float>(card[Group::shared_load].interval / schedulers_per_sm);
  request.l1_cycles = std::max(request.l1_cycles, least) + (access.space == Space::constant ? 0 : gap_cycles);
  return request;
}

WarpRequest spill_of(std::uint32_t warp, std::uint32_t word, bool stores, std::vector<LineUse>& lines) {
  lines.push_back({(stack_of_warp(warp) / line_bytes) - 1 - word, {1, 1, 1, 1}});
  return {.space = Space::local,
          .reads = !stores,
          .writes = stores,
          .line_count = 1,
          .actual = sectors_per_line,
          .ideal = sectors_per_line,
          .bytes = line_bytes,
          .first_line = static_cast<std::uint32_t>(lines.size() - 1),
          .l1_cycles = 1};
}

}  // namespace warpwalk::estimate
