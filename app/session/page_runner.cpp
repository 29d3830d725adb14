#include "app/session/page_runner.hpp"

#include <utility>

#include "messages/lessons.hpp"

namespace warpwalk::session {

// A batch moves each page's sliders through the same values.
constexpr std::size_t runs_kept_in_a_batch = 32;

PageRunner::PageRunner(const FrontEnd& front_end, PlayOptions options, bool is_batch)
    : options_(options),
      is_batch_(is_batch),
      sides_{Side(front_end, is_batch ? runs_kept_in_a_batch : 1),
             Side(front_end, is_batch ? runs_kept_in_a_batch : 1)},
      timer_(front_end) {}

PageRunner::PageRunner(const FrontEnd& front_end, devices::DeviceChoice device)
    : PageRunner(front_end, {device}, false) {}

PageRunner::PageRunner(Session& session, PlayOptions options)
    : PageRunner(in_this_thread(session), options, true) {}

lesson::PageRuns PageRunner::play(const lesson::LessonPage& page, const lesson::PageChoices& choices) {
  close();
  open(page, choices);
  collect();
  for (const Side& side : sides_) {
    if (side.showing == nullptr) continue;
    side.showing->input.blame([&] {
      if (side.result() == nullptr) throw InputError(msg::page_runs_host_code());
      if (!side.result()->run) throw InputError(side.result()->errors);
    });
  }
  return runs();
}

// A kernel's live run fails without a GPU, which is no news. A program's was asked for.
const LoadedReply* PageRunner::Side::result() const {
  const LoadedReply* own = live.result();
  return own != nullptr && (own->run || is_program()) ? own : opening.result();
}

Job PageRunner::job_for(spec::Request request) const {
  if (request.device == devices::DeviceChoice::automatic && !request.schedule)
    request.device = options_.device;
  request.counting = spec::Counting::as_written;  // Lessons teach that, and a browser has no other build.
  return {Task::trace, std::move(request)};
}

// Host code never runs twice, so a program is estimated as it runs.
std::optional<spec::Request> PageRunner::live_of(const lesson::PageInput& showing) const {
  std::optional<spec::Request> request = live_request(showing);
  if (request && showing.kind == lesson::PageInput::Kind::program && diagrams::shows_estimate(page_->view))
    request->estimating = spec::Estimating::also;
  return request;
}

void PageRunner::open_side(Side& side, const std::optional<lesson::PageInput>& showing) {
  side.showing = showing ? &*showing : nullptr;
  std::optional<spec::Request> opening = showing ? opening_request(*showing, choices_) : std::nullopt;
  std::optional<spec::Request> live = showing ? live_of(*showing) : std::nullopt;
  if (is_batch_ && live) {
    if (opening ? showing->recipe && options_.device == devices::DeviceChoice::gpu : options_.runs_host_code)
      opening = live;
    live.reset();
  }
  opening ? side.opening.ask(job_for(*opening)) : side.opening.cancel();
  if (live && side.is_program()) {
    side.live.recall(job_for(*live));
  } else if (live && options_.device != devices::DeviceChoice::cpu) {
    side.live.ask(job_for(*live));
  } else {
    side.live.cancel();
  }
}

void PageRunner::open(const lesson::LessonPage& page, const lesson::PageChoices& choices) {
  choices_ = choices;
  owes_news_ = true;
  if (std::exchange(page_, &page) != &page) {
    timer_.cancel();
    const std::optional<results::Timing> timing =
        page.run && needs_timing(page) ? recorded_timing(*page.run) : std::nullopt;
    recorded_ = timing ? std::make_shared<const results::Timing>(*timing) : nullptr;
  }
  open_side(sides_[0], page.run);
  open_side(sides_[1], page.beside);
}

void PageRunner::close() {
  page_ = nullptr;
  owes_news_ = false;
  timer_.cancel();
  for (Side& side : sides_) open_side(side, std::nullopt);
}

void PageRunner::forget() {
  close();
  timer_.forget();
  for (Side& side : sides_) {
    side.opening.forget();
    side.live.forget();
  }
}

void PageRunner::run_programs() {
  for (Side& side : sides_) {
    const std::optional<spec::Request> request = side.is_program() ? live_of(*side.showing) : std::nullopt;
    if (!request) continue;
    side.live.forget();
    side.live.ask(job_for(*request));
  }
}

void PageRunner::stop_or_cancel() {
  const bool keeps = progress().can_stop;
  for (Side& side : sides_) {
    if (side.opening.busy()) side.opening.cancel();
    if (side.live.busy()) keeps ? side.live.stop() : side.live.cancel();
  }
}

// Only once the runs are over, which would disturb the times.
void PageRunner::time_page() {
  const lesson::PageRuns made = runs();
  if (is_batch_ || options_.device == devices::DeviceChoice::cpu || !made.run || !page_->run ||
      !needs_timing(*page_))
    return;
  const lesson::PageInput& showing = *page_->run;
  if (!showing.recipe || findings::has_error(made.run->report.findings)) return;
  timer_.ask({.task = Task::time_on_gpu,
              .request = {.input = showing.input.text, .device = options_.device},
              .charts = charts_of(*page_)});
}

PageRunner::News PageRunner::collect() {
  for (Side& side : sides_) {
    owes_news_ |= side.opening.collect() != nullptr;
    owes_news_ |= side.live.collect() != nullptr && side.result() == side.live.result();
  }
  const bool timed = timer_.collect() != nullptr && timer_.result()->timing;
  if (page_ == nullptr || !progress().text.empty()) return News::none;
  if (!std::exchange(owes_news_, false)) return timed ? News::timing : News::none;
  time_page();
  return News::runs;
}

lesson::PageRuns PageRunner::runs() const {
  const auto run_of = [](const Side& side) {
    return side.result() != nullptr ? side.result()->run : nullptr;
  };
  lesson::PageRuns runs{run_of(sides_[0]), run_of(sides_[1]), recorded_, choices_};
  if (const LoadedReply* timed = timer_.result(); timed != nullptr && timed->timing)
    runs.timing = std::make_shared<const results::Timing>(*timed->timing);
  // One alone is not what the page is about.
  if (sides_[1].showing != nullptr && (!runs.run || !runs.beside)) runs.run = runs.beside = nullptr;
  return runs;
}

std::vector<Diagnostic> PageRunner::errors() const {
  for (const Side& side : sides_) {
    if (const LoadedReply* result = side.result(); result != nullptr && !result->run) return result->errors;
  }
  return {};
}

bool PageRunner::shows_recording() const {
  const Side& side = sides_[0];
  return side.showing != nullptr && !side.showing->recorded.text.empty() &&
         side.result() == side.opening.result();
}

JobProgress PageRunner::progress() const {
  for (const Side& side : sides_) {
    if (side.is_program() && side.live.busy())
      return side.live.progress().value_or(JobProgress{"Building and running the program…"});
    if (side.opening.busy())
      return {side.showing->recorded.text.empty() ? "Compiling and running…" : "Reading the recording…"};
  }
  return {};
}

std::optional<Job> PageRunner::estimate_job(std::size_t side) const {
  std::optional<spec::Request> request = own_request(side);
  if (!request) return std::nullopt;
  return Job{Task::estimate, estimated_request(*page_, *sides_.at(side).showing, std::move(*request))};
}

std::optional<spec::Request> PageRunner::own_request(std::size_t side) const {
  const lesson::PageInput* showing = sides_.at(side).showing;
  if (showing == nullptr) return std::nullopt;
  std::optional<spec::Request> request = live_request(*showing);
  if (request) request->device = devices::DeviceChoice::automatic;
  if (!request) request = opening_request(*showing, choices_);
  return request ? std::optional(job_for(*request).request) : std::nullopt;
}

}  // namespace warpwalk::session
