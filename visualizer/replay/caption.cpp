#include "visualizer/replay/caption.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "kernels/base/words.hpp"
#include "visualizer/replay/effect_wording.hpp"
#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/names.hpp"
#include "visualizer/replay/thread_explanation.hpp"
#include "visualizer/replay/wording.hpp"

namespace warpwalk::replay {
namespace {

constexpr std::size_t most_subscripts = 3;
constexpr std::size_t most_results = 4;

std::string sentence(const std::string& words) { return capitalised(words) + "."; }

std::string start_summary(const Launch& launch, const std::string& name, Language language) {
  const auto shaped = [](Dim3 shape, const char* noun) {
    return fmt::format("{} {}{}", shape_text(shape), noun, shape.count() == 1 ? "" : "s");
  };
  const auto [grid, block] = std::pair(launch.config.grid, launch.config.block);
  const char* own = grid.count() == 1 ? "threadIdx" : "blockIdx and threadIdx";
  if (language == Language::opencl) own = grid.count() == 1 ? "local id" : "group id and local id";
  return fmt::format("{} starts with {} of {}.{}", name, shaped(grid, "block"), shaped(block, "thread"),
                     grid.count() == 1 && block.count() == 1
                         ? ""
                         : fmt::format(" Each thread runs the same code, with its own {}.", own));
}

std::string end_summary(const Trace& trace, const Launch& launch, const std::string& name) {
  if (launch.stopped) return name + " was stopped before it could finish.";
  std::vector<std::string> names;
  std::string lone_value;
  for (const Snapshot& result : launch.results) {
    const Array& array = trace.arrays.at(result.array);
    if (array.name.empty()) continue;
    names.push_back(as_code(array.name));
    const Scalar scalar = array.element.fields.front().scalar;
    if (array.size != size_of(scalar) || !result.contents.holds(0, array.size)) continue;
    const TypedValue value{scalar, read_bits(result.contents.bytes, 0, array.size)};
    lone_value = fmt::format("{} in `{}`", value_text(trace, launch, value), element_text(array, 0));
  }
  if (names.empty() || names.size() > most_results) return name + " has finished.";
  return fmt::format(
      "{} has finished. It leaves {}.", name,
      names.size() == 1 && !lone_value.empty() ? lone_value : "its results in " + words::listed(names));
}

// Of the effects on a line, the one that ranks highest is what the line is for.
int rank(const Effect& effect) {
  constexpr std::array rising{SiteKind::load, SiteKind::fence,   SiteKind::warp_barrier,
                              SiteKind::set,  SiteKind::print,   SiteKind::store,
                              SiteKind::vote, SiteKind::shuffle, SiteKind::atomic};
  const auto found = std::ranges::find(rising, effect.kind);
  return found == rising.end() ? -1 : static_cast<int>(found - rising.begin());
}

ThreadList without(const ThreadList& threads, const ThreadList& left_out) {
  ThreadList rest;
  std::ranges::set_difference(threads, left_out, std::back_inserter(rest));
  return rest;
}

class Captioner {
 public:
  Captioner(const Replay& replay, std::uint32_t step, std::uint64_t block)
      : replay_(replay), step_(step), block_(block), explainer_(replay, step, block) {}

