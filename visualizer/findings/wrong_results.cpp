#include "visualizer/findings/wrong_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "kernels/base/words.hpp"
#include "kernels/trace/expectation.hpp"
#include "messages/expected.hpp"
#include "messages/findings.hpp"
#include "visualizer/findings/traced_launch.hpp"
#include "visualizer/findings/wrong_pattern.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/array_shapes.hpp"
#include "visualizer/replay/cell_index.hpp"
#include "visualizer/replay/host_names.hpp"
#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

constexpr std::size_t most_named_blocks = 3;
constexpr long double most_rounding_gap = 0.01L;

class WrongArray {
 public:
  WrongArray(const replay::Replay& replay, const Expectation& expected)
      : replay_(replay), expected_(expected), wrong_slots_(slot_count(array_)), wrong_(array_.length()) {
    for (auto slot = next_wrong_slot(array_, expected, got_); slot;
         slot = next_wrong_slot(array_, expected, got_, *slot + 1))
      add_wrong(*slot);
  }

  [[nodiscard]] bool is_right() const { return count_ == 0; }

  std::optional<Address> first_with_no_writer() {
    if (is_right() || !slot_bits(array_, got_, first_)) return std::nullopt;
    find_writers();
    const std::uint64_t offset = slot_offset(array_, first_);
    const auto may_write_unseen = [&](const Launch& launch) {
      const auto covers = [&](const SiteTotal& total) {
        return total.region == region_ && offset >= total.first && offset < total.end &&
               trace_.kernels[launch.kernel].sites[total.site].kind != SiteKind::load;
      };
      return launch.screening && launch.blocks.size() < launch.config.grid.count() &&
             std::ranges::any_of(launch.screening->totals, covers);
    };
    const std::size_t seen = write_ && write_->slot == first_ ? write_->launch + 1 : 0;
    if (std::ranges::none_of(std::span(trace_.launches).subspan(seen), may_write_unseen)) return std::nullopt;
    return address_in(region_, static_cast<std::int64_t>(offset));
  }

  Finding report() {
    find_writers();
    shape_ = find_shape();
    const bool is_unwritten = !slot_bits(array_, got_, first_);
    // Where the first one's writer is not known, another one's step is of more use than none.
    if (write_ && write_->slot != first_ && (is_whole_ || is_unwritten)) write_.reset();
    Finding finding =
        write_ ? TracedLaunch(replay_, write_->launch).finding_at(FindingKind::wrong_result, write_->event)
               : finding_at_end();
    finding.array = array_.name;
    finding.count = count_;
    const std::uint64_t named = write_ ? write_->slot : first_;

    Message what =
        msg::wrong_value(placed_name_of(first_), text_of(expected_.contents, first_), text_of(got_, first_));
    what = what.then(extent()).then(values()).then(blocks()).then(writer());
    if (!expected_.reference.empty()) what = what.then(msg::expected_from(expected_.reference));
    Message fix;
    if (write_) {
      fix = msg::wrong_origin_fix(words::shell_word(slot_text(array_, named)));
    } else {
      fix = is_whole_ || is_unwritten || all_unchanged_ ? msg::wrong_unwritten_fix()
                                                        : msg::wrong_unrecorded_fix();
    }
    if (!expected_.reference.empty() && all_meant_unchanged_) fix = fix.then(msg::wrong_reference_fix());
    if (widest_gap_ <= most_rounding_gap)
      fix = fix.then(msg::wrong_rounding_fix(fmt::format("{:.2g}", static_cast<double>(100 * widest_gap_))));
    if (const std::uint64_t marked = mark(named, finding); marked < slots_)
      fix = fix.then(msg::wrong_marked_in_part(marked));
    finding.describe(what, fix);
    return finding;
  }

 private:
  struct WrongWrite {
    std::uint64_t slot = 0;
    std::uint32_t launch = 0;
    ThreadEvent event;
    bool is_final = false;  // It alone gave the value that the slot ends with.
  };

  void add_wrong(std::uint64_t slot) {
    if (slots_++ == 0) first_ = slot;
    wrong_slots_[slot] = true;
    if (!wrong_[slot / members_]) ++count_;
    wrong_[slot / members_] = true;
    wrong_members_[slot % members_] = true;
    const std::optional<Bits> got = slot_bits(array_, got_, slot);
    const std::optional<Bits> right = slot_bits(array_, expected_.contents, slot);
    const std::optional<Bits> start = slot_bits(array_, array_.initial, slot);
    all_unwritten_ = all_unwritten_ && !got;
    all_unchanged_ = all_unchanged_ && got == start;
    all_meant_unchanged_ = all_meant_unchanged_ && right == start;
    all_alike_ = all_alike_ && members_ == 1 && got == slot_bits(array_, got_, first_);
    if (widest_gap_ <= most_rounding_gap)
      widest_gap_ = std::max(widest_gap_, got && right ? rounding_gap(slot, *got, *right) : 1);
  }

