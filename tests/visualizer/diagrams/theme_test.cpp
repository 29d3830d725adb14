// Contrast is WCAG 2's ratio. Colour blindness is simulated with the matrices of Machado, Oliveira and
// Fernandes (2009) at full severity, and colours are compared by their distance in CIELAB.
#include "visualizer/diagrams/theme.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace warpwalk::tests {
namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

constexpr Matrix to_xyz{{{0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}}};
constexpr Matrix full_sight{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr Matrix protanopia{
    {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}};
constexpr Matrix deuteranopia{
    {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}};
constexpr Matrix tritanopia{
    {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}};

Triple linear(diagrams::Colour colour) {
  const auto channel = [](double level) {
    level /= 255;
    return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
  };
  return {channel(colour.red), channel(colour.green), channel(colour.blue)};
}

Triple through(const Matrix& matrix, const Triple& light) {
  Triple result{};
  for (std::size_t k = 0; k < 3; ++k)
    result.at(k) = std::max(
        (matrix.at(k)[0] * light[0]) + (matrix.at(k)[1] * light[1]) + (matrix.at(k)[2] * light[2]), 0.0);
  return result;
}

double contrast(diagrams::Colour a, diagrams::Colour b) {
  const double first = through(to_xyz, linear(a))[1] + 0.05;
  const double second = through(to_xyz, linear(b))[1] + 0.05;
  return std::max(first / second, second / first);
}

Triple lab(diagrams::Colour colour, const Matrix& sight) {
  Triple seen = through(sight, linear(colour));
  for (double& level : seen) level = std::min(level, 1.0);
  const auto [x, y, z] = through(to_xyz, seen);
  const auto curve = [](double t) { return t > 0.008856 ? std::cbrt(t) : (7.787 * t) + (16.0 / 116); };
  return {(116 * curve(y)) - 16, 500 * (curve(x / 0.9505) - curve(y)), 200 * (curve(y) - curve(z / 1.089))};
}

double distance(diagrams::Colour a, diagrams::Colour b, const Matrix& sight) {
  const Triple first = lab(a, sight);
  const Triple second = lab(b, sight);
  return std::hypot(first[0] - second[0], first[1] - second[1], first[2] - second[2]);
}

TEST(ColourMeasures, GiveKnownValues) {
  EXPECT_NEAR(contrast(diagrams::rgb(0x000000), diagrams::rgb(0xffffff)), 21, 0.01);
  EXPECT_NEAR(contrast(diagrams::rgb(0x767676), diagrams::rgb(0xffffff)), 4.54, 0.01);
  // An orange and an olive that are one colour without red cones.
  EXPECT_GT(distance(diagrams::rgb(0xe69f00), diagrams::rgb(0xb5a800), full_sight), 25);
  EXPECT_LT(distance(diagrams::rgb(0xe69f00), diagrams::rgb(0xb5a800), protanopia), 2);
}

class Themes : public testing::TestWithParam<bool> {
 protected:
  const diagrams::Theme theme = GetParam() ? diagrams::dark_theme() : diagrams::Theme{};
};

TEST_P(Themes, HaveReadableText) {
  const std::array grounds{theme.page, theme.panel, theme.inset, theme.current_row, theme.current_line};
  const std::array inks{theme.text,  theme.muted,   theme.accent,    theme.good,    theme.warning,
                        theme.error, theme.keyword, theme.cuda_word, theme.literal, theme.comment};
  for (std::size_t ground = 0; ground < grounds.size(); ++ground) {
    for (std::size_t ink = 0; ink < inks.size(); ++ink)
      EXPECT_GE(contrast(inks.at(ink), grounds.at(ground)), 4.5) << "ink " << ink << " on ground " << ground;
    EXPECT_GE(contrast(theme.faint, grounds.at(ground)), 3) << "on ground " << ground;
  }
  EXPECT_GE(contrast(theme.on_accent, theme.accent), 4.5);
}

TEST_P(Themes, HaveReadableNumbersOnEveryThreadColour) {
  for (std::uint32_t thread = 0; thread < theme.threads.size(); ++thread) {
    const diagrams::Colour colour = theme.thread(thread);
    EXPECT_GE(contrast(theme.ink_on(colour), colour), 4.5) << thread;
    EXPECT_GE(contrast(theme.text, theme.tint(colour)), 7) << thread;
    EXPECT_GE(contrast(colour, theme.panel), 2.1) << thread;
  }
}

TEST_P(Themes, KeepThreadsApartForColourBlindViewers) {
  int sight_number = 0;
  for (const Matrix& sight : {full_sight, protanopia, deuteranopia, tritanopia}) {
    for (std::uint32_t b = 1; b < theme.threads.size(); ++b) {
      for (std::uint32_t a = 0; a < b; ++a) {
        EXPECT_GE(distance(theme.thread(a), theme.thread(b), sight), b < 4 ? 18 : 15)
            << "threads " << a << " and " << b << " in sight " << sight_number;
      }
    }
    ++sight_number;
  }
}

TEST_P(Themes, BeginWithOrangeBlueGreenAndPurple) {
  constexpr std::array hues{75.0, 265.0, 160.0, 320.0};
  for (std::uint32_t thread = 0; thread < hues.size(); ++thread) {
    const Triple colour = lab(theme.thread(thread), full_sight);
    const double hue = std::fmod((std::atan2(colour[2], colour[1]) * 180 / std::numbers::pi) + 360, 360);
    EXPECT_NEAR(hue, hues.at(thread), 15) << thread;
  }
}

INSTANTIATE_TEST_SUITE_P(Both, Themes, testing::Bool(),
                         [](const auto& each) { return each.param ? "Dark" : "Light"; });

}  // namespace
}  // namespace warpwalk::tests
