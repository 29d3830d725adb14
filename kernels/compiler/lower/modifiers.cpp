#include "kernels/compiler/lower/modifiers.hpp"

#include <array>
#include <utility>

namespace warpwalk::lower {
namespace {

constexpr auto operations = std::to_array<std::pair<std::string_view, Operation>>({
    {"add", Operation::add},
    {"popc", Operation::add},
    {"min", Operation::minimum},
    {"max", Operation::maximum},
    {"inc", Operation::increment},
    {"dec", Operation::decrement},
    {"and", Operation::bit_and},
    {"or", Operation::bit_or},
    {"xor", Operation::bit_xor},
    {"exch", Operation::exchange},
    {"cas", Operation::compare_exchange},
});

}  // namespace

Scope scope_of(const Instruction& instruction) {
  if (instruction.has("cta")) return Scope::block;
  return instruction.has("sys") ? Scope::system : Scope::device;
}

std::string operation_word(const Instruction& instruction) {
  for (const auto& [word, operation] : operations) {
    if (instruction.has(word)) return std::string(word);
  }
  return "";
}

Operation operation_named(std::string_view word) {
  for (const auto& [known, operation] : operations) {
    if (known == word) return operation;
  }
  return Operation::other;
}

ShuffleMode shuffle_mode(const Instruction& shuffle) {
  if (shuffle.has("up")) return ShuffleMode::up;
  if (shuffle.has("down")) return ShuffleMode::down;
  return shuffle.has("bfly") ? ShuffleMode::butterfly : ShuffleMode::index;
}

AccessKind access_kind(const Instruction& access) {
  if (access.action == Action::load) return AccessKind::load;
  return access.action == Action::store ? AccessKind::store : AccessKind::atomic;
}

Arithmetic arithmetic_of(const Instruction& instruction) {
  if (instruction.operation == Operation::add) return Arithmetic::add;
  return instruction.operation == Operation::subtract ? Arithmetic::subtract : Arithmetic::multiply;
}

}  // namespace warpwalk::lower
