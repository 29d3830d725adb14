#include "app/worker/worker_client.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>
#include <thread>
#include <tuple>
#include <utility>

#include "app/session/job_json.hpp"
#include "app/session/session.hpp"
#include "app/worker/worker_process.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/trace/trace_file.hpp"
#include "messages/sessions.hpp"

namespace warpwalk::worker {

struct WorkerClient::State {
  using Clock = std::chrono::steady_clock;

  std::filesystem::path program;
  Deliver deliver;
  std::chrono::milliseconds patience{};
  int bell = -1;  // Rung when anything under the mutex changes; the client's thread polls it.
  std::thread thread;
  std::optional<WorkerProcess> worker;  // The client's thread alone touches it.

  mutable std::mutex mutex;
  std::optional<session::Reply> waiting;  // The newest job, if it has not begun.
  Clock::time_point waiting_since;
  std::uint64_t newest = 0;
  std::uint64_t settled = 0;  // Tickets up to here are delivered or cancelled.
  bool closing = false;
  std::optional<session::JobProgress> progress;  // Of the newest job.
  std::uint64_t to_stop = 0;                     // A ticket.

  void ring() const { eventfd_write(bell, 1); }

  // Until the bell rings, `socket` is readable or the time is up. Returns whether it is readable.
  [[nodiscard]] bool wait(int socket, int milliseconds) const {
    std::array<pollfd, 2> watched{{{bell, POLLIN, 0}, {socket, POLLIN, 0}}};
    poll(watched.data(), watched.size(), milliseconds);
    eventfd_t rings = 0;
    eventfd_read(bell, &rings);
    return watched[1].revents != 0;
  }

  // None when the client closes.
  std::optional<session::Reply> next_job() {
    while (true) {
      {
        const std::scoped_lock lock(mutex);
        if (closing) return std::nullopt;
        if (waiting) return std::exchange(waiting, std::nullopt);
      }
      std::ignore = wait(-1, -1);
    }
  }

  // How many more milliseconds the job may take: -1 for any number, 0 if it is no longer wanted.
  [[nodiscard]] int time_left(std::uint64_t ticket) const {
    const std::scoped_lock lock(mutex);
    if (closing || ticket <= settled) return 0;
    if (!waiting) return -1;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(waiting_since + patience - Clock::now());
    return static_cast<int>(std::max<std::int64_t>(left.count(), 0));
  }

  bool take_stop(std::uint64_t ticket) {
    const std::scoped_lock lock(mutex);
    return std::exchange(to_stop, 0) == ticket;
  }

  bool take_progress(std::uint64_t ticket, const std::string& line) {
    std::optional<session::JobProgress> latest = session::decode_progress(line);
    const std::scoped_lock lock(mutex);
    if (latest && ticket == newest) progress = latest;
    return latest.has_value();
  }

  // False if the job was given up.
  bool have_done(session::Reply& reply) {
    if (std::optional<session::JobResult> opened = open_saved_trace(reply.job, system::disk())) {
      static_cast<session::JobResult&>(reply) = std::move(*opened);
      return true;
    }
    if (worker && worker->has_gone()) worker.reset();
    WorkerProcess& process = worker ? *worker : worker.emplace(program);
    if (reply.job.trace) system::write_file(process.trace_path(), encode_trace(*reply.job.trace));
    process.send(encode(reply.job));
    std::optional<std::string> line;
    while (!line) {
      const int left = time_left(reply.ticket);
      if (left == 0) return false;
      if (take_stop(reply.ticket)) process.interrupt();
      if (!wait(process.socket(), left)) continue;
      for (std::string& each : process.receive()) {
        if (!take_progress(reply.ticket, each)) line = std::move(each);
      }
    }
    static_cast<session::JobResult&>(reply) = session::decode_result(*line);
    if (reply.verdict ? reply.verdict->has_failing_run
                      : reply.job.task == session::Task::trace && reply.errors.empty()) {
      reply.trace = std::make_shared<const Trace>(load_trace(process.trace_path(), system::disk()));
      std::filesystem::remove(process.trace_path());
    }
    return true;
  }

  void serve() {
    while (std::optional<session::Reply> reply = next_job()) {
      try {
        if (!have_done(*reply)) {
          worker.reset();
          continue;
        }
      } catch (const std::exception& error) {
        worker.reset();
        reply->errors = {{"", 0, error.what()}};
      }
      if (settle(reply->ticket)) deliver(std::move(*reply));
    }
    worker.reset();
  }

  // Before delivery, so that whoever the reply wakes finds the client no longer busy. False if cancelled.
  bool settle(std::uint64_t ticket) {
    const std::scoped_lock lock(mutex);
    if (closing || ticket <= settled) return false;
    settled = ticket;
    return true;
  }
};

WorkerClient::WorkerClient(std::filesystem::path program, Deliver deliver, std::chrono::milliseconds patience)
    : state_(std::make_unique<State>(std::move(program), std::move(deliver), patience)) {
  state_->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (state_->bell < 0) throw InputError(msg::cannot_start_worker());
  state_->thread = std::thread(&State::serve, state_.get());
}

WorkerClient::~WorkerClient() {
  {
    const std::scoped_lock lock(state_->mutex);
    state_->closing = true;
  }
  state_->ring();
  state_->thread.join();
  close(state_->bell);
}

std::uint64_t WorkerClient::submit(session::Job job) {
  const std::scoped_lock lock(state_->mutex);
  // Counted from the newest job, so a slider that is still being dragged kills nothing.
  state_->waiting_since = State::Clock::now();
  session::Reply& reply = state_->waiting.emplace();
  reply.ticket = ++state_->newest;
  reply.job = std::move(job);
  state_->progress.reset();
  state_->ring();
  return reply.ticket;
}

void WorkerClient::cancel() {
  const std::scoped_lock lock(state_->mutex);
  state_->waiting.reset();
  state_->settled = state_->newest;
  state_->ring();
}

std::optional<session::JobProgress> WorkerClient::progress() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->settled < state_->newest ? state_->progress : std::nullopt;
}

void WorkerClient::stop() {
  const std::scoped_lock lock(state_->mutex);
  if (state_->progress && state_->progress->can_stop) state_->to_stop = state_->newest;
  state_->ring();
}

bool WorkerClient::busy() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->settled < state_->newest;
}

}  // namespace warpwalk::worker
