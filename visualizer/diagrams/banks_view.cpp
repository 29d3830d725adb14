#include "visualizer/diagrams/banks_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/view_parts.hpp"

namespace warpwalk::diagrams {
namespace {

std::size_t most_wasteful(const std::vector<WarpRequest>& requests) {
  const auto waste = [](const WarpRequest& request) {
    const Cost cost = request.cost();
    return std::pair(request.skipped != 0, cost.actual - cost.ideal);
  };
  return std::ranges::max_element(requests, {}, waste) - requests.begin();
}

// A button for each request where they fit, or else a pager.
void add_request_buttons(Drawing& drawing, const Style& style, Rect& room,
                         const std::vector<WarpRequest>& requests, const Page& page) {
  if (requests.size() == 1) return;
  constexpr float padding = 20;
  const Theme& theme = style.theme;
  Rect row = room.cut_top(24);
  room.cut_top(5);
  std::vector<std::string> names;
  float needed = 0;
  for (const WarpRequest& request : requests) {
    names.push_back(
        fmt::format("{}. {}: {}", names.size() + 1, request_name(request), counted_cost(request)));
    needed += prose_width(style.fonts, names.back(), font::note) + padding;
  }
  if (needed > row.width) {
    add_pager(drawing, style, row, page.counted_from_one(), "access");
    if (requests.size() == most_requests)
      add_label(drawing, style, row, "This step may have more.", font::note, theme.muted);
    return;
  }
  for (std::size_t k = 0; k < requests.size(); ++k) {
    Rect button = row.cut_left(prose_width(style.fonts, names[k], font::note) + padding);
    button.cut_right(5);
    add_toggle(drawing, style, button, names[k], font::note, k == page.number);
    drawing.hits.push_back({.rect = button, .tooltip = "Show this access", .turn = PageTurn{page.key, k}});
  }
}

void add_banks_heading(Drawing& drawing, const ViewInput& input, Rect& room, std::uint32_t warp,
                       std::uint32_t step, const WarpRequest& request) {
  const Place place = request.site->place;
  std::string note = fmt::format("{} memory, line {}", request.is_shared() ? "shared" : "global", place.line);
  std::string tooltip = note;
  if (step != input.step) {
    note = fmt::format("not now, but {}: step {}, line {}", step < input.step ? "earlier" : "later", step + 1,
                       place.line);
    tooltip =
        "The warp uses no shared or global memory in this step.\nClick to go to the nearest where it does.";
  }
  Rect line{room.x, room.y, room.width, 26};
  drawing.hits.push_back({.rect = line.cut_left(room.width / 2), .line = place});
  drawing.hits.push_back({.rect = line, .tooltip = tooltip, .step = step});
  add_view_heading(drawing, input.style, room, fmt::format("Warp {} {}", warp, request_name(request)), note,
                   step == input.step ? input.style.theme.muted : input.style.theme.warning);
}

}  // namespace

Drawing draw_banks(const ViewInput& input, const WarpIndex& index) {
  const Style& style = input.style;
  const Theme& theme = style.theme;
  if (const std::string reason = unrecorded_text(input); !reason.empty())
    return draw_message(style, input.frame, reason);
  const std::uint32_t warp = lane_in_focus(input) / warp_size;
  const std::optional<std::uint32_t> step =
      nearest_request_step(input.replay, index, input.step, input.selection.block, warp);
  Rect room{0, 0, input.frame.width, input.frame.height};
  if (!step) {
    Drawing drawing = draw_message(
        style, input.frame,
        fmt::format(
            "Warp {} uses no shared or global memory in this launch, so it has no banks or sectors to show.",
            warp));
    add_warp_buttons(drawing, input, room, warp, warp + 1);
    add_finding_links(drawing, input, room);
    return drawing;
  }

  const std::vector<WarpRequest> requests =
      requests_in(input.replay, index, *step, input.selection.block, warp);
  const Page page = choose_page(input.selection, fmt::format("request {}", *step), requests.size(), 1,
                                most_wasteful(requests));
  const WarpRequest& request = requests.at(page.number);
  const RequestTable table = table_of(request);
  Drawing drawing{input.frame};
  add_banks_heading(drawing, input, room, warp, *step, request);
  add_warp_buttons(drawing, input, room, warp, warp + 1);
  add_request_buttons(drawing, style, room, requests, page);
  add_finding_links(drawing, input, room);
  add_label(drawing, style, room.cut_bottom(19),
            "Costs of the code as written. An optimised build may merge accesses.", font::note, theme.muted);

  const bool large = room.height > 480 && room.width > 700;
  const Font verdict_font = large ? font::title : font::heading;
  const Font explanation_font = large ? Font{Face::regular, 18} : font::label;
  const std::string explanation = cost_explanation(request, table);
  const float verdict_height = line_pitch(verdict_font) + 8;
  room.cut_top(2);
  Rect picture = room;
  picture.height = std::max(
      room.height - verdict_height - paragraph_height(style, explanation, explanation_font, room.width),
      least_request_height);
  room.cut_top(add_request_picture(drawing, input, picture, warp, request, table, *step == input.step));

  drawing.hits.push_back({room, explanation});
  Rect verdict = room.cut_top(verdict_height);
  verdict.cut_top(8);
  const Cost cost = request.cost();
  add_label(drawing, style, verdict, cost_verdict(request, table), verdict_font,
            cost.actual == cost.ideal && request.lanes != 0 ? theme.good : theme.warning);
  add_paragraph(drawing, style, room, explanation, explanation_font, theme.text);
  return drawing;
}

}  // namespace warpwalk::diagrams
