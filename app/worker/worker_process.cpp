#include "app/worker/worker_process.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/system/spawn.hpp"
#include "messages/sessions.hpp"

namespace warpwalk::worker {
namespace {

Message describe_death(int status) {
  if (!WIFSIGNALED(status)) return msg::worker_exited(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGKILL) return msg::worker_killed();
  if (WTERMSIG(status) == SIGTERM) return msg::worker_terminated();
  return msg::worker_crashed(WTERMSIG(status));
}

}  // namespace

WorkerProcess::WorkerProcess(const std::filesystem::path& program) : folder_(worker_folder_prefix) {
  auto [ours, theirs] = system::connected_pair();
  socket_ = std::move(ours);
  // In a group of its own, so that Ctrl+C ends only the client, and the worker lives to remove the folder.
  process_ =
      system::spawn({.program = program,
                     .words = {program, "worker", folder_.path()},
                     .descriptors = {{theirs.number(), STDIN_FILENO}, {theirs.number(), STDOUT_FILENO}},
                     .keeps_input = true,
                     .has_own_group = true});
}

// Returns its wait status. One that is already dying keeps its own.
int WorkerProcess::end_process() {
  if (process_ == 0) return 0;
  kill(-process_, SIGKILL);
  return system::wait_status(std::exchange(process_, 0));
}

void WorkerProcess::send(const std::string& line) const {
  const std::string text = line + '\n';
  for (std::size_t done = 0; done < text.size();) {
    const ssize_t sent = ::send(socket(), text.data() + done, text.size() - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) done += static_cast<std::size_t>(sent);
  }
}

void WorkerProcess::interrupt() const {
  if (process_ != 0) kill(process_, SIGINT);
}

std::vector<std::string> WorkerProcess::receive() {
  std::array<char, 16384> piece{};
  const ssize_t size = recv(socket(), piece.data(), piece.size(), MSG_DONTWAIT);
  if (size < 0 && (errno == EINTR || errno == EAGAIN)) return {};
  if (size <= 0) throw InputError(msg::worker_ended(describe_death(end_process())));
  received_.append(piece.data(), static_cast<std::size_t>(size));
  std::vector<std::string> lines;
  for (std::size_t end = received_.find('\n'); end != std::string::npos; end = received_.find('\n')) {
    lines.push_back(received_.substr(0, end));
    received_.erase(0, end + 1);
  }
  return lines;
}

bool WorkerProcess::has_gone() const {
  pollfd watch{socket(), POLLIN, 0};
  return poll(&watch, 1, 0) > 0;
}

}  // namespace warpwalk::worker
