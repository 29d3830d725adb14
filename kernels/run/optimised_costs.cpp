#include "kernels/run/optimised_costs.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/run/launching.hpp"
#include "messages/optimised.hpp"

namespace warpwalk::run {
namespace {

// In warps and their accesses and branches, of which the CPU device screens a few million a second.
constexpr std::uint64_t most_unasked_work = 1U << 18;
constexpr std::uint64_t most_asked_work = 1U << 22;
constexpr std::uint64_t most_work_of_least_sample = 1U << 25;
constexpr std::uint64_t least_sampled_blocks = 8;

std::span<const SiteTotal> traced_totals(const Launch& launch) {
  return launch.screening ? std::span(launch.screening->totals) : std::span<const SiteTotal>();
}

Dim3 grid_to_run(const lower::GridSample& sample) {
  const auto& [grid, stride] = sample;
  return {((grid.x - 1) / stride.x) + 1, ((grid.y - 1) / stride.y) + 1, ((grid.z - 1) / stride.z) + 1};
}

// Strides are odd, so that they do not fall in step with a kernel's powers of two.
lower::GridSample choose_grid_sample(const LaunchToCount& traced) {
  const LaunchConfig& config = traced.launch.config;
  std::uint64_t visits = 0;
  for (const SiteTotal& total : traced_totals(traced.launch)) visits += total.cost.ideal;
  const std::uint64_t block_work = (visits / config.grid.count()) + config.warps_per_block();
  const std::uint64_t blocks = std::max(
      (traced.is_asked_for ? most_asked_work : most_unasked_work) / block_work, least_sampled_blocks);
  lower::GridSample sample{config.grid, {}};
  // The blocks of a cooperative launch wait for each other.
  for (Dim3 grid = config.grid; grid.count() > blocks && traced.setting.grid_workspace == 0;
       grid = grid_to_run(sample)) {
    const std::uint32_t longest = std::max({grid.x, grid.y, grid.z});
    std::uint32_t& stride = grid.x == longest   ? sample.stride.x
                            : grid.y == longest ? sample.stride.y
                                                : sample.stride.z;
    stride = (stride + (stride / 4) + 1) | 1;
  }
  if (grid_to_run(sample).count() > most_work_of_least_sample / block_work)
    throw InputError(msg::optimised_run_too_long());
  return sample;
}

// Puts the sites, arrays and blocks of the optimised run in the terms of the traced one.
class OptimisedCounter {
 public:
  OptimisedCounter(const OptimisedCode& code, const LaunchToCount& traced)
      : traced_(traced), kernel_(code.lower(traced.setting, sample_)) {
    const std::vector<Array>& arrays = traced.launch.arrays;
    for (const lower::PlacedArray& placed : kernel_.program.arrays) {
      const std::vector<std::string> names = code.names_of(placed);
      const auto same = std::ranges::find_if(arrays, [&](const Array& array) {
        return array.space == Space::shared && std::ranges::count(names, array.name) != 0;
      });
      launch_regions_.push_back(first_launch_region +
                                static_cast<unsigned>(same == arrays.end() ? 0 : same - arrays.begin()));
    }
  }

  OptimisedCounts run(devices::Device& cpu) {
    for (const Array& array : kernel_.more_arrays) cpu.allocate(array.space, array.initial);
    LaunchConfig config = traced_.given;
    config.grid = grid_;
    const devices::LaunchResult result =
        cpu.launch(kernel_.program, config,
                   {.step_limit = rounds_per_block / config.warps_per_block(),
                    .record_budget = 0,
                    .most_recorded_blocks = 0,
                    .may_pass_step_limit = true,
                    .keeps_sorts = false});
    counts_ = {{traced_.kernel.declared, SiteKind::exit, 0, {.cost = {grid_.count(), sample_.grid.count()}}}};
    for (const Fault& fault : result.faults) take(fault);
    // Other faults may follow from a skipped access.
    if (!result.screening || (!result.faults.empty() && !has_misaligned(counts_)))
      throw InputError(msg::optimised_run_failed());
    for (const SiteTotal& total : result.screening->totals) add(scaled(total));
    return std::move(counts_);
  }

 private:
  [[nodiscard]] SiteTotal scaled(SiteTotal total) const {
    const double scale = static_cast<double>(sample_.grid.count()) / static_cast<double>(grid_.count());
    for (std::uint64_t* count : {&total.cost.actual, &total.cost.ideal, &total.turns.actual,
                                 &total.turns.ideal, &total.excessive, &total.contended})
      *count = static_cast<std::uint64_t>(std::llround(static_cast<double>(*count) * scale));
    return total;
  }

  [[nodiscard]] unsigned traced_region(unsigned region) const {
    if (region >= first_launch_region) return launch_regions_.at(region - first_launch_region);
    return region - first_device_region < traced_.setting.array_count ? region : 0;
  }

  // The optimiser moves accesses between lines, and merges those of several.
  [[nodiscard]] std::uint32_t nearest_site(const Site& site, unsigned region) const {
    const auto distance = [&](const SiteTotal& total) {
      const Site& other = traced_.kernel.sites[total.site];
      return std::tuple{total.region != region, other.kind != site.kind, other.place.file != site.place.file,
                        std::abs(std::int64_t{other.place.line} - site.place.line)};
    };
    const std::span<const SiteTotal> totals = traced_totals(traced_.launch);
    return totals.empty() ? 0 : std::ranges::min(totals, {}, distance).site;
  }

