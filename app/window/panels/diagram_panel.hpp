// The middle panel: the views and the step's caption.
#pragma once

#include "app/session/forest_cache.hpp"
#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

class DiagramPanel {
 public:
  // Any lower, and the caption shrinks; then the view scrolls above it.
  static float least_height(bool with_tabs, bool with_caption = true);

  void show(const PanelContext& context, Rect rect, bool with_tabs, bool with_caption = true);

 private:
  void show_view(const PanelContext& context, Rect rect);

  session::ForestCache forests_;
  CachedDrawing view_;
  CachedDrawing caption_;
};

}  // namespace warpwalk::panels
