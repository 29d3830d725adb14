// All the panels, in their places.
#pragma once

#include <array>

#include "app/session/lockstep.hpp"
#include "app/window/panels/code_column.hpp"
#include "app/window/panels/diagram_panel.hpp"
#include "app/window/panels/editing_panels.hpp"
#include "app/window/panels/export_dialog.hpp"
#include "app/window/panels/side_panel.hpp"

namespace warpwalk::panels {

// For Canvas::begin.
float screen_scale(const session::UiState& ui, diagrams::Size window, float density);

class Screen {
 public:
  // One frame, between Canvas::begin and Canvas::end.
  session::UiCommands show(Canvas& canvas, session::UiState& ui);

  void offer_kernels(const session::UiState& ui) { focus_ = {Overlay::picker, ui.main.entry}; }

 private:
  // The main kernel, the one that it is compared with or null, and whichever of them is stepped.
  struct Contexts {
    const PanelContext& main;
    const PanelContext* compared;
    const PanelContext& leader;
  };

  struct KernelPanels {
    DiagramPanel diagram;
    CodeColumn code;
  };

  bool take_text_keys(const PanelContext& main);
  void show_overlay(const PanelContext& main);
  void show_editing(const PanelContext& main, Rect room, bool alone);
  void show_desk(const Contexts& contexts, Rect room);
  void show_talk(const Contexts& contexts, Rect room);
  void show_pair(const Contexts& contexts, Rect room, bool diagram, bool source);
  void show_half(const PanelContext& context, KernelPanels& panels, Rect room, bool diagram, bool source);
  void show_talk_question(const PanelContext& context, Rect& column);
  void keep_together(Canvas& canvas, session::UiState& ui);

  Focus focus_;
  SidePanel side_;
  std::array<KernelPanels, 2> panels_;
  EditingPanels editing_;
  std::optional<ExportDialog> export_;
  CachedDrawing scrubber_;
  session::Lockstep lockstep_;
  float question_height_ = 0;
};

}  // namespace warpwalk::panels
