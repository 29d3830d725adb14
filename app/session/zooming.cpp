#include "app/session/zooming.hpp"

#include <algorithm>
#include <cmath>

namespace warpwalk::session {
namespace {

diagrams::Extent kept_within(const diagrams::ZoomArea& area, double first, double count) {
  return {std::clamp(first, 0.0, std::max(area.total - count, 0.0)), count};
}

}  // namespace

diagrams::Extent zoomed(const diagrams::ZoomArea& area, double factor, float x) {
  // A view rounds to whole things, which would undo a change of less than one.
  const double exact = area.shown.count / factor;
  const double whole = factor > 1 ? std::floor(exact) : std::ceil(exact);
  const double count = std::min(std::max(whole, area.least_count), area.total);
  const double part = std::clamp((x - area.rect.x) / area.rect.width, 0.0F, 1.0F);
  return kept_within(area, area.shown.first + (part * (area.shown.count - count)), count);
}

diagrams::Extent zoomed_on_focus(const diagrams::ZoomArea& area, double factor) {
  const diagrams::Extent extent = zoomed(area, factor, area.rect.centre().x);
  return shows_focus(area) ? around_focus(area, extent.count) : extent;
}

bool shows_focus(const diagrams::ZoomArea& area) {
  if (!area.focus) return false;
  const double along = static_cast<double>(*area.focus) - std::round(area.shown.first);
  return along >= 0 && along < area.shown.count;
}

diagrams::Extent around_focus(const diagrams::ZoomArea& area, double count) {
  return kept_within(area, static_cast<double>(area.focus.value_or(0)) - std::floor((count - 1) / 2), count);
}

diagrams::Extent panned(const diagrams::ZoomArea& area, diagrams::Extent from, float distance) {
  return kept_within(area, from.first - (distance / area.rect.width * area.shown.count), from.count);
}

}  // namespace warpwalk::session