  Caption caption(std::size_t most_threads, std::optional<std::uint32_t> followed) {
    if (active_.empty())
      return {fmt::format("Other blocks run line {}. Block {} takes no part.", here_.place.line, block_)};
    if (here_.kind == StepKind::barrier) return {barrier()};
    Caption caption{summary()};
    if (followed && std::ranges::binary_search(active_, *followed)) {
      std::erase(examples_, *followed);
      examples_.insert(examples_.begin(), *followed);
    }
    // Threads on one line mostly do alike, so a line that shows nothing for a few is given up.
    examples_.resize(std::min(examples_.size(), most_threads + 4));
    std::set<std::string> told{""};
    for (const std::uint32_t thread : examples_) {
      if (caption.threads.size() == most_threads) break;
      const ThreadExplanation explanation = explainer_.explain(thread);
      const auto captioned = [&](const std::string& text) {
        return ThreadCaption{{block_, thread}, fmt::format("t{}: {}", thread, text)};
      };
      if (!told.insert(explanation.text).second) continue;
      for (std::size_t k = 0;
           caption.threads.empty() && k < std::min(explanation.subscripts.size(), most_subscripts); ++k)
        caption.subscripts.push_back(captioned(explanation.subscripts[k]));
      caption.threads.push_back(captioned(explanation.text));
    }
    return caption;
  }

 private:
  [[nodiscard]] std::string says(const ThreadList& threads, std::string_view predicate) const {
    return sentence(clause(threads, all_, predicate));
  }

  // For threads that follow others in the text.
  [[nodiscard]] std::string others(const ThreadList& threads, std::string_view predicate) const {
    if (threads.empty()) return "";
    if (!number_list(threads).empty()) return says(threads, predicate);
    return fmt::format("Another {} {}.", threads.size(), agreeing(predicate, threads.size()));
  }

  [[nodiscard]] ThreadList absent() const {
    return effects_.threads_where([](const ThreadPosition& position) { return !position.active; });
  }

  [[nodiscard]] std::string barrier() const {
    const std::string first = says(active_, "<synchronise at|passes> the barrier");
    if (active_.size() < all_) return first + " " + others(absent(), "<are|is> not there");
    return all_ == 1 ? first : first + " None continues until all have arrived.";
  }

  [[nodiscard]] std::string inactive_sentence() const {
    const auto all_do = [&](auto test) {
      return std::ranges::all_of(effects_.positions,
                                 [&](const ThreadPosition& each) { return each.active || test(each); });
    };
    const bool skip = all_do([&](const ThreadPosition& each) {
      return each.last_site < effects_.first_site && sites_[each.last_site].place != here_.place &&
             each.next_site > effects_.last_site && !each.cut_short &&
             (each.next_site == no_index || sites_[each.next_site].place != here_.place);
    });
    if (skip) return others(absent(), "skip<|s> the line");
    const bool done =
        all_do([](const ThreadPosition& each) { return each.next_site == no_index && !each.cut_short; });
    return others(absent(), done ? "<have|has> finished" : "take<|s> no part in this step");
  }

  // The first that was skipped; or the highest of the rest that leaves out all of `apart`.
  [[nodiscard]] const Effect* main_effect(bool skipped, const ThreadList& apart = {}) const {
    const Effect* best = nullptr;
    for (const Effect& effect : effects_.effects) {
      if (effect.skipped != skipped || rank(effect) < (best == nullptr ? 0 : rank(*best))) continue;
      if (skipped) return &effect;
      const ThreadList threads = effect.threads();
      if (without(threads, apart) == threads) best = &effect;
    }
    return best;
  }

  // The threads that met a branch, by what it did to them.
  [[nodiscard]] std::map<std::pair<std::uint32_t, std::uint32_t>, ThreadList> branchings() const {
    std::map<std::pair<std::uint32_t, std::uint32_t>, ThreadList> groups;
    for (const std::uint32_t thread : active_) {
      const ThreadPosition& position = effects_.positions[thread];
      if (position.branch != no_index) groups[{position.branch, position.branched_to}].push_back(thread);
    }
    return groups;
  }

  struct Outcomes {
    ThreadList holds;
    ThreadList fails;
  };

  // None unless the condition, worked out for one thread of each branching, agrees with it.
  std::optional<Outcomes> outcomes() {
    Outcomes found;
    for (const auto& [branching, threads] : branchings()) {
      const std::optional<bool> verdict = explainer_.explain(threads.front()).verdict;
      if (!verdict) return std::nullopt;
      ThreadList& side = *verdict ? found.holds : found.fails;
      side.insert(side.end(), threads.begin(), threads.end());
      std::ranges::sort(side);
    }
    return found.holds.size() + found.fails.size() == active_.size() ? std::optional(found) : std::nullopt;
  }

