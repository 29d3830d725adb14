#include "kernels/programs/launch_arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpwalk::programs {
namespace {

std::string unused_name(ProgramMemory& memory, const std::string& wanted) {
  std::string name = wanted;
  int copies = 1;
  for (std::uint32_t array = 0; array < memory.count(); ++array) {
    const std::string& taken = memory[array].array.name;
    if (taken == wanted || taken.starts_with(wanted + "#")) name = fmt::format("{}#{}", wanted, ++copies);
  }
  return name;
}

// A library's name for an array serves until a kernel of the user's has one.
void name_array(ProgramMemory& memory, std::uint32_t number, const ptx::ParameterPart& part, bool is_users) {
  Allocation& allocation = memory[number];
  Array& array = allocation.array;
  if (allocation.has_users_name || allocation.origin == Origin::variable) return;
  if (!is_users && (!array.name.empty() || part.name.find('.') != std::string::npos)) return;
  allocation.has_users_name = is_users;
  array.name.clear();
  array.name = unused_name(memory, part.name);
  if (part.pointee.size != 0 && !part.pointee.fields.empty()) array.element = part.pointee;
  array.extents = {array.length()};
  if (allocation.pitch != 0 && allocation.pitch % array.element.size == 0)
    array.extents = {array.size / allocation.pitch, allocation.pitch / array.element.size};
}

// A pointer to pinned memory may be the host's own address for it.
void translate_pointer(ProgramMemory& memory, const ptx::ParameterPart& part, bool is_users,
                       Bytes& parameter) {
  const MemoryRange range = memory.resolve(read_bits(parameter, part.offset, sizeof(Address)), 0);
  if (range.array == no_index) return;
  write_bits(parameter, part.offset, sizeof(Address), device_address(range));
  name_array(memory, range.array, part, is_users);
}

}  // namespace

LaunchArguments read_arguments(RuntimeState& runtime, const RegisteredKernel& registered,
                               std::uint64_t table) {
  const ptx::KernelSignature& kernel = *registered.signature;
  expect(table != 0 || kernel.parameters.empty(), "it is given no arguments");
  LaunchArguments arguments;
  const Bytes places = runtime.program.read(table, kernel.parameters.size() * sizeof(Address));
  for (std::uint32_t k = 0; k < kernel.parameters.size(); ++k) {
    const ptx::Parameter& parameter = kernel.parameters[k];
    Bytes value =
        runtime.program.read(read_bits(places, k * sizeof(Address), sizeof(Address)), parameter.size);
    for (const ptx::ParameterPart& part : parameter.parts) {
      if (part.offset + size_of(part.scalar) > value.size()) continue;
      if (part.scalar == Scalar::pointer) translate_pointer(runtime.memory, part, registered.is_users, value);
      arguments.named.push_back(
          {part.name, k, part.offset, part.scalar, read_bits(value, part.offset, size_of(part.scalar))});
      if (const auto at = part.length_offset)
        arguments.named.push_back({part.name + ".size()", k, *at, Scalar::u64, read_bits(value, *at, 8)});
    }
    for (std::uint32_t at = 0; at < value.size(); ++at) {
      arguments.bytes.push_back({"", k, at, Scalar::u8, value[at]});
      if (at % sizeof(Address) != 0 || at + sizeof(Address) > value.size()) continue;
      // By its bits, since a pointer may hide in an integer, or lie just before its array.
      const std::uint32_t array = region_of(read_bits(value, at, sizeof(Address))) - first_device_region;
      if (array < runtime.memory.count() && std::ranges::count(arguments.arrays, array) == 0)
        arguments.arrays.push_back(array);
    }
  }
  return arguments;
}

}  // namespace warpwalk::programs
