// The playground: one input of the user's, run with a line of flags.
#pragma once

#include "app/session/workspace_controller.hpp"
#include "app/web/engine/run_panel.hpp"

namespace warpwalk::engine {

class Playground final : session::Editor {
 public:
  // The command is a "run": it has the input, its edited text, its flags, and a step and a view to open at.
  Playground(JobList& jobs, const Json& command);

  [[nodiscard]] const std::string& input() const { return request_.input; }
  void apply(const Json& command);
  void take_replies();
  void show(State& state, const Display& display);

 private:
  void open(const std::string& /*input*/) override {}
  void prepare(spec::Request& request) override { request = request_; }
  void accept(const spec::Request& request, const session::JobResult& result) override;
  [[nodiscard]] bool holds_unasked_draft() const override { return false; }
  bool apply(const editing::EditCommands& commands) override { return !commands.actions.empty(); }
  bool collect() override { return false; }

  void run(const Json& command);
  void replace_text(const std::string& from, const std::string& text);
  [[nodiscard]] Json launch_json() const;

  JobList& jobs_;
  spec::Request request_;
  spec::Outline outline_;
  session::Workspace workspace_;
  std::optional<session::WorkspaceController> controller_;  // None until the flags can be read.
  RunPanel panel_{"0"};
  std::vector<Json> placing_;  // Commands for the first run that comes.
  Json replacement_;
};

// What the playground offers to start from.
Json examples_json(const Files& files);
// A catalog's or a lesson's kernel, as the page's document: its input, source and flags. Throws InputError.
Json document_json(const spec::Request& request, const Files& files);

}  // namespace warpwalk::engine
