#include "visualizer/diagrams/scrubber.hpp"

#include <algorithm>
#include <cmath>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/severity_colour.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float knob_radius = 10;
constexpr float track_y = 33;
constexpr float least_tick_gap = 7;

// The marks that lie far enough apart for a tick each. A launch wins over its neighbours.
std::vector<const replay::Mark*> thin_out(const Scrubber& scrubber, std::span<const replay::Mark> marks) {
  std::vector<const replay::Mark*> kept;
  for (const replay::Mark& mark : marks) {
    if (kept.empty() || scrubber.x_of(mark.step) - scrubber.x_of(kept.back()->step) >= least_tick_gap) {
      kept.push_back(&mark);
    } else if (mark.launch && !kept.back()->launch) {
      kept.back() = &mark;
    }
  }
  return kept;
}

}  // namespace

float Scrubber::x_of(std::uint32_t step) const {
  const double part = step_count > 1 ? step / (step_count - 1.0) : 0;
  return knob_radius + 1 + (static_cast<float>(part) * (width - (2 * (knob_radius + 1))));
}

std::uint32_t Scrubber::step_at(float x) const {
  const double part = std::clamp((x - knob_radius - 1) / (width - (2 * (knob_radius + 1))), 0.0F, 1.0F);
  return static_cast<std::uint32_t>(std::lround(part * (step_count - 1)));
}

Drawing draw_scrubber(const Style& style, const Scrubber& scrubber, std::uint32_t step,
                      std::span<const replay::Mark> marks, std::span<const Finding> findings) {
  const Theme& theme = style.theme;
  Drawing drawing{{scrubber.width, scrubber_height}};
  const float left = scrubber.x_of(0);
  drawing.add(Box{{left - 5, track_y - 5, scrubber.width - (2 * left) + 10, 10}, theme.border, {}, 5});
  drawing.add(Box{{left - 5, track_y - 5, scrubber.x_of(step) - left + 10, 10}, theme.accent, {}, 5});

  const std::vector<const replay::Mark*> ticks = thin_out(scrubber, marks);
  std::vector<Rect> labels;
  for (const bool launches : {true, false}) {
    const Font font = launches ? Font{Face::bold, 13} : font::note;
    for (const replay::Mark* mark : ticks) {
      if (mark->launch != launches) continue;
      const float x = scrubber.x_of(mark->step);
      const float width = std::min(style.fonts.width(mark->label, font), 150.0F);
      const Rect rect{std::min(x, scrubber.width - width), 0, width, 18};
      const bool labelled =
          std::ranges::none_of(labels, [&](const Rect& other) { return other.inset(-8, 0).overlaps(rect); });
      drawing.add(Line{{x, labelled ? 19 : track_y - 7},
                       {x, track_y + (labelled ? 12.0F : 7.0F)},
                       {launches ? theme.text : theme.faint, launches ? 1.5F : 1}});
      if (!labelled) continue;
      labels.push_back(rect);
      add_label(drawing, style, rect, mark->label, font, launches ? theme.text : theme.muted);
    }
  }
  // The gravest come first, and belong in front.
  for (std::size_t k = findings.size(); k-- > 0;) {
    const Finding& finding = findings[k];
    if (!finding.has_step()) continue;
    const float x = scrubber.x_of(finding.step);
    const Colour colour = severity_colour(theme, finding.severity());
    if (finding.severity() == findings::Severity::note) {
      drawing.add(Circle{{x, scrubber_height - 4}, 3.5F, colour});
    } else {
      drawing.add(Triangle{{x, track_y + 9}, {x + 7, scrubber_height}, {x - 7, scrubber_height}, colour});
    }
    drawing.hits.push_back({.rect = {x - 8, track_y + 7, 16, scrubber_height - track_y - 7},
                            .tooltip = std::string(to_string(finding.kind)) + ": " + finding.message(),
                            .line = finding.places.front(),
                            .step = finding.step,
                            .finding = finding.kind});
  }
  drawing.add(Circle{{scrubber.x_of(step), track_y}, knob_radius - 1, theme.panel, {theme.accent, 2.5F}});
  return drawing;
}

}  // namespace warpwalk::diagrams
