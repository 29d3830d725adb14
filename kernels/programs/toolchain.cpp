#include "kernels/programs/toolchain.hpp"

#include <fmt/format.h>

#include <ranges>

#include "kernels/base/error.hpp"
#include "kernels/compiler/source/compiler_limits.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/system/locations.hpp"
#include "messages/program_runs.hpp"

namespace warpwalk::programs {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_tool_output = std::size_t{256} << 20;

bool is_program(const fs::path& path) { return access(path.c_str(), X_OK) == 0; }

fs::path on_path(const std::string& name) {
  if (const std::optional<fs::path> path = find_on_path(name)) return *path;
  throw InputError(msg::no_host_tool(name));
}

}  // namespace

std::optional<fs::path> find_on_path(const std::string& name) {
  const std::string folders = system::environment_variable("PATH").value_or("/usr/bin");
  for (const auto folder : std::views::split(folders, ':')) {
    fs::path path = fs::path(folder.begin(), folder.end()) / name;
    if (path.is_absolute() && is_program(path)) return path;
  }
  return std::nullopt;
}

std::string file_identity(const fs::path& path) {
  std::error_code missing;
  return fmt::format("{} {} {}", path.string(), fs::file_size(path, missing),
                     fs::last_write_time(path, missing).time_since_epoch().count());
}

Toolchain find_toolchain() {
  const source::Toolkit toolkit = source::find_toolkit();
  const fs::path libraries = toolkit.library.parent_path();
  if (const auto environment = system::environment_folder();
      environment && is_program(*environment / "bin/nvcc")) {
    const fs::path tools = *environment / "bin";
    return {tools / "nvcc",
            tools / "x86_64-conda-linux-gnu-g++",
            tools / "x86_64-conda-linux-gnu-addr2line",
            tools / "x86_64-conda-linux-gnu-objdump",
            libraries,
            {"-Wl,-rpath," + (*environment / "lib").string()},
            {environment->string()}};
  }
  const fs::path root = system::environment_variable("CUDA_PATH").value_or("/usr/local/cuda");
  const fs::path nvcc = is_program(root / "bin/nvcc") ? fs::absolute(root / "bin/nvcc") : on_path("nvcc");
  return {nvcc, on_path("g++"),          on_path("addr2line"), on_path("objdump"), libraries,
          {},   {root.string(), "/usr/"}};
}

ToolResult run_tool(const std::vector<std::string>& words, const fs::path& folder) {
  system::Spawn request = system::command_in(folder, words);
  request.limits = source::compiler_limits();
  // A compiler that is killed leaves its temporary files.
  if (folder.is_absolute()) request.variables = {"TMPDIR=" + folder.string()};
  system::BoundedRun run = run_bounded(request, {.most_output = most_tool_output});
  if (const auto limit = source::limit_reached(run))
    return {.output = limit->text(), .reached_a_limit = true};
  return {run.succeeded(), std::move(run.output)};
}

}  // namespace warpwalk::programs
