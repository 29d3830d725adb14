// Many kernels rightly read a part of an array. So the part that is read must also have the very shape that
// one of two mistakes leaves: it ends where the grid does, or its rows overlap. Both leave the last element
// unread, which is quick to rule out.
#include <algorithm>
#include <map>
#include <tuple>

#include "messages/reductions.hpp"
#include "visualizer/findings/element_accesses.hpp"
#include "visualizer/findings/output_analysis.hpp"
#include "visualizer/findings/screened_span.hpp"
#include "visualizer/findings/stand_ins.hpp"
#include "visualizer/findings/value_findings.hpp"
#include "visualizer/replay/host_calls.hpp"
#include "visualizer/replay/memory.hpp"
#include "visualizer/replay/names.hpp"

namespace warpwalk::findings {
namespace {

bool accesses_last_element(const TracedLaunch& traced, SiteKind kind, unsigned region) {
  const std::uint64_t length = traced.array_at(address_in(region))->length();
  if (!traced.order.is_whole() && traced.launch.screening)
    return screened_span(traced, kind, region).end >= length;
  return !for_each_element(traced, kind, region,
                           [&](std::uint64_t element, ThreadEvent) { return element + 1 < length; });
}

class ReadPart {
 public:
  // `traced` is the last launch that reads the array.
  ReadPart(const TracedLaunch& traced, unsigned region) : traced_(traced), region_(region) {
    for (std::uint32_t launch = 0; launch <= traced.number; ++launch) {
      const TracedLaunch reader(traced.replay, launch);
      const bool is_whole = reader.order.is_whole();
      const std::optional<std::vector<StandIn>> stand_ins = is_whole ? std::nullopt : find_stand_ins(reader);
      if (stand_ins) {
        count_in_all_blocks(reader, *stand_ins);
      } else if (!is_whole && reader.launch.screening) {
        const ScreenedSpan span = screened_span(reader, SiteKind::load, region);
        for (std::uint64_t element = span.first; element < std::min(span.end, length_); ++element)
          ++times_[element];
      }
      for_each_element(reader, SiteKind::load, region, [&](std::uint64_t element, ThreadEvent event) {
        if (is_whole) ++times_[element];
        if (element + 1 >= end_) {
          end_ = element + 1;
          last_reader_ = launch;
          last_read_ = event;
        }
        return true;
      });
    }
    // A block that is not kept may have read further than the records show.
    for (std::uint64_t element = end_; element < length_; ++element) {
      if (times_[element] != 0) end_ = element + 1;
    }
  }

  [[nodiscard]] std::optional<Finding> judge() const {
    if (end_ < 2 || last_reader_ != traced_.number) return std::nullopt;
    if (std::optional<Finding> overlap = overlapping_rows()) return overlap;
    return short_grid();
  }

 private:
  void count_in_all_blocks(const TracedLaunch& reader, const std::vector<StandIn>& stand_ins) {
    std::map<std::pair<std::uint64_t, std::uint32_t>, std::vector<std::uint64_t>> read;  // By block and site.
    for_each_element(reader, SiteKind::load, region_, [&](std::uint64_t element, ThreadEvent event) {
      const std::uint64_t block = reader.order.thread_of(event.lane).block;
      if (std::ranges::binary_search(stand_ins, block, {}, &StandIn::block))
        read[{block, reader.order.site_index(event.tick)}].push_back(element);
      return true;
    });
    for (const auto& [where, elements] : read) {
      const StandIn& stand_in = *std::ranges::lower_bound(stand_ins, where.first, {}, &StandIn::block);
      const SortAccess* access = stand_in.access(where.second, region_);
      for (std::size_t member = 0; access != nullptr && member < stand_in.members(); ++member) {
        const auto shift = static_cast<std::uint64_t>(stand_in.shift(access, member) / array_.element.size);
        for (const std::uint64_t element : elements) {
          if (element + shift < length_) ++times_[element + shift];
        }
      }
    }
  }

  [[nodiscard]] bool is_argument(std::uint64_t size) const {
    return std::ranges::count(traced_.launch.config.arguments, size, &Argument::bits) != 0;
  }

  // An argument says so, or the kernel compares something with it.
  [[nodiscard]] bool is_given(std::uint64_t size) const {
    return is_given_as_size(traced_.launch, size) ||
           std::ranges::any_of(traced_.kernel.sites, [&](const Site& site) {
             return site.operation == Operation::compare && !site.in_library &&
                    std::ranges::count(site.constants, size) != 0;
           });
  }

  [[nodiscard]] bool has_length(unsigned region, std::uint64_t size) const {
    return region < first_launch_region && region != 0 && traced_.array_at(address_in(region)) != nullptr &&
           traced_.array_at(address_in(region))->length() == size;
  }

