#include "visualizer/export/slides.hpp"
#include "kernels/timing/results/result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/system/disk.hpp"
#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/diagrams/drawing_parts.hpp"

namespace warpwalk::exports {
namespace {

constexpr float margin = 20;
constexpr float heading_height = 30;
constexpr float source_height = 28;
constexpr float gap = 8;
constexpr Size least_layout{720, diagrams::least_frame.height + diagrams::caption_height + 116};
constexpr Size usual_layout{1280, 720};

struct Mover {
  diagrams::Point by;

  template <typename... Things>
  void move(Things&... things) const {
    ((things.x += by.x, things.y += by.y), ...);
  }
  void operator()(diagrams::Box& box) const { move(box.rect); }
  void operator()(diagrams::Line& line) const { move(line.from, line.to); }
  void operator()(diagrams::Curve& curve) const {
    move(curve.from, curve.from_control, curve.to_control, curve.to);
  }
  void operator()(diagrams::Circle& circle) const { move(circle.centre); }
  void operator()(diagrams::Triangle& triangle) const { move(triangle.a, triangle.b, triangle.c); }
  void operator()(diagrams::Text& text) const { move(text.at); }
};

void place(Drawing& whole, Drawing part, diagrams::Rect room) {
  const Mover mover{{room.x, room.y}};
  for (diagrams::Shape& shape : part.shapes) {
    std::visit(mover, shape);
    whole.add(std::move(shape));
  }
  for (diagrams::ValueMotion& motion : part.motions) {
    mover(motion.path);
    whole.motions.push_back(std::move(motion));
  }
}

}  // namespace

Size layout_size(Size pixels) {
  const float scale =
      std::min(scale_to_fit(least_layout, pixels), std::max(scale_to_fit(usual_layout, pixels), 1.0F));
  return {pixels.width / scale, pixels.height / scale};
}

Drawing side_by_side(Drawing left, Drawing right, const diagrams::Theme& theme) {
  const float middle = left.size.width;
  left.size.width += right.size.width;
  place(left, std::move(right), {middle, 0});
  left.add(diagrams::Line{{middle, 0}, {middle, left.size.height}, {theme.border}});
  return left;
}

Slides::Slides(const diagrams::LoadedRun& run, const ExportRequest& request)
    : run_(run),
      request_(request),
      style_{diagrams::Fonts(system::disk()), request.theme},
      forest_(run.forest) {
  if (request.view == ViewKind::tree && request.selection.block != run.forest_block)
    forest_ = std::make_shared<const replay::Forest>(find_trees(run.replay, request.selection.block));
}

std::string Slides::title() const {
  return fmt::format("{}: {}", run_.replay.trace().files.at(0).name, to_string(request_.view));
}

std::string Slides::device_text() const {
  // The device of the trace must not be taken for that of the times.
  if (request_.view == ViewKind::timing && request_.timing) return "Timed on: " + request_.timing->device;
  if (diagrams::shows_estimate(request_.view) && request_.estimates.latest)
    return "Estimated for: " + request_.estimates.latest->card.title;
  return "Recorded on: " + run_.replay.trace().device.name;
}

diagrams::Selection Slides::selection(std::uint32_t step) const {
  diagrams::Selection selection = request_.selection;
  if (run_.replay.steps().empty()) {
    selection.call = selection.call.value_or(run_.outline.host.first_trouble);
    return selection;
  }
  const LaunchConfig& config = run_.replay.launch(run_.replay.steps().at(step).launch).config;
  selection.block = std::min(selection.block, config.grid.count() - 1);
  if (selection.thread >= config.block.count()) selection.thread.reset();
  if (step != request_.step) selection.call.reset();
  return selection;
}

std::string Slides::position(std::uint32_t step) const {
  if (run_.replay.steps().empty()) return "No launch";
  return fmt::format("Step {} of {}", diagrams::with_commas(step + 1),
                     diagrams::with_commas(run_.replay.steps().size()));
}

void Slides::compare_with(const Slides& other, std::uint32_t step) {
  beside_ = choose_estimate(other.request_.estimates, other.run_.replay, step, other.selection(step));
}

Size Slides::page_frame(Size usual) const {
  if (request_.view == ViewKind::code) return {usual.width, 720};
  const auto part = request_.selection.pages.find(diagrams::speed_part_key);
  if (request_.view != ViewKind::speed || (part != request_.selection.pages.end() && part->second != 0))
    return usual;
  return {usual.width, usual.width < 680 ? 1200.0F : 940.0F};
}

Drawing Slides::diagram(std::uint32_t step, Size frame) const {
  // Notes come last, and their marks would clutter a correct kernel.
  const findings::Findings& all = run_.report.findings;
  const std::span marked(all.begin(),
                         std::ranges::find(all, findings::Severity::note, &findings::Finding::severity));
  return diagrams::draw_view(request_.view, {run_.replay, step, frame, selection(step), style_, marked},
                             {run_, forest_.get(), request_.timing, &request_.estimates, beside_, true});
}

Drawing Slides::slide(std::uint32_t step, Size size, const std::string& remark) const {
  Drawing slide{size};
  diagrams::Rect room{0, 0, size.width, size.height};
  slide.add(diagrams::Box{room, style_.theme.panel});
  room = room.inset(margin, gap);
  if (request_.view == ViewKind::timing && request_.timing != nullptr && !request_.timing->charts.empty()) {
    // A suite's chart has its own heading, and no step of a trace bears on it.
    place(slide, diagram(step, room.size()), room);
    return slide;
  }
  add_heading(slide, room.cut_top(heading_height), step, remark);
  room.cut_top(gap);
  // The Code view has the step's line in it.
  if (diagrams::follows_steps(request_.view) && request_.view != ViewKind::code) {
    const diagrams::Rect caption = room.cut_bottom(diagrams::caption_height);
    place(slide,
          diagrams::draw_caption(
              {run_.replay, step, caption.size(), selection(step), style_, run_.report.findings}),
          caption);
    room.cut_bottom(gap / 2);
    add_source_line(slide, room.cut_bottom(source_height), step);
    room.cut_bottom(gap);
  }
  place(slide, diagram(step, room.size()), room);
  return slide;
}

void Slides::add_heading(Drawing& slide, diagrams::Rect room, std::uint32_t step,
                         const std::string& remark) const {
  const diagrams::Theme& theme = style_.theme;
  const replay::Replay& replay = run_.replay;
  slide.add(diagrams::Line{{room.x, room.bottom()}, {room.right(), room.bottom()}, {theme.border}});
  const auto add = [&](std::string_view text, diagrams::Font font, diagrams::Colour colour, float share) {
    const diagrams::Rect part{room.x, room.y, room.width * share, room.height};
    if (room.width > 0) room.cut_left(add_label(slide, style_, part, text, font, colour) + margin);
  };
  room.cut_right(add_label(slide, style_, room, device_text(), diagrams::font::note, theme.muted,
                           diagrams::Align::right) +
                 margin);
  const bool of_program =
      replay.steps().empty() ||
      (replay.trace().host && (request_.view == ViewKind::timeline || request_.view == ViewKind::speed));
  add(of_program ? std::filesystem::path(replay.trace().files.at(0).name).filename().string()
                 : replay.kernel(replay.steps()[step].launch).name,
      diagrams::font::heading, theme.text, 0.4F);
  if (diagrams::follows_steps(request_.view) && (!replay.steps().empty() || request_.view != ViewKind::code))
    add(position(step) + (remark.empty() ? "" : ", " + remark), diagrams::font::label, theme.muted, 1);
  const bool has_error = findings::has_error(run_.report.findings);
  if (has_error || run_.report.may_miss_bugs())
    add(tally_text(run_.report), diagrams::font::label, has_error ? theme.error : theme.warning, 1);
}

void Slides::add_source_line(Drawing& slide, diagrams::Rect room, std::uint32_t step) const {
  const diagrams::Selection chosen = selection(step);
  const auto is_an_end = [](const replay::Step& here) {
    return here.kind == replay::StepKind::start || here.kind == replay::StepKind::end;
  };
  const Place place = place_in_focus(run_.replay, step, chosen);
  if (place.line == 0 || (!chosen.call && is_an_end(run_.replay.steps()[step]))) return;
  std::string code(line_of(run_.replay.trace().files.at(place.file), place.line));
  std::ranges::replace_if(code, [](unsigned char c) { return c < ' '; }, ' ');
  code.erase(0, code.find_first_not_of(' '));
  slide.add(diagrams::Box{room, style_.theme.current_line, {}, 6});
  room = room.inset(16, 0);
  room.cut_left(
      add_label(slide, style_, room, std::to_string(place.line), diagrams::font::code, style_.theme.muted) +
      16);
  add_label(slide, style_, room, code, diagrams::font::code, style_.theme.text);
}

}  // namespace warpwalk::exports
