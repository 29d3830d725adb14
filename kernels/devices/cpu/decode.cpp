#include <map>

#include "kernels/base/error.hpp"
#include "kernels/compiler/lower/modifiers.hpp"
#include "kernels/compiler/ptx/module.hpp"
#include "kernels/devices/cpu/op.hpp"
#include "kernels/devices/launch_setup.hpp"
#include "messages/devices.hpp"

namespace warpwalk::cpu {
namespace {

Settings settings_of(const Instruction& instruction) {
  return {.type = instruction.type,
          .source_type = instruction.source_type,
          .flush = instruction.has("ftz"),
          .saturate = instruction.has("sat"),
          .rectify = instruction.has("relu"),
          .to_integer = instruction.has("rni") || instruction.has("rzi") || instruction.has("rmi") ||
                        instruction.has("rpi"),
          .rounding = devices::rounding_of(instruction)};
}

Handler handler_of(const Instruction& instruction, Settings& settings) {
  if (instruction.name == "cvt") return conversion_handler(instruction);
  if (instruction.name == "libm") return maths_handler(instruction);
  if (instruction.operation == Operation::compare || instruction.name == "slct") {
    return comparison_handler(instruction, settings);
  }
  if (const Handler handler = bit_handler(instruction)) return handler;
  return ptx::is_floating(instruction.type) ? floating_handler(instruction) : integer_handler(instruction);
}

template <typename RowOf>
Op decode(const Instruction& instruction, const lower::Program& program, RowOf row_of) {
  const bool is_predicate = instruction.type == Type::pred || instruction.name == "vote";
  Op op{.action = instruction.action,
        .type_size = static_cast<std::uint8_t>(size_of(instruction.type)),
        .parts = static_cast<std::uint8_t>(instruction.parts()),
        .is_ordered = instruction.ordering != Ordering::plain,
        .is_direct = instruction.direct,
        .target = instruction.index,
        .offset = instruction.offset,
        .kept = is_predicate ? 1 : truncate(~Bits{0}, size_of(instruction.type)),
        .settings = {.type = instruction.type},
        .source = &instruction};
  for (std::size_t k = 0; k < instruction.results.size(); ++k) op.results.at(k) = instruction.results[k].reg;
  for (std::size_t k = 0; k < instruction.inputs.size() && instruction.action != Action::loop; ++k)
    op.inputs.at(k) = row_of(instruction.inputs[k]);
  op.address = row_of(instruction.address);
  if (instruction.action == Action::shuffle) op.shuffle_mode = shuffle_mode(instruction);
  if (instruction.action != Action::compute) return op;

  op.settings = settings_of(instruction);
  op.run = handler_of(instruction, op.settings);
  if (op.run == nullptr) {
    const Place place = instruction.origin.place;
    throw InputError(program.file_names.at(place.file), static_cast<int>(place.line),
                     msg::cpu_lacks_instruction(ptx::mnemonic_of(instruction.name, instruction.modifiers)));
  }
  return op;
}

}  // namespace

Decoded::Decoded(const lower::Program& program, bool takes_shortcuts) : code(simplify(program)) {
  std::map<Bits, std::uint32_t> constant_rows;
  const auto row_of = [&](const Value& value) {
    if (!value.is_constant()) return value.reg;
    const auto next = static_cast<std::uint32_t>(code.register_count + constants.size());
    const auto [row, is_new] = constant_rows.try_emplace(value.bits, next);
    if (is_new) constants.push_back(value.bits);
    return row->second;
  };
  const std::vector<std::uint32_t> kinds = devices::collective_kinds(program);
  const std::vector<bool> points = devices::convergence_points(program);
  for (std::size_t k = 0; k < code.sites.size(); ++k) {
    Op& op = ops.emplace_back(decode(code.instructions[k], program, row_of));
    op.site = code.sites[k];
    op.collective_kind = kinds[op.site];
    op.converges = points[op.site];
    if (takes_shortcuts && (op.action == Action::compute || op.action == Action::check))
      op.shortcut = shortcut_for(*op.source, op.settings);
  }
}

}  // namespace warpwalk::cpu
