#include "visualizer/findings/launch_findings.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "messages/findings.hpp"
#include "visualizer/findings/fault_messages.hpp"
#include "visualizer/findings/faults.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

using taint::SourceKind;
using taint::UseKind;

Message fix_for_read(const Array& array, const Site& site) {
  const bool is_atomic = site.kind == SiteKind::atomic;
  if (array.space == Space::local) return msg::uninitialized_variable_fix(array.name);
  if (array.space == Space::shared) return msg::uninitialized_shared_fix(array.name, is_atomic);
  return is_atomic ? msg::uninitialized_atomic_fix(array.name) : msg::uninitialized_global_fix(array.name);
}

class UndefinedValues {
 public:
  UndefinedValues(const TracedLaunch& traced, Findings& findings) : traced_(traced), findings_(findings) {}

  void add(const taint::Source& source) {
    if (source.kind == SourceKind::variable) add_variable(source);
    if (source.kind == SourceKind::cell) add_cell(source);
    if (source.kind == SourceKind::absent_lane) add_absent_lane(source);
  }

 private:
  [[nodiscard]] const Site& site_of(const taint::Source& source) const {
    return traced_.kernel.sites[source.site];
  }
  [[nodiscard]] std::string who(const taint::Source& source) const { return traced_.who(source.event.lane); }

  // A variable or an array that lacks its first value is one mistake. The finding has no messages if it is
  // new.
  Finding& finding_for(const taint::Source& source, FindingKind kind, const std::string& name,
                       Place cause = {}) {
    const auto [entry, is_new] = causes_.try_emplace({source.kind, name, cause}, findings_.size());
    if (is_new) {
      Finding& finding = findings_.emplace_back(traced_.finding_at(kind, source.event));
      finding.places = {site_of(source).place};
      finding.array = name;
      finding.count = 0;
    }
    Finding& finding = findings_[entry->second];
    finding.add_place(site_of(source).place);
    ++finding.count;
    return finding;
  }

  // Where the value is used, if that is on another line than where it is read.
  [[nodiscard]] Message use_of(const taint::Source& source) const {
    // By UseKind, from `branch` on.
    constexpr std::array uses{msg::used_in_branch, msg::used_in_address, msg::used_in_atomic,
                              msg::used_in_print, msg::used_in_result};
    if (source.use.kind == UseKind::error) return taint::consequence_of(traced_, source.use);
    if (source.use.place == site_of(source).place) return {};
    return uses.at(static_cast<std::size_t>(source.use.kind) - 1)(traced_.line(source.use.place));
  }

  void add_variable(const taint::Source& source) {
    const Site& marker = traced_.kernel.sites.at(source.detail);
    Finding& finding = finding_for(source, FindingKind::uninitialized_read, marker.unset, marker.place);
    if (!finding.what.empty()) return;
    const Fault fault{.kind = FaultKind::unset_variable, .text = marker.unset};
    describe_fault({traced_, fault, site_of(source), nullptr, who(source)}, finding);
    finding.what = finding.what.then(use_of(source));
  }

  [[nodiscard]] bool is_part_of_race(const std::string& array, Place place) const {
    return std::ranges::any_of(findings_, [&](const Finding& race) {
      // A line that races only with itself, as `*total += x` does, still needs a first value.
      const auto here = std::ranges::count(race.places, place);
      return race.kind == FindingKind::race && race.array == array && here > 0 &&
             here < std::ssize(race.places);
    });
  }

  void add_cell(const taint::Source& source) {
    const Site& site = site_of(source);
    const Array& array = *traced_.array_at(source.address);
    if (is_part_of_race(array.name, site.place)) return;
    Finding& finding = finding_for(source, FindingKind::uninitialized_read, array.name);
    finding.mark({source.address, source.detail, traced_.order.thread_of(source.event.lane)});
    if (!finding.what.empty()) return;
    const Message read =
        source.is_bit_field ? msg::uninitialized_bits(
                                  who(source), verb_of(site),
                                  replay::element_text(array, offset_of(source.address) / array.element.size))
                            : msg::uninitialized_element(who(source), verb_of(site),
                                                         traced_.element_name(source.address, source.detail));
    finding.describe(read.then(use_of(source)), fix_for_read(array, site));
  }

