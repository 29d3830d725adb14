// Has the runs and times of a lesson's page made. A recording serves until a live one comes.
#pragma once

#include "app/session/job_slot.hpp"
#include "lessons/engine/lesson/page_runs.hpp"

namespace warpwalk::session {

struct PlayOptions {
  devices::DeviceChoice device = devices::DeviceChoice::automatic;
  bool runs_host_code = false;  // In a batch: for a program's page that has no recording.
};

class PageRunner {
 public:
  enum class News : std::uint8_t { none, runs, timing };

  // For a learner.
  PageRunner(const FrontEnd& front_end, devices::DeviceChoice device);
  // For a batch, such as a check or the site. Times are always the recorded ones, and a recorded kernel runs
  // live only if the GPU is demanded.
  PageRunner(Session& session, PlayOptions options);

  // In a batch: opens the page and gives its runs. Throws InputError, at the lesson's line if nothing else is
  // at fault.
  lesson::PageRuns play(const lesson::LessonPage& page, const lesson::PageChoices& choices = {});

  // The page must last until the next call of this, or of close.
  void open(const lesson::LessonPage& page, const lesson::PageChoices& choices);
  void close();
  void forget();  // Its files may have changed.

  void run_programs();
  void stop_or_cancel();

  News collect();

  // As of the last news.
  [[nodiscard]] lesson::PageRuns runs() const;
  [[nodiscard]] std::vector<Diagnostic> errors() const;
  [[nodiscard]] bool shows_recording() const;

  // Of what the learner is waiting for. Its text is empty if there is nothing.
  [[nodiscard]] JobProgress progress() const;

  // The page's first run or its second, as the workspace would make it; and the job that estimates it.
  [[nodiscard]] std::optional<spec::Request> own_request(std::size_t side = 0) const;
  [[nodiscard]] std::optional<Job> estimate_job(std::size_t side) const;

 private:
  struct Side {
    Side(const FrontEnd& front_end, std::size_t capacity) : opening(front_end, capacity), live(front_end) {}

    const lesson::PageInput* showing = nullptr;
    JobSlot opening;
    JobSlot live;

    [[nodiscard]] bool is_program() const {
      return showing != nullptr && showing->kind == lesson::PageInput::Kind::program;
    }
    [[nodiscard]] const LoadedReply* result() const;
  };

  PageRunner(const FrontEnd& front_end, PlayOptions options, bool is_batch);

  void open_side(Side& side, const std::optional<lesson::PageInput>& showing);
  void time_page();
  [[nodiscard]] std::optional<spec::Request> live_of(const lesson::PageInput& showing) const;
  [[nodiscard]] Job job_for(spec::Request request) const;

  PlayOptions options_;
  bool is_batch_;
  const lesson::LessonPage* page_ = nullptr;
  lesson::PageChoices choices_;
  bool owes_news_ = false;
  std::shared_ptr<const results::Timing> recorded_;
  std::array<Side, 2> sides_;
  JobSlot timer_;
};

}  // namespace warpwalk::session
