#include "visualizer/findings/loop_counter.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "visualizer/findings/register_writers.hpp"

namespace warpwalk::findings {
namespace {

class CounterSearch {
 public:
  CounterSearch(const TracedLaunch& traced, const Fault& stop)
      : traced_(traced), stop_(stop), sites_(traced.kernel.sites), writers_(traced.kernel) {}

  [[nodiscard]] std::optional<LoopCounter> run() const {
    for (const std::uint32_t branch : exits()) {
      if (std::optional<LoopCounter> counter = counter_tested_at(branch)) return counter;
    }
    return std::nullopt;
  }

  // Whether the loop looks for its end in ever new elements, as in a string or a linked list.
  [[nodiscard]] bool searches_array() const {
    return std::ranges::any_of(exits(), [&](std::uint32_t branch) {
      return std::ranges::any_of(sources(branch, sites_[branch].inputs[0], false), [&](std::uint32_t site) {
        return sites_[site].kind == SiteKind::load && reads_new_elements(site);
      });
    });
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> exits() const {
    std::vector<std::uint32_t> found;
    for (std::uint32_t at = first_; at < stop_.site; ++at) {
      if (sites_[at].kind == SiteKind::branch && !sites_[at].inputs.empty() &&
          leaves(sites_[at].target) != leaves(at + 1))
        found.push_back(at);
    }
    return found;
  }

  // Visits the stopped thread's records, with its lane.
  template <typename Visit>
  void for_each_record(Visit visit) const {
    const std::optional<replay::WarpRange> warps = traced_.order.warps_of(stop_.block);
    if (!warps) return;
    const std::uint32_t lane = stop_.thread % warp_size;
    Record record;
    for (const std::uint32_t index : traced_.order.history(warps->first + (stop_.thread / warp_size))) {
      const replay::RecordSlice& slice = traced_.order.slice(index);
      if (!has_lane(slice.lanes, lane)) continue;
      traced_.order.read(slice, record);
      visit(record, lane);
    }
  }

  // As far as the records go, and in an array that has one for each iteration.
  [[nodiscard]] bool reads_new_elements(std::uint32_t load) const {
    std::set<Address> seen;
    bool repeats = false;
    for_each_record([&](const Record& record, std::uint32_t lane) {
      if (record.site == load && !seen.insert(record.columns[column::address][lane]).second) repeats = true;
    });
    const Array* array = seen.size() < 3 || repeats ? nullptr : traced_.array_at(*seen.begin());
    return array != nullptr && array->length() >= iterations_of(stop_);
  }

  [[nodiscard]] bool leaves(std::uint32_t at) const {
    return at > stop_.site || (sites_[at].kind == SiteKind::jump && sites_[at].target > stop_.site);
  }

  // The loop's sites that the register's value is copied from, or computed from in any way.
  [[nodiscard]] std::set<std::uint32_t> sources(std::uint32_t site, std::uint32_t reg,
                                                bool only_copies) const {
    std::set<std::uint32_t> found;
    for (std::vector<std::uint32_t> open = writers_.before(site, reg); !open.empty();) {
      const std::uint32_t at = open.back();
      open.pop_back();
      if (at < first_ || at > stop_.site || !found.insert(at).second ||
          (only_copies && sites_[at].operation != Operation::copy))
        continue;
      for (const std::uint32_t input : sites_[at].inputs)
        std::ranges::copy(writers_.before(at, input), std::back_inserter(open));
    }
    return found;
  }

  // Those of the loop that give a variable the result of one of these sites.
  [[nodiscard]] std::vector<std::uint32_t> assignments_of(const std::set<std::uint32_t>& values) const {
    std::vector<std::uint32_t> found;
    for (std::uint32_t at = first_; at < stop_.site; ++at) {
      if (sites_[at].kind == SiteKind::set && !sites_[at].inputs.empty() &&
          std::ranges::any_of(writers_.before(at, sites_[at].inputs[0]),
                              [&](std::uint32_t writer) { return values.contains(writer); }))
        found.push_back(at);
    }
    return found;
  }

  [[nodiscard]] bool is_fixed(std::uint32_t site, std::uint32_t reg) const {
    const std::set<std::uint32_t> values = sources(site, reg, false);
    return std::ranges::all_of(values,
                               [&](std::uint32_t at) { return sites_[at].kind == SiteKind::compute; }) &&
           assignments_of(values).empty();
  }

  [[nodiscard]] std::optional<LoopCounter> counter_tested_at(std::uint32_t branch) const {
    bool stays_if_true = leaves(branch + 1);
    std::uint32_t test = branch;
    do {
      const std::vector<std::uint32_t> writers = writers_.before(test, sites_[test].inputs[0]);
      if (writers.size() != 1 || writers[0] >= test || sites_[writers[0]].inputs.empty()) return std::nullopt;
      test = writers[0];
      stays_if_true = stays_if_true != (sites_[test].instruction == "not.pred");
    } while (sites_[test].instruction == "not.pred");
    const Site& comparison = sites_[test];
    const bool is_less = comparison.instruction.starts_with("setp.l");
    if ((!is_less && !comparison.instruction.starts_with("setp.g")) || comparison.inputs.size() != 2)
      return std::nullopt;
    for (const std::size_t side : {0U, 1U}) {
      const std::vector<std::uint32_t> assignments =
          assignments_of(sources(test, comparison.inputs[side], true));
      if (assignments.size() == 1 && is_fixed(test, comparison.inputs[1 - side]))
        return recorded_counter(assignments[0], branch, (is_less == stays_if_true) == (side == 0));
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<LoopCounter> recorded_counter(std::uint32_t assignment, std::uint32_t branch,
                                                            bool must_rise) const {
    const Variable& variable = traced_.kernel.variables.at(sites_[assignment].variable);
    if (is_floating(variable.scalar) || variable.scalar == Scalar::pointer) return std::nullopt;
    std::vector<Bits> values;
    std::size_t tests = 0;
    for_each_record([&](const Record& record, std::uint32_t lane) {
      if (record.site == branch) ++tests;
      if (record.site == assignment) values.push_back(record.columns[column::value][lane]);
    });
    if (values.size() < 3 || values.size() + 1 < tests) return std::nullopt;
    const auto number = [&](Bits bits) { return to_double(variable.scalar, bits); };
    const double step = number(values[1]) - number(values[0]);
    const auto is_uneven = [&](Bits one, Bits next) { return number(next) - number(one) != step; };
    const double at_stop = number(values[0]) + (step * static_cast<double>(iterations_of(stop_)));
    if ((must_rise ? step <= 0 : step >= 0) ||
        std::ranges::adjacent_find(values, is_uneven) != values.end() ||
        !is_in_type(variable.scalar, at_stop))
      return std::nullopt;
    return LoopCounter{variable.name, format_value(variable.scalar, values.front()),
                       format_value(variable.scalar, values.back())};
  }

  static bool is_in_type(Scalar scalar, double value) {
    const double count = std::exp2(8 * size_of(scalar));
    const double least = is_signed_integer(scalar) ? -count / 2 : 0;
    return value >= least && value < least + count;
  }

  const TracedLaunch& traced_;
  const Fault& stop_;
  const std::vector<Site>& sites_;
  RegisterWriters writers_;
  std::uint32_t first_ = sites_[stop_.site].target;  // The stop is at the loop's last site.
};

// With no host code to work it out, such a value has not wrapped around: the user wrote it.
bool is_given_huge_argument(const TracedLaunch& traced) {
  return !traced.replay.trace().host &&
         std::ranges::any_of(traced.launch.config.arguments, [](const Argument& argument) {
           return (argument.scalar == Scalar::u32 || argument.scalar == Scalar::u64) &&
                  sign_extend(argument.bits, size_of(argument.scalar)) < 0;
         });
}

}  // namespace

std::optional<LoopCounter> find_closing_counter(const TracedLaunch& traced, const Fault& stop) {
  const std::vector<Site>& sites = traced.kernel.sites;
  const auto closes_loop_around = [&](const Site& site) {
    return site.kind == SiteKind::jump && site.target <= stop.site;
  };
  // An inner loop may close in again and again while an outer one never does.
  if (!closes_loop_around(sites.at(stop.site)) ||
      std::any_of(sites.begin() + stop.site + 1, sites.end(), closes_loop_around))
    return std::nullopt;
  return CounterSearch(traced, stop).run();
}

bool is_only_long(const TracedLaunch& traced, const Fault& fault) {
  const LoopTrend trend = trend_of(fault);
  if (fault.kind != FaultKind::step_limit || trend == LoopTrend::unknown) return false;
  const bool may_be_far = trend == LoopTrend::far || is_given_huge_argument(traced);
  return trend >= LoopTrend::slow || (may_be_far && find_closing_counter(traced, fault)) ||
         (traced.kernel.sites.at(fault.site).kind == SiteKind::jump &&
          CounterSearch(traced, fault).searches_array());
}

}  // namespace warpwalk::findings
