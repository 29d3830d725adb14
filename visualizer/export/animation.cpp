#include "visualizer/export/slides.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <unordered_map>

#include "kernels/base/error.hpp"
#include "visualizer/diagrams/overlays.hpp"
#include "visualizer/export/raster.hpp"
#include "visualizer/export/step_choice.hpp"

namespace warpwalk::exports {
namespace {

constexpr std::uint32_t most_animated_steps = 48;
constexpr int motion_frames = 10;
// In hundredths of a second.
constexpr int motion_delay = 7;
constexpr int reading_delay = 160;
constexpr int closing_delay = 400;

constexpr int palette_size = 256;
constexpr int unchanged = palette_size - 1;  // The transparent index.

void check(int status) { require(status == GIF_OK, "giflib refuses a frame"); }

int append_bytes(GifFileType* gif, const GifByteType* bytes, int count) {
  static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
  return count;
}

int distance(GifColorType a, GifColorType b) {
  const auto squared = [](int difference) { return difference * difference; };
  return squared(a.Red - b.Red) + squared(a.Green - b.Green) + squared(a.Blue - b.Blue);
}

GifColorType colour_of(std::uint32_t pixel) {
  const diagrams::Colour colour = diagrams::rgb(pixel);
  return {colour.red, colour.green, colour.blue};
}

using PixelCounts = std::unordered_map<std::uint32_t, std::uint32_t>;

// Flat colours stay exact, since diagrams are mostly flat. The shades of their edges share what is left.
class Palette {
 public:
  explicit Palette(const PixelCounts& counts) {
    constexpr std::uint32_t flat_count = 200;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> common;
    for (const auto& [pixel, count] : counts) common.emplace_back(count, pixel);
    std::ranges::sort(common, std::greater{});
    for (const int least_distance : {40 * 40, 16 * 16, 6 * 6}) {
      for (const auto& [count, pixel] : common) {
        if (size_ == unchanged) break;
        const GifColorType colour = colour_of(pixel);
        const bool is_flat = count >= flat_count && size_ < palette_size / 2;
        if (size_ == 0 || distance(colour, colours_.at(nearest(colour))) > (is_flat ? 0 : least_distance))
          colours_.at(size_++) = colour;
      }
    }
    for (const auto& [count, pixel] : common) indexes_[pixel] = nearest(colour_of(pixel));
  }

  [[nodiscard]] GifPixelType index_of(std::uint32_t pixel) const { return indexes_.at(pixel); }
  ColorMapObject map() { return {palette_size, 8, false, colours_.data()}; }

 private:
  [[nodiscard]] GifPixelType nearest(GifColorType colour) const {
    const std::span taken(colours_.data(), size_);
    return std::ranges::min_element(taken, {}, [&](GifColorType each) { return distance(each, colour); }) -
           taken.begin();
  }

  std::array<GifColorType, palette_size> colours_{};
  std::size_t size_ = 0;
  std::unordered_map<std::uint32_t, GifPixelType> indexes_;
};

// Images as a GIF that plays for ever.
class GifWriter {
 public:
  GifWriter(int width, int height)
      : gif_(EGifOpen(&bytes_, append_bytes, nullptr),
             [](GifFileType* gif) { EGifCloseFile(gif, nullptr); }) {
    require(gif_ != nullptr, "giflib does not start");
    EGifSetGifVersion(gif_.get(), true);
    check(EGifPutScreenDesc(gif_.get(), width, height, 8, 0, nullptr));
    constexpr std::string_view looping = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
    check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_.get(), looping.size(), looping.data()));
    check(EGifPutExtensionBlock(gif_.get(), for_ever.size(), for_ever.data()));
    check(EGifPutExtensionTrailer(gif_.get()));
  }

  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;
  ~GifWriter() = default;

  // Stores only what differs from the frame before, with a palette of its own.
  void add(const Image& frame, int hundredths_of_a_second) {
    const auto differs = [&](int at) {
      return shown_.pixels.empty() || shown_.pixels[at] != frame.pixels[at];
    };
    PixelCounts counts;
    int left = frame.width - 1;
    int top = frame.height - 1;
    int right = 0;
    int bottom = 0;
    for (int y = 0; y < frame.height; ++y) {
      for (int x = 0; x < frame.width; ++x) {
        if (!differs((y * frame.width) + x)) continue;
        ++counts[frame.pixels[(y * frame.width) + x]];
        left = std::min(left, x);
        right = std::max(right, x);
        top = std::min(top, y);
        bottom = y;
      }
    }
    if (counts.empty()) left = top = 0;  // One transparent pixel carries the delay.

    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredths_of_a_second, unchanged};
    std::array<GifByteType, 4> packed{};
    EGifGCBToExtension(&control, packed.data());
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()));
    Palette palette(counts);
    const ColorMapObject map = palette.map();
    const int width = right - left + 1;
    check(EGifPutImageDesc(gif_.get(), left, top, width, bottom - top + 1, false, &map));
    std::vector<GifPixelType> row(width);
    for (int y = top; y <= bottom; ++y) {
      for (int x = 0; x < width; ++x) {
        const int at = (y * frame.width) + left + x;
        row[x] = differs(at) ? palette.index_of(frame.pixels[at]) : unchanged;
      }
      check(EGifPutLine(gif_.get(), row.data(), width));
    }
    shown_ = frame;
  }

  // The file. Nothing may be added afterwards.
  std::string finish() {
    gif_.reset();
    return std::move(bytes_);
  }

 private:
  std::string bytes_;
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_;
  Image shown_;
};

}  // namespace

Exported animation_file(const Slides& slides, std::uint32_t last, Size pixels) {
  const std::vector<std::uint32_t> steps = choose_steps(
      slides.run(), {.count = last + 1, .most = most_animated_steps, .spread = most_animated_steps / 4});
  const Rasteriser rasteriser(slides.style().fonts);
  GifWriter gif(static_cast<int>(pixels.width), static_cast<int>(pixels.height));
  for (std::size_t k = 0; k < steps.size() && !slides.abandoned(); ++k) {
    const Drawing slide = slides.slide(steps[k], layout_size(pixels), gap_before(steps, k));
    const Image still = rasteriser.paint(slide, pixels);
    for (int frame = 0; frame < motion_frames && !slide.motions.empty(); ++frame) {
      Image moving = still;
      const float progress = static_cast<float>(frame) / (motion_frames - 1);
      rasteriser.paint_over(moving, slide.size, moving_values(slide, slides.style(), progress));
      gif.add(moving, motion_delay);
    }
    gif.add(still, steps[k] == last ? closing_delay : reading_delay);
  }
  return {gif.finish(), left_out_notice(steps)};
}

}  // namespace warpwalk::exports
