// The window's one or two open kernels, each with its editor and controller.
#pragma once

#include <optional>

#include "app/session/ui_state.hpp"
#include "app/window/editor/edit_session.hpp"

namespace warpwalk::window {

class UiController {
 public:
  // Keeps references to `ui` and `front_end`.
  UiController(session::UiState& ui, const session::FrontEnd& front_end,
               const session::StartOptions& opening);

  void collect();
  // Returns whether `ui` changed.
  bool apply(const session::UiCommands& commands);
  bool may_close(editor::Closing what);

 private:
  struct OpenKernel {
    OpenKernel(session::Workspace& workspace, const session::FrontEnd& front_end,
               const session::StartOptions& opening)
        : editor(workspace.editing, front_end.wake), controller(workspace, editor, front_end, opening) {}

    editor::EditSession editor;
    session::WorkspaceController controller;
  };

  void compare_with(const spec::Request& request);

  session::UiState& ui_;
  const session::FrontEnd& front_end_;
  spec::Request first_request_;
  OpenKernel main_;
  std::optional<OpenKernel> compared_;
};

}  // namespace warpwalk::window