  OptimisedAccess& add(SiteTotal total) {
    const Site& site = kernel_.program.kernel.sites[total.site];
    const std::uint32_t width = is_access(site.kind) ? size_of(site.scalar) * site.parts : 0;
    total.region = traced_region(total.region);
    total.site = nearest_site(site, total.region);
    return add_count(counts_, {site.place, site.kind, width, total});
  }

  // Where an array lies among the others is ptxas's choice, so only an offset within it is held against it.
  void take(Fault fault) {
    const Site& site = kernel_.program.kernel.sites[fault.site];
    if (fault.kind != FaultKind::misaligned || region_of(fault.detail) == first_launch_region ||
        offset_of(fault.detail) % (size_of(site.scalar) * site.parts) == 0)
      return;
    OptimisedAccess& access = add({fault.site, region_of(fault.detail)});
    const Dim3 at = grid_.position(fault.block);
    const auto& [grid, stride] = sample_;
    fault.block = (std::uint64_t{at.x} * stride.x) +
                  (grid.x * ((std::uint64_t{at.y} * stride.y) + (std::uint64_t{grid.y} * at.z * stride.z)));
    fault.site = access.total.site;
    fault.detail = address_in(access.total.region, offset_of(fault.detail));
    if (access.misaligned) {
      access.misaligned->count += fault.count;
    } else {
      access.misaligned = fault;
    }
  }

  const LaunchToCount& traced_;
  lower::GridSample sample_ = choose_grid_sample(traced_);
  Dim3 grid_ = grid_to_run(sample_);
  OptimisedKernel kernel_;
  std::vector<unsigned> launch_regions_;  // The traced run's, for each of the kernel's own arrays.
  OptimisedCounts counts_;
};

// A trace names a variable, but has no symbol for it.
std::map<std::string, std::uint32_t> arrays_of_variables(const Plan& plan, const Trace& trace) {
  std::map<std::string, std::uint32_t> arrays;
  for (const ptx::ModuleVariable& variable : plan.code->variables) {
    for (auto k = static_cast<std::uint32_t>(plan.buffers.size()); k < trace.arrays.size(); ++k) {
      const Array& array = trace.arrays[k];
      if (array.name == variable.array.name && array.size == variable.array.size &&
          !arrays.try_emplace(variable.symbol, k).second)
        throw InputError(msg::variables_alike(array.name));
    }
  }
  return arrays;
}

}  // namespace

bool can_count_optimised(const Launch& launch) {
  return is_sound(launch) && !launch.stopped && launch.screening &&
         (launch.screening->has_all(SuspectKind::cost) || is_recorded_whole(launch)) &&
         std::ranges::count(launch.screening->suspects, SuspectKind::race, &Suspect::kind) == 0;
}

bool may_differ_when_optimised(const Kernel& kernel, const Launch& launch,
                               const std::function<const Array&(std::uint32_t)>& global_array) {
  // Atomics are the same in every build.
  const auto is_costly = [&](const Suspect& suspect) {
    return suspect.kind == SuspectKind::cost && kernel.sites[suspect.at.site].kind != SiteKind::atomic;
  };
  if (launch.screening && (!launch.screening->has_all(SuspectKind::cost) ||
                           std::ranges::any_of(launch.screening->suspects, is_costly)))
    return true;
  std::array<const Site*, 2> earlier{};  // The last load, and the last store.
  for (const SiteTotal& total : traced_totals(launch)) {
    const Site& site = kernel.sites[total.site];
    if (site.kind != SiteKind::load && site.kind != SiteKind::store) continue;
    const Array& array = total.region >= first_launch_region
                             ? launch.arrays[total.region - first_launch_region]
                             : global_array(total.region - first_device_region);
    // memcpy moves bytes, and a struct is copied member by member from one address.
    const auto is_wider = [&](const Field& field) { return size_of(field.scalar) > size_of(site.scalar); };
    const Site* last = std::exchange(earlier.at(site.kind == SiteKind::store ? 1 : 0), &site);
    if (std::ranges::all_of(array.element.fields, is_wider) ||
        (last != nullptr && last != &site && last->place == site.place && last->frame == site.frame &&
         last->address == site.address && site.address != no_index && total.region < first_launch_region))
      return true;
  }
  return false;
}

bool may_differ_when_optimised(const Trace& trace) {
  return std::ranges::any_of(trace.launches, [&](const Launch& launch) {
    return may_differ_when_optimised(
        trace.kernels[launch.kernel], launch,
        [&](std::uint32_t array) -> const Array& { return trace.arrays[array]; });
  });
}

OptimisedCounts count_optimised(const OptimisedCode& code, const LaunchToCount& traced,
                                devices::Device& cpu) {
  return OptimisedCounter(code, traced).run(cpu);
}

void add_optimised_counts(const Plan& plan, const OptimisedCode& code, bool is_asked_for,
                          devices::Device& cpu, Trace& trace) {
  KernelSetting setting{"", static_cast<std::uint32_t>(trace.arrays.size()),
                        arrays_of_variables(plan, trace)};
  for (std::size_t k = 0; k < trace.launches.size(); ++k) {
    Launch& launch = trace.launches[k];
    cpu.free_all();
    for (std::uint32_t array = 0; array < setting.array_count; ++array)
      cpu.allocate(trace.arrays[array].space, contents_before(trace, array, k));
    setting.symbol = plan.launches[k].symbol;
    launch.optimised = count_optimised(
        code, {trace.kernels[launch.kernel], launch, launch.config, setting, is_asked_for}, cpu);
  }
}

}  // namespace warpwalk::run
