#include "kernels/devices/launch_setup.hpp"

#include <map>
#include <optional>

#include "kernels/compiler/ptx/module.hpp"

namespace warpwalk::devices {

static_assert(static_cast<int>(lower::RegionSpace::local) == static_cast<int>(Space::local));
static_assert(static_cast<int>(lower::Verdict::misaligned) == static_cast<int>(FaultKind::misaligned));
static_assert(static_cast<int>(lower::Trend::near) == static_cast<int>(LoopTrend::near));

namespace {

std::uint64_t size_in_launch(const lower::PlacedArray& placed, const LaunchConfig& config) {
  const Array& array = placed.array;
  if (placed.dynamic) return config.shared_bytes;
  if (array.space != Space::shared) return array.size;
  const auto length = std::ranges::find(config.arguments, length_argument_name(array.name), &Argument::name);
  return length == config.arguments.end() ? array.size
                                          : std::min(array.size, length->bits * array.element.size);
}

}  // namespace

std::vector<Array> launch_arrays(const lower::Program& program, const LaunchConfig& config) {
  std::vector<Array> arrays;
  for (const lower::PlacedArray& placed : program.arrays) {
    Array& array = arrays.emplace_back(placed.array);
    array.size = size_in_launch(placed, config);
    if (placed.dynamic || array.size != placed.array.size) array.extents = {array.length()};
  }
  return arrays;
}

std::vector<lower::Region> own_regions(const lower::Program& program, const LaunchConfig& config) {
  std::vector<lower::Region> regions;
  regions.reserve(program.arrays.size());
  for (const lower::PlacedArray& placed : program.arrays) {
    regions.push_back({.size = size_in_launch(placed, config),
                       .start = placed.placement,
                       .space = static_cast<lower::RegionSpace>(placed.array.space)});
  }
  return regions;
}

Bytes pack_arguments(const lower::Program& program, const LaunchConfig& config) {
  Bytes bytes(program.argument_bytes);
  for (const Argument& argument : config.arguments) {
    write_bits(bytes, program.parameter_offsets.at(argument.parameter) + argument.offset,
               size_of(argument.scalar), argument.bits);
  }
  return bytes;
}

std::vector<std::uint32_t> collective_kinds(const lower::Program& program) {
  std::map<std::string, std::uint32_t> numbers;
  std::vector<std::uint32_t> kinds(program.instructions.size());
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    const lower::Instruction& instruction = program.instructions[k];
    if (!instruction.involves_warp()) continue;
    const auto next = static_cast<std::uint32_t>(numbers.size());
    kinds[k] =
        numbers.try_emplace(ptx::mnemonic_of(instruction.name, instruction.modifiers), next).first->second;
  }
  return kinds;
}

std::vector<bool> convergence_points(const lower::Program& program) {
  std::vector<bool> points(program.instructions.size());
  std::optional<std::size_t> latest;
  for (std::size_t k = 0; k < points.size(); ++k) {
    const lower::Instruction& instruction = program.instructions[k];
    if (instruction.has("converged")) latest = k;
    points[k] = latest == k || (instruction.action == lower::Action::loop && latest >= instruction.index);
  }
  return points;
}

}  // namespace warpwalk::devices
