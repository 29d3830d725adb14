// One job at a time for a queue, and its reply once any trace in it has been replayed.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "app/session/front_end.hpp"
#include "visualizer/diagrams/loaded_run.hpp"

namespace warpwalk::session {

struct LoadedReply : Reply {
  std::shared_ptr<const diagrams::LoadedRun> run;  // Null if there is no trace, or there are errors.
};

class JobSlot {
 public:
  // It holds the last `capacity` replies.
  explicit JobSlot(const FrontEnd& front_end, std::size_t capacity = 1);
  JobSlot(const JobSlot&) = delete;
  JobSlot& operator=(const JobSlot&) = delete;
  ~JobSlot();

  // An earlier job may still be answered first. The trees of `block` are found at once.
  void submit(Job job, std::uint64_t block = 0);
  // Drops earlier jobs. Neighbouring pages often share a run, so a reply that is held serves its job again.
  void ask(const Job& job);
  // As ask, but it never starts any work.
  void recall(const Job& job);
  void cancel();
  void forget();  // Cancels, and lets go of the replies.
  void stop() { queue_->stop(); }

  // The reply that has just come, or null.
  const LoadedReply* collect();

  [[nodiscard]] bool busy() const { return awaited_ != 0; }
  [[nodiscard]] bool is_replaying() const { return busy() && replaying_ == awaited_; }
  [[nodiscard]] std::optional<JobProgress> progress() const { return queue_->progress(); }
  // Each may be null: the reply to the latest job, and the latest reply.
  [[nodiscard]] const LoadedReply* result() const { return wanted_ ? held_for(*wanted_) : nullptr; }
  [[nodiscard]] const LoadedReply* latest() const { return held_.empty() ? nullptr : &held_.front(); }

 private:
  [[nodiscard]] const LoadedReply* held_for(const Job& job) const;
  void load(Reply reply);  // On the queue's thread.

  std::function<void()> wake_;
  std::size_t capacity_;
  std::optional<Job> wanted_;
  std::deque<LoadedReply> held_;            // The latest first.
  std::uint64_t awaited_ = 0;               // A ticket; 0 for none.
  std::atomic<std::uint64_t> dropped_ = 0;  // Replies up to this one are of no use.
  std::atomic<std::uint64_t> replaying_ = 0;
  std::atomic<std::uint64_t> block_ = 0;
  std::mutex mutex_;
  std::optional<LoadedReply> arrived_;
  std::unique_ptr<JobQueue> queue_;  // Last, so that its thread ends before anything that it uses.
};

}  // namespace warpwalk::session