  // Empty if the step holds no loop's test.
  std::string loop_sentence(bool alone) {
    const Loop* loop = paths_.innermost_loop(effects_.last_site);
    if (loop == nullptr || loop->test < effects_.first_site || loop->test > effects_.last_site) return "";
    ThreadList stay;
    ThreadList leave;
    for (const std::uint32_t thread : active_) {
      const ThreadPosition& position = effects_.positions[thread];
      if (position.cut_short || position.branch == no_index || position.branch < loop->test) return "";
      (loop->holds(position.next_site) ? stay : leave).push_back(thread);
    }
    const bool has_body = main_effect(false) != nullptr && !is_loop_control(*main_effect(false), *loop);
    if (leave.empty() && has_body) return "";
    const std::string staying = "begin<|s> an iteration of the loop";
    const std::string leaving = "leave<|s> the loop";
    if (!stay.empty() && !leave.empty()) {
      return has_body ? says(leave, leaving)
                      : sentence(clause(stay, all_, staying) + ", but " + clause(leave, all_, leaving));
    }
    const std::string predicate = stay.empty() ? leaving : staying;
    std::string words = alone || has_body ? clause(active_, all_, predicate)
                                          : agreeing("<they|it> " + predicate, active_.size());
    if (const auto found = outcomes(); found && found->holds == stay)
      words = fmt::format("since `{}` is {}, {}", explainer_.condition(), !stay.empty(), words);
    return sentence(words);
  }

  [[nodiscard]] static bool is_loop_control(const Effect& effect, const Loop& loop) {
    return effect.site < loop.test || effect.site >= loop.advance;
  }

  // Where threads go after the step: "go on to line 9".
  [[nodiscard]] std::map<std::string, ThreadList> destinations() const {
    std::map<std::string, ThreadList> groups;
    for (const std::uint32_t thread : active_) {
      const ThreadPosition& position = effects_.positions[thread];
      std::string words =
          position.cut_short ? "<are|is> recorded no further" : "<have|has> nothing more to do";
      if (position.next_site != no_index) {
        const Place place = sites_[position.next_site].place;
        words = fmt::format("<go|goes> on to line {}", place.line);
        if (place == here_.place) words = "stay<|s> on this line";
        if (place.file != here_.place.file) words += " of " + replay_.trace().files.at(place.file).name;
      }
      groups[words].push_back(thread);
    }
    return groups;
  }

  // For a step that changes nothing.
  std::string branch_sentence() {
    examples_.clear();
    for (const auto& [branching, threads] : branchings()) examples_.push_back(threads.front());
    std::ranges::sort(examples_);
    std::ranges::copy(without(active_, examples_), std::back_inserter(examples_));
    if (std::string loop = loop_sentence(true); !loop.empty()) return loop;

    std::string first =
        says(active_, branchings().empty() ? "run<|s> inside a call" : "test<|s> a condition");
    const std::map<std::string, ThreadList> groups = destinations();
    if (const std::optional<Outcomes> found = outcomes()) {
      const bool splits = !found->holds.empty() && !found->fails.empty();
      const auto way = [&](const ThreadList& side) {
        return std::ranges::find_if(groups, [&](const auto& group) { return group.second == side; });
      };
      if (splits && way(found->holds) != groups.end() && way(found->fails) != groups.end()) {
        return fmt::format("{} {} `{}` true, and {}. {}", capitalised(who(found->holds, all_)),
                           agreeing("find<|s>", found->holds.size()), explainer_.condition(),
                           agreeing(way(found->holds)->first, found->holds.size()),
                           others(found->fails, way(found->fails)->first));
      }
      first = fmt::format("The condition `{}` is {} for {}{}.", explainer_.condition(), !found->holds.empty(),
                          who(splits ? found->holds : active_, all_),
                          splits ? ", and false for " + who(found->fails, all_) : "");
    }
    if (groups.size() == 1)
      return first + " " + sentence(agreeing("<they|it> " + groups.begin()->first, active_.size()));
    std::map<std::uint32_t, std::string> clauses;  // By first thread.
    for (const auto& [words, threads] : groups) clauses[threads.front()] = clause(threads, all_, words);
    if (clauses.size() > 2) return fmt::format("{} They go {} different ways.", first, clauses.size());
    return first + " " + sentence(clauses.begin()->second + ", and " + clauses.rbegin()->second);
  }

