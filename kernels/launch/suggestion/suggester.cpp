#include "kernels/launch/suggestion/suggester.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/launch/suggestion/scaling.hpp"
#include "messages/suggestions.hpp"

namespace warpwalk::suggestion {
namespace {

std::string_view plain_name(std::string_view name) { return name.substr(0, name.find('<')); }

// The compiler may spell an instance's arguments in another way than the host code does.
const HostLaunch* launch_of(const HostLaunches& host, const std::string& signature, const std::string& name) {
  for (const HostLaunch& launch : host.launches) {
    if (launch.kernel == signature || launch.kernel == name) return &launch;
  }
  for (const HostLaunch& launch : host.launches) {
    if (launch.kernel == plain_name(signature)) return &launch;
  }
  return nullptr;
}

// Any of a launch's blocks can run without the others. Returns whether one is affordable.
bool keep_first_blocks(Proposal& proposal, double threads) {
  if (!proposal.grid) return false;
  while (proposal.threads() > threads && count_of(*proposal.grid) > 1) {
    double& longest = *std::ranges::max_element(*proposal.grid);
    longest = std::floor(longest / 2);
  }
  return proposal.threads() <= 4 * threads;
}

spec::LaunchSpec launch_from(const Proposal& proposal, const spec::KernelOutline& outline, bool with_sizes) {
  spec::LaunchSpec launch{.arguments = proposal.settings};
  if (proposal.block) launch.block = text_of(*proposal.block);
  if (proposal.shared > 0 || (with_sizes && outline.uses_dynamic_shared))
    launch.shared = fmt::format("{:.0f}", proposal.shared.value_or(0));
  if (!with_sizes || !proposal.grid) {
    if (proposal.block && outline.uses_grid && outline.dimensions == 1) launch.grid = "2";
    return launch;
  }
  launch.grid = text_of(*proposal.grid);
  launch.arguments.insert(launch.arguments.end(), proposal.sizes.begin(), proposal.sizes.end());
  double usual = std::max(proposal.longest(), proposal.threads());
  for (const auto& [name, count] : proposal.counts) usual = std::max(usual, std::min(count, 1e6));
  for (const spec::ArgumentOutline& argument : outline.arguments) {
    if (argument.kind != spec::ArgumentKind::input && argument.kind != spec::ArgumentKind::array) continue;
    if (std::ranges::count(launch.arguments, argument.name, &spec::LaunchArgument::name) != 0) continue;
    const auto known = proposal.lengths.find(argument.name);
    launch.arguments.push_back(
        {argument.name, fmt::format("{}({:.0f})", is_result(outline, argument) ? "zeros" : "random",
                                    known == proposal.lengths.end() ? usual : known->second)});
  }
  return launch;
}

// Empty unless its only template parameter is a type.
std::string float_instance(const SourceTree::Part& kernel) {
  const TokenSpan head = kernel.tokens;
  const bool takes_a_type =
      head.size() > 4 && (head[2] == "typename" || head[2] == "class") && head[4] == ">";
  return takes_a_type ? fmt::format("{}<float>", title_of(kernel)) : "";
}

}  // namespace

std::string first_kernel(const SourceTree& tree) {
  std::vector<const SourceTree::Part*> kernels;
  for (const SourceTree::Part& part : tree.parts) {
    if (part.kind == pruning::Declaration::Kind::kernel) kernels.push_back(&part);
  }
  for (const HostLaunch& launch : read_launches(tree).launches) {
    for (const SourceTree::Part* kernel : kernels) {
      if (!kernel->names.contains(plain_name(launch.kernel))) continue;
      return kernel->is_template && !launch.kernel.ends_with('>') ? float_instance(*kernel) : launch.kernel;
    }
  }
  const auto is_template = [](const SourceTree::Part* kernel) { return kernel->is_template; };
  return !kernels.empty() && std::ranges::all_of(kernels, is_template) ? float_instance(*kernels[0]) : "";
}

Suggester::Suggester(const SourceTree& tree, const std::vector<ptx::KernelSignature>& kernels,
                     const std::vector<ptx::ModuleVariable>& variables)
    : tree_(tree), variables_(variables) {
  for (const ptx::KernelSignature& kernel : kernels) {
    for (const ptx::Parameter& parameter : kernel.parameters) {
      for (const ptx::ParameterPart& part : parameter.parts) {
        if (part.pointee.size != 0) sizes_[part.pointee.name] = part.pointee.size;
      }
    }
  }
  host_ = read_launches(tree, sizes_);
}

// A kernel's tile is mostly as large as its block, or has a few elements more for a halo or as padding.
std::string Suggester::block_for_shared_array(std::string_view kernel,
                                              const spec::KernelOutline& outline) const {
  const auto found = host_.shared_arrays.find(kernel);
  if (found == host_.shared_arrays.end() || !outline.required_block.empty() ||
      found->second.members.size() != outline.dimensions)
    return "";
  const std::optional<double> extent = found->second.members[0].number;
  if (!extent || *extent < 2 || *extent > 2048) return "";
  double side = std::bit_floor(static_cast<unsigned>(*extent));
  // It then has an element for each warp.
  if (outline.dimensions == 1 && outline.uses_warp && side < 32) side *= 32;
  Extents block{1, 1, 1};
  std::fill_n(block.begin(), outline.dimensions, side);
  return count_of(block) <= 1024 ? text_of(block) : "";
}

Suggestion Suggester::suggest(const ptx::KernelSignature& kernel, const spec::KernelOutline& outline) const {
  const HostLaunch* launch = launch_of(host_, kernel.name, outline.name);
  Proposal proposal = launch == nullptr ? Proposal{} : proposal_for(*launch, kernel, variables_);
  if (launch == nullptr || !proposal.block) {
    Suggestion guess{launch_from(proposal, outline, false), msg::launch_is_guess()};
    guess.launch.block = block_for_shared_array(plain_name(kernel.name), outline);
    if (!guess.launch.block.empty() && outline.uses_grid && outline.dimensions == 1) guess.launch.grid = "2";
    return guess;
  }
  Suggestion partial{launch_from(proposal, outline, false), msg::launch_is_partly_guess(launch->line)};
  if (!proposal.knows_sizes) return partial;

  Suggestion made{.origin = msg::launch_from_line(launch->line), .is_guess = !proposal.is_complete};
  const KernelText text(tree_, plain_name(kernel.name));
  const double affordable = affordable_threads(proposal, text, host_.constants);
  if (!buffers_fit(proposal) || proposal.threads() > affordable) {
    const auto propose = [&](const Replacements& replacements) -> std::optional<Proposal> {
      const HostLaunches other = read_launches(tree_, sizes_, replacements);
      const auto same = std::ranges::find(other.launches, launch->kernel, &HostLaunch::kernel);
      if (same == other.launches.end() || same->line != launch->line) return std::nullopt;
      return proposal_for(*same, kernel, variables_);
    };
    const Proposal original = proposal;
    if (const std::optional<Scaled> scaled = scaled_down(original, text, host_.constants, propose)) {
      proposal = scaled->proposal;
      made.origin = msg::launch_scaled_down(launch->line, scaled->originals);
    } else if (!buffers_fit(proposal) || !keep_first_blocks(proposal, affordable)) {
      return partial;
    } else if (proposal.grid != original.grid) {
      made.origin = msg::launch_cut_short(launch->line, text_of(original.grid.value_or(Extents{})));
    }
    made.is_scaled = true;
  }
  if (made.is_guess) made.origin = made.origin.then(msg::some_buffers_are_guesses());
  made.launch = launch_from(proposal, outline, true);
  return made;
}

}  // namespace warpwalk::suggestion
