// Works a source expression out with one thread's values. That is plain arithmetic, with none of C++'s
// wrapping or rounding, so show an evaluation only where it comes to what the trace holds.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernels/trace/events.hpp"
#include "visualizer/replay/source_code.hpp"
#include "visualizer/replay/threads.hpp"

namespace warpwalk::replay {

struct Evaluation {
  std::string text;  // "1 * 8 + 3".
  long double value = 0;
  bool whole = true;    // Of an integer type.
  bool worked = false;  // It is more than one number.
  bool reads_memory = false;
};

// What a subscript stands for.
struct EvaluatedElement {
  std::string text;  // "cell[0 + 2]".
  const Array* array = nullptr;
  Address address = 0;
  std::size_t dimensions = 0;  // Those that have yet to be subscripted.
  bool worked = false;
};

bool comes_to(long double value, TypedValue result);

// All that names mean to one thread as it goes through a step.
class ThreadValues {
 public:
  ThreadValues(const Replay& replay, std::uint32_t launch, ThreadId thread, const SourceCode& source,
               const std::vector<VariableValue>& variables)
      : trace_(replay.trace()),
        launch_(replay.launch(launch)),
        kernel_(replay.kernel(launch)),
        thread_(thread),
        source_(source) {
    for (const VariableValue& each : variables) variables_[each.variable] = each.bits;
  }

  void note_variable(std::uint32_t variable, Bits bits) { variables_[variable] = bits; }
  void note_load(Address address, TypedValue value) { loads_[address] = value; }

  // Names are looked up from here.
  void move_to(const Site& site) { site_ = &site; }

  [[nodiscard]] std::optional<Evaluation> evaluate(const Expression& expression, int depth = 0) const;
  [[nodiscard]] std::optional<EvaluatedElement> find_cell(const Expression& expression) const;

 private:
  struct Meaning {
    bool is_declared = false;
    std::optional<TypedValue> value;
  };

  [[nodiscard]] Meaning meaning_of(const std::string& name) const;
  [[nodiscard]] std::optional<std::uint32_t> built_in(const std::string& name) const;
  [[nodiscard]] std::optional<EvaluatedElement> array_named(const std::string& name) const;
  [[nodiscard]] std::optional<Evaluation> loaded(const Expression& expression) const;
  [[nodiscard]] std::optional<Evaluation> named(const Expression& name, int depth) const;

  const Trace& trace_;
  const Launch& launch_;
  const Kernel& kernel_;
  ThreadId thread_;
  const SourceCode& source_;
  const Site* site_ = nullptr;
  std::map<std::uint32_t, Bits> variables_;
  std::map<Address, TypedValue> loads_;
};

}  // namespace warpwalk::replay
