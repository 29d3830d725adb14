// The bar along the bottom: the buttons that move through the run, and the scrubber.
#pragma once

#include "visualizer/panels/panel.hpp"

namespace warpwalk {

class Transport {
 public:
  void show(const PanelContext& context, Rect rect);

 private:
  void show_scrubber(const PanelContext& context, Rect rect);

  CachedDrawing scrubber_;
};

}  // namespace warpwalk
