#include "kernels/timing/estimate/sm_simulation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>

namespace warpwalk::estimate {
namespace {

using results::WarpState;

// These were chosen with the tuning ladders. The rest comes from the card.
constexpr double load_store_queue_cycles = 48;  // Of work that may wait there while warps go on.
constexpr double store_buffer_cycles = 3000;
constexpr double prologue_cycles = 40;
constexpr double latency_under_load = 0.5;  // What full memory adds, as a share.
constexpr double latency_range = 0.6;       // From the least to the most, as a share of the mean.
constexpr std::size_t most_spans = 24000;

// Something that serves one request at a time.
struct Server {
  double free_at = 0;

  // Gives the time at which the request's turn begins.
  double take(double now, double cycles) {
    const double start = std::max(now, free_at);
    free_at = start + cycles;
    return start;
  }
};

struct WarpScheduler {
  Server issue;
  std::array<Server, pipe_count> pipes;
};

struct SimulatedWarp {
  std::span<const Step> steps;
  std::uint32_t at = 0;
  double now = 0;      // When it could go on.
  double skipped = 0;  // The cycles that skipped iterations add to that.
  std::vector<double> done = std::vector<double>(farthest_dependence + 1);  // By step, in a ring.
};

// A place for one block.
struct BlockPlace {
  const BlockSample* block = nullptr;
  std::size_t number = 0;
  std::uint32_t first_warp = 0;
  std::uint32_t warps = 0;
  std::uint32_t running = 0;
  std::vector<std::uint32_t> at_barrier;
  double started = 0;
  double ended = 0;
  double skipped = 0;  // The latest end of a warp with its skipped cycles, less `ended`.
  double total_skipped = 0;
  Server swaps;
};

class Simulation {
 public:
  explicit Simulation(const SmWork& work)
      : work_(work),
        card_(work.card),
        card_cycles_per_ns_(work.card.cycles_per_ns() / work.share_of_card),
        block_warps_(static_cast<std::uint32_t>(work.blocks.front()->warps.size())) {
    const std::uint32_t most_warps = work.shown_warps > 0 ? work.shown_warps * schedulers_per_sm : no_index;
    std::uint32_t count = 0;
    for (std::uint32_t k = 0; k < work.resident && count < most_warps; ++k) {
      places_.push_back({.first_warp = count, .warps = std::min(block_warps_, most_warps - count)});
      count += places_.back().warps;
    }
    warps_.resize(count);
    result_.lifetimes.resize(work.blocks.size());
    result_.by_op.resize(work.model.ops.size());
  }

  SmResult run() {
    for (BlockPlace& place : places_) start_block(place, 0);
    while (!ready_.empty() && result_.spans.size() < most_spans) {
      const auto [now, who] = ready_.top();
      ready_.pop();
      who < vacant ? issue(who) : start_block(places_[who - vacant], now);
    }
    for (const BlockPlace& place : places_)
      result_.cycles = std::max(result_.cycles, place.ended + place.total_skipped);
    return std::move(result_);
  }

 private:
  // An event is for a warp, or from this number on for a place that is free.
  static constexpr std::uint32_t vacant = 1U << 30;

  BlockPlace& place_of(std::uint32_t warp) { return places_[warp / block_warps_]; }

  void start_block(BlockPlace& place, double now) {
    if (started_ == work_.blocks.size()) return;
    place.number = started_++;
    place.block = work_.blocks[place.number];
    place.started = now;
    place.skipped = 0;
    place.running = place.warps;
    for (std::uint32_t k = 0; k < place.warps; ++k) {
      const std::uint32_t index = place.first_warp + k;
      SimulatedWarp& warp = warps_[index];
      warp.steps = place.block->warps[k].steps;
      warp.at = 0;
      warp.skipped = 0;
      warp.now = schedulers_[index % schedulers_per_sm].issue.take(now, work_.model.prologue_slots) +
                 prologue_cycles;
      prepare(index);
    }
  }

  // Takes the warp on to `until`, and books that time.
  void spend(std::uint32_t index, double until, WarpState state, std::uint32_t op, float weight) {
    SimulatedWarp& warp = warps_[index];
    const double cycles = until - warp.now;
    if (cycles <= 0) return;
    warp.skipped += cycles * (weight - 1);
    result_.by_state[static_cast<std::size_t>(state)] += cycles * weight;
    result_.by_op[op] += cycles * weight;
    if (work_.shown_warps > 0 && index % schedulers_per_sm == 0)
      result_.spans.push_back({index / schedulers_per_sm, warp.now, until, state, op});
    warp.now = until;
  }

