#include "app/window/panels/cards.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/session/clicks.hpp"
#include "app/session/run_labels.hpp"
#include "app/window/panels/fix_offer.hpp"
#include "app/window/panels/widgets.hpp"
#include "visualizer/diagrams/severity_colour.hpp"
#include "visualizer/diagrams/wrong_map.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::panels {
namespace {

constexpr Font card_heading{Face::bold, 15};
constexpr Font small_print{Face::regular, 14};
constexpr float most_map_height = 144;

Rect next_button(Rect& room) {
  room.cut_top(6);
  return room.cut_top(32);
}

// Returns whether its cross was clicked.
bool closable_heading(Canvas& canvas, Rect& room, const char* heading, const std::string& cross) {
  Rect words = room;
  const bool closed = close_button(canvas, cross, words.cut_right(22).cut_top(22));
  room.cut_top(canvas.paragraph(words, heading, card_heading, canvas.theme().accent) + 4);
  return closed;
}

void add_waiting(Canvas& canvas, Rect& room, const char* words) {
  Rect row = room.cut_top(26);
  spinner(canvas, row.cut_left(22).centre());
  canvas.label(row.inset(6, 0), words, font::label, canvas.theme().muted);
}

// Returns the one that was clicked.
std::optional<replay::HeldValue> add_sources(const PanelContext& context, Rect& room,
                                             const replay::Provenance& origin) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  std::optional<replay::HeldValue> chosen;
  for (std::size_t k = 0; k < origin.sources.size(); ++k) {
    const replay::HeldValue& source = origin.sources[k];
    if (k == 0 || source.role != origin.sources[k - 1].role)
      canvas.label(room.cut_top(26), replay::capitalised(std::string(role_text(source.role))), small_print,
                   theme.muted);
    const Rect row = room.cut_top(30).inset(0, 1.5F);
    const Pointer pointer = canvas.region(fmt::format("source {}", k), row);
    canvas.paint(Box{row, theme.panel, {pointer.hovering ? theme.accent : theme.border}, 6});
    canvas.label(row.inset(8, 0), source.text, {Face::mono, 14}, theme.accent);
    if (pointer.hovering) {
      canvas.tooltip(source.text + "\nClick to follow it further back.");
      context.workspace.hovering.cells = {source.cell};
    }
    if (pointer.clicked) chosen = source;
  }
  if (const std::uint64_t more = origin.source_count - origin.sources.size(); more > 0)
    add_text(canvas, room, fmt::format("and {} more", fmt::group_digits(more)), small_print, theme.muted);
  return chosen;
}

}  // namespace

Rect show_finding(const PanelContext& context, Rect& room, std::size_t index) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  session::Player& player = context.workspace.player;
  const findings::Finding& finding = player.run()->report.findings[index];
  const Colour colour = severity_colour(theme, finding.severity());
  const bool marked = player.finding() == index;
  const bool loud = finding.severity() != findings::Severity::note;
  const Colour ground = loud ? theme.wash(colour) : theme.panel;
  return boxed(canvas, room, ground, marked ? colour : theme.tint(colour), [&](Rect& inside) {
    Rect words = inside;
    canvas.label(inside.cut_top(22), to_string(finding.kind), card_heading, colour);
    add_text(canvas, inside, session::finding_facts(player.run()->replay.trace(), finding), font::note,
             colour);
    inside.cut_top(3);
    const bool is_wrong_result = finding.kind == findings::FindingKind::wrong_result;
    if (is_wrong_result) {
      const Drawing map = draw_wrong_map(theme, *player.run(), finding, {inside.width, most_map_height});
      canvas.paint(map, {inside.x, inside.y + 2});
      inside.cut_top(map.size.height + 8);
    }
    add_text(canvas, inside, finding.message(), loud ? font::label : small_print,
             loud ? theme.text : theme.muted);
    if ((loud || marked) && !finding.fix.empty() && !context.workspace.hides_fixes)
      show_advice(context, inside, index);
    const Pointer pointer =
        canvas.region(fmt::format("finding {}", index), words.cut_top(inside.y - words.y));
    if (pointer.hovering) {
      canvas.tooltip("Click to go there and mark it (F)");
      context.workspace.hovering = {finding.threads, finding.cells, finding.places, {}, false};
    }
    if (pointer.clicked) player.go_to_finding(index);
    show_fix_button(context, inside, index);
    if (context.workspace.offers_orders && session::first_race(*player.run()) == index &&
        !context.workspace.orders.asked()) {
      context.commands.try_orders |=
          button(canvas, next_button(inside), "Show it going wrong", ButtonLook::primary,
                 "Look for a legal order of the threads that changes the result (W)");
    }
    if (is_wrong_result && !finding.threads.empty() &&
        button(canvas, next_button(inside), "Follow it back", ButtonLook::primary,
               "Go to the step that wrote the wrong value, and show what it was made from")) {
      follow_finding(context.workspace, index);
    }
    if (marked && button(canvas, next_button(inside), "Clear the marks", ButtonLook::plain, "Or press Esc"))
      player.unmark();
  });
}

