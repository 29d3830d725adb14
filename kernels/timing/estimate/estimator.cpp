#include "kernels/timing/estimate/estimator.hpp"
namespace warpwalk::estimate {
struct Estimator::State {
  Card card;
};
Estimator::Estimator(Card card, MemoryImage) : state_(new State{card}) {}
Estimator::~Estimator() = default;
results::LaunchEstimate Estimator::estimate(const LaunchToEstimate& l) {
  return {.kernel = l.program.kernel.name,
          .grid = l.config.grid,
          .block = l.config.block,
          .estimate_us = 5,
          .registers = l.code.resources.registers};
}
double Estimator::total_us() const { return 5; }
}  // namespace warpwalk::estimate