  // As a share of the right value. 1 where rounding cannot be the cause.
  [[nodiscard]] long double rounding_gap(std::uint64_t slot, Bits got, Bits right) const {
    const Scalar scalar = slot_field(array_, slot).scalar;
    const long double value = exact_value(scalar, got);
    const long double meant = exact_value(scalar, right);
    const Tolerance generous{0, most_rounding_gap, expected_.tolerances[slot % members_].whole_below};
    return is_floating(scalar) && agrees(value, meant, generous) ? std::fabs((value - meant) / meant) : 1;
  }

  // Of the first wrong slot that has a recorded write, the last.
  void find_writers() {
    for (std::uint32_t launch = 0; launch < trace_.launches.size(); ++launch) {
      const replay::ExecutionOrder& order = replay_.order(launch);
      is_whole_ = is_whole_ && order.is_whole();
      if (!may_write(replay_, launch, region_)) continue;
      has_one_writer_ = launch_ == no_index;
      launch_ = launch;
      for (std::uint32_t tick = 0; tick < order.tick_count(); ++tick) {
        const Site& site = order.site(tick);
        if (site.kind == SiteKind::load || !order.regions_at(tick).contains(region_)) continue;
        store_ = site.place;
        has_one_writer_ = has_one_writer_ && site.kind == SiteKind::store;
        for_each_access(order, tick, {}, [&](const replay::LaneAccess& access) {
          if (!access.skipped && region_of(access.address) == region_) note_write(order, tick, access);
        });
      }
    }
  }

  void note_write(const replay::ExecutionOrder& order, std::uint32_t tick, const replay::LaneAccess& access) {
    const Site& site = order.site(tick);
    const std::uint32_t size = size_of(site.scalar);
    const std::int64_t offset = offset_of(access.address);
    replay::for_each_field(array_, offset, size, [&](std::int64_t start, const Field& field) {
      const std::uint64_t slot = (static_cast<std::uint64_t>(start) / array_.element.size * members_) +
                                 static_cast<std::uint64_t>(&field - array_.element.fields.data());
      if (slot >= wrong_slots_.size() || !wrong_slots_[slot]) return;
      wrong_blocks_.insert(order.block_of(access.warp).index);
      if (write_ && write_->slot < slot) return;
      const bool is_final = site.kind == SiteKind::store &&
                            read_bits(got_.bytes, static_cast<std::uint64_t>(offset), size) == access.bits;
      write_ = {slot, launch_, {tick, (access.warp * warp_size) + access.lane}, is_final};
    });
  }

  [[nodiscard]] std::uint32_t last_launch() const {
    return launch_ != no_index ? launch_ : static_cast<std::uint32_t>(trace_.launches.size() - 1);
  }

  [[nodiscard]] Finding finding_at_end() const {
    return {.kind = FindingKind::wrong_result,
            .places = {store_.value_or(replay_.kernel(last_launch()).declared)},
            .launch = last_launch(),
            .step = replay_.end_step(last_launch())};
  }

  [[nodiscard]] Message name_of(std::uint64_t slot) const { return msg::code(slot_text(array_, slot)); }

  // A flat index into a matrix says little by itself.
  [[nodiscard]] Message placed_name_of(std::uint64_t slot) const {
    if (shape_.height == 1 || shape_.layers != 1 || array_.extents.size() != 1) return name_of(slot);
    const replay::Patch at = shape_.at(slot / members_);
    return msg::in_row_and_column(name_of(slot), at.y, at.x);
  }

  [[nodiscard]] std::string text_of(const Contents& contents, std::uint64_t slot) const {
    const std::optional<Bits> bits = slot_bits(array_, contents, slot);
    return bits ? format_value(slot_field(array_, slot).scalar, *bits) : "";
  }

  // In elements, as the Memory view draws it.
  [[nodiscard]] replay::IndexSpace find_shape() const {
    const auto shapes = find_array_shapes(replay_, last_launch());
    const auto found = shapes.find(region_);
    if (found == shapes.end() || found->second.count() != wrong_slots_.size()) return {array_.length()};
    return {found->second.width / members_, found->second.height, found->second.layers};
  }

