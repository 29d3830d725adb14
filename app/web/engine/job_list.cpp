#include "app/web/engine/job_list.hpp"

#include <algorithm>

namespace warpwalk::engine {

class JobList::Queue final : public session::JobQueue {
 public:
  Queue(JobList& list, Deliver on_reply) : deliver(std::move(on_reply)), list_(list) {
    list_.queues_.push_back(this);
  }
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() override { std::erase(list_.queues_, this); }

  std::uint64_t submit(session::Job job) override {
    is_held = job.task == session::Task::test_fixes;
    waiting = std::move(job);
    return ++ticket;
  }
  void cancel() override { waiting.reset(); }

  Deliver deliver;
  std::optional<session::Job> waiting;
  std::uint64_t ticket = 0;
  bool is_held = false;

 private:
  JobList& list_;
};

JobList::JobList(session::Session& session, BrowserPlatform& platform)
    : session_(session),
      platform_(platform),
      front_end_{session.files(), [this](session::JobQueue::Deliver deliver) {
                   return std::make_unique<Queue>(*this, std::move(deliver));
                 }} {
  front_end_.has_one_thread = true;
}

JobList::Queue* JobList::next() const {
  const auto found =
      std::ranges::find_if(queues_, [](const Queue* queue) { return queue->waiting && !queue->is_held; });
  return found == queues_.end() ? nullptr : *found;
}

void JobList::work() {
  Queue* queue = next();
  if (queue == nullptr) return;
  platform_.take_compiler();
  session::JobResult result = session_.run(*queue->waiting);
  std::erase_if(compilers_, [](const auto& entry) { return entry.first.expired(); });
  compilers_.emplace_back(result.trace, platform_.take_compiler());
  queue->deliver({std::move(result), queue->ticket, *std::exchange(queue->waiting, std::nullopt)});
}

bool JobList::holds_fixes() const {
  return std::ranges::any_of(queues_, [](const Queue* queue) { return queue->waiting && queue->is_held; });
}

void JobList::release_fixes() {
  for (Queue* queue : queues_) queue->is_held = false;
}

CompilerKind JobList::compiler_of(const Trace& trace) const {
  for (const auto& [made, compiler] : compilers_) {
    if (made.lock().get() == &trace) return compiler;
  }
  return CompilerKind::none;
}

}  // namespace warpwalk::engine
