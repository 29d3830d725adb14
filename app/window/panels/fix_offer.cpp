#include "app/window/panels/fix_offer.hpp"

#include <algorithm>

#include "app/session/fix_controller.hpp"
#include "app/window/panels/widgets.hpp"

namespace warpwalk::panels {

void show_advice(const PanelContext& context, Rect& room, std::size_t index) {
  Canvas& canvas = context.canvas;
  const session::Workspace& workspace = context.workspace;
  const findings::Finding& finding = workspace.player.run()->report.findings[index];
  const fixes::TestedFix* fix = fixes::fix_for(workspace.fixes, finding);
  const bool is_tested = fix != nullptr && !fix->edits.empty();
  canvas.label(room.cut_top(26), is_tested ? "Tested fix" : "Usual fix", {Face::bold, 13},
               canvas.theme().muted);
  add_text(canvas, room,
           fixes::advice_for(workspace.fixes, finding).text({FrontEndKind::window, finding.language}),
           {Face::regular, 14}, canvas.theme().text);
}

void show_fix_button(const PanelContext& context, Rect& room, std::size_t index) {
  Canvas& canvas = context.canvas;
  session::Workspace& workspace = context.workspace;
  const findings::Findings& findings = workspace.player.run()->report.findings;
  if (workspace.tries_fixes && findings[index].kind == findings::FindingKind::race) {
    room.cut_top(6);
    Rect row = room.cut_top(32);
    spinner(canvas, row.cut_left(22).centre());
    canvas.label(row.inset(6, 0), "Testing fixes…", font::label, canvas.theme().muted);
  }
  const auto fix_of = [&](const findings::Finding& finding) {
    return fixes::fix_for(workspace.fixes, finding);
  };
  const fixes::TestedFix* fix = fix_of(findings[index]);
  // One button serves all the races that a fix removes.
  if (fix == nullptr || &*std::ranges::find(findings, fix, fix_of) != &findings[index] ||
      &workspace != &context.ui.main || !can_apply(workspace, *fix))
    return;
  // Controls are known by their text.
  const auto number = 1 + std::count_if(std::as_const(workspace.fixes).data(), fix,
                                        [](const fixes::TestedFix& other) { return !other.edits.empty(); });
  room.cut_top(6);
  if (button(canvas, room.cut_top(32), number == 1 ? "Apply the fix" : "Apply fix " + std::to_string(number),
             ButtonLook::primary, "Edit the source and run it again. The file is not saved."))
    apply_fix(workspace, *fix, context.commands);
}

}  // namespace warpwalk::panels
