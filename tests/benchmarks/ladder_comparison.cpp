#include "tests/benchmarks/ladder_comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <deque>
#include <future>
#include <tuple>

#include "app/services/services.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/estimate/card.hpp"
#include "kernels/timing/sampling.hpp"

namespace warpwalk::tests {
namespace {

constexpr std::size_t estimates_at_a_time = 2;
constexpr double clear_difference = 1.2;

struct ComparedVariant {
  Variant variant;
  MeasuredVariant measured;
  double estimate_us = 0;  // 0 if it was refused, which misses every target.
  std::string limit;       // Of its longest launch, or why it was refused.
  std::vector<std::uint32_t> registers;
  std::vector<std::uint32_t> blocks_per_sm;
  double seconds = 0;

  [[nodiscard]] double ratio() const { return estimate_us / measured.microseconds; }
  [[nodiscard]] bool has_right_resources() const {
    return registers == measured.registers && blocks_per_sm == measured.blocks_per_sm;
  }
};

ComparedVariant estimated(ComparedVariant row) {
  const auto estimate = [&] {
    launch::Remarks remarks;
    const results::RunEstimate run =
        session::Session(services::native_services()).estimate(row.variant.request, remarks).runs.at(0);
    row.estimate_us = run.estimate_us;
    row.limit = to_string(std::ranges::max(run.launches, {}, &results::LaunchEstimate::estimate_us).limit);
    for (const results::LaunchEstimate& launch : run.launches) {
      row.registers.push_back(launch.registers);
      row.blocks_per_sm.push_back(launch.occupancy.blocks_per_sm);
    }
  };
  try {
    row.seconds = timing::host_milliseconds(estimate) / 1000;
  } catch (const InputError& error) {
    row.limit = error.what();
  }
  return row;
}

void print_row(const ComparedVariant& row) {
  fmt::print("{:<34} {:10.1f} {:10.1f} {:6.2f}  {:<20} {:5.1f}", row.variant.name, row.measured.microseconds,
             row.estimate_us, row.ratio(), row.limit, row.seconds);
  if (!row.has_right_resources()) {
    fmt::print("  registers {} and blocks {}, measured {} and {}", row.registers, row.blocks_per_sm,
               row.measured.registers, row.measured.blocks_per_sm);
  }
  fmt::print("\n");
  std::ignore = std::fflush(stdout);
}

// Pairs of one ladder that clearly differ: how many there are, and how many the estimates order rightly.
std::pair<std::size_t, std::size_t> ordered_pairs(const std::vector<ComparedVariant>& rows) {
  std::size_t pairs = 0;
  std::size_t right = 0;
  for (const ComparedVariant& fast : rows) {
    for (const ComparedVariant& slow : rows) {
      if (fast.variant.ladder != slow.variant.ladder ||
          slow.measured.microseconds <= clear_difference * fast.measured.microseconds)
        continue;
      ++pairs;
      if (fast.estimate_us > 0 && fast.estimate_us < slow.estimate_us) {
        ++right;
      } else {
        fmt::print("out of order: {} is faster than {}\n", fast.variant.name, slow.variant.name);
      }
    }
  }
  return {pairs, right};
}

bool print_targets(const std::vector<ComparedVariant>& rows) {
  bool all_hold = true;
  const auto report = [&](std::string_view what, double percent, double target, bool holds) {
    fmt::print("{:<52} {:6.1f}%  target {}%  {}\n", what, percent, target, holds ? "holds" : "MISSED");
    all_hold = all_hold && holds;
  };
  const auto at_least = [&](std::string_view what, std::size_t count, std::size_t all, double target) {
    const double percent = all == 0 ? 100 : 100 * static_cast<double>(count) / static_cast<double>(all);
    report(fmt::format("{}: {} of {}", what, count, all), percent, target, percent >= target);
  };
  const auto [pairs, right] = ordered_pairs(rows);
  const auto error_of = [](const ComparedVariant& row) { return 100 * std::abs(row.ratio() - 1); };
  const double median = timing::summarise(mapped<double>(rows, error_of)).median_ms;
  report("Median error", median, 20, median <= 20);
  const auto is_near = [](const ComparedVariant& row) { return row.ratio() >= 0.5 && row.ratio() <= 2; };
  at_least("Within a factor of 2", std::ranges::count_if(rows, is_near), rows.size(), 90);
  at_least("Pairs in the right order", right, pairs, 95);
  at_least("Registers and blocks as measured",
           std::ranges::count_if(rows, &ComparedVariant::has_right_resources), rows.size(), 100);
  return all_hold;
}

}  // namespace

bool compare_with(const std::string& path, const std::vector<Variant>& variants) {
  const LadderTimes times = read_times(path);
  const std::vector<estimate::Card> cards = estimate::shipped_cards(system::disk());
  const auto card = std::ranges::find(cards, times.device, &estimate::Card::device);
  if (card == cards.end()) throw InputError(path, 0, Message("no shipped card is an " + times.device));
  std::vector<ComparedVariant> rows;
  for (const Variant& variant : variants) {
    const auto measured = std::ranges::find(times.variants, variant.name, &MeasuredVariant::name);
    if (measured == times.variants.end() || measured->source_hash != hash_of(variant))
      throw InputError(path, 0, Message(variant.name + " is new or has changed: measure its set again"));
    rows.push_back({variant, *measured});
    rows.back().variant.request.card = card->name;
  }

  fmt::print("{}, {}\n{:<34} {:>10} {:>10} {:>6}  {:<20} {:>5}\n", times.device, times.date, "Variant",
             "Real, us", "Estimate", "Ratio", "Limit", "Took");
  std::deque<std::future<ComparedVariant>> running;
  std::size_t next = 0;
  for (ComparedVariant& row : rows) {
    while (next < rows.size() && running.size() < estimates_at_a_time)
      running.push_back(std::async(std::launch::async, estimated, rows[next++]));
    row = running.front().get();
    running.pop_front();
    print_row(row);
  }
  return print_targets(rows);
}

}  // namespace warpwalk::tests
