// The left panel: the kernel's description and sliders, then its findings, output and notices.
#pragma once

#include "visualizer/panels/panel.hpp"

namespace warpwalk {

class SidePanel {
 public:
  void show(const PanelContext& context, Rect rect);

 private:
  float content_height_ = 0;
};

}  // namespace warpwalk
