#include "visualizer/panels/zooming.hpp"

#include <algorithm>
#include <cmath>

namespace warpwalk {
namespace {

Extent kept_within(const ZoomArea& area, double first, double count) {
  return {std::clamp(first, 0.0, std::max(area.total - count, 0.0)), count};
}

}  // namespace

Extent zoomed(const ZoomArea& area, double factor, float x) {
  // A view rounds to whole things, which would undo a change of less than one.
  const double exact = area.shown.count / factor;
  const double whole = factor > 1 ? std::floor(exact) : std::ceil(exact);
  const double count = std::min(std::max(whole, area.least_count), area.total);
  const double part = std::clamp((x - area.rect.x) / area.rect.width, 0.0F, 1.0F);
  return kept_within(area, area.shown.first + (part * (area.shown.count - count)), count);
}

Extent zoomed_on_focus(const ZoomArea& area, double factor) {
  const Extent extent = zoomed(area, factor, area.rect.centre().x);
  return shows_focus(area) ? around_focus(area, extent.count) : extent;
}

bool shows_focus(const ZoomArea& area) {
  if (!area.focus) return false;
  const double along = static_cast<double>(*area.focus) - std::round(area.shown.first);
  return along >= 0 && along < area.shown.count;
}

Extent around_focus(const ZoomArea& area, double count) {
  return kept_within(area, static_cast<double>(area.focus.value_or(0)) - std::floor((count - 1) / 2), count);
}

Extent panned(const ZoomArea& area, Extent from, float distance) {
  return kept_within(area, from.first - (distance / area.rect.width * area.shown.count), from.count);
}

}  // namespace warpwalk
