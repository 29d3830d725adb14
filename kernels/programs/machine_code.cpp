#include "kernels/programs/machine_code.hpp"

#include <algorithm>
#include <ranges>

#include "kernels/base/words.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/programs/toolchain.hpp"

namespace warpwalk::programs {

MachineCode::MachineCode(const std::filesystem::path& executable) {
  ToolResult result = run_tool(
      {find_toolchain().objdump.string(), "-d", "-Mintel", "--no-show-raw-insn", executable.string()},
      executable.parent_path());
  if (result.succeeded) listing_ = std::move(result.output);
  for (std::string_view rest = listing_; !rest.empty();) {
    std::string_view line = words::trim(compiler::take_line(rest));
    const auto address = static_cast<std::uint64_t>(compiler::take_number(line, 16));
    if (line.starts_with(":\t")) lines_.push_back({address, line.substr(2)});
  }
}

MachineInstruction MachineCode::operator[](std::size_t index) const {
  if (index >= size()) return {};
  std::string_view text = lines_[index].text;
  MachineInstruction instruction{text.substr(0, text.find(' '))};
  text.remove_prefix(instruction.name.size());
  if (const std::size_t open = text.find('<'); open != std::string_view::npos)
    instruction.symbol = text.substr(open + 1, text.size() - open - 2);
  for (const auto operand : std::views::split(words::trim(text.substr(0, text.find_first_of("#<"))), ','))
    instruction.operands.emplace_back(operand.begin(), operand.end());
  return instruction;
}

std::size_t MachineCode::index_of(std::uint64_t address) const {
  const auto found = std::ranges::lower_bound(lines_, address, {}, &Line::address);
  return found != lines_.end() && found->address == address ? static_cast<std::size_t>(found - lines_.begin())
                                                            : size();
}

std::size_t MachineCode::target_of(const MachineInstruction& jump) const {
  if (jump.operands.size() != 1) return size();
  std::string_view operand = jump.operands[0];
  const auto address = static_cast<std::uint64_t>(compiler::take_number(operand, 16));
  return operand.empty() ? index_of(address) : size();
}

}  // namespace warpwalk::programs
