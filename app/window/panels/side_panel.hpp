// The left panel: the kernel's description and sliders, then its findings, output and notices.
#pragma once

#include "app/window/panels/panel.hpp"
#include "app/window/panels/widgets.hpp"

namespace warpwalk::panels {

// Each takes what it needs from the top of `room`. `index` is into the description's settings.
void show_setting(const PanelContext& context, Rect& room, std::size_t index);
void show_output(Canvas& canvas, Rect& room, const diagrams::LoadedRun& run);

class SidePanel {
 public:
  // With `compared`, it holds the sliders and findings of both.
  void show(const PanelContext& context, Rect rect, const PanelContext* compared = nullptr);

 private:
  // What the user last asked for, which is scrolled into sight when it changes.
  struct Subject {
    std::optional<std::size_t> finding;
    std::uint64_t origin_changes = 0;
    bool orders = false;
  };

  void show_contents(const PanelContext& context, Rect& room, Subject& last, bool brief);

  Scroller scroller_;
  std::array<Subject, 2> subjects_;
};

}  // namespace warpwalk::panels
