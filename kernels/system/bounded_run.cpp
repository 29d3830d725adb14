#include "kernels/system/bounded_run.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>

namespace warpwalk::system {
namespace {

constexpr std::size_t pipe_capacity = 65536;
constexpr int glance_milliseconds = 10;

// Closes the pipe at its end. A closed one only passes the time.
void take_output(Descriptor& pipe, int milliseconds, std::size_t most, std::string& output) {
  pollfd watched{pipe.number(), POLLIN, 0};
  if (poll(&watched, 1, milliseconds) <= 0) return;
  std::array<char, pipe_capacity> piece;
  const ssize_t size = read(pipe.number(), piece.data(), piece.size());
  if (size == 0) pipe = Descriptor();
  if (size <= 0) return;
  output.append(piece.data(), static_cast<std::size_t>(size));
  if (output.size() > most) output.erase(0, output.size() - most);
}

double in_seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

std::string BoundedRun::ending() const {
  if (ran_out_of_time) return "ran out of time";
  if (WIFSIGNALED(status)) return fmt::format("crashed ({})", strsignal(WTERMSIG(status)));
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

std::optional<std::string> BoundedRun::line_after(std::string_view start) const {
  const std::size_t line = ('\n' + output).rfind(fmt::format("\n{}", start));
  if (line == std::string::npos) return std::nullopt;
  const std::size_t rest = line + start.size();
  return output.substr(rest, output.find('\n', rest) - rest);
}

BoundedRun await_end(pid_t process, Descriptor output, const RunBounds& bounds) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + std::chrono::seconds(bounds.seconds);
  BoundedRun run;
  rusage usage{};
  // The pipe's end says nothing: a program can close it early, or leave it open in a child.
  while (true) {
    const bool has_more_to_do = bounds.seconds == 0 ? output.is_open() : !run.ran_out_of_time;
    const pid_t ended = wait4(process, &run.status, has_more_to_do ? WNOHANG : 0, &usage);
    if (ended > 0 || (ended < 0 && errno != EINTR)) break;
    take_output(output, glance_milliseconds, bounds.most_output, run.output);
    run.ran_out_of_time = bounds.seconds != 0 && Clock::now() > deadline;
    if (run.ran_out_of_time) kill(process, SIGKILL);
  }
  take_output(output, 0, bounds.most_output, run.output);
  run.processor_seconds = in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime);
  return run;
}

BoundedRun run_bounded(Spawn request, const RunBounds& bounds) {
  auto [reading, writing] = reading_and_writing_ends();
  request.descriptors.insert(request.descriptors.begin(),
                             {{writing.number(), STDOUT_FILENO}, {writing.number(), STDERR_FILENO}});
  const pid_t process = spawn(request);
  writing = Descriptor();
  return await_end(process, std::move(reading), bounds);
}

}  // namespace warpwalk::system
