#include "tests/support/samples/samples.hpp"

#include <algorithm>
#include <stdexcept>

#include "kernels/system/files.hpp"

namespace warpwalk::tests {
namespace {

// Small numbers in no order.
TestArgument scattered(std::size_t count) {
  std::vector<double> values(count);
  for (std::size_t k = 0; k < count; ++k) values[k] = static_cast<double>(((k * k * 7) + (k * 12) + 3) % 29);
  return values;
}

TestLaunch fold(std::uint32_t blocks, std::uint32_t threads, TestArgument input) {
  return {{blocks}, {threads}, {std::move(input), zeros(blocks)}, threads * 4};
}

}  // namespace

Trace trace_sample(const std::string& kernel, const TestLaunch& launch, const devices::RunOptions& options) {
  return trace_plan(plan_source(system::read_file("tests/support/samples/" + kernel + ".cu"), launch),
                    options);
}

Trace trace_two_pass_sum(int n, int threads, const devices::RunOptions& options) {
  const auto width = static_cast<std::uint32_t>(threads);
  const std::uint32_t blocks = (static_cast<std::uint32_t>(n) + width - 1) / width;
  const std::string source = system::read_file("kernels/catalog/two_pass_sum.cu");
  run::Plan plan = plan_source(
      source, {{blocks}, {width}, {counting(static_cast<std::size_t>(n)), n, unwritten(blocks)}, width * 8});
  Array total = plan.buffers.at(1);
  total.name = "total";
  total.size = sizeof(double);
  total.extents = {1};
  total.initial = {Bytes(sizeof(double), unwritten_byte), Bytes(sizeof(double), 0)};
  plan.buffers.push_back(total);

  // Both kernels take an array, its length and an array.
  run::PlannedLaunch second = plan.launches.front();
  second.symbol = plan.code->kernels.at(1).symbol;
  second.config.grid = {};
  second.config.arguments.at(0).bits = address_in(first_device_region + 1);
  second.config.arguments.at(1).bits = blocks;
  second.config.arguments.at(2).bits = address_in(first_device_region + 2);
  plan.launches.push_back(second);
  return trace_plan(plan, options);
}

const std::vector<Sample>& samples() {
  static const std::vector<Sample> all{
      {"tree_of_8", "tree_sum", fold(1, 8, std::vector<double>{3, 1, 7, 0, 4, 1, 6, 3})},
      {"tree_of_6", "tree_sum", fold(1, 6, counting(6))},
      {"trees_of_16", "tree_sum", fold(3, 16, scattered(48))},
      {"trees_of_128", "tree_sum", fold(2, 128, counting(256))},
      {"tree_of_1024", "tree_sum", fold(1, 1024, filled(1024, 1))},
      {"add_of_11", "strided_add", {{1}, {4}, {counting(11), filled(11, 100), unwritten(11), 11}}},
      {"add_of_300", "strided_add", {{2}, {65}, {counting(300), scattered(300), unwritten(300), 300}}},
      {"interleaved", "interleaved_sum", fold(1, 64, scattered(64))},
      {"max_by_if", "max_by_if", fold(1, 8, scattered(8))},
      {"min_by_choice", "min_by_choice", fold(1, 8, scattered(8))},
      {"shuffles", "shuffle_sum", {{3}, {32}, {counting(96), zeros(1)}}},
      {"shuffle_max", "shuffle_max", fold(1, 8, scattered(8))},
      {"lost_warp", "three_warps_folded_as_four", fold(1, 96, filled(96, 1))},
      {"cub", "cub_sum", fold(1, 128, counting(128))},
      {"groups", "group_max", fold(1, 16, scattered(16))},
      {"serial", "serial_sum", fold(1, 8, scattered(8))},
      {"histogram", "count_digits", {{2}, {40}, {scattered(200), 200, zeros(10)}}},
      {"scan", "running_sum", {{1}, {8}, {scattered(8)}, 32}},
      {"lock", "locked_sum", {{2}, {5}, {zeros(1), zeros(1)}}},
      {"ticket", "last_block_sums", {{5}, {4}, {counting(20), unwritten(5), zeros(1), unwritten(1)}}},
      {"mixed", "mixed_memory", {{1}, {7}, {counting(8), unwritten(8), zeros(14)}}},
      {"votes", "count_positive", {{1}, {8}, {scattered(16), unwritten(2)}}},
      {"overrun", "stencil_past_both_ends", {{1}, {6}, {counting(6), unwritten(6)}}},
      {"lost_update",
       "everyone_adds_to_one_cell",
       {{1}, {64}, {counting(64), filled(64, 1), zeros(1)}},
       true},
      {"racing_scan", "scan_in_place", {{1}, {8}, {filled(8, 1)}}, true},
      {"racing_warp", "last_warp_unsynchronised", fold(1, 64, filled(64, 1)), true},
  };
  return all;
}

Trace trace_sample(const std::string& name, const devices::RunOptions& options) {
  const auto found = std::ranges::find(samples(), name, &Sample::name);
  if (found == samples().end()) throw std::invalid_argument("no sample is called " + name);
  return trace_sample(found->kernel, found->launch, options);
}

}  // namespace warpwalk::tests
