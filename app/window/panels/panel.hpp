// What every panel is given for a frame.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "app/session/drawing_cache.hpp"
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

class CachedDrawing {
 public:
  template <typename Draw>
  const Drawing& get(const PanelContext& context, diagrams::Size frame, std::size_t variant, Draw draw) {
    cache_.update(context.workspace.player, context.canvas.style(), frame, variant, draw);
    return cache_.drawing();
  }

 private:
  session::DrawingCache cache_;
};

}  // namespace warpwalk::panels
