// The bar along the bottom: the buttons that move through the run, and the scrubber.
#pragma once

#include "visualizer/panels/panel.hpp"

namespace warpwalk {

// "Step 3 of 19".
std::string position_in_run(const Player& player);

class Transport {
 public:
  void show(const PanelContext& context, Rect rect);

 private:
  void show_scrubber(const PanelContext& context, Rect rect);

  CachedDrawing scrubber_;
};

}  // namespace warpwalk
