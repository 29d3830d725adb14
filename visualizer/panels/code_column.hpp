// The right column: the source, the variables and the timed run.
#pragma once

#include "visualizer/diagrams/source_listing.hpp"
#include "visualizer/panels/panel.hpp"

namespace warpwalk {

class CodeColumn {
 public:
  void show(const PanelContext& context, Rect rect);
  void show_source(const PanelContext& context, Rect rect);

 private:
  void update_listing(const PanelContext& context, float width);
  void show_variables(const PanelContext& context, Rect rect);

  Listing listing_;
  std::weak_ptr<const LoadedRun> listed_run_;
  std::uint32_t listed_file_ = 0;
  float listed_width_ = 0;
  std::uint32_t revealed_step_ = no_index;
  float revealed_height_ = 0;
  CachedDrawing source_;
  CachedDrawing variables_;
};

}  // namespace warpwalk
