// The controls that panels are made of.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "app/window/panels/canvas.hpp"

namespace warpwalk::panels {

constexpr float card_padding = 18;

void card(Canvas& canvas, Rect rect);

enum class ButtonLook : std::uint8_t { plain, primary, chosen, disabled };

// Returns whether it was clicked. Its text is its name too.
bool button(Canvas& canvas, Rect rect, const std::string& text, ButtonLook look = ButtonLook::plain,
            const std::string& tooltip = {});

// A quiet button, of words alone.
bool text_button(Canvas& canvas, const std::string& name, Rect rect, const std::string& text,
                 const std::string& tooltip);

// Returns the position that it is dragged to, of `count`.
std::optional<std::size_t> slider(Canvas& canvas, const std::string& name, Rect rect, std::size_t position,
                                  std::size_t count);

// "Block < 3 >" at the right end of `room`, which is cut back. Returns the number chosen.
std::optional<std::uint64_t> chooser(Canvas& canvas, const std::string& noun, Rect& room,
                                     std::optional<std::uint64_t> value, std::uint64_t count);

void spinner(Canvas& canvas, Point centre);

// Wrapped text at the top of `room`, which is cut back.
void add_text(Canvas& canvas, Rect& room, std::string_view text, Font font, Colour colour);

// A rounded box behind whatever `fill` puts at the top of the room that it is given. Returns the box.
Rect boxed(Canvas& canvas, Rect& room, Colour ground, Colour outline, const std::function<void(Rect&)>& fill);

// Lets Tab choose some text in a scrolled area, and then the arrows scroll it.
void scroll_by_keys(Canvas& canvas, const std::string& name, Rect rect);

// A title and a Close button at the top of `room`, which is cut back. Returns whether that was clicked.
bool dialog_heading(Canvas& canvas, Rect& room, std::string_view title);

// A cross, named `name`. Returns whether it was clicked.
bool close_button(Canvas& canvas, const std::string& name, Rect rect);

// Text at the right end of `room`, which is cut back by it and by `gap`.
void add_right_label(Canvas& canvas, Rect& room, std::string_view text, float gap, Colour colour);

// A scrolled area that learns the height of its contents by painting them. It starts at the top.
class Scroller {
 public:
  void show(Canvas& canvas, const char* name, Rect rect, const std::function<void(Rect&)>& fill);

  // From within `fill`, for something that it has placed.
  void reveal(Canvas& canvas, Rect rect);

  [[nodiscard]] float height() const { return height_; }

 private:
  float height_ = 0;
  float top_ = 0;
  std::optional<Rect> reveal_ = Rect{};
};

}  // namespace warpwalk::panels
