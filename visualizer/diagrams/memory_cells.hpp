// How the Memory view draws one array's heading, its cells and its folded tiles, wherever they are put.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/memory_shown.hpp"
#include "visualizer/diagrams/zoom.hpp"

namespace warpwalk::diagrams {

constexpr float array_heading_height = 25;
constexpr float badge_room = 10;  // Above a cell that has a badge.

class ArrayCells : ViewPainter {
 public:
  ArrayCells(Drawing& drawing, const ViewInput& input, const ShownArray& shown);

  // So far, by element.
  [[nodiscard]] const std::map<std::int64_t, SkippedAccess>& skipped() const { return skipped_; }

  // Cuts the name off the left of `room`, so that pagers can take from the rest before add_description does.
  void add_name(Rect& room) const;
  void add_description(Rect room) const;

  // Each adds one hit. A cell that is too small for its value has only its colour.
  void add_slot(Rect rect, std::uint64_t slot, bool badged) const;
  void add_skipped(Rect rect, const SkippedAccess& skipped) const;
  void add_skipped_tag(Rect& room, const SkippedAccess& skipped) const;

  [[nodiscard]] std::string name(std::uint64_t slot) const;
  [[nodiscard]] Fold fold(const Patch& patch) const;
  [[nodiscard]] Hit describe(const Patch& patch) const;

 private:
  // What the selected block does to one cell in this step.
  struct Traffic {
    std::size_t writes = 0;
    std::optional<replay::Access> unexplained;  // A load of a value that the replay does not hold there.
    std::set<std::uint32_t> readers;
  };

  [[nodiscard]] const Traffic& traffic_at(std::uint64_t slot) const;
  [[nodiscard]] bool is_kept(std::uint64_t slot) const;
  [[nodiscard]] std::string description() const;
  [[nodiscard]] std::string tooltip_for(std::uint64_t slot, const replay::Cell& cell) const;
  [[nodiscard]] Hit skipped_hit(Rect rect, const SkippedAccess& skipped) const;
  void add_other_copies(Rect& room) const;

  const ShownArray& shown_;
  const Array& array_ = *shown_.array;
  std::uint64_t fields_ = array_.element.fields.size();
  const Launch& launch_ = input_.launch();
  std::map<std::int64_t, SkippedAccess> skipped_;
  std::map<std::int64_t, Traffic> traffic_;  // By offset.
};

// The first finding in another block's or thread's copy of the array, with that copy's owner.
std::optional<std::pair<findings::FindingKind, replay::ThreadId>> flag_in_other_copy(
    const ViewInput& input, const Array& array, const replay::ArrayId& id);

// What the looks of the cells mean.
void add_memory_legend(Drawing& drawing, const Style& style, Rect room);

}  // namespace warpwalk::diagrams
