// The controls that panels are made of.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "visualizer/panels/canvas.hpp"
#include "visualizer/panels/player.hpp"

namespace warpwalk {

constexpr float card_padding = 18;

void card(Canvas& canvas, Rect rect);

enum class ButtonLook : std::uint8_t { plain, primary, chosen, disabled };

// Returns whether it was clicked. Its text is its name too.
bool button(Canvas& canvas, Rect rect, const std::string& text, ButtonLook look = ButtonLook::plain,
            const std::string& tooltip = {});

// Returns the position that it is dragged to, of `count`.
std::optional<std::size_t> slider(Canvas& canvas, const std::string& name, Rect rect, std::size_t position,
                                  std::size_t count, bool focused);

// "Block < 3 > of 16" at the right end of `room`, which is cut back. Returns the number chosen.
std::optional<std::uint64_t> chooser(Canvas& canvas, const std::string& noun, Rect& room,
                                     std::optional<std::uint64_t> value, std::uint64_t count);

void spinner(Canvas& canvas, Point centre);

// Paints a Drawing and lets the mouse read its tooltips, select and turn pages.
void show_drawing(Canvas& canvas, const std::string& name, const Drawing& drawing, Point origin,
                  Player& player);

}  // namespace warpwalk
