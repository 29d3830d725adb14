#include "kernels/compiler/source/ptxas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/fields.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/source/compiler_limits.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/system/disk_cache.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "messages/devices.hpp"

namespace warpwalk::source {
namespace {

constexpr std::size_t logs_cached = 2000;
constexpr std::size_t longest_log = std::size_t{64} << 20;

std::filesystem::path ptxas_path() {
  if (const auto environment = system::environment_folder();
      environment && system::is_present(*environment / "bin/ptxas"))
    return *environment / "bin/ptxas";
  return std::filesystem::absolute(system::environment_variable("CUDA_PATH").value_or("/usr/local/cuda")) /
         "bin/ptxas";
}

std::string ptxas_log(const std::string& ptx, const std::string& target) {
  const std::filesystem::path ptxas = ptxas_path();
  std::error_code missing;
  FieldWriter key;
  key(ptxas.string(), std::filesystem::file_size(ptxas, missing), target, ptx);
  std::optional<system::DiskCache> cache;
  if (const auto folder = system::cache_folder()) cache.emplace(*folder / "assembled", logs_cached);
  if (std::optional<std::string> log = cache ? cache->find(key.bytes()) : std::nullopt) return *log;

  const system::TemporaryFolder folder;
  system::write_file(folder.path() / "code.ptx", ptx);
  system::Spawn request =
      system::command_in(folder.path(), {ptxas.string(), "-v", "-w", "-arch=" + target, "code.ptx"});
  request.limits = compiler_limits();
  const system::BoundedRun run = run_bounded(request, {.most_output = longest_log});
  if (const auto limit = limit_reached(run)) throw InputError(*limit);
  if (!run.succeeded() && !compiler::contains(run.output, "error   : "))
    throw InputError(msg::ptxas_failed(run.ending(), words::trim(run.output)));
  if (cache) cache->store(key.bytes(), run.output);
  return run.output;
}

// 400 for " bytes smem" in "used 1 barriers, 400 bytes smem"; 0 if the line has no such figure.
std::uint64_t figure_before(std::string_view line, std::string_view unit) {
  const std::size_t end = line.find(unit);
  if (end == std::string_view::npos) return 0;
  std::uint64_t figure = 0;
  std::from_chars(line.data() + line.rfind(' ', end - 1) + 1, line.data() + end, figure);
  return figure;
}

Assembly read_ptxas_log(std::string_view log) {
  Assembly assembly;
  std::string kernel;
  while (!log.empty()) {
    std::string_view line = compiler::take_line(log);
    const std::string_view message = line.substr(std::min(line.find(": ") + 2, line.size()));
    if (compiler::contains(line, "error   : ")) {
      if (compiler::contains(message, "too much global constant data (0x")) {
        line.remove_prefix(line.find("(0x") + 3);
        std::from_chars(line.data(), line.data() + line.size(), assembly.excess_constants, 16);
      } else if (!compiler::contains(message, "too much shared data")) {
        line.remove_prefix(compiler::contains(line, ", line ") ? line.find(", line ") + 7 : 0);
        assembly.errors.push_back({compiler::take_number(line), std::string(message)});
      }
    } else if (message.starts_with("Compiling entry function '")) {
      const std::string_view quoted = message.substr(message.find('\'') + 1);
      kernel = quoted.substr(0, quoted.find('\''));
    } else if (message.starts_with("Used ")) {
      assembly.kernels[kernel] = {static_cast<std::uint32_t>(figure_before(line, " registers")),
                                  static_cast<std::uint32_t>(figure_before(line, " barriers")),
                                  figure_before(line, " bytes smem"),
                                  figure_before(line, " bytes cumulative stack size")};
    }
  }
  return assembly;
}

}  // namespace

Assembly assemble(const std::string& ptx, int card) {
  constexpr std::string_view directive = "\n.target sm_";
  const std::size_t start = ptx.find(directive) + directive.size();
  std::string_view rest = std::string_view(ptx).substr(start);
  const int lowest = std::max(compiler::take_number(rest), Nvrtc(find_toolkit()).architecture_for(card));
  Assembly assembly = read_ptxas_log(ptxas_log(ptx, fmt::format("sm_{}", lowest)));
  // The compiler does not look inside inline PTX, which a user would build for a card that has it.
  const auto needs_later_card = [](const AssemblyError& error) {
    return compiler::contains(error.message, ".target");
  };
  for (const char* later : {"80", "90", "90a", "100a", "120a"}) {
    if (std::ranges::none_of(assembly.errors, needs_later_card)) break;
    if (std::stoi(later) < lowest) continue;
    const std::string retargeted = ptx.substr(0, start) + later + ptx.substr(ptx.find('\n', start));
    assembly = read_ptxas_log(ptxas_log(retargeted, fmt::format("sm_{}", later)));
  }
  return assembly;
}

}  // namespace warpwalk::source
