#include "app/session/estimate_controller.hpp"

#include <utility>

#include "kernels/launch/input.hpp"
#include "kernels/timing/estimate/card.hpp"
#include "kernels/timing/results/estimate_file.hpp"
#include "visualizer/diagrams/estimate_words.hpp"

namespace warpwalk::session {
namespace {

constexpr std::size_t most_tries = 8;

bool wants_estimate(const Workspace& workspace) {
  const ViewKind view = workspace.player.view;
  const bool stands_in = !workspace.timing && (view == ViewKind::timing || workspace.shows_timed_run);
  return workspace.player.run() && (diagrams::shows_estimate(view) || stands_in);
}

spec::Request apart_from_sliders(spec::Request request) {
  request.settings.clear();
  request.card.clear();
  return request;
}

std::optional<diagrams::EstimateChoice> choice_of(const Workspace* workspace) {
  if (workspace == nullptr || !workspace->player.run()) return std::nullopt;
  const Player& player = workspace->player;
  return choose_estimate(workspace->estimates, player.run()->replay, player.step(), player.selection());
}

}  // namespace

bool is_estimated_apart(const spec::Request& request, const Trace& trace) {
  return !trace.host && !launch::is_trace_file(request.input);
}

void EstimateController::start(Job job, const Trace& trace) {
  // While a slider moves, the last estimate stays: it names its own size.
  if (!job_ || trace.files != sources_ ||
      apart_from_sliders(job.request) != apart_from_sliders(job_->request))
    stop();
  const bool is_unmoved = job_ && job.describes_input && job.request.settings != job_->request.settings &&
                          estimates_.latest && diagrams::has_own_size(estimates_.latest->runs.at(0));
  if (is_unmoved) {
    job_->request.settings = job.request.settings;
    return;
  }
  ++estimates_.revision;
  if (is_estimated_apart(job.request, trace)) {
    job_ = std::move(job);
    sources_ = trace.files;
    is_owed_ = estimates_.busy = true;
    return;
  }
  try {
    accept(trace.estimate.empty() ? nullptr
                                  : std::make_shared<const results::Estimate>(
                                        results::decode_estimate(trace.estimate, job.request.input)));
    if (!estimates_.latest)
      estimates_.note = "This trace holds no estimate. Open its source for one, or use “warpwalk estimate”.";
  } catch (const InputError& error) {
    estimates_.note = error.what();
  }
}

void EstimateController::stop() {
  slot_.forget();
  job_.reset();
  is_owed_ = false;
  estimates_ = {.revision = estimates_.revision + 1};
}

void EstimateController::forget() {
  stop();
  history_.clear();
}

void EstimateController::accept(std::shared_ptr<const results::Estimate> estimate) {
  estimates_.latest = estimate;
  estimates_.tries.clear();
  if (!estimate) return;
  std::uint32_t last = 0;
  for (const diagrams::EarlierTry& earlier : history_) {
    if (earlier.estimate->card != estimate->card) continue;
    last = earlier.number;
    if (*earlier.estimate != *estimate) estimates_.tries.push_back(earlier);
  }
  const auto is_same = [&](const diagrams::EarlierTry& earlier) { return *earlier.estimate == *estimate; };
  if (std::ranges::none_of(history_, is_same)) history_.push_back({last + 1, std::move(estimate)});
  if (history_.size() > most_tries) history_.erase(history_.begin());
}

void EstimateController::list_cards() {
  if (!estimates_.cards.empty()) return;
  try {
    for (const estimate::Card& card : estimate::shipped_cards(files_))
      estimates_.cards.push_back(summary_of(card));
  } catch (const InputError&) {
    estimates_.cards.clear();  // Whoever asks for the damaged card is told.
  }
}

void EstimateController::collect(Workspace& workspace) {
  if (job_ && !workspace.card.empty() && job_->request.card != workspace.card) {
    job_->request.card = workspace.card;
    is_owed_ = estimates_.busy = true;
    ++estimates_.revision;
  }
  if (job_ && is_owed_ && (is_eager_ || wants_estimate(workspace))) {
    is_owed_ = false;
    slot_.submit(*job_);
  }
  if (const LoadedReply* reply = slot_.collect(); reply != nullptr && !slot_.busy() && !is_owed_) {
    accept(reply->estimate);
    list_cards();
    estimates_.busy = false;
    estimates_.note =
        reply->errors.empty() ? "" : "No estimate: " + reply->errors[0].message.text({FrontEndKind::window});
    ++estimates_.revision;
  }
  if (workspace.estimates.revision != estimates_.revision) workspace.estimates = estimates_;
}

diagrams::ViewSources view_sources(const Workspace& workspace, const replay::Forest* forest,
                                   const Workspace* other) {
  return {*workspace.player.run(), forest, workspace.timing ? &*workspace.timing : nullptr,
          &workspace.estimates, choice_of(other)};
}

std::size_t view_variant(const Workspace& workspace, const Workspace* other) {
  auto variant = static_cast<std::size_t>(workspace.player.view);
  const auto add = [&](std::size_t part) { variant = (variant * 1000003) + part; };
  add(workspace.timing ? 1 + static_cast<std::size_t>(workspace.timing->recorded) : 0);
  add(workspace.estimates.revision);
  if (const std::optional<diagrams::EstimateChoice> beside = choice_of(other); beside && other != nullptr) {
    add(other->estimates.revision);
    add(beside->run_index);
    add(beside->launch_index);
  }
  return variant;
}

}  // namespace warpwalk::session
