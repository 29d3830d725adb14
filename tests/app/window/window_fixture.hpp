// Runs the real window on a display of its own, and drives it with xdotool.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/child.hpp"
#include "visualizer/diagrams/drawing.hpp"
#include "visualizer/diagrams/theme.hpp"

namespace warpwalk::tests {

constexpr diagrams::Theme theme;

// The file that WARPWALK_WINDOW_STATE names.
struct WindowState {
  std::uint64_t frame = 0;
  bool resting = false;
  bool busy = true;
  bool playing = false;
  std::string input;
  std::string view;
  std::string pace;
  int steps = 0;
  int step = -1;
  int launch = -1;
  int line = -1;
  int block = -1;
  int thread = -1;
  int finding = -1;
  std::string focused;
  bool presenting = false;
  int compared_step = -1;
  std::uint64_t moving_values = 0;
  bool typing = false;
  std::vector<std::string> namesakes;
  std::vector<std::pair<std::string, diagrams::Rect>> spots;
  std::map<std::string, std::int64_t> values;
  std::map<std::string, diagrams::Rect> controls;
  std::vector<std::string> texts;
  std::string room;
  int page = -1;
  std::string prediction;
  std::string exercise;

  // Whether the texts hold these words, on one line or wrapped.
  [[nodiscard]] bool shows(const std::string& words) const;
};

// Waits for a condition on `state`, the window's latest.
#define AWAIT(condition) await(#condition, [&] { return condition; })

class Window : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  void start_display(const std::vector<std::string>& options = {});
  std::string write(const std::string& name, const std::string& text);

  // `warpwalk open ARGUMENTS --device cpu`, or with none `warpwalk` alone. `open` also waits for its first
  // picture or error.
  void launch(std::vector<std::string> arguments);
  void open(std::vector<std::string> arguments);
  void reopen(std::vector<std::string> arguments);  // On the same display, once the window has ended.
  [[nodiscard]] std::filesystem::path settings() const { return folder / "config/warpwalk/settings.json"; }
  int exit_status();
  void crash() { window_->crash(); }
  void while_paused(const std::function<void()>& act);
  [[nodiscard]] std::string log() const;

  // Throws, with all that the window shows, if the condition does not come true or the window ends.
  void await(const char* what, const std::function<bool()>& condition);

  void xdotool(std::vector<std::string> arguments);
  void press(const std::vector<std::string>& keys);
  void type(const std::string& text);  // ASCII.
  // At these fractions of the control's width and height.
  void hover(const std::string& control, float x = 0.5F, float y = 0.5F);
  void click(const std::string& control, float x = 0.5F, float y = 0.5F);

  // The first thing in a drawing whose name starts so.
  diagrams::Rect spot(const std::string& words);
  void hover_spot(const std::string& words);
  void hover_at(diagrams::Rect rect, float x, float y);
  void click_at(diagrams::Rect rect, float x = 0.5F, float y = 0.5F);
  void click_spot(const std::string& words);
  // Presses Tab until the control is chosen.
  void tab_to(const std::string& control);

  // On the X server's own screen, within a control.
  [[nodiscard]] int pixels(const std::string& control, diagrams::Colour colour) const;
  [[nodiscard]] int pixels(diagrams::Rect rect, diagrams::Colour colour) const;

  WindowState state;
  std::filesystem::path folder;

 private:
  std::string display_;
  std::optional<Child> server_;
  std::optional<Child> window_;
};

}  // namespace warpwalk::tests
