#include "kernels/launch/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/devices/gpu_unable.hpp"
#include "kernels/launch/expected_values.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/run/optimised_costs.hpp"
#include "kernels/run/record.hpp"
#include "kernels/run/rounding_noise.hpp"
#include "messages/commands.hpp"
#include "messages/expected.hpp"
#include "messages/launch.hpp"
#include "messages/optimised.hpp"

namespace warpwalk::launch {
namespace {

devices::DeviceChoice device_for(const spec::Request& request) {
  if (!request.schedule) return request.device;
  if (request.device == devices::DeviceChoice::gpu) throw InputError(msg::gpu_has_own_order());
  return devices::DeviceChoice::cpu;
}

devices::RunOptions options_for(const spec::Request& request) {
  return {request.schedule.value_or(devices::Schedule{}), request.step_limit,
          request.record_budget.value_or(devices::RunOptions{}.record_budget)};
}

}  // namespace

Trace Runner::trace(const spec::Request& request, Remarks& remarks,
                    const run::ProgressListener& on_progress) {
  if (is_trace_file(request.input)) {
    Trace saved = saved_trace(request, files());
    for (Launch& each : saved.launches) {
      if (request.counting == spec::Counting::as_written) each.optimised.reset();
    }
    return saved;
  }
  if (input_kind(request, files()) == InputKind::program) return trace_program(request, remarks, on_progress);
  const spec::Recipe recipe = recipe_for(request, files());
  const spec::NamedValues settings = choose_values(recipe.description, request.settings);
  const run::Plan plan = planner_.plan(recipe, settings, remarks);
  const compiler::CompileRequest build = compile_request(recipe, settings);
  Trace traced = trace_plan(plan, build, request, remarks);
  add_expected_values(recipe, settings, traced);
  count_optimised(plan, build, request, traced, remarks);
  return traced;
}

void Runner::count_optimised(const run::Plan& plan, compiler::CompileRequest build,
                             const spec::Request& request, Trace& trace, Remarks& remarks) {
  const bool is_asked_for = request.counting == spec::Counting::optimised;
  if (request.counting == spec::Counting::as_written || !platform_.optimises() ||
      !std::ranges::all_of(trace.launches, run::can_count_optimised) ||
      (!is_asked_for && !run::may_differ_when_optimised(trace)))
    return;
  build.build = compiler::Build::optimised;
  build.architecture = plan.code->compiled.architecture;
  devices::Device& cpu = *device(devices::DeviceChoice::cpu).device;
  try {
    add_optimised_counts(plan, run::OptimisedCode(*plan.code, platform_.compile(build)), is_asked_for, cpu,
                         trace);
  } catch (const InputError& error) {
    if (is_asked_for) remarks.notice(msg::not_counted_optimised(error.message()));
  }
  cpu.free_all();
}

ReferenceRun Runner::trace_reference(const spec::Recipe& recipe, const spec::Request& request,
                                     const Trace& trace, Remarks& remarks) {
  ReferencePlan planned =
      plan_reference(recipe, choose_values(recipe.description, request.settings), trace, platform_, remarks);
  Trace traced = trace_plan(planned.plan, planned.build, request, remarks);
  return {std::move(traced), std::move(planned.renamed), std::move(planned.plan)};
}

void Runner::allow_for_rounding(const spec::Request& request, const ReferenceRun* reference, Trace& trace,
                                Remarks& remarks) {
  run::Mismatches found;
  for (const Expectation& expected : trace.expectations) {
    run::add_mismatches(trace.arrays[expected.array], expected,
                        contents_after(trace, expected.array, trace.launches.size()), found);
  }
  if (found.empty()) return;
  const run::Plan plan = plan_again(request);
  std::vector<run::ComparedRun> runs{{plan, trace}};
  if (reference != nullptr) runs.push_back({reference->plan, reference->trace, reference->compared});
  found = explained_by_rounding(std::move(found), runs, *device(devices::DeviceChoice::cpu).device,
                                options_for(request));
  for (Expectation& expected : trace.expectations) {
    if (!found.contains(expected.array)) continue;
    const std::vector<run::Mismatch>& explained = found[expected.array];
    const Array& array = trace.arrays[expected.array];
    stop_expecting(array, explained, expected);
    const double widest = std::ranges::max(explained, {}, &run::Mismatch::gap).gap;
    remarks.notice(msg::rounding_explains(array.name, explained.size(), fmt::format("{:.2g}", widest)));
  }
}

Trace Runner::trace_program(const spec::Request& request, Remarks& remarks,
                            const run::ProgressListener& on_progress) {
  const devices::DeviceChoice choice = device_for(request);
  const ProgramTracer program = platform_.build_program(request, remarks);
  bool gpu_gave_out = false;
  std::function<void(const Message&)> on_fallback;
  if (choice == devices::DeviceChoice::automatic) {
    on_fallback = [&](const Message& why) {
      gpu_gave_out = true;
      remarks.notice(msg::running_on_cpu(why));
    };
  }
  Trace trace = on_device(choice, remarks,
                          [&](devices::Device& device) { return program(device, on_progress, on_fallback); });
  if (gpu_gave_out) devices_.erase(choice);  // The next run opens it afresh.
  return trace;
}

Trace Runner::trace(const spec::Recipe& recipe, const spec::NamedValues& settings,
                    const spec::Request& request, Remarks& remarks) {
  const run::Plan plan = planner_.plan(recipe, settings, remarks);
  return trace_plan(plan, compile_request(recipe, settings), request, remarks);
}

Trace Runner::trace_plan(const run::Plan& plan, const compiler::CompileRequest& build,
                         const spec::Request& request, Remarks& remarks) {
  const devices::DeviceChoice choice = device_for(request);
  const auto run = [&](devices::Device& device) {
    platform_.check_launches(plan, build, device);
    return record(plan, device, options_for(request));
  };
  try {
    return on_device(choice, remarks, run);
  } catch (const devices::GpuUnable& unable) {
    if (choice != devices::DeviceChoice::automatic) throw;
    remarks.notice(msg::running_on_cpu(unable.message()));
    return on_device(devices::DeviceChoice::cpu, remarks, run);
  }
}

Trace Runner::on_device(devices::DeviceChoice choice, Remarks& remarks,
                        const std::function<Trace(devices::Device&)>& run) {
  const OpenedDevice& opened = device(choice);
  if (!opened.why_no_gpu.empty()) remarks.notice(msg::running_on_cpu(opened.why_no_gpu));
  try {
    return run(*opened.device);
  } catch (...) {
    devices_.erase(choice);  // It may have been left in the middle of a launch.
    throw;
  }
}

run::OrderSearch Runner::try_other_orders(const spec::Request& request, const Trace& trace) {
  return run::try_other_orders(plan_again(request), trace, *device(devices::DeviceChoice::cpu).device,
                               options_for(request));
}

Trace Runner::trace_keeping_writer(const spec::Request& request, Address address, DeviceKind kind) {
  devices::RunOptions options = options_for(request);
  options.watched = address;
  const devices::DeviceChoice choice = kind == DeviceKind::gpu ? request.device : devices::DeviceChoice::cpu;
  return record(plan_again(request), *device(choice).device, options);
}

run::Plan Runner::plan_again(const spec::Request& request) {
  const spec::Recipe recipe = recipe_for(request, files());
  Remarks already_made;
  return planner_.plan(recipe, choose_values(recipe.description, request.settings), already_made);
}

OpenedDevice& Runner::device(devices::DeviceChoice choice) {
  if (const auto found = devices_.find(choice); found != devices_.end()) return found->second;
  OpenedDevice opened;
  try {
    if (choice != devices::DeviceChoice::cpu) opened.device = platform_.open_device(DeviceKind::gpu);
  } catch (const InputError& error) {
    opened.why_no_gpu = error.message();
    if (choice == devices::DeviceChoice::gpu) throw InputError(msg::gpu_refused(opened.why_no_gpu));
  }
  if (!opened.device) opened.device = platform_.open_device(DeviceKind::cpu);
  return devices_[choice] = std::move(opened);
}

}  // namespace warpwalk::launch