  void add_absent_lane(const taint::Source& source) {
    const Place place = site_of(source).place;
    const auto is_of_mask = [&](const Finding& other) {
      return other.kind == FindingKind::warp_mask && other.places[0] == place;
    };
    if (!causes_.contains({source.kind, "", place}) && std::ranges::any_of(findings_, is_of_mask)) return;
    Finding& finding = finding_for(source, FindingKind::warp_mask, "", place);
    if (!finding.what.empty()) return;
    const auto mask = static_cast<LaneMask>(source.address);
    Message why = has_lane(mask, source.detail) ? msg::lane_exited() : msg::lane_not_in_mask(mask);
    if (finding.threads[0].thread - (source.event.lane % warp_size) + source.detail >=
        traced_.launch.config.block.count())
      why = msg::lane_not_in_block();
    const Message error = source.use.kind == UseKind::error ? use_of(source) : Message();
    finding.describe(msg::undefined_shuffle(who(source), source.detail, why, error),
                     msg::undefined_shuffle_fix());
  }

  const TracedLaunch& traced_;
  Findings& findings_;
  std::map<std::tuple<SourceKind, std::string, Place>, std::size_t> causes_;
};

// Whether the guard is that of a store to a struct. It cannot tell a copy from what is computed.
bool guards_member(const TracedLaunch& traced, const Fault& fault) {
  const std::uint32_t store = guarded_site(traced.kernel, fault);
  if (traced.kernel.sites[store].kind != SiteKind::store ||
      std::ranges::count(traced.launch.faults, store, &Fault::site) != 0)
    return false;
  for (std::uint32_t tick = 0; tick < traced.order.tick_count(); ++tick) {
    if (traced.order.site_index(tick) != store) continue;
    return std::ranges::any_of(traced.order.regions_at(tick), [&](unsigned region) {
      const Array* array = traced.array_at(address_in(region));
      return array != nullptr && array->element.fields.size() > 1;
    });
  }
  return false;
}

}  // namespace

void report_undefined_values(const TracedLaunch& traced, std::span<const taint::Source> sources,
                             Findings& findings) {
  std::vector<const taint::Source*> used;
  for (const taint::Source& source : sources) {
    if (source.is_undefined() && source.is_reported()) used.push_back(&source);
  }
  std::ranges::stable_sort(used, {}, &taint::Source::event);
  UndefinedValues values(traced, findings);
  for (const taint::Source* source : used) values.add(*source);
}

// The site of a guard that follows a value says what became of it: `compare` if it was used, `copy` if it
// left the thread as it was, and `other` if what was computed from it did.
void filter_unset_faults(const TracedLaunch& traced, std::span<const taint::Source> sources, bool is_followed,
                         std::vector<Fault>& faults) {
  std::map<std::string, bool> read;  // Whether the records show a use too.
  for (const taint::Source& source : sources) {
    if (source.kind == SourceKind::variable)
      read[traced.kernel.sites.at(source.detail).unset] |= source.is_reported();
  }
  const auto is_recorded = [&](const Fault& fault) { return is_followed && is_in_records(traced, fault); };
  // A value with the bytes of an unset one came out of memory or a shuffle, and was used.
  const bool has_come_back = std::ranges::any_of(faults, [&](const Fault& fault) {
    return fault.kind == FaultKind::unset_suspect && fault.text.empty() && !is_recorded(fault);
  });
  const bool has_sample = is_followed && std::ranges::any_of(traced.launch.blocks, &RecordedBlock::complete);
  std::set<std::string> told;
  std::erase_if(faults, [&](const Fault& fault) {
    if (fault.kind != FaultKind::unset_variable && fault.kind != FaultKind::unset_suspect) return false;
    const Site& site = traced.kernel.sites[fault.site];
    // Formats 1 and 2 have a fault at a variable's first read, even if that only offers it to a shuffle.
    if (const std::uint32_t next = traced.order.paths().stop_from(fault.site); site.instruction.empty())
      return next != no_index && traced.kernel.sites[next].kind == SiteKind::shuffle &&
             traced.kernel.sites[next].place == site.place;
    if (fault.text.empty() || (read.contains(fault.text) && read[fault.text])) return true;
    bool is_used = site.operation == Operation::copy
                       ? has_come_back
                       : has_sample && !read.contains(fault.text) && !is_recorded(fault);
    if (fault.kind == FaultKind::unset_variable)
      is_used =
          site.operation != Operation::compare || (!is_recorded(fault) && !guards_member(traced, fault));
    return !is_used || !told.insert(fault.text).second;
  });
  for (Fault& fault : faults) {
    if (fault.kind == FaultKind::unset_suspect) fault.kind = FaultKind::unset_variable;
  }
}

}  // namespace warpwalk::findings
