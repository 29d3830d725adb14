// The code is unoptimised, so each variable has a place in its frame, and a value in a register is read once.
// Whatever is not understood loses the value, which only misses a bug.
#include "kernels/programs/loaded_values.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "kernels/compiler/text.hpp"

namespace warpwalk::programs {
namespace {

using Names = std::initializer_list<std::string_view>;

// Where the value is: registers by their numbers, and a frame's bytes by their offsets, which are negative.
using Holders = std::set<int>;

namespace registers {
// Those that carry arguments come after rax, and those that outlive a call last. `pushed` is the stack.
constexpr int rax = 0, rdi = 1, xmm0 = 7, pushed = 15, xmm8 = 16, rbx = 26;
constexpr std::string_view names =
    " rax eax ax al | rdi edi di dil | rsi esi si sil | rdx edx dx dl | rcx ecx cx cl | r8 r8d r8w r8b |"
    " r9 r9d r9w r9b | xmm0 | xmm1 | xmm2 | xmm3 | xmm4 | xmm5 | xmm6 | xmm7 | | xmm8 | xmm9 | xmm10 |"
    " xmm11 | xmm12 | xmm13 | xmm14 | xmm15 | r10 r10d r10w r10b | r11 r11d r11w r11b | rbx ebx bx bl |"
    " r12 r12d r12w r12b | r13 r13d r13w r13b | r14 r14d r14w r14b | r15 r15d r15w r15b ";
constexpr std::string_view narrow = " al bl cl dl sil dil ax bx cx dx si di ";
}  // namespace registers

bool starts_with_any(std::string_view text, Names starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

int hexadecimal_after(std::string_view text, std::string_view start) {
  text.remove_prefix(text.find(start) + start.size());
  return compiler::take_number(text, 16);
}

// The holders that an operand names. It has none if it is a constant, or memory other than a local variable.
struct MachineOperand {
  int first = 0;
  int count = 0;
  int bytes = 0;  // If it is in memory.

  explicit MachineOperand(std::string_view text) {
    if (!compiler::contains(text, "[")) {
      const std::size_t found = registers::names.find(" " + std::string(text) + " ");
      first = static_cast<int>(std::ranges::count(registers::names.substr(0, found), '|'));
      count = found != std::string_view::npos ? 1 : 0;
      return;
    }
    int size = 1;
    for (const std::string_view width : {"BYTE", "WORD", "DWORD", "QWORD", "XMMWORD"}) {
      if (text.starts_with(width)) bytes = size;
      size *= 2;
    }
    if (!compiler::contains(text, "[rbp-0x")) return;
    first = -hexadecimal_after(text, "[rbp-0x");
    count = std::min(bytes, -first);
  }

  [[nodiscard]] bool is_among(const Holders& holders) const {
    return count > 0 &&
           std::distance(holders.lower_bound(first), holders.lower_bound(first + count)) == count;
  }
  void set(Holders& holders, bool holds) const {
    for (int k = first; k < first + count; ++k) {
      if (holds) {
        holders.insert(k);
      } else {
        holders.erase(k);
      }
    }
  }
};

bool is_in_address(std::string_view operand, const Holders& holders) {
  for (std::size_t at = operand.find('['); at < operand.size();) {
    const std::size_t end = operand.find_first_of("+-*]", at + 1);
    if (MachineOperand(operand.substr(at + 1, end - at - 1)).is_among(holders)) return true;
    at = end;
  }
  return false;
}

// For an instruction that does not jump: true if it uses the value, and otherwise it moves the value on.
// `is_load` if its operand in memory is the value.
bool uses_or_moves(const MachineInstruction& instruction, bool is_load, Holders& holders) {
  const auto& [name, operands, symbol] = instruction;
  if (operands.empty()) return false;
  const bool only_writes = starts_with_any(name, {"mov", "cvt", "lea"}) || operands.size() == 3;
  bool reads = operands.size() == 1 && starts_with_any(name, {"div", "idiv", "mul", "imul"}) &&
               holders.contains(registers::rax);
  for (std::size_t k = 0; k < operands.size(); ++k) {
    if (is_in_address(operands[k], holders)) return true;
    if (k == 0 && only_writes) continue;
    const MachineOperand operand(operands[k]);
    reads = reads || operand.is_among(holders) || (is_load && operand.bytes != 0);
    if (operand.bytes == 0) operand.set(holders, false);
  }
  const bool clears = name.starts_with("xor") && operands.front() == operands.back();
  if (reads && !clears &&
      starts_with_any(name, {"add", "sub", "mul", "imul", "div", "idiv", "neg", "not", "cmp", "test", "comis",
                             "ucomis", "xor", "andp", "sqrt", "min", "max", "rol", "ror"}))
    return true;
  if (name == "or" && reads && MachineOperand(operands[0]).bytes != 0) return true;
  if (name == "push" && reads) holders.insert(registers::pushed);
  if (starts_with_any(name, {"push", "cmp", "test", "comis", "ucomis"})) return false;
  // A small struct is built in a register with masks, shifts and `or`, after which only a part is the value.
  const bool is_narrow_register =
      name == "mov" && compiler::contains(registers::narrow, " " + std::string(operands[0]) + " ");
  const bool carries = starts_with_any(name, {"mov", "cvt", "shl", "shr", "sar"}) ||
                       (name == "and" && !operands[0].starts_with('r'));
  MachineOperand(operands[0]).set(holders, reads && carries && !is_narrow_register);
  return false;
}

class ValueFollower {
 public:
  ValueFollower(const MachineCode& code, bool ended_well) : code_(code), ended_well_(ended_well) {}

  // `callers` begin with the instruction after the hook's call.
  bool is_used(std::span<const std::uint64_t> callers) {
    const std::size_t load = find_load(code_.index_of(callers[0]) - 1);
    Holders holders;
    if (load == code_.size()) return false;
    if (uses_or_moves(code_[load], true, holders)) return true;
    Fate fate = follow(load + 1, holders, 0);
    for (const std::uint64_t caller : callers.subspan(1)) {
      if (!fate.returned) break;
      const std::size_t next = code_.index_of(caller);
      fate = follow(next, takes_result(next, *fate.returned) ? Holders{*fate.returned} : Holders{}, 0);
    }
    return fate.is_used;
  }

 private:
  // In one function.
  struct Fate {
    bool is_used = false;         // On every path.
    std::optional<int> returned;  // The register, if each path either uses the value or returns it.
  };

  static constexpr int deepest_call = 16;

  // The frame's byte whose address is given to the hook that this instruction calls.
  [[nodiscard]] std::optional<int> hooked_variable(std::size_t call) const {
    int offset = 0;
    std::string_view pointer = "rdi";
    for (std::size_t index = call - 1;; --index) {
      const auto [name, operands, symbol] = code_[index];
      if (operands.size() != 2 || (operands[0] != pointer && operands[0] != "esi")) return std::nullopt;
      if (operands[0] == "esi") continue;
      if (name == "lea" && operands[1].starts_with("[rbp-0x"))
        return offset + MachineOperand(operands[1]).first;
      if (name == "add" && operands[1].starts_with("0x")) {
        offset += hexadecimal_after(operands[1], "0x");
      } else if (name == "mov") {
        pointer = operands[1];
      } else {
        return std::nullopt;
      }
    }
  }

  // Between a hook and its load, only variables that have no hooks are read.
  [[nodiscard]] std::size_t find_load(std::size_t call) const {
    const int size = hexadecimal_after(code_[call].symbol, "__tsan_read");
    const std::optional<int> variable = hooked_variable(call);
    for (std::size_t index = call + 1; index < code_.size(); ++index) {
      const auto [name, operands, symbol] = code_[index];
      if (starts_with_any(name, {"call", "j", "ret"})) break;
      for (std::size_t k = name.starts_with("mov") ? 1 : 0; k < operands.size(); ++k) {
        const MachineOperand operand(operands[k]);
        if (operand.bytes == size &&
            (variable ? operand.first == *variable
                      : operand.count == 0 && !compiler::contains(operands[k], "[rsp")))
          return index;
      }
    }
    return code_.size();
  }

  // A result that is ignored must not pass for the next call's argument.
  [[nodiscard]] bool takes_result(std::size_t index, int result) const {
    if (result != registers::xmm0) return true;
    for (; index < code_.size() && !starts_with_any(code_[index].name, {"call", "j"}); ++index) {
      if (std::ranges::count(code_[index].operands, "xmm0") != 0) return true;
    }
    return false;
  }

  [[nodiscard]] bool ends_in_failure(std::size_t call) const {
    const std::string_view function = code_[call].symbol;
    const std::vector<std::string_view> status = code_[call - 1].operands;
    return starts_with_any(function, {"abort@", "__assert_fail@", "__stack_chk_fail@"}) ||
           (function.starts_with("exit@") && status.size() == 2 && status[0] == "edi" &&
            status[1].starts_with("0x") && status[1] != "0x0");
  }

  // True if the function that is called uses the value. Otherwise `holders` become those after the call.
  bool is_used_by_call(std::size_t call, Holders& holders, int depth) {
    const MachineInstruction instruction = code_[call];
    const Holders arguments(holders.lower_bound(registers::rdi), holders.lower_bound(registers::xmm8));
    holders.erase(holders.lower_bound(registers::rax), holders.lower_bound(registers::rbx));
    if (instruction.symbol.starts_with("__tsan_")) {
      // Anything may have changed a variable whose address is taken.
      if (const std::optional<int> variable = hooked_variable(call)) {
        for (int byte = *variable; byte < 0 && holders.contains(byte); ++byte) holders.erase(byte);
      }
      return arguments.contains(registers::rdi);
    }
    if (starts_with_any(instruction.symbol,
                        {"exit@", "_exit@", "abort@", "__assert_fail@", "__cxa_throw@", "__cxa_rethrow@",
                         "_Unwind_Resume", "longjmp@", "pthread_exit@"}))
      holders.clear();
    if (arguments.empty() || depth == deepest_call) return false;
    if (compiler::contains(instruction.symbol, "@")) return true;
    const Fate fate = follow(code_.target_of(instruction),
                             {arguments.begin(), arguments.lower_bound(registers::pushed)}, depth + 1);
    if (fate.returned && takes_result(call + 1, *fate.returned)) holders.insert(*fate.returned);
    return fate.is_used;
  }

  // Every loop is taken to end.
  Fate follow(std::size_t start, const Holders& first_holders, int depth) {
    Fate fate;
    std::set<std::pair<std::size_t, Holders>> seen;
    for (std::vector paths{std::pair{start, first_holders}}; !paths.empty();) {
      auto [index, holders] = std::move(paths.back());
      paths.pop_back();
      if (holders.empty() || index >= code_.size() || --steps_left_ < 0) return {};
      if (!seen.emplace(index, holders).second) continue;
      const MachineInstruction instruction = code_[index];
      if (instruction.name == "ret") {
        fate.returned = holders.contains(registers::xmm0) ? registers::xmm0 : registers::rax;
        if (!holders.contains(*fate.returned)) return {};
      } else if (instruction.name.starts_with('j') || instruction.name == "notrack") {
        paths.emplace_back(code_.target_of(instruction), holders);
        if (instruction.name != "jmp") paths.emplace_back(index + 1, holders);
      } else if (instruction.name == "call" ? is_used_by_call(index, holders, depth)
                                            : uses_or_moves(instruction, false, holders)) {
        fate.is_used = true;
      } else if (!ended_well_ || instruction.name != "call" || !ends_in_failure(index)) {
        paths.emplace_back(index + 1, holders);
      }
    }
    fate.is_used = fate.is_used && !fate.returned;
    return fate;
  }

  const MachineCode& code_;
  bool ended_well_;
  int steps_left_ = 100'000;
};

}  // namespace

bool is_load_used(const MachineCode& code, const protocol::Callers& callers, bool ended_well) {
  for (std::size_t k = 0; k < callers.size(); ++k) {
    const std::size_t next = code.index_of(callers[k]);
    const std::string_view called = next == code.size() ? "" : code[next - 1].symbol;
    if (called == "__wrap_memcmp") return true;
    if (called.starts_with("__tsan_read"))
      return ValueFollower(code, ended_well).is_used(std::span(callers).subspan(k));
  }
  return false;
}

}  // namespace warpwalk::programs
