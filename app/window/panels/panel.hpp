// What every panel is given for a frame.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "app/session/ui_state.hpp"
#include "app/window/panels/canvas.hpp"

namespace warpwalk::panels {

enum class Overlay : std::uint8_t { none, picker, second_picker, settings, keys, exporting, glossary, notes };

// A press of the mouse in a drawing.
struct Drag {
  Point start;
  float x = 0;  // How far the drawing has followed it.
  bool moved = false;
};

// Where the keyboard and the mouse act.
struct Focus {
  Overlay overlay = Overlay::none;
  std::size_t entry = 0;                // In the picker.
  std::optional<std::size_t> revealed;  // The entry that the picker last scrolled to.
  std::optional<Point> cursor;          // In the drawing that Tab has chosen.
  std::optional<Drag> drag;
  std::string remark;  // Why the last click did nothing. It stays until the next click or key.

  // For this frame's drawings.
  int zoom = 0;
  int pan = 0;
  std::optional<float> motion;

  bool browse = false;  // Asks for the dialog that opens a file.
};

struct PanelContext {
  Canvas& canvas;
  session::Workspace& workspace;  // The kernel that the panel is of.
  Focus& focus;
  session::Commands& commands;  // For that kernel.
  session::UiState& ui;
  session::UiCommands& desk_commands;
};

// For Canvas::set_prefix, in the panels of the second of two kernels.
constexpr const char* compared_prefix = "compared ";

// A Drawing that is laid out again only when what it shows has changed.
class CachedDrawing {
 public:
  // `variant` stands for anything else that the picture depends on.
  template <typename Draw>
  const Drawing& get(const PanelContext& context, diagrams::Size frame, std::size_t variant, Draw draw) {
    const session::Player& player = context.workspace.player;
    Key key{player.step(), frame, player.selection(), variant, context.canvas.theme().page, player.finding()};
    if (run_.lock() != player.run() || key != key_) {
      const findings::Findings findings = player.findings_to_draw();
      drawing_ = draw(diagrams::ViewInput{player.run()->replay, key.step, frame, key.selection,
                                          context.canvas.style(), findings});
      run_ = player.run();
      key_ = std::move(key);
    }
    return drawing_;
  }

 private:
  struct Key {
    std::uint32_t step = 0;
    diagrams::Size frame;
    diagrams::Selection selection;
    std::size_t variant = 0;
    Colour page;  // Stands for the theme.
    std::optional<std::size_t> finding;

    bool operator==(const Key&) const = default;
  };

  std::weak_ptr<const diagrams::LoadedRun> run_;
  Key key_;
  Drawing drawing_;
};

}  // namespace warpwalk::panels
