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

char* pointer(std::uint64_t address) {
  return reinterpret_cast<char*>(address);  // NOLINT(performance-no-int-to-ptr)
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

void send_word(std::uint64_t word) { transfer(Action::send, &word, sizeof word); }

std::uint64_t map(std::uint64_t wanted, std::uint64_t size) {
  void* place = mmap(pointer(wanted), size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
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

cudaError_t run_commands() {
  while (true) {
    protocol::HostCommand command;
    transfer(Action::receive, &command, sizeof command);
    switch (command.action) {
      case Action::finish: return static_cast<cudaError_t>(command.value);
      case Action::send:
      case Action::receive: transfer(command.action, pointer(command.address), command.value); break;
      case Action::measure: send_word(heap_block_size(command.address)); break;
      case Action::map: send_word(map(command.address, command.value)); break;
      case Action::unmap: munmap(pointer(command.address), command.value); break;
      case Action::print: print(command.address == STDERR_FILENO ? stderr : stdout, command.value); break;
    }
  }
}

void report_crash(int signal, siginfo_t* info, void* /*context*/) {
  const protocol::CrashReport words{info->si_code > 0 ? reinterpret_cast<std::uintptr_t>(info->si_addr) : 0,
                                    callers()};
  if (write(protocol::crash_report_descriptor, &words, sizeof words) < 0) _exit(EXIT_FAILURE);
  fflush_unlocked(stdout);
  static_cast<void>(std::raise(signal));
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
  pthread_mutex_lock(&one_call_at_a_time);
  // The system's own numbers for threads are used again.
  static std::uint64_t threads = 0;
  thread_local const std::uint64_t thread = ++threads;
  call.thread = thread;
  call.follows_clock_reading = take_clock_reading() ? 1 : 0;
  transfer(Action::send, &call, sizeof call);
  const cudaError_t result = run_commands();
  pthread_mutex_unlock(&one_call_at_a_time);
  errno = users_errno;
  if (result != cudaSuccess) last_error() = result;
  return result;
}

}  // namespace warpwalk::client
