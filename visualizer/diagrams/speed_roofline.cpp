// The roofline. A kernel with no FLOPs is held against the bandwidth that a launch of its size can reach.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "visualizer/diagrams/speed_parts.hpp"

namespace warpwalk::diagrams {
namespace {

// Of logarithms, between whole powers of ten.
struct DecadeAxis {
  double low = 1e9;
  double high = -1e9;

  void cover(double value) {
    low = std::min(low, std::floor(std::log10(value) - 0.05));
    high = std::max(high, std::ceil(std::log10(value) + 0.05));
  }
  [[nodiscard]] float share(double value) const {
    return static_cast<float>((std::log10(value) - low) / (high - low));
  }
};

struct RoofPoint {
  std::string name;
  std::string tooltip;
  double x = 0;
  double y = 0;
  bool is_own = false;
};

// "0.01", "100", "10k".
std::string decade_text(int power) {
  if (power < -2) return fmt::format("1e{}", power);
  if (power < 0) return power == -1 ? "0.1" : "0.01";
  constexpr std::array<const char*, 5> prefixes{"", "k", "M", "G", "T"};
  if (power >= 15) return fmt::format("1e{}", power);
  return "1" + std::string(static_cast<std::size_t>(power % 3), '0') +
         prefixes.at(static_cast<std::size_t>(power / 3));
}

class RooflinePainter : ViewPainter {
 public:
  RooflinePainter(Drawing& drawing, const SpeedInput& speed)
      : ViewPainter(drawing, speed.view), speed_(speed) {}

  void paint(Rect room) {
    const Rect beside_title = add_part_heading(
        drawing_, speed_, room, has_flops_ ? "Roofline" : "Bandwidth",
        has_flops_
            ? "No kernel gets above the line\nIts slope is device memory's bandwidth, and its flat part "
              "the arithmetic's peak"
            : "This kernel has no FLOPs, so it has no roofline\nThe slope is what starting a launch "
              "allows, and the flat part device memory's bandwidth");
    gather_points();
    if (points_.empty() || !points_.front().is_own || !(slope_ > 0 && peak_ > 0)) {
      add_paragraph(drawing_, style_, room, "This launch does no FLOPs and moves no bytes of device memory.",
                    speed_.label_font(), theme_.muted);
      return;
    }
    const char* unit = is_fp64_ ? "FP64 GFLOP/s" : "GFLOP/s";
    label(beside_title, has_flops_ ? unit : "GB/s (it has no FLOPs)", small_, theme_.muted);
    label(room.cut_bottom(line_pitch(small_)),
          has_flops_ ? "FLOPs for each byte of device memory" : "bytes of device memory moved", small_,
          theme_.muted, Align::centre);
    plot_ = room;
    plot_.cut_bottom(line_pitch(small_));
    plot_.cut_left(text_width("1e-10", small_) + 6);
    plot_.cut_top(8);
    plot_.cut_right(20);
    fit_axes();
    add_ticks();
    add_roof();
    add_points();
  }

 private:
  void add_point(const EstimateChoice& choice, const std::string& name, bool is_own = false) {
    const results::LaunchEstimate& launch = choice.launch();
    const results::Counts& total = launch.total;
    const double work = has_flops_ ? total.flops : total.device_bytes;
    if (!(work > 0 && launch.estimate_us > 0)) return;
    const double x = has_flops_ ? work / std::max(total.device_bytes, 1.0) : work;
    const double y = work / launch.estimate_us / 1e3;
    const std::string figures =
        has_flops_ ? fmt::format("{} GFLOP/s, at {} FLOPs for each byte", rough_text(y), rough_text(x))
                   : fmt::format("{} GB/s, for {}", rough_text(y), rough_bytes_text(x));
    points_.push_back({name,
                       fmt::format("{}: about {}\n{}\n{}", name, results::rough_time_text(launch.estimate_us),
                                   figures, run_text(choice.run())),
                       x, y, is_own});
  }

  // The most important first, since they get the best places for their names.
  void gather_points() {
    add_point(speed_.choice, "this kernel", true);
    if (speed_.sources.beside) add_point(*speed_.sources.beside, "the other");
    // Both halves of a comparison are to have the same axes.
    if (speed_.sources.beside) return;
    const std::vector<EarlierTry>& tries = speed_.sources.estimates->tries;
    for (const EarlierTry& earlier : std::views::reverse(tries)) {
      if (const std::optional<EstimateChoice> same = counterpart(*earlier.estimate, speed_.choice))
        add_point(*same, fmt::format("try {}", earlier.number));
    }
  }

  void fit_axes() {
    x_.cover(peak_ / slope_ / 4);
    x_.cover(peak_ / slope_ * 2);
    y_.cover(peak_ * 1.3);
    for (const RoofPoint& point : points_) {
      x_.cover(point.x);
      y_.cover(point.y);
    }
    y_.cover(peak_ / 20);
  }

  [[nodiscard]] Point point_at(double x, double y) const {
    return {plot_.x + (plot_.width * x_.share(x)), plot_.bottom() - (plot_.height * y_.share(y))};
  }

