#include "kernels/timing/program_timing.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/shapes.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

// "1 block", "4 x 2 blocks".
std::string shape_text(const Dim3& size, std::string_view noun) {
  if (size.count() == size.x) return words::counted(size.x, noun);
  return fmt::format("{} x {}{} {}s", size.x, size.y, size.z == 1 ? "" : fmt::format(" x {}", size.z), noun);
}

results::TimedRun run_of(const programs::TimedLaunches& launches) {
  const std::vector<double>& all = launches.milliseconds;
  const bool is_alone = all.size() == 1;
  results::TimedRun run = summarise({all.begin() + (is_alone ? 0 : 1), all.end()});
  run.label = launches.kernel;
  run.size = shape_text(launches.grid, "block") + " of " + shape_text(launches.block, "thread");
  if (launches.shared_bytes != 0) run.size += fmt::format(", {} shared bytes", launches.shared_bytes);
  run.size +=
      is_alone ? ", its only launch" : fmt::format(", after a first launch of {:.1f} us", all[0] * 1000);
  run.parameters = {{"launches", all.size()},
                    {"blocks", launches.grid.count()},
                    {"threads", launches.block.count()},
                    {"shared_bytes", launches.shared_bytes}};
  return run;
}

std::string program_hash(const spec::Request& request, const programs::ProgramFiles& sources) {
  std::string text;
  for (const SourceFile& file : sources.files) text += file.text + '\0';
  for (const std::string& define : request.defines) text += "-D" + define + '\0';
  for (const std::string& argument : request.program_arguments) text += argument + '\0';
  return text_hash(text);
}

}  // namespace

std::vector<results::TimedRun> runs_of(const programs::ProgramTimes& times) {
  return mapped<results::TimedRun>(times.launches, run_of);
}

results::TimingOutcome measure_program(const spec::Request& request, launch::Runner& runner,
                                       const gpu::GpuInfo& card, launch::Remarks& remarks,
                                       const results::TimingPolicy& timing_policy,
                                       const run::ProgressListener& on_progress) {
  const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  Trace trace = runner.trace(request, remarks, on_progress);
  lseek(STDIN_FILENO, input_start, SEEK_SET);  // The timed run gets nothing from a pipe.

  const Ending ending = trace.host->ending;
  if (ending.kind == EndingKind::interrupted) throw InputError(request.input, 0, msg::check_interrupted());
  const bool has_error = ending.kind != EndingKind::exited || timing_policy.finds_error(trace);
  Message refusal = timing_policy.refusal(trace, has_error, ending.kind == EndingKind::stopped, "");
  if (!refusal.empty()) return {std::nullopt, std::move(trace), std::move(refusal)};

  const programs::BuiltProgram program =
      build_for_timing(native::program_sources(request), card.architecture);
  const programs::ProgramTimes times = time_launches(
      program, {.arguments = request.program_arguments, .time_limit_s = request.time_limit_s}, card);
  if (has_error) remarks.notice(msg::program_timed_by_force());
  if (times.exit_status != 0) remarks.notice(msg::timed_exit_status(times.exit_status));
  remarks.notice(msg::times_in_place());
  results::Timing timing{input_name(request), program_hash(request, program.sources), trace.device.name,
                         today()};
  timing.runs = runs_of(times);
  return {std::move(timing)};
}

results::TimingOutcome time_program(const spec::Request& request, launch::Runner& runner,
                                    launch::Remarks& remarks, const results::TimingPolicy& timing_policy,
                                    const run::ProgressListener& on_progress) {
  const gpu::GpuSearch search = request.device == devices::DeviceChoice::cpu || request.schedule
                                    ? gpu::GpuSearch{std::nullopt, msg::cpu_asked_for()}
                                    : gpu::find_gpu();
  if (!search.gpu) throw InputError(msg::program_timing_needs_gpu(search.problem));
  spec::Request on_gpu = request;
  on_gpu.device = devices::DeviceChoice::gpu;
  return measure_program(on_gpu, runner, *search.gpu, remarks, timing_policy, on_progress);
}

}  // namespace warpwalk::timing
