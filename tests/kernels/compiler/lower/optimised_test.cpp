// The lowering of an optimised build: its lines, the order of its blocks, and what ptxas would merge.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/compiler/source/compile.hpp"
#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/run/launching.hpp"
#include "tests/support/values.hpp"

namespace warpwalk::tests {
namespace {

std::map<std::string, lower::Program> optimised_programs(const compiler::Compiled& compiled) {
  const ptx::Module module = ptx::parse(compiled.ptx);
  std::map<std::string, lower::Program> programs;
  for (const auto& [name, function] : module.functions)
    programs[name] = lower::lower_optimised({module, {compiled.file_numbers}, {"k.cu"}}, function);
  return programs;
}

compiler::Compiled compile_optimised(const std::string& source) {
  return source::compile(
      {.source = {"k.cu", source}, .build = compiler::Build::optimised, .architecture = 90});
}

// Each has the bytes of each shared load, then of each store, that nvdisasm shows for CUDA 13.0 and sm_90.
TEST(OptimisedLowering, MergesSharedAccessesAsPtxasDoes) {
  const std::string floats = "__shared__ float s[1024];";
  const std::string four = "r = s[4 * t] + s[4 * t + 1] + s[4 * t + 2] + s[4 * t + 3];";
  const std::vector<std::array<std::string, 3>> kernels{
      {floats, four, "16 / 4"},
      {floats, "for (int k = 0; k < 8; ++k) r += s[t * 16 + k];", "16 16 / 4"},
      {floats, "for (int k = 0; k < 4; ++k) r += s[t * 17 + k];", "4 4 4 4 / 4"},
      {floats, "for (int k = 0; k < 4; ++k) r += s[t * 18 + k];", "8 8 / 4"},
      {floats, "for (int k = 0; k < 4; ++k) r += s[t * n + k];", "4 4 4 4 / 4"},
      {floats, "r = s[4 * t] + s[4 * t + 1] + s[4 * t + 2];", "16 / 4"},
      {floats, "r = s[4 * t] + s[4 * t + 2];", "4 4 / 4"},
      {floats, "for (int k = 1; k < 5; ++k) r += s[4 * t + k];", "16 4 / 4"},
      {floats, "_Pragma(\"unroll 1\") for (int k = 0; k < n; ++k) r += s[8 * k] * s[8 * k + 1];", "8 / 4"},
      {floats, "for (int k = 0; k < 4; ++k) s[4 * t + k] = n * k; __syncthreads(); r = s[t];", "4 / 4 16"},
      {floats, "for (int k = 0; k < 3; ++k) s[4 * t + k] = n * k; __syncthreads(); r = s[t];", "4 / 4 8 4"},
      {floats, "r = s[2 * t]; s[n] = 0; r += s[2 * t + 1];", "4 4 / 4 4"},
      {floats, "r = s[2 * t]; x[n] = 0; r += s[2 * t + 1];", "8 / 4"},
      {"extern __shared__ float s[];", four, "16 / 4"},
      {"__shared__ double s[1024];", four, "16 16 / 8"},
      {"__shared__ short s[1024];", four, "2 2 2 2 / 2"},
      {"volatile " + floats, four, "4 4 4 4 / 4"},
      {"__shared__ float lone;" + floats, "lone = n; __syncthreads(); " + four + "r += lone;",
       "4 4 4 4 4 / 4 4"}};
  std::string source;
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    source += fmt::format(R"(extern "C" __global__ void k{}(float* x, int n) {{
  {} int t = threadIdx.x; float r = 0; s[threadIdx.y] = x[t]; __syncthreads();
  {} x[t] = r;
}}
)",
                          k, kernels[k][0], kernels[k][1]);
  }
  const auto programs = optimised_programs(compile_optimised(source));
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    std::string loads;
    std::string stores;
    for (const lower::Instruction& each : programs.at(fmt::format("k{}", k)).instructions) {
      if (each.has("shared") && each.action == lower::Action::load)
        loads += fmt::format("{} ", each.access_size());
      if (each.has("shared") && each.action == lower::Action::store)
        stores += fmt::format(" {}", each.access_size());
    }
    EXPECT_EQ(fmt::format("{}/{}", loads, stores), kernels[k][2]) << kernels[k][0] << kernels[k][1];
  }
}

