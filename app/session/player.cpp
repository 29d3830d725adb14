#include "app/session/player.hpp"

#include <algorithm>
#include "app/session/zooming.hpp"

namespace warpwalk::session {
namespace {

constexpr double seconds_a_step = 0.8;
constexpr double moving_share = 0.7;  // Of a step. The rest is for reading the result.

}  // namespace

std::uint32_t Player::launch() const { return has_steps() ? run_->replay.steps().at(step_).launch : 0; }

const LaunchConfig& Player::config() const {
  static const LaunchConfig none;
  return has_steps() ? run_->replay.launch(launch()).config : none;
}

Player::Moment Player::moment() const {
  const std::vector<replay::Step>& steps = run_->replay.steps();
  Moment moment{launch(), steps[step_].kind, steps[step_].place};
  for (std::uint32_t step = run_->replay.start_step(launch()); step < step_; ++step) {
    if (steps[step].kind == moment.kind && steps[step].place == moment.place) ++moment.visit;
  }
  return moment;
}

std::uint32_t Player::step_at(const Moment& moment) const {
  const replay::Replay& replay = run_->replay;
  if (moment.launch >= replay.trace().launches.size()) return last_step();
  if (moment.kind == replay::StepKind::end) return replay.end_step(moment.launch);
  std::uint32_t best = replay.start_step(moment.launch);
  std::uint32_t visits = 0;
  for (std::uint32_t step = best; step < replay.end_step(moment.launch) && visits <= moment.visit; ++step) {
    const replay::Step& here = replay.steps()[step];
    const bool same = here.kind == moment.kind && here.place == moment.place;
    // If the line never runs now, the last one above it will do.
    if (same || (visits == 0 && moment.kind != replay::StepKind::start && here.place < moment.place))
      best = step;
    if (same) ++visits;
  }
  return best;
}

void Player::show(std::shared_ptr<const diagrams::LoadedRun> run) {
  if (has_steps() && !wanted_) wanted_ = moment();
  run_ = std::move(run);
  step_ = run_ && wanted_ ? step_at(*wanted_) : 0;
  selection_ = {selection_.block, selection_.thread};
  finding_.reset();
  playing_ = playing_ && run_;
}

void Player::rewind() {
  run_.reset();
  step_ = 0;
  wanted_.reset();
  selection_ = {};
  lasting_pages_.clear();
  finding_.reset();
  following_ = false;
  playing_ = false;
}

void Player::move_to(std::uint32_t step) {
  if (step != step_) selection_.pages.clear();
  if (step != step_ && following()) selection_.zooms.clear();
  step_ = step;
  selection_.pages.erase(diagrams::lit_line_key);
  selection_.call.reset();
  wanted_.reset();
}

void Player::seek(std::uint32_t step) {
  playing_ = false;
  move_to(std::min(step, last_step()));
}

void Player::place(std::uint32_t step, const diagrams::Selection& selection) {
  seek(step);
  selection_ = selection;
  keep_lasting_pages(selection);
}

void Player::keep_lasting_pages(const diagrams::Selection& selection) {
  for (const char* key : diagrams::lasting_keys) {
    if (const auto page = selection.pages.find(key); page != selection.pages.end())
      lasting_pages_[key] = page->second;
  }
}

bool Player::is_skipped(std::uint32_t step) const {
  const replay::Step& there = run_->replay.steps()[step];
  if (!following() || there.kind == replay::StepKind::start || there.kind == replay::StepKind::end)
    return false;
  const LaunchConfig& shape = run_->replay.launch(there.launch).config;
  const diagrams::Selection chosen = selection();
  if (chosen.block >= shape.grid.count() || *chosen.thread >= shape.block.count()) return true;
  const LaneMask lanes = run_->replay.lanes_in(step, chosen.block, *chosen.thread / warp_size);
  return ((lanes >> (*chosen.thread % warp_size)) & 1U) == 0;
}

std::uint32_t Player::neighbour(bool forwards) const {
  if (!has_steps()) return 0;
  const auto next = forwards ? replay::step_after : replay::step_before;
  std::uint32_t step = next(run_->replay, step_, pace);
  while (is_skipped(step)) step = next(run_->replay, step, pace);
  return step;
}

void Player::forward() { seek(neighbour(true)); }
void Player::back() { seek(neighbour(false)); }

bool Player::run_to(Place line) {
  const std::vector<replay::Step>& steps = run_->replay.steps();
  for (std::size_t ahead = 1; ahead <= steps.size(); ++ahead) {
    const auto step = static_cast<std::uint32_t>((step_ + ahead) % steps.size());
    if (steps[step].place != line || steps[step].kind == replay::StepKind::end || is_skipped(step)) continue;
    seek(step);
    return true;
  }
  return false;
}

void Player::go_to_finding(std::size_t finding) {
  const findings::Finding& found = run_->report.findings.at(finding);
  if (found.has_step()) seek(found.step);
  finding_ = finding;
  selection_ = {selection_.block};
  if (!found.has_step() || !found.calls.empty()) {
    go_to_call(found.calls.empty() ? run_->replay.trace().host.value().calls.size() : found.calls.front());
    view = ViewKind::timeline;
    return;
  }
  if (!found.cells.empty()) keep_in_sight(found.cells.front());
  if (!found.threads.empty()) {
    selection_.block = found.threads[0].block;
    selection_.thread = found.threads[0].thread;
  }
  view = found.array.empty() ? ViewKind::threads : ViewKind::memory;
  if (found.kind == findings::FindingKind::bank_conflict || found.kind == findings::FindingKind::uncoalesced)
    view = ViewKind::banks;
  if (found.kind == findings::FindingKind::divergence) view = ViewKind::warps;
}

void Player::go_to_call(std::uint32_t call) {
  playing_ = false;
  selection_.call = call;
  selection_.pages.clear();
}

void Player::next_finding() {
  const std::size_t count = run_->report.findings.size();
  if (count > 0) go_to_finding(finding_ ? (*finding_ + 1) % count : 0);
}

findings::Findings Player::findings_to_draw() const {
  const findings::Findings& all = run_->report.findings;
  findings::Findings drawn;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (all[k].severity() != findings::Severity::note || k == finding_) drawn.push_back(all[k]);
  }
  return drawn;
}

