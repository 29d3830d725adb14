// run_unguarded INPUT FLAGS...: runs a kernel's debug build on the GPU as it is, for another checker to
// watch.
#include <algorithm>
#include <iostream>

#include "kernels/launch/flags.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/run/native_run.hpp"
#include "kernels/run/record.hpp"

int main(int count, char** words) {
  using namespace warpwalk;
  try {
    if (count < 2) throw InputError("usage: run_unguarded INPUT FLAGS...");
    const Request request = parse_request(words[1], {words + 2, words + count});
    const Plan plan = plan_for(request);
    const Trace trace =
        record(plan, *open_device(DeviceChoice::cpu).device, {.step_limit = request.step_limit});
    if (std::ranges::any_of(trace.launches, &Launch::stopped))
      throw InputError("not run: it might never end");
    NativeRun(plan, plan.code->compiled.ptx, Unwritten::left_alone).run();
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