  std::string second_sentence(const EffectWords& words, const Effect& effect) {
    if (std::string loop = loop_sentence(words.threads != active_); !loop.empty() && words.remark.empty())
      return loop;
    if (!words.remark.empty()) return words.remark;
    const ThreadList idle = without(active_, effect.threads());
    if (idle.empty()) return inactive_sentence();
    if (const Effect* other = main_effect(false, effect.threads());
        other != nullptr && other->kind != SiteKind::load) {
      const EffectWords theirs = effect_words(replay_, step_, effects_, *other);
      return says(theirs.threads, theirs.predicate);
    }
    if (const auto found = outcomes(); found && found->fails == idle)
      return fmt::format("For {}, `{}` is false.", who(idle, all_), explainer_.condition());
    return others(idle, "<do|does> not");
  }

  std::string summary() {
    const Effect* effect = main_effect(false);
    const Effect* skipped = main_effect(true);
    const bool only_tests = effect == nullptr || (effect->kind == SiteKind::load && !branchings().empty());
    if (only_tests && skipped == nullptr) return branch_sentence();
    const Effect& told = effect != nullptr ? *effect : *skipped;
    const EffectWords words = effect_words(replay_, step_, effects_, told);
    std::string first = says(words.threads, words.predicate);
    examples_ = words.threads;
    if (skipped == nullptr) {
      const std::string second = second_sentence(words, told);
      return second.empty() ? first : first + " " + second;
    }
    if (effect == nullptr) return first;
    const EffectWords fault = effect_words(replay_, step_, effects_, *skipped);
    examples_ = without(examples_, {fault.threads.front()});
    examples_.insert(examples_.begin(), fault.threads.front());
    return first + " " + says(fault.threads, fault.predicate);
  }

  const Replay& replay_;
  std::uint32_t step_;
  std::uint64_t block_;
  const Step& here_ = replay_.steps()[step_];
  const std::vector<Site>& sites_ = replay_.kernel(here_.launch).sites;
  const Paths& paths_ = replay_.order(here_.launch).paths();
  StepEffects effects_ = find_effects(replay_, step_, block_);
  std::size_t all_ = effects_.positions.size();
  ThreadList active_ = effects_.threads_where([](const ThreadPosition& position) { return position.active; });
  StepExplainer explainer_;
  std::vector<std::uint32_t> examples_;  // The threads most worth showing, in that order.
};

}  // namespace

Caption caption_of(const Replay& replay, std::uint32_t step, std::uint64_t block, std::size_t most_threads,
                   std::optional<std::uint32_t> followed) {
  const Step& here = replay.steps().at(step);
  const Launch& launch = replay.launch(here.launch);
  const std::string name = as_code(replay.kernel(here.launch).name);
  if (here.kind == StepKind::start) return {start_summary(launch, name, replay.trace().language)};
  if (here.kind == StepKind::end) return {end_summary(replay.trace(), launch, name)};
  if (!replay.is_recorded(here.launch, block)) return {fmt::format("Block {} was not recorded.", block)};
  return Captioner(replay, step, block).caption(most_threads, followed);
}

}  // namespace warpwalk::replay
