#include "visualizer/replay/effect_wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "kernels/base/words.hpp"
#include "kernels/trace/packed_values.hpp"
#include "visualizer/replay/evaluation.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {
namespace {

constexpr std::size_t most_names = 3;

double number_in(const ThreadEffect& own) { return to_double(own.value.scalar, own.value.bits); }

// What `measure` gives for each of the items, if that is one thing.
template <typename Items, typename Measure>
auto common(const Items& items, Measure measure) {
  const auto first = measure(*items.begin());
  const bool agreed = std::ranges::all_of(items, [&](const auto& item) { return measure(item) == first; });
  return agreed ? std::optional(first) : std::nullopt;
}

std::string places_away(std::int64_t distance) {
  return fmt::format("{} to <their|its> {}", count_of(std::abs(distance), "place"),
                     distance > 0 ? "right" : "left");
}

// An operation that makes one value of two.
struct Combination {
  Operation operation;
  double (*apply)(double, double);
  const char* result;
};

constexpr auto combinations = std::to_array<Combination>({
    {Operation::add, [](double a, double b) { return a + b; }, "sum"},
    {Operation::subtract, [](double a, double b) { return a - b; }, "difference"},
    {Operation::multiply, [](double a, double b) { return a * b; }, "product"},
    {Operation::minimum, [](double a, double b) { return std::fmin(a, b); }, "smaller"},
    {Operation::maximum, [](double a, double b) { return std::fmax(a, b); }, "larger"},
});

class EffectDescriber {
 public:
  EffectDescriber(const Replay& replay, const Step& step, const StepEffects& all, const Effect& effect)
      : trace_(replay.trace()),
        launch_(replay.launch(step.launch)),
        sites_(replay.kernel(step.launch).sites),
        all_(all),
        effect_(effect) {}

  [[nodiscard]] EffectWords words() const {
    if (effect_.skipped) return {threads_, skipping()};
    switch (effect_.kind) {
      case SiteKind::store: return {threads_, storing()};
      case SiteKind::atomic: return atomic();
      case SiteKind::set: return {threads_, setting()};
      case SiteKind::load: return {threads_, "read<|s> " + named_elements(SiteKind::load)};
      case SiteKind::shuffle: return shuffling();
      case SiteKind::vote:
        return {threads_, "combine<|s> <their values|its value> across the warp" + outcome()};
      case SiteKind::warp_barrier: return {threads_, "<synchronise at|passes> a warp barrier"};
      case SiteKind::print: return {threads_, "<each print|prints> some text"};
      default:
        return {threads_, "pass<|es> a memory fence",
                "What a thread wrote before it is seen before what follows."};
    }
  }

 private:
  // "`x[0]` to `x[7]`", of the effects that `counts`.
  template <typename Counts>
  [[nodiscard]] std::string elements_of(const Array& array, Counts counts) const {
    std::set<std::int64_t> elements;
    for (const Effect& effect : all_.effects) {
      if (effect.array != &array || !counts(effect)) continue;
      const Site& site = sites_[effect.site];
      for (const ThreadEffect& own : effect.per_thread) {
        for (std::uint32_t part = 0; part < site.parts; ++part)
          elements.insert(
              position_in(array, offset_of(own.address + (part * size_of(site.scalar))), 0).element);
      }
    }
    const std::string text = elements_text(array, {elements.begin(), elements.end()});
    return text.ends_with(" more") ? fmt::format("{} elements of `{}`", elements.size(), array.name) : text;
  }

  [[nodiscard]] std::string elements_of(const Effect& effect) const {
    return elements_of(*effect.array, [&](const Effect& other) { return &other == &effect; });
  }

  [[nodiscard]] bool has_same_threads(const Effect& other, SiteKind kind) const {
    return other.kind == kind && !other.skipped && other.threads() == threads_;
  }

  // The arrays or variables in which these same threads do effects of this kind.
  [[nodiscard]] std::vector<const Effect*> effects_of_same_threads(SiteKind kind) const {
    std::vector<const Effect*> found;
    for (const Effect& other : all_.effects) {
      const auto same = [&](const Effect* seen) {
        return seen->array == other.array && seen->variable == other.variable;
      };
      if (has_same_threads(other, kind) && std::ranges::none_of(found, same)) found.push_back(&other);
    }
    return found;
  }

