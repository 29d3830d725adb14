#include "kernels/device/launch_setup.hpp"

#include <map>

#include "kernels/ptx/module.hpp"

namespace warpwalk {

static_assert(static_cast<int>(lower::RegionSpace::local) == static_cast<int>(Space::local));
static_assert(static_cast<int>(lower::Verdict::misaligned) == static_cast<int>(FaultKind::misaligned));

std::vector<Array> launch_arrays(const lower::Program& program, const LaunchConfig& config) {
  std::vector<Array> arrays;
  for (const lower::PlacedArray& placed : program.arrays) {
    Array& array = arrays.emplace_back(placed.array);
    if (!placed.dynamic) continue;
    array.size = config.shared_bytes;
    array.extents = {array.length()};
  }
  return arrays;
}

std::vector<lower::Region> own_regions(const lower::Program& program, const LaunchConfig& config) {
  std::vector<lower::Region> regions;
  regions.reserve(program.arrays.size());
  for (const lower::PlacedArray& placed : program.arrays) {
    regions.push_back({.size = placed.dynamic ? config.shared_bytes : placed.array.size,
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

std::vector<std::uint32_t> meeting_kinds(const lower::Program& program) {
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

}  // namespace warpwalk