  void add_ticks() {
    const auto each_tick = [](const DecadeAxis& axis, float length, float least, const auto& add) {
      const auto stride =
          static_cast<int>(std::ceil(least * (axis.high - axis.low) / std::max(length, 1.0F)));
      for (auto power = static_cast<int>(axis.low); power <= axis.high; ++power)
        add(axis.share(std::pow(10.0, power)), power % stride == 0 ? decade_text(power) : "");
    };
    const float pitch = line_pitch(small_);
    each_tick(x_, plot_.width, text_width("100M", small_) + 6, [&](float share, const std::string& text) {
      const float x = plot_.x + (plot_.width * share);
      drawing_.add(Line{{x, plot_.y}, {x, plot_.bottom()}, {theme_.border}});
      label({x - 20, plot_.bottom() + 3, 40, pitch - 3}, text, small_, theme_.muted, Align::centre);
    });
    each_tick(y_, plot_.height, pitch - 3, [&](float share, const std::string& text) {
      const float y = plot_.bottom() - (plot_.height * share);
      drawing_.add(Line{{plot_.x, y}, {plot_.right(), y}, {theme_.border}});
      label({plot_.x - 50, y - 9, 44, 16}, text, small_, theme_.muted, Align::right);
    });
    drawing_.add(Line{{plot_.x, plot_.y}, {plot_.x, plot_.bottom()}, {theme_.faint}});
    drawing_.add(Line{{plot_.x, plot_.bottom()}, {plot_.right(), plot_.bottom()}, {theme_.faint}});
  }

  void add_roof() {
    const double first = std::max(std::pow(10.0, x_.low), std::pow(10.0, y_.low) / slope_);
    const Point foot = point_at(first, first * slope_);
    const Point ridge = point_at(peak_ / slope_, peak_);
    drawing_.add(Line{foot, ridge, {theme_.text, 2.5F}});
    drawing_.add(Line{ridge, {plot_.right(), ridge.y}, {theme_.text, 2.5F}});
    const std::string bandwidth = "Device memory: " + rough_text(card_.memory_gb_per_s) + " GB/s";
    drawing_.hits.push_back(
        {plot_, has_flops_ ? fmt::format("{}\n{} arithmetic: {} GFLOP/s\nThey meet at {} FLOPs for each byte",
                                         bandwidth, is_fp64_ ? "FP64" : "FP32", rough_text(peak_),
                                         rough_text(peak_ / slope_))
                           : fmt::format("{}\nAn empty launch takes about {}", bandwidth,
                                         results::rough_time_text(launch_.overhead_us))});
    // Names keep off the line.
    constexpr int pieces = 24;
    for (int k = 0; k <= pieces; ++k) {
      const float along = static_cast<float>(k) / pieces;
      taken_.push_back({std::lerp(foot.x, ridge.x, along) - 1, std::lerp(foot.y, ridge.y, along) - 1, 2, 2});
    }
    taken_.push_back({ridge.x, ridge.y - 1, plot_.right() - ridge.x, 2});
  }

  void add_points() {
    const float radius = speed_.is_large ? 8 : 6;
    for (const RoofPoint& point : std::views::reverse(points_)) {
      const Point at = point_at(point.x, point.y);
      drawing_.add(Circle{at, radius, point.is_own ? theme_.accent : theme_.bar, {theme_.panel}});
      taken_.push_back(Rect{at.x, at.y, 0, 0}.inset(-radius, -radius));
      drawing_.hits.push_back({taken_.back(), point.tooltip});
    }
    for (const RoofPoint& point : points_) {
      const Font font{point.is_own ? Face::bold : Face::regular, small_.size};
      const Point at = point_at(point.x, point.y);
      const Size size{text_width(point.name, font) + 1, font.size + 3};
      const float right = at.x + radius + 3;
      const float left = at.x - radius - 3 - size.width;
      const float level = std::min(at.y - (size.height / 2), plot_.bottom() - size.height - 1);
      const float below = at.y + radius + 1;
      const float above = at.y - radius - 1 - size.height;
      const float middle = at.x - (size.width / 2);
      for (const Point corner : {Point{right, level},
                                 {left, level},
                                 {middle, below},
                                 {at.x, below},
                                 {left, above},
                                 {middle, above},
                                 {left, below},
                                 {right, below + 4}}) {
        const Rect rect{corner.x, corner.y, size.width, size.height};
        const bool is_inside = rect.x >= plot_.x && rect.right() <= plot_.right() + 16 &&
                               rect.y >= plot_.y - 8 && rect.bottom() <= plot_.bottom();
        if (!is_inside ||
            std::ranges::any_of(taken_, [&](const Rect& other) { return other.overlaps(rect); }))
          continue;
        label(rect, point.name, font, point.is_own ? theme_.text : theme_.muted);
        taken_.push_back(rect);
        break;
      }
    }
  }

  const SpeedInput& speed_;
  const results::CardSummary& card_ = speed_.choice.estimate->card;
  const results::LaunchEstimate& launch_ = speed_.choice.launch();
  Font small_ = speed_.note_font();
  bool has_flops_ = launch_.total.flops > 0;
  bool is_fp64_ = 2 * launch_.total.fp64_flops > launch_.total.flops;
  double flop_peak_ = is_fp64_ ? card_.fp64_gflops : card_.fp32_gflops;
  // The roof is the lesser of peak_ and x times slope_.
  double peak_ = has_flops_ ? flop_peak_ : card_.memory_gb_per_s;
  double slope_ = has_flops_ ? card_.memory_gb_per_s : 1e-3 / std::max(launch_.overhead_us, 0.1);
  std::vector<RoofPoint> points_;
  DecadeAxis x_;
  DecadeAxis y_;
  Rect plot_;
  std::vector<Rect> taken_;
};

}  // namespace

void add_roofline(Drawing& drawing, const SpeedInput& input, Rect room) {
  RooflinePainter(drawing, input).paint(room);
}

}  // namespace warpwalk::diagrams