  // Element by element for one array; else by name.
  [[nodiscard]] std::string named_elements(SiteKind kind) const {
    const std::vector<const Effect*> effects = effects_of_same_threads(kind);
    if (effects.size() == 1 && kind != SiteKind::set)
      return elements_of(*effects[0]->array,
                         [&](const Effect& other) { return has_same_threads(other, kind); });
    std::vector<std::string> names(effects.size());
    std::ranges::transform(effects, names.begin(), [](const Effect* effect) {
      return as_code(effect->variable != nullptr ? effect->variable->name : effect->array->name);
    });
    if (names.size() > most_names + 1) {
      names.resize(most_names);
      names.push_back(fmt::format("{} more", effects.size() - most_names));
    }
    return words::listed(names);
  }

  [[nodiscard]] std::string after_reading(const std::string& predicate) const {
    const std::string read = named_elements(SiteKind::load);
    return read.empty() ? predicate : fmt::format("read<|s> {}, then {}", read, predicate);
  }

  [[nodiscard]] std::optional<std::string> common_value(const Effect& effect) const {
    const auto value = common(effect.per_thread, [](const ThreadEffect& own) { return own.value; });
    if (!value || sites_[effect.site].parts > 1 ||
        !unpack(effect.array, effect.per_thread[0].address, *value).empty())
      return std::nullopt;
    return value_text(trace_, launch_, *value);
  }

  // The nearest site above `site` on this line that makes its input, past any copies. Branches may have taken
  // a thread another way, so what is built on this is checked against the values.
  [[nodiscard]] std::uint32_t producer_of(std::uint32_t site, std::size_t input) const {
    if (input >= sites_[site].inputs.size()) return no_index;
    std::uint32_t wanted = sites_[site].inputs[input];
    for (std::uint32_t k = site; k-- > 0;) {
      const Site& producer = sites_[k];
      if (producer.place != site_.place) break;
      if (std::ranges::count(producer.results, wanted) == 0) continue;
      if (producer.kind != SiteKind::compute || producer.operation != Operation::copy ||
          producer.inputs.size() != 1)
        return k;
      wanted = producer.inputs[0];
    }
    return no_index;
  }

  // The load at `site`, if it pairs off with this effect, thread for thread.
  [[nodiscard]] const Effect* load_at(std::uint32_t site) const {
    for (const Effect& other : all_.effects) {
      if (other.site == site && has_same_threads(other, SiteKind::load) &&
          sites_[site].parts == site_.parts && other.per_thread.size() == threads_.size() &&
          effect_.per_thread.size() == threads_.size())
        return &other;
    }
    return nullptr;
  }

  [[nodiscard]] const Effect* copied_load() const {
    const Effect* load = load_at(producer_of(effect_.site, 0));
    const auto same = [](const ThreadEffect& a, const ThreadEffect& b) {
      return comes_to(number_in(a), b.value);
    };
    return load != nullptr && std::ranges::equal(load->per_thread, effect_.per_thread, same) ? load : nullptr;
  }

  // How many elements after the one that it writes each thread loads, if all agree.
  [[nodiscard]] std::optional<std::int64_t> distance_to(const Effect& load) const {
    if (load.array != effect_.array) return std::nullopt;
    const auto bytes = common(effect_.per_thread, [&](const ThreadEffect& own) {
      return static_cast<std::int64_t>(load.per_thread[&own - effect_.per_thread.data()].address -
                                       own.address);
    });
    const std::int64_t size = effect_.array->element.size;
    return bytes && size > 0 && *bytes % size == 0 ? std::optional(*bytes / size) : std::nullopt;
  }

