#include "kernels/launch/estimating.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "kernels/run/launching.hpp"
#include "kernels/run/variable_arrays.hpp"
#include "kernels/timing/estimate/estimator.hpp"
#include "messages/devices.hpp"
#include "messages/estimates.hpp"

namespace warpwalk::launch {
namespace {

// The kernels that a plan launches, as a card would run them, and the memory that they start from.
class OptimisedPlan {
 public:
  OptimisedPlan(const spec::Recipe& recipe, const spec::NamedValues& settings, int architecture,
                bool as_traced, Planner& planner, Remarks& remarks)
      : plan_(planner.plan(recipe, settings, remarks, &buffers_)), arrays_(plan_.buffers) {
    run::check_least_needs(plan_);
    compiler::CompileRequest request = compile_request(recipe, settings);
    request.build = compiler::Build::optimised;
    request.architecture =
        as_traced ? std::min(plan_.code->compiled.architecture, architecture) : architecture;
    is_for_older_card_ = request.architecture < architecture;
    code_ = run::load_code(request, planner.platform().compile(request),
                           [](const compiler::CompileRequest&) { return compiler::LazyFacts(); });
    for (const run::PlannedLaunch& launch : plan_.launches) add_kernel(launch.symbol, architecture);
    planner.platform().assemble(code_->compiled, architecture, kernels_);
    for (std::size_t k = 0; k < symbols_.size(); ++k)
      run::check_launch(*plan_.code, plan_.launches[k], kernels_.at(symbols_[k]).resources.shared_bytes);
    lower_kernels();
  }

  [[nodiscard]] const LaunchConfig& first_launch() const { return plan_.launches.front().config; }

  [[nodiscard]] results::RunEstimate estimate_on(const estimate::Card& card) const {
    results::RunEstimate run{.files = code_->compiled.files};
    for (const auto& [symbol, kernel] : kernels_) run.kernels.push_back(kernel);
    estimate::Estimator estimator(card, memory());
    for (std::size_t k = 0; k < symbols_.size(); ++k) {
      const auto kernel = kernels_.find(symbols_[k]);
      results::LaunchEstimate& launch = run.launches.emplace_back(estimator.estimate(
          {programs_.at(symbols_[k]), kernel->second, plan_.launches[k].config, k + 1 < symbols_.size()}));
      if (is_for_older_card_) launch.caveats.push_back(msg::estimated_from_older_ptx());
      launch.code = static_cast<std::uint32_t>(std::distance(kernels_.begin(), kernel));
    }
    run.estimate_us = estimator.total_us();
    return run;
  }

 private:
  void add_kernel(const std::string& debug_symbol, int architecture) {
    const auto& functions = code_->module->functions;
    const auto found =
        std::ranges::find(functions, compiler::symbol_in_any_build(debug_symbol),
                          [](const auto& entry) { return compiler::symbol_in_any_build(entry.first); });
    if (found == functions.end()) run::refuse_at(*plan_.code, debug_symbol, msg::kernel_optimised_away());
    const std::string& symbol = symbols_.emplace_back(found->first);
    if (kernels_.contains(symbol)) return;
    const auto signature =
        std::ranges::find(plan_.code->kernels, debug_symbol, &ptx::KernelSignature::symbol);
    kernels_[symbol] = kernel_code(code_->compiled, symbol, signature->name, architecture);
  }

  void lower_kernels() {
    run::VariableArrays variables(plan_, arrays_);
    lower::Context context = run::lowering_context(*code_, {});
    context.locate = [&](const ptx::Variable& variable) { return variables.locate(context, variable); };
    for (const auto& [symbol, kernel] : kernels_) {
      programs_[symbol] = lower_optimised(context, code_->module->functions.at(symbol));
      programs_[symbol].kernel.name = kernel.name;  // Only a debug build says what the user calls it.
    }
  }

  [[nodiscard]] estimate::MemoryImage memory() const {
    estimate::MemoryImage image;
    for (const Array& array : arrays_) image.arrays.push_back({array.space, array.size});
    image.read = [this](std::uint32_t index, std::uint64_t offset, std::span<std::uint8_t> into) {
      const Array& array = arrays_.at(index);
      if (offset >= array.size) return;
      into = into.first(static_cast<std::size_t>(std::min<std::uint64_t>(into.size(), array.size - offset)));
      if (index < buffers_.size()) return buffers_[index].read(offset, into);
      std::copy_n(array.initial.bytes.begin() + static_cast<std::ptrdiff_t>(offset), into.size(),
                  into.begin());
    };
    return image;
  }

  std::vector<data::LazyContents> buffers_;
  run::Plan plan_;
  bool is_for_older_card_ = false;
  std::vector<Array> arrays_;  // The buffers, then the variables.
  std::shared_ptr<const run::Code> code_;
  std::vector<std::string> symbols_;  // For each launch, in this build.
  std::map<std::string, compiler::KernelCode> kernels_;
  std::map<std::string, lower::Program> programs_;
};

}  // namespace

results::Estimate estimate_shapes(const spec::Recipe& recipe, const std::vector<spec::TimedShape>& shapes,
                                  const estimate::Card& card, Planner& planner, Remarks& remarks) {
  results::Estimate estimated{summary_of(card)};
  for (const spec::TimedShape& shape : shapes) {
    std::optional<OptimisedPlan> plan;
    try {
      plan.emplace(recipe, shape.values, card.sm.architecture, false, planner, remarks);
    } catch (const InputError&) {
      // The card's own build may have instructions that the CPU device lacks. Any other error comes again.
      plan.emplace(recipe, shape.values, card.sm.architecture, true, planner, remarks);
    }
    results::TimedRun timed;
    label_run(timed, recipe, shape, plan->first_launch());
    results::RunEstimate& run = estimated.runs.emplace_back(plan->estimate_on(card));
    run.label = timed.label;
    run.size = timed.size;
  }
  return estimated;
}

}  // namespace warpwalk::launch