Rect show_orders(const PanelContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const session::OtherOrders& orders = context.workspace.orders;
  bool& leave = context.commands.leave_orders;
  return boxed(canvas, room, theme.wash(theme.accent), theme.tint(theme.accent), [&](Rect& inside) {
    leave |=
        closable_heading(canvas, inside, "Other orders", orders.busy ? "Stop trying" : "Close other orders");
    if (orders.busy) {
      add_waiting(canvas, inside, "Trying other orders…");
      return;
    }
    add_text(canvas, inside,
             orders.found ? orders.found->outcome().text({FrontEndKind::window}) : orders.failure,
             font::label, theme.text);
    if (!orders.found || orders.found->cell.empty()) return;
    for (std::size_t k = 0; k < orders.found->runs.size(); ++k) {
      const run::OrderedRun& run = orders.found->runs.at(k);
      if (button(canvas, next_button(inside), session::order_name(run.schedule),
                 orders.shown == k ? ButtonLook::chosen : ButtonLook::plain,
                 "On the command line: --schedule " + to_string(run.schedule))) {
        context.commands.show_order = k;
      }
      inside.cut_top(3);
      add_text(canvas, inside, orders.found->cell + " = " + run.value, {Face::mono, 15}, theme.text);
    }
    if (orders.shown) leave |= button(canvas, next_button(inside), "Return to the first run");
  });
}

Rect show_origin(const PanelContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  session::OriginTrail& trail = context.workspace.origin;
  return boxed(canvas, room, theme.wash(theme.accent), theme.tint(theme.accent), [&](Rect& inside) {
    if (closable_heading(canvas, inside, "Where did this value come from?", "Close the trail")) {
      trail.close();
      context.workspace.player.unmark();
    }
    const replay::Provenance* origin = trail.current();
    if (origin == nullptr) {
      add_waiting(canvas, inside, "Following it back…");
      return;
    }
    add_text(canvas, inside, origin->value.text, font::code, theme.text);
    add_text(canvas, inside, origin->description, font::label, theme.text);
    if (!origin->ending.empty()) {
      inside.cut_top(4);
      add_text(canvas, inside, origin->ending, font::label,
               origin->unwritten.empty() ? theme.text : theme.error);
    }
    const std::optional<replay::HeldValue> chosen = add_sources(context, inside, *origin);
    const replay::Provenance* previous = trail.previous();
    if (previous != nullptr &&
        button(canvas, next_button(inside), "Previous value", ButtonLook::plain, previous->value.text)) {
      show_value(context.workspace.player, previous->value);
      trail.retreat();
    } else if (chosen) {
      show_value(context.workspace.player, *chosen);
      trail.follow(*chosen);
    }
  });
}

Rect show_question(const PanelContext& context, Rect& room, Font font) {
  Canvas& canvas = context.canvas;
  const diagrams::Theme& theme = canvas.theme();
  const spec::Question& question = context.workspace.description.question;
  bool& shown = context.workspace.answer_shown;
  return boxed(canvas, room, theme.wash(theme.accent), theme.tint(theme.accent), [&](Rect& inside) {
    canvas.label(inside.cut_top(22), "PREDICT", {Face::bold, 13}, theme.accent);
    add_text(canvas, inside, question.text, font, theme.text);
    if (shown) {
      inside.cut_top(6);
      add_text(canvas, inside, question.answer, {Face::bold, font.size}, theme.good);
    } else {
      shown = button(canvas, next_button(inside).cut_left(150), "Show the answer", ButtonLook::plain,
                     "Or press A");
    }
  });
}

}  // namespace warpwalk::panels
