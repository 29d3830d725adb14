#include "tests/support/child.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "kernels/base/error.hpp"
#include "kernels/system/files.hpp"

namespace warpwalk::tests {

Child::Child(const std::vector<std::string>& environment, const std::vector<std::string>& command,
             const std::filesystem::path& log) {
  std::vector<std::string> words{"env"};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  pid_ = fork();
  require(pid_ >= 0, "fork failed");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);  // Even a test that is killed leaves nothing running.
  const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  execvp(arguments[0], arguments.data());
  _exit(127);
}

Child::~Child() {
  if (poll()) return;
  kill(pid_, SIGTERM);
  resume();
  wait();
}

void Child::crash() {
  if (!poll()) kill(pid_, SIGKILL);
  wait();
}

void Child::pause() const { kill(pid_, SIGSTOP); }
void Child::resume() const { kill(pid_, SIGCONT); }

std::optional<int> Child::reap(int options) {
  int status = 0;
  if (!status_ && waitpid(pid_, &status, options) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_;
}

std::optional<int> Child::poll() { return reap(WNOHANG); }
int Child::wait() { return reap(0).value_or(-1); }

}  // namespace warpwalk::tests
