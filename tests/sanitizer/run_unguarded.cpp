// run_unguarded INPUT FLAGS...: runs a kernel's debug build on the GPU as it is, for another checker to
// watch.
#include <algorithm>
#include <iostream>

#include "app/cli/flags/flags.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/run/optimised/native_run.hpp"
#include "kernels/run/record.hpp"

int main(int count, char** words) {
  using namespace warpwalk;
  try {
    if (count < 2) throw InputError(Message("usage: run_unguarded INPUT FLAGS..."));
    const spec::Request request = flags::parse_request(words[1], {words + 2, words + count});
    const run::Plan plan = plan_for(request, native::native_platform());
    const Trace trace = record(plan, *native::native_platform().open_device(DeviceKind::cpu),
                               {.step_limit = request.step_limit});
    if (std::ranges::any_of(trace.launches, &Launch::stopped))
      throw InputError(Message("not run: it might never end"));
    optimised::NativeRun(plan, plan.code->compiled.ptx, optimised::Unwritten::left_alone).run();
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
