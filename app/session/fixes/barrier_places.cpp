#include "app/session/fixes/barrier_places.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "visualizer/findings/race_causes.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::fixes {
namespace {

// The frame of the function that holds this one.
std::uint32_t function_frame(const Kernel& kernel, std::uint32_t frame) {
  while (frame != 0 && kernel.frames.at(frame).function.empty()) frame = kernel.frames[frame].parent;
  return frame;
}

// A trace does not say where a function was called. It is between the caller's sites on either side.
std::vector<std::uint32_t> lines_leading_to(const Kernel& kernel, std::uint32_t site, const Statements& code,
                                            const EditedText& source) {
  const auto line_at = [&](const Site& each) {
    return each.place.file == 0 ? source.origin_of(each.place.line) : 0;
  };
  std::vector<std::uint32_t> lines{line_at(kernel.sites[site])};
  for (std::uint32_t frame = function_frame(kernel, kernel.sites[site].frame); frame != 0;) {
    std::string_view name = kernel.frames[frame].function;
    name = name.substr(0, name.find('<'));
    name.remove_prefix(name.rfind(':') + 1);
    frame = function_frame(kernel, kernel.frames[frame].parent);
    const auto is_callers = [&](const Site& each) { return function_frame(kernel, each.frame) == frame; };
    const auto before = std::find_if(kernel.sites.rend() - site, kernel.sites.rend(), is_callers);
    const auto after = std::find_if(kernel.sites.begin() + site, kernel.sites.end(), is_callers);
    const std::uint32_t last = after == kernel.sites.end() ? 0 : line_at(*after);
    const std::uint32_t first = before == kernel.sites.rend() ? last : line_at(*before);
    const auto call = std::ranges::find_if(code.tokens(), [&](const compiler::Token& token) {
      return token == name && std::cmp_greater_equal(token.line, first) &&
             std::cmp_less_equal(token.line, last);
    });
    lines.insert(lines.begin(), call == code.tokens().end() ? first : static_cast<std::uint32_t>(call->line));
  }
  return lines;
}

bool is_in_next_iteration(const replay::ExecutionOrder& order, const findings::Race& race) {
  const std::uint32_t earlier = order.site_index(race.earlier.tick);
  if (order.site_index(race.later.tick) <= earlier) return true;
  if (order.site(race.earlier.tick).place != order.site(race.later.tick).place) return false;
  for (std::uint32_t tick = race.earlier.tick + 1; tick < race.later.tick; ++tick) {
    if (order.site_index(tick) <= earlier) return true;
  }
  return false;
}

// Through the statements of its calls, if `has_callers`.
std::vector<Nesting> nestings_of(const Statements& code, const RacingLines::Access& access,
                                 bool has_callers) {
  Nesting callers;
  for (std::size_t k = 0; has_callers && k + 1 < access.lines.size(); ++k) {
    const std::vector<Nesting> calls = code.on_line(access.lines[k]);
    if (!calls.empty()) callers.insert(callers.end(), calls[0].begin(), calls[0].end());
  }
  std::vector<Nesting> nestings = code.on_line(access.lines.back());
  if (nestings.empty() && !callers.empty()) nestings.emplace_back();
  for (Nesting& nesting : nestings) nesting.insert(nesting.begin(), callers.begin(), callers.end());
  return nestings;
}

std::vector<Gap> gaps_between(const Statements& code, const Nesting& earlier, const Nesting& later,
                              bool is_next_iteration) {
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(earlier, later).in1 - earlier.begin());
  std::vector<Gap> gaps;
  const auto add_level = [&](std::size_t level) {
    if (level < later.size()) gaps.push_back(later[level]);
    if (level < earlier.size()) gaps.push_back(earlier[level].next());
  };
  for (std::size_t level = std::min({shared + 1, earlier.size(), later.size()}); level-- > 0;) {
    const std::uint32_t block = earlier[level].block;
    if (!is_next_iteration || block != later[level].block || !code.is_loop_body(block)) continue;
    gaps.push_back({block, code[block].children.size()});
    add_level(level);
  }
  for (std::size_t level = shared; level < std::max(earlier.size(), later.size()); ++level) add_level(level);
  for (std::size_t level = shared; level-- > 0;) add_level(level);
  std::erase_if(gaps, [&](Gap gap) {
    if (gap.index == 0) return false;
    const compiler::Token& word = code.tokens()[code.after({gap.block, gap.index - 1}).first];
    return word == "return" || word == "break" || word == "continue";
  });
  return gaps;
}

