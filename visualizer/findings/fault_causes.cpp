#include "visualizer/findings/fault_causes.hpp"

#include <algorithm>
#include <set>

#include "visualizer/findings/faults.hpp"
#include "visualizer/findings/register_writers.hpp"
#include "visualizer/replay/choices.hpp"

namespace warpwalk::findings {
namespace {

// A backward slice: the sites that may decide whether a fault happens.
class FaultSlicer {
 public:
  explicit FaultSlicer(const TracedLaunch& traced)
      : sites_(traced.kernel.sites), kernel_(traced.kernel), writers_(kernel_) {
    for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick) {
      if (is_access(traced.order.site(tick).kind))
        regions_.try_emplace(traced.order.site_index(tick), traced.order.regions_at(tick));
    }
    for (std::uint32_t at = 0; at < sites_.size(); ++at) {
      if (sites_[at].kind == SiteKind::branch) joins_[at] = replay::analyse_choice(kernel_, at).join;
      if (sites_[at].kind == SiteKind::store || sites_[at].kind == SiteKind::atomic) stores_.push_back(at);
    }
  }

  // Within its own thread, or also through what other threads hand over.
  std::set<std::uint32_t> slice(const Fault& fault, bool has_other_threads) {
    constexpr std::size_t largest_slice = 10'000;
    found_.clear();
    queue_.clear();
    const std::uint32_t start = guarded_site(kernel_, fault);
    for (const std::uint32_t reg : deciding_registers(fault.kind, sites_[start])) add_writers(start, reg);
    add_branches(start);
    for (std::size_t k = 0; k < std::min(queue_.size(), largest_slice); ++k)
      follow(queue_[k], has_other_threads);
    return found_;
  }

 private:
  static std::vector<std::uint32_t> deciding_registers(FaultKind kind, const Site& site) {
    if (is_access(site.kind)) return {site.address};
    if (kind == FaultKind::overflow || site.inputs.empty()) return site.inputs;
    // A division of 128 bits opens by comparing its divisor. Any other has it last, as a warp function its
    // mask.
    return {site.operation == Operation::compare ? site.inputs.front() : site.inputs.back()};
  }

  void add(std::uint32_t site) {
    if (found_.insert(site).second) queue_.push_back(site);
  }

  void add_writers(std::uint32_t site, std::uint32_t reg) {
    for (const std::uint32_t writer : writers_.before(site, reg)) add(writer);
  }

  void add_branches(std::uint32_t site) {
    for (const auto& [branch, join] : joins_) {
      if (branch < site && site < join) add(branch);
    }
  }

  void follow(std::uint32_t at, bool has_other_threads) {
    const Site& site = sites_[at];
    add_branches(at);
    if (replay::is_sync_point(site) && !has_other_threads) return;
    add_writers(at, site.address);
    for (const std::uint32_t reg : site.inputs) add_writers(at, reg);
    if ((site.kind != SiteKind::load && site.kind != SiteKind::atomic) ||
        (site.recorded && !has_other_threads))
      return;
    for (const std::uint32_t store : stores_) {
      if (store < at && may_feed(store, at)) add(store);
    }
  }

  bool may_feed(std::uint32_t store, std::uint32_t load) {
    const Site& one = sites_[store];
    const Site& other = sites_[load];
    if (one.address == no_index && other.address == no_index) {
      const auto end_of = [](const Site& site) {
        return site.fixed_address + (Address{size_of(site.scalar)} * site.parts);
      };
      return one.fixed_address < end_of(other) && other.fixed_address < end_of(one);
    }
    const std::set<unsigned>& written = regions_of(store);
    return std::ranges::any_of(regions_of(load), [&](unsigned region) { return written.contains(region); });
  }

