// Runs a plan on the GPU with no probes and no guards: for timing, and as the reference that tracing is held
// to. Only give it a plan whose trace showed no fault.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kernels/run/plan.hpp"

namespace warpwalk::optimised {

// Each parameter's bytes, for the driver. `address_of` turns a pointer of the plan's into one of the GPU's.
std::vector<Bytes> native_parameters(const run::Plan& plan, const run::PlannedLaunch& launch,
                                     const std::function<Bits(Bits)>& address_of);

// What becomes of buffers and variables that the plan gives no values. Left alone, they look to another
// checker as they would in the user's own program, but a second run starts from what the first left.
enum class Unwritten : std::uint8_t { poisoned, left_alone };

class NativeRun {
 public:
  // `ptx` is any build of the plan's source. Throws InputError if no GPU works. The plan must outlive the
  // run.
  NativeRun(const run::Plan& plan, const std::string& ptx, Unwritten unwritten = Unwritten::poisoned);
  NativeRun(const NativeRun&) = delete;
  NativeRun& operator=(const NativeRun&) = delete;
  ~NativeRun();

  // Gives the buffers and variables their initial contents, empties the L2 cache, and makes every launch.
  // Returns the milliseconds between CUDA events around the launches.
  double run();

  // What each of the plan's buffers holds now.
  [[nodiscard]] std::vector<Bytes> buffers() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpwalk::optimised