  // Empty unless the store is of two loaded values, combined.
  [[nodiscard]] std::string combining() const {
    const std::uint32_t producer = producer_of(effect_.site, 0);
    if (producer == no_index) return "";
    const auto combination =
        std::ranges::find(combinations, sites_[producer].operation, &Combination::operation);
    const Effect* a = load_at(producer_of(producer, 0));
    const Effect* b = load_at(producer_of(producer, 1));
    if (combination == combinations.end() || a == nullptr || b == nullptr) return "";
    for (std::size_t k = 0; k < threads_.size(); ++k) {
      if (!comes_to(combination->apply(number_in(a->per_thread[k]), number_in(b->per_thread[k])),
                    effect_.per_thread[k].value))
        return "";
    }
    const auto first = distance_to(*a);
    const auto second = distance_to(*b);
    if (first && second && (*first == 0) != (*second == 0) && effect_.array->extents.size() < 2) {
      const std::string away = places_away(*first + *second);
      if (combination->operation == Operation::add) return "add<|s> the element " + away;
      return fmt::format("keep<|s> the {} of <their|its> element and the one {}", combination->result, away);
    }
    const auto operand = [&](const Effect& load) {
      return threads_.size() == 1 ? elements_of(load) : "an element of " + as_code(load.array->name);
    };
    const std::string operands = a->array == b->array && threads_.size() > 1
                                     ? "two values from " + as_code(a->array->name)
                                     : fmt::format("{} and {}", operand(*a), operand(*b));
    return fmt::format("<each take|takes> the {} of {}, and <write|stores it in> {}", combination->result,
                       operands, elements_of(effect_));
  }

  [[nodiscard]] std::string storing() const {
    const auto stores = [&](const Effect& other) { return has_same_threads(other, SiteKind::store); };
    if (std::ranges::count_if(all_.effects, stores) == 1) {
      if (const Effect* load = copied_load())
        return fmt::format("<copy|copies> {} into {}", elements_of(*load), elements_of(effect_));
      if (std::string combined = combining(); !combined.empty()) return combined;
      if (const auto value = common_value(effect_))
        return after_reading(fmt::format("store<|s> {} in {}", *value, elements_of(effect_)));
    }
    return after_reading("write<|s> " + named_elements(SiteKind::store));
  }

  [[nodiscard]] std::string setting() const {
    const auto sets = [&](const Effect& other) { return has_same_threads(other, SiteKind::set); };
    if (std::ranges::count_if(all_.effects, sets) > 1)
      return after_reading("compute<|s> " + named_elements(SiteKind::set));
    const std::string name = as_code(effect_.variable->name);
    if (const Effect* load = copied_load())
      return fmt::format("load<|s> {} into {}", elements_of(*load), name);
    if (const auto value = common_value(effect_))
      return after_reading(fmt::format("set<|s> {} to {}", name, *value));
    if (!effects_of_same_threads(SiteKind::load).empty() || effect_.variable->scalar == Scalar::pointer ||
        is_floating(effect_.variable->scalar))
      return after_reading("compute<|s> <their own |>" + name);
    const auto [least, greatest] = std::ranges::minmax(effect_.per_thread, {}, number_in);
    return fmt::format("compute<|s> <their own |>{}, from {} to {}", name,
                       value_text(trace_, launch_, least.value), value_text(trace_, launch_, greatest.value));
  }

  [[nodiscard]] EffectWords atomic() const {
    const bool one_each = effect_.per_thread.size() == threads_.size();
    const bool spread =
        one_each && !common(effect_.per_thread, [](const ThreadEffect& own) { return own.address; });
    const std::string cells = spread ? "an element of " + as_code(effect_.array->name) : elements_of(effect_);
    const std::string value = common_value(effect_).value_or("a value");
    std::string predicate = "update<|s> " + cells;
    if (site_.operation == Operation::add) predicate = fmt::format("<each add|adds> {} to {}", value, cells);
    if (site_.operation == Operation::exchange) predicate = fmt::format("swap<|s> {} into {}", value, cells);
    if (site_.operation == Operation::compare_exchange)
      predicate = "<try|tries> a compare-and-swap on " + cells;
    if (site_.operation == Operation::minimum || site_.operation == Operation::maximum) {
      predicate = fmt::format("keep<|s> the {} of {} and {}",
                              site_.operation == Operation::minimum ? "minimum" : "maximum", value, cells);
    }
    std::map<Address, std::uint32_t> first_user;
    bool contended = false;
    for (const ThreadEffect& own : effect_.per_thread)
      contended = first_user.try_emplace(own.address, own.thread).first->second != own.thread || contended;
    return {threads_, predicate + ", atomically", contended ? "Atomics on one element are serialised." : ""};
  }

  // What the threads do with what a shuffle or vote gave them.
  [[nodiscard]] std::string outcome() const {
    for (const Effect& other : all_.effects) {
      if (other.site > effect_.site && has_same_threads(other, SiteKind::set))
        return ", and set<|s> " + as_code(other.variable->name);
    }
    return "";
  }

