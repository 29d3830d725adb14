#include "kernels/devices/cpu/lookahead.hpp"

#include <algorithm>

#include "kernels/devices/print_format.hpp"

namespace warpwalk::cpu {
namespace {

// Enough that the threads end close together.
constexpr std::uint64_t batches_per_thread = 8;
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

void settle_records(LaunchOutput& output, Bits earlier_orders, std::span<const DeferredAtomic> deferred) {
  std::ranges::sort(output.ordered_records);
  Record record;
  for (auto next = output.ordered_records.begin(); next != output.ordered_records.end();) {
    const LaunchOutput::OrderedRecord first = *next;
    Bytes& stream = output.blocks[first.block].warps[first.warp];
    Bytes settled;
    std::size_t copied = 0;
    for (; next != output.ordered_records.end() && next->block == first.block && next->warp == first.warp;
         ++next) {
      settled.insert(settled.end(), stream.data() + copied, stream.data() + next->position);
      RecordReader reader(stream, next->position);
      reader.next(record);
      copied = reader.position();
      settle(record, earlier_orders, deferred);
      append_record(settled, record);
    }
    settled.insert(settled.end(), stream.data() + copied, stream.data() + stream.size());
    output.recorded_bytes += settled.size() - stream.size();
    stream = Bytes(settled);
  }
}

}  // namespace

Lookahead::ThreadState::ThreadState(const LaunchState& original)
    : launch{original.program, original.config,        original.options, original.decoded,
             original.arrays,  original.arguments,     original.regions, original.undo,
             original.screen,  original.wanted_blocks, original.order,   original.lane_order} {}

std::uint64_t Lookahead::advance(std::uint64_t done) {
  if (done < rests_until_ || workers_.pool.size() == 1 ||
      (launch_.screen != nullptr && launch_.screen->searches()))
    return 0;
  if (done == rests_until_)
    block_time_ = (Clock::now() - rest_began_) / static_cast<Clock::rep>(done - rests_from_);
  const std::size_t batches = plan(done);
  if (batches < 2) {
    // Later blocks may take longer, so they are timed too.
    rest(done, done);
    return 0;
  }
  next_batch_ = 0;
  viable_batches_ = batches;
  thread_states_.resize(workers_.pool.size());
  workers_.pool.run([&](std::uint32_t thread) { work(thread, batches); },
                    [&] {
                      if (!launch_.goes_on()) viable_batches_ = 0;
                    });

  const Clock::time_point commits_began = Clock::now();
  const std::uint64_t recorded_before = launch_.output.recorded_bytes;
  const std::uint64_t printed_before = launch_.output.printed_bytes;
  std::uint64_t kept = 0;
  Clock::duration time{};
  std::size_t k = 0;
  for (; k < viable_batches_; ++k) {
    Batch& batch = batches_[k];
    batch.output.recorded_bytes -= recorded_before;
    batch.output.printed_bytes -= printed_before;
    if (batch.output.stopped || !fits_budgets(batch.output) || !batch.transaction.is_current()) break;
    commit(batch);
    kept += batch.count;
    time += batch.time;
  }
  // Where committing takes a good part of the time, so did speculating, and one thread alone is faster.
  const bool paid = workers_.grain == Clock::duration{} || 3 * (Clock::now() - commits_began) < time;
  if (k == batches && paid) {
    block_time_ = time / static_cast<Clock::rep>(kept);
    setbacks_ /= 2;
  } else {
    rest(done + kept, batches_[0].count << setbacks_);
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
  const std::uint64_t most = batches_per_thread * workers_.pool.size();
  const auto per_grain =
      static_cast<std::uint64_t>(workers_.grain / std::max(block_time_, Clock::duration{1}));
  if (left < per_grain / 2) return 0;
  const std::uint64_t each = std::max<std::uint64_t>(std::min(per_grain, (left + most - 1) / most), 1);
  const std::uint64_t batches = std::min(most, (left + each - 1) / each);
  while (workers_.transactions.size() < batches) workers_.transactions.emplace_back(launch_.arrays);
  while (batches_.size() < batches) batches_.push_back({workers_.transactions[batches_.size()]});
  for (std::uint64_t k = 0; k < batches; ++k) {
    batches_[k].first = done + (k * each);
    batches_[k].count = std::min(each, left - (k * each));
  }
  return batches;
}

void Lookahead::work(std::uint32_t thread, std::size_t batches) {
  for (std::size_t k = next_batch_++; k < std::min<std::size_t>(batches, viable_batches_);
       k = next_batch_++) {
    std::unique_ptr<ThreadState>& state = thread_states_[thread];
    if (!state) state = std::make_unique<ThreadState>(launch_);
    state->launch.goes_on = [this, k, thread] {
      return k < viable_batches_ && (thread != 0 || launch_.goes_on());
    };
    run(batches_[k], *state);
    if (!batches_[k].output.stopped) continue;
    // Its block was left halfway.
    state.reset();
    for (std::size_t viable = viable_batches_;
         k < viable && !viable_batches_.compare_exchange_weak(viable, k);) {
    }
  }
}

void Lookahead::run(Batch& batch, ThreadState& state) const {
  const Clock::time_point began = Clock::now();
  LaunchState& launch = state.launch;
  batch.transaction.clear();
  launch.transaction = &batch.transaction;
  launch.changed = launch_.changed;
  launch.output = {.printed_bytes = launch_.output.printed_bytes,
                   .recorded_bytes = launch_.output.recorded_bytes};
  for (std::uint64_t k = 0; k < batch.count && !launch.output.stopped; ++k) {
    state.block.start(launch.order.block(batch.first + k));
    if (!state.block.run_alone()) launch.output.stopped = true;
    state.block.retire();
  }
  batch.output = std::move(launch.output);
  batch.time = Clock::now() - began;
}

// A batch did not know how much those before it would record and print. Near a limit, that matters.
bool Lookahead::fits_budgets(const LaunchOutput& output) const {
  const LaunchOutput& total = launch_.output;
  const std::uint64_t growth = most_growth_of_record * output.ordered_records.size();
  const bool records_fit =
      output.blocks.empty() || launch_.has_room_past(total.recorded_bytes + output.recorded_bytes + growth);
  return records_fit &&
         (output.printed.empty() || total.printed_bytes + output.printed_bytes <= devices::print_budget);
}

void Lookahead::commit(Batch& batch) {
  LaunchOutput& total = launch_.output;
  LaunchOutput& output = batch.output;
  batch.transaction.apply(launch_.undo);
  if (launch_.screen != nullptr) {
    for (screening::BlockReport& report : output.reports) launch_.screen->end_block(report);
    output.reports.clear();
    for (const DeferredAtomic& atomic : batch.transaction.deferred())
      launch_.screen->note_atomic(atomic.at, atomic.address, atomic.found, atomic.given, atomic.operand);
  }
  settle_records(output, total.next_order, batch.transaction.deferred());
  std::ranges::move(output.blocks, std::back_inserter(total.blocks));
  total.access_runs.insert(total.access_runs.end(), output.access_runs.begin(), output.access_runs.end());
  std::ranges::move(output.printed, std::back_inserter(total.printed));
  for (const auto& [where, fault] : output.faults) total.add(fault);
  total.printed_bytes += output.printed_bytes;
  total.recorded_bytes += output.recorded_bytes;
  total.next_order += output.next_order;
}

}  // namespace warpwalk::cpu
