#include "kernels/timing/timer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <tuple>
#include <utility>

#include "kernels/compiler/source/compile.hpp"
#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/devices/gpu_unable.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/run/comparison.hpp"
#include "kernels/run/optimised/native_run.hpp"
#include "kernels/run/optimised/optimised_build.hpp"
#include "kernels/run/record.hpp"
#include "kernels/system/descriptor.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/shapes.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

// The trace before a timing is wanted for its guards and its results, which need no records.
constexpr std::uint64_t token_budget = std::uint64_t{1} << 20;

// The driver writes an untraced kernel's printf to our standard output, once for every sample.
class SilencedOutput {
 public:
  SilencedOutput() : saved_(dup(STDOUT_FILENO)) {
    std::ignore = std::fflush(stdout);
    const system::Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    dup2(nowhere.number(), STDOUT_FILENO);
  }
  ~SilencedOutput() {
    std::ignore = std::fflush(stdout);
    dup2(saved_.number(), STDOUT_FILENO);
  }

 private:
  system::Descriptor saved_;
};

Stopwatch gpu_stopwatch(const run::Plan& plan, compiler::CompileRequest request) {
  const gpu::GpuSearch search = gpu::find_gpu();
  if (!search.gpu) throw InputError(search.problem);
  request.build = compiler::Build::optimised;
  request.architecture = search.gpu->architecture;
  const auto native = std::make_shared<optimised::NativeRun>(plan, source::compile(request).ptx);
  return {[native] { return native->run(); }, [native] { return native->buffers(); }};
}

void check_result(const spec::Recipe& recipe, const run::Plan& plan, const Trace& trace,
                  const Stopwatch& stopwatch) {
  const auto by_rounding = [&](run::Mismatches found) {
    const std::array runs{run::ComparedRun{plan, trace}};
    const auto interpreter = native::native_platform().open_device(DeviceKind::cpu);
    return explained_by_rounding(std::move(found), runs, *interpreter, {});
  };
  const std::optional<run::Difference> difference =
      first_difference(trace, stopwatch.buffers(), run::Nans::never_pass, by_rounding);
  if (!difference) return;
  throw InputError(recipe.source_name, 0,
                   msg::builds_differ(difference->cell, difference->actual, difference->expected));
}

// A kernel with an error has no one right result, so it is not `checked`.
results::TimedRun time_plan(const spec::Recipe& recipe, const run::Plan& plan, const Trace& trace,
                            const Stopwatch& stopwatch, bool checked) {
  const SilencedOutput silenced;
  stopwatch.run();
  if (checked) check_result(recipe, plan, trace, stopwatch);
  results::TimedRun run = summarise(take_samples(stopwatch.run));
  if (checked) check_result(recipe, plan, trace, stopwatch);
  return run;
}

}  // namespace

std::string input_name(const spec::Request& request) {
  return std::filesystem::path(request.input).filename().string();
}

results::TimingOutcome measure(const spec::Recipe& recipe, const spec::Request& request,
                               launch::Planner& planner, devices::Device& device,
                               const StopwatchMaker& make_stopwatch, launch::Remarks& remarks,
                               const results::TimingPolicy& timing_policy) {
  const std::vector<spec::TimedShape> shapes = launch::timed_shapes(recipe, request.settings);
  results::Timing timing{input_name(request), source_hash(recipe, shapes), device.info().name, today()};
  for (const spec::TimedShape& shape : shapes) {
    const run::Plan plan = planner.plan(recipe, shape.values, remarks);
    optimised::check_launches(plan, launch::compile_request(recipe, shape.values), device);
    Trace trace = record(plan, device, {{}, request.step_limit, token_budget});
    const bool has_error = timing_policy.finds_error(trace);
    results::TimedRun run;
    launch::label_run(run, recipe, shape, plan.launches.front().config);
    Message refusal = timing_policy.refusal(trace, has_error,
                                            std::ranges::any_of(trace.launches, &Launch::stopped), run.size);
    if (!refusal.empty()) return {std::nullopt, std::move(trace), std::move(refusal)};
    run = time_plan(recipe, plan, trace, make_stopwatch(plan, launch::compile_request(recipe, shape.values)),
                    !has_error);
    launch::label_run(run, recipe, shape, plan.launches.front().config);
    if (has_error) remarks.notice(msg::kernel_timed_by_force());
    timing.runs.push_back(std::move(run));
  }
  return {std::move(timing)};
}

results::TimingOutcome time_input(const spec::Recipe& recipe, const spec::Request& request,
                                  launch::Runner& runner, launch::Remarks& remarks,
                                  const results::TimingPolicy& timing_policy) {
  const std::string hash = source_hash(recipe, launch::timed_shapes(recipe, request.settings));
  Message why_not = msg::cpu_speed_says_nothing();
  if (request.device != devices::DeviceChoice::cpu) {
    const launch::OpenedDevice& opened = runner.device(request.device);
    why_not = opened.why_no_gpu;
    try {
      if (opened.device->info().kind == DeviceKind::gpu)
        return measure(recipe, request, runner.planner(), *opened.device, gpu_stopwatch, remarks,
                       timing_policy);
    } catch (const devices::GpuUnable& unable) {
      if (request.device != devices::DeviceChoice::automatic) throw;
      why_not = unable.message();
    }
  }
  if (auto recorded = find_recorded(system::product_path("assets/timings"), hash, remarks)) {
    if (request.device != devices::DeviceChoice::cpu) remarks.notice(msg::no_gpu_timed(why_not));
    return {std::move(recorded)};
  }
  throw results::TimingUnavailable(msg::timing_needs_gpu(why_not));
}

}  // namespace warpwalk::timing
