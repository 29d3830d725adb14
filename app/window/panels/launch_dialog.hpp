// The dialog that sets a source file's launch and arguments.
#pragma once

#include "app/window/panels/text_input.hpp"

namespace warpwalk::panels {

class LaunchDialog {
 public:
  void press(const editor::Keystroke& stroke, EditState& state, EditCommands& commands);
  void show(Canvas& canvas, EditState& state, EditCommands& commands);

 private:
  void show_field(Canvas& canvas, Rect rect, EditState& state, std::size_t index);

  std::vector<TextArea> areas_;
  bool follows_field_ = false;
  std::size_t revealed_field_ = 0;
};

}  // namespace warpwalk::panels
