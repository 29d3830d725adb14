#include "kernels/timing/estimate/estimator.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "kernels/timing/estimate/atomics.hpp"
#include "kernels/timing/estimate/explanation.hpp"
#include "kernels/timing/estimate/grid_sample.hpp"
#include "kernels/timing/estimate/tally.hpp"
#include "kernels/timing/estimate/timeline.hpp"
#include "kernels/timing/estimate/traffic.hpp"
#include "messages/estimates.hpp"

namespace warpwalk::estimate {
namespace {

using results::Limit;

// In BlockRecorder::work(), for the blocks that are on the SM at once. Later launches get less.
constexpr std::uint64_t sampling_work = 1'000'000;
constexpr std::uint64_t least_sampling_work = 60'000;
constexpr double instructions_run_whole = 6e6;  // By all launches together.

// Times the blocks of the fullest SM. A few waves are simulated, and the middle one stands for the rest.
class SmRun {
 public:
  SmRun(std::span<const BlockSample> blocks, const GridPlan& plan, std::uint64_t work) : plan_(plan) {
    // The two ends of a grid are often unlike the rest, and stand only for themselves.
    const std::span<const BlockSample> usual =
        blocks.size() < plan.blocks && blocks.size() > 2 ? blocks.subspan(1, blocks.size() - 2) : blocks;
    const auto length = [](const BlockSample& block) {
      double steps = 0;
      for (const WarpSample& warp : block.warps) {
        for (const Step& step : warp.steps) steps += step.weight;
      }
      return steps;
    };
    std::size_t steps = 1;
    for (const BlockSample& block : usual) steps += block.step_count();
    const std::uint64_t affordable = work * usual.size() / steps;
    steady_ = std::max<std::uint64_t>(
        std::min(affordable, std::max<std::uint64_t>(usual.size(), std::uint64_t{6} * plan.resident)), plan.resident);
    const std::uint64_t count =
        std::min(plan.on_fullest_sm,
                 steady_ + (std::uint64_t{2} * plan.resident) + (plan.on_fullest_sm - steady_) % plan.resident);
    // A stride that mixes them, as an SM's blocks come from all over the grid.
    std::size_t stride = static_cast<std::size_t>(static_cast<double>(usual.size()) * 0.618) + 1;
    while (std::gcd(stride, usual.size()) != 1) ++stride;
    for (std::size_t k = 0; k < count; ++k) order_.push_back(&usual[k * stride % usual.size()]);
    // The launch lasts as long as its longest block.
    order_.front() = &*std::ranges::max_element(blocks, {}, length);
  }

  [[nodiscard]] SmWork work(const MachineModel& model, const Card& card) const {
    return {model, card, order_, plan_.resident, plan_.share_of_fullest_sm()};
  }

  [[nodiscard]] double cycles(const SmResult& simulated) const {
    const std::uint64_t left_out = plan_.on_fullest_sm - order_.size();
    if (left_out == 0) return simulated.cycles;
    const auto steady =
        std::span(simulated.lifetimes).subspan(plan_.resident, static_cast<std::size_t>(steady_));
    const double lifetime = std::accumulate(steady.begin(), steady.end(), 0.0) / static_cast<double>(steady_);
    const double all = std::accumulate(simulated.lifetimes.begin(), simulated.lifetimes.end(), 0.0);
    // The longest block's extra time is hidden if there are waves enough beside it.
    const double even = (all + (lifetime * static_cast<double>(left_out))) / plan_.resident;
    return std::max(simulated.cycles, even + std::min(simulated.cycles - (all / plan_.resident), lifetime));
  }

