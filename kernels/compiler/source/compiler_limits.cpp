#include "kernels/compiler/source/compiler_limits.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <system_error>
#include <tuple>

#include "kernels/base/words.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/system/held_signals.hpp"
#include "kernels/system/locations.hpp"
#include "messages/devices.hpp"

namespace warpwalk::source {
namespace {

constexpr std::uint64_t usual_compile_seconds = 120;
constexpr std::uint64_t most_compile_bytes = std::uint64_t{4} << 30;

std::uint64_t compile_seconds() {
  const std::optional<std::string> text = system::environment_variable("WARPWALK_COMPILE_SECONDS");
  if (!text) return usual_compile_seconds;
  if (const auto seconds = words::whole_number(*text)) return *seconds;
  throw InputError(msg::bad_compile_seconds(*text));
}

// That of `ulimit` may be lower than ours, and a message should give the one that held.
std::uint64_t own_limit(int resource) {
  rlimit own{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &own);
  return own.rlim_cur;
}

// What a copy of this process starts with, which is not the compiler's doing.
std::uint64_t own_data_bytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (std::uint64_t kibibytes = 0; word == "VmData:" && status >> kibibytes) return kibibytes << 10;
  }
  return 0;
}

[[noreturn]] void answer_and_end(const std::function<std::string()>& compile,
                                 const system::Descriptor& answers) {
  // The buffers, files and folders are the parent's, so nothing may be tidied, even if the library exits.
  std::ignore = std::atexit([] { _exit(EXIT_FAILURE); });
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (standard != answers.number()) dup2(nowhere, standard);
  }
  try {
    const std::string answer = compile();
    std::FILE* file = fdopen(answers.number(), "w");
    const bool is_sent = file != nullptr &&
                         std::fwrite(answer.data(), 1, answer.size(), file) == answer.size() &&
                         std::fclose(file) == 0;
    _exit(is_sent ? EXIT_SUCCESS : EXIT_FAILURE);
  } catch (...) {
    _exit(EXIT_FAILURE);
  }
}

}  // namespace

system::ProcessLimits compiler_limits() {
  return {std::min(compile_seconds(), own_limit(RLIMIT_CPU)), most_compile_bytes};
}

std::optional<Message> memory_limit_reached(std::string_view log) {
  while (!log.empty()) {
    const std::string_view line = compiler::take_line(log);
    if (line.starts_with(' ')) continue;  // It quotes the source.
    if (!compiler::contains_any(
            line, {"catastrophic error: out of memory", ": out of memory allocating ",
                   "virtual memory exhausted", "LLVM ERROR: out of memory", ": Memory allocation failure"}))
      continue;
    const std::uint64_t bytes = std::min({most_compile_bytes, own_limit(RLIMIT_DATA), own_limit(RLIMIT_AS)});
    return msg::compiler_out_of_memory(bytes >> 20);
  }
  return std::nullopt;
}

std::optional<Message> limit_reached(const system::BoundedRun& run) {
  if (run.succeeded()) return std::nullopt;
  constexpr double counted_share = 0.9;  // The system counts the limit in ticks, and the use more finely.
  const std::uint64_t seconds = compiler_limits().processor_seconds;
  if (seconds == 0 || run.processor_seconds < counted_share * static_cast<double>(seconds))
    return memory_limit_reached(run.output);
  return msg::compiler_out_of_time(seconds);
}

std::string compile_in_child(const std::function<std::string()>& compile) {
  system::ProcessLimits limits = compiler_limits();
  limits.data_bytes += own_data_bytes();
  auto [reading, writing] = system::reading_and_writing_ends();
  const pid_t parent = getpid();
  const pid_t child = [&] {
    // NVRTC would answer Ctrl+C with exit(). It is the parent's to answer, and the child ends with it.
    const system::HeldSignals held;
    const pid_t forked = fork();
    if (forked != 0) return forked;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
    impose(limits);
    answer_and_end(compile, writing);
  }();
  if (child < 0) throw CompilerStopped(msg::cannot_start_compiler(std::generic_category().message(errno)));
  writing = system::Descriptor();
  system::BoundedRun run =
      await_end(child, std::move(reading), {.most_output = std::numeric_limits<std::size_t>::max()});
  if (run.succeeded()) return std::move(run.output);
  throw CompilerStopped(limit_reached(run).value_or(msg::compiler_died(run.ending())));
}

}  // namespace warpwalk::source
