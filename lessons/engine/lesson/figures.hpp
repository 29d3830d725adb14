// Works a lesson's expressions out from its runs. Mistakes are InputErrors with no place.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "kernels/base/error.hpp"
#include "kernels/launch/spec/expression.hpp"
#include "kernels/timing/results/result.hpp"
#include "lessons/engine/lesson/figure.hpp"
#include "visualizer/diagrams/loaded_run.hpp"
#include "visualizer/replay/memory.hpp"

namespace warpwalk::lesson {

// Thrown for a figure whose run or timing is still on its way.
struct RunPending {};

// Where in which run a figure looks.
struct Viewpoint {
  bool has_input = false;
  const diagrams::LoadedRun* loaded = nullptr;
  spec::NamedValues names;
  std::uint32_t step = 0;
  std::uint64_t wanted_block = 0;

  [[nodiscard]] const diagrams::LoadedRun& run() const;
  [[nodiscard]] const replay::Replay& replay() const { return run().replay; }
  [[nodiscard]] std::uint32_t launch() const;
  [[nodiscard]] const LaunchConfig& config() const { return replay().launch(launch()).config; }
  [[nodiscard]] std::uint64_t block() const { return std::min(wanted_block, config().grid.count() - 1); }
  void choose_block(std::int64_t number);
};

struct FigureScope {
  Viewpoint here;
  Viewpoint beside;
  const results::Timing* timing = nullptr;
  std::string chart;
  std::map<std::string, Figure> bound;  // By `each` and `where`.
};

Figure work_out(const spec::Formula& syntax, const FigureScope& scope);
Figure work_out(std::string_view expression, const FigureScope& scope);

using Arguments = std::span<const Figure>;

struct FigureFunction {
  std::size_t fewest = 0;  // Arguments.
  std::size_t most = 0;
  std::function<Figure(const FigureScope&, Arguments)> call;
};

template <typename Give>
FigureFunction of_the_run(Give give) {
  return {0, 0, [give](const FigureScope& scope, Arguments) { return give(scope.here); }};
}

using FigureFunctions = std::map<std::string, FigureFunction>;

FigureFunctions arithmetic_functions();
FigureFunctions thread_functions();
FigureFunctions memory_functions();
FigureFunctions run_functions();
FigureFunctions timing_functions();

// A plain number stands for a thread of the selected block.
replay::ThreadId thread_meant(const Viewpoint& at, const Figure& figure);

// Of a thread, or an argument of the launch. None if it has no value there.
std::optional<Figure> variable_of(const replay::Replay& replay, std::uint32_t step, replay::ThreadId thread,
                                  const std::string& name);

std::optional<unsigned> region_named(const Viewpoint& at, const std::string& name);
Figure cell_meant(const Viewpoint& at, const std::string& name, const std::vector<std::int64_t>& subscripts);

// An array has one slot for each scalar. The slot may lie outside it.
std::uint64_t slot_count(const Array& array);
Figure slot_figure(const replay::Replay& replay, std::uint32_t step, const replay::ArrayId& id,
                   std::int64_t slot);

}  // namespace warpwalk::lesson
