#include "kernels/timing/estimate/block_recorder.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/timing/estimate/warp_request.hpp"

namespace warpwalk::estimate {
namespace {

constexpr std::size_t longest_region = 768;

// Keeps the latest, which are the likeliest to be waited for.
void add_maker(RegionStep& step, std::uint32_t maker) {
  if (maker == no_index || std::ranges::count(step.makers, maker) != 0) return;
  std::uint32_t& oldest = *std::ranges::min_element(step.makers, {}, [](std::uint32_t k) { return k + 1; });
  if (oldest + 1 <= maker) oldest = maker;
}

}  // namespace

BlockRecorder::BlockRecorder(const SampledKernel& kernel, cpu::SparseMemory& memory,
                             std::vector<bool>& counts_in_memory)
    : kernel_(kernel),
      memory_(memory),
      counts_in_memory_(counts_in_memory),
      loop_from_(kernel.model.ops.size(), no_index) {
  for (std::uint32_t k = 0; k < kernel.model.loops.size(); ++k) loop_from_[kernel.model.loops[k].first] = k;
}

void BlockRecorder::start(std::uint64_t index, SkipRule rule, std::uint64_t most_work) {
  for (const auto& [address, count] : std::exchange(queues_, {}))
    std::memcpy(memory_.cell(address), &count, sizeof count);
  rule_ = rule;
  work_ = 0;
  most_work_ = most_work;
  logs_.resize(kernel_.config.warps_per_block());
  sample_ = {.index = index, .warps = std::vector<WarpSample>(logs_.size())};
  for (std::uint32_t warp = 0; warp < logs_.size(); ++warp) {
    WarpLog& log = logs_[warp];
    log.index = warp;
    log.makers.assign(kernel_.decoded.code.register_count, no_index);
    log.positions.clear();
    log.loops.resize(kernel_.model.loops.size());
    log.last_op = 0;
    log.ends_with_branch = false;
    for (OpenLoop& loop : log.loops) loop.skipper.restart();
  }
}

bool BlockRecorder::before(std::uint32_t warp, std::uint32_t at, LaneMask lanes,
                           std::span<cpu::Row> registers) {
  WarpLog& log = logs_[warp];
  if (at == 0 && log.count() == 0) add_spills(log, at, kernel_.model.spills);
  arrive(log, at);
  const MachineOp& op = kernel_.model.ops[at];
  if (op.action == lower::Action::loop) {
    close_iteration(log, at, lanes, registers);
  } else if (op.action != lower::Action::jump && op.action != lower::Action::set &&
             op.action != lower::Action::check) {
    add_step(log, at, lanes, registers);
  }
  return ++work_ <= most_work_;
}

// What a branch costs is known once the warp has moved on.
void BlockRecorder::arrive(WarpLog& log, std::uint32_t at) {
  const std::uint32_t from = std::exchange(log.last_op, at);
  const MachineOp& last = kernel_.model.ops[from];
  const bool jumped = at != from + 1;
  if (std::exchange(log.ends_with_branch, false) && jumped) {
    Step& branch = last.is_predicate ? log.region.back().step : sample_.warps[log.index].steps.back();
    branch.slots += last.skipped_slots;
    branch.stall *= 2;
  }
  if (log.region.size() >= longest_region || (last.counts_loop && kernel_.model.ops[at].loop != last.loop))
    close_region(log, 0);
  const std::uint32_t loop = loop_from_[at];
  if (loop != no_index && (from < at || (last.action == lower::Action::loop && last.loop != loop)))
    log.loops[loop].skipper.restart();
}

void BlockRecorder::close_iteration(WarpLog& log, std::uint32_t at, LaneMask lanes,
                                    std::span<cpu::Row> registers) {
  const std::uint32_t index = kernel_.model.ops[at].loop;
  const Loop& loop = kernel_.model.loops[index];
  OpenLoop& open = log.loops[index];
  open.skipper.count_iteration();
  const lower::Instruction& latch = kernel_.decoded.code.instructions[at];
  const std::uint64_t skipped =
      counts_in_memory_[index] ? 0 : open.skipper.close_iteration(loop, latch, rule_, lanes, registers);
  if (open.skipper.has_failed()) {
    counts_in_memory_[index] = true;
    most_work_ = 0;
  }
  const std::uint32_t made = open.skipper.iterations();
  const std::uint32_t stretch = rule_.iterations / 2;
  if (made % loop.unrolling != 0 && made % stretch != 0) return;

  const auto copies = static_cast<float>(loop.unrolling);
  add_spills(log, at, {loop.spills.loads * copies, loop.spills.stores * copies});
  log.region.push_back({{.op = at, .stall = static_cast<float>(kernel_.card[Group::branch].latency / 2)}});
  close_region(log, 1);
  if (made % rule_.iterations == stretch) open.stretch_start = log.count();
  if (skipped == 0) return;
  sample_.ignored_data = sample_.ignored_data || open.skipper.ignored_data();
  WarpSample& warp = sample_.warps[log.index];
  const auto factor = static_cast<float>(1 + (static_cast<double>(skipped) / stretch));
  for (std::size_t k = open.stretch_start; k < warp.steps.size(); ++k) warp.steps[k].weight *= factor;
  warp.skips.push_back({open.stretch_start, log.count(), factor});
}

// Where they lie among the other instructions is not known, so nothing waits for them.
void BlockRecorder::add_spills(WarpLog& log, std::uint32_t at, LocalWords spills) {
  const auto stores = static_cast<std::uint32_t>(spills.stores);
  for (std::uint32_t k = 0; k < stores + static_cast<std::uint32_t>(spills.loads); ++k) {
    if (log.region.size() >= longest_region) close_region(log, 0);
    log.region.push_back(
        {{.op = at, .request = static_cast<std::uint32_t>(sample_.requests.size()), .slots = 1}});
    sample_.requests.push_back(
        spill_of(log.index, k % std::max(kernel_.model.spilled_words, 1U), k < stores, sample_.lines));
    work_ += 4;
  }
}

void BlockRecorder::add_step(WarpLog& log, std::uint32_t at, LaneMask lanes,
                             std::span<const cpu::Row> registers) {
  const MachineOp& op = kernel_.model.ops[at];
  const lower::Instruction& instruction = kernel_.decoded.code.instructions[at];
  const bool is_left_out =
      op.counts_loop &&
      (log.loops[op.loop].skipper.iterations() + 1) % kernel_.model.loops[op.loop].unrolling != 0;
  if (is_left_out) return;
  RegionStep added{{.op = at, .slots = op.slots, .lanes = static_cast<std::uint8_t>(std::popcount(lanes))}};
  added.latency = op.latency;
  const auto reads = [&](std::uint32_t reg) {
    add_maker(added, reg == no_index ? no_index : log.makers[reg]);
  };
  for (const lower::Value& input : instruction.inputs) reads(input.reg);
  reads(instruction.address.reg);
  const bool is_access = op.kind == results::InstructionKind::global || op.action == lower::Action::atomic;
  if (is_access) add_access(log, added, lanes, registers);
  // What costs nothing, and has one source, is that source.
  const bool is_alias =
      added.step.slots == 0 && op.flops == 0 && !op.is_predicate && added.makers[1] == no_index;
  for (const lower::Value& result : instruction.results)
    log.makers[result.reg] = is_alias ? added.makers[0] : log.count();
  if (is_alias) return;
  reads(op.guard);
  if (op.blocks) added.step.stall = op.latency - op.slots;
  log.ends_with_branch = op.action == lower::Action::branch;
  if (log.ends_with_branch && !op.is_predicate)
    added.step.stall = static_cast<float>(kernel_.card[Group::branch].latency / 2);
  if (op.action == lower::Action::fence) added.step.stall = static_cast<float>(kernel_.card.memory_cycles);
  log.region.push_back(added);
  if (op.ends_region || op.blocks) close_region(log, op.ends_region ? 1 : 0);
}

void BlockRecorder::add_access(WarpLog& log, RegionStep& added, LaneMask lanes,
                               std::span<const cpu::Row> registers) {
  const cpu::Op& decoded = kernel_.decoded.ops[added.step.op];
  const lower::Instruction& instruction = *decoded.source;
  const MachineOp& op = kernel_.model.ops[added.step.op];
  LaneValues addresses = registers[decoded.address];
  for (Address& address : addresses) address += decoded.offset;
  const Address first = addresses[first_lane(lanes)];
  const Space space = space_of(first);
  // It becomes an operand of the instruction that uses it.
  if (space == Space::constant && instruction.address.is_constant()) {
    added.step.slots = 0;
    return;
  }
  if (op.action == lower::Action::atomic && space == Space::global && op.loop != no_index &&
      counts_in_memory_[op.loop])
    share_queue(decoded, first, lanes, registers);
  added.step.request = static_cast<std::uint32_t>(sample_.requests.size());
  const WarpRequest& request = sample_.requests.emplace_back(
      request_of({instruction, op, addresses, lanes, space, log.index}, kernel_.card, sample_.lines));
  work_ += 2 + (2 * std::uint64_t{request.line_count});

  const Card& card = kernel_.card;
  added.latency =
      static_cast<float>(space == Space::global ? card.l2_cycles : card[Group::shared_load].latency);
  added.writes = op.action != lower::Action::load || instruction.ordering != Ordering::plain;
  if (op.action == lower::Action::load)
    added.loaded_words = static_cast<std::uint8_t>(std::max(instruction.access_size() / 4, 1U));
  if (!op.is_read_only) added.memory = space == Space::global ? 0 : region_of(first);
  const std::uint32_t base = instruction.address.reg;
  added.base = base == no_index               ? instruction.address.bits
               : log.makers[base] == no_index ? Bits{base} << 32
                                              : log.makers[base];
  added.offset = decoded.offset;
}

// Where blocks take their work from a counter, the others would have taken as much meanwhile.
void BlockRecorder::share_queue(const cpu::Op& atomic, Address counter, LaneMask lanes,
                                std::span<const cpu::Row> registers) {
  const std::size_t array = region_of(counter) - first_device_region;
  std::uint32_t count = 0;
  if (atomic.source->name != "add" || atomic.source->results.empty() || array >= memory_.arrays().size() ||
      counter % sizeof count != 0 || static_cast<Bits>(offset_of(counter)) >= memory_.arrays()[array].size)
    return;
  std::memcpy(&count, memory_.cell(counter), sizeof count);
  if (std::ranges::count(queues_, counter, &std::pair<Address, std::uint32_t>::first) == 0) {
    queues_.emplace_back(counter, count);
    return;
  }
  const Bits others = (kernel_.config.grid.count() - 1) * static_cast<Bits>(std::popcount(lanes));
  count += static_cast<std::uint32_t>(others * registers[atomic.last_input()][first_lane(lanes)]);
  std::memcpy(memory_.cell(counter), &count, sizeof count);
}

Space BlockRecorder::space_of(Address address) const {
  const unsigned region = region_of(address);
  if (region - first_launch_region < kernel_.program.arrays.size())
    return kernel_.program.arrays[region - first_launch_region].array.space;
  return region - first_device_region < memory_.arrays().size()
             ? memory_.arrays()[region - first_device_region].space
             : Space::global;
}

void BlockRecorder::close_region(WarpLog& log, std::size_t fixed_at_end) {
  if (log.region.empty()) return;
  const std::span<const RegionStep> movable = std::span(log.region).first(log.region.size() - fixed_at_end);
  const auto first = static_cast<std::uint32_t>(log.positions.size());
  Bits hash = 0;
  for (const RegionStep& each : movable) hash = (hash + each.step.op + 1) * 0x9e3779b97f4a7c15 ^ (hash >> 29);
  const auto [entry, is_new] = orders_.try_emplace(hash);
  if (is_new || entry->second.size() != movable.size()) {
    const std::uint32_t registers = kernel_.model.registers;
    entry->second = region_order(movable, first, std::max(registers / 2, 8U));
    work_ += movable.size() * movable.size() / longest_region;
  }
  log.positions.resize(first + log.region.size());
  std::vector<Step>& steps = sample_.warps[log.index].steps;
  for (std::uint32_t k = 0; k < log.region.size(); ++k) {
    const std::uint32_t chosen = k < movable.size() ? entry->second[k] : k;
    const RegionStep& placed = log.region[chosen];
    log.positions[first + chosen] = first + k;
    Step& step = steps.emplace_back(placed.step);
    for (std::size_t n = 0; n < placed.makers.size() && placed.makers[n] != no_index; ++n) {
      const std::uint32_t distance = first + k - log.positions[placed.makers[n]];
      step.waits_for[n] = static_cast<std::uint16_t>(distance <= farthest_dependence ? distance : 0);
    }
  }
  log.region.clear();
}

BlockSample BlockRecorder::finish() {
  for (WarpLog& log : logs_) close_region(log, 0);
  return std::move(sample_);
}

}  // namespace warpwalk::estimate
