#include "kernels/programs/client/channel.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "kernels/programs/client/access_log.hpp"
#include "kernels/programs/client/accesses.hpp"

// The linker marks the executable's code with these.
extern "C" char __executable_start[], etext[];  // NOLINT(*-reserved-identifier,*-identifier-naming)

namespace warpwalk::client {
namespace {

using protocol::Action;

pthread_mutex_t one_call_at_a_time = PTHREAD_MUTEX_INITIALIZER;
pid_t traced_process = 0;

[[noreturn]] void give_up(const char* why) {
  static_cast<void>(std::fputs(why, stderr));
  _exit(EXIT_FAILURE);
}

void transfer(Action direction, void* first, std::uint64_t size) {
  for (char* at = static_cast<char*>(first); size > 0;) {
    const ssize_t done = direction == Action::send ? send(protocol::call_descriptor, at, size, MSG_NOSIGNAL)
                                                   : recv(protocol::call_descriptor, at, size, 0);
    if (done < 0 && errno == EINTR) continue;
    // CUDA's own runtime would crash on this memory too.
    if (done < 0 && errno == EFAULT) static_cast<void>(std::raise(SIGSEGV));
    if (done <= 0) give_up("this program runs only inside warpwalk\n");
    at += done;
    size -= static_cast<std::uint64_t>(done);
  }
}

template <typename Value>
void answer(Value value) {
  transfer(Action::send, &value, sizeof value);
}

std::uint64_t map(std::uint64_t wanted, std::uint64_t size) {
  void* place = mmap(bytes_at(wanted), size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return place == MAP_FAILED ? 0 : reinterpret_cast<std::uintptr_t>(place);
}

void print(std::FILE* file, std::uint64_t size) {
  for (std::array<char, 4096> piece{}; size > 0;) {
    const std::size_t count = std::min<std::uint64_t>(size, piece.size());
    transfer(Action::receive, piece.data(), count);
    static_cast<void>(std::fwrite(piece.data(), 1, count, file));
    size -= count;
  }
}

void unmark_written(std::uint64_t address, std::uint64_t size) {
  static std::array<std::uint8_t, chunk_size> written;
  for (std::uint64_t done = 0; done < size; done += written.size()) {
    const std::uint64_t piece = std::min<std::uint64_t>(size - done, written.size());
    transfer(Action::receive, written.data(), piece);
    for_each_chunk(address + done, piece, [](std::uint8_t* marks, std::uint64_t offset, std::uint64_t count) {
      for (std::uint64_t k = 0; k < count; ++k)
        marks[k] &= written[offset + k] != 0 ? ~protocol::marks::unwritten : ~0;
    });
  }
}

cudaError_t run_commands() {
  while (true) {
    protocol::HostCommand command;
    transfer(Action::receive, &command, sizeof command);
    switch (command.action) {
      case Action::finish: return static_cast<cudaError_t>(command.value);
      case Action::send:
      case Action::receive: transfer(command.action, bytes_at(command.address), command.value); break;
      case Action::locate: answer(locate(command.address)); break;
      case Action::map: answer(map(command.address, command.value)); break;
      case Action::unmap:
        unmark(command.address, command.value, protocol::marks::every);
        munmap(bytes_at(command.address), command.value);
        break;
      case Action::mark: mark(command.address, command.value, command.extra); break;
      case Action::unmark: unmark(command.address, command.value, command.extra); break;
      case Action::unmark_written: unmark_written(command.address, command.value); break;
      case Action::copy_marks: copy_marks(command.address, command.extra, command.value); break;
      case Action::print: print(command.address == STDERR_FILENO ? stderr : stdout, command.value); break;
    }
  }
}

void report_crash(int signal, siginfo_t* info, void* /*context*/) {
  const protocol::CrashReport words{info->si_code > 0 ? reinterpret_cast<std::uintptr_t>(info->si_addr) : 0,
                                    callers()};
  if (write(protocol::crash_report_descriptor, &words, sizeof words) < 0) _exit(EXIT_FAILURE);
  fflush_unlocked(stdout);
  // The accesses since the last call may be why it dies. After an interruption nobody listens.
  if (signal != SIGINT && !is_logging() && pthread_mutex_trylock(&one_call_at_a_time) == 0) {
    pthread_mutex_unlock(&one_call_at_a_time);
    forward(__func__);
  }
  static_cast<void>(std::raise(signal));
}

void send_with_accesses(protocol::Call& call) {
  const LoggedAccesses accesses;
  call.accesses = accesses.all.size();
  call.has_dropped_accesses = accesses.is_partial ? 1 : 0;
  transfer(Action::send, &call, sizeof call);
  transfer(Action::send, accesses.all.data(), accesses.all.size_bytes());
}

// Before the program's own constructors, which register its kernels.
[[gnu::constructor(101)]] void start() {
  traced_process = getpid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int descriptor : {protocol::call_descriptor, protocol::crash_report_descriptor})
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  // As on a terminal, so that standard error keeps its place among the lines.
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  callers();  // The first backtrace loads a library, which a signal's handler could not do.

  static std::array<char, 1U << 17> stack_after_overflow;
  const stack_t spare{.ss_sp = stack_after_overflow.data(), .ss_size = stack_after_overflow.size()};
  sigaltstack(&spare, nullptr);
  struct sigaction action{};
  action.sa_sigaction = report_crash;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGINT})
    sigaction(signal, &action, nullptr);
}

}  // namespace

protocol::Callers callers() {
  std::array<void*, 64> frames{};
  backtrace(frames.data(), frames.size());
  const auto start = reinterpret_cast<std::uintptr_t>(__executable_start);
  protocol::Callers found{};
  std::size_t count = 0;
  for (const void* frame : frames) {
    const auto address = reinterpret_cast<std::uintptr_t>(frame);
    if (address > start && address < reinterpret_cast<std::uintptr_t>(etext) && count < found.size())
      found[count++] = address - start;
  }
  return found;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t exchange(protocol::Call& call) {
  // CUDA does not survive a fork either.
  if (getpid() != traced_process) return last_error() = cudaErrorInitializationError;
  call.last_error = last_error();
  const int users_errno = errno;
  settle_unwritten_read();
  take_busy_state();
  pthread_mutex_lock(&one_call_at_a_time);
  // The system's own numbers for threads are used again.
  static std::uint64_t threads = 0;
  thread_local const std::uint64_t thread = ++threads;
  call.thread = thread;
  call.follows_clock_reading = take_clock_reading() ? 1 : 0;
  send_with_accesses(call);
  const cudaError_t result = run_commands();
  pthread_mutex_unlock(&one_call_at_a_time);
  errno = users_errno;
  if (result != cudaSuccess) last_error() = result;
  return result;
}

}  // namespace warpwalk::client
