#include "app/web/recorded_choices.hpp"

#include <algorithm>

namespace warpwalk::web {
namespace {

constexpr std::size_t most_values = 8;  // Of one slider.
constexpr std::size_t most_settings = 12;
constexpr std::size_t most_shuffled_settings = 6;

// The default, the ends, and then always the middle of the widest gap.
std::vector<std::int64_t> values_by_worth(const spec::Setting& slider) {
  std::vector<std::int64_t> values{slider.default_value};
  std::set<std::size_t> taken{slider.nearest_position(slider.default_value)};
  const auto take = [&](std::size_t position) {
    if (taken.insert(position).second) values.push_back(slider.value_at(position));
  };
  take(slider.position_count() - 1);
  take(0);
  while (values.size() < std::min(most_values, slider.position_count())) {
    std::size_t widest = 0;
    std::size_t middle = 0;
    for (auto low = taken.begin(), high = std::next(low); high != taken.end(); low = high++) {
      if (*high - *low <= widest) continue;
      widest = *high - *low;
      middle = *low + (widest / 2);
    }
    take(middle);
  }
  return values;
}

std::vector<spec::NamedValues> settings_within(const std::vector<spec::Setting>& sliders, std::size_t most) {
  std::vector<std::vector<std::int64_t>> values;
  std::ranges::transform(sliders, std::back_inserter(values), values_by_worth);
  // The sliders take turns to gain a value.
  std::vector<std::size_t> counts(sliders.size(), 1);
  std::size_t product = 1;
  for (std::size_t turn = 0; turn < most_values * sliders.size(); ++turn) {
    const std::size_t k = turn % sliders.size();
    const std::size_t grown = product / counts[k] * (counts[k] + 1);
    if (counts[k] == values[k].size() || grown > most) continue;
    product = grown;
    ++counts[k];
  }
  std::vector<spec::NamedValues> settings(product);
  for (std::size_t number = 0; number < product; ++number) {
    for (std::size_t k = 0, rest = number; k < sliders.size(); rest /= counts[k++])
      settings[number][sliders[k].name] = values[k][rest % counts[k]];
  }
  // One that found no room still moves, with the others at their defaults.
  for (std::size_t k = 0; k < sliders.size(); ++k) {
    if (counts[k] > 1 || values[k].size() == 1) continue;
    settings.push_back(settings.front());
    settings.back()[sliders[k].name] = values[k][1];
  }
  return settings;
}

}  // namespace

std::vector<lesson::PageChoices> recorded_choices(const lesson::LessonPage& page) {
  const std::size_t order_count = !page.shuffles ? 1 : page.sliders.empty() ? 6 : 3;
  std::vector<std::optional<devices::Schedule>> orders(1);
  while (orders.size() < order_count) orders.emplace_back(next_shuffle(page, orders.back()));
  std::vector<lesson::PageChoices> choices;
  for (const spec::NamedValues& values :
       settings_within(page.sliders, page.shuffles ? most_shuffled_settings : most_settings)) {
    for (const std::optional<devices::Schedule>& order : orders) choices.push_back({values, order});
  }
  return choices;
}

}  // namespace warpwalk::web
