// A Drawing that is laid out again only when what it shows has changed.
#pragma once

#include <memory>
#include <optional>

#include "app/session/player.hpp"

namespace warpwalk::session {

class DrawingCache {
 public:
  // `variant` stands for anything else that the picture depends on. Returns whether it was laid out.
  template <typename Draw>
  bool update(const Player& player, const diagrams::Style& style, diagrams::Size frame, std::size_t variant,
              const Draw& draw) {
    Key key{player.step(), frame, player.selection(), variant, style.theme.page, player.finding()};
    if (run_.lock() == player.run() && key == key_) return false;
    const findings::Findings findings = player.findings_to_draw();
    drawing_ =
        draw(diagrams::ViewInput{player.run()->replay, key.step, frame, key.selection, style, findings});
    run_ = player.run();
    key_ = std::move(key);
    return true;
  }

  [[nodiscard]] bool is_of(const Player& player) const { return run_.lock() == player.run(); }
  [[nodiscard]] const diagrams::Drawing& drawing() const { return drawing_; }

 private:
  struct Key {
    std::uint32_t step = 0;
    diagrams::Size frame;
    diagrams::Selection selection;
    std::size_t variant = 0;
    diagrams::Colour page;  // Stands for the theme.
    std::optional<std::size_t> finding;

    bool operator==(const Key&) const = default;
  };

  std::weak_ptr<const diagrams::LoadedRun> run_;
  Key key_;
  diagrams::Drawing drawing_;
};

}  // namespace warpwalk::session