  // As when the kernel crops or gathers into a shorter array.
  [[nodiscard]] bool is_length_of_another(std::uint64_t size) const {
    const auto has_it = [&](unsigned region) { return has_length(region, size); };
    return std::ranges::any_of(traced_.order.regions().read, has_it) ||
           std::ranges::any_of(traced_.order.regions().written, has_it);
  }

  // As when the kernel shifts its input along: the grid does reach the end of an output that is as long.
  [[nodiscard]] bool writes_to_the_end() const {
    return std::ranges::any_of(traced_.order.regions().written, [&](unsigned region) {
      return has_length(region, length_) && accesses_last_element(traced_, SiteKind::store, region);
    });
  }

  // Whether `read` of the `whole` elements along an axis is all that the grid could take.
  [[nodiscard]] bool ends_with_grid(std::uint64_t read, std::uint64_t whole, bool may_be_a_search) const {
    // Kernels that work on pairs, or on the gaps between elements, stop there too.
    if (2 * read == whole || read + 1 == whole || read < 2 || is_length_of_another(read)) return false;
    const Dim3 grid = traced_.launch.config.grid;
    const Dim3 block = traced_.launch.config.block;
    const std::initializer_list<std::pair<std::uint64_t, std::uint64_t>> axes{
        {grid.x, block.x}, {grid.y, block.y}, {grid.x, block.y}, {grid.count(), block.count()}, {grid.x, 1}};
    return std::ranges::any_of(axes, [&](const auto& axis) {
      const auto [blocks, threads] = axis;
      if (read % (blocks * threads) != 0) return false;
      const std::uint64_t each = read / (blocks * threads);
      const bool is_rounded_down = whole - read >= each && whole - read < each * threads;
      return (each == 1 && !may_be_a_search) || (is_rounded_down && blocks > 1);
    });
  }

