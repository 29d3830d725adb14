// Every colour of the diagrams and the window, by what it means.
#pragma once

#include <array>
#include <cstdint>

#include "visualizer/diagrams/drawing.hpp"

namespace warpwalk {

struct Theme {
  Colour page = rgb(0xf3f4f7);
  Colour panel = rgb(0xffffff);
  Colour inset = rgb(0xf6f7f9);  // Captions, and cells that nothing touches.
  Colour border = rgb(0xdfe3e9);
  Colour outline = rgb(0xd0d6df);  // Of cells that nothing touches.

  Colour text = rgb(0x1c2330);
  Colour muted = rgb(0x5f6b80);
  Colour faint = rgb(0x939cab);

  Colour accent = rgb(0x1d5fd6);
  Colour on_accent = rgb(0xffffff);
  Colour bar = rgb(0xb7c0ce);
  Colour current_row = rgb(0xfff9e6);
  Colour current_line = rgb(0xffefbf);
  Colour good = rgb(0x0f7048);
  Colour warning = rgb(0x8a5a00);
  Colour error = rgb(0xc22a2a);

  Colour keyword = rgb(0x1a4fb4);
  Colour cuda_word = rgb(0x8a3ba8);
  Colour literal = rgb(0xa34b00);
  Colour comment = rgb(0x687486);

  // Orange, blue, green, purple, sky, vermilion, olive, grey.
  std::array<Colour, 8> threads{rgb(0xe69f00), rgb(0x0072b2), rgb(0x009e73), rgb(0x9b59b6),
                                rgb(0x56b4e9), rgb(0xd55e00), rgb(0xb5a800), rgb(0x777777)};

  // By index within the block. The colours repeat, so always show the number too.
  [[nodiscard]] Colour thread(std::uint32_t index) const { return threads.at(index % threads.size()); }

  // A pale version, to put text on.
  [[nodiscard]] Colour tint(Colour colour) const { return mix(panel, colour, 0.21F); }
  [[nodiscard]] Colour wash(Colour colour) const { return mix(panel, colour, 0.09F); }

  // Text that can be read on a strong colour.
  [[nodiscard]] Colour ink_on(Colour fill) const {
    const int brightness = (299 * fill.red) + (587 * fill.green) + (114 * fill.blue);
    return brightness > 145000 ? rgb(0x1c2330) : rgb(0xffffff);
  }
};

constexpr Theme dark_theme() {
  return {.page = rgb(0x11151c),
          .panel = rgb(0x1b212b),
          .inset = rgb(0x232a36),
          .border = rgb(0x323b4a),
          .outline = rgb(0x465163),
          .text = rgb(0xe9edf4),
          .muted = rgb(0xaab4c5),
          .faint = rgb(0x7d889b),
          .accent = rgb(0x7fb0ff),
          .on_accent = rgb(0x11151c),
          .bar = rgb(0x5a6679),
          .current_row = rgb(0x33301f),
          .current_line = rgb(0x4a4120),
          .good = rgb(0x6fd3a2),
          .warning = rgb(0xf0bd5e),
          .error = rgb(0xff8d85),
          .keyword = rgb(0x8db8ff),
          .cuda_word = rgb(0xd9a3f0),
          .literal = rgb(0xf5b27a),
          .comment = rgb(0x9aa5b7),
          .threads = {rgb(0xe69f00), rgb(0x3d9be0), rgb(0x1fb98c), rgb(0xb77fd1), rgb(0x9bd4f5),
                      rgb(0xf07a2e), rgb(0xd6ca3a), rgb(0x9e9e9e)}};
}

// Blocks differ by outline: solid, dashed, then the other patterns in turn.
constexpr Dash block_dash(std::uint64_t block) {
  return static_cast<Dash>(block % (static_cast<std::uint64_t>(Dash::long_dash) + 1));
}

}  // namespace warpwalk
