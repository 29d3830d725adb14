#include "app/web/engine/playground.hpp"

#include <fmt/format.h>

#include "app/cli/flags/flags.hpp"
#include "app/session/problems.hpp"
#include "app/web/engine/cards.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "kernels/launch/input.hpp"
#include "messages/commands.hpp"

namespace warpwalk::engine {
namespace {

std::string setting_flags(const spec::NamedValues& values) {
  std::string flags;
  for (const auto& [name, value] : values)
    flags += fmt::format("{}--set {}={}", flags.empty() ? "" : " ", name, value);
  return flags;
}

}  // namespace

Playground::Playground(JobList& jobs, const Json& command) : jobs_(jobs) { run(command); }

void Playground::run(const Json& command) {
  const auto input = command.at("input").get<std::string>();
  request_ = {.input = input};
  try {
    request_ = flags::parse_request(input, flags::split_words(command.at("flags").get<std::string>()));
    // The command line would take such a word for a program's other source.
    if (!request_.more_sources.empty()) throw InputError(msg::not_a_flag(request_.more_sources.front()));
  } catch (const InputError& error) {
    if (controller_) controller_->apply({.cancel = true});
    workspace_.player.show(nullptr);
    workspace_.errors = session::quoted_problems(error.diagnostics(), jobs_.front_end().files);
    return;
  }
  if (!launch::is_trace_file(input)) {
    request_.device = devices::DeviceChoice::cpu;
    request_.source_text = command.at("source").get<std::string>();
    workspace_.editing.source = input;
    workspace_.editing.buffer = editing::TextBuffer(*request_.source_text);
  }
  placing_ = command.value("then", std::vector<Json>());
  if (controller_) {
    controller_->apply({.run_again = true});
  } else {
    controller_.emplace(workspace_, static_cast<session::Editor&>(*this), jobs_.front_end(),
                        session::StartOptions{request_});
  }
}

void Playground::accept(const spec::Request& /*request*/, const session::JobResult& result) {
  outline_ = result.input.outline;
}

void Playground::replace_text(const std::string& from, const std::string& text) {
  replacement_ = {{"from", from}, {"text", text}};
}

void Playground::apply(const Json& command) {
  const auto action = command.at("do").get<std::string>();
  if (action == "run") run(command);
  if (action == "repair")
    replace_text(command.at("text"), compiler::with_plain_characters(command.at("text")));
  if (!controller_) return;
  session::Commands commands{.cancel = action == "cancel",
                             .try_orders = action == "tryOrders",
                             .leave_orders = action == "leaveOrders"};
  const auto index = command.value("index", std::size_t{0});
  if (action == "showOrder" && workspace_.orders.found && index < workspace_.orders.found->runs.size())
    commands.show_order = index;
  if (action == "slider") move_slider(workspace_, command, commands);
  if (action == "testFixes") jobs_.release_fixes();
  controller_->apply(commands);
  if (!workspace_.player.run()) return;
  panel_.apply(command, workspace_);
  const findings::Findings& findings = workspace_.player.run()->report.findings;
  if (action != "applyFix" || index >= findings.size()) return;
  if (const fixes::TestedFix* fix = fixes::fix_for(workspace_.fixes, findings[index]);
      fix != nullptr && can_apply(workspace_, *fix))
    replace_text(*request_.source_text, fixes::edited(workspace_.editing.buffer.text(), fix->edits).text);
}

void Playground::take_replies() {
  if (controller_) controller_->collect();
  if (!workspace_.player.run() || !workspace_.activity.empty()) return;
  for (const Json& command : std::exchange(placing_, {})) panel_.apply(command, workspace_);
  if (controller_) controller_->collect();  // The view that they chose may need an estimate.
}

Json Playground::launch_json() const {
  Json kernels = Json::array();
  for (const spec::KernelOutline& kernel : outline_.kernels) kernels.push_back(kernel.name);
  const bool has_launch = outline_.launch.is_given();
  return {{"kernels", std::move(kernels)},
          {"kernel", outline_.launch.kernel},
          {"flags", has_launch ? flags::launch_line(outline_.launch) : setting_flags(workspace_.values)},
          {"origin", outline_.origin.text({FrontEndKind::window})},
          {"isGuess", outline_.is_guess}};
}

void Playground::show(State& state, const Display& display) {
  Json remarks = Json::array();
  for (const Diagnostic& warning : workspace_.warnings)
    remarks.push_back(to_string(warning, {FrontEndKind::window}));
  for (const Message& notice : workspace_.notices) remarks.push_back(notice.text({FrontEndKind::window}));
  const std::string source = request_.source_text.value_or("");
  state["playground"] = {{"title", workspace_.description.title},
                         {"text", workspace_.description.text},
                         {"remarks", std::move(remarks)},
                         {"ranText", source},
                         {"canTestFixes", jobs_.holds_fixes()},
                         {"canTryOrders", request_.source_text && !workspace_.orders.asked()}};
  state["launch"] = launch_json();
  state["replacement"] = std::exchange(replacement_, nullptr);
  state["canRepair"] = !workspace_.errors.empty() && compiler::with_plain_characters(source) != source;
  state["sliders"] = sliders_json(workspace_);
  state["activity"] = workspace_.activity;
  if (workspace_.orders.busy) state["activity"] = "Trying other orders…";
  if (workspace_.tries_fixes && !jobs_.holds_fixes()) state["activity"] = "Testing fixes…";
  const auto& run = workspace_.player.run();
  if (!run) {
    state["problems"] = problems_json(workspace_.errors);
    state["stage"] =
        !workspace_.activity.empty() ? "busy" : (workspace_.errors.empty() ? "stopped" : "problems");
    return;
  }
  state["stage"] = "run";
  show_transport(state, workspace_.player, display);
  panel_.show(state, workspace_, display, {}, jobs_.compiler_of(run->replay.trace()));
  state["cards0"] = cards_json(workspace_, display, {});
}

Json examples_json(const Files& files) {
  Json examples = Json::array();
  for (const auto& [name, description] : catalog::catalog(files))
    examples.push_back({{"input", name}, {"title", description.title}});
  return examples;
}

Json document_json(const spec::Request& request, const Files& files) {
  std::string flags = setting_flags(request.settings);
  if (request.schedule) flags += " --schedule " + to_string(*request.schedule);
  return {{"input", request.input},
          {"source", launch::recipe_for(request, files).source_text()},
          {"flags", flags}};
}

}  // namespace warpwalk::engine
