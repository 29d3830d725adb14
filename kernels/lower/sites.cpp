#include "kernels/lower/sites.hpp"

namespace warpwalk::lower {
namespace {

SiteKind kind_of(Action action) {
  switch (action) {
    case Action::compute:
    case Action::special:
    case Action::check:
    case Action::argument: return SiteKind::compute;
    case Action::set: return SiteKind::set;
    case Action::load: return SiteKind::load;
    case Action::store: return SiteKind::store;
    case Action::atomic: return SiteKind::atomic;
    case Action::barrier: return SiteKind::barrier;
    case Action::warp_barrier: return SiteKind::warp_barrier;
    case Action::shuffle: return SiteKind::shuffle;
    case Action::vote: return SiteKind::vote;
    case Action::fence: return SiteKind::fence;
    case Action::print: return SiteKind::print;
    case Action::branch: return SiteKind::branch;
    case Action::jump:
    case Action::loop: return SiteKind::jump;
    case Action::exit:
    case Action::fail: break;
  }
  return SiteKind::exit;
}

}  // namespace

Site site_of(const Instruction& instruction, const Kernel& kernel) {
  Site site{.kind = kind_of(instruction.action),
            .operation = instruction.operation,
            .scalar = scalar_of(instruction.type),
            .ordering = instruction.ordering,
            .scope = instruction.scope,
            .place = instruction.origin.place,
            .in_library = instruction.origin.in_library,
            .frame = instruction.origin.frame};
  site.recorded = site.kind != SiteKind::compute && site.kind != SiteKind::jump &&
                  site.kind != SiteKind::exit && !instruction.direct;
  for (const Value& value : instruction.results) site.results.push_back(value.reg);
  if (instruction.action == Action::check) return site;
  for (const Value& value : instruction.inputs) site.inputs.push_back(value.reg);

  if (site.kind == SiteKind::set) {
    site.variable = instruction.index;
    site.scalar = kernel.variables.at(site.variable).scalar;
  } else if (site.kind == SiteKind::branch || site.kind == SiteKind::jump) {
    site.target = instruction.index;
  } else if (site.kind == SiteKind::load || site.kind == SiteKind::store || site.kind == SiteKind::atomic) {
    site.parts = static_cast<std::uint8_t>(instruction.parts());
    site.address = instruction.address.reg;
    if (instruction.address.is_constant()) site.fixed_address = instruction.address.bits + instruction.offset;
  }
  return site;
}

}  // namespace warpwalk::lower
