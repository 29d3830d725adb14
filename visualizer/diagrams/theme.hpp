// Every colour of the diagrams and the window, by what it means.
#pragma once

#include <array>
#include <cstdint>

#include "visualizer/diagrams/drawing.hpp"

namespace warpwalk::diagrams {

struct Theme {
  Colour page = rgb(0xf3f4f7);
  Colour panel = rgb(0xffffff);
  Colour inset = rgb(0xf6f7f9);  // Captions, and cells that nothing touches.
  Colour border = rgb(0xdfe3e9);
  Colour outline = rgb(0xd0d6df);  // Of cells that nothing touches.

  Colour text = rgb(0x1c2330);
  Colour muted = rgb(0x5f6b80);
  Colour faint = rgb(0x7d8797);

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
  Colour comment = rgb(0x5f6b7d);

  // Orange, blue, green, purple, sky, vermilion, sand, grey. They differ in lightness too, which keeps them
  // apart for colour-blind viewers.
  std::array<Colour, 8> threads{rgb(0xe69f00), rgb(0x0577c4), rgb(0x19a878), rgb(0x7d368a),
                                rgb(0x45b8fd), rgb(0xc34f00), rgb(0xc0a860), rgb(0x6a6c70)};

  // By index within the block. The colours repeat, so always show the number too.
  [[nodiscard]] Colour thread(std::uint32_t index) const { return threads.at(index % threads.size()); }

  // A pale version, to put text on.
  [[nodiscard]] Colour tint(Colour colour) const { return mix(panel, colour, 0.21F); }
  [[nodiscard]] Colour wash(Colour colour) const { return mix(panel, colour, 0.09F); }

  // Text that can be read on a strong colour.
  [[nodiscard]] Colour ink_on(Colour fill) const {
    // Squares are near enough to sRGB's curve. At the threshold, both inks have the same contrast.
    const int luminance =
        (21 * fill.red * fill.red) + (72 * fill.green * fill.green) + (7 * fill.blue * fill.blue);
    return luminance > 100 * 127 * 127 ? rgb(0x1c2330) : rgb(0xffffff);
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
          .faint = rgb(0x8691a4),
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
          .comment = rgb(0xa6b1c2),
          .threads = {rgb(0xe69f00), rgb(0x5dbaff), rgb(0x20a070), rgb(0xb576bf), rgb(0xa4d5f6),
                      rgb(0xe87430), rgb(0xe8da54), rgb(0x9ca1a4)}};
}

// Blocks differ by outline: solid, dashed, then the other patterns in turn.
constexpr Dash block_dash(std::uint64_t block) {
  return static_cast<Dash>(block % (static_cast<std::uint64_t>(Dash::long_dash) + 1));
}

}  // namespace warpwalk::diagrams
