#include "app/session/front_end.hpp"

#include "app/session/session.hpp"

namespace warpwalk::session {
namespace {

class ImmediateQueue final : public JobQueue {
 public:
  ImmediateQueue(Session& session, Deliver deliver) : session_(session), deliver_(std::move(deliver)) {}

  std::uint64_t submit(Job job) override {
    deliver_({session_.run(job), ++newest_, job});
    return newest_;
  }

 private:
  Session& session_;
  Deliver deliver_;
  std::uint64_t newest_ = 0;
};

}  // namespace

FrontEnd in_this_thread(Session& session) {
  const auto make_queue = [&session](JobQueue::Deliver deliver) {
    return std::make_unique<ImmediateQueue>(session, std::move(deliver));
  };
  return {.files = session.files(), .make_queue = make_queue, .has_one_thread = true};
}

}  // namespace warpwalk::session
