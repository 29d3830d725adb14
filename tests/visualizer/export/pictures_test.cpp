#include <cairo.h>
#include <gif_lib.h>

#include <algorithm>

#include "kernels/system/disk.hpp"
#include "tests/visualizer/export/exporting.hpp"
#include "visualizer/export/raster.hpp"
#include "visualizer/export/slides.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::uint32_t colour_bits = 0xffffff;

exports::Image decode_png(const std::filesystem::path& file) {
  cairo_surface_t* surface = cairo_image_surface_create_from_png(file.c_str());
  exports::Image image{cairo_image_surface_get_width(surface), cairo_image_surface_get_height(surface)};
  const auto* pixels = reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(surface));
  for (int k = 0; k < image.width * image.height; ++k) image.pixels.push_back(pixels[k] & colour_bits);
  cairo_surface_destroy(surface);
  return image;
}

struct Film {
  exports::Image last;
  std::vector<int> delays;
};

Film decode_gif(const std::filesystem::path& file) {
  GifFileType* gif = DGifOpenFileName(file.c_str(), nullptr);
  require(gif != nullptr && DGifSlurp(gif) == GIF_OK, "not a GIF");
  Film film{{gif->SWidth, gif->SHeight}};
  film.last.pixels.resize(static_cast<std::size_t>(gif->SWidth) * gif->SHeight);
  for (int k = 0; k < gif->ImageCount; ++k) {
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(gif, k, &control);
    film.delays.push_back(control.DelayTime);
    const GifImageDesc& part = gif->SavedImages[k].ImageDesc;
    for (int at = 0; at < part.Width * part.Height; ++at) {
      const int index = gif->SavedImages[k].RasterBits[at];
      if (index == control.TransparentColor) continue;
      const GifColorType colour = part.ColorMap->Colors[index];
      film.last.pixels.at(((part.Top + (at / part.Width)) * gif->SWidth) + part.Left + (at % part.Width)) =
          (colour.Red << 16) | (colour.Green << 8) | colour.Blue;
    }
  }
  DGifCloseFile(gif, nullptr);
  return film;
}

using Pictures = Exporting;

TEST_F(Pictures, APngHasTheSizeAndColoursThatWereAskedFor) {
  load(trace_sample("tree_of_8"));
  request = {.view = ViewKind::tree, .theme = diagrams::dark_theme(), .size = diagrams::Size{1001, 603}};
  const exports::Image image = decode_png(save("tree.PNG"));
  ASSERT_EQ(image.width, 1001);
  ASSERT_EQ(image.height, 603);
  const diagrams::Colour panel = request.theme.panel;
  EXPECT_EQ(diagrams::rgb(image.pixels.front()), panel);
  EXPECT_EQ(diagrams::rgb(image.pixels.back()), panel);
  for (std::uint32_t thread = 0; thread < 8; ++thread)
    EXPECT_GT(std::ranges::count(image.pixels, request.theme.thread(thread), diagrams::rgb), 50) << thread;
}

TEST_F(Pictures, PaintedTextFillsTheRoomThatTheLayoutGaveIt) {
  const diagrams::Fonts fonts(system::disk());
  for (const diagrams::Face face : {diagrams::Face::regular, diagrams::Face::bold, diagrams::Face::mono}) {
    const diagrams::Text text{{300, 20},
                              "Wavy t12: 16×16 – 4.1 µs… \xff 漢 cell[0] = W",
                              {face, 17},
                              diagrams::rgb(0xffffff),
                              diagrams::Align::centre};
    const exports::Image image = exports::Rasteriser(fonts).paint({{600, 40}, {text}}, {1200, 80});
    int left = image.width;
    int right = 0;
    for (int at = 0; at < image.width * image.height; ++at) {
      if ((image.pixels[at] & colour_bits) == 0) continue;
      left = std::min(left, at % image.width);
      right = std::max(right, at % image.width);
    }
    EXPECT_NEAR(left / 2.0, fonts.bounds(text).x, 1.5);
    EXPECT_NEAR(right / 2.0, fonts.bounds(text).right(), 1.5);
  }
}

TEST_F(Pictures, EveryViewNamesItsDeviceAndKeepsItsTextInside) {
  load(trace_sample("trees_of_128"));
  for (std::size_t view = 0; view < view_names.size(); ++view) {
    request.view = static_cast<ViewKind>(view);
    const exports::Slides slides(*run, request);
    for (const diagrams::Size pixels :
         {diagrams::Size{320, 180}, diagrams::Size{400, 900}, diagrams::Size{1920, 1080}}) {
      const diagrams::Drawing slide = slides.slide(6, exports::layout_size(pixels));
      std::vector<std::string> texts;
      for (const diagrams::Shape& shape : slide.shapes) {
        const auto* text = std::get_if<diagrams::Text>(&shape);
        if (text == nullptr) continue;
        const diagrams::Rect bounds = slides.style().fonts.bounds(*text);
        EXPECT_TRUE(bounds.x >= 0 && bounds.right() <= slide.size.width &&
                    bounds.bottom() <= slide.size.height)
            << text->text;
        texts.push_back(text->text);
      }
      EXPECT_THAT(texts, testing::Contains("Recorded on: CPU interpreter"));
    }
  }
}

