#include "kernels/cpu/lookahead.hpp"

#include <algorithm>

#include "kernels/device/print_format.hpp"

namespace warpwalk::cpu {
namespace {

// Enough that the threads end close together.
constexpr std::uint64_t stints_per_thread = 8;
// More than the three columns that settling a record rewrites can take.
constexpr std::uint64_t most_growth_of_record = 1024;
constexpr std::uint64_t max_setbacks = 20;

// Gives an ordered access its numbers in the launch, and a deferred atomic the values that it met.
void settle(Record& record, Bits earlier_orders, std::span<const DeferredAtomic> deferred) {
  for_each_lane(record.lanes, [&](std::uint32_t lane) {
    Bits& order = record.columns.at(record.column_count - 1)[lane];
    const auto atomic = std::ranges::lower_bound(deferred, order, {}, &DeferredAtomic::order);
    if (atomic != deferred.end() && atomic->order == order) {
      record.columns[column::old_value][lane] = atomic->found;
      record.columns[column::new_value][lane] = atomic->given;
    }
    order += earlier_orders;
  });
}

void settle_records(Yield& yield, Bits earlier_orders, std::span<const DeferredAtomic> deferred) {
  std::ranges::sort(yield.ordered_records);
  Record record;
  for (auto next = yield.ordered_records.begin(); next != yield.ordered_records.end();) {
    const Yield::OrderedRecord first = *next;
    Bytes& stream = yield.blocks[first.block].warps[first.warp];
    Bytes settled;
    std::size_t copied = 0;
    for (; next != yield.ordered_records.end() && next->block == first.block && next->warp == first.warp;
         ++next) {
      settled.insert(settled.end(), stream.data() + copied, stream.data() + next->position);
      RecordReader reader(stream, next->position);
      reader.next(record);
      copied = reader.position();
      settle(record, earlier_orders, deferred);
      append_record(settled, record);
    }
    settled.insert(settled.end(), stream.data() + copied, stream.data() + stream.size());
    yield.recorded_bytes += settled.size() - stream.size();
    stream = Bytes(settled);
  }
}

}  // namespace

Lookahead::Worker::Worker(const LaunchState& original)
    : launch{original.program,   original.config,  original.options, original.decoded,   original.arrays,
             original.arguments, original.regions, original.order,   original.lane_order} {}

std::uint64_t Lookahead::advance(std::uint64_t done) {
  if (done < rests_until_ || team_.crew.size() == 1) return 0;
  if (done == rests_until_)
    block_time_ = (Clock::now() - rest_began_) / static_cast<Clock::rep>(done - rests_from_);
  const std::size_t stints = plan(done);
  if (stints < 2) {
    // Later blocks may take longer, so they are timed too.
    rest(done, done);
    return 0;
  }
  next_stint_ = 0;
  hopeful_stints_ = stints;
  workers_.resize(team_.crew.size());
  team_.crew.run([&](std::uint32_t thread) { work(thread, stints); },
                 [&] {
                   if (!launch_.goes_on()) hopeful_stints_ = 0;
                 });

  const Clock::time_point commits_began = Clock::now();
  const std::uint64_t recorded_before = launch_.yield.recorded_bytes;
  const std::uint64_t printed_before = launch_.yield.printed_bytes;
  std::uint64_t kept = 0;
  Clock::duration time{};
  std::size_t k = 0;
  for (; k < hopeful_stints_; ++k) {
    Stint& stint = stints_[k];
    stint.yield.recorded_bytes -= recorded_before;
    stint.yield.printed_bytes -= printed_before;
    if (stint.yield.stopped || !fits_budgets(stint.yield) || !stint.draft.is_current()) break;
    commit(stint);
    kept += stint.count;
    time += stint.time;
  }
  // Where committing takes a good part of the time, so did drafting, and one thread alone is faster.
  const bool paid = team_.grain == Clock::duration{} || 3 * (Clock::now() - commits_began) < time;
  if (k == stints && paid) {
    block_time_ = time / static_cast<Clock::rep>(kept);
    setbacks_ /= 2;
  } else {
    rest(done + kept, stints_[0].count << setbacks_);
    setbacks_ = std::min(setbacks_ + 2, max_setbacks);
  }
  return kept;
}

void Lookahead::rest(std::uint64_t done, std::uint64_t blocks) {
  rests_from_ = done;
  rests_until_ = done + blocks;
  rest_began_ = Clock::now();
}

std::size_t Lookahead::plan(std::uint64_t done) {
  const std::uint64_t left = launch_.config.grid.count() - done;
  const std::uint64_t most = stints_per_thread * team_.crew.size();
  const auto per_grain = static_cast<std::uint64_t>(team_.grain / std::max(block_time_, Clock::duration{1}));
  if (left < per_grain / 2) return 0;
  const std::uint64_t each = std::max<std::uint64_t>(std::min(per_grain, (left + most - 1) / most), 1);
  const std::uint64_t stints = std::min(most, (left + each - 1) / each);
  while (team_.drafts.size() < stints) team_.drafts.emplace_back(launch_.arrays);
  while (stints_.size() < stints) stints_.push_back({team_.drafts[stints_.size()]});
  for (std::uint64_t k = 0; k < stints; ++k) {
    stints_[k].first = done + (k * each);
    stints_[k].count = std::min(each, left - (k * each));
  }
  return stints;
}

void Lookahead::work(std::uint32_t thread, std::size_t stints) {
  for (std::size_t k = next_stint_++; k < std::min<std::size_t>(stints, hopeful_stints_); k = next_stint_++) {
    std::unique_ptr<Worker>& worker = workers_[thread];
    if (!worker) worker = std::make_unique<Worker>(launch_);
    worker->launch.goes_on = [this, k, thread] {
      return k < hopeful_stints_ && (thread != 0 || launch_.goes_on());
    };
    run(stints_[k], *worker);
    if (!stints_[k].yield.stopped) continue;
    // Its block was left halfway.
    worker.reset();
    for (std::size_t hopeful = hopeful_stints_;
         k < hopeful && !hopeful_stints_.compare_exchange_weak(hopeful, k);) {
    }
  }
}

void Lookahead::run(Stint& stint, Worker& worker) const {
  const Clock::time_point began = Clock::now();
  LaunchState& launch = worker.launch;
  stint.draft.clear();
  launch.draft = &stint.draft;
  launch.changed = launch_.changed;
  launch.yield = {.printed_bytes = launch_.yield.printed_bytes,
                  .recorded_bytes = launch_.yield.recorded_bytes};
  for (std::uint64_t k = 0; k < stint.count && !launch.yield.stopped; ++k) {
    worker.block.start(launch.order.block(stint.first + k));
    if (!worker.block.run_alone()) launch.yield.stopped = true;
    worker.block.retire();
  }
  stint.yield = std::move(launch.yield);
  stint.time = Clock::now() - began;
}

// A stint did not know how much those before it would record and print. Near a limit, that matters.
bool Lookahead::fits_budgets(const Yield& yield) const {
  const Yield& total = launch_.yield;
  const std::uint64_t growth = most_growth_of_record * yield.ordered_records.size();
  const bool records_fit =
      yield.blocks.empty() || launch_.has_room_past(total.recorded_bytes + yield.recorded_bytes + growth);
  return records_fit && (yield.printed.empty() || total.printed_bytes + yield.printed_bytes <= print_budget);
}

void Lookahead::commit(Stint& stint) {
  Yield& total = launch_.yield;
  Yield& yield = stint.yield;
  stint.draft.apply();
  settle_records(yield, total.next_order, stint.draft.deferred());
  std::ranges::move(yield.blocks, std::back_inserter(total.blocks));
  std::ranges::move(yield.printed, std::back_inserter(total.printed));
  for (const auto& [where, fault] : yield.faults) total.add(fault);
  total.printed_bytes += yield.printed_bytes;
  total.recorded_bytes += yield.recorded_bytes;
  total.next_order += yield.next_order;
}

}  // namespace warpwalk::cpu
