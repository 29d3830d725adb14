#include <fmt/format.h>

#include <cfenv>
#include <map>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/cpu/op.hpp"
#include "kernels/device/launch_setup.hpp"
#include "kernels/ptx/module.hpp"

namespace warpwalk::cpu {
namespace {

using lower::Action;
using lower::Instruction;

void run_with_rounding(const Op& op, LaneValues* registers, LaneMask lanes) {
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
  Decoder(const lower::Program& program, const LaunchConfig& config)
      : program_(program), arguments_(pack_arguments(program, config)) {}

  Decoded run() {
    const std::vector<std::uint32_t> kinds = meeting_kinds(program_);
    for (std::size_t k = 0; k < kinds.size(); ++k) {
      decoded_.ops.push_back(decode(program_.instructions[k]));
      decoded_.ops.back().meeting_kind = kinds[k];
    }
    return std::move(decoded_);
  }

 private:
  std::uint32_t row_of(const lower::Value& value) {
    if (!value.is_constant()) return value.reg;
    const auto next = static_cast<std::uint32_t>(program_.registers.size() + decoded_.constants.size());
    const auto [row, is_new] = constant_rows_.try_emplace(value.bits, next);
    if (is_new) decoded_.constants.push_back(value.bits);
    return row->second;
  }

  Op decode(const Instruction& instruction) {
    Op op{.action = instruction.action, .source = &instruction};
    for (std::size_t k = 0; k < instruction.results.size(); ++k)
      op.results.at(k) = instruction.results[k].reg;
    for (std::size_t k = 0; k < instruction.inputs.size(); ++k)
      op.inputs.at(k) = row_of(instruction.inputs[k]);
    op.address = row_of(instruction.address);
    if (instruction.action == Action::argument) {
      op.inputs[0] =
          row_of(lower::constant(read_bits(arguments_, instruction.index, size_of(instruction.type))));
      op.run = bit_handler({.name = "mov"});
    }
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
    if (instruction.may_overflow) op.inner = std::exchange(op.run, nullptr);
    return op;
  }

  const lower::Program& program_;
  Bytes arguments_;
  Decoded decoded_;
  std::map<Bits, std::uint32_t> constant_rows_;
};

}  // namespace

Decoded decode(const lower::Program& program, const LaunchConfig& config) {
  return Decoder(program, config).run();
}

}  // namespace warpwalk::cpu
