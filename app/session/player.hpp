// Where the user is in a run, and how they move through it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string_view>

#include "visualizer/diagrams/views.hpp"

namespace warpwalk::session {

// By Pace.
constexpr std::array<std::string_view, 3> pace_names{"line", "barrier", "launch"};

class Player {
 public:
  // Null while there is nothing to show. Only `show` and `rewind` may be called then.
  [[nodiscard]] const std::shared_ptr<const diagrams::LoadedRun>& run() const { return run_; }

  // Goes to the moment of the new run that is most like the current one: the same visit to the same line.
  void show(std::shared_ptr<const diagrams::LoadedRun> run);

  // Drops the run and the position, for another kernel.
  void rewind();

  [[nodiscard]] std::uint32_t step() const { return step_; }
  // False too for a program with no launch, which stays at step 0 and always has a call selected.
  [[nodiscard]] bool has_steps() const { return run_ && !run_->replay.steps().empty(); }
  [[nodiscard]] std::uint32_t last_step() const { return run_->last_step(); }
  [[nodiscard]] std::uint32_t launch() const;
  [[nodiscard]] const LaunchConfig& config() const;

  // Each of these stops playing.
  void seek(std::uint32_t step);
  void place(std::uint32_t step, const diagrams::Selection& selection);
  void forward();
  void back();
  void go_to_finding(std::size_t finding);
  void next_finding();
  void go_to_call(std::uint32_t call);  // It stays selected until the step moves.
  // To its next visit, or else its first. Returns false, and stays, if it has none.
  bool run_to(Place line);

  // The finding that was last gone to, which stays marked.
  [[nodiscard]] std::optional<std::size_t> finding() const { return finding_; }
  // That one, and the errors and warnings. Other notes would clutter a correct kernel.
  [[nodiscard]] findings::Findings findings_to_draw() const;
  void unmark();
  void keep_in_sight(const replay::CellRef& cell);

  // Stepping skips the lines that the selected thread takes no part in.
  [[nodiscard]] bool following() const { return following_ && selection().thread; }
  void toggle_following();

  [[nodiscard]] bool playing() const { return playing_; }
  void toggle_play();
  void play_to(std::uint32_t step);  // By line.

  // Moves on if it is time to. Returns how long until the next move, if playing. In seconds.
  std::optional<double> tick(double now, double speed = 1);

  // How far the step's values have travelled, from 0 to 1, as of the last tick. None while they are at rest.
  [[nodiscard]] std::optional<float> motion() const { return playing_ ? motion_ : std::nullopt; }

  // Within the current launch. The user's choice comes back in a later launch that is large enough for it.
  [[nodiscard]] diagrams::Selection selection() const;
  void select(const diagrams::Selection& selection);
  [[nodiscard]] std::uint64_t chosen_block() const { return selection_.block; }

  void unzoom() { selection_.zooms.clear(); }
  // Pans each zoom that a newly selected block or thread lies outside. Returns whether any moved.
  bool pan_to_selection(std::span<const diagrams::ZoomArea> areas);

  void next_pace() {
    pace = static_cast<replay::StepSize>((static_cast<std::size_t>(pace) + 1) % pace_names.size());
  }

  replay::StepSize pace = replay::StepSize::line;
  ViewKind view = ViewKind::threads;

 private:
  struct Moment {
    std::uint32_t launch = 0;
    replay::StepKind kind = replay::StepKind::start;
    Place place;
    std::uint32_t visit = 0;
  };

  [[nodiscard]] Moment moment() const;
  [[nodiscard]] std::uint32_t step_at(const Moment& moment) const;
  [[nodiscard]] bool is_skipped(std::uint32_t step) const;
  [[nodiscard]] std::uint32_t neighbour(bool forwards) const;
  void move_to(std::uint32_t step);
  void keep_lasting_pages(const diagrams::Selection& selection);

  std::shared_ptr<const diagrams::LoadedRun> run_;
  std::uint32_t step_ = 0;
  // Kept from the user's last move, so that dragging a slider through a short run does not lose the place.
  std::optional<Moment> wanted_;
  diagrams::Selection selection_;
  std::map<std::string, std::uint64_t> lasting_pages_;  // See diagrams::lasting_keys.
  std::set<std::string> zooms_to_check_;  // They have not been drawn since the selection changed.
  bool playing_ = false;
  bool following_ = false;
  std::optional<std::size_t> finding_;
  std::optional<double> since_;        // When the step began to play.
  std::optional<std::uint32_t> goal_;  // The last step to play.
  std::optional<float> motion_;
};

}  // namespace warpwalk::session
