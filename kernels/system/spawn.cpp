#include "kernels/system/spawn.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "kernels/base/error.hpp"
#include "messages/files.hpp"

namespace warpwalk::system {
namespace {

[[noreturn]] void cannot(const Cause& what, int error) {
  throw InputError(msg::system_refuses(what, std::generic_category().message(error)));
}

std::vector<char*> null_ended(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t k = 0; k < texts.size(); ++k) pointers[k] = texts[k].data();
  return pointers;
}

std::vector<std::string> variables_with(const std::vector<std::string>& given) {
  std::vector<std::string> all = given;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view ours = *entry;
    const std::string_view name = ours.substr(0, ours.find('=') + 1);
    if (std::ranges::none_of(given, [&](const std::string& other) { return other.starts_with(name); }))
      all.emplace_back(ours);
  }
  return all;
}

// Between fork() and exec(), so it may not allocate. Returns only on failure.
void become(const Spawn& request, char* const* words, char* const* variables) {
  if (request.has_own_group) setpgid(0, 0);
  if (request.limits) impose(*request.limits);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (std::signal(SIGPIPE, SIG_DFL) == SIG_ERR) return;
  if (!request.keeps_input) dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  for (const auto& [ours, theirs] : request.descriptors) {
    if (dup2(ours, theirs) < 0 || fcntl(theirs, F_SETFD, 0) < 0) return;
  }
  if (!request.folder.empty() && chdir(request.folder.c_str()) != 0) return;
  execve(request.program.c_str(), words, variables);
}

}  // namespace

void impose(const ProcessLimits& limits) {
  const auto lower = [](auto resource, rlim_t most) {
    rlimit limit{};
    getrlimit(resource, &limit);
    limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, most);
    setrlimit(resource, &limit);
  };
  lower(RLIMIT_CORE, 0);
  if (limits.processor_seconds != 0) lower(RLIMIT_CPU, limits.processor_seconds);
  if (limits.data_bytes != 0) lower(RLIMIT_DATA, limits.data_bytes);
}

Spawn command_in(const std::filesystem::path& folder, const std::vector<std::string>& words) {
  return {words.at(0), words, folder};
}

pid_t spawn(const Spawn& request) {
  std::vector<std::string> texts = request.words;
  std::vector<std::string> settings = variables_with(request.variables);
  const std::vector<char*> words = null_ended(texts);
  const std::vector<char*> variables = null_ended(settings);
  auto [failure, report] = reading_and_writing_ends();
  const pid_t process = fork();
  if (process < 0) cannot(msg::start_program(request.program.string()), errno);
  if (process == 0) {
    become(request, words.data(), variables.data());
    const int error = errno;
    _exit(write(report.number(), &error, sizeof error) < 0 ? 126 : 127);
  }
  report = Descriptor();
  int error = 0;
  if (read(failure.number(), &error, sizeof error) <= 0) return process;
  wait_status(process);
  cannot(msg::start_program(request.program.string()), error);
}

std::pair<Descriptor, Descriptor> connected_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) cannot(msg::make_socket(), errno);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> reading_and_writing_ends() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) cannot(msg::make_pipe(), errno);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

int wait_status(pid_t process) {
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace warpwalk::system
