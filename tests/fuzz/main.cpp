// fuzz [SCALE [FIRST]]       SCALE times the usual number of cases of every target, from case FIRST on
// fuzz TARGET FIRST COUNT    cases of one target
// fuzz TARGET CASE           one case again, in this process
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <span>

#include "kernels/base/error.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace warpwalk::fuzz {
namespace {

constexpr int most_failures = 6;
constexpr time_t cpu_seconds_a_case = 10;

struct Target {
  std::string_view name;
  std::uint64_t cases;
  std::function<Case()> prepare;
};

std::vector<Target> targets_in(const std::filesystem::path& scratch) {
  return {{"ptx", 200, [] { return ptx_cases(false); }},
          {"debug-information", 200, [] { return ptx_cases(true); }},
          {"trace-bytes", 500, trace_bytes_cases},
          {"replay", 600, replay_cases},
          {"source", 100, source_cases},
          {"table", 1000, [=] { return table_cases(scratch); }},
          {"npy", 1000, [=] { return npy_cases(scratch); }},
          {"launch-file", 400, [=] { return launch_file_cases(scratch); }},
          {"expression", 2000, expression_cases},
          {"lesson", 1000, lesson_cases}};
}

// False if the input was refused. Any other exception ends the process, as a hang does.
bool is_taken(const Case& run, std::uint64_t number) {
  const itimerval limit{.it_value = {.tv_sec = cpu_seconds_a_case}};
  setitimer(ITIMER_PROF, &limit, nullptr);
  Dice dice(number);
  try {
    run(dice);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

struct Tally {
  std::uint64_t next = 0;
  std::uint64_t taken = 0;
};

// The cases run in a child, so that the rest go on after one has failed.
bool passes(const Target& target, std::uint64_t first, std::uint64_t count) {
  const Case run = target.prepare();
  void* shared = mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  require(shared != MAP_FAILED, "no memory to share");
  Tally& tally = *new (shared) Tally{first};
  int failures = 0;
  while (tally.next < first + count && failures < most_failures) {
    const pid_t child = fork();
    require(child >= 0, "no child process");
    if (child == 0) {
      for (; tally.next < first + count; ++tally.next) tally.taken += is_taken(run, tally.next) ? 1 : 0;
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (status == 0) break;
    ++failures;
    const bool hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
    fmt::print(stderr, "{}: fuzz {} {}\n", hung ? "HUNG" : "FAILED", target.name, tally.next++);
  }
  const std::uint64_t refused = tally.next - first - tally.taken - failures;
  fmt::print(stderr, "{}: {} taken, {} refused, {} failed\n", target.name, tally.taken, refused, failures);
  // If all are refused, the samples are broken.
  return failures == 0 && tally.taken > 0;
}

int run_fuzz(std::span<char*> words) {
  const system::TemporaryFolder scratch("warpwalk-fuzz-");
  const std::vector<Target> targets = targets_in(scratch.path());
  const std::string first = words.empty() ? "1" : words[0];
  const std::uint64_t number = words.size() > 1 ? std::stoull(words[1]) : 0;
  if (const auto target = std::ranges::find(targets, first, &Target::name); target != targets.end()) {
    if (words.size() > 2) return passes(*target, number, std::stoull(words[2])) ? 0 : 1;
    fmt::print("{}\n", is_taken(target->prepare(), number) ? "taken" : "refused");
    return 0;
  }
  bool all_pass = true;
  for (const Target& target : targets)
    all_pass = passes(target, number, target.cases * std::stoull(first)) && all_pass;
  return all_pass ? 0 : 1;
}

}  // namespace
}  // namespace warpwalk::fuzz

// NOLINTNEXTLINE(bugprone-exception-escape): it must escape, for the sanitizer to show where it was thrown.
int main(int count, char** words) { return warpwalk::fuzz::run_fuzz({words + 1, words + count}); }
