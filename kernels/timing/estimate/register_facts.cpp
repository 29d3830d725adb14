#include "kernels/timing/estimate/register_facts.hpp"

#include <algorithm>
#include <ranges>

namespace warpwalk::estimate {
namespace {

template <typename Visit>
void for_each_register_read(const lower::Instruction& instruction, Visit visit) {
  // A latch's inputs are only for the step limit.
  if (instruction.action == lower::Action::loop) return;
  for (const lower::Value& input : instruction.inputs) {
    if (!input.is_constant()) visit(input.reg);
  }
  if (!instruction.address.is_constant()) visit(instruction.address.reg);
}

}  // namespace

RegisterFacts::RegisterFacts(const cpu::Simplified& code)
    : only_user(code.instructions.size(), no_index), sources_(code.register_count) {
  follow_sources(code);
  follow_uses(code);
  find_users(code);
  count_registers(code);
}

void RegisterFacts::follow_sources(const cpu::Simplified& code) {
  for (const lower::Instruction& preset : code.presets) {
    if (preset.name.starts_with("%tid") || preset.name.starts_with("%lane"))
      sources_[preset.results[0].reg] = by_lane;
  }
  for (bool grew = true; std::exchange(grew, false);) {
    for (const lower::Instruction& instruction : code.instructions) {
      const lower::Action action = instruction.action;
      unsigned sources = action == lower::Action::load ? loaded : 0;
      if (action == lower::Action::atomic) sources = loaded | by_lane;
      for_each_register_read(instruction, [&](std::uint32_t reg) { sources |= sources_[reg]; });
      for (const lower::Value& result : instruction.results) {
        grew = grew || (sources & ~unsigned{sources_[result.reg]}) != 0;
        sources_[result.reg] |= static_cast<std::uint8_t>(sources);
      }
      depends_on_data = depends_on_data || is_loaded(instruction.address.reg) ||
                        (action == lower::Action::branch && is_loaded(instruction.inputs[0].reg));
    }
  }
}

void RegisterFacts::follow_uses(const cpu::Simplified& code) {
  for (bool grew = true; std::exchange(grew, false);) {
    for (const lower::Instruction& instruction : std::views::reverse(code.instructions)) {
      if (instruction.action == lower::Action::compute && !has(instruction.results[0].reg, used_whole))
        continue;
      for_each_register_read(instruction, [&](std::uint32_t reg) {
        if (has(reg, used_whole) || (reg == instruction.address.reg && instruction.has("shared"))) return;
        sources_[reg] |= used_whole;
        grew = true;
      });
    }
  }
}

void RegisterFacts::find_users(const cpu::Simplified& code) {
  std::vector<std::uint32_t> users(code.register_count, no_index);
  std::vector<std::uint32_t> uses(code.register_count);
  for (std::uint32_t at = 0; at < code.instructions.size(); ++at) {
    const lower::Instruction& instruction = code.instructions[at];
    for_each_register_read(instruction, [&](std::uint32_t reg) {
      users[reg] = at;
      ++uses[reg];
    });
  }
  for (std::uint32_t at = 0; at < code.instructions.size(); ++at) {
    const std::vector<lower::Value>& results = code.instructions[at].results;
    if (results.size() == 1 && uses[results[0].reg] == 1 && users[results[0].reg] > at)
      only_user[at] = users[results[0].reg];
  }
}

// The most words that are live at once, and some for the loads that ptxas moves ahead.
void RegisterFacts::count_registers(const cpu::Simplified& code) {
  struct Life {
    std::uint32_t first = no_index;
    std::uint32_t last = 0;
    int words = 0;
  };
  std::vector<Life> lives(code.register_count);
  for (std::uint32_t at = 0; at < code.instructions.size(); ++at) {
    const lower::Instruction& instruction = code.instructions[at];
    for_each_register_read(instruction, [&](std::uint32_t reg) { lives[reg].last = at; });
    for (const lower::Value& result : instruction.results) {
      Life& life = lives[result.reg];
      life.first = std::min(life.first, at);
      life.words =
          result.type == lower::Type::pred ? 0 : std::max<int>(static_cast<int>(size_of(result.type)) / 4, 1);
    }
    if (instruction.action != lower::Action::loop) continue;
    for (Life& life : lives) {
      if (life.first < instruction.index && life.last >= instruction.index) life.last = at;
    }
  }
  std::vector<int> changes(code.instructions.size());
  for (const Life& life : lives) {
    if (life.first >= life.last) continue;
    changes[life.first] += life.words;
    changes[life.last] -= life.words;
  }
  int live = 0;
  int most = 0;
  for (const int change : changes) most = std::max(most, live += change);
  likely_registers = static_cast<std::uint32_t>(std::min(most + 6, 255));
}

}  // namespace warpwalk::estimate
