#include "visualizer/diagrams/caption_box.hpp"

#include <algorithm>

#include "visualizer/diagrams/drawing_parts.hpp"
#include "visualizer/diagrams/host_rows.hpp"

namespace warpwalk::diagrams {
namespace {

constexpr float example_height = 22;
constexpr float example_gap = 28;

// As many as fit, in columns.
void add_examples(Drawing& drawing, const Style& style, Rect room,
                  const std::vector<replay::ThreadCaption>& examples) {
  Font font = font::code;
  const auto widest = [&] {
    float width = 0;
    for (const replay::ThreadCaption& each : examples)
      width = std::max(width, style.fonts.width(each.text, font));
    return width;
  };
  while (font.size > 13 && widest() > room.width) font.size -= 1;
  const float width = std::min(widest(), room.width);
  Rect row;
  for (const replay::ThreadCaption& each : examples) {
    if (row.width < width) {
      if (room.height < example_height) return;
      row = room.cut_top(example_height);
    }
    const Rect rect = row.cut_left(width);
    row.cut_left(example_gap);
    add_label(drawing, style, rect, each.text, font, style.theme.text);
    drawing.hits.push_back({rect, each.text, each.thread.block, each.thread.thread});
  }
}

}  // namespace

replay::Caption caption_in_focus(const ViewInput& input, std::size_t most_threads) {
  const Selection& selection = input.selection;
  if (!selection.call && !input.replay.steps().empty())
    return caption_of(input.replay, input.step, selection.block, most_threads, selection.thread);
  const std::uint32_t call = selection.call.value_or(no_index);
  const auto finding = std::ranges::find_if(
      input.findings, [&](const Finding& each) { return !each.calls.empty() && each.calls.front() == call; });
  return {finding != input.findings.end() ? finding->message()
                                          : call_description(input.replay.trace(), call)};
}

Drawing draw_caption(const ViewInput& input) {
  const Style& style = input.style;
  const replay::Caption caption = caption_in_focus(input, 8);

  Drawing drawing{input.frame};
  Rect room{0, 0, input.frame.width, input.frame.height};
  const Rect footnote = room.cut_bottom(room.height < caption_height ? 0 : 20);
  drawing.add(Box{room, style.theme.inset, {}, 8});
  drawing.hits.push_back({room, caption.summary});
  room = room.inset(16, 6);

  Font font{Face::regular, 18};
  if (prose_width(style.fonts, caption.summary, font) > room.width) font = font::body;
  Rect words = room;
  if (!caption.threads.empty()) words.cut_bottom(example_height);
  // The sentence matters more than its size, and more than the examples.
  const auto overflows = [&] {
    return paragraph_height(style, caption.summary, font, words.width) > words.height;
  };
  while (font.size > 14 && overflows()) font.size -= 1;
  if (overflows()) words = room;
  while (font.size > 12 && overflows()) font.size -= 1;
  room.cut_top(add_paragraph(drawing, style, words, caption.summary, font, style.theme.text) + 1);
  if (!caption.subscripts.empty() && room.height >= 2 * example_height)
    add_examples(drawing, style, room.cut_bottom(example_height), caption.subscripts);
  add_examples(drawing, style, room, caption.threads);
  if (footnote.height == 0 || input.selection.call) return drawing;
  add_label(drawing, style, footnote, "This is one legal order. A GPU may run the threads in another.",
            font::note, style.theme.muted, Align::right);
  return drawing;
}

}  // namespace warpwalk::diagrams
