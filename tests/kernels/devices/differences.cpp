#include "tests/kernels/devices/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "kernels/trace/events.hpp"

namespace warpwalk::tests {
namespace {

// tanh.approx is the least exact: an H100 is off by up to one part in 2^17.
constexpr double approximate_error = 1.0 / (1 << 16);
constexpr double half_precision_error = 1.0 / (1 << 9);
constexpr std::size_t examples_of_a_cause = 2;

class Report {
 public:
  explicit Report(Leeway leeway) : leeway_(leeway) {}

  void add(const std::string& cause, const std::string& example) {
    if (counts_[cause]++ < examples_of_a_cause) lines_.push_back(cause + ": " + example);
  }

  void compare_memory(const Array& array, const Bytes& expected, const Bytes& actual) {
    for (std::uint64_t element = 0; element < array.length(); ++element) {
      for (const Field& field : array.element.fields) {
        const std::uint64_t offset = (element * array.element.size) + field.offset;
        const std::uint32_t size = size_of(field.scalar);
        const Bits wanted = read_bits(expected, offset, size);
        const Bits got = read_bits(actual, offset, size);
        if (agree({field.scalar, wanted}, {field.scalar, got})) continue;
        add(array.name, fmt::format("{} is {:#x}, not {:#x}", cell_text(array, offset, size), got, wanted));
      }
    }
  }

  [[nodiscard]] bool agree(Event expected, const Event& actual) const {
    const bool varies = leeway_.varies == Varies::atomic_values && expected.kind == EventKind::atomic;
    if (varies || agree(expected.value, actual.value)) expected.value = actual.value;
    if (varies || agree(expected.old_value, actual.old_value)) expected.old_value = actual.old_value;
    if (agree(expected.operand, actual.operand)) expected.operand = actual.operand;
    return expected == actual;
  }

  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }

 private:
  [[nodiscard]] bool agree(TypedValue expected, TypedValue actual) const {
    if (expected == actual) return true;
    if (expected.scalar != actual.scalar || !is_floating(expected.scalar)) return false;
    const double wanted = to_double(expected.scalar, expected.bits);
    const double got = to_double(actual.scalar, actual.bits);
    if (std::isnan(wanted) && std::isnan(got)) return true;
    const double error = expected.scalar == Scalar::f16 ? half_precision_error : approximate_error;
    return leeway_.approximate && std::abs(got - wanted) <= error * std::min(std::abs(wanted), std::abs(got));
  }

  Leeway leeway_;
  std::map<std::string, std::size_t> counts_;
  std::vector<std::string> lines_;
};

// A warp's threads print in no fixed order, so this keeps only each thread's own.
std::vector<std::tuple<std::uint64_t, std::uint32_t, std::string>> prints_by_thread(const Launch& launch) {
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::string> texts;
  for (const Printed& printed : launch.printed) texts[{printed.block, printed.thread}] += printed.text;
  std::vector<std::tuple<std::uint64_t, std::uint32_t, std::string>> prints;
  prints.reserve(texts.size());
  for (const auto& [thread, text] : texts) prints.emplace_back(thread.first, thread.second, text);
  return prints;
}

void compare_block(const Trace& expected, const Trace& actual, std::uint32_t launch, std::size_t block,
                   Report& report) {
  const Launch& wanted_launch = expected.launches[launch];
  const Launch& got_launch = actual.launches[launch];
  for (std::uint32_t warp = 0; warp < wanted_launch.config.warps_per_block(); ++warp) {
    const auto wanted = warp_events(expected, wanted_launch, wanted_launch.blocks[block], warp);
    const auto got = warp_events(actual, got_launch, got_launch.blocks[block], warp);
    for (std::uint32_t lane = 0; lane < wanted.size(); ++lane) {
      const std::uint32_t thread = (warp * warp_size) + lane;
      if (wanted[lane].size() != got[lane].size()) {
        report.add("event count", fmt::format("thread {} of block {} has {}, not {}", thread, block,
                                              got[lane].size(), wanted[lane].size()));
      }
      for (std::size_t k = 0; k < std::min(wanted[lane].size(), got[lane].size()); ++k) {
        const Event& event = wanted[lane][k];
        if (report.agree(event, got[lane][k])) continue;
        report.add(fmt::format("event on line {}", event.place.line),
                   fmt::format("{}, not {}", event_json(actual, launch, block, thread, got[lane][k]),
                               event_json(expected, launch, block, thread, event)));
        if (event.place != got[lane][k].place) break;
      }
    }
  }
}

}  // namespace

bool is_safe_unguarded(const Launch& launch) {
  Launch outcome{.faults = launch.faults, .stopped = launch.stopped};
  std::erase_if(outcome.faults, [](const Fault& fault) { return fault.kind == FaultKind::division_by_zero; });
  return is_sound(outcome);
}

std::vector<std::string> differences(const Trace& expected, const Trace& actual, Leeway leeway) {
  if (expected.launches.size() != actual.launches.size()) return {"the numbers of launches differ"};
  Report report(leeway);
  for (std::uint32_t array = 0; array < expected.arrays.size(); ++array) {
    if (expected.arrays[array].name.empty()) continue;
    const Contents& wanted = contents_after(expected, array, expected.launches.size());
    const Contents& got = contents_after(actual, array, actual.launches.size());
    report.compare_memory(expected.arrays[array], wanted.bytes, got.bytes);
    if (wanted.written != got.written) report.add(expected.arrays[array].name, "other bytes were written");
  }
  for (std::uint32_t launch = 0; launch < expected.launches.size(); ++launch) {
    const Launch& wanted = expected.launches[launch];
    const Launch& got = actual.launches[launch];
    if (!is_safe_unguarded(wanted) || !is_safe_unguarded(got))
      report.add("faults", "a guard caught something");
    if (prints_by_thread(wanted) != prints_by_thread(got))
      report.add("output", fmt::format("{}, not {}", output_of(actual), output_of(expected)));
    if (wanted.blocks.size() != wanted.config.grid.count() || got.blocks.size() != wanted.blocks.size())
      return {"not every block was recorded"};
    if (leeway.varies == Varies::events) continue;
    for (std::size_t block = 0; block < wanted.blocks.size(); ++block)
      compare_block(expected, actual, launch, block, report);
  }
  return report.lines();
}

std::vector<std::string> differences(const std::vector<Bytes>& expected, const Trace& actual) {
  Report report({});
  for (std::uint32_t array = 0; array < expected.size(); ++array) {
    report.compare_memory(actual.arrays.at(array), expected[array],
                          contents_after(actual, array, actual.launches.size()).bytes);
  }
  return report.lines();
}

}  // namespace warpwalk::tests
