// The session on a platform that has no disk, no GPU and no services, as in a browser.
#include "app/session/session.hpp"

#include <gmock/gmock.h>

#include "app/session/course_controller.hpp"
#include "app/session/job_json.hpp"
#include "kernels/compiler/source/compile.hpp"
#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/trace/trace_file.hpp"

namespace warpwalk::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FilesInMemory final : public Files {
 public:
  [[nodiscard]] Kind kind(const Path& path) const override {
    return texts.contains(absolute(path)) ? Kind::file : Kind::none;
  }
  [[nodiscard]] std::string bytes(const Path& path, FileLimit /*limit*/) const override {
    if (!has(path)) throw InputError(path.string(), 0, Message("there is no such file"));
    return texts.at(absolute(path));
  }
  [[nodiscard]] std::vector<Path> list(const Path& /*folder*/) const override { return {}; }

  std::map<Path, std::string> texts{
      {"lessons/course/course.json", R"({"parts": []})"},
      {"own/x.csv", "4\n5\n6\n7\n"},
      {"own/k.cu", "__global__ void twice(int* x) { x[threadIdx.x] *= 2; }"},
      {"own/starter.cu", "__global__ void twice(int* x) {}"},
      {"own/k.json", R"({"source": "k.cu", "buffers": {"x": "@x.csv"}, "launches": [{"block": 4}]})"},
      {"own/twice.json",
       R"({"title": "Twice", "task": "Double x.", "starter": "starter.cu", "solution": "k.cu",
          "launch": "k.json", "results": ["x"], "runs": [{}]})"},
      {"own/lesson.json", R"({"title": "Doubling", "pages": [
          {"title": "Guess", "input": "k.json", "predict": {"ask": "What is x[1]?", "answer": "x[1]", "then": "end", "why": "So."}},
          {"title": "Write", "exercise": "twice.json"}]})"}};
};

class BarePlatform final : public launch::Platform {
 public:
  [[nodiscard]] const Files& files() const override { return memory; }
  [[nodiscard]] compiler::Compiled compile(const compiler::CompileRequest& request) const override {
    return source::compile(request);
  }
  [[nodiscard]] std::unique_ptr<devices::Device> open_device(DeviceKind kind) const override {
    if (kind == DeviceKind::gpu) throw InputError(Message("there is no GPU"));
    return cpu::open_cpu_device();
  }

  FilesInMemory memory;
};

class StorageInMemory final : public progress::ProgressStorage {
 public:
  explicit StorageInMemory(std::optional<std::string>& text) : text_(text) {}

  void while_locked(const std::function<void()>& work) override { work(); }
  [[nodiscard]] std::string name() const override { return "memory"; }
  std::optional<std::string> read() override { return text_; }
  void write(const std::string& text) override { text_ = text; }
  std::string set_aside() override { return text_.reset(), "nowhere"; }

 private:
  std::optional<std::string>& text_;
};

class BareSession : public testing::Test {
 protected:
  static std::string error_of(const session::JobResult& result) { return result.errors.at(0).message.text(); }

  BarePlatform platform;
  session::Session session{{platform}};
};

TEST_F(BareSession, RunsALaunchFileWithItsData) {
  const session::JobResult result = session.run({session::Task::trace, {"own/k.json"}});
  ASSERT_TRUE(result.trace) << error_of(result);
  EXPECT_EQ(read_bits(contents_after(*result.trace, 0, 1).bytes, 12, 4), 14U);
  EXPECT_THAT(result.remarks.notices, ElementsAre(testing::_));

  platform.memory.texts["run.wwt"] = encode_trace(*result.trace);
  EXPECT_EQ(encode_trace(*session.run({session::Task::trace, {"run.wwt"}}).trace),
            platform.memory.texts["run.wwt"]);
}

TEST_F(BareSession, CompletesALaunchOnlyForAForm) {
  EXPECT_FALSE(session.run({session::Task::trace, {"own/k.cu"}}).trace);
  const session::JobResult result = session.run({session::Task::trace, {"own/k.cu"}, true});
  EXPECT_TRUE(result.trace);
  EXPECT_THAT(result.input.outline.launch.arguments, ElementsAre(spec::LaunchArgument{"x", "random(16)"}));
}

TEST_F(BareSession, SaysWhatItCannotDo) {
  EXPECT_THAT(error_of(session.run({session::Task::time, {"own/k.json"}})), HasSubstr("needs"));
  EXPECT_THAT(
      error_of(session.run({session::Task::trace, {.input = "p.cu", .source_text = "int main() {}"}})),
      HasSubstr("a whole program needs warpwalk installed"));
}

TEST_F(BareSession, AFailingRunComesWithItsReportEvenAsJson) {
  const session::JobResult result =
      session.run({session::Task::grade,
                   {.input = "own/twice.json",
                    .source_text = "__global__ void twice(int* x) { x[threadIdx.x + 1] = 0; }"}});
  ASSERT_TRUE(result.report) << error_of(result);
  const session::JobResult sent = session::decode_result(encode(result));
  const findings::Report& report = sent.report.value();
  EXPECT_EQ(report.findings, result.report->findings);
  EXPECT_TRUE(diagrams::load_run(result.trace, 0, [] { return false; }, report)->report.flow);
  EXPECT_EQ(report.costs, result.report->costs);
  EXPECT_EQ(report.findings.at(sent.verdict.value().reasons.at(0).finding.value()).kind,
            findings::FindingKind::out_of_bounds);
}

TEST_F(BareSession, CarriesALearnerThroughALesson) {
  const session::FrontEnd front_end = in_this_thread(session);
  std::optional<std::string> stored;
  session::LearnerState learner;
  session::CourseController course(learner, front_end, devices::DeviceChoice::automatic,
                                   std::make_unique<StorageInMemory>(stored));
  course.open("own/lesson.json");
  ASSERT_TRUE(learner.place) << to_string(learner.ui.main.errors.at(0).diagnostic);
  course.collect();
  ASSERT_TRUE(learner.is_asking());
  EXPECT_FALSE(learner.ui.main.player.run());

  learner.predicting.guess.number = 10;
  course.apply({{session::CourseAction::check}});
  EXPECT_TRUE(learner.predicting.judgement.value().right);
  EXPECT_TRUE(learner.ui.main.player.run());

  course.go(progress::PagePlace{0, 1});
  for (const bool is_solved : {false, true}) {
    if (is_solved) learner.attempt.value().text.load(platform.memory.texts["own/k.cu"]);
    course.apply({{session::CourseAction::grade}});
    course.collect();
    EXPECT_EQ(learner.attempt.value().verdict.value().passed(), is_solved);
  }
  EXPECT_EQ(pages_done(learner.lesson(),
                       std::get<progress::CourseProgress>(progress::decode_course_progress(stored.value()))),
            2U);
}

}  // namespace
}  // namespace warpwalk::tests
