// All the panels, in their places.
#pragma once

#include "visualizer/panels/code_column.hpp"
#include "visualizer/panels/diagram_panel.hpp"
#include "visualizer/panels/side_panel.hpp"
#include "visualizer/panels/transport.hpp"

namespace warpwalk {

class Screen {
 public:
  // One frame, between Canvas::begin and Canvas::end.
  Commands show(Canvas& canvas, Workspace& workspace);

 private:
  Focus focus_;
  SidePanel side_;
  DiagramPanel diagram_;
  CodeColumn code_;
  Transport transport_;
};

}  // namespace warpwalk