 private:
  const GridPlan& plan_;
  std::uint64_t steady_ = 0;
  std::vector<const BlockSample*> order_;
};

// However well its warps take turns, a launch lasts as long as its busiest unit needs.
double launch_ns(double sm_cycles, const Tally& tally, const Card& card) {
  const double filling = card.memory_cycles / card.cycles_per_ns();
  // Its code and arguments come from memory too.
  return filling + std::max(sm_cycles / card.cycles_per_ns(), std::ranges::max(tally.busy_ns) + filling);
}

void add_caveats(results::LaunchEstimate& launch, const GridSample& sample) {
  if (sample.cut_short) launch.caveats.push_back(msg::estimate_cut_short());
  if (sample.ignored_data && !sample.cut_short) launch.caveats.push_back(msg::estimate_ignored_data());
  if (sample.waits_for_others) launch.caveats.push_back(msg::estimate_lacks_waits());
  if (sample.met_fault) launch.caveats.push_back(msg::estimate_met_fault());
}

}  // namespace

struct Estimator::State {
  Card card;
  cpu::SparseMemory memory;
  std::uint32_t launches = 0;
  double total_us = 0;
  double instructions_left = instructions_run_whole;
  std::set<unsigned> stale;           // Regions that a launch wrote without being run whole.
  std::map<unsigned, double> cached;  // By region: the bytes that the launches so far leave in L2.

  [[nodiscard]] run::Occupancy occupancy_of(const LaunchToEstimate& launch, std::uint32_t registers) const {
    compiler::KernelResources resources = launch.code.resources;
    const std::uint64_t threads = launch.config.block.count();
    if (!launch.code.assembled) {
      const std::uint32_t warps = (launch.config.warps_per_block() + 3) / 4 * 4;
      resources = {std::min(registers, card.sm.registers / (warps * warp_size) / 8 * 8), 1,
                   launch.program.static_shared_bytes};
    }
    const std::uint64_t dynamic = launch.config.shared_bytes;
    const run::Occupancy found = run::occupancy_of(card.sm, resources, {threads, dynamic, dynamic});
    if (found.blocks_per_sm > 0) return found;
    const Place place = launch.program.kernel.declared;
    throw InputError(launch.program.file_names.at(place.file), static_cast<int>(place.line),
                     msg::block_fits_no_sm(launch.code.name, card.title, threads, resources.registers,
                                           resources.shared_bytes + dynamic));
  }

  // By region, as Traffic::charge() takes them.
  [[nodiscard]] std::map<unsigned, double> cached_shares(const Traffic& traffic) const {
    std::map<unsigned, double> shares;
    double all = 1;
    for (const auto& [region, bytes] : traffic.footprints()) all += bytes;
    for (const auto& [region, bytes] : traffic.footprints()) {
      const auto held = cached.find(region);
      const bool stays = held != cached.end() && all <= card.l2_bytes;
      shares[region] = stays ? std::min(held->second / std::max(bytes, 1.0), 1.0) : 0;
    }
    return shares;
  }

  void keep_in_cache(const Traffic& traffic) {
    double all = 1;
    for (const auto& [region, bytes] : traffic.footprints()) cached[region] = std::max(cached[region], bytes);
    for (const auto& [region, bytes] : cached) all += bytes;
    for (auto& [region, bytes] : cached) bytes *= std::min(card.l2_kept_bytes / all, 1.0);
  }