void Player::unmark() {
  finding_.reset();
  selection_.cell.reset();
  selection_.call.reset();
}

void Player::keep_in_sight(const replay::CellRef& cell) {
  selection_ = {.block = selection_.block, .thread = selection_.thread, .cell = cell};
  const Array* array = find_array(run_->replay.trace(), run_->replay.launch(launch()), cell.address);
  if (array == nullptr) return;
  if (array->space == Space::shared || array->space == Space::local) selection_.block = cell.owner.block;
  if (array->space == Space::local) selection_.thread = cell.owner.thread;
}

void Player::toggle_following() {
  following_ = !following();
  if (following_) selection_ = {selection().block, selection().thread.value_or(0)};
}

void Player::toggle_play() {
  playing_ = !playing_;
  goal_.reset();
  since_.reset();
  motion_.reset();
  if (playing_) move_to(step_ == last_step() ? 0 : neighbour(true));
}

void Player::play_to(std::uint32_t step) {
  pace = replay::StepSize::line;
  playing_ = false;
  toggle_play();
  goal_ = step;
}

std::optional<double> Player::tick(double now, double speed) {
  const double length = seconds_a_step / speed;
  if (playing_ && since_ && now >= *since_ + length) {
    playing_ = !goal_ || step_ < *goal_;
    if (playing_) move_to(neighbour(true));
    since_.reset();
  }
  playing_ = playing_ && step_ < last_step();
  if (!playing_) return std::nullopt;
  if (!since_) since_ = now;
  const double progress = (now - *since_) / (length * moving_share);
  motion_ = progress < 1 ? std::optional(static_cast<float>(progress)) : std::nullopt;
  return *since_ + length - now;
}

diagrams::Selection Player::selection() const {
  diagrams::Selection selection = selection_;
  selection.block = std::min(selection.block, config().grid.count() - 1);
  if (selection.thread >= config().block.count()) selection.thread.reset();
  for (const auto& [key, page] : lasting_pages_) selection.pages[key] = page;
  if (!diagrams::shows_estimate(view)) selection.pages.erase(diagrams::lit_line_key);
  if (!has_steps() && !selection.call) selection.call = run_->outline.host.first_trouble;
  return selection;
}

bool Player::pan_to_selection(std::span<const diagrams::ZoomArea> areas) {
  bool moved = false;
  for (const diagrams::ZoomArea& area : areas) {
    const auto zoom = selection_.zooms.find(area.key);
    if (zooms_to_check_.erase(area.key) == 0 || zoom == selection_.zooms.end()) continue;
    if (!area.focus || shows_focus(area)) continue;
    zoom->second = around_focus(area, zoom->second.count);
    moved = true;
  }
  return moved;
}

void Player::select(const diagrams::Selection& selection) {
  keep_lasting_pages(selection);
  const diagrams::Selection shown = this->selection();
  if (selection.block != shown.block || selection.thread != shown.thread) {
    selection_ = {.block = selection.block, .thread = selection.thread, .zooms = selection_.zooms};
    following_ = following_ && selection.thread;
    for (const auto& [key, extent] : selection_.zooms) zooms_to_check_.insert(key);
  } else {
    selection_.pages = selection.pages;
    selection_.zooms = selection.zooms;
  }
}

}  // namespace warpwalk::session
