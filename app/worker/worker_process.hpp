// One running `warpwalk worker`, with the socket to it and its temporary folder.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "kernels/system/descriptor.hpp"
#include "kernels/system/temporary_folder.hpp"

namespace warpwalk::worker {

// `warpwalk worker FOLDER` reads jobs on its standard input and writes results on its standard output. It
// leaves each trace in FOLDER, and removes FOLDER when its client goes; so it takes no folder named
// otherwise.
constexpr std::string_view worker_folder_prefix = "warpwalk-worker-";
constexpr std::string_view worker_trace_name = "run.wwt";

class WorkerProcess {
 public:
  // Throws InputError if it cannot start.
  explicit WorkerProcess(const std::filesystem::path& program);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() { end_process(); }  // Kills it, and removes its folder.

  // If the worker is gone, receive() says so.
  void send(const std::string& line) const;

  // Call when socket() is readable. Gives the lines that are complete. Throws InputError if the worker
  // has died.
  std::vector<std::string> receive();

  void interrupt() const;

  // Whether it died while it had nothing to do.
  [[nodiscard]] bool has_gone() const;

  [[nodiscard]] int socket() const { return socket_.number(); }
  [[nodiscard]] std::filesystem::path trace_path() const { return folder_.path() / worker_trace_name; }

 private:
  int end_process();

  system::TemporaryFolder folder_;
  system::Descriptor socket_;
  pid_t process_ = 0;
  std::string received_;
};

}  // namespace warpwalk::worker