  void leave_results(const SampledKernel& kernel, const Traffic& traffic, const results::Counts& total,
                     bool read_stale) {
    const double instructions =
        std::accumulate(total.instructions.begin(), total.instructions.end(), 0.0) + total.sectors;
    bool is_whole = instructions <= instructions_left;
    if (is_whole) {
      instructions_left -= instructions;
      constexpr std::uint64_t ops_per_instruction = 16;
      is_whole =
          run_grid(kernel, memory, ops_per_instruction * static_cast<std::uint64_t>(instructions + 1000));
    }
    for (const auto& [region, bytes] : traffic.footprints()) {
      if (traffic.writes(region) && (!is_whole || read_stale)) stale.insert(region);
    }
  }
};

Estimator::Estimator(Card card, MemoryImage memory)
    : state_(new State{std::move(card), {std::move(memory.arrays), std::move(memory.read)}}) {}

Estimator::~Estimator() = default;

results::LaunchEstimate Estimator::estimate(const LaunchToEstimate& launch) {
  State& state = *state_;
  const Card& card = state.card;
  const LaunchConfig& config = launch.config;
  const cpu::Decoded decoded(launch.program, true);
  const MachineModel model(launch.program, decoded, launch.code, card);
  const SampledKernel kernel{launch.program, decoded, model, config, card};
  const run::Occupancy occupancy = state.occupancy_of(launch, model.registers);
  const GridPlan plan(config.grid.count(), card.sms, occupancy.blocks_per_sm);

  const std::uint64_t work = std::max(sampling_work / (1 + state.launches), least_sampling_work);
  GridSample sample = sample_grid(kernel, state.memory, plan.resident, work);
  const double l1_bytes = std::max(
      card.l1_bytes - (static_cast<double>(occupancy.shared_bytes.per_block) * occupancy.blocks_per_sm), 0.0);
  Traffic traffic(sample.blocks, model, plan, card, l1_bytes);
  const double in_turn_ns = atomics_ns(sample.blocks, model, card);
  const SmRun sm(sample.blocks, plan, work);
  const auto tally_with = [&](const std::map<unsigned, double>& cached) {
    traffic.charge(cached);
    Tally tally(sample.blocks, model, plan, card);
    double& atomics = tally.busy_ns.at(static_cast<std::size_t>(Limit::atomics));
    atomics = std::max(atomics, in_turn_ns);
    return tally;
  };

  const Tally tally = tally_with({});
  const SmResult simulated = simulate(sm.work(model, card));
  const double us = card.launch_us + (launch_ns(sm.cycles(simulated), tally, card) / 1000);
  results::LaunchEstimate result{
      .kernel = launch.code.name,
      .grid = config.grid,
      .block = config.block,
      .shared_bytes = config.shared_bytes,
      .estimate_us = us,
      .overhead_us = card.launch_us,
      .registers = launch.code.assembled ? model.registers
                                         : std::min(model.registers, occupancy.registers.per_block /
                                                                         occupancy.threads.per_block),
      .occupancy = occupancy,
      .resident_blocks = plan.resident,
      .busy_sms = plan.busy_sms,
      .waves = static_cast<double>(plan.blocks) / card.sms / occupancy.blocks_per_sm,
      .sampled_blocks = sample.blocks.size(),
      .total = tally.total,
      .lines = tally.lines(model, simulated.by_op),
      .timelines = timelines_of(sm.work(model, card))};
  std::ranges::transform(tally.busy_ns, result.busy.begin(), [&](double ns) { return ns / 1000 / us; });
  const double warp_cycles =
      std::max(std::accumulate(simulated.by_state.begin(), simulated.by_state.end(), 0.0), 1.0);
  std::ranges::transform(simulated.by_state, result.warp_time.begin(),
                         [&](double cycles) { return cycles / warp_cycles; });
  explain(result, card);
  add_caveats(result, sample);
  const bool reads_stale =
      std::ranges::any_of(state.stale, [&](unsigned region) { return traffic.reads(region); });
  if (reads_stale && model.depends_on_data) {
    // A bad access may be only for want of that input.
    std::erase(result.caveats, msg::estimate_met_fault());
    result.caveats.push_back(msg::estimate_lacks_input());
  }

  if (state.launches++ == 0) {
    state.total_us = us;
  } else {
    const Tally warm = tally_with(state.cached_shares(traffic));
    state.total_us +=
        card.next_launch_us + (launch_ns(sm.cycles(simulate(sm.work(model, card))), warm, card) / 1000);
  }
  state.keep_in_cache(traffic);
  if (launch.feeds_later_launches) state.leave_results(kernel, traffic, tally.total, reads_stale);
  return result;
}

double Estimator::total_us() const { return state_->total_us; }

}  // namespace warpwalk::estimate