  [[nodiscard]] EffectWords shuffling() const {
    Effect moved;
    for (const Effect& other : all_.effects) {
      if (other.kind != SiteKind::shuffle || other.skipped) continue;
      if (other.threads() != threads_ ||
          !std::ranges::equal(other.per_thread, effect_.per_thread, {}, &ThreadEffect::source_lane,
                              &ThreadEffect::source_lane))
        return {threads_, "exchange<|s> values within the warp, by several shuffles" + outcome()};
    }
    std::ranges::copy_if(effect_.per_thread, std::back_inserter(moved.per_thread),
                         [](const ThreadEffect& own) { return own.source_lane != own.thread % warp_size; });
    if (moved.per_thread.empty())
      return {threads_, "get<|s> <their own values|its own value> back from a shuffle"};
    if (const auto lane = common(effect_.per_thread, [](const ThreadEffect& own) { return own.source_lane; }))
      return {threads_, fmt::format("take<|s> a value from lane {} of <their|its> warp{}", *lane, outcome())};
    const auto distance = common(moved.per_thread, [](const ThreadEffect& own) {
      return std::int64_t{own.source_lane} - (own.thread % warp_size);
    });
    const auto flipped = common(
        moved.per_thread, [](const ThreadEffect& own) { return own.source_lane ^ (own.thread % warp_size); });
    std::string source = "another lane";
    if (flipped) source = fmt::format("the lane whose number is <theirs|its own> XOR {}", *flipped);
    if (distance) source = "the lane " + places_away(*distance);
    const ThreadList takers = moved.threads();
    return {takers, fmt::format("take<|s> a value from {}{}", source, outcome()),
            takers == threads_ ? "" : "The other lanes in the shuffle get their own value back."};
  }

  [[nodiscard]] std::string skipping() const {
    if (!is_access(effect_.kind))
      return "<are|is> left out of <their|its> own warp mask, so the call is skipped";
    const std::string verb = effect_.kind == SiteKind::load ? "read" : "write";
    if (effect_.array == nullptr || effect_.array->name.empty())
      return fmt::format("<try|tries> to {0} a bad address, so the {0} is skipped", verb);
    const std::int64_t size = std::int64_t{size_of(site_.scalar)} * site_.parts;
    const bool outside = std::ranges::all_of(effect_.per_thread, [&](const ThreadEffect& own) {
      const std::int64_t offset = offset_of(own.address);
      return offset < 0 || offset + size > static_cast<std::int64_t>(effect_.array->size);
    });
    return fmt::format("<try|tries> to {0} {1}, {2}, so the {0} is skipped", verb, elements_of(effect_),
                       outside ? "out of bounds" : "at an address that is not allowed");
  }

  const Trace& trace_;
  const Launch& launch_;
  const std::vector<Site>& sites_;
  const StepEffects& all_;
  const Effect& effect_;
  const Site& site_ = sites_[effect_.site];
  ThreadList threads_ = effect_.threads();
};

}  // namespace

std::string who(const ThreadList& threads, std::size_t all) {
  if (threads.size() == 1) return fmt::format("thread {}", threads.front());
  if (threads.size() == all) return all == 2 ? "both threads" : fmt::format("all {} threads", all);
  const std::string list = number_list(threads);
  return list.empty() ? fmt::format("{} of the {} threads", threads.size(), all) : "threads " + list;
}

std::string agreeing(std::string_view text, std::size_t count) {
  std::string chosen;
  while (true) {
    const std::size_t bar = text.find('|');
    const std::size_t open = text.rfind('<', bar);
    const std::size_t close = text.find('>', bar);
    if (open == std::string_view::npos || close == std::string_view::npos) return chosen.append(text);
    chosen.append(text.substr(0, open))
        .append(count == 1 ? text.substr(bar + 1, close - bar - 1) : text.substr(open + 1, bar - open - 1));
    text.remove_prefix(close + 1);
  }
}

std::string clause(const ThreadList& threads, std::size_t all, std::string_view predicate) {
  return fmt::format("{} {}", who(threads, all), agreeing(predicate, threads.size()));
}

EffectWords effect_words(const Replay& replay, std::uint32_t step, const StepEffects& all,
                         const Effect& effect) {
  return EffectDescriber(replay, replay.steps().at(step), all, effect).words();
}

}  // namespace warpwalk::replay
