#include "visualizer/panels/player.hpp"

#include <algorithm>

namespace warpwalk {
namespace {

constexpr double seconds_a_step = 0.8;

}  // namespace

std::uint32_t Player::last_step() const {
  return static_cast<std::uint32_t>(run_->replay.steps().size() - 1);
}
std::uint32_t Player::launch() const { return run_->replay.steps().at(step_).launch; }
const LaunchConfig& Player::config() const { return run_->replay.launch(launch()).config; }

Player::Moment Player::moment() const {
  const std::vector<Step>& steps = run_->replay.steps();
  Moment moment{launch(), steps[step_].kind, steps[step_].place};
  for (std::uint32_t step = run_->replay.start_step(launch()); step < step_; ++step) {
    if (steps[step].kind == moment.kind && steps[step].place == moment.place) ++moment.visit;
  }
  return moment;
}

std::uint32_t Player::step_at(const Moment& moment) const {
  const Replay& replay = run_->replay;
  if (moment.launch >= replay.trace().launches.size()) return last_step();
  if (moment.kind == StepKind::end) return replay.end_step(moment.launch);
  std::uint32_t best = replay.start_step(moment.launch);
  std::uint32_t visits = 0;
  for (std::uint32_t step = best; step < replay.end_step(moment.launch) && visits <= moment.visit; ++step) {
    const Step& here = replay.steps()[step];
    const bool same = here.kind == moment.kind && here.place == moment.place;
    // If the line never runs now, the last one above it will do.
    if (same || (visits == 0 && moment.kind != StepKind::start && here.place < moment.place)) best = step;
    if (same) ++visits;
  }
  return best;
}

void Player::show(std::shared_ptr<const LoadedRun> run) {
  if (run_ && !wanted_) wanted_ = moment();
  run_ = std::move(run);
  step_ = run_ && wanted_ ? step_at(*wanted_) : 0;
  selection_.pages.clear();
  playing_ = playing_ && run_;
}

void Player::rewind() {
  run_.reset();
  step_ = 0;
  wanted_.reset();
  selection_ = {};
  playing_ = false;
}

void Player::move_to(std::uint32_t step) {
  if (step != step_) selection_.pages.clear();
  step_ = step;
  wanted_.reset();
}

void Player::seek(std::uint32_t step) {
  playing_ = false;
  move_to(std::min(step, last_step()));
}

void Player::forward() { seek(step_after(run_->replay, step_, pace)); }
void Player::back() { seek(step_before(run_->replay, step_, pace)); }

void Player::go_to_finding(std::size_t finding) {
  const Finding& found = run_->report.findings.at(finding);
  seek(found.step);
  if (!found.threads.empty()) selection_ = {found.threads[0].block, found.threads[0].thread};
  view = found.array.empty() ? ViewKind::threads : ViewKind::memory;
}

void Player::toggle_play() {
  playing_ = !playing_;
  due_.reset();
  if (playing_) move_to(step_ == last_step() ? 0 : step_after(run_->replay, step_, pace));
}

std::optional<double> Player::tick(double now) {
  if (playing_ && due_ && now >= *due_) {
    move_to(step_after(run_->replay, step_, pace));
    due_.reset();
  }
  playing_ = playing_ && step_ < last_step();
  if (!playing_) return std::nullopt;
  if (!due_) due_ = now + seconds_a_step;
  return *due_ - now;
}

Selection Player::selection() const {
  Selection selection = selection_;
  selection.block = std::min(selection.block, config().grid.count() - 1);
  if (selection.thread >= config().block.count()) selection.thread.reset();
  return selection;
}

void Player::select(const Selection& selection) {
  const Selection shown = this->selection();
  if (selection.block != shown.block || selection.thread != shown.thread) {
    selection_ = {selection.block, selection.thread};
  } else {
    selection_.pages = selection.pages;
  }
}

}  // namespace warpwalk
