#include "app/web/engine/cards.hpp"

#include "app/session/clicks.hpp"
#include "app/session/fix_controller.hpp"
#include "app/session/run_labels.hpp"
#include "visualizer/diagrams/wrong_map.hpp"
#include "visualizer/replay/host_caption.hpp"

namespace warpwalk::engine {
namespace {

constexpr diagrams::Size wrong_map_room{300, 144};

Json finding_card(const session::Workspace& workspace, const Display& display, std::size_t index) {
  const diagrams::LoadedRun& run = *workspace.player.run();
  const findings::Finding& finding = run.report.findings[index];
  const bool is_marked = workspace.player.finding() == index;
  const bool is_wrong_result = finding.kind == findings::FindingKind::wrong_result;
  const bool advises =
      (is_marked || finding.severity() != findings::Severity::note) && !workspace.hides_fixes;
  const fixes::TestedFix* fix = fixes::fix_for(workspace.fixes, finding);
  const Message advice = advises && !finding.fix.empty() ? advice_for(workspace.fixes, finding) : Message();
  return {{"index", index},
          {"kind", to_string(finding.kind)},
          {"severity", to_string(finding.severity())},
          {"facts", session::finding_facts(run.replay.trace(), finding)},
          {"message", finding.message()},
          {"advice", advice.text({FrontEndKind::window, finding.language})},
          {"isTested", fix != nullptr && !fix->edits.empty()},
          {"canApply", fix != nullptr && can_apply(workspace, *fix)},
          {"isMarked", is_marked},
          {"canFollow", is_wrong_result && !finding.threads.empty()},
          {"isFirstRace", workspace.offers_orders && session::first_race(run) == index},
          {"map", is_wrong_result
                      ? picture_json(draw_wrong_map(display.style.theme, run, finding, wrong_map_room),
                                     display.style.fonts)
                      : Json()}};
}

Json origin_card(const session::OriginTrail& trail) {
  const replay::Provenance* origin = trail.current();
  if (origin == nullptr) return nullptr;
  Json sources = Json::array();
  for (const replay::HeldValue& source : origin->sources)
    sources.push_back({{"role", role_text(source.role)}, {"text", source.text}});
  return {{"value", origin->value.text},
          {"description", origin->description},
          {"ending", origin->ending},
          {"sources", std::move(sources)},
          {"more", origin->source_count - origin->sources.size()},
          {"hasPrevious", trail.previous() != nullptr}};
}

Json orders_card(const session::OtherOrders& orders) {
  if (!orders.found && orders.failure.empty()) return nullptr;
  Json runs = Json::array();
  if (orders.found && !orders.found->cell.empty()) {
    for (const run::OrderedRun& run : orders.found->runs) {
      runs.push_back({{"name", session::order_name(run.schedule)},
                      {"value", orders.found->cell + " = " + run.value},
                      {"isShown", orders.shown == runs.size()}});
    }
  }
  return {{"text", orders.found ? orders.found->outcome().text({FrontEndKind::window}) : orders.failure},
          {"runs", std::move(runs)}};
}

}  // namespace

Json cards_json(const session::Workspace& workspace, const Display& display, CardChoice choice) {
  const diagrams::LoadedRun& run = *workspace.player.run();
  const Trace& trace = run.replay.trace();
  Json findings = Json::array();
  for (std::size_t k = 0; k < run.report.findings.size(); ++k) {
    if (choice.findings || (workspace.player.finding() == k && choice.unasked != k))
      findings.push_back(finding_card(workspace, display, k));
  }
  return {{"findings", std::move(findings)},
          {"unchecked", choice.findings ? unchecked_text(run.report, FrontEndKind::window) : ""},
          {"asExpected", choice.findings ? as_expected_text(trace, run.report) : ""},
          {"origin", origin_card(workspace.origin)},
          {"orders", orders_card(workspace.orders)},
          {"ending", choice.output && trace.host ? replay::ending_text(trace) : ""},
          {"output", choice.output ? session::output_to_show(run.output) : ""}};
}

void apply_to_cards(const Json& command, session::Workspace& workspace) {
  const auto action = command.at("do").get<std::string>();
  const auto index = command.value("index", std::size_t{0});
  session::Player& player = workspace.player;
  session::OriginTrail& trail = workspace.origin;
  // The click may have been on the cards of an earlier run.
  if (const findings::Findings& findings = player.run()->report.findings; index < findings.size()) {
    if (action == "finding") player.go_to_finding(index);
    if (action == "followFinding" && !findings[index].cells.empty()) follow_finding(workspace, index);
  }
  if (action == "nextFinding") player.next_finding();
  if (action == "unmark") {
    trail.close();
    player.unmark();
  }
  if (action == "followSource" && trail.current() != nullptr && index < trail.current()->sources.size()) {
    const replay::HeldValue source = trail.current()->sources[index];
    show_value(player, source);
    trail.follow(source);
  }
  if (action == "previousValue" && trail.previous() != nullptr) {
    show_value(player, trail.previous()->value);
    trail.retreat();
  }
}

}  // namespace warpwalk::engine
