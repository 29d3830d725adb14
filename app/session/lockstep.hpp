// Keeps two players together: each has stopped as often as the other, until the shorter run ends and waits.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "app/session/player.hpp"

namespace warpwalk::session {

class Lockstep {
 public:
  // Passes on to one player what has changed in the other since the last call: the position, view, pace,
  // thread and the part of the Speed view. Both must have a run. Returns whether anything had.
  bool join(Player& first, Player& second);

  // Takes both as they stand, so that neither moves until the other does.
  void accept(const Player& first, const Player& second);

  // Whether the second has more stops, so that only stepping it reaches them all.
  [[nodiscard]] bool second_leads() const { return sides_[1].stops.size() > sides_[0].stops.size(); }

 private:
  struct Side {
    std::weak_ptr<const diagrams::LoadedRun> run;
    std::vector<std::uint32_t> stops;
    std::uint32_t step = 0;
    ViewKind view = ViewKind::threads;
    replay::StepSize pace = replay::StepSize::line;
    std::uint64_t block = 0;
    std::optional<std::uint32_t> thread;
    std::map<std::string, std::uint64_t> pages;  // The lasting ones.
  };

  std::array<Side, 2> sides_;
};

}  // namespace warpwalk::session
