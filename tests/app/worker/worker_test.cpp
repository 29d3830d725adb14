// The client with the real worker. Deadlines here only keep a broken test from hanging.
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>

#include "app/session/job_json.hpp"
#include "app/worker/worker_client.hpp"
#include "kernels/system/locations.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr auto deadline = 120s;

template <typename Condition>
bool comes_true(Condition condition) {
  const auto end = std::chrono::steady_clock::now() + deadline;
  while (!condition() && std::chrono::steady_clock::now() < end) std::this_thread::sleep_for(5ms);
  return condition();
}

// The live child of any thread of `parent`, or 0.
pid_t child_of(pid_t parent) {
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::string status;
    std::getline(std::ifstream(entry.path() / "stat"), status);
    const std::size_t name_end = status.rfind(") ");
    if (name_end == std::string::npos || status[name_end + 2] == 'Z') continue;
    if (std::stoi(status.substr(name_end + 4)) == parent && status.find("(warpwalk)") != std::string::npos) {
      return std::stoi(status);
    }
  }
  return 0;
}

spec::Request dot_of(int n) {
  return {.input = "block_dot", .settings = {{"n", n}}, .device = devices::DeviceChoice::cpu};
}

class Worker : public testing::Test {
 protected:
  static std::filesystem::path program() {
    return system::running_program().parent_path().parent_path() / "warpwalk";
  }

  void start(const std::filesystem::path& path = program(), std::chrono::milliseconds patience = deadline) {
    const auto deliver = [this](session::Reply reply) {
      const std::scoped_lock lock(mutex);
      replies.push_back(std::move(reply));
      arrived.notify_all();
    };
    client.emplace(path, deliver, patience);
  }

  session::Reply reply_to(std::uint64_t ticket) {
    std::unique_lock lock(mutex);
    const bool came =
        arrived.wait_for(lock, deadline, [&] { return !replies.empty() && replies.back().ticket == ticket; });
    require(came, "the worker never answered");
    return replies.back();
  }

  session::Reply ask(const spec::Request& request, session::Task task = session::Task::trace) {
    return reply_to(client->submit({task, request, true}));
  }

  // Runs for hours.
  spec::Request endless() const {
    sources.write("spin.cu", "__global__ void spin(int* x) { while (true) ++*x; }");
    return {.input = sources.path() / "spin.cu",
            .launch = {.block = "1024", .arguments = {{"x", "[0]"}}},
            .device = devices::DeviceChoice::cpu,
            .step_limit = 1U << 30,
            .record_budget = 1U << 16};
  }

  ScratchFolder sources;
  ScratchFolder temporary;
  ScopedVariable tmpdir{"TMPDIR", temporary.path()};
  std::mutex mutex;
  std::condition_variable arrived;
  std::vector<session::Reply> replies;
  std::optional<worker::WorkerClient> client;
};

auto says(const char* phrase) {
  return testing::ResultOf([](const Diagnostic& diagnostic) { return diagnostic.message.text(); },
                           HasSubstr(phrase));
}

TEST_F(Worker, AnswersWithATraceAndADescription) {
  start();
  const session::Reply reply = ask(dot_of(20));
  ASSERT_TRUE(reply.trace);
  EXPECT_EQ(reply.trace->launches.at(0).config.grid, Dim3{3});
  EXPECT_EQ(reply.input.description.value().view, "tree");
  EXPECT_EQ(reply.input.values, (std::map<std::string, std::int64_t>{{"n", 20}, {"threads", 8}}));
  EXPECT_FALSE(client->busy());
}

TEST_F(Worker, OneProcessFollowsADraggedSlider) {
  start();
  ask(dot_of(1));
  const pid_t worker = child_of(getpid());
  ASSERT_NE(worker, 0);
  std::uint64_t last = 0;
  for (int n = 2; n <= 200; ++n) last = client->submit({session::Task::trace, dot_of(n)});
  EXPECT_EQ(reply_to(last).trace->arrays.at(0).length(), 200U);
  EXPECT_TRUE(std::ranges::is_sorted(replies, {}, &session::Reply::ticket));
  EXPECT_EQ(child_of(getpid()), worker);
}

TEST_F(Worker, SeesAnEditAndReportsItsErrors) {
  start();
  const spec::Request request{
      .input = sources.path() / "k.cu", .launch = {.block = "1"}, .device = devices::DeviceChoice::cpu};
  sources.write("k.cu", "__global__ void k() { int unused; }");
  EXPECT_THAT(ask(request).remarks.warnings, ElementsAre(says("unused")));
  sources.write("k.cu", "\n__global__ void k() { nothing(); }");
  const session::Reply reply = ask(request);
  EXPECT_THAT(reply.errors, ElementsAre(Field(&Diagnostic::line, 2)));
  EXPECT_EQ(reply.input.description.value().title, "k.cu");
  EXPECT_FALSE(reply.trace);
}