  [[nodiscard]] WarpState waiting_for(const Step& maker, const BlockSample& block) const {
    if (maker.request != no_index)
      return block.requests[maker.request].space == Space::shared ? WarpState::waits_for_shared
                                                                  : WarpState::waits_for_memory;
    return work_.model.ops[maker.op].kind == results::InstructionKind::warp ? WarpState::waits_for_shared
                                                                            : WarpState::waits_for_result;
  }

  // Waits for the next step's inputs, and queues the warp.
  void prepare(std::uint32_t index) {
    SimulatedWarp& warp = warps_[index];
    for (; warp.at < warp.steps.size(); ++warp.at) {
      const Step& step = warp.steps[warp.at];
      double ready = warp.now;
      std::uint32_t awaited = 0;
      for (const std::uint16_t distance : step.waits_for) {
        const double done = warp.done[(warp.at - distance) & farthest_dependence];
        if (distance == 0 || done <= ready) continue;
        ready = done;
        awaited = warp.at - distance;
      }
      // What is folded into a later instruction holds up only that one.
      if (step.slots == 0 && step.stall == 0) {
        warp.done[warp.at & farthest_dependence] = ready;
        continue;
      }
      if (ready > warp.now) {
        const Step& maker = warp.steps[source_of(warp, awaited)];
        spend(index, ready, waiting_for(maker, *place_of(index).block), maker.op, step.weight);
      }
      ready_.emplace(warp.now, index);
      return;
    }
    end_warp(index);
  }

  // Looks through folded steps.
  static std::uint32_t source_of(const SimulatedWarp& warp, std::uint32_t at) {
    const auto done = [&](std::uint32_t step) { return warp.done[step & farthest_dependence]; };
    while (warp.steps[at].slots == 0) {
      const auto& makers = warp.steps[at].waits_for;
      const auto found = std::ranges::find_if(
          makers, [&](std::uint16_t back) { return back != 0 && done(at - back) == done(at); });
      if (found == makers.end()) break;
      at -= *found;
    }
    return at;
  }

  void issue(std::uint32_t index) {
    SimulatedWarp& warp = warps_[index];
    const Step& step = warp.steps[warp.at];
    const MachineOp& op = work_.model.ops[step.op];
    WarpScheduler& scheduler = schedulers_[index % schedulers_per_sm];
    const double start = scheduler.issue.take(warp.now, step.slots);
    spend(index, start, WarpState::waits_for_turn, step.op, step.weight);
    spend(index, start + step.slots, WarpState::issues, step.op, step.weight);

    double& done = warp.done[warp.at++ & farthest_dependence];
    if (step.request != no_index) {
      done = access(index, step, start);
    } else if (op.kind == results::InstructionKind::warp) {
      done = through_l1(index, step, start, card_[Group::shuffle].interval / schedulers_per_sm) + op.latency;
    } else {
      const double turn = op.pipe == Pipe::none
                              ? start
                              : scheduler.pipes[static_cast<std::size_t>(op.pipe)].take(start, op.interval);
      spend(index, turn + step.slots, WarpState::waits_for_turn, step.op, step.weight);
      done = turn + op.latency;
    }
    spend(index, warp.now + step.stall, WarpState::waits_for_result, step.op, step.weight);
    if (op.action != lower::Action::barrier) {
      prepare(index);
      return;
    }
    place_of(index).at_barrier.push_back(index);
    open_barrier(place_of(index));
  }

  // Gives the time at which its last pass begins.
  double through_l1(std::uint32_t index, const Step& step, double now, double cycles) {
    const double turn = l1_.take(now, cycles);
    spend(index, turn - load_store_queue_cycles, WarpState::waits_for_turn, step.op, step.weight);
    return turn + cycles - 1;
  }

  // Gives the time at which its result comes.
  double access(std::uint32_t index, const Step& step, double now) {
    BlockPlace& place = place_of(index);
    const WarpRequest& request = place.block->requests[step.request];
    if (request.space == Space::constant) {
      const double turn = constants_.take(now, request.l1_cycles > 1 ? 2 * request.l1_cycles : 0.5);
      return turn + card_[Group::shared_load].latency + (2 * request.l1_cycles);
    }
    const double sent = through_l1(index, step, now, request.l1_cycles);
    if (request.swaps) {
      const double turn = place.swaps.take(sent, request.serial_cycles);
      const double end =
          std::max(sent + (request.actual * card_.shared_swap_latency), turn + request.serial_cycles);
      spend(index, end, WarpState::waits_for_shared, step.op, step.weight);
      return end;
    }
    if (request.space == Space::shared) return sent + card_[Group::shared_load].latency;
    return request.waits_for_l2 ? past_l1(request, sent) : sent + card_.l1_cycles;
  }

