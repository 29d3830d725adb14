// Estimates launches one after another, from a sample of their blocks. docs/estimates.md has the method.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/devices/cpu/sparse_memory.hpp"
#include "kernels/timing/estimate/card.hpp"

namespace warpwalk::estimate {

// Global and constant memory as the first launch finds it. Only the pages that a sample touches are read, so
// it need not exist anywhere.
struct MemoryImage {
  using Extent = cpu::SparseMemory::Extent;
  std::vector<Extent> arrays;  // The kth is region `first_device_region + k`.
  cpu::SparseMemory::Source read;
};

struct LaunchToEstimate {
  const lower::Program& program;  // From lower_optimised().
  const compiler::KernelCode& code;
  const LaunchConfig& config;
  bool feeds_later_launches = false;  // Then every block is run, if that is quick.
};

class Estimator {
 public:
  Estimator(Card card, MemoryImage memory);
  Estimator(const Estimator&) = delete;
  Estimator& operator=(const Estimator&) = delete;
  ~Estimator();

  // It sees what the launches before it wrote. Throws InputError if no block fits on the card.
  results::LaunchEstimate estimate(const LaunchToEstimate& launch);

  // Of the launches so far, one after another in a stream.
  [[nodiscard]] double total_us() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpwalk::estimate
