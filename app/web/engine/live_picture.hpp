// One Drawing of a run in the page, and what the pointer and the arrow keys do in it.
#pragma once

#include "app/session/drawing_cache.hpp"
#include "app/web/engine/state.hpp"

namespace warpwalk::engine {

class LivePicture {
 public:
  using Draw = std::function<diagrams::Drawing(const diagrams::ViewInput&)>;

  // Fills the section and its marks, if the page has given it a frame.
  void show(State& state, const std::string& section, session::Workspace& workspace, const Display& display,
            std::size_t variant, const Draw& draw);

  // Returns what to tell the user, if anything.
  Json apply(const Json& command, session::Workspace& workspace);

 private:
  [[nodiscard]] const diagrams::Hit* hit_for(const Json& command, diagrams::Point at);

  session::DrawingCache cache_;
  Json picture_;
  std::optional<diagrams::Point> cursor_;
  bool shows_cursor_ = false;
};

}  // namespace warpwalk::engine
