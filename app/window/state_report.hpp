// What the window shows, as JSON, for a program that drives it. docs/window.md lists the fields.
#pragma once

#include <cstdint>
#include <string>

#include "app/session/learner_state.hpp"
#include "app/window/panels/canvas.hpp"

namespace warpwalk::window {

// `learner` is null in the workspace. `resting` says that no further frame will come until something happens.
std::string state_report(const session::UiState& ui, const session::LearnerState* learner,
                         const panels::FrameContents& contents, std::uint64_t frame, bool resting);

}  // namespace warpwalk::window
