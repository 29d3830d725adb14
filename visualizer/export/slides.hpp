// The steps of a run as pictures that stand alone: a heading, the view, the source line and the caption.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "visualizer/export/export.hpp"

namespace warpwalk::exports {

// What a picture of these pixels is laid out in. A large picture gets larger type, not more detail.
Size layout_size(Size pixels);

Drawing side_by_side(Drawing left, Drawing right, const diagrams::Theme& theme);

// A file's contents, and a sentence on the steps that it leaves out.
struct Exported {
  std::string contents;
  std::string notice;
};

class Slides {
 public:
  // Both must outlive it.
  Slides(const diagrams::LoadedRun& run, const ExportRequest& request);

  [[nodiscard]] const diagrams::LoadedRun& run() const { return run_; }
  [[nodiscard]] const diagrams::Style& style() const { return style_; }
  [[nodiscard]] bool abandoned() const { return request_.abandoned(); }

  [[nodiscard]] std::string title() const;        // "block_dot.cu: tree".
  [[nodiscard]] std::string device_text() const;  // "Recorded on: ...".

  [[nodiscard]] std::string position(std::uint32_t step) const;  // "Step 3 of 19".

  // The request's, kept within the step's launch.
  [[nodiscard]] diagrams::Selection selection(std::uint32_t step) const;

  // For the other half of a picture, which must outlive this.
  void compare_with(const Slides& other, std::uint32_t step);

  // A page's buttons cannot turn to the parts of an estimate, so its frame grows to hold them.
  [[nodiscard]] Size page_frame(Size usual) const;

  // The view alone.
  [[nodiscard]] Drawing diagram(std::uint32_t step, Size frame) const;

  // `remark` is a few words for the heading.
  [[nodiscard]] Drawing slide(std::uint32_t step, Size size, const std::string& remark = "") const;

 private:
  void add_heading(Drawing& slide, diagrams::Rect room, std::uint32_t step, const std::string& remark) const;
  void add_source_line(Drawing& slide, diagrams::Rect room, std::uint32_t step) const;

  const diagrams::LoadedRun& run_;
  const ExportRequest& request_;
  diagrams::Style style_;
  std::shared_ptr<const replay::Forest> forest_;
  std::optional<diagrams::EstimateChoice> beside_;
};

// animation.cpp: a run as an animated GIF, in which values travel as each step is taken.
// From the first step to `last`. Of no use if it was abandoned.
Exported animation_file(const Slides& slides, std::uint32_t last, Size pixels);

// page.cpp: a run as one HTML file that needs nothing else. page.js says what it expects of the markup.
// `frame` is the diagram's size on a wide screen. Of no use if it was abandoned.
Exported page_file(const Slides& slides, std::uint32_t opening_step, Size frame);

}  // namespace warpwalk::exports
