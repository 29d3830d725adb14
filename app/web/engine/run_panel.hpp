// One run in the page: its view, caption, source and variables, and the commands that move through it.
#pragma once

#include "app/session/forest_cache.hpp"
#include "app/web/engine/job_list.hpp"
#include "app/web/engine/live_picture.hpp"

namespace warpwalk::engine {

struct RunParts {
  std::string title;
  bool diagram = true;
  bool steps = true;  // Tabs and a caption. A chart has no steps to tell of.
  bool caption = true;
  bool source = true;
  bool variables = true;
  const session::Workspace* other = nullptr;  // The run that it is compared with.
};

class RunPanel {
 public:
  // `side` ends the names of its sections: "0", or "1" for the second of two runs.
  explicit RunPanel(std::string side) : side_(std::move(side)) {}

  // The workspace must have a run, for both.
  void show(State& state, session::Workspace& workspace, const Display& display, const RunParts& parts,
            CompilerKind compiler);
  // Does nothing for a command that is not about a run.
  void apply(const Json& command, session::Workspace& workspace);

  // With no threads or marks.
  void show_plain_source(State& state, const SourceFile& file, std::uint32_t line) const;

 private:
  void show_source(State& state, const diagrams::ViewInput& input);
  void show_view(State& state, session::Workspace& workspace, const Display& display,
                 const session::Workspace* other);

  std::string side_;
  session::ForestCache forests_;
  LivePicture view_;
  LivePicture variables_;
  SourceFile listed_;
  Json listing_;
  Json tip_;
};

// The step, for the controls that move it. Plays on, if it is time to.
void show_transport(State& state, session::Player& player, const Display& display);

}  // namespace warpwalk::engine
