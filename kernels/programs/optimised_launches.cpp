#include "kernels/programs/optimised_launches.hpp"

#include "kernels/base/add_once.hpp"
#include "kernels/run/optimised_costs.hpp"
#include "messages/optimised.hpp"

namespace warpwalk::programs {
namespace {

constexpr std::size_t most_remembered_counts = 4096;

// Launches that cost the same as written, site by site, and are aligned alike, cost the same when optimised.
std::vector<std::uint64_t> likeness_of(const Launch& launch, const Screening& screening) {
  const auto& [grid, block, shared_bytes, arguments] = launch.config;
  std::vector<std::uint64_t> likeness{grid.x, grid.y, grid.z, block.x, block.y, block.z};
  for (const SiteTotal& total : screening.totals) {
    likeness.insert(likeness.end(), {total.site, total.region, total.cost.actual, total.cost.ideal,
                                     total.turns.actual, total.first % 16});
  }
  return likeness;
}

}  // namespace

void OptimisedLaunches::count(RegisteredKernel& kernel, const ProgramLaunch& made,
                              const LaunchRecorder::TracedLaunch& traced) {
  Launch& launch = traced.launch;
  if (counting_ == spec::Counting::as_written || failed_.contains(made.program) || !launch.screening ||
      !run::can_count_optimised(launch))
    return;
  const auto global_array = [&](std::uint32_t array) -> const Array& { return memory_[array].array; };
  if (counting_ == spec::Counting::optimised_if_needed &&
      (!traced.is_kept || !kernel.is_users ||
       !run::may_differ_when_optimised(made.program->kernel, launch, global_array)))
    return;
  const Likeness likeness{made.program, likeness_of(launch, *launch.screening)};
  if (counted_.size() >= most_remembered_counts) counted_.clear();
  try {
    if (!counted_.contains(likeness)) counted_.emplace(likeness, run(kernel, made, traced));
    launch.optimised = counted_.at(likeness);
  } catch (const InputError& error) {
    failed_.insert(made.program);
    if (counting_ == spec::Counting::optimised)
      add_once(notices_, msg::not_counted_optimised(error.message()).text());
  }
  if (cpu_) cpu_->free_all();
}

OptimisedCounts OptimisedLaunches::run(RegisteredKernel& kernel, const ProgramLaunch& made,
                                       const LaunchRecorder::TracedLaunch& traced) {
  const run::OptimisedCode& code = modules_.optimised_code(*kernel.module, 0);
  if (!cpu_) cpu_ = open_cpu_();
  for (std::uint32_t array = 0; array < memory_.count(); ++array) {
    const bool is_reached = std::ranges::count(made.reachable, array) != 0;
    cpu_->allocate(memory_[array].array.space, is_reached ? traced.contents_before(array) : Contents{});
  }
  return count_optimised(
      code,
      {made.program->kernel, traced.launch, made.given, modules_.setting_of(kernel, made.is_cooperative),
       counting_ == spec::Counting::optimised},
      *cpu_);
}

}  // namespace warpwalk::programs