std::vector<std::string> barriers_for(const RacingLines& race, Language language) {
  if (language == Language::opencl)
    return {race.space == Space::shared ? "barrier(CLK_LOCAL_MEM_FENCE)" : "barrier(CLK_GLOBAL_MEM_FENCE)"};
  // The block's barrier still holds when the block grows. AMD's warps are of another size.
  if (!race.is_within_warps || language == Language::hip) return {"__syncthreads()"};
  return {"__syncthreads()", "__syncwarp()"};
}

}  // namespace

std::vector<RacingLines> racing_lines(const replay::Replay& replay, const Statements& code,
                                      const EditedText& source) {
  const findings::TracedLaunch traced(replay, 0);
  std::vector<RacingLines> pairs;
  std::map<std::tuple<unsigned, std::uint32_t, std::uint32_t>, std::size_t> known;
  const auto access_at = [&](std::uint32_t site) {
    return RacingLines::Access{lines_leading_to(traced.kernel, site, code, source),
                               traced.kernel.sites[site].kind != SiteKind::load};
  };
  const auto add = [&](const findings::Race& race) {
    if (race.same_value) return;
    const std::uint32_t earlier = traced.order.site_index(race.earlier.tick);
    const std::uint32_t later = traced.order.site_index(race.later.tick);
    const auto [entry, is_new] = known.try_emplace({region_of(race.word), earlier, later}, pairs.size());
    if (is_new) {
      const Array& array = *traced.array_at(race.word);
      pairs.push_back({.array = array.name,
                       .earlier = access_at(earlier),
                       .later = access_at(later),
                       .is_next_iteration = is_in_next_iteration(traced.order, race),
                       .may_yield_to_barrier = may_yield_to_barrier(traced, race),
                       .space = array.space,
                       .type = array.element.name});
    }
    RacingLines& pair = pairs[entry->second];
    ++pair.count;
    pair.is_within_warps &= race.earlier.lane / warp_size == race.later.lane / warp_size;
    pair.may_yield_to_barrier &= race.earlier.tick != race.later.tick &&
                                 traced.block_of(race.earlier.lane) == traced.block_of(race.later.lane);
  };
  search_races(traced, findings::Acquiring::by_any_update, findings::ReportOptions{}.budget, add);
  return pairs;
}

std::vector<Insertion> insertions_to_try(const Statements& code, const RacingLines& race, Language language) {
  std::vector<Insertion> found;
  const auto add = [&](Gap gap, const std::string& split_type) {
    for (const std::string& barrier : barriers_for(race, language)) {
      const Insertion insertion{gap, split_type, barrier};
      if (std::ranges::count(found, insertion) == 0) found.push_back(insertion);
    }
  };
  const auto add_splits = [&](const Nesting& nesting) {
    // The statement itself, and then the `if` around it.
    for (std::size_t up = 1; up <= std::min<std::size_t>(nesting.size(), 2); ++up) {
      const Gap gap = nesting[nesting.size() - up];
      if (can_split(code, gap)) add(gap, language == Language::opencl ? race.type : "auto");
    }
  };
  // A barrier inside the function that has both accesses serves all its callers.
  for (const bool has_callers : {false, true}) {
    for (const Nesting& earlier : nestings_of(code, race.earlier, has_callers)) {
      for (const Nesting& later : nestings_of(code, race.later, has_callers)) {
        if (earlier[0].block != later[0].block) continue;
        if (earlier == later && !race.earlier.writes && !race.is_next_iteration) add_splits(later);
        for (const Gap gap : gaps_between(code, earlier, later, race.is_next_iteration)) add(gap, "");
      }
    }
  }
  return found;
}

}  // namespace warpwalk::fixes