  [[nodiscard]] Message extent() const {
    Message sentence;
    if (count_ < array_.length()) {
      sentence =
          msg::wrong_count(count_, array_.length(), count_ > 1 ? where_wrong(wrong_, shape_) : Message());
    } else if (count_ > 1) {
      sentence = msg::all_wrong(count_);
    }
    std::vector<std::string> paths;
    for (std::size_t member = 0; member < members_; ++member) {
      if (wrong_members_[member]) paths.push_back(array_.element.fields[member].path);
    }
    return count_ > 1 && paths.size() == 1 && members_ > 1 ? sentence.then(msg::wrong_member(paths.front()))
                                                           : sentence;
  }

  [[nodiscard]] Message values() const {
    if (all_unwritten_ && slots_ == 1) return {};
    if (all_unwritten_ || (is_whole_ && wrong_blocks_.empty())) return msg::wrong_never_written(count_ == 1);
    if (count_ == 1) return {};
    // A 1-D launch shows no rows, but its arguments may give their length.
    std::set<std::uint64_t> sides{shape_.width};
    for (const Argument& argument : trace_.launches[last_launch()].config.arguments) {
      if (!is_floating(argument.scalar)) sides.insert(argument.bits);
    }
    if (Message how = how_rearranged(array_, got_, expected_, sides, count_); !how.empty()) return how;
    if (all_unchanged_) return msg::wrong_unchanged();
    if (all_alike_) return msg::wrong_all_same(text_of(got_, first_));
    return is_permuted() ? msg::wrong_permuted() : Message();
  }

  [[nodiscard]] bool is_permuted() const {
    std::vector<Bits> got;
    std::vector<Bits> right;
    for (std::uint64_t slot = 0; slot < wrong_slots_.size(); ++slot) {
      if (!wrong_slots_[slot]) continue;
      const std::optional<Bits> bits = slot_bits(array_, got_, slot);
      if (!bits) return false;
      got.push_back(*bits);
      right.push_back(slot_bits(array_, expected_.contents, slot).value_or(0));
    }
    // Sums tell nearly all others apart, without a sort.
    if (std::reduce(got.begin(), got.end()) != std::reduce(right.begin(), right.end())) return false;
    std::ranges::sort(got);
    std::ranges::sort(right);
    return got == right;
  }

  // No one block is to blame for what atomics, or several launches, add up.
  [[nodiscard]] Message blocks() const {
    if (!has_one_writer_ || count_ == 1) return {};
    const Launch& launch = trace_.launches[launch_];
    std::vector<std::uint64_t> bad;
    std::vector<std::uint64_t> good;
    for (const RecordedBlock& block : launch.blocks) {
      if (!block.complete) return {};
      (wrong_blocks_.contains(block.index) ? bad : good).push_back(block.index);
    }
    const std::vector<std::uint64_t>& fewer = good.size() < bad.size() ? good : bad;
    if (fewer.empty() || fewer.size() > most_named_blocks) return {};
    std::vector<std::string> positions;
    positions.reserve(fewer.size());
    for (const std::uint64_t block : fewer)
      positions.push_back(replay::position_text(launch.config.grid, block));
    const Message named = msg::wrong_blocks(positions, positions.size() == 1);
    const bool has_all = replay_.order(launch_).is_whole();
    return &fewer == &bad ? msg::wrong_in_blocks(named, has_all) : msg::wrong_but_in_blocks(named, has_all);
  }

  [[nodiscard]] Message writer() const {
    if (!write_)
      return is_whole_ || !slot_bits(array_, got_, first_) ? Message() : msg::wrong_writer_unrecorded();
    const std::uint64_t slot = write_->slot;
    Message wrote = msg::wrong_writer(TracedLaunch(replay_, write_->launch).who(write_->event.lane),
                                      name_of(slot), write_->is_final);
    if (slot == first_) return wrote;
    return msg::wrong_first_recorded(name_of(slot), text_of(got_, slot), text_of(expected_.contents, slot))
        .then(wrote);
  }

  // The named slot alone, and then each stretch of wrong ones. Returns how many slots those hold.
  std::uint64_t mark(std::uint64_t named, Finding& finding) const {
    const auto cells = [&](std::uint64_t first, std::uint64_t last) {
      const std::uint64_t start = slot_offset(array_, first);
      const std::uint64_t end = slot_offset(array_, last) + size_of(slot_field(array_, last).scalar);
      return replay::CellRef{address_in(region_, static_cast<std::int64_t>(start)),
                             static_cast<std::uint32_t>(end - start)};
    };
    finding.mark(cells(named, named));
    std::uint64_t marked = 0;
    for (std::uint64_t slot = first_; slot < wrong_slots_.size(); ++slot) {
      if (!wrong_slots_[slot]) continue;
      if (finding.cells.size() == most_marked_cells || marked == most_marked_slots) break;
      const std::uint64_t first = slot;
      for (++marked; marked < most_marked_slots && slot + 1 < wrong_slots_.size() && wrong_slots_[slot + 1];
           ++marked)
        ++slot;
      finding.mark(cells(first, slot));
    }
    return marked;
  }

