#include "kernels/screening/picks.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "kernels/trace/records.hpp"

namespace warpwalk::screening {
namespace {

class PickFinder {
 public:
  explicit PickFinder(const Kernel& kernel)
      : sites_(kernel.sites), deciders_(sites_.size()), last_reads_(kernel.register_count) {
    // The second pass brings in what a loop's last iteration left.
    for (int pass = 0; pass < 2; ++pass) {
      now_ = {std::vector<Source>(kernel.register_count)};
      for (std::uint32_t index = 0; index < sites_.size(); ++index) step(index);
    }
  }

  // Where the sides of the branch meet, if it is a pick.
  [[nodiscard]] std::optional<std::uint32_t> join_of(std::uint32_t branch) const {
    const bool is_in_library = sites_[branch].in_library;
    if (deciders_[branch] == Source::indexes) return std::nullopt;
    std::set<std::uint32_t> computed;
    const auto is_computed = [&](std::uint32_t reg) { return computed.contains(reg); };
    std::uint32_t join = branch + 1;
    for (std::uint32_t index = branch; index < std::min<std::size_t>(join, sites_.size()); ++index) {
      const Site& site = sites_[index];
      if (is_in_library ? !stays_in_library(site) : !may_be_in_pick(site, index)) return std::nullopt;
      if (site.target != no_index) join = std::max(join, site.target);
      // With no inputs, it reads a built-in such as threadIdx.
      if (is_in_library || site.operation == Operation::compare || site.inputs.empty()) continue;
      const bool takes_computed = std::ranges::any_of(site.inputs, is_computed);
      if (takes_computed && (site.kind == SiteKind::set || site.kind == SiteKind::store)) return std::nullopt;
      if (takes_computed || (site.kind == SiteKind::compute && site.operation != Operation::copy &&
                             site.scalar != Scalar::boolean))
        computed.insert(site.results.begin(), site.results.end());
    }
    // Arithmetic may serve only its addresses and tests.
    const auto is_read_later = [&](std::uint32_t reg) { return reg != no_index && last_reads_[reg] >= join; };
    return std::ranges::any_of(computed, is_read_later) ? std::nullopt : std::optional(join);
  }

 private:
  enum class Source : std::uint8_t { indexes, data, comparison_of_data };

  // At one site, since registers and places on the stack are used again for other values.
  struct Sources {
    std::vector<Source> registers;
    std::map<Address, Source> stack{};

    void merge(const Sources& other) {
      registers.resize(other.registers.size());
      for (std::size_t k = 0; k < registers.size(); ++k)
        registers[k] = std::max(registers[k], other.registers[k]);
      for (const auto& [address, source] : other.stack) stack[address] = std::max(stack[address], source);
    }
  };

  static bool stays_in_library(const Site& site) {
    return site.in_library && (site.kind == SiteKind::compute || site.target != no_index ||
                               (is_access(site.kind) && !site.recorded));
  }

  [[nodiscard]] bool may_be_in_pick(const Site& site, std::uint32_t index) const {
    switch (site.kind) {
      case SiteKind::branch: return site.target > index && deciders_[index] == Source::comparison_of_data;
      case SiteKind::jump: return site.target > index;
      case SiteKind::compute:
      case SiteKind::set:
      case SiteKind::load:
      case SiteKind::store: return true;
      default: return false;
    }
  }

  void step(std::uint32_t index) {
    const Site& site = sites_[index];
    if (const auto arriving = jumped_.extract(index)) now_.merge(arriving.mapped());
    Source source = Source::indexes;
    int data_inputs = 0;
    for (const std::uint32_t reg : site.inputs) {
      if (reg == no_index) continue;
      last_reads_[reg] = index;
      source = std::max(source, now_.registers[reg]);
      if (now_.registers[reg] != Source::indexes) ++data_inputs;
    }
    deciders_[index] = source;
    if (site.operation == Operation::compare && data_inputs >= 2) {
      source = Source::comparison_of_data;
    } else if (is_access(site.kind) && !site.recorded) {
      Source& place = now_.stack[site.fixed_address];
      source = place = site.kind == SiteKind::store ? source : place;
    } else if (is_access(site.kind)) {
      source = Source::data;
    } else if (site.operation != Operation::copy && site.scalar != Scalar::boolean) {
      source = std::min(source, Source::data);
    }
    for (const std::uint32_t reg : site.results) {
      if (reg != no_index) now_.registers[reg] = source;
    }
    if (site.target != no_index) jumped_[site.target].merge(now_);
    if (site.kind == SiteKind::jump || site.kind == SiteKind::exit)
      now_ = {std::vector<Source>(now_.registers.size())};
  }

  const std::vector<Site>& sites_;
  std::vector<Source> deciders_;           // By site: what its inputs come from.
  std::vector<std::uint32_t> last_reads_;  // By register.
  Sources now_;
  std::map<std::uint32_t, Sources> jumped_;  // By the site that is jumped to.
};

}  // namespace

std::vector<bool> picking_sites(const Kernel& kernel) {
  const PickFinder finder(kernel);
  std::vector<bool> picking(kernel.sites.size());
  for (std::uint32_t index = 0; index < picking.size(); ++index) {
    if (picking[index] || kernel.sites[index].kind != SiteKind::branch) continue;
    const std::size_t join = std::min<std::size_t>(finder.join_of(index).value_or(index), picking.size());
    for (std::size_t site = index; site < join; ++site) picking[site] = true;
  }
  return picking;
}

}  // namespace warpwalk::screening
