// The right column: the source, the variables and the timed run.
#pragma once

#include "app/window/panels/panel.hpp"
#include "visualizer/diagrams/source_listing.hpp"

namespace warpwalk::panels {

class CodeColumn {
 public:
  void show(const PanelContext& context, Rect rect, bool with_timing = true);
  void show_source(const PanelContext& context, Rect rect);
  void show_variables(const PanelContext& context, Rect rect);

 private:
  void update_listing(const PanelContext& context, float width);
  void show_file_name(const PanelContext& context, Rect room);

  diagrams::Listing listing_;
  std::weak_ptr<const diagrams::LoadedRun> listed_run_;
  float listed_width_ = 0;
  std::pair<std::uint32_t, Place> followed_;  // The step, and the line to keep in sight.
  std::uint32_t file_ = 0;                    // That line's, until the user takes another.
  bool revealed_ = false;
  float revealed_height_ = 0;
  CachedDrawing source_;
  CachedDrawing variables_;
};

}  // namespace warpwalk::panels
