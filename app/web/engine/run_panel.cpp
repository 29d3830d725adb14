#include "app/web/engine/run_panel.hpp"

#include "app/session/clicks.hpp"
#include "app/session/estimate_controller.hpp"
#include "app/session/run_labels.hpp"
#include "app/web/engine/cards.hpp"
#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/diagrams/source_listing.hpp"
#include "visualizer/diagrams/svg.hpp"
#include "visualizer/diagrams/variables_table.hpp"

namespace warpwalk::engine {
namespace {

constexpr std::size_t most_examples = 4;
constexpr std::size_t most_dots = 8;

std::string provenance_text(const Trace& trace, CompilerKind compiler) {
  if (compiler == CompilerKind::none) return "Recorded earlier, on " + trace.device.name;
  return compiler == CompilerKind::nvrtc ? "Compiled by NVRTC, run in this browser"
                                         : "Compiled by clang and run in this browser";
}

Json caption_json(const diagrams::ViewInput& input) {
  const replay::Caption caption = caption_in_focus(input, most_examples);
  Json examples = Json::array();
  for (const replay::ThreadCaption& each : caption.threads) examples.push_back(each.text);
  if (!caption.subscripts.empty()) examples.push_back(caption.subscripts.front().text);
  return {{"summary", caption.summary}, {"examples", std::move(examples)}};
}

// The threads and the gravest finding at each line that has any.
Json line_marks(const diagrams::ViewInput& input, std::uint32_t file) {
  Json marks = Json::object();
  for (const auto& [line, threads] : threads_by_line(input, file)) {
    Json dots = Json::array();
    for (const auto [thread, waiting] : std::span(threads).first(std::min(threads.size(), most_dots)))
      dots.push_back({{"colour", css_colour(input.style.theme.thread(thread))}, {"waits", waiting}});
    marks[std::to_string(line)] = {{"threads", threads.size()}, {"dots", std::move(dots)}};
  }
  for (const findings::Finding& finding : input.findings) {
    for (const Place& place : finding.places) {
      if (place.file != file) continue;
      Json& mark = marks[std::to_string(place.line)];
      if (mark.contains("severity")) continue;
      mark["severity"] = to_string(finding.severity());
      mark["finding"] = to_string(finding.kind);
    }
  }
  return marks;
}

void move_in_run(const std::string& action, const Json& command, session::Player& player) {
  const bool up = command.value("up", true);
  if (action == "step") up ? player.forward() : player.back();
  if (action == "seek") player.seek(std::min(command.at("step").get<std::uint32_t>(), player.last_step()));
  if (action == "play") player.toggle_play();
  if (action == "pace") player.next_pace();
  if (action == "follow") player.toggle_following();
  if (action == "nextThread") move_thread(player, up);
  if (action == "nextBlock") move_block(player, up);
  if (action == "select") {
    diagrams::Selection selection{
        std::min(command.at("block").get<std::uint64_t>(), player.config().grid.count() - 1)};
    if (const Json& thread = command.at("thread"); !thread.is_null()) {
      selection.thread = static_cast<std::uint32_t>(
          std::min(thread.get<std::uint64_t>(), player.config().block.count() - 1));
    }
    player.select(selection);
  }
}

}  // namespace

void RunPanel::show_plain_source(State& state, const SourceFile& file, std::uint32_t line) const {
  state["source" + side_] = listing_json(file.name, file.text);
  state["lines" + side_] = {{"current", line}, {"file", nullptr}, {"marks", Json::object()}};
}

void RunPanel::show_source(State& state, const diagrams::ViewInput& input) {
  const std::vector<replay::Step>& steps = input.replay.steps();
  const Place place = place_in_focus(input.replay, input.step, input.selection);
  const bool is_over = !input.selection.call && !diagrams::lit_line(input.selection) && !steps.empty() &&
                       steps.at(input.step).kind == replay::StepKind::end;
  if (const SourceFile& file = input.replay.trace().files.at(place.file); file != listed_) {
    listed_ = file;
    listing_ = listing_json(file.name, file.text);
  }
  state["source" + side_] = listing_;
  state["lines" + side_] = {
      {"current", is_over ? 0 : place.line}, {"file", place.file}, {"marks", line_marks(input, place.file)}};
}

void RunPanel::show_view(State& state, session::Workspace& workspace, const Display& display,
                         const session::Workspace* other) {
  const session::Player& player = workspace.player;
  const replay::Forest* forest = nullptr;
  // With no threads, the second call finds them.
  while (player.view == ViewKind::tree && player.has_steps() && forest == nullptr)
    forest = forests_.get(player.run(), player.selection().block);
  const std::size_t variant = view_variant(workspace, other);
  view_.show(state, "view" + side_, workspace, display, variant, [&](const diagrams::ViewInput& input) {
    return draw_view(player.view, input, view_sources(workspace, forest, other));
  });
}

void RunPanel::show(State& state, session::Workspace& workspace, const Display& display,
                    const RunParts& parts, CompilerKind compiler) {
  while (workspace.origin.collect()) {
  }
  const session::Player& player = workspace.player;
  const replay::Replay& replay = player.run()->replay;
  if (parts.diagram) show_view(state, workspace, display, parts.other);
  const diagrams::Selection selection = player.selection();
  const findings::Findings findings = player.findings_to_draw();
  const diagrams::ViewInput input{replay, player.step(), {}, selection, display.style, findings};
  // These views are about no one step, and need the room. Code has the source itself.
  const bool is_estimate = parts.diagram && diagrams::shows_estimate(player.view);
  const bool is_wide = is_estimate && (player.view == ViewKind::code || parts.other != nullptr);
  const bool has_variables = parts.variables && player.has_steps() && !is_estimate;
  Json& run = state["run" + side_];
  run = {{"title", parts.title},
         {"hasDiagram", parts.diagram},
         {"hasVariables", has_variables},
         {"views", parts.steps ? Json(view_names) : Json::array()},
         {"view", view_names.at(static_cast<std::size_t>(player.view))},
         {"madeBy", provenance_text(replay.trace(), compiler)},
         {"selection", nullptr}};
  // A chart names the device of its own times, and an estimate its card.
  if (player.view == ViewKind::timing || is_estimate) run["madeBy"] = "";
  if (player.has_steps() && parts.steps && !is_estimate) {
    run["selection"] = {{"block", selection.block},
                        {"thread", selection.thread ? Json(*selection.thread) : Json()},
                        {"blocks", player.config().grid.count()},
                        {"threads", player.config().block.count()},
                        {"isFollowing", player.following()}};
  }
  if (parts.caption && parts.steps && !is_estimate) state["caption" + side_] = caption_json(input);
  if (parts.source && !is_wide) show_source(state, input);
  if (has_variables) {
    variables_.show(state, "variables" + side_, workspace, display, 0, [&](diagrams::ViewInput whole) {
      whole.frame.height = diagrams::variables_height(replay, player.launch());
      return draw_variables(whole);
    });
  }
  if (!tip_.is_null()) state["tip"] = tip_;
}

void RunPanel::apply(const Json& command, session::Workspace& workspace) {
  const auto action = command.at("do").get<std::string>();
  session::Player& player = workspace.player;
  if (action == "picture") {
    const bool is_view = command.at("picture").get<std::string>().starts_with("view");
    tip_ = (is_view ? view_ : variables_).apply(command, workspace);
    return;
  }
  tip_ = nullptr;
  workspace.hovered = {};
  if (action == "view") player.view = view_named(command.at("name").get<std::string>()).value_or(player.view);
  if (action == "unzoom") player.unzoom();
  if (action == "line") {
    const std::string remark = click(workspace, {.line = Place{command.at("file"), command.at("line")}});
    if (!remark.empty()) tip_ = {{"text", remark}};
  }
  apply_to_cards(command, workspace);
  if (player.has_steps()) move_in_run(action, command, player);
}

void show_transport(State& state, session::Player& player, const Display& display) {
  if (!player.has_steps()) return;
  player.tick(display.now);
  const auto [status, severity] = session::run_status(player.run()->report);
  state["transport"] = {{"step", player.step()},
                        {"last", player.last_step()},
                        {"position", position_in_run(player)},
                        {"isPlaying", player.playing()},
                        {"pace", session::pace_names.at(static_cast<std::size_t>(player.pace))},
                        {"status", status},
                        {"severity", severity ? to_string(*severity) : "good"}};
}

}  // namespace warpwalk::engine
