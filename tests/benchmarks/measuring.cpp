#include "tests/benchmarks/measuring.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "tests/support/scratch.hpp"

namespace warpwalk::tests {

double seconds_taken(const std::function<void()>& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

double median_of(int times, const std::function<double()>& measure) {
  std::vector<double> figures(static_cast<std::size_t>(times));
  std::ranges::generate(figures, measure);
  std::ranges::sort(figures);
  return figures[figures.size() / 2];
}

Finished run_program(std::vector<std::string> command, const std::filesystem::path& folder) {
  const ScratchFolder scratch;
  const std::filesystem::path log = scratch.path() / "output";
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  int status = 0;
  rusage usage{};
  const double seconds = seconds_taken([&] {
    const pid_t child = fork();
    if (child == 0) {
      const int output = open(log.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
      if (dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0 && chdir(folder.c_str()) == 0)
        execvp(words[0], words.data());
      _exit(127);
    }
    require(child > 0 && wait4(child, &status, 0, &usage) == child, "a program could not be started");
  });
  Finished finished{seconds, static_cast<double>(usage.ru_maxrss) / 1024, system::read_file(log)};
  if (status != 0)
    throw InputError(Message(fmt::format("{} failed:\n{}", fmt::join(command, " "), finished.output)));
  return finished;
}

void expect_output(const Finished& finished, const std::string& text) {
  if (finished.output.find(text) == std::string::npos)
    throw InputError(Message(fmt::format("a program did not print {}:\n{}", text, finished.output)));
}

void Targets::skip(std::string_view what, std::string_view why) { fmt::print("Skipped {}: {}\n", what, why); }

void Targets::report(std::string_view what, double figure, std::string_view bound, double target, bool met) {
  fmt::print("{:66}{:8.2f}  at {} {}{}\n", what, figure, bound, target, met ? "" : "  MISSED");
  std::fflush(stdout);
  all_met_ = all_met_ && met;
}

}  // namespace warpwalk::tests
