// Shows a race going wrong: runs a plan on the CPU device in other legal orders, until one changes the
// result.
#pragma once

#include <array>
#include <string>

#include "kernels/base/message.hpp"
#include "kernels/devices/device.hpp"
#include "kernels/run/plan.hpp"

namespace warpwalk::run {

struct OrderedRun {
  devices::Schedule schedule;
  std::string value;  // What it leaves in the cell.
};

struct OrderSearch {
  unsigned tried = 0;  // 0 if the run is too large to repeat.
  std::string cell;    // "total[0]", or "the output". Empty if every order gave the same.
  std::array<OrderedRun, 2> runs;

  [[nodiscard]] Message outcome() const;
};

// `trace` is the plan's, from either device; its size decides how many orders are tried. The first run has
// the schedule of `options`. The search gives the same on every machine.
OrderSearch try_other_orders(const Plan& plan, const Trace& trace, devices::Device& cpu,
                             devices::RunOptions options);

}  // namespace warpwalk::run
