#include "app/session/fixes/launch_trial.hpp"

#include <algorithm>
#include <ranges>

#include "kernels/launch/input.hpp"
#include "kernels/run/launching.hpp"
#include "kernels/run/record.hpp"

namespace warpwalk::fixes {
namespace {

compiler::CompileRequest build_of(const spec::Request& request, const Trace& trace, const Files& files) {
  if (!trace.host) {
    const spec::Recipe recipe = launch::recipe_for(request, files);
    return launch::compile_request(recipe, choose_values(recipe.description, request.settings));
  }
  const std::filesystem::path folder = std::filesystem::path(request.input).parent_path();
  return {.folder = folder.empty() ? "." : folder,
          .defines = request.defines,
          .include_folders = {request.include_folders.begin(), request.include_folders.end()}};
}

// Empty if the trace has only a part of it.
Array array_before(const Trace& trace, std::uint32_t number, std::uint32_t launch) {
  const Array& array = trace.arrays[number];
  const Contents& contents = contents_before(trace, number, launch);
  if (!contents.holds(0, array.size)) return {array.name, array.space, array.element, 0, {0}};
  return {array.name, array.space, array.element, array.size, array.extents, contents};
}

}  // namespace

bool is_large(const Launch& launch) {
  return !is_recorded_whole(launch) || run::bytes_to_record(launch) > large_work;
}

std::optional<std::uint64_t> work_to_repeat(const Trace& trace, std::uint32_t launch) {
  constexpr std::uint64_t copied_bytes_per_record_byte = 16;
  const Launch& made = trace.launches.at(launch);
  if (made.stopped) return std::nullopt;
  std::uint64_t work = run::bytes_to_record(made) + 1;
  for (std::uint32_t array = 0; array < trace.arrays.size(); ++array) {
    const Contents& contents = contents_before(trace, array, launch);
    const auto points_to_it = [&](const Argument& argument) {
      return argument.scalar == Scalar::pointer && region_of(argument.bits) == first_device_region + array;
    };
    if (!contents.holds(0, trace.arrays[array].size) &&
        std::ranges::any_of(made.config.arguments, points_to_it))
      return std::nullopt;
    work += contents.bytes.size() / copied_bytes_per_record_byte;
  }
  return work;
}

LaunchRepeater::LaunchRepeater(const launch::Platform& platform, const spec::Request& request,
                               const Trace& trace)
    : platform_(platform),
      request_(request),
      trace_(trace),
      build_(build_of(request, trace, platform.files())),
      planner_(platform),
      cpu_(platform.open_device(DeviceKind::cpu)) {}

std::uint32_t LaunchRepeater::file_of(std::uint32_t launch) const {
  return trace_.host ? trace_.kernels.at(trace_.launches.at(launch).kernel).declared.file : 0;
}

// It has no launch if the kernel is not found.
run::Plan LaunchRepeater::plan(std::uint32_t launch, const EditedText& source) {
  const Kernel& kernel = trace_.kernels.at(trace_.launches.at(launch).kernel);
  compiler::CompileRequest build = build_;
  build.source = {trace_.files.at(file_of(launch)).name, source.text};
  if (trace_.host) {
    build.kernels = {kernel.name};
    if (kernel.name.find('<') != std::string::npos) build.instantiations = {kernel.name};
  }
  launch::Remarks already_made;
  run::Plan plan{planner_.code(build, already_made)};
  for (std::uint32_t array = 0; array < trace_.arrays.size(); ++array)
    plan.buffers.push_back(array_before(trace_, array, launch));
  for (const ptx::ModuleVariable& variable : plan.code->variables) {
    const auto held = std::find_if(plan.buffers.rbegin(), plan.buffers.rend(), [&](const Array& array) {
      return array.name == variable.array.name && array.space == variable.array.space &&
             array.size == variable.array.size;
    });
    if (held != plan.buffers.rend()) plan.variables.push_back({variable.symbol, *held});
  }
  const auto found = std::ranges::find_if(plan.code->kernels, [&](const ptx::KernelSignature& each) {
    const std::uint32_t line = each.declared.line;
    return each.name == kernel.name &&
           kernel.declared.line == (each.declared.file == 0 ? source.origin_of(line) : line);
  });
  if (found != plan.code->kernels.end())
    plan.launches.push_back({found->symbol, trace_.launches[launch].config});
  return plan;
}

devices::RunOptions LaunchRepeater::options_for(const Launch& launch) const {
  // Enough to place a barrier by, and quick to analyse.
  constexpr std::uint64_t record_budget = std::uint64_t{8} << 20;
  devices::RunOptions options{
      .step_limit = request_.step_limit,
      .record_budget = std::min(record_budget, request_.record_budget.value_or(record_budget))};
  if (is_large(launch)) return options;
  // A barrier in the wrong place can keep a loop from ending. Every iteration leaves a record.
  constexpr std::uint64_t slack = 4096;
  std::uint64_t longest = 0;
  for (const RecordedBlock& block : launch.blocks) {
    for (const Bytes& stream : block.warps) longest = std::max<std::uint64_t>(longest, stream.size());
  }
  options.step_limit =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(longest + slack, run::max_step_limit));
  return options;
}

std::optional<Trace> LaunchRepeater::repeat(std::uint32_t launch, const EditedText& source, Dim3 grid) {
  // A user of a GPU is not kept waiting for what takes the CPU device minutes.
  constexpr std::uint64_t largest_for_cpu = std::uint64_t{1} << 30;
  const Launch& made = trace_.launches.at(launch);
  const bool needs_gpu = trace_.device.kind == DeviceKind::gpu && grid == made.config.grid &&
                         run::bytes_to_record(made) > largest_for_cpu;
  try {
    run::Plan planned = plan(launch, source);
    if (planned.launches.empty()) return std::nullopt;
    planned.launches[0].config.grid = grid;
    const std::unique_ptr<devices::Device> gpu = needs_gpu ? platform_.open_device(DeviceKind::gpu) : nullptr;
    Trace trace = run::record(planned, gpu ? *gpu : *cpu_, options_for(made));
    if (trace.launches.at(0).stopped) return std::nullopt;
    return trace;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace warpwalk::fixes
