#include "kernels/compiler/source/ptxas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/fields.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/source/compiler_limits.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/compiler/source/sass.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/system/disk_cache.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "messages/devices.hpp"
#include "messages/estimating.hpp"

namespace warpwalk::source {
namespace {

constexpr std::size_t logs_cached = 2000;
constexpr std::size_t longest_log = std::size_t{64} << 20;

constexpr std::string_view target_directive = "\n.target sm_";

std::filesystem::path assembly_tool_path(std::string_view name) {
  if (const auto environment = system::environment_folder();
      environment && system::is_present(*environment / "bin" / name))
    return *environment / "bin" / name;
  return std::filesystem::absolute(system::environment_variable("CUDA_PATH").value_or("/usr/local/cuda")) /
         "bin" / name;
}

system::BoundedRun run_assembly_tool(const std::filesystem::path& folder,
                                     const std::vector<std::string>& command) {
  system::Spawn request = system::command_in(folder, command);
  request.limits = compiler_limits();
  system::BoundedRun run = run_bounded(request, {.most_output = longest_log});
  if (const auto limit = limit_reached(run)) throw InputError(*limit);
  return run;
}

// What ptxas prints. Given `entries`, it is of those kernels alone, and a zero byte and their SASS follow.
std::string ptxas_log(const std::string& ptx, const std::string& target, const std::string& entries = "") {
  const std::filesystem::path ptxas = assembly_tool_path("ptxas");
  const auto nvdisasm = entries.empty() ? std::nullopt : find_assembly_tool("nvdisasm");
  std::error_code missing;
  FieldWriter key;
  key(ptxas.string(), std::filesystem::file_size(ptxas, missing), target, ptx, entries, nvdisasm.has_value());
  std::optional<system::DiskCache> cache;
  if (const auto folder = system::cache_folder()) cache.emplace(*folder / "assembled", logs_cached);
  if (std::optional<std::string> log = cache ? cache->find(key.bytes()) : std::nullopt) return *log;

  const system::TemporaryFolder folder;
  system::write_file(folder.path() / "code.ptx", ptx);
  std::vector<std::string> command{ptxas.string(), "-v", "-w",        "-arch=" + target,
                                   "code.ptx",     "-o", "code.cubin"};
  if (!entries.empty()) command.insert(command.end(), {"-lineinfo", "--entry=" + entries});
  system::BoundedRun run = run_assembly_tool(folder.path(), command);
  if (!run.succeeded() && !compiler::contains(run.output, "error   : "))
    throw InputError(msg::ptxas_failed(run.ending(), words::trim(run.output)));
  if (run.succeeded() && nvdisasm) {
    const system::BoundedRun listed = run_assembly_tool(
        folder.path(), {nvdisasm->string(), "--print-code", "--print-line-info-inline", "code.cubin"});
    if (!listed.succeeded())
      throw InputError(msg::nvdisasm_failed(listed.ending(), words::trim(listed.output)));
    run.output += '\0' + listed.output;
  }
  if (cache) cache->store(key.bytes(), run.output);
  return run.output;
}

int lowest_target(std::string_view ptx, int card) {
  ptx.remove_prefix(ptx.find(target_directive) + target_directive.size());
  return std::max(compiler::take_number(ptx), Nvrtc(find_toolkit()).architecture_for(card));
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
  std::string_view spills;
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
    } else if (compiler::contains(line, " bytes spill stores")) {
      spills = line;
    } else if (message.starts_with("Used ")) {
      assembly.kernels[kernel] = {static_cast<std::uint32_t>(figure_before(line, " registers")),
                                  static_cast<std::uint32_t>(figure_before(line, " barriers")),
                                  figure_before(line, " bytes smem"),
                                  figure_before(line, " bytes cumulative stack size"),
                                  figure_before(spills, " bytes spill stores"),
                                  figure_before(spills, " bytes spill loads")};
    }
  }
  return assembly;
}

}  // namespace

Assembly assemble(const std::string& ptx, int card) {
  const std::size_t start = ptx.find(target_directive) + target_directive.size();
  const int lowest = lowest_target(ptx, card);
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

void refuse_errors(const Assembly& assembly, const compiler::Compiled& assembled) {
  if (assembly.errors.empty()) return;
  const AssemblyError& error = assembly.errors.front();
  const Place place = origin_of_ptx_line(assembled, error.line);
  throw InputError(assembled.files.at(place.file).name, static_cast<int>(place.line),
                   msg::ptxas_refuses(error.message));
}

std::optional<std::filesystem::path> find_assembly_tool(std::string_view name) {
  std::filesystem::path path = assembly_tool_path(name);
  return system::is_present(path) ? std::optional(std::move(path)) : std::nullopt;
}

void assemble_kernels(const compiler::Compiled& optimised, int card,
                      std::map<std::string, compiler::KernelCode>& kernels) {
  if (kernels.empty() || !find_assembly_tool("ptxas")) return;
  std::string entries;
  for (const auto& [symbol, kernel] : kernels) entries += (entries.empty() ? "" : ",") + symbol;
  const std::string printed = ptxas_log(with_numbers_as_file_names(optimised.ptx),
                                        fmt::format("sm_{}", lowest_target(optimised.ptx, card)), entries);
  const std::string_view log = std::string_view(printed).substr(0, printed.find('\0'));
  const Assembly assembly = read_ptxas_log(log);
  refuse_errors(assembly, optimised);
  for (auto& [symbol, kernel] : kernels) {
    const auto found = assembly.kernels.find(symbol);
    if (found == assembly.kernels.end()) continue;
    kernel.assembled = true;
    kernel.resources = found->second;
    kernel.sass = sass_of(std::string_view(printed).substr(log.size()), symbol, optimised);
  }
}

}  // namespace warpwalk::source
