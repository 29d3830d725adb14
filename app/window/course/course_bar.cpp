#include "app/window/course/course_bar.hpp"

#include <fmt/format.h>

#include "app/session/lesson_labels.hpp"
#include "app/session/run_labels.hpp"
#include "app/window/panels/top_bar.hpp"
#include "app/window/panels/transport.hpp"

namespace warpwalk::course {
namespace {

// Null for a chart, which names the card that was timed.
const DeviceInfo* device_in_sight(const LearnerState& learner) {
  const session::Player& player = learner.ui.main.player;
  const auto& run = player.run() ? player.run() : learner.runs.run;
  return run && player.view != ViewKind::timing ? &run->replay.trace().device : nullptr;
}

void show_trail(const CourseContext& context, Rect room) {
  const LearnerState& learner = context.learner;
  std::string trail;
  for (const lesson::CoursePart& part : learner.course.value().parts) {
    const std::size_t lesson = learner.place.value().lesson;
    if (part.first <= lesson && lesson < part.end && !part.title.empty()) trail = part.title + "  /  ";
  }
  const std::string title = progress::numbered_title(learner.lesson());
  const bool fits = context.canvas.text_width(trail + title, font::body) <= room.width;
  context.canvas.label(room, fits ? trail + title : title, font::body, context.canvas.theme().muted);
}

void show_pane_buttons(const CourseContext& context, Rect& room, std::span<const Pane> panes, Pane shown) {
  // By Pane.
  const std::array<const char*, 3> names{"Text", context.learner.attempt ? "Result" : "Diagram", "Source"};
  for (const Pane pane : panes) {
    if (row_button(context.canvas, room, Align::left, names.at(static_cast<std::size_t>(pane)),
                   pane == shown ? ButtonLook::chosen : ButtonLook::plain))
      context.learner.ui.pane = pane;
  }
}

void show_map_actions(const CourseContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  context.main.focus.browse |= row_button(canvas, room, Align::right, "Open a file…", ButtonLook::plain,
                                          "A kernel, a trace or a lesson of your own (Ctrl+O)");
  action_button(context, CourseAction::catalog, room, Align::right, "Kernels",
                "Explore and edit any kernel of the catalog (K)");
  const std::optional<lesson::Course>& course = context.learner.course;
  if ((!course || !course->lessons.front().is_shipped) &&
      row_button(canvas, room, Align::right, "warpwalk's course", ButtonLook::plain,
                 "The lessons that come with it"))
    context.commands.ui.main.edit.open = "course";
}

void show_talk_sliders(const CourseContext& context, Rect& room) {
  Canvas& canvas = context.canvas;
  const session::Workspace& workspace = context.main.workspace;
  for (const spec::Setting& setting : workspace.description.settings) {
    const std::int64_t value = workspace.values.at(setting.name);
    // As wide for every value, so that the slider stays under the mouse.
    const float width =
        canvas.text_width(fmt::format("{} = {}", setting.name, setting.maximum), font::heading);
    canvas.label(room.cut_left(width + 6), fmt::format("{} = {}", setting.name, value), font::heading,
                 canvas.theme().text);
    if (const auto position = slider(canvas, "slider " + setting.name, room.cut_left(110),
                                     setting.nearest_position(value), setting.position_count()))
      context.main.commands.set[setting.name] = setting.value_at(*position);
    room.cut_left(12);
  }
  if (!context.learner.page().shuffles) return;
  action_button(context, CourseAction::shuffle, room, Align::left, "Shuffle");
  room.cut_left(canvas.label(room, order_text(context.learner), font::label, canvas.theme().muted) + 16);
}

}  // namespace

void show_course_bar(const CourseContext& context, Rect rect, std::span<const Pane> panes, Pane shown) {
  Canvas& canvas = context.canvas;
  LearnerState& learner = context.learner;
  const diagrams::Theme& theme = canvas.theme();
  canvas.paint(Box{rect.inset(-2, 0), theme.panel});
  canvas.paint(diagrams::Line{{0, rect.bottom()}, {rect.right() + 2, rect.bottom()}, {theme.border}});
  Rect room = rect.inset(rect.width < 980 ? 5 : 12, (rect.height - 34) / 2);
  if (panes.empty() && rect.width >= 980)
    canvas.label(room.cut_left(122).inset(8, 0), "warpwalk", {Face::bold, 20}, theme.text);
  if (learner.place) {
    action_button(context, CourseAction::map, room, Align::left, "Course map", "All the lessons (M)");
    show_pane_buttons(context, room, panes, shown);
  }
  if (const DeviceInfo* device = device_in_sight(learner); device != nullptr && room.width > 900)
    show_device(canvas, room, 340, *device);

  const auto opens = [&](const char* name, const char* tooltip, Overlay overlay) {
    if (row_button(canvas, room, Align::right, name, ButtonLook::plain, tooltip))
      context.main.focus = {overlay};
  };
  opens("Settings", "Theme, text size, motion and keys (S)", Overlay::settings);
  if (context.main.workspace.player.run() && room.width > 420)
    opens("Export", "Save this view as a picture, an animation or a page (X)", Overlay::exporting);
  if (learner.course) {
    learner.ui.presenting |= row_button(canvas, room, Align::right, "Present", ButtonLook::plain,
                                        "Fill the screen, for a talk (P)");
    opens("Glossary", "What the course's terms mean (V)", Overlay::glossary);
  }
  if (!learner.place) {
    show_map_actions(context, room);
    return;
  }
  if (learner.runs.run && learner.is_busy()) spinner(canvas, room.cut_right(36).centre());
  if (room.width > 80) show_trail(context, room.inset(8, 0));
}

void show_talk_footer(const CourseContext& context, Rect rect) {
  Canvas& canvas = context.canvas;
  LearnerState& learner = context.learner;
  learner.ui.presenting = !close_button(canvas, "Stop presenting", rect.cut_right(24));
  rect.cut_right(8);
  if (!learner.place) return;
  show_talk_sliders(context, rect);
  const auto add_fact = [&](const std::string& text) {
    add_right_label(canvas, rect, text, 20, canvas.theme().muted);
  };
  add_fact(fmt::format("Page {} of {}", learner.place->page + 1, learner.lesson().pages.size()));
  if (const DeviceInfo* device = device_in_sight(learner)) {
    if (const session::Player& player = context.leader.workspace.player; player.run())
      add_fact(position_in_run(player));
    add_fact("Recorded on: " + device->name);
  }
  if (rect.width > 120)
    canvas.label(rect, progress::numbered_title(learner.lesson()), font::heading, canvas.theme().muted);
}

}  // namespace warpwalk::course
