#include "app/session/job_slot.hpp"

#include <limits>
#include <utility>

#include "messages/sessions.hpp"

namespace warpwalk::session {

JobSlot::JobSlot(const FrontEnd& front_end, std::size_t capacity)
    : wake_(front_end.wake),
      capacity_(capacity),
      queue_(front_end.make_queue([this](Reply reply) { load(std::move(reply)); })) {}

JobSlot::~JobSlot() { dropped_ = std::numeric_limits<std::uint64_t>::max(); }

void JobSlot::load(Reply reply) {
  LoadedReply loaded{std::move(reply)};
  try {
    if (loaded.trace) {
      replaying_ = loaded.ticket;
      wake_();
      loaded.run = diagrams::load_run(
          std::move(loaded.trace), block_, [&] { return loaded.ticket <= dropped_; },
          std::exchange(loaded.report, std::nullopt));
    }
  } catch (const InputError& error) {
    loaded.errors = error.diagnostics();
  } catch (const std::exception& error) {
    loaded.errors = {{loaded.job.request.input, 0, msg::cannot_replay(error.what())}};
  }
  const std::scoped_lock lock(mutex_);
  arrived_ = std::move(loaded);
  wake_();
}

const LoadedReply* JobSlot::held_for(const Job& job) const {
  const auto found = std::ranges::find(held_, job, &LoadedReply::job);
  return found == held_.end() ? nullptr : &*found;
}

void JobSlot::submit(Job job, std::uint64_t block) {
  wanted_ = job;
  block_ = block;
  awaited_ = queue_->submit(std::move(job));
}

void JobSlot::ask(const Job& job) {
  if (held_for(job) != nullptr) {
    recall(job);
  } else if (wanted_ != job || !busy()) {
    submit(job);
    dropped_ = awaited_ - 1;
  }
}

void JobSlot::recall(const Job& job) {
  if (wanted_ != job) cancel();
  wanted_ = job;
}

void JobSlot::cancel() {
  wanted_.reset();
  if (!busy()) return;
  queue_->cancel();
  dropped_ = std::exchange(awaited_, 0);
}

void JobSlot::forget() {
  cancel();
  held_.clear();
}

const LoadedReply* JobSlot::collect() {
  const std::scoped_lock lock(mutex_);
  std::optional<LoadedReply> arrived = std::exchange(arrived_, std::nullopt);
  if (!arrived || arrived->ticket <= dropped_) return nullptr;
  if (arrived->ticket == awaited_) awaited_ = 0;
  if (held_.size() == capacity_) held_.pop_back();
  return &held_.emplace_front(std::move(*arrived));
}

}  // namespace warpwalk::session
