// From a request to its trace. A runner chooses the device, and keeps its devices open and its code parsed
// between requests.
#pragma once

#include <map>
#include <memory>

#include "kernels/launch/planner.hpp"
#include "kernels/launch/reference.hpp"
#include "kernels/run/other_order.hpp"

namespace warpwalk::launch {

struct OpenedDevice {
  std::unique_ptr<devices::Device> device;
  Message why_no_gpu;  // If `automatic` fell back to the CPU.
};

// Everything here throws InputError.
class Runner {
 public:
  explicit Runner(const Platform& platform) : platform_(platform), planner_(platform) {}

  // A saved trace is read. `on_progress` is called while a whole program runs.
  Trace trace(const spec::Request& request, Remarks& remarks, const run::ProgressListener& on_progress = {});
  Trace trace(const spec::Recipe& recipe, const spec::NamedValues& settings, const spec::Request& request,
              Remarks& remarks);

  // For a kernel. `trace` is the request's.
  run::OrderSearch try_other_orders(const spec::Request& request, const Trace& trace);
  // Likewise, if its recipe names a reference.
  ReferenceRun trace_reference(const spec::Recipe& recipe, const spec::Request& request, const Trace& trace,
                               Remarks& remarks);
  // Likewise. Stops expecting the values whose mismatch is explained by rounding, here or in the reference.
  void allow_for_rounding(const spec::Request& request, const ReferenceRun* reference, Trace& trace,
                          Remarks& remarks);

  [[nodiscard]] const Files& files() const { return platform_.files(); }
  Planner& planner() { return planner_; }
  OpenedDevice& device(devices::DeviceChoice choice);

  // A kernel's run again on that kind of device, with the block that last writes this element recorded.
  Trace trace_keeping_writer(const spec::Request& request, Address address, DeviceKind kind);

 private:
  run::Plan plan_again(const spec::Request& request);
  Trace trace_program(const spec::Request& request, Remarks& remarks,
                      const run::ProgressListener& on_progress);
  Trace trace_plan(const run::Plan& plan, const compiler::CompileRequest& build, const spec::Request& request,
                   Remarks& remarks);
  void count_optimised(const run::Plan& plan, compiler::CompileRequest build, const spec::Request& request,
                       Trace& trace, Remarks& remarks);
  Trace on_device(devices::DeviceChoice choice, Remarks& remarks,
                  const std::function<Trace(devices::Device&)>& run);

  const Platform& platform_;
  Planner planner_;
  std::map<devices::DeviceChoice, OpenedDevice> devices_;
};

}  // namespace warpwalk::launch
