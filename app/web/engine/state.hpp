// The page's state, as JSON, and the parts that all its screens share. app/web/client/state.ts has its types.
// Users' text crosses as plain strings. Only a Drawing crosses as markup.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "app/session/workspace.hpp"
#include "lessons/engine/lesson/prose.hpp"

namespace warpwalk::engine {

using Json = nlohmann::json;

// By section. The page is sent only those that have changed.
using State = std::map<std::string, Json>;

// What the page has told of itself.
struct Display {
  diagrams::Style style;
  std::map<std::string, diagrams::Size> frames;  // The room for each picture that is in sight, by section.
  double now = 0;                                // In seconds.
  bool has_motion = true;

  [[nodiscard]] std::optional<diagrams::Size> frame(const std::string& section) const;
};

Json prose_json(const lesson::Prose& prose);
// Lines of coloured spans.
Json listing_json(const std::string& name, std::string_view text);

std::string svg_of(const std::vector<diagrams::Shape>& shapes, const diagrams::Fonts& fonts);
Json picture_json(const diagrams::Drawing& drawing, const diagrams::Fonts& fonts);

Json sliders_json(const session::Workspace& workspace);
// For a slider's command.
void move_slider(const session::Workspace& workspace, const Json& command, session::Commands& commands);
Json problems_json(const std::vector<session::Problem>& problems);

}  // namespace warpwalk::engine
