#include "kernels/timing/estimate/estimator.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "kernels/timing/estimate/atomics.hpp"
#include "kernels/timing/estimate/explanation.hpp"
#include "kernels/timing/estimate/fullest_sm.hpp"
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

// However well its warps take turns, a launch lasts as long as its busiest unit needs. Atomics cannot begin
// before the share `atomics_from` of the SM's time.
double launch_ns(double sm_cycles, const Tally& tally, double atomics_from, const Card& card) {
  const double sm_ns = sm_cycles / card.cycles_per_ns();
  const double filling = card.memory_cycles / card.cycles_per_ns();
  const double atomics = tally.busy_ns.at(static_cast<std::size_t>(Limit::atomics));
  // Its code and arguments come from memory too.
  return filling +
         std::max({sm_ns, std::ranges::max(tally.busy_ns) + filling, (atomics_from * sm_ns) + atomics});
}

void add_caveats(results::LaunchEstimate& launch, const GridSample& sample) {
  if (sample.cut_short) launch.caveats.push_back(msg::estimate_cut_short());
  if (std::ranges::any_of(sample.blocks, &BlockSample::ignored_data) && !sample.cut_short)
    launch.caveats.push_back(msg::estimate_ignored_data());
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
  Traffic traffic(sample.blocks, plan, card, l1_bytes);
  const double in_turn_ns = atomics_ns(sample.blocks, model, card, plan);
  const double atomics_from =
      in_turn_ns > 0 ? share_before_atomics(sample.blocks[sample.blocks.size() / 2], model) / plan.waves()
                     : 0;
  const FullestSm sm(sample.blocks, plan, work);
  const auto tally_with = [&](const std::map<unsigned, double>& cached) {
    traffic.charge(cached);
    Tally tally(sample.blocks, model, plan, card);
    double& atomics = tally.busy_ns.at(static_cast<std::size_t>(Limit::atomics));
    atomics = std::max(atomics, in_turn_ns);
    return tally;
  };

  const Tally tally = tally_with({});
  const SmResult simulated = simulate(sm.work(model, card));
  const double us = card.launch_us + (launch_ns(sm.cycles(simulated), tally, atomics_from, card) / 1000);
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
    state.total_us += card.next_launch_us +
                      (launch_ns(sm.cycles(simulate(sm.work(model, card))), warm, atomics_from, card) / 1000);
  }
  state.keep_in_cache(traffic);
  if (launch.feeds_later_launches) state.leave_results(kernel, traffic, tally.total, reads_stale);
  return result;
}

double Estimator::total_us() const { return state_->total_us; }

}  // namespace warpwalk::estimate
