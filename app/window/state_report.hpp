// What the window shows, as JSON, for a program that drives it. docs/window.md lists the fields.
#pragma once

#include <cstdint>
#include <string>

#include "visualizer/panels/canvas.hpp"
#include "visualizer/panels/desk.hpp"

namespace warpwalk {

// `resting` says that no further frame will come until something happens.
std::string state_report(const Desk& desk, const FrameContents& contents, std::uint64_t frame, bool resting);

}  // namespace warpwalk
