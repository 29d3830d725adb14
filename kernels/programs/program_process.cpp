#include "kernels/programs/program_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>

namespace warpwalk::programs {
namespace {

using protocol::Action;
using namespace std::chrono_literals;

constexpr std::size_t most_output = 16U << 20;
constexpr int poll_milliseconds = 100;
constexpr auto time_for_crash_report = 500ms;

// Only a file or a pipe is passed on: a prompt would not be seen, and the window's socket is not the
// program's.
bool input_is_redirected() {
  struct stat input{};
  return fstat(STDIN_FILENO, &input) == 0 && (S_ISREG(input.st_mode) || S_ISFIFO(input.st_mode));
}

}  // namespace

ProgramProcess::ProgramProcess(const std::filesystem::path& program, const std::vector<std::string>& words,
                               std::function<bool()> goes_on)
    : goes_on_(std::move(goes_on)) {
  system::Descriptor its_calls;
  system::Descriptor its_crash_report;
  system::Descriptor its_output;
  std::tie(calls_, its_calls) = system::connected_pair();
  std::tie(crash_report_, its_crash_report) = system::reading_and_writing_ends();
  std::tie(printed_, its_output) = system::reading_and_writing_ends();
  for (const system::Descriptor* ours : {&calls_, &crash_report_, &printed_})
    fcntl(ours->number(), F_SETFL, O_NONBLOCK);
  constexpr int buffer_bytes = 4 << 20;
  for (const system::Descriptor* end : {&calls_, &its_calls})
    setsockopt(end->number(), SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
  process_ = system::spawn({.program = program,
                            .words = words,
                            .descriptors = {{its_output.number(), STDOUT_FILENO},
                                            {its_output.number(), STDERR_FILENO},
                                            {its_calls.number(), protocol::call_descriptor},
                                            {its_crash_report.number(), protocol::crash_report_descriptor}},
                            .keeps_input = input_is_redirected(),
                            .has_own_group = true});
}

ProgramProcess::~ProgramProcess() {
  if (process_ == 0) return;
  kill(-process_, SIGKILL);
  system::wait_status(process_);
}

bool ProgramProcess::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(process_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

// False once there is nothing to take.
bool ProgramProcess::take_output() {
  std::array<char, 65536> piece;
  const ssize_t size = ::read(printed_.number(), piece.data(), piece.size());
  if (size == 0) printed_ = system::Descriptor();
  if (size <= 0) return false;
  const std::size_t kept = std::min(static_cast<std::size_t>(size), most_output - output_.size());
  output_.append(piece.data(), kept);
  output_is_cut_ = output_is_cut_ || kept < static_cast<std::size_t>(size);
  return true;
}

void ProgramProcess::await(short events) {
  while (true) {
    std::array<pollfd, 2> watched{{{calls_.number(), events, 0}, {printed_.number(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), poll_milliseconds);
    if (watched[1].revents != 0) take_output();
    if (watched[0].revents != 0) return;
    // A process that it forked may hold the socket open.
    if (!goes_on_() || has_ended()) throw ProgramEnded{};
  }
}

void ProgramProcess::send(const void* source, std::uint64_t size) {
  for (const char* at = static_cast<const char*>(source); size > 0;) {
    const ssize_t done = ::send(calls_.number(), at, size, MSG_NOSIGNAL);
    if (done < 0 && errno != EAGAIN && errno != EINTR) throw ProgramEnded{};
    if (done < 0) {
      await(POLLOUT);
      continue;
    }
    at += done;
    size -= static_cast<std::uint64_t>(done);
  }
}

void ProgramProcess::receive(void* target, std::uint64_t size) {
  for (char* at = static_cast<char*>(target); size > 0;) {
    const ssize_t done = recv(calls_.number(), at, size, 0);
    if (done == 0 || (done < 0 && errno != EAGAIN && errno != EINTR)) throw ProgramEnded{};
    if (done < 0) {
      await(POLLIN);
      continue;
    }
    at += done;
    size -= static_cast<std::uint64_t>(done);
  }
}

std::uint64_t ProgramProcess::map(std::uint64_t wanted, std::uint64_t size) {
  command(Action::map, wanted, size);
  std::uint64_t address = 0;
  receive(&address, sizeof address);
  return address;
}

protocol::Location ProgramProcess::locate(std::uint64_t address) {
  command(Action::locate, address, 0);
  protocol::Location location;
  receive(&location, sizeof location);
  return location;
}

void ProgramProcess::unmark_written(std::uint64_t address, std::uint64_t size, const Bytes& written) {
  // The written bytes mostly come first, and those need no map.
  const auto gap = std::ranges::find(written, 0);
  const std::uint64_t start = gap == written.end() ? size : gap - written.begin();
  unmark(address, start, protocol::marks::unwritten);
  if (std::find(gap, written.end(), 1) == written.end()) return;
  command(Action::unmark_written, address + start, size - start);
  send(&*gap, size - start);
}

void ProgramProcess::command(Action action, std::uint64_t address, std::uint64_t value, std::uint64_t extra) {
  const protocol::HostCommand command{action, address, value, extra};
  send(&command, sizeof command);
}

protocol::Call ProgramProcess::next_call(std::vector<protocol::Access>& accesses) {
  if (!goes_on_()) throw ProgramEnded{};
  protocol::Call call;
  receive(&call, sizeof call);
  call.function.back() = '\0';
  accesses.resize(std::min<std::uint64_t>(call.accesses, protocol::most_accesses));
  receive(accesses.data(), accesses.size() * sizeof(protocol::Access));
  return call;
}

Bytes ProgramProcess::read(std::uint64_t address, std::uint64_t size) {
  Bytes bytes(size);
  command(Action::send, address, size);
  receive(bytes.data(), size);
  return bytes;
}

void ProgramProcess::write(std::uint64_t address, const void* source, std::uint64_t size) {
  command(Action::receive, address, size);
  send(source, size);
}

void ProgramProcess::print(int descriptor, std::string_view text) {
  if (text.empty()) return;
  command(Action::print, static_cast<std::uint64_t>(descriptor), text.size());
  send(text.data(), text.size());
}

ProcessExit ProgramProcess::end(bool interrupt) {
  // Its descriptors close a moment before it has ended; or it closed them itself, and goes on.
  while (!interrupt && !has_ended()) {
    if (!take_output()) std::this_thread::sleep_for(1ms);
    interrupt = !goes_on_();
  }
  kill(process_, SIGINT);
  for (const auto deadline = std::chrono::steady_clock::now() + time_for_crash_report;
       !has_ended() && std::chrono::steady_clock::now() < deadline;) {
    if (!take_output()) std::this_thread::sleep_for(1ms);
  }
  kill(-process_, SIGKILL);
  ProcessExit death{system::wait_status(std::exchange(process_, 0))};
  while (!output_is_cut_ && take_output()) {
  }
  if (::read(crash_report_.number(), &death.crash_report, sizeof death.crash_report) < 0)
    death.crash_report = {};
  return death;
}

}  // namespace warpwalk::programs