  double past_l1(const WarpRequest& request, double now) {
    const auto through = [](Server& server, double at, double cycles) {
      return cycles > 0 ? server.take(at, cycles) : at;
    };
    const double memory_cycles = request.memory_ns * card_cycles_per_ns_;
    const double at_l2 =
        through(l2_, through(port_, now, request.port_cycles), request.l2_ns * card_cycles_per_ns_);
    const double at_memory = through(memory_, at_l2, memory_cycles);
    memory_busy_ += memory_cycles;
    // Nothing waits for a store, until the buffers on its way are full.
    l1_.free_at = std::max(l1_.free_at, at_memory - store_buffer_cycles);

    // Latency differs with the slice and the bank, and a request waits for the slowest of its parts.
    const double parts = std::max(request.l2_bytes / 64, 1.0F);
    luck_ = std::fmod(luck_ + 0.7548776662, 1);
    const double spread = 1 + (latency_range * (std::pow(luck_, 1 / parts) - 0.5));
    const double extra = request.port_cycles + request.serial_cycles;
    dice_ = std::fmod(dice_ + 0.569840291, 1);
    if (dice_ >= request.memory_chance) return at_l2 + (card_.l2_cycles * spread) + extra;
    const double load = std::min(memory_busy_ / (at_memory + card_.memory_cycles), 1.0);
    return at_memory + (card_.memory_cycles * (spread + (latency_under_load * load * load))) + extra;
  }

  void open_barrier(BlockPlace& place) {
    if (place.at_barrier.empty() || place.at_barrier.size() < place.running) return;
    double last = 0;
    for (const std::uint32_t index : place.at_barrier) last = std::max(last, warps_[index].now);
    const GroupTime& barrier = card_[Group::barrier];
    const double opens =
        last + std::max(barrier.latency, place.running * barrier.interval / schedulers_per_sm);
    // A warp that stands for more work than the others makes them wait that long too.
    double skipped = 0;
    for (const std::uint32_t index : place.at_barrier) {
      const Step& step = warps_[index].steps[warps_[index].at - 1];
      spend(index, opens, WarpState::waits_at_barrier, step.op, step.weight);
      skipped = std::max(skipped, warps_[index].skipped);
    }
    const bool is_in_skipped_loop =
        warps_[place.at_barrier[0]].steps[warps_[place.at_barrier[0]].at - 1].weight > 1;
    for (const std::uint32_t index : std::exchange(place.at_barrier, {})) {
      if (!is_in_skipped_loop) warps_[index].skipped = skipped;
      prepare(index);
    }
  }

  void end_warp(std::uint32_t index) {
    BlockPlace& place = place_of(index);
    const SimulatedWarp& warp = warps_[index];
    const double whole_end = std::max(place.ended + place.skipped, warp.now + warp.skipped);
    place.ended = std::max(place.ended, warp.now);
    place.skipped = whole_end - place.ended;
    if (--place.running > 0) {
      open_barrier(place);
      return;
    }
    place.total_skipped += place.skipped;
    result_.lifetimes[place.number] = whole_end + card_.block_gap_cycles - place.started;
    ready_.emplace(place.ended + card_.block_gap_cycles, vacant + (index / block_warps_));
  }

  const SmWork& work_;
  const Card& card_;
  double card_cycles_per_ns_;
  std::uint32_t block_warps_;
  std::vector<BlockPlace> places_;
  std::vector<SimulatedWarp> warps_;
  std::array<WarpScheduler, schedulers_per_sm> schedulers_;
  Server l1_;
  Server constants_;
  Server port_;
  Server l2_;
  Server memory_;
  double memory_busy_ = 0;
  double dice_ = 0;  // These two go evenly through the range from 0 to 1.
  double luck_ = 0;
  std::size_t started_ = 0;
  using Event = std::pair<double, std::uint32_t>;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> ready_;
  SmResult result_;
};

}  // namespace

SmResult simulate(const SmWork& work) { return Simulation(work).run(); }

}  // namespace warpwalk::estimate
