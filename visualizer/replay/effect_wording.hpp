// Threads and their effects, in sentences.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "visualizer/replay/effects.hpp"

namespace warpwalk::replay {

// "thread 3", "threads 0 and 1", "all 8 threads". `all` is the size of the block.
std::string who(const ThreadList& threads, std::size_t all);

// Picks from each `<for several|for one>` in the text: "add<|s> to <their|its> element".
std::string agreeing(std::string_view text, std::size_t count);

// "threads 0 and 1 add ...", from a predicate as `agreeing` takes it.
std::string clause(const ThreadList& threads, std::size_t all, std::string_view predicate);

struct EffectWords {
  ThreadList threads;
  std::string predicate;  // As `agreeing` takes it.
  std::string remark;     // A sentence that may follow.
};

// Says only what holds for every one of the threads that it names.
EffectWords effect_words(const Replay& replay, std::uint32_t step, const StepEffects& all,
                         const Effect& effect);

}  // namespace warpwalk::replay