TEST(OptimisedLowering, GivesTheInnermostLineOfTheUsersAndAddsNoGuard) {
  const lower::Program program =
      optimised_programs(compile_optimised(R"(__device__ void count(int* x, int by) {
  atomicAdd(x, by);
}
extern "C" __global__ void k(const int* __restrict__ in, int* x, int n) {
  int v = in[threadIdx.x + 3];
  count(x, v * v / n);
})"))
          .at("k");
  const auto& code = program.instructions;
  const auto atomic = std::ranges::find(code, lower::Action::atomic, &lower::Instruction::action);
  const auto load = std::ranges::find(code, lower::Action::load, &lower::Instruction::action);
  ASSERT_TRUE(atomic != code.end() && load != code.end());
  EXPECT_EQ(atomic->origin.place.line, 2U);
  EXPECT_EQ(load->origin.place.line, 5U);
  EXPECT_TRUE(load->has("nc") && load->has("global"));
  EXPECT_FALSE(program.has(lower::Action::check) || program.has(lower::Action::set));
  EXPECT_TRUE(std::ranges::none_of(code, &lower::Instruction::may_overflow));
}

TEST(OptimisedLowering, FollowsInlinedLibraryCodeToTheUsersCall) {
  const lower::Program program = optimised_programs({.ptx = R"(.entry k() {
  .reg .b32 %r;
  .loc 1 9 1
  .loc 1 4 2, function_name $a, inlined_at 1 9 1
  .loc 2 70 3, function_name $b, inlined_at 1 4 2
  .loc 2 80 4, function_name $c + 8, inlined_at 2 70 3
  not.b32 %r, %r;
  .loc 1 0 0
  not.b32 %r, %r;
  .loc 1 10 1
  ret;
})",
                                                     .file_numbers = {1}})
                                     .at("k");
  EXPECT_EQ(program.instructions.at(0).origin.place.line, 4U);
  EXPECT_TRUE(program.instructions.at(0).origin.in_library);
  EXPECT_EQ(program.instructions.at(1).origin.place.line, 10U);
}

struct BlockOrderRun {
  Numbers results;
  std::ptrdiff_t loops = 0;
};

// Four threads run `body`, with their index in %t. Each stores %r.
BlockOrderRun run_blocks_in_order(const std::string& body) {
  const lower::Program program = optimised_programs({.ptx = R"(.entry k(.param .u64 out) {
  .reg .pred %p; .reg .b32 %t, %r, %i; .reg .b64 %a, %b;
  ld.param.u64 %a, [out]; mov.u32 %t, %tid.x; mul.wide.u32 %b, %t, 4; add.u64 %a, %a, %b; mov.u32 %r, 0;
)" + body + "}"})
                                     .at("k");
  const auto cpu = cpu::open_cpu_device();
  cpu->allocate(Space::global, {Bytes(16)});
  const LaunchConfig config{{}, {4}, 0, {{"out", 0, 0, Scalar::pointer, address_in(first_device_region)}}};
  EXPECT_THAT(cpu->launch(program, config, {.step_limit = 1000}).faults, testing::IsEmpty());
  return {numbers_in(cpu->read(0).bytes, layout_of(Scalar::u32)),
          std::ranges::count(program.instructions, lower::Action::loop, &lower::Instruction::action)};
}

TEST(OptimisedLowering, RejoinsLanesAtABlockThatComesBeforeOneOfItsSources) {
  const BlockOrderRun run = run_blocks_in_order(R"(setp.lt.u32 %p, %t, 2; @%p bra rare;
join: activemask.b32 %i; add.u32 %r, %r, %i; st.global.u32 [%a], %r; ret;
rare: mov.u32 %r, 100; bra join;)");
  EXPECT_EQ(run.results, (Numbers{115, 115, 15, 15}));
  EXPECT_EQ(run.loops, 0);
}

TEST(OptimisedLowering, KeepsALoopTogetherWhenItsBlocksLieAfterItsExit) {
  const BlockOrderRun run = run_blocks_in_order(R"(bra test;
done: activemask.b32 %i; mad.lo.u32 %r, %r, 100, %i; st.global.u32 [%a], %r; ret;
body: add.u32 %r, %r, 1;
test: setp.ge.u32 %p, %r, %t; @%p bra done; bra body;)");
  EXPECT_EQ(run.results, (Numbers{15, 115, 215, 315}));
  EXPECT_EQ(run.loops, 1);
}

TEST(OptimisedLowering, TakesALoopWithTwoWaysIn) {
  const BlockOrderRun run = run_blocks_in_order(R"(setp.lt.u32 %p, %t, 2; @%p bra second;
first: add.u32 %r, %r, 10;
second: add.u32 %r, %r, 1; setp.lt.u32 %p, %r, 20; @%p bra first;
activemask.b32 %i; mad.lo.u32 %r, %r, 100, %i; st.global.u32 [%a], %r; ret;)");
  EXPECT_EQ(run.results, (Numbers{2315, 2315, 2215, 2215}));
  EXPECT_EQ(run.loops, 1);
}

}  // namespace
}  // namespace warpwalk::tests
