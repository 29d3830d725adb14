// From a request to its trace. A runner keeps its devices open and its code parsed between requests.
#pragma once

#include <map>

#include "kernels/launch/planner.hpp"
#include "kernels/run/devices.hpp"
#include "kernels/run/other_order.hpp"
#include "kernels/runtime/progress.hpp"

namespace warpwalk {

// Everything here throws InputError.
class Runner {
 public:
  // Loads the trace if the input is one.
  Trace trace(const Request& request, Remarks& remarks);

  Trace trace(const Recipe& recipe, const NamedValues& settings, const Request& request, Remarks& remarks);

  // `trace` is the request's. None if the input is a trace, which cannot be run again, or a whole
  // program, which may do more than compute.
  std::optional<OrderSearch> try_other_orders(const Request& request, const Trace& trace);

  // Called while a whole program runs.
  std::function<void(const Progress&)> on_progress;

  Planner& planner() { return planner_; }
  OpenedDevice& device(DeviceChoice choice);

 private:
  Trace on_device(DeviceChoice choice, Remarks& remarks, const std::function<Trace(Device&)>& run);

  Planner planner_;
  std::map<DeviceChoice, OpenedDevice> devices_;
};

}  // namespace warpwalk
