#include "kernels/programs/timed_program.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

#include "kernels/base/demangle.hpp"
#include "kernels/programs/timed_program_client/report.hpp"
#include "kernels/system/bounded_run.hpp"
#include "kernels/system/locations.hpp"
#include "messages/program_runs.hpp"

namespace warpwalk::programs {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const BuiltProgram& program, const Cause& reason) {
  throw InputError(program.sources.files[0].name, 0, msg::not_timed(reason));
}

// "maths::fold<int, 64>" for the symbol of "void maths::fold<int, 64>(int*)".
std::string kernel_name(const std::string& symbol) {
  const std::optional<std::string> declaration = demangled(symbol);
  if (!declaration) return symbol;
  std::string_view name = *declaration;
  if (name.starts_with("void ")) name.remove_prefix(5);
  for (int depth = 0; !name.empty();) {
    depth += static_cast<int>(name.back() == ')') - static_cast<int>(name.back() == '(');
    name.remove_suffix(1);
    if (depth == 0) break;
  }
  return std::string(name);
}

std::vector<TimedLaunches> read_report(const BuiltProgram& program, const fs::path& path) {
  std::vector<TimedLaunches> launches;
  std::map<std::string, std::size_t> by_shape;
  std::string ending;
  std::ifstream report(path);
  for (std::string line; std::getline(report, line);) {
    std::istringstream words(line);
    std::string kind;
    std::string symbol;
    TimedLaunches shape;
    double nanoseconds = 0;
    words >> kind >> symbol >> shape.grid.x >> shape.grid.y >> shape.grid.z >> shape.block.x >>
        shape.block.y >> shape.block.z >> shape.shared_bytes >> nanoseconds;
    if (kind == "end") ending = symbol;
    if (!words) continue;
    const auto [entry, is_new] = by_shape.emplace(line.substr(0, line.rfind(' ')), launches.size());
    if (is_new) {
      shape.kernel = kernel_name(symbol);
      launches.push_back(std::move(shape));
    }
    launches[entry->second].milliseconds.push_back(nanoseconds / 1e6);
  }
  if (!ending.empty() && ending != "cudaSuccess") refuse(program, msg::timed_build_failed(ending));
  if (ending.empty() || launches.empty()) refuse(program, msg::timed_build_idle());
  return launches;
}

}  // namespace

BuiltProgram build_for_timing(const ProgramSources& sources, int architecture) {
  return build_program(sources,
                       {compiler::Build::optimised,
                        architecture,
                        {"-Wl,--wrap=__cudaLaunchKernel,--wrap=cudaLaunchKernel,--wrap=cudaLaunchKernelExC,"
                         "--wrap=cudaLaunchCooperativeKernel,--wrap=cudaDeviceReset",
                         system::sibling_program("libwarpwalk_stopwatch.a").string(),
                         (find_toolchain().cuda_libraries / "libcudart_static.a").string()}});
}

ProgramTimes time_launches(const BuiltProgram& program, const ProgramOptions& options,
                           const gpu::GpuInfo& card) {
  const fs::path path = program.folder->path() / "launches";
  const system::Descriptor report(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  const system::Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  const pid_t process = system::spawn({.program = program.executable,
                                       .words = command_words(program, options),
                                       .descriptors = {{nowhere.number(), STDOUT_FILENO},
                                                       {nowhere.number(), STDERR_FILENO},
                                                       {report.number(), stopwatch::report_descriptor}},
                                       .keeps_input = fs::is_regular_file("/dev/stdin"),
                                       .variables = card.variables});
  const system::BoundedRun run = await_end(process, system::Descriptor(), {options.time_limit_s});
  if (run.ran_out_of_time) refuse(program, msg::timed_build_too_slow(options.time_limit_s));
  if (WIFSIGNALED(run.status)) refuse(program, msg::timed_build_crashed(strsignal(WTERMSIG(run.status))));
  return {read_report(program, path), WEXITSTATUS(run.status)};
}

}  // namespace warpwalk::programs
