#include "kernels/launch/suggestion/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/base/add_once.hpp"
#include "kernels/launch/suggestion/host_reader.hpp"

namespace warpwalk::suggestion {
namespace {

constexpr double most_threads = 1 << 18;
constexpr double most_elements = 1 << 22;
constexpr double most_loop_iterations = 1 << 21;  // Of all threads.
constexpr std::int64_t smallest_size = 16;
constexpr std::int64_t largest_size = 1 << 16;
constexpr std::size_t most_constants_tried = 24;

// Halving each shows what depends on it.
std::vector<Constant> sizes_among(
    const std::vector<Constant>& constants, const Proposal& original, const KernelText& kernel,
    const std::function<std::optional<Proposal>(const Replacements&)>& propose) {
  std::vector<Constant> sizes;
  std::size_t tried = 0;
  for (const Constant& constant : constants) {
    if (constant.value < 2 * smallest_size || (constant.is_global && kernel.globals.contains(constant.name)))
      continue;
    if (++tried > most_constants_tried) break;
    const std::optional<Proposal> halved = propose({{constant.place, std::to_string(constant.value / 2)}});
    if (!halved || halved->block != original.block) continue;
    // One that sets the grid alone may be tied to another in a way that the text does not show.
    const bool sets_only_a_count = halved->counts != original.counts && halved->grid == original.grid;
    if (halved->lengths != original.lengths || sets_only_a_count || !original.is_complete)
      sizes.push_back(constant);
  }
  return sizes;
}

// With one block along an axis that had several, the sizes may be less than a block's tile.
bool keeps_its_axes(const Proposal& smaller, const Proposal& original) {
  const Extents now = smaller.grid.value_or(Extents{});
  const Extents before = original.grid.value_or(Extents{});
  return std::ranges::equal(now, before, [](double a, double b) { return a >= std::min(b, 2.0); });
}

}  // namespace

KernelText::KernelText(const SourceTree& tree, std::string_view kernel) : globals{kernel} {
  std::vector<const SourceTree::Part*> used;
  for (std::size_t known = 0; std::exchange(known, globals.size()) != globals.size();) {
    for (const SourceTree::Part& part : tree.parts) {
      const auto is_used = [&](std::string_view name) { return globals.contains(name); };
      if (part.kind == pruning::Declaration::Kind::host || std::ranges::none_of(part.names, is_used) ||
          std::ranges::count(used, &part) != 0)
        continue;
      used.push_back(&part);
      pruning::Words locals;
      for (std::size_t at = 1; at < part.tokens.size(); ++at) {
        const Token& token = part.tokens[at];
        if (!token.is_name()) continue;
        if (part.is_function && is_any_of(part.tokens[at - 1].text, {"int", "unsigned", "size_t", "long"}))
          locals.insert(token.text);
        if (!locals.contains(token.text)) tree.macros.add_expansion(token.text, globals);
        if ((token != "for" && token != "while") || at + 1 == part.tokens.size()) continue;
        has_loop = true;
        const TokenSpan head = inside(part.tokens, at + 1);
        // One that strides shares its iterations among the threads.
        const std::vector<TokenSpan> clauses = split_at(head, ";");
        if (clauses.size() == 3 && std::ranges::count(clauses[2], std::string_view("="), &Token::text) != 0)
          continue;
        for (const Token& word : head) tree.macros.add_expansion(word.text, loop_bounds);
      }
    }
  }
}

bool buffers_fit(const Proposal& proposal) { return proposal.elements() <= most_elements; }

double affordable_threads(const Proposal& proposal, const KernelText& kernel,
                          const std::vector<Constant>& constants) {
  if (!kernel.has_loop) return most_threads;
  const double threads = std::max(proposal.threads(), 1.0);
  double iterations = std::max(8.0, proposal.longest() / threads);
  const auto consider = [&](std::string_view name, double size) {
    // A size far below the number of threads is the side of a matrix, along which a loop is likely to run.
    if (kernel.loop_bounds.contains(name) || size * 8 <= threads) iterations = std::max(iterations, size);
  };
  for (const auto& [name, count] : proposal.counts) consider(name, count);
  for (const Constant& constant : constants) {
    if (constant.is_global && kernel.loop_bounds.contains(constant.name) &&
        kernel.globals.contains(constant.name))
      consider(constant.name, static_cast<double>(constant.value));
  }
  // A thread that computes several results loops over them too.
  if (proposal.counts.size() > 1) iterations *= std::clamp(proposal.longest() / threads, 1.0, iterations);
  return std::min(most_threads, most_loop_iterations / iterations);
}

std::optional<Scaled> scaled_down(
    const Proposal& original, const KernelText& kernel, const std::vector<Constant>& constants,
    const std::function<std::optional<Proposal>(const Replacements&)>& propose) {
  const std::vector<Constant> sizes = sizes_among(constants, original, kernel, propose);
  if (sizes.empty()) return std::nullopt;
  const Extents block = original.block.value_or(Extents{1, 1, 1});
  // Each size keeps its remainder by a multiple of the block's sides, so what divided evenly still does.
  std::int64_t unit = smallest_size;
  for (const double side : block) unit = std::lcm(unit, static_cast<std::int64_t>(std::min(side, 1024.0)));
  std::optional<Scaled> one_tile;
  for (; unit <= largest_size; unit *= 2) {
    Replacements replacements;
    std::vector<std::string> originals;
    for (const Constant& size : sizes) {
      if (size.value < 2 * unit) continue;
      replacements[size.place] = std::to_string(unit + (size.value % unit));
      add_once(originals, fmt::format("{} = {}", size.name, size.value));
    }
    const std::optional<Proposal> smaller = replacements.empty() ? std::nullopt : propose(replacements);
    if (!smaller || !smaller->knows_sizes || smaller->block != original.block ||
        smaller->lengths.size() != original.lengths.size())
      continue;
    // Each thread that had an element of its own keeps one.
    const double share = std::min(original.longest() / original.threads(), 1.0);
    if (smaller->longest() < share * smaller->threads() / 4) continue;
    const bool fits =
        buffers_fit(*smaller) && smaller->threads() <= affordable_threads(*smaller, kernel, constants);
    if (keeps_its_axes(*smaller, original)) return fits ? Scaled{*smaller, originals} : one_tile;
    one_tile = fits ? std::optional(Scaled{*smaller, originals}) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace warpwalk::suggestion
