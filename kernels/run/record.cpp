#include "kernels/run/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "kernels/base/error.hpp"
#include "kernels/devices/rounding.hpp"
#include "kernels/run/float_literals.hpp"
#include "kernels/run/launching.hpp"
#include "kernels/run/variable_arrays.hpp"

namespace warpwalk::run {
namespace {

class Recorder {
 public:
  Recorder(const Plan& plan, devices::Device& device, const devices::RunOptions& options,
           std::uint8_t perturbation)
      : plan_(plan),
        device_(device),
        options_(options),
        perturbation_(perturbation),
        trace_{.device = device.info(),
               .files = plan.code->compiled.files,
               .arrays = plan.buffers,
               .language = plan.code->language},
        context_(lowering_context(*plan.code,
                                  [this](const ptx::Variable& variable) { return locate(variable); })) {
    context_.exposes_narrowing = perturbation != 0;
  }

  Trace run() {
    for (const ptx::ModuleVariable& variable : plan_.variables)
      locate(context_.module.variables.at(variable.symbol));
    // Everything that can be refused is, before anything runs.
    for (const PlannedLaunch& launch : plan_.launches) program_for(launch.symbol);
    device_.free_all();
    for (const Array& array : trace_.arrays) device_.allocate(array.space, array.initial);
    for (const PlannedLaunch& launch : plan_.launches) {
      run_launch(launch);
      if (!trace_.launches.back().stopped) continue;
      if (&launch != &plan_.launches.back()) notice("was stopped, so the launches after it were not made.");
      break;
    }
    device_.free_all();
    for (lower::Program& program : programs_) trace_.kernels.push_back(std::move(program.kernel));
    retype_float_literals(trace_);
    return std::move(trace_);
  }

 private:
  Address locate(const ptx::Variable& variable) { return variable_arrays_.locate(context_, variable); }

  const lower::Program& program_for(const std::string& symbol) {
    const auto [entry, is_new] = program_indices_.try_emplace(symbol, programs_.size());
    if (is_new) {
      programs_.push_back(lower_kernel(context_, context_.module.functions.at(symbol)));
      devices::perturb_rounding(programs_.back(), perturbation_);
    }
    return programs_[entry->second];
  }

  void run_launch(const PlannedLaunch& planned) {
    const lower::Program& program = program_for(planned.symbol);
    devices::RunOptions options = options_;
    options.may_pass_step_limit = options.step_limit == 0;
    if (options.step_limit == 0) options.step_limit = rounds_per_block / planned.config.warps_per_block();
    options.step_limit = std::min(options.step_limit, max_step_limit);
    // Each launch may use an equal share of what is left, so that the last one is seen too.
    options.record_budget /= plan_.launches.size() - trace_.launches.size();
    devices::LaunchResult result = device_.launch(program, planned.config, options);

    const auto kernel = static_cast<std::uint32_t>(program_indices_.at(planned.symbol));
    Launch& launch = trace_.launches.emplace_back(launch_of(kernel, program, planned.config, result));
    trace_.notices.insert(trace_.notices.end(), result.notices.begin(), result.notices.end());
    account_for_records(launch);
    for (std::uint32_t array = 0; array < trace_.arrays.size(); ++array) {
      if (trace_.arrays[array].space == Space::constant) continue;
      Contents contents = device_.read(array);
      if (contents != contents_after(trace_, array, trace_.launches.size() - 1)) {
        launch.results.push_back({array, std::move(contents)});
      }
    }
  }

  void account_for_records(Launch& launch) {
    if (launch.stopped) {
      if (keep_only_the_start(launch.blocks)) notice("was stopped; the trace keeps only how it began.");
      return;
    }
    const std::uint64_t grid = launch.config.grid.count();
    if (launch.blocks.size() < grid) {
      notice(fmt::format("outgrew the record budget: all its {} blocks ran, and {} were recorded.", grid,
                         launch.blocks.size()));
    }
    if (!std::ranges::all_of(launch.blocks, &RecordedBlock::complete)) {
      notice("has a block that ran to its end but is recorded only up to where the record budget ran out.");
    }
    for (const RecordedBlock& block : launch.blocks) {
      for (const Bytes& stream : block.warps)
        options_.record_budget -= std::min<std::uint64_t>(options_.record_budget, stream.size());
    }
  }

  void notice(const std::string& predicate) {
    const std::string& name = programs_[trace_.launches.back().kernel].kernel.name;
    trace_.notices.push_back(fmt::format("Launch {} ({}) {}", trace_.launches.size(), name, predicate));
  }

  const Plan& plan_;
  devices::Device& device_;
  devices::RunOptions options_;
  std::uint8_t perturbation_;
  Trace trace_;
  lower::Context context_;
  std::vector<lower::Program> programs_;
  std::map<std::string, std::size_t> program_indices_;
  VariableArrays variable_arrays_{plan_, trace_.arrays};
};

}  // namespace

Trace record(const Plan& plan, devices::Device& device, const devices::RunOptions& options,
             std::uint8_t perturbation) {
  return Recorder(plan, device, options, perturbation).run();
}

}  // namespace warpwalk::run
