// `warpwalk worker`: the far end of app/worker/worker_client.hpp.
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <new>
#include <thread>
#include <tuple>

#include "app/cli/commands.hpp"
#include "app/services/services.hpp"
#include "app/session/job_json.hpp"
#include "app/worker/worker_process.hpp"
#include "kernels/system/files.hpp"
#include "kernels/trace/trace_file.hpp"
#include "messages/commands.hpp"

namespace warpwalk::cli {
namespace {

// False if the client has gone.
bool send_line(const std::string& line, std::FILE* results) {
  return std::fputs((line + '\n').c_str(), results) >= 0 && std::fflush(results) == 0;
}

session::JobResult serve(const std::string& line, session::Session& session,
                         const std::filesystem::path& trace_path, std::FILE* results) {
  const auto report = [&](const session::JobProgress& progress) { send_line(encode(progress), results); };
  session::JobResult result;
  try {
    session::Job job = session::decode_job(line);
    if (job.task == session::Task::test_fixes)
      job.trace = std::make_shared<const Trace>(load_trace(trace_path, session.files()));
    result = session.run(std::move(job), report);
    if (result.input.is_whole && result.trace) report({"Saving the trace…"});
    if (result.trace) system::write_file(trace_path, encode_trace(*result.trace));
  } catch (const std::exception& error) {
    result.errors = {{"", 0, error.what()}};
  }
  return result;
}

std::optional<std::string> read_line(std::FILE* file) {
  std::string line;
  for (int c = std::fgetc(file); c != '\n'; c = std::fgetc(file)) {
    if (c == EOF) return std::nullopt;
    line += static_cast<char>(c);
  }
  return line;
}

// The client's end of the socket closes however the client ends. This may be in the middle of a job.
[[noreturn]] void end_with_client(const std::filesystem::path& folder, int socket) {
  pollfd client{socket, POLLRDHUP, 0};
  while (poll(&client, 1, -1) <= 0) {
  }
  // The job may put a file there meanwhile, which makes the removal fail; it writes only two.
  std::error_code error;
  for (int attempt = 0; attempt < 3; ++attempt) std::filesystem::remove_all(folder, error);
  // Its group holds the compilers that it starts.
  std::ignore = std::signal(SIGTERM, SIG_IGN);
  kill(-getpid(), SIGTERM);
  _exit(exit_clean);
}

}  // namespace

int run_worker(const std::string& folder) {
  const std::filesystem::path path(folder);
  if (!path.filename().string().starts_with(worker::worker_folder_prefix))
    throw InputError(msg::worker_is_internal());
  // A dead client must not end this process before it has tidied up.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  // A request to stop may come just after the program has ended. A handler, as children would inherit
  // SIG_IGN.
  std::ignore = std::signal(SIGINT, [](int) {});
  // Whatever a library prints must not be taken for a result, and a program must not read the jobs.
  std::FILE* jobs = fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r");
  std::FILE* results = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
  require(jobs != nullptr && results != nullptr && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 &&
              dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0,
          "the worker has no standard input or output");

  std::thread watcher(end_with_client, path, fileno(jobs));
  session::Session session(services::native_services());
  while (const std::optional<std::string> line = read_line(jobs)) {
    if (!send_line(encode(serve(*line, session, path / worker::worker_trace_name, results)), results)) break;
  }
  watcher.join();
  return exit_clean;
}

}  // namespace warpwalk::cli
