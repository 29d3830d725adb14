// Times the SM that gets the most blocks. A few waves are simulated, and the middle ones stand for the rest.
#pragma once

#include <span>
#include <vector>

#include "kernels/timing/estimate/grid_plan.hpp"
#include "kernels/timing/estimate/sm_simulation.hpp"

namespace warpwalk::estimate {

class FullestSm {
 public:
  // The middle waves have about `most_steps`. It keeps pointers to the blocks.
  FullestSm(std::span<const BlockSample> blocks, const GridPlan& plan, std::uint64_t most_steps);

  [[nodiscard]] SmWork work(const MachineModel& model, const Card& card) const {
    return {model, card, order_, plan_.resident, plan_.share_of_fullest_sm()};
  }

  // For the whole launch, from the simulation of work().
  [[nodiscard]] double cycles(const SmResult& simulated) const;

 private:
  GridPlan plan_;
  std::size_t steady_ = 0;  // Blocks in the middle waves.
  double unevenness_ = 0;   // The waves by which the unluckiest SM ends after the others.
  std::vector<const BlockSample*> order_;
};

}  // namespace warpwalk::estimate