TEST_F(Worker, TimingWithoutAGpuOrARecordingSaysSo) {
  start();
  EXPECT_THAT(ask(endless(), session::Task::time).errors, ElementsAre(says("Timing needs an NVIDIA GPU")));
}

TEST_F(Worker, CancellingKillsItAndTheNextOrderStartsAnother) {
  start();
  client->submit({session::Task::trace, endless()});
  ASSERT_TRUE(comes_true([] { return child_of(getpid()) != 0; }));
  EXPECT_TRUE(client->busy());
  client->cancel();
  EXPECT_FALSE(client->busy());
  EXPECT_TRUE(comes_true([] { return child_of(getpid()) == 0; }));
  EXPECT_TRUE(ask(dot_of(4)).trace);
  EXPECT_EQ(replies.size(), 1U);
}

TEST_F(Worker, ASlowJobGivesWayToANewerOne) {
  start(program(), 10ms);
  client->submit({session::Task::trace, endless()});
  ASSERT_TRUE(comes_true([] { return child_of(getpid()) != 0; }));
  EXPECT_TRUE(ask(dot_of(4)).trace);
  EXPECT_EQ(replies.size(), 1U);
}

TEST_F(Worker, ItsDeathIsReportedAndSurvived) {
  start();
  const std::uint64_t ticket = client->submit({session::Task::trace, endless()});
  pid_t worker = 0;
  ASSERT_TRUE(comes_true([&] { return (worker = child_of(getpid())) != 0; }));
  kill(worker, SIGTERM);
  EXPECT_THAT(reply_to(ticket).errors, ElementsAre(says("was stopped by another program")));
  EXPECT_TRUE(ask(dot_of(4)).trace);
}

TEST_F(Worker, AMissingProgramIsAnError) {
  start(sources.path() / "absent");
  EXPECT_THAT(ask(dot_of(4)).errors, ElementsAre(says("cannot start")));
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

TEST_F(Worker, ASavedTraceIsReadWithNoProcess) {
  start(sources.path() / "absent");
  const session::Reply reply = ask({system::product_path("assets/traces/empty_kernel.wwt")});
  ASSERT_TRUE(reply.trace);
  EXPECT_EQ(reply.input.description.value().title, "empty_kernel.wwt");
}

TEST_F(Worker, SendsAnEstimateOfTheTimedRuns) {
  start();
  spec::Request request = dot_of(4);
  request.card = "t4";
  const session::Reply reply = ask(request, session::Task::estimate);
  ASSERT_TRUE(reply.estimate);
  EXPECT_EQ(reply.estimate->card.name, "t4");
  EXPECT_THAT(reply.estimate->runs.at(0).size, HasSubstr("n = 2^22"));
  EXPECT_FALSE(reply.estimate->runs[0].kernels.at(0).sass.empty());
}

TEST_F(Worker, LeavesNothingBehind) {
  start();
  ask(dot_of(4));
  EXPECT_FALSE(std::filesystem::is_empty(temporary.path()));
  client.reset();
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
  EXPECT_EQ(child_of(getpid()), 0);
}

TEST_F(Worker, EndsAndTidiesUpWhenItsClientIsKilled) {
  const spec::Request request = endless();
  const pid_t parent = fork();
  if (parent == 0) {
    start();
    client->submit({session::Task::trace, request});
    std::this_thread::sleep_for(deadline);
    _exit(0);
  }
  ASSERT_GT(parent, 0);
  pid_t worker = 0;
  EXPECT_TRUE(comes_true([&] { return (worker = child_of(parent)) != 0; }));
  kill(parent, SIGKILL);
  waitpid(parent, nullptr, 0);
  // An ended process has no program, even while nobody has collected its status.
  const std::filesystem::path its_program = "/proc/" + std::to_string(worker) + "/exe";
  std::error_code ignored;
  EXPECT_TRUE(comes_true([&] { return !std::filesystem::exists(its_program, ignored); }));
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

TEST(Messages, ARequestSurvivesTheTrip) {
  const spec::Request sent{"é.cu",
                           {{"n", 3}},
                           {"k<1>", "1,2", "3", "4", {{"x", "[1,\n2]"}}},
                           {"A=1"},
                           {"inc"},
                           devices::DeviceChoice::gpu,
                           devices::Schedule{devices::Schedule::Kind::seeded, ~std::uint64_t{0}},
                           5,
                           6,
                           "check"};
  const std::string line = encode(session::StartOptions{sent});
  const spec::Request received = session::decode_start_options(line).request;
  EXPECT_EQ(line.find('\n'), std::string::npos);
  EXPECT_EQ(received, sent);
  EXPECT_THROW(session::decode_start_options("block_dot"), InputError);
}

}  // namespace
}  // namespace warpwalk::tests
