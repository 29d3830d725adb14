// What stands in words beside a run: its findings, its output, and where a value came from.
#pragma once

#include "app/web/engine/state.hpp"

namespace warpwalk::engine {

struct CardChoice {
  bool findings = true;                // If not, only one that the user has marked.
  std::optional<std::size_t> unasked;  // Marked by the page and not by the user, so still left out.
  bool output = true;
};

Json cards_json(const session::Workspace& workspace, const Display& display, CardChoice choice);

// Does nothing for a command that is not a card's.
void apply_to_cards(const Json& command, session::Workspace& workspace);

}  // namespace warpwalk::engine
