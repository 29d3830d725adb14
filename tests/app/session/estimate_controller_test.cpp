// When an estimate is asked for, and which one a workspace shows. The test answers each job itself.
#include "app/session/estimate_controller.hpp"

#include <gmock/gmock.h>

#include "app/session/clicks.hpp"
#include "app/session/lockstep.hpp"
#include "app/session/ui_state.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/results/estimate_file.hpp"
#include "tests/support/run_source.hpp"

namespace warpwalk::tests {
namespace {

class HeldQueue final : public session::JobQueue {
 public:
  explicit HeldQueue(std::vector<session::Job>& jobs) : jobs_(jobs) {}

  std::uint64_t submit(session::Job job) override {
    jobs_.push_back(std::move(job));
    return jobs_.size();
  }

 private:
  std::vector<session::Job>& jobs_;
};

class Estimating : public testing::Test {
 protected:
  Estimating() {
    workspace.player.show(diagrams::load_run(std::make_shared<const Trace>(trace), 0, [] { return false; }));
  }

  static results::Estimate estimate_of(double microseconds, const char* card = "h100") {
    return {{card}, {{.estimate_us = microseconds}}};
  }

  void start(session::EstimateController& controller, const char* source, std::int64_t n = 1) {
    trace.files.at(0).text = source;
    controller.start({session::Task::estimate, {"k.cu", {{"n", n}}}}, trace);
    controller.collect(workspace);
  }

  void answer(session::EstimateController& controller, std::size_t ticket, results::Estimate estimate) {
    session::Reply reply;
    reply.estimate = std::make_shared<const results::Estimate>(std::move(estimate));
    reply.ticket = ticket;
    reply.job = jobs.at(ticket - 1);
    deliver(std::move(reply));
    controller.collect(workspace);
  }

  [[nodiscard]] double shown_us() const {
    return workspace.estimates.latest ? workspace.estimates.latest->runs.at(0).estimate_us : 0;
  }

  std::vector<session::Job> jobs;
  session::JobQueue::Deliver deliver;
  session::FrontEnd front_end{system::disk(), [this](session::JobQueue::Deliver given) {
                                deliver = std::move(given);
                                return std::make_unique<HeldQueue>(jobs);
                              }};
  Trace trace =
      trace_source("__global__ void k(int* x) {\n  x[0] = 1;\n  x[1] = 2;\n}", {1}, {1}, {zeros(2)});
  session::Workspace workspace;
};

TEST_F(Estimating, NewCodeNeverHasTheOldEstimate) {
  session::EstimateController controller(front_end, true);
  start(controller, "first");
  answer(controller, 1, estimate_of(10));
  start(controller, "first", 2);
  EXPECT_EQ(shown_us(), 10);
  EXPECT_TRUE(workspace.estimates.busy);

  start(controller, "second", 2);
  EXPECT_EQ(shown_us(), 0);
  answer(controller, 2, estimate_of(20));
  EXPECT_EQ(shown_us(), 0);
  answer(controller, 3, estimate_of(5));
  EXPECT_EQ(shown_us(), 5);
  EXPECT_FALSE(workspace.estimates.busy);
  EXPECT_THAT(workspace.estimates.tries,
              testing::ElementsAre(testing::Field(&diagrams::EarlierTry::number, 1U)));
}

TEST_F(Estimating, WithOneThreadItWaitsUntilItIsInSight) {
  session::EstimateController controller(front_end, false);
  start(controller, "first");
  EXPECT_THAT(jobs, testing::IsEmpty());
  workspace.player.view = ViewKind::code;
  controller.collect(workspace);
  controller.collect(workspace);
  EXPECT_EQ(jobs.size(), 1U);
}

TEST_F(Estimating, AnotherCardHasItsOwnTries) {
  session::EstimateController controller(front_end, true);
  start(controller, "first");
  answer(controller, 1, estimate_of(10));
  workspace.estimates.cards = {{"h100"}, {"t4"}};
  click(workspace, {.turn = diagrams::PageTurn{diagrams::card_key, 1}});
  controller.collect(workspace);
  EXPECT_EQ(jobs.at(1).request.card, "t4");
  answer(controller, 2, estimate_of(90, "t4"));
  EXPECT_EQ(shown_us(), 90);
  EXPECT_THAT(workspace.estimates.tries, testing::IsEmpty());
}

TEST_F(Estimating, AProgramIsNeverRunForIt) {
  session::EstimateController controller(front_end, true);
  trace.host.emplace();
  start(controller, "program");
  EXPECT_THAT(workspace.estimates.why_none(), testing::HasSubstr("holds no estimate"));
  trace.estimate = encode_estimate(estimate_of(7));
  workspace.card = "t4";
  start(controller, "program");
  EXPECT_EQ(shown_us(), 7);
  EXPECT_THAT(jobs, testing::IsEmpty());
}

TEST_F(Estimating, ThePartOutlastsAStepButALitLineDoesNot) {
  session::Player& player = workspace.player;
  session::Player other = player;
  session::Lockstep lockstep;
  lockstep.join(player, other);
  player.view = ViewKind::speed;
  click(workspace, {.turn = diagrams::PageTurn{diagrams::speed_part_key, 3}});
  click(workspace, {.turn = diagrams::turn_to_light({{0, 3}}), .line = Place{0, 3}});
  EXPECT_EQ(player.step(), 0U);
  EXPECT_EQ(diagrams::lit_line(player.selection()).value().place.line, 3U);
  lockstep.join(player, other);
  EXPECT_EQ(other.selection().pages.at(diagrams::speed_part_key), 3U);
  player.forward();
  EXPECT_THAT(player.selection().pages, testing::ElementsAre(testing::Pair(diagrams::speed_part_key, 3U)));
}

TEST(SharedCard, FollowsWhicheverHalfChoseLast) {
  session::UiState ui;
  ui.main.card = "t4";
  ui.share_card();
  ui.compared.emplace();
  ui.share_card();
  EXPECT_EQ(ui.compared.value().card, "t4");
  ui.compared.value().card = "a100";
  ui.share_card();
  EXPECT_EQ(ui.main.card, "a100");
}

}  // namespace
}  // namespace warpwalk::tests
