#include "kernels/programs/launch_estimates.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/compiler/source/ptxas.hpp"
#include "kernels/timing/estimate/estimator.hpp"
#include "kernels/timing/results/estimate_file.hpp"
#include "messages/estimates.hpp"
#include "messages/optimised.hpp"

namespace warpwalk::programs {
namespace {

// Past these, only a kernel that has none yet gets an estimate. A loop's counter is often an argument.
constexpr std::size_t most_estimates = 32;
constexpr std::size_t most_estimates_of_one_shape = 4;
constexpr std::chrono::seconds most_time_estimating{4};
constexpr std::size_t most_estimated_kernels = 64;

constexpr double most_instructions_run = 2e7;  // Each counts once for a warp. About a second's worth.
constexpr std::chrono::seconds most_time_running{2};
constexpr std::chrono::seconds longest_without_news{4};

std::vector<Bits> scalar_arguments(const LaunchConfig& config) {
  std::vector<Bits> scalars;
  for (const Argument& argument : config.arguments) {
    if (argument.scalar != Scalar::pointer) scalars.push_back(argument.bits);
  }
  return scalars;
}

bool has_shape(const results::LaunchEstimate& estimate, const LaunchConfig& config) {
  return estimate.grid == config.grid && estimate.block == config.block &&
         estimate.shared_bytes == config.shared_bytes;
}

}  // namespace

void LaunchEstimates::add(RegisteredKernel& kernel, const ProgramLaunch& launch) {
  latest_instructions_ = 0;
  if (failed_.contains(&kernel)) return;
  Entry* entry = stand_in_for(kernel, launch.shown);
  if (entry != nullptr) {
    ++entry->estimate.repeats;
  } else if (!kernel_numbers_.contains(&kernel) && kernels_.size() >= most_estimated_kernels) {
    ++left_out_;
  } else {
    try {
      entry = &keep(estimate_now(kernel, launch));
    } catch (const InputError& error) {
      failed_.insert(&kernel);
      notices_.push_back(msg::launch_not_estimated(launch.program->kernel.name, error.message()).text());
    }
    latest_news_ = Clock::now();
  }
  if (entry == nullptr) return;
  const auto& instructions = entry->estimate.total.instructions;
  latest_instructions_ = std::accumulate(instructions.begin(), instructions.end(), 0.0);
}

// The same launch; or, if no more are to be estimated, that of its kernel which is nearest in size.
LaunchEstimates::Entry* LaunchEstimates::stand_in_for(const RegisteredKernel& kernel,
                                                      const LaunchConfig& config) {
  const std::vector<Bits> scalars = scalar_arguments(config);
  const auto distance = [&](const Entry& entry) {
    const auto threads = [](const auto& shape) {
      return static_cast<double>(shape.grid.count()) * static_cast<double>(shape.block.count());
    };
    return std::pair{!has_shape(entry.estimate, config), std::abs(threads(entry.estimate) - threads(config))};
  };
  Entry* nearest = nullptr;
  Entry* same = nullptr;  // But for the data.
  std::size_t variants = 0;
  std::size_t of_its_shape = 0;
  for (Entry& entry : entries_) {
    if (entry.kernel != &kernel) continue;
    if (has_shape(entry.estimate, config) && entry.scalars == scalars) {
      if (!entry.depends_on_data) return &entry;
      same = &entry;
      ++variants;
    }
    of_its_shape += has_shape(entry.estimate, config) ? entry.looks : 0;
    if (nearest == nullptr || distance(entry) <= distance(*nearest)) nearest = &entry;
  }
  if (nearest == nullptr || (entries_.size() < most_estimates && estimating_ < most_time_estimating &&
                             of_its_shape < most_estimates_of_one_shape))
    return nullptr;
  if (variants == 1) return same;
  ++nearest->unlike;
  return nearest;
}

// Other data often makes no difference.
LaunchEstimates::Entry& LaunchEstimates::keep(Entry made) {
  constexpr double noticeable = 0.05;
  for (Entry& entry : entries_) {
    const results::LaunchEstimate& own = entry.estimate;
    if (entry.kernel != made.kernel || entry.scalars != made.scalars ||
        !has_shape(own, {made.estimate.grid, made.estimate.block, made.estimate.shared_bytes}) ||
        std::abs(made.estimate.estimate_us - own.estimate_us) > noticeable * own.estimate_us)
      continue;
    ++entry.looks;
    ++entry.estimate.repeats;
    return entry;
  }
  return entries_.emplace_back(std::move(made));
}

LaunchEstimates::Entry LaunchEstimates::estimate_now(RegisteredKernel& kernel, const ProgramLaunch& launch) {
  const run::KernelSetting setting = modules_.setting_of(kernel, launch.is_cooperative);
  const auto build_for = [&](int architecture) {
    const run::OptimisedCode& built = modules_.optimised_code(*kernel.module, architecture);
    return std::pair{&built, built.lower(setting)};
  };
  const int traced = kernel.module->code.compiled.architecture;
  bool is_for_older_card = false;
  auto [code, optimised] = [&] {
    try {
      return build_for(card_.sm.architecture);
    } catch (const InputError&) {
      // The card's own build may have instructions that the CPU device lacks.
      if (traced >= card_.sm.architecture) throw;
      is_for_older_card = true;
      return build_for(traced);
    }
  }();
  optimised.program.kernel.name = launch.program->kernel.name;
  const std::uint32_t number = code_of(kernel, *code, optimised.symbol);

  estimate::MemoryImage image;
  for (std::uint32_t array = 0; array < memory_.count(); ++array) {
    const bool is_reached = std::ranges::count(launch.reachable, array) != 0;
    image.arrays.push_back({memory_[array].array.space, is_reached ? memory_[array].array.size : 0});
  }
  for (const Array& array : optimised.more_arrays) image.arrays.push_back({array.space, array.size});
  image.read = [&](std::uint32_t array, std::uint64_t offset, std::span<std::uint8_t> into) {
    if (array < memory_.count()) {
      std::ranges::copy(device_.read(array, offset, into.size()).bytes, into.begin());
      return;
    }
    const std::span<const std::uint8_t> all = optimised.more_arrays.at(array - memory_.count()).initial.bytes;
    const std::span rest = all.subspan(std::min<std::size_t>(offset, all.size()));
    std::copy_n(rest.begin(), std::min(rest.size(), into.size()), into.begin());
  };

  const Clock::time_point start = Clock::now();
  estimate::Estimator estimator(card_, std::move(image));
  results::LaunchEstimate made = estimator.estimate({optimised.program, kernels_[number], launch.given});
  estimating_ += Clock::now() - start;
  made.code = number;
  if (is_for_older_card) made.caveats.push_back(msg::estimated_from_older_ptx());
  if (not_run_ != 0 && estimator.depends_on_data())
    made.caveats.push_back(msg::follows_launch_not_run(first_not_run_));
  return {.kernel = &kernel,
          .scalars = scalar_arguments(launch.shown),
          .estimate = std::move(made),
          .depends_on_data = estimator.depends_on_data()};
}

std::uint32_t LaunchEstimates::code_of(RegisteredKernel& kernel, const run::OptimisedCode& code,
                                       const std::string& symbol) {
  if (const auto known = kernel_numbers_.find(&kernel); known != kernel_numbers_.end()) return known->second;
  const int architecture = card_.sm.architecture;
  const std::string name = kernel.signature ? kernel.signature->name : symbol;
  std::map<std::string, compiler::KernelCode> assembled{
      {symbol, kernel_code(code.compiled(), symbol, name, architecture)}};
  source::assemble_kernels(code.compiled(), architecture, assembled);
  kernels_.push_back(std::move(assembled.at(symbol)));
  return kernel_numbers_[&kernel] = static_cast<std::uint32_t>(kernels_.size() - 1);
}

void LaunchEstimates::run_if_quick(const ProgramLaunch& launch, devices::RunOptions options) {
  if (latest_instructions_ <= most_instructions_run && running_ < most_time_running) {
    const Clock::time_point start = Clock::now();
    options.screens = false;
    options.record_budget = options.most_recorded_blocks = 0;
    options.used_bytes = nullptr;
    options.goes_on = [start, goes_on = options.goes_on](double share) {
      return goes_on(share) && Clock::now() - start < most_time_running;
    };
    const bool was_stopped = device_.launch(*launch.program, launch.given, options).stopped;
    running_ += Clock::now() - start;
    if (!was_stopped) return;
  }
  if (not_run_++ == 0) first_not_run_ = launch.program->kernel.name;
}

bool LaunchEstimates::gives_up() {
  has_given_up_ =
      has_given_up_ || (is_all_ && latest_news_ && Clock::now() - *latest_news_ > longest_without_news);
  return has_given_up_;
}

void LaunchEstimates::finish(Trace& trace) {
  if (left_out_ != 0) notices_.push_back(msg::launches_not_estimated(left_out_).text());
  if (not_run_ != 0) notices_.push_back(msg::launches_not_run(not_run_).text());
  if (has_given_up_) notices_.push_back(msg::ended_after_estimates(longest_without_news.count()).text());
  trace.notices.insert(trace.notices.end(), notices_.begin(), notices_.end());
  if (entries_.empty()) return;
  results::RunEstimate run{.label = std::filesystem::path(trace.files.front().name).filename().string(),
                           .files = trace.files,
                           .kernels = std::move(kernels_)};
  for (Entry& entry : entries_) {
    if (entry.unlike != 0) entry.estimate.caveats.push_back(msg::stands_for_others(entry.unlike));
    run.estimate_us += entry.estimate.estimate_us * static_cast<double>(entry.estimate.repeats);
    run.launches.push_back(std::move(entry.estimate));
  }
  trace.estimate = results::encode_estimate({summary_of(card_), {std::move(run)}});
}

}  // namespace warpwalk::programs
