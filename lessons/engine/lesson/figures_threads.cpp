// The functions about threads: who they are, where they stand and what they hold.

#include "kernels/base/error.hpp"
#include "lessons/engine/lesson/figures.hpp"
#include "lessons/engine/lesson/moment.hpp"
#include "messages/lessons.hpp"
#include "visualizer/replay/threads.hpp"

namespace warpwalk::lesson {
namespace {

Figure threads_of_blocks(const Viewpoint& at, std::uint64_t first, std::uint64_t end) {
  const std::uint64_t width = at.config().block.count();
  if ((end - first) * width > (1U << 16)) throw InputError(msg::too_many_listed_threads());
  std::vector<Figure> threads;
  for (std::uint64_t block = first; block < end; ++block) {
    for (std::uint32_t thread = 0; thread < width; ++thread)
      threads.push_back(Figure::of_thread({block, thread}));
  }
  return Figure::of_list(std::move(threads));
}

FigureFunction threads_that_are(replay::ThreadStatus status) {
  return of_the_run([status](const Viewpoint& at) {
    std::vector<Figure> threads;
    for (std::uint32_t warp = 0; warp < at.config().warps_per_block(); ++warp) {
      std::uint32_t thread = warp * warp_size;
      for (const replay::ThreadState& state : warp_status(at.replay(), at.step, at.block(), warp)) {
        if (state.status == status) threads.push_back(Figure::of_thread({at.block(), thread}));
        ++thread;
      }
    }
    return Figure::of_list(std::move(threads));
  });
}

Figure thread_figure(const FigureScope& scope, Arguments given) {
  Viewpoint at = scope.here;
  if (given.size() == 2) at.choose_block(given[1].integer());
  return Figure::of_thread(thread_meant(at, Figure::whole(given[0].integer())));
}

Figure variable_figure(const FigureScope& scope, Arguments given) {
  const Viewpoint& at = scope.here;
  const replay::ThreadId thread = thread_meant(at, given.size() == 2 ? given[1] : Figure());
  if (auto value = variable_of(at.replay(), at.step, thread, given[0].text())) return *value;
  throw InputError(msg::no_thread_variable(thread.thread, given[0].text()));
}

Figure count_steps(const Viewpoint& at, const Figure* who,
                   const std::function<bool(const replay::Step&)>& counts) {
  const replay::Replay& replay = at.replay();
  const replay::ThreadId thread = who != nullptr ? thread_meant(at, *who) : replay::ThreadId{};
  std::uint64_t count = 0;
  for (std::uint32_t step = replay.start_step(at.launch()) + 1; step < replay.end_step(at.launch()); ++step) {
    if (!counts(replay.steps()[step])) continue;
    count += who == nullptr ? takes_part(replay, step, at.block())
                            : has_lane(replay.lanes_in(step, thread.block, thread.thread / warp_size),
                                       thread.thread % warp_size);
  }
  return Figure::whole(count);
}

Figure visits_figure(const FigureScope& scope, Arguments given) {
  const Viewpoint& at = scope.here;
  const Place place = line_holding(at.replay().trace(), given[0].text(), at.launch());
  return count_steps(at, given.size() == 2 ? &given[1] : nullptr,
                     [&](const replay::Step& step) { return step.place == place; });
}

Figure barriers_figure(const FigureScope& scope, Arguments given) {
  return count_steps(scope.here, given.empty() ? nullptr : given.data(),
                     [](const replay::Step& step) { return step.kind == replay::StepKind::barrier; });
}

}  // namespace

replay::ThreadId thread_meant(const Viewpoint& at, const Figure& figure) {
  const LaunchConfig& config = at.config();
  const std::int64_t thread = figure.integer();
  const std::uint64_t block = figure.thread ? figure.thread->block : at.block();
  if (thread < 0 || std::cmp_greater_equal(thread, config.block.count()) || block >= config.grid.count())
    throw InputError(msg::no_such_thread(thread, block));
  return {block, static_cast<std::uint32_t>(thread)};
}

std::optional<Figure> variable_of(const replay::Replay& replay, std::uint32_t step, replay::ThreadId thread,
                                  const std::string& name) {
  const std::uint32_t launch = replay.steps().at(step).launch;
  std::optional<Figure> found;
  std::uint32_t newest = 0;  // A name may be declared in several scopes.
  for (const replay::VariableValue& held : thread_state(replay, step, thread).variables) {
    const Variable& variable = replay.kernel(launch).variables.at(held.variable);
    if (variable.name != name || held.step < newest) continue;
    found = Figure::of_bits(variable.scalar, held.bits);
    newest = held.step;
  }
  for (const Argument& argument : replay.launch(launch).config.arguments) {
    if (!found && argument.name == name && argument.scalar != Scalar::pointer)
      found = Figure::of_bits(argument.scalar, argument.bits);
  }
  return found;
}

FigureFunctions thread_functions() {
  return {
      {"thread", {1, 2, thread_figure}},
      {"block_of",
       {1, 1,
        [](const FigureScope& scope, Arguments given) {
          return Figure::whole(thread_meant(scope.here, given[0]).block);
        }}},
      {"threads_of_block",
       of_the_run([](const Viewpoint& at) { return threads_of_blocks(at, at.block(), at.block() + 1); })},
      {"threads_of_grid",
       of_the_run([](const Viewpoint& at) { return threads_of_blocks(at, 0, at.config().grid.count()); })},
      {"active", threads_that_are(replay::ThreadStatus::active)},
      {"idle", threads_that_are(replay::ThreadStatus::idle)},
      {"waiting", threads_that_are(replay::ThreadStatus::waiting)},
      {"finished", threads_that_are(replay::ThreadStatus::finished)},
      {"var", {1, 2, variable_figure}},
      {"visits", {1, 2, visits_figure}},
      {"barriers", {0, 1, barriers_figure}},
  };
}

}  // namespace warpwalk::lesson
