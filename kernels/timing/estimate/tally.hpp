// Adds up a sample, as for the whole grid: what each line does, and how long each unit is busy.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/timing/estimate/block_sample.hpp"
#include "kernels/timing/estimate/grid_plan.hpp"
#include "kernels/timing/estimate/machine_model.hpp"

namespace warpwalk::estimate {

struct Tally {
  Tally(std::span<const BlockSample> blocks, const MachineModel& model, const GridPlan& plan,
        const Card& card);

  // `by_op` is the time spent on each op, in any unit.
  [[nodiscard]] std::vector<results::LineEstimate> lines(const MachineModel& model,
                                                         std::span<const double> by_op) const;

  std::vector<results::Counts> counts;  // By op.
  results::Counts total;
  std::array<double, results::unit_count> busy_ns{};  // Those of an SM are for the fullest.
};

}  // namespace warpwalk::estimate
