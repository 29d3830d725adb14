// On the CPU device, a kernel's optimised build gives what its debug build gives.
#include <gmock/gmock.h>

#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/run/optimised_costs.hpp"
#include "kernels/system/disk.hpp"
#include "tests/kernels/devices/differences.hpp"
#include "tests/support/run_source.hpp"

namespace warpwalk::tests {
namespace {

void expect_same_when_optimised(const Subject& subject, int architecture) {
  SCOPED_TRACE(subject.name + " for sm_" + std::to_string(architecture));
  const run::Plan plan = subject.plan(0);
  Trace trace = trace_plan(plan);
  if (!std::ranges::all_of(trace.launches, run::can_count_optimised)) return;
  const spec::Request request = subject.request(0);
  const spec::Recipe recipe = launch::recipe_for(request, system::disk());
  compiler::CompileRequest build =
      launch::compile_request(recipe, choose_values(recipe.description, request.settings));
  build.build = compiler::Build::optimised;
  build.architecture = std::max(architecture, plan.code->compiled.architecture);
  build.extra_options = {"--fmad=false"};  // As in the debug build, so that both round alike.
  const auto cpu = cpu::open_cpu_device();
  try {
    add_optimised_counts(plan, {*plan.code, native::native_platform().compile(build)}, true, *cpu, trace);
  } catch (const InputError& error) {
    FAIL() << error.what();
  }
  std::vector<Bytes> buffers(plan.buffers.size());
  for (std::uint32_t k = 0; k < buffers.size(); ++k) buffers[k] = cpu->read(k).bytes;
  EXPECT_THAT(differences(buffers, trace), testing::IsEmpty());
}

TEST(OptimisedBuilds, GiveTheDebugBuildsResults) {
  const std::set<std::string> quick{"recursion",       "switches",      "struct_arguments",
                                    "tiled_transpose", "virtual_calls", "warp_barriers"};
  std::size_t found = 0;
  for (const Subject& subject : subjects()) {
    if (quick.contains(subject.name)) expect_same_when_optimised(subject, found++ % 2 == 0 ? 75 : 90);
  }
  EXPECT_EQ(found, quick.size());
}

TEST(OptimisedBuilds, DISABLED_GiveThemForEveryKernel) {
  for (const Subject& subject : subjects()) {
    for (const int architecture : {75, 90}) expect_same_when_optimised(subject, architecture);
  }
}

}  // namespace
}  // namespace warpwalk::tests
