#include "visualizer/diagrams/timeline_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/view_parts.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::diagrams {
namespace {

// By CallKind.
constexpr auto call_verbs = std::to_array<std::string_view>({"allocate", "copy in", "launch", "copy out"});
constexpr auto call_meanings = std::to_array<std::string_view>(
    {"The host allocates memory on the device.", "The host copies the initial values to the device.",
     "The host launches the kernel on the device.", "The host copies back what the kernels changed."});

std::string call_object(const replay::Replay& replay, const InferredCall& call) {
  if (call.kind != CallKind::launch)
    return fmt::format("{} ({})", fmt::join(call.arrays, ", "), size_text(call.bytes));
  const LaunchConfig& config = replay.launch(call.launch).config;
  const auto size = [](Dim3 shape) {
    return shape.count() == shape.x ? std::to_string(shape.x) : replay::shape_text(shape);
  };
  return fmt::format("{}<<<{}, {}>>>", replay.kernel(call.launch).name, size(config.grid),
                     size(config.block));
}

// An arrow between the host's line on the left of `row` and the device's on its right, with words in a gap.
void add_call(Drawing& drawing, const ViewInput& input, Rect row, const InferredCall& call, bool current) {
  const Style& style = input.style;
  const Theme& theme = style.theme;
  const bool is_launch = call.kind == CallKind::launch;
  const bool is_out = call.kind == CallKind::copy_out;
  const bool large = row.height >= 32;
  const Font verb_font{Face::bold, large ? 18.0F : 15.0F};
  const Font object_font{Face::mono, large ? 17.0F : 14.0F};
  const std::string_view verb = call_verbs.at(static_cast<std::size_t>(call.kind));
  const std::string object = call_object(input.replay, call);
  const std::uint32_t step =
      is_out ? input.replay.end_step(call.launch) : input.replay.start_step(call.launch);
  drawing.hits.push_back({.rect = row,
                          .tooltip = fmt::format("{} {}\n{}", verb, object,
                                                 call_meanings.at(static_cast<std::size_t>(call.kind))),
                          .step = step});

  const float y = row.centre().y;
  const Stroke stroke{is_launch ? theme.accent : theme.muted, current ? 3.0F : 1.5F,
                      call.kind == CallKind::allocate ? Dash::dashed : Dash::solid};
  const Point host{row.x, y};
  const Point device{row.right(), y};
  Rect words = row.inset(std::max(row.width * 0.08F, 28.0F), 0);
  drawing.add(Line{{host.x + (is_out ? 8 : 0), y}, {words.x - 8, y}, stroke});
  add_label(drawing, style, words.cut_left(style.fonts.width("copy out", verb_font) + 10), verb, verb_font,
            theme.text);
  words.cut_left(add_label(drawing, style, words, object, object_font, theme.text) + 8);
  drawing.add(Line{{words.x, y}, {device.x - (is_out ? 0 : 8), y}, stroke});
  add_arrowhead(drawing, is_out ? device : host, is_out ? host : device, 11, stroke.colour);
  if (!is_launch) return;
  const auto finding = std::ranges::find(input.findings, call.launch, &Finding::launch);
  if (finding != input.findings.end()) add_finding_mark(drawing, theme, {device.x + 14, y}, *finding);
}

void add_calls(Drawing& drawing, const ViewInput& input, Rect& room, const std::vector<InferredCall>& calls) {
  const Style& style = input.style;
  const Theme& theme = style.theme;
  const std::uint32_t launch = input.launch_index();
  const auto current = static_cast<std::uint64_t>(
      std::ranges::find_if(
          calls,
          [&](const InferredCall& call) { return call.kind == CallKind::launch && call.launch == launch; }) -
      calls.begin());
  const float pitch = std::clamp(room.height / 18, 22.0F, 38.0F);
  const float height = std::min(room.height * 0.4F, room.height - least_blocks_height - 32);
  const Page page = choose_page(input.selection, "calls", calls.size(),
                                static_cast<std::uint64_t>(std::max(height / pitch, 1.0F)), current);

  Rect heading = room.cut_top(26);
  const float host_x = room.x + add_label(drawing, style, heading, "Host", font::heading, theme.text) / 2;
  const float device_x =
      room.right() -
      add_label(drawing, style, heading, "Device", font::heading, theme.text, Align::right) / 2;
  heading = heading.inset(62, 0);
  add_pager(drawing, style, heading, page.counted_from_one(), "calls");
  add_label(drawing, style, heading, "in order, not timed", font::note, theme.muted, Align::centre);

  Rect rows =
      room.cut_top(pitch * (page.count > 1 ? std::floor(std::max(height / pitch, 1.0F)) : page.size()));
  room.cut_top(6);
  if (current >= page.first && current < page.end)
    drawing.add(Box{
        {rows.x, rows.y + (pitch * (current - page.first)), rows.width, pitch}, theme.current_line, {}, 5});
  for (const float x : {host_x, device_x})
    drawing.add(Line{{x, rows.y}, {x, rows.bottom()}, {theme.faint, 2}});
  for (std::uint64_t k = page.first; k < page.end; ++k)
    add_call(drawing, input, {host_x, rows.cut_top(pitch).y, device_x - host_x, pitch}, calls[k],
             k == current);
}

// The calls come first. Where they leave the blocks no room, a link at the top leads from one to the other.
void add_program(Drawing& drawing, const ViewInput& input, Rect room, const RunOutline& outline) {
  const Style& style = input.style;
  const float calls_height = host_calls_height(outline.host);
  // A lone block on the CPU device has no place and no order to show.
  const auto has_blocks = [&](const Launch& launch) {
    return input.replay.trace().device.kind == DeviceKind::gpu || launch.config.grid.count() > 1;
  };
  if (std::ranges::any_of(input.replay.trace().launches, has_blocks) &&
      calls_height + least_blocks_height + 40 <= room.height) {
    Rect upper = room.cut_top(std::max(calls_height, room.height * 0.6F));
    add_host_calls(drawing, input, upper, outline.host);
    add_blocks(drawing, input, {room.x, upper.y, room.width, room.bottom() - upper.y}, outline);
    return;
  }
  if (!input.replay.steps().empty() && input.replay.trace().device.kind == DeviceKind::gpu) {
    const Page part = choose_page(input.selection, "timeline part", 2, 1, 0);
    Rect link = room.cut_top(20);
    const float width = add_label(
        drawing, style, link, part.number == 0 ? "Show this launch's blocks on the SMs" : "Show the calls",
        font::label, style.theme.accent, Align::right);
    drawing.hits.push_back({.rect = link.cut_right(width),
                            .tooltip = "There is room for only one of the two",
                            .turn = PageTurn{part.key, 1 - part.number}});
    if (part.number == 1) {
      add_blocks(drawing, input, room, outline);
      return;
    }
  }
  add_host_calls(drawing, input, room, outline.host);
}

}  // namespace

Drawing draw_timeline(const ViewInput& input, const RunOutline& outline) {
  Drawing drawing{input.frame};
  Rect room{0, 0, input.frame.width, input.frame.height};
  add_finding_links(drawing, input, room);
  if (input.replay.trace().host) {
    add_program(drawing, input, room, outline);
  } else {
    add_calls(drawing, input, room, outline.calls);
    add_blocks(drawing, input, room, outline);
  }
  return drawing;
}

}  // namespace warpwalk::diagrams