  const replay::Replay& replay_;
  const Expectation& expected_;
  const Trace& trace_ = replay_.trace();
  const Array& array_ = trace_.arrays[expected_.array];
  const Contents& got_ = contents_after(trace_, expected_.array, trace_.launches.size());
  unsigned region_ = first_device_region + expected_.array;
  std::size_t members_ = array_.element.fields.size();

  std::vector<bool> wrong_slots_;
  std::vector<bool> wrong_;  // By element.
  std::vector<bool> wrong_members_ = std::vector<bool>(members_);
  std::uint64_t slots_ = 0;  // How many are wrong, and how many elements.
  std::uint64_t count_ = 0;
  std::uint64_t first_ = 0;
  // These are of the wrong slots.
  bool all_unwritten_ = true;
  bool all_unchanged_ = true;
  bool all_meant_unchanged_ = true;
  bool all_alike_ = true;
  long double widest_gap_ = 0;

  bool is_whole_ = true;             // Every thread of the run was recorded.
  std::uint32_t launch_ = no_index;  // The last that writes the array.
  bool has_one_writer_ = false;      // Only that launch does, and by plain stores.
  replay::IndexSpace shape_;
  std::optional<Place> store_;
  std::optional<WrongWrite> write_;
  std::set<std::uint64_t> wrong_blocks_;
};

bool may_spoil_results(const Finding& finding) {
  using enum FindingKind;
  if (finding.kind == wrong_result) return false;
  return finding.severity() == Severity::error ||
         (finding.severity() == Severity::warning && finding.kind != same_value_race);
}

}  // namespace

void add_wrong_results(const replay::Replay& replay, Report& report) {
  const Trace& trace = replay.trace();
  const bool has_result =
      trace.finished && !trace.launches.empty() && std::ranges::none_of(trace.launches, &Launch::stopped);
  if (has_result || trace.expectations.empty()) report.not_fully_checked.erase(FindingKind::wrong_result);
  if (!has_result) return;
  Findings& findings = report.findings;
  for (const Expectation& expected : trace.expectations) {
    WrongArray array(replay, expected);
    if (array.is_right()) continue;
    Finding finding = array.report();
    finding.language = trace.language;
    const auto is_cause = [&](const Finding& other) {
      return may_spoil_results(other) &&
             (other.kind != FindingKind::unwritten_output || other.array == finding.array);
    };
    if (const auto cause = std::ranges::find_if(findings, is_cause); cause != findings.end()) {
      finding.fix =
          msg::wrong_cause_fix(to_string(cause->kind), replay::line_text(trace, cause->places.front()))
              .then(finding.fix);
    }
    const auto last_before = std::find_if(findings.rbegin(), findings.rend(), [&](const Finding& other) {
      return is_cause(other) || other.kind == FindingKind::wrong_result;
    });
    findings.insert(last_before.base(), std::move(finding));
  }
}

std::optional<Address> wrong_element_with_no_writer(const replay::Replay& replay) {
  for (const Expectation& expected : replay.trace().expectations) {
    if (const std::optional<Address> first = WrongArray(replay, expected).first_with_no_writer())
      return first;
  }
  return std::nullopt;
}

std::string as_expected_text(const Trace& trace, const Report& report) {
  if (report.not_fully_checked.contains(FindingKind::wrong_result)) return "";
  std::map<std::string, std::vector<std::string>> by_reference;
  for (const Expectation& expected : trace.expectations) {
    const std::string& name = trace.arrays[expected.array].name;
    const Bytes& written = expected.contents.written;
    const bool says_nothing = !written.empty() && std::ranges::find(written, 1) == written.end();
    if (!says_nothing && std::ranges::none_of(report.findings, [&](const Finding& finding) {
          return finding.kind == FindingKind::wrong_result && finding.array == name;
        }))
      by_reference[expected.reference].push_back(name);
  }
  Message sentences;
  for (const auto& [reference, names] : by_reference)
    sentences = sentences.then(msg::as_expected(names, names.size() == 1, reference));
  return sentences.text();
}

}  // namespace warpwalk::findings
