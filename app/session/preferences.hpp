// How the user likes the window to look and move. It outlasts the program.
#pragma once

#include <array>

namespace warpwalk::session {

constexpr std::array<int, 5> text_percents{100, 125, 150, 175, 200};
constexpr std::array<int, 5> speed_percents{25, 50, 100, 200, 400};

struct Preferences {
  bool dark = false;
  int text_percent = 100;
  int speed_percent = 100;
  bool reduced_motion = false;

  bool operator==(const Preferences&) const = default;
};

// The next of `choices` above or below `value`, or else `value`.
constexpr int next_choice(const std::array<int, 5>& choices, int value, bool up) {
  int below = value;
  for (const int choice : choices) {
    if (up && choice > value) return choice;
    if (choice < value) below = choice;
  }
  return up ? value : below;
}

}  // namespace warpwalk::session
