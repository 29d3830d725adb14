// Has kernels compiled, traced and timed by a child process, `warpwalk worker`, which keeps its device and
// parsed code between requests. No call here waits for it, and nothing that it does can take the caller down.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>

#include "app/session/front_end.hpp"

namespace warpwalk::worker {

class WorkerClient final : public session::JobQueue {
 public:
  // `program` is warpwalk itself. A job that a newer one has waited `patience` for is killed. `deliver` runs
  // on the client's own thread: the place for slow work on a trace.
  WorkerClient(std::filesystem::path program, Deliver deliver,
               std::chrono::milliseconds patience = std::chrono::seconds(2));
  ~WorkerClient() override;

  std::uint64_t submit(session::Job job) override;
  [[nodiscard]] std::optional<session::JobProgress> progress() const override;
  void stop() override;
  void cancel() override;  // Kills the worker if it is at work; the next job starts another.

  // Whether the newest job is neither answered nor cancelled. False by the time its reply is delivered.
  [[nodiscard]] bool busy() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpwalk::worker
