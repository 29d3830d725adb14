#include "app/window/course/course_keys.hpp"

#include <imgui.h>

#include "app/window/panels/keys.hpp"
#include "app/window/panels/text_input.hpp"
#include "kernels/base/words.hpp"

namespace warpwalk::course {
namespace {

void turn_page(const CourseContext& context, bool forwards) {
  const LearnerState& learner = context.learner;
  if (!learner.course) return;
  if (learner.place) {
    context.commands.go = neighbour_of(*learner.course, *learner.place, forwards);
    context.commands.add(CourseAction::map, !context.commands.go);
  } else if (forwards) {
    context.commands.go = last_place(*learner.course, learner.progress).value_or(progress::PagePlace{});
  }
}

// The question, then its answer, then the next page: a clicker's two buttons are enough.
void move_in_talk(const CourseContext& context, bool forwards) {
  const LearnerState& learner = context.learner;
  // A question that is still being worked out must not be skipped.
  if (forwards && learner.place && learner.page().prediction && learner.is_busy()) return;
  if (forwards && learner.is_asking()) {
    context.commands.add(learner.predicting.has_guess() ? CourseAction::check : CourseAction::give_up);
  } else if (!forwards && learner.predicting.judgement) {
    context.commands.add(CourseAction::try_again);
  } else {
    turn_page(context, forwards);
  }
}

// Returns whether one of its keys is down, which the run must then not hear.
bool handle_talk_keys(const CourseContext& context) {
  const session::Player& player = context.leader.workspace.player;
  const bool arrows = !context.canvas.arrows_taken();
  // Right and Left step through the run first.
  const bool right = arrows && (!player.run() || player.step() == player.last_step());
  const bool left = arrows && (!player.run() || player.step() == 0);
  struct TalkKey {
    ImGuiKey key;
    bool acts;
    bool forwards;
  };
  bool down = false;
  for (const auto [key, acts, forwards] : {TalkKey{ImGuiKey_PageDown, true, true},
                                           {ImGuiKey_Space, true, true},
                                           {ImGuiKey_DownArrow, arrows, true},
                                           {ImGuiKey_RightArrow, right, true},
                                           {ImGuiKey_PageUp, true, false},
                                           {ImGuiKey_UpArrow, arrows, false},
                                           {ImGuiKey_LeftArrow, left, false}}) {
    if (acts && ImGui::IsKeyPressed(key, false)) move_in_talk(context, forwards);
    down |= acts && ImGui::IsKeyDown(key);
  }
  return down;
}

void handle_course_letter(const CourseContext& context, char letter) {
  const LearnerState& learner = context.learner;
  session::CourseCommands& commands = context.commands;
  if (letter == 'n' || letter == 'b') turn_page(context, letter == 'n');
  if (letter == 'v' && learner.course) context.main.focus = {Overlay::glossary};
  if (!learner.place) return;
  if (letter == 'i') context.main.focus = {Overlay::notes};
  commands.add(learner.is_asking() ? CourseAction::give_up : CourseAction::try_again, letter == 'a');
  commands.add(CourseAction::go_home, letter == 'j');
  commands.add(CourseAction::shuffle, letter == 'u' && learner.page().shuffles);
}

void handle_course_stroke(const CourseContext& context, const editor::Keystroke& stroke, bool typing) {
  const LearnerState& learner = context.learner;
  if (stroke.ctrl && (stroke.key == editor::EditKey::page_up || stroke.key == editor::EditKey::page_down))
    turn_page(context, stroke.key == editor::EditKey::page_down);
  context.main.focus.browse |= stroke.is_ctrl('o');
  if (typing) return;
  if (stroke.key == editor::EditKey::text) handle_course_letter(context, words::lower_case(stroke.text)[0]);
  // A control that Tab chose takes Enter itself.
  if (stroke.key != editor::EditKey::enter || (context.canvas.has_focus() && !stroke.ctrl)) return;
  if (!learner.place) turn_page(context, true);
  context.commands.add(CourseAction::check, learner.is_asking() && learner.predicting.has_guess());
}

}  // namespace

void handle_course_keys(const CourseContext& context, bool typing) {
  panels::Focus& focus = context.main.focus;
  const bool is_free = focus.overlay == Overlay::none && !ImGui::GetIO().WantTextInput;
  const bool clicker = context.presenting() && (ImGui::IsKeyPressed(ImGuiKey_PageDown, false) ||
                                                ImGui::IsKeyPressed(ImGuiKey_PageUp, false));
  if (focus.overlay == Overlay::notes && (clicker || ImGui::GetIO().InputQueueCharacters.contains('i'))) {
    focus = {};
    return;
  }
  const bool in_talk = is_free && !typing && context.presenting() && handle_talk_keys(context);
  handle_keys(context.leader, typing || in_talk);
  if (is_free) {
    for (const editor::Keystroke& stroke : read_keystrokes(context.canvas))
      handle_course_stroke(context, stroke, typing);
  }
  // Kernels are chosen and compared in the workspace.
  context.commands.add(CourseAction::catalog, focus.overlay == Overlay::picker);
  if (focus.overlay == Overlay::picker || focus.overlay == Overlay::second_picker) focus = {};
  context.commands.add(CourseAction::map, context.commands.ui.to_map);
}

}  // namespace warpwalk::course
