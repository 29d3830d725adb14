// What a launch file tells whoever shows it: its words, and the parameters that become sliders.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "kernels/base/view_kind.hpp"

namespace warpwalk::spec {

// A whole number that the user may change.
struct Setting {
  std::string name;   // "threads"
  std::string label;  // "threads per block"
  std::int64_t default_value = 0;

  // It takes minimum, minimum + step, ... up to maximum, unless `choices` lists its values: in rising order,
  // from minimum to maximum. Powers of two are listed there.
  std::int64_t minimum = 0;
  std::int64_t maximum = 0;
  std::int64_t step = 1;
  std::vector<std::int64_t> choices;
  std::int64_t limit = 0;  // At least `maximum`. A typed value or a timed run may go past the slider to here.

  // A slider's positions run from 0 to position_count() - 1, whichever kind it is.
  [[nodiscard]] std::uint64_t position_count() const {
    return choices.empty() ? static_cast<std::uint64_t>((maximum - minimum) / step) + 1 : choices.size();
  }
  [[nodiscard]] std::int64_t value_at(std::uint64_t position) const;
  [[nodiscard]] std::uint64_t nearest_position(std::int64_t value) const;
  [[nodiscard]] bool allows(std::int64_t value) const;

  bool operator==(const Setting&) const = default;
};

// For an audience to answer before they see the run.
struct Question {
  std::string text;  // Empty if there is none.
  std::string answer;

  bool operator==(const Question&) const = default;
};

struct Description {
  std::string title;
  std::string text;  // A few sentences. May be empty.
  std::string view;  // To open on: one of view_names. Empty for no preference.
  std::vector<Setting> settings;
  Question question;

  bool operator==(const Description&) const = default;
};

}  // namespace warpwalk::spec
