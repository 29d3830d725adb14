// The middle panel: the views and the step's caption.
#pragma once

#include "visualizer/panels/forest_cache.hpp"
#include "visualizer/panels/panel.hpp"

namespace warpwalk {

class DiagramPanel {
 public:
  void show(const PanelContext& context, Rect rect);

 private:
  void show_view(const PanelContext& context, Rect rect);

  ForestCache forests_;
  CachedDrawing view_;
  CachedDrawing caption_;
};

}  // namespace warpwalk