TEST_F(Pictures, AnSvgKeepsSourceAsText) {
  load_awkward();
  request.step = 1;
  EXPECT_THAT(
      system::read_file(save("k.svg")),
      AllOf(HasSubstr(">x[0] = x[2] &lt; 1 &amp;&amp; x[1]; // &lt;/script&gt;&lt;!-- &quot;é&quot; ]]&gt; "
                      "&amp;amp;</text>"),
            Not(HasSubstr("</script>"))));
}

TEST_F(Pictures, AGifMovesValuesAndEndsOnTheLastPicture) {
  load(trace_sample("tree_of_8"));
  request = {.view = ViewKind::tree, .size = diagrams::Size{800, 600}};
  const Film film = decode_gif(save("tree.gif"));
  EXPECT_EQ(outcome.notice, "");
  EXPECT_EQ(std::ranges::count_if(film.delays, [](int delay) { return delay >= 100; }), 19);
  EXPECT_GE(std::ranges::count_if(film.delays, [](int delay) { return delay < 100; }), 3 * 10);

  const exports::Image still = decode_png(save("tree.png"));
  ASSERT_EQ(film.last.pixels.size(), still.pixels.size());
  std::size_t inexact = 0;
  int worst = 0;
  for (std::size_t at = 0; at < still.pixels.size(); ++at) {
    const auto [a, b] = std::pair(diagrams::rgb(still.pixels[at]), diagrams::rgb(film.last.pixels[at]));
    inexact += a == b ? 0 : 1;
    worst =
        std::max({worst, std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)});
  }
  EXPECT_LT(inexact, still.pixels.size() / 20);
  EXPECT_LE(worst, 40);
}

TEST_F(Pictures, AGifOfALongRunSaysThatItLeavesStepsOut) {
  load_long();
  request.size = diagrams::Size{480, 320};
  const Film film = decode_gif(save("long.gif"));
  EXPECT_EQ(outcome.notice, "This run is long, so only 48 of 1,005 steps are shown.");
  EXPECT_EQ(std::ranges::count_if(film.delays, [](int delay) { return delay >= 100; }), 48);
}

TEST_F(Pictures, AnAbandonedExportLeavesTheOldFile) {
  load_awkward();
  request.abandoned = [] { return true; };
  for (const std::string name : {"a.svg", "a.png", "a.gif", "a.html"}) {
    folder.write(name, "old");
    EXPECT_EQ(system::read_file(save(name)), "old");
    EXPECT_FALSE(outcome.written);
  }
}

TEST_F(Pictures, WhatCannotBeWrittenIsRefused) {
  load_awkward();
  EXPECT_THAT(input_error_of([&] { save("k.cu"); }), HasSubstr("k.cu: the name must end in .svg, .png"));
  EXPECT_THAT(input_error_of([&] { save("absent/k.png"); }), HasSubstr("absent/k.png"));
  request.size = diagrams::Size{100000, 720};
  EXPECT_EQ(input_error_of([&] { save("k.png"); }), "a picture's size must be from 320x180 to 7680x4320");
}

TEST_F(Pictures, TimesHaveNoStepOrCaption) {
  load_awkward();
  request = {.view = ViewKind::timing, .step = 1};
  EXPECT_THAT(system::read_file(save("times.svg")),
              Not(testing::AnyOf(HasSubstr("Step 2"), HasSubstr("legal order"), HasSubstr("x[0]"))));
}

TEST_F(Pictures, ComparedRunsStandSideBySide) {
  load_long();
  request.beside = {run, 7};
  load_awkward();
  request.step = 1;
  EXPECT_THAT(system::read_file(save("pair.svg")), AllOf(HasSubstr("Step 2 of 3"), HasSubstr("Step 8 of ")));
}

TEST_F(Pictures, AProgramWithNoLaunchIsSavedInEveryFormat) {
  load({.files = {{"lone.cu", "int main() {\n  cudaFree(wild);\n}"}},
        .host = HostLog{{{.kind = HostCallKind::free,
                          .function = "cudaFree",
                          .place = {0, 2},
                          .error = "cudaErrorInvalidValue",
                          .misuse = Misuse::bad_pointer}},
                        "a < b\n"}});
  request.view = ViewKind::timeline;
  EXPECT_THAT(system::read_file(save("lone.svg")),
              AllOf(HasSubstr("No launch"), HasSubstr("cudaFree(wild);")));
  EXPECT_THAT(
      system::read_file(save("lone.html")),
      AllOf(HasSubstr("<pre>a &lt; b"), HasSubstr("exited with status 0"), HasSubstr("data-line=\"0-2\"")));
  EXPECT_THAT(system::read_file(save("lone.gif")), testing::StartsWith("GIF89a"));
  EXPECT_THAT(system::read_file(save("lone.png")), testing::StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace warpwalk::tests
