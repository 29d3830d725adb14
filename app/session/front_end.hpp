// What a front end hands to the controllers: its files, and a way to have jobs done without waiting for them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "app/session/job.hpp"
#include "kernels/base/files.hpp"

namespace warpwalk::session {

class Session;

struct Reply : JobResult {
  std::uint64_t ticket = 0;  // As submit() gave it.
  Job job;
};

// Has jobs done by a session somewhere: in a worker process, or in the caller's thread.
class JobQueue {
 public:
  // Gets one reply at a time, perhaps on another thread. It must not throw.
  using Deliver = std::function<void(Reply)>;

  JobQueue() = default;
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;
  virtual ~JobQueue() = default;  // Nothing is delivered afterwards.

  // Takes the place of any job that has not begun. One that has begun is still answered if it finishes soon,
  // so a picture follows a dragged slider. Tickets rise from 1, and replies come in their order.
  virtual std::uint64_t submit(Job job) = 0;
  // The latest word on the newest job, while it is at work.
  [[nodiscard]] virtual std::optional<JobProgress> progress() const { return std::nullopt; }
  // Has that job end early and be answered with what there is, if its progress says that it can.
  virtual void stop() {}
  // Drops every job so far. A reply that was already on its way may still arrive.
  virtual void cancel() {}
};

struct FrontEnd {
  const Files& files;
  std::function<std::unique_ptr<JobQueue>(JobQueue::Deliver)> make_queue;
  // Called, perhaps from another thread, when a controller has something to collect.
  std::function<void()> wake = [] {};
  // Jobs hold up one another, so none is done only in case it is wanted.
  bool has_one_thread = false;
};

// Each job is done before submit() returns. The session must outlive the result.
FrontEnd in_this_thread(Session& session);

}  // namespace warpwalk::session
