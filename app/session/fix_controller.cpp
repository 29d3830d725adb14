#include "app/session/fix_controller.hpp"

#include <algorithm>

#include "kernels/launch/input.hpp"

namespace warpwalk::session {

void FixController::start(const spec::Request& request) {
  slot_.forget();
  workspace_.fixes.clear();
  workspace_.tries_fixes = false;
  const std::shared_ptr<const diagrams::LoadedRun>& run = workspace_.player.run();
  if (!run || launch::is_trace_file(request.input)) return;
  Job job{Task::test_fixes, request, !run->replay.trace().host};
  job.racy_launches = fixes::racy_launches(run->report.findings);
  if (job.racy_launches.empty()) return;
  job.trace = run->replay.shared_trace();
  workspace_.tries_fixes = true;
  slot_.submit(std::move(job));
}

void FixController::collect() {
  const LoadedReply* reply = slot_.collect();
  if (reply == nullptr) return;
  workspace_.fixes = reply->fixes;
  workspace_.tries_fixes = false;
}

bool can_apply(const Workspace& workspace, const fixes::TestedFix& fix) {
  const editing::EditState& state = workspace.editing;
  return workspace.player.run() && !fix.edits.empty() && fix.file == 0 && !state.source.empty() &&
         state.buffer.text() == workspace.player.run()->replay.trace().files.at(0).text;
}

void apply_fix(Workspace& workspace, const fixes::TestedFix& fix, Commands& commands) {
  if (!can_apply(workspace, fix)) return;
  editing::TextBuffer& buffer = workspace.editing.buffer;
  const std::string text = fixes::edited(buffer.text(), fix.edits).text;
  const fixes::SourceEdit& first = fix.edits.front();
  const std::size_t end_of_first = buffer.line_start(first.line - 1) + first.column - 1 + first.text.size();
  buffer.select_all();
  buffer.paste(text);
  buffer.move_to(end_of_first);
  workspace.editing.editor_open = true;
  workspace.editing.message = "The fix is in the text. Ctrl+Z takes it out again.";
  commands.edit.actions.push_back(editing::EditAction::run);
}

}  // namespace warpwalk::session
