// A small concurrent program as a list of moves, and two ways to run it as real CUDA.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "kernels/run/plan.hpp"

namespace warpwalk::tests {

// Offsets below this are in global memory, and as many again in shared. Nothing is written at the start.
constexpr std::uint32_t memory_size = 4096;

struct Move {
  std::vector<std::uint32_t> threads;  // Numbered through the grid.
  std::string statement;               // Of CUDA, in terms of a pointer `p` and an unsigned `v`.
  std::uint32_t offset = 0;
  std::uint32_t value = 0;
};

struct Program {
  std::uint32_t blocks = 1;
  std::uint32_t width = 1;
  std::vector<Move> moves;
};

// Each move has sites of its own.
std::string source_of(const Program& program);
run::Plan compiled_plan(const Program& program);

// One kernel that runs any program of the given statements from a script, which saves compiling each.
class ScriptKernel {
 public:
  explicit ScriptKernel(std::vector<std::string> statements);

  [[nodiscard]] run::Plan plan(const Program& program) const;

 private:
  std::vector<std::string> statements_;
  run::Plan plan_;
};

}  // namespace warpwalk::tests
