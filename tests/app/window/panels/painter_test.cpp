#include "app/window/panels/painter.hpp"

#include <gtest/gtest.h>
#include <imgui.h>

#include <cfloat>

#include "app/window/panels/canvas.hpp"
#include "kernels/system/disk.hpp"

namespace warpwalk::tests {
namespace {

TEST(Painter, ImGuiSetsTextAsWideAsTheLayoutsMeasureIt) {
  const diagrams::Fonts fonts(system::disk());
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
  const panels::Typefaces typefaces = panels::load_typefaces(fonts);
  const char* text = "Wavy t12: cell[0] = 16×16 – 4.1 µs… 漢";
  for (const diagrams::Font font : {diagrams::font::title, diagrams::font::body, diagrams::font::note,
                                    diagrams::font::code, diagrams::font::index, diagrams::font::badge}) {
    const auto painted = [&](float scale) {
      ImFont* typeface = typefaces.at(static_cast<std::size_t>(font.face));
      return typeface->CalcTextSizeA(panels::imgui_font_size(fonts, font, scale), FLT_MAX, 0, text).x / scale;
    };
    EXPECT_NEAR(painted(1), fonts.width(text, font), 0.1);
    EXPECT_NEAR(painted(2), fonts.width(text, font), 0.1);
    EXPECT_LE(painted(1.2F), fonts.width(text, font) + 0.1);
    EXPECT_GT(painted(1.2F), fonts.width(text, font) * 0.94);
  }
  ImGui::DestroyContext();
}

TEST(Painter, TheScaleFollowsTheWindowAndTheDesktop) {
  EXPECT_FLOAT_EQ(panels::display_scale({1600, 900}, 1), 1);
  EXPECT_FLOAT_EQ(panels::display_scale({1920, 1080}, 1), 1.2F);
  EXPECT_FLOAT_EQ(panels::display_scale({1280, 720}, 1), 0.9F);
  EXPECT_FLOAT_EQ(panels::display_scale({2560, 1440}, 2), 1.8F);
}

}  // namespace
}  // namespace warpwalk::tests
