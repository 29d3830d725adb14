#include <fmt/format.h>

#include <cfenv>
#include <map>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/cpu/op.hpp"
#include "kernels/device/launch_setup.hpp"
#include "kernels/lower/modifiers.hpp"
#include "kernels/ptx/module.hpp"

namespace warpwalk::cpu {
namespace {

using lower::Action;
using lower::Instruction;

void run_with_rounding(const Op& op, Row* registers, LaneMask lanes) {
  std::fesetround(op.settings.rounding);
  op.inner(op, registers, lanes);
  std::fesetround(FE_TONEAREST);
}

Settings settings_of(const Instruction& instruction) {
  Settings settings{.type = instruction.type,
                    .source_type = instruction.source_type,
                    .flush = instruction.has("ftz"),
                    .saturate = instruction.has("sat"),
                    .rectify = instruction.has("relu"),
                    .rounding = FE_TONEAREST};
  for (const auto& [word, mode] : {std::pair{"rn", FE_TONEAREST}, std::pair{"rz", FE_TOWARDZERO},
                                   std::pair{"rm", FE_DOWNWARD}, std::pair{"rp", FE_UPWARD}}) {
    const bool to_integer = instruction.has(std::string(word) + 'i');
    settings.to_integer = settings.to_integer || to_integer;
    if (to_integer || instruction.has(word)) settings.rounding = mode;
  }
  return settings;
}

Handler handler_of(const Instruction& instruction, Settings& settings) {
  if (instruction.name == "cvt") return conversion_handler(instruction);
  if (instruction.operation == Operation::compare || instruction.name == "slct") {
    return comparison_handler(instruction, settings);
  }
  if (const Handler handler = bit_handler(instruction)) return handler;
  return ptx::is_floating(instruction.type) ? floating_handler(instruction) : integer_handler(instruction);
}

class Decoder {
 public:
  Decoder(const lower::Program& program, Decoded& decoded) : program_(program), decoded_(decoded) {}

  void run(bool takes_shortcuts) {
    const std::vector<std::uint32_t> kinds = meeting_kinds(program_);
    const Simplified& code = decoded_.code;
    for (std::size_t k = 0; k < code.sites.size(); ++k) {
      Op& op = decoded_.ops.emplace_back(decode(code.instructions[k]));
      op.site = code.sites[k];
      op.meeting_kind = kinds[op.site];
      if (takes_shortcuts && op.action == Action::compute)
        op.shortcut = shortcut_for(*op.source, op.settings);
    }
  }

 private:
  std::uint32_t row_of(const lower::Value& value) {
    if (!value.is_constant()) return value.reg;
    const auto next = static_cast<std::uint32_t>(decoded_.code.register_count + decoded_.constants.size());
    const auto [row, is_new] = constant_rows_.try_emplace(value.bits, next);
    if (is_new) decoded_.constants.push_back(value.bits);
    return row->second;
  }

  Op decode(const Instruction& instruction) {
    const bool is_predicate = instruction.type == lower::Type::pred || instruction.name == "vote";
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
    for (std::size_t k = 0; k < instruction.results.size(); ++k)
      op.results.at(k) = instruction.results[k].reg;
    for (std::size_t k = 0; k < instruction.inputs.size(); ++k)
      op.inputs.at(k) = row_of(instruction.inputs[k]);
    op.address = row_of(instruction.address);
    if (instruction.action == Action::shuffle) op.shuffle_mode = shuffle_mode(instruction);
    if (instruction.action != Action::compute) return op;

    op.settings = settings_of(instruction);
    op.run = handler_of(instruction, op.settings);
    if (op.run == nullptr) {
      const Place place = instruction.origin.place;
      throw InputError(
          program_.file_names.at(place.file), static_cast<int>(place.line),
          fmt::format("the CPU device lacks the PTX instruction {}; use a GPU, or write it another way",
                      ptx::mnemonic_of(instruction.name, instruction.modifiers)));
    }
    if (op.settings.rounding != FE_TONEAREST) op.inner = std::exchange(op.run, run_with_rounding);
    return op;
  }

  const lower::Program& program_;
  Decoded& decoded_;
  std::map<Bits, std::uint32_t> constant_rows_;
};

}  // namespace

Decoded::Decoded(const lower::Program& program, bool takes_shortcuts) : code(simplify(program)) {
  Decoder(program, *this).run(takes_shortcuts);
}

}  // namespace warpwalk::cpu