  [[nodiscard]] bool is_rectangle(std::uint64_t pitch, std::uint64_t width) const {
    for (std::uint64_t element = 0; element < end_; ++element) {
      if ((times_[element] != 0) != (element % pitch < width)) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_short_in_rows_of(std::uint64_t pitch) const {
    const std::uint64_t rows = length_ / pitch;
    const std::uint64_t height = ((end_ - 1) / pitch) + 1;
    const std::uint64_t width = ((end_ - 1) % pitch) + 1;
    if (!is_given(pitch) || (rows > 1 && !is_given(rows)) || is_given_as_size(traced_.launch, width * height))
      return false;
    const bool may_be_a_search = rows == 1 && traced_.order.paths().innermost_loop(
                                                  traced_.order.site_index(last_read_.tick)) != nullptr;
    const auto is_cut = [&](std::uint64_t read, std::uint64_t whole) {
      return !is_given_as_size(traced_.launch, read) && ends_with_grid(read, whole, may_be_a_search);
    };
    return (width == pitch || is_cut(width, pitch)) && (height == rows || is_cut(height, rows)) &&
           !is_length_of_another(width * height) && is_rectangle(pitch, width);
  }

  [[nodiscard]] std::vector<std::uint64_t> row_lengths() const {
    std::vector<std::uint64_t> divisors;
    for (std::uint64_t k = 1; k * k <= length_; ++k) {
      if (length_ % k == 0) divisors.insert(divisors.end(), {length_ / k, k});
    }
    std::erase(divisors, 1);
    return divisors;
  }

  [[nodiscard]] std::optional<Finding> short_grid() const {
    if (std::ranges::none_of(row_lengths(),
                             [&](std::uint64_t pitch) { return is_short_in_rows_of(pitch); }) ||
        writes_to_the_end())
      return std::nullopt;
    const LaunchConfig& config = traced_.launch.config;
    return finding(msg::grid_ends_early(replay::shape_text(config.grid), config.grid.count(),
                                        replay::shape_text(config.block), config.block.count()),
                   msg::grid_ends_early_fix());
  }

  // Whether each element is read as often as rows of `width`, `stride` apart, cover it.
  [[nodiscard]] bool is_covered_by(std::uint64_t width, std::uint64_t stride) const {
    for (std::uint64_t element = 0; element < end_; ++element) {
      const std::uint64_t first = element < width ? 0 : ((element - width) / stride) + 1;
      const std::uint64_t end = std::min((element / stride) + 1, length_ / width);
      if (times_[element] != times_[0] * (end - first)) return false;
    }
    return true;
  }

  [[nodiscard]] std::optional<Finding> overlapping_rows() const {
    // With its length at hand, the kernel may be sliding a window along it.
    if (is_argument(length_)) return std::nullopt;
    // Three rows of four, two apart, cover the same as two rows of six. The arguments tell which is meant.
    std::vector<std::uint64_t> widths = row_lengths();
    std::ranges::sort(widths, {}, [&](std::uint64_t width) {
      return std::tuple{!is_argument(width), !is_argument(length_ / width), width};
    });
    for (const std::uint64_t width : widths) {
      const std::uint64_t rows = length_ / width;
      if (rows < 2 || end_ <= width || (end_ - width) % (rows - 1) != 0) continue;
      const std::uint64_t stride = (end_ - width) / (rows - 1);
      if (stride > 1 && is_covered_by(width, stride))
        return finding(msg::rows_overlap(rows, width, stride), msg::rows_overlap_fix(array_.name, width));
    }
    return std::nullopt;
  }

  [[nodiscard]] Finding finding(const Message& why, const Message& fix) const {
    Finding found = traced_.finding_at(FindingKind::unread_input, last_read_);
    std::vector<std::int64_t> unread;
    for (std::uint64_t element = 0; element < length_; ++element) {
      if (times_[element] == 0) unread.push_back(static_cast<std::int64_t>(element));
    }
    for (const std::int64_t element : unread)
      found.mark({address_in(region_, element * array_.element.size), array_.element.size});
    found.array = array_.name;
    found.count = unread.size();
    found.describe(
        msg::unread_input(unread.size(), length_, array_.name, replay::elements_text(array_, unread))
            .then(why),
        fix);
    return found;
  }

  const TracedLaunch& traced_;
  unsigned region_;
  const Array& array_ = *traced_.array_at(address_in(region_));
  std::uint64_t length_ = array_.length();
  std::vector<std::uint32_t> times_ = std::vector<std::uint32_t>(length_);
  std::uint64_t end_ = 0;  // Past the highest element that is read.
  std::uint32_t last_reader_ = 0;
  ThreadEvent last_read_;
};

// Whether threads of which there are no records may have read it, other than as their stand-ins do, or once
// all along a known span.
bool may_be_read_unseen(const replay::Replay& replay, std::uint32_t array) {
  const Trace& trace = replay.trace();
  for (std::uint32_t launch = 0; launch < trace.launches.size(); ++launch) {
    const TracedLaunch traced(replay, launch);
    if (traced.order.is_whole() || !can_reach(replay, launch, first_device_region + array)) continue;
    if (!traced.launch.screening) return true;
    if (find_stand_ins(traced)) continue;
    const ScreenedSpan span = screened_span(traced, SiteKind::load, first_device_region + array);
    if (span.end != 0 &&
        !(span.has_no_gaps && traced.order.regions().read.contains(first_device_region + array)))
      return true;
  }
  return trace.host && std::ranges::any_of(trace.host->calls, [&](const HostCall& call) {
           return call.calls_left_out_before > 0 ||
                  (replay::is_left_out_launch(call) && std::ranges::count(call.arrays, array) != 0);
         });
}

// The last launch that reads it, if its last element was filled in and no launch reads that.
std::optional<std::uint32_t> last_partial_reader(const replay::Replay& replay, std::uint32_t array,
                                                 const std::vector<bool>& is_wrong) {
  const Trace& trace = replay.trace();
  const unsigned region = first_device_region + array;
  std::vector<std::uint32_t> readers;
  for (std::uint32_t launch = 0; launch < trace.launches.size(); ++launch) {
    if (!replay.order(launch).regions().read.contains(region)) continue;
    if (is_wrong[launch] || accesses_last_element(TracedLaunch(replay, launch), SiteKind::load, region))
      return std::nullopt;
    readers.push_back(launch);
  }
  if (readers.empty() || !contents_before(trace, array, readers[0]).is_written(trace.arrays[array].size - 1))
    return std::nullopt;
  // Room for partial results is often generous.
  for (std::uint32_t launch = 0; launch < readers.back(); ++launch) {
    if (replay.order(launch).regions().written.contains(region) &&
        replay.launch(launch).config != replay.launch(readers.back()).config &&
        !accesses_last_element(TracedLaunch(replay, launch), SiteKind::store, region))
      return std::nullopt;
  }
  return readers.back();
}

}  // namespace

void find_unread_input(const replay::Replay& replay, std::uint64_t budget, Report& report) {
  const Trace& trace = replay.trace();
  std::vector<bool> is_wrong = launches_with_wrong_values(replay, report.findings);
  for (std::uint32_t index = 0; trace.finished && index < trace.arrays.size(); ++index) {
    const Array& array = trace.arrays[index];
    if (array.name.empty() || array.space != Space::global || array.length() < 2) continue;
    const std::optional<std::uint32_t> reader = last_partial_reader(replay, index, is_wrong);
    if (!reader) continue;
    if (array.length() * (sizeof(std::uint32_t) + sizeof(std::int64_t)) > budget ||
        may_be_read_unseen(replay, index)) {
      report.not_fully_checked.insert(FindingKind::unread_input);
      continue;
    }
    const TracedLaunch traced(replay, *reader);
    if (std::optional<Finding> finding = ReadPart(traced, first_device_region + index).judge()) {
      report.findings.push_back(std::move(*finding));
      is_wrong = launches_with_wrong_values(replay, report.findings);
    }
  }
}

}  // namespace warpwalk::findings
