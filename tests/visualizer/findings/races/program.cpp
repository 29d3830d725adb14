#include "tests/visualizer/findings/races/program.hpp"

#include <algorithm>
#include <format>

#include "kernels/base/error.hpp"
#include "tests/support/run_source.hpp"

namespace warpwalk::tests {
namespace {

constexpr std::uint32_t script_words = 4096;

std::string kernel_around(const std::string& body) {
  // The functions are those by which the lowering knows OpenCL's flags.
  return std::format(R"(extern "C" __device__ void __opencl_local_barrier() {{ __syncthreads(); }}
extern "C" __device__ void __opencl_global_barrier() {{ __syncthreads(); }}
extern "C" __device__ void __opencl_bare_barrier() {{ __syncthreads(); }}
extern "C" __device__ void __opencl_local_fence() {{ asm volatile("membar.cta;"); }}
extern "C" __device__ void __opencl_global_fence() {{ asm volatile("membar.gl;"); }}
__global__ void k(char* global, const unsigned* script) {{
  __shared__ __align__(16) char shared[{}];
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
{}}}
)",
                     memory_size, body);
}

}  // namespace

std::string source_of(const Program& program) {
  std::string body;
  for (const Move& move : program.moves) {
    std::string chosen = "false";
    for (const std::uint32_t thread : move.threads) chosen += std::format(" | (id == {})", thread);
    body += std::format("  if ({}) {{ char* p = {} + {}; unsigned v = {}; {} }}\n", chosen,
                        move.offset < memory_size ? "global" : "shared", move.offset % memory_size,
                        move.value, move.statement);
  }
  return kernel_around(body);
}

run::Plan compiled_plan(const Program& program) {
  return plan_source(source_of(program),
                     {{program.blocks}, {program.width}, {unwritten(memory_size), zeros(1)}});
}

ScriptKernel::ScriptKernel(std::vector<std::string> statements) : statements_(std::move(statements)) {
  std::string cases;
  for (std::size_t k = 0; k < statements_.size(); ++k) {
    cases += std::format("      case {}: {{ {} }} break;\n", k, statements_[k]);
  }
  const std::string body = std::format(R"(  for (unsigned at = script[id];; at += 2) {{
    unsigned code = script[at], offset = code >> 8, v = script[at + 1];
    char* p = (offset < {0} ? global : shared) + offset % {0};
    switch (code & 255) {{
{1}      default: return;
    }}
  }}
)",
                                       memory_size, cases);
  plan_ = plan_source(kernel_around(body), {{1}, {1}, {unwritten(memory_size), zeros(script_words)}});
}

run::Plan ScriptKernel::plan(const Program& program) const {
  std::vector<std::uint32_t> script(program.blocks * program.width);
  for (std::uint32_t thread = 0; thread < program.blocks * program.width; ++thread) {
    script[thread] = static_cast<std::uint32_t>(script.size());
    for (const Move& move : program.moves) {
      if (std::ranges::count(move.threads, thread) == 0) continue;
      const auto code =
          static_cast<std::uint32_t>(std::ranges::find(statements_, move.statement) - statements_.begin());
      require(code < statements_.size(), "the script kernel lacks a statement");
      script.insert(script.end(), {(move.offset << 8) | code, move.value});
    }
    script.insert(script.end(), {255, 0});
  }
  require(script.size() <= script_words, "the script is too long");
  run::Plan plan = plan_;
  plan.launches[0].config.grid = {program.blocks};
  plan.launches[0].config.block = {program.width};
  for (std::size_t k = 0; k < script.size(); ++k)
    write_bits(plan.buffers[1].initial.bytes, 4 * k, 4, script[k]);
  return plan;
}

}  // namespace warpwalk::tests
