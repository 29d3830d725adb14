#include "kernels/run/other_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "kernels/run/comparison.hpp"
#include "kernels/run/launching.hpp"
#include "kernels/run/record.hpp"
#include "messages/launch.hpp"

namespace warpwalk::run {
namespace {

constexpr std::uint64_t most_orders = 64;
// Bytes of records stand for work. This many take the CPU device a few seconds.
constexpr std::uint64_t most_work = std::uint64_t{32} << 20;

std::uint64_t orders_to_try(const Trace& trace) {
  std::uint64_t work = 1;
  for (const Launch& launch : trace.launches) {
    if (launch.stopped || !is_recorded_whole(launch)) return 0;
    work += bytes_to_record(launch);
  }
  return std::min(most_work / work, most_orders);
}

std::optional<Difference> first_difference_in_output(const Trace& first, const Trace& second) {
  // Threads print in any order, race or no race.
  const auto by_thread = [](const Trace& trace) {
    std::map<std::tuple<std::size_t, std::uint64_t, std::uint32_t>, std::string> texts;
    for (std::size_t launch = 0; launch < trace.launches.size(); ++launch) {
      for (const Printed& printed : trace.launches[launch].printed)
        texts[{launch, printed.block, printed.thread}] += printed.text;
    }
    return texts;
  };
  const auto quoted = [](const std::string& text) { return fmt::format("{:?}", text.substr(0, 60)); };
  auto ones = by_thread(first);
  auto others = by_thread(second);
  for (const auto& [thread, text] : others) ones.try_emplace(thread);
  for (const auto& [thread, text] : ones) {
    if (others[thread] != text) return Difference{"the output", quoted(text), quoted(others[thread])};
  }
  return std::nullopt;
}

}  // namespace

Message OrderSearch::outcome() const {
  if (tried == 0) return msg::too_large_to_reorder();
  if (cell.empty()) return msg::orders_agree(tried);
  return msg::orders_differ(cell, runs[0].value, to_string(runs[0].schedule), runs[1].value,
                            to_string(runs[1].schedule));
}

OrderSearch try_other_orders(const Plan& plan, const Trace& trace, devices::Device& cpu,
                             devices::RunOptions options) {
  const std::uint64_t count = orders_to_try(trace);
  if (count < 2) return {};
  options.record_budget = 0;
  options.screens = false;
  const devices::Schedule given = options.schedule;
  const Trace first = record(plan, cpu, options);
  OrderSearch search{1};
  for (std::uint64_t n = 0; search.tried < count; ++n) {
    options.schedule = devices::nth_schedule(n);
    // A serial run takes as long as one run for each lane.
    if (options.schedule == given || (options.schedule.is_serial() && count < most_orders)) continue;
    ++search.tried;
    const Trace second = record(plan, cpu, options);
    std::vector<Bytes> buffers;
    buffers.reserve(second.arrays.size());
    for (std::uint32_t array = 0; array < second.arrays.size(); ++array)
      buffers.push_back(contents_after(second, array, second.launches.size()).bytes);
    std::optional<Difference> difference = first_difference(first, std::move(buffers), Nans::agree);
    if (!difference) difference = first_difference_in_output(first, second);
    if (difference)
      return {search.tried,
              difference->cell,
              {{{given, difference->expected}, {options.schedule, difference->actual}}}};
    // A race can also keep a loop from ending, and such a run is slow.
    if (second.launches.back().stopped) break;
  }
  return search;
}

}  // namespace warpwalk::run
