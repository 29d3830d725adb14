// A card as the estimate knows it: a file in assets/cards. docs/estimates.md describes each field.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/files.hpp"
#include "kernels/run/occupancy.hpp"
#include "kernels/timing/results/estimate.hpp"

namespace warpwalk::estimate {

constexpr std::string_view default_card = "h100";

struct Card {
  std::string name;  // Its file's stem.
  std::string title;
  std::string device;  // As the driver names it.
  bool calibrated = false;
  double median_error = 0;
  std::uint32_t sms = 0;
  run::SmLimits sm;
};

// `name` is that of a shipped card, in any case, or the path of a card's file. Throws InputError.
Card load_card(const std::string& name, const Files& files);

// By name.
std::vector<Card> shipped_cards(const Files& files);

results::CardSummary summary_of(const Card& card);

}  // namespace warpwalk::estimate
