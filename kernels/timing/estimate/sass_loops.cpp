#include "kernels/timing/estimate/sass_loops.hpp"

#include <algorithm>
#include <map>

namespace warpwalk::estimate {
namespace {

// "LDG.E.128" for "@P0 LDG.E.128 R4, desc[UR4][R2.64]".
std::string_view sass_mnemonic(std::string_view text) {
  if (text.starts_with('@')) text.remove_prefix(std::min(text.find(' ') + 1, text.size()));
  return text.substr(0, text.find(' '));
}

SassLoop sass_body(std::span<const compiler::CodeLine> lines) {
  SassLoop loop;
  for (const auto& [text, place] : lines) {
    if (text.ends_with(':')) continue;
    const std::string_view mnemonic = sass_mnemonic(text);
    const std::string_view name = mnemonic.substr(0, mnemonic.find('.'));
    const auto has = [&](std::string_view part) { return mnemonic.find(part) != std::string_view::npos; };
    ++loop.instructions;
    loop.places.insert(place);
    const std::uint32_t words = 1 + (has(".64") ? 1 : 0) + (has(".128") ? 3 : 0);
    if (name == "LDG" || name == "STG" || name == "LDS" || name == "STS" || name == "LD" || name == "ST")
      loop.words += words;
    if (name == "LDL") loop.local.loads += static_cast<float>(words);
    if (name == "STL") loop.local.stores += static_cast<float>(words);
    if (name == "FFMA" || name == "DFMA") ++loop.multiply_adds;
  }
  return loop;
}

}  // namespace

std::vector<SassLoop> sass_loops(std::span<const compiler::CodeLine> sass) {
  std::vector<SassLoop> loops;
  std::map<std::string_view, std::size_t> labels;  // Since the last loop's end, which keeps to inner loops.
  for (std::size_t at = 0; at < sass.size(); ++at) {
    const std::string_view text = sass[at].text;
    if (text.ends_with(':')) labels[text.substr(0, text.size() - 1)] = at;
    const std::size_t target = text.find(".L_");
    if (!sass_mnemonic(text).starts_with("BRA") || target == std::string_view::npos) continue;
    const auto label = labels.find(text.substr(target, text.find(')', target) - target));
    if (label == labels.end()) continue;
    loops.push_back(sass_body(sass.subspan(label->second, at + 1 - label->second)));
    labels.clear();
  }
  return loops;
}

const SassLoop* matching_loop(std::span<const SassLoop> loops, const SassLoop& ptx) {
  const SassLoop* best = nullptr;
  std::pair<std::size_t, std::uint32_t> best_rank;
  for (const SassLoop& loop : loops) {
    const auto common = static_cast<std::size_t>(
        std::ranges::count_if(ptx.places, [&](Place place) { return loop.places.contains(place); }));
    const std::pair rank{common, loop.instructions};
    if (2 * common < ptx.places.size() || rank <= best_rank) continue;
    best = &loop;
    best_rank = rank;
  }
  return best;
}

std::uint32_t copies_in(const SassLoop& sass, const SassLoop& ptx) {
  constexpr std::uint32_t most_copies = 16;
  const std::uint32_t made = ptx.words > 0 ? sass.words : sass.multiply_adds;
  const std::uint32_t given = ptx.words > 0 ? ptx.words : ptx.multiply_adds;
  return given == 0 ? 1 : std::clamp(made / given, 1U, most_copies);
}

}  // namespace warpwalk::estimate
