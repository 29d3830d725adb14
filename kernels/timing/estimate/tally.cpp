#include "kernels/timing/estimate/tally.hpp"

#include <algorithm>
#include <map>

namespace warpwalk::estimate {
namespace {

using results::Counts;
using results::InstructionKind;
using results::Limit;

void add_counts(Counts& sum, const Counts& more) {
  for (std::size_t k = 0; k < sum.instructions.size(); ++k) sum.instructions.at(k) += more.instructions.at(k);
  for (double Counts::* field :
       {&Counts::flops, &Counts::fp64_flops, &Counts::sectors, &Counts::ideal_sectors, &Counts::passes,
        &Counts::ideal_passes, &Counts::l1_bytes, &Counts::l2_bytes, &Counts::device_bytes})
    sum.*field += more.*field;
}

// In cycles, over all SMs, but for L2 and memory.
struct UnitWork {
  double slots = 0;
  std::array<double, pipe_count> pipes{};
  double global = 0;
  double shared = 0;
  double port = 0;
  double swaps = 0;
  double l2_ns = 0;
  double memory_ns = 0;
};

void add_request(const WarpRequest& request, double times, Counts& counts, UnitWork& work) {
  work.l2_ns += times * request.l2_ns;
  work.memory_ns += times * request.memory_ns;
  work.port += times * request.port_cycles;
  if (request.space == Space::constant) return;
  if (request.space == Space::shared) {
    counts.passes += times * request.actual;
    counts.ideal_passes += times * request.ideal;
    work.shared += times * request.l1_cycles;
    work.swaps += times * request.serial_cycles;
    return;
  }
  counts.sectors += times * request.actual;
  counts.ideal_sectors += times * request.ideal;
  counts.l1_bytes += times * request.actual * (line_bytes / double{sectors_per_line});
  counts.l2_bytes += times * request.l2_bytes;
  counts.device_bytes += times * request.memory_bytes;
  work.global += times * request.l1_cycles;
}

}  // namespace

Tally::Tally(std::span<const BlockSample> blocks, const MachineModel& model, const GridPlan& plan,
             const Card& card)
    : counts(model.ops.size()) {
  UnitWork work;
  for (const BlockSample& block : blocks) {
    for (const WarpSample& warp : block.warps) {
      work.slots += block.stands_for * model.prologue_slots;
      for (const Step& step : warp.steps) {
        const MachineOp& op = model.ops[step.op];
        const double times = block.stands_for * step.weight;
        Counts& own = counts[step.op];
        InstructionKind kind = op.kind;
        if (step.request != no_index) {
          const WarpRequest& request = block.requests[step.request];
          add_request(request, times, own, work);
          if (kind != InstructionKind::atomic)
            kind = request.space == Space::shared ? InstructionKind::shared : InstructionKind::global;
        } else if (kind == InstructionKind::warp) {
          work.shared += times * card[Group::shuffle].interval / schedulers_per_sm;
        }
        own.instructions.at(static_cast<std::size_t>(kind)) += times * (op.is_predicate ? 0 : step.slots);
        own.flops += times * op.flops * step.lanes;
        own.fp64_flops += op.is_double ? times * op.flops * step.lanes : 0;
        work.slots += times * step.slots;
        work.pipes.at(static_cast<std::size_t>(op.pipe)) += times * op.interval;
      }
    }
  }
  for (const Counts& own : counts) add_counts(total, own);

  const double sm_ns = plan.share_of_fullest_sm() / card.cycles_per_ns();
  const auto pipe = [&](Pipe which) { return work.pipes.at(static_cast<std::size_t>(which)); };
  const auto set = [&](Limit unit, double ns) { busy_ns.at(static_cast<std::size_t>(unit)) = ns; };
  set(Limit::device_memory, work.memory_ns);
  set(Limit::l2, std::max(work.l2_ns, work.port * sm_ns));
  set(Limit::l1, work.global * sm_ns);
  set(Limit::shared_memory, work.shared * sm_ns);
  set(Limit::issue, std::max({work.slots, pipe(Pipe::logic), pipe(Pipe::multiply), pipe(Pipe::fp32)}) *
                        sm_ns / schedulers_per_sm);
  set(Limit::fp64, pipe(Pipe::fp64) * sm_ns / schedulers_per_sm);
  set(Limit::special_functions, pipe(Pipe::special) * sm_ns / schedulers_per_sm);
  set(Limit::atomics, work.swaps * sm_ns / plan.resident);
  set(Limit::block_launch, static_cast<double>(plan.blocks) * card.block_ns);
}

std::vector<results::LineEstimate> Tally::lines(const MachineModel& model,
                                                std::span<const double> by_op) const {
  std::map<Place, results::LineEstimate> by_place;
  double all = 0;
  for (std::size_t op = 0; op < counts.size(); ++op) {
    if (counts[op] == Counts{} && by_op[op] == 0) continue;
    results::LineEstimate& line = by_place[model.ops[op].place];
    add_counts(line.counts, counts[op]);
    line.time_share += by_op[op];
    all += by_op[op];
  }
  std::vector<results::LineEstimate> listed;
  listed.reserve(by_place.size());
  for (const auto& [place, line] : by_place)
    listed.push_back({place, line.counts, all > 0 ? line.time_share / all : 0});
  return listed;
}

}  // namespace warpwalk::estimate
