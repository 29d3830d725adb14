#include "visualizer/replay/choices.hpp"

#include <algorithm>
#include <map>
#include <string>

namespace warpwalk::replay {
namespace {

bool stores_as_found(const Kernel& kernel, std::uint32_t branch, std::uint32_t store) {
  if (kernel.sites[store].inputs.empty()) return false;
  std::uint32_t reg = kernel.sites[store].inputs.front();
  for (std::uint32_t k = store; k-- > branch && reg != no_index;) {
    const Site& site = kernel.sites[k];
    if (std::ranges::find(site.results, reg) == site.results.end()) continue;
    if (site.kind != SiteKind::compute) return site.kind == SiteKind::load;
    reg = site.operation == Operation::copy && site.inputs.size() == 1 ? site.inputs.front() : no_index;
  }
  return reg != no_index;
}

constexpr int deepest_formula = 8;
constexpr std::uint32_t longest_test = 64;

// The operations that make what a register holds at a site. Sites do not keep their constants.
std::string formula_of(const Kernel& kernel, std::uint32_t reg, std::uint32_t at, int depth = 0) {
  if (reg == no_index) return "c";
  while (depth < deepest_formula && at-- > 0) {
    const Site& site = kernel.sites[at];
    if (std::ranges::find(site.results, reg) == site.results.end()) continue;
    if (site.kind != SiteKind::compute || site.inputs.empty()) break;
    if (site.operation == Operation::copy && site.inputs.size() == 1)
      return formula_of(kernel, site.inputs[0], at, depth);
    std::string formula = std::to_string(static_cast<int>(site.operation)) + '(';
    for (const std::uint32_t input : site.inputs) formula += formula_of(kernel, input, at, depth + 1);
    return formula + ')';
  }
  return 'r' + std::to_string(reg);
}

void add_target_loads(const Kernel& kernel, std::uint32_t store, Choice& choice) {
  const std::string target = formula_of(kernel, kernel.sites[store].address, store);
  for (std::uint32_t k = choice.branch - std::min(choice.branch, longest_test); k < choice.branch; ++k) {
    if (kernel.sites[k].kind == SiteKind::load && formula_of(kernel, kernel.sites[k].address, k) == target)
      choice.target_loads.push_back(k);
  }
}

}  // namespace

Choice analyse_choice(const Kernel& kernel, std::uint32_t branch) {
  const auto count = static_cast<std::uint32_t>(kernel.sites.size());
  Choice choice{branch, std::min(kernel.sites[branch].target, count)};
  std::map<std::uint32_t, std::uint32_t> written;
  for (std::uint32_t k = branch + 1; k < choice.join; ++k) {
    const Site& site = kernel.sites[k];
    if (site.kind == SiteKind::jump || site.kind == SiteKind::branch) {
      choice.join = std::clamp(site.target, choice.join, count);
    }
    for (const std::uint32_t reg : site.results) written[reg] = k;
    if (site.kind != SiteKind::store || !site.recorded) continue;
    ++choice.stores;
    if (stores_as_found(kernel, branch, k)) {
      choice.may_replace = true;
      if (k - branch <= longest_test) add_target_loads(kernel, k, choice);
    }
  }

  const auto read = [&](std::uint32_t reg) {
    const auto found = written.find(reg);
    if (found == written.end()) return;
    choice.merges.push_back({reg, found->second});
    written.erase(found);
  };
  for (std::uint32_t k = choice.join; k < count && !written.empty(); ++k) {
    const Site& site = kernel.sites[k];
    std::ranges::for_each(site.inputs, read);
    read(site.address);
    for (const std::uint32_t reg : site.results) written.erase(reg);
  }
  return choice;
}

}  // namespace warpwalk::replay