  // Those that recorded threads access there, or else the arrays whose addresses the code adds to.
  const std::set<unsigned>& regions_of(std::uint32_t access) {
    const auto [entry, is_new] = regions_.try_emplace(access);
    if (!is_new) return entry->second;
    std::set<unsigned>& regions = entry->second;
    regions.insert(region_of(sites_[access].fixed_address));
    std::set<std::uint32_t> seen;
    for (auto open = writers_.before(access, sites_[access].address); !open.empty();) {
      const std::uint32_t at = open.back();
      open.pop_back();
      const Site& site = sites_[at];
      if ((site.operation != Operation::copy && site.operation != Operation::add) || !seen.insert(at).second)
        continue;
      for (const Bits constant : site.constants) {
        if (static_cast<std::int64_t>(constant) > 0) regions.insert(region_of(constant));
      }
      for (const std::uint32_t reg : site.inputs)
        std::ranges::copy(writers_.before(at, reg), std::back_inserter(open));
    }
    regions.erase(0);
    return regions;
  }

  const std::vector<Site>& sites_;
  const Kernel& kernel_;
  RegisterWriters writers_;
  std::map<std::uint32_t, std::set<unsigned>> regions_;  // By access.
  std::map<std::uint32_t, std::uint32_t> joins_;         // By branch.
  std::vector<std::uint32_t> stores_;
  std::set<std::uint32_t> found_;
  std::vector<std::uint32_t> queue_;
};

bool puts_garbage_in(const Kernel& kernel, const Fault& cause, const std::set<std::uint32_t>& slice) {
  if (cause.kind != FaultKind::unset_variable)
    return cause.kind != FaultKind::unset_suspect && slice.contains(guarded_site(kernel, cause));
  return !cause.text.empty() && std::ranges::any_of(slice, [&](std::uint32_t site) {
    return kernel.sites[site].unset == cause.text;
  });
}

// Whether the cause may have happened wherever the later fault did.
bool occurrences_fit(const TracedLaunch& traced, const Fault& cause, const Fault& later,
                     bool has_other_threads) {
  const std::vector<Site>& sites = traced.kernel.sites;
  const bool is_in_loop = std::any_of(sites.begin() + later.site, sites.end(), [&](const Site& site) {
    return site.kind == SiteKind::jump && site.target <= later.site;
  });
  const std::uint64_t threads = traced.launch.config.block.count();
  if (!is_in_loop && later.count > cause.count * (has_other_threads ? threads : 1)) return false;
  if (cause.block == later.block && (has_other_threads || cause.thread == later.thread)) return true;
  const std::uint64_t first = (cause.block * threads) + cause.thread;
  const std::uint64_t later_first = (later.block * threads) + later.thread;
  if (later_first < first || cause.kind == FaultKind::unset_variable) return false;
  // The cause did no harm at first. Sums overflow here and there, but other faults mostly hit a run of
  // threads.
  return cause.count > (cause.kind == FaultKind::overflow ? later.count : later_first - first);
}

}  // namespace

std::map<std::uint32_t, std::uint32_t> infer_fault_causes(const TracedLaunch& traced,
                                                          const std::vector<bool>& is_open) {
  const std::vector<Fault>& faults = traced.launch.faults;
  if (faults.size() < 2 || std::ranges::count(is_open, true) == 0) return {};
  FaultSlicer slicer(traced);
  std::map<std::uint32_t, std::uint32_t> causes;
  const auto first_cause = [&](std::uint32_t fault) {
    while (causes.contains(fault)) fault = causes.at(fault);
    return fault;
  };
  // From the last, so that of two in a loop that depend on each other the earlier is kept.
  for (auto later = static_cast<std::uint32_t>(faults.size()); later-- > 0;) {
    const Fault& fault = faults[later];
    if (!is_open[later] || fault.kind == FaultKind::unset_variable || fault.kind == FaultKind::unset_suspect)
      continue;
    const std::set<std::uint32_t> own = slicer.slice(fault, false);
    const std::set<std::uint32_t> all = slicer.slice(fault, true);
    for (std::uint32_t cause = 0; cause < faults.size() && !causes.contains(later); ++cause) {
      const bool is_own = puts_garbage_in(traced.kernel, faults[cause], own);
      if ((is_own || puts_garbage_in(traced.kernel, faults[cause], all)) && first_cause(cause) != later &&
          occurrences_fit(traced, faults[cause], fault, !is_own))
        causes[later] = cause;
    }
  }
  for (auto& [later, cause] : causes) cause = first_cause(cause);
  return causes;
}

}  // namespace warpwalk::findings
