#include "app/session/clicks.hpp"

#include <fmt/format.h>

namespace warpwalk::session {

bool is_one_cell(const Player& player, const diagrams::Hit& hit) {
  if (!hit.cell || hit.turn) return false;
  const replay::Replay& replay = player.run()->replay;
  const Array* array = find_array(replay.trace(), replay.launch(player.launch()), hit.cell->address);
  return array != nullptr && hit.cell->size <= array->element.size;
}

bool is_source_line(const diagrams::Hit& hit) {
  return hit.line && !hit.step && !hit.thread && !hit.cell && !hit.call && !hit.turn;
}

std::optional<std::uint32_t> call_at(const diagrams::LoadedRun& run, Place line) {
  for (const diagrams::HostRow& row : run.outline.host.rows) {
    if (!row.calls.empty() && diagrams::place_of_call(run.replay.trace(), row.calls.front()) == line)
      return row.calls.front();
  }
  return std::nullopt;
}

void follow_finding(Workspace& workspace, std::size_t finding) {
  Player& player = workspace.player;
  player.go_to_finding(finding);
  workspace.origin.ask(player.run(), player.step(), player.run()->report.findings[finding].cells.at(0));
}

std::string click(Workspace& workspace, const diagrams::Hit& hit) {
  if (hit.turn && hit.turn->key == diagrams::card_key) {
    workspace.card = workspace.estimates.cards.at(static_cast<std::size_t>(hit.turn->page)).name;
    return "";
  }
  Player& player = workspace.player;
  const findings::Findings& findings = player.run()->report.findings;
  for (std::size_t k = 0; hit.finding && k < findings.size(); ++k) {
    const findings::Finding& finding = findings[k];
    if (finding.kind != hit.finding || finding.step != hit.step ||
        std::ranges::count(finding.places, hit.line) == 0)
      continue;
    player.go_to_finding(k);
    return "";
  }
  if (is_one_cell(player, hit)) {
    workspace.origin.ask(player.run(), hit.step.value_or(player.step()), *hit.cell);
    if (hit.thread) return "";
  } else if (hit.step && !hit.cell) {
    player.seek(*hit.step);
  } else if (const auto call = is_source_line(hit) ? call_at(*player.run(), *hit.line) : hit.call) {
    player.go_to_call(*call);
    player.view = ViewKind::timeline;
  } else if (is_source_line(hit) && !player.run_to(*hit.line)) {
    return fmt::format("{} runs line {}.", player.following() ? "The followed thread never" : "No thread",
                       hit.line->line);
  }
  diagrams::Selection selection = player.selection();
  if (hit.turn) {
    selection.pages[hit.turn->key] = hit.turn->page;
    selection.zooms.erase(hit.turn->key);
  }
  if (hit.block || hit.thread) {
    const std::uint64_t block = hit.block.value_or(selection.block);
    // A second click lets go of a thread.
    const bool again = block == selection.block && hit.thread == selection.thread && !hit.step;
    selection.block = block;
    selection.thread = again ? std::nullopt : hit.thread;
  }
  player.select(selection);
  return "";
}

void show_value(Player& player, const replay::HeldValue& value) {
  player.seek(value.step);
  if (value.writer) player.select({value.writer->block});
  player.keep_in_sight(value.cell);
}

void move_block(Player& player, bool up) {
  diagrams::Selection selection = player.selection();
  if (up && selection.block + 1 < player.config().grid.count()) ++selection.block;
  if (!up && selection.block > 0) --selection.block;
  player.select(selection);
}

void move_thread(Player& player, bool up) {
  diagrams::Selection selection = player.selection();
  const auto last = static_cast<std::uint32_t>(player.config().block.count() - 1);
  if (!selection.thread) {
    selection.thread = up ? 0 : last;
  } else {
    selection.thread = up ? std::min(*selection.thread + 1, last) : std::max(*selection.thread, 1U) - 1;
  }
  player.select(selection);
}

}  // namespace warpwalk::session
