// All that lies between a request and the estimator, and an estimate's stored form.
#include "kernels/launch/estimating.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "kernels/launch/input.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/results/estimate_file.hpp"
#include "kernels/timing/results/estimate_words.hpp"
#include "tests/support/requests.hpp"

namespace warpwalk::tests {
namespace {

using compiler::CodeLine;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Estimating : public testing::Test {
 protected:
  [[nodiscard]] spec::Recipe recipe(std::string_view source, std::string_view flags) const {
    folder.write("k.cu", source);
    return launch::recipe_for(cpu_request(folder.path() / "k.cu", flags), system::disk());
  }

  results::RunEstimate estimated(std::string_view source, std::string_view flags,
                                 const std::string& card = "h100") {
    const spec::Recipe made = recipe(source, flags);
    return estimate_shapes(made, launch::timed_shapes(made, {}), estimate::load_card(card, system::disk()),
                           planner, remarks)
        .runs.at(0);
  }

  ScratchFolder folder;
  launch::Planner planner{native::native_platform()};
  launch::Remarks remarks;
};

auto code_line(const std::string& start, std::uint32_t file, std::uint32_t line) {
  return testing::FieldsAre(testing::StartsWith(start), Place{file, line});
}

TEST_F(Estimating, ListsPtxAndSassAtTheUsersInnermostLine) {
  folder.write("h.cuh",
               "#include <cooperative_groups.h>\n__device__ inline void wait() {\n"
               "  cooperative_groups::this_thread_block().sync();\n}\n");
  const results::RunEstimate run = estimated(R"(#include "h.cuh"
__device__ __noinline__ float root(float x) { return __sinf(x); }
namespace { __global__ void k(float* x, int n) {
  for (int i = 0; i < n; ++i) wait();
  asm volatile("{ membar.gl; membar.cta; }");
  atomicAdd(x, root(x[1]));
} }
__global__ void other(double* x) { *x *= *x; })",
                                             "--kernel k --block 32 --arg x=zeros(2) --arg n=2");
  ASSERT_EQ(run.files.at(1).name, "h.cuh");
  const compiler::KernelCode& code = run.kernels.at(run.launches.at(0).code);
  EXPECT_EQ(code.name, "k");
  EXPECT_EQ(run.launches[0].kernel, "k");
  EXPECT_TRUE(code.optimised && code.assembled);
  EXPECT_EQ(code.architecture, 90);
  EXPECT_EQ(run.launches[0].registers, std::max(code.resources.registers, 16U));
  for (const auto& line :
       {code_line("barrier.sync 0", 1, 3), code_line("membar.gl", 0, 5), code_line("membar.cta", 0, 5),
        code_line("atom.global.add.f32 %f", 0, 6), code_line("sin.approx", 0, 2)})
    EXPECT_THAT(code.ptx, Contains(line));
  for (const auto& line :
       {code_line("BAR.SYNC", 1, 3), code_line("ATOMG", 0, 6), code_line("MUFU.SIN", 0, 2)})
    EXPECT_THAT(code.sass, Contains(line));
  const auto plain =
      testing::Field(&CodeLine::text, Not(testing::ContainsRegex("[;`\t]|/\\*|  |^NOP|DMUL|mul.f64")));
  EXPECT_THAT(code.ptx, AllOf(Each(plain), Contains(code_line("$L__BB", 0, 0))));
  EXPECT_THAT(code.sass, AllOf(Each(plain), Contains(code_line(".L_x_", 0, 0))));
  EXPECT_THAT(code.sass.back().text, testing::StartsWith("RET"));
}

TEST_F(Estimating, CountsSpills) {
  const results::RunEstimate run = estimated(R"(__global__ __maxnreg__(24) void k(volatile float* x) {
  float kept[40];
  for (int i = 0; i < 40; ++i) kept[i] = x[i];
  for (int i = 0; i < 40; ++i) x[i] = kept[39 - i];
})",
                                             "--block 1 --arg x=zeros(40)");
  const compiler::KernelResources& resources = run.kernels.at(0).resources;
  EXPECT_EQ(resources.registers, 24U);
  EXPECT_GE(resources.spill_store_bytes, 64U);
  EXPECT_EQ(resources.spill_load_bytes, resources.spill_store_bytes);
}

TEST_F(Estimating, ABufferIsNeverFilled) {
  std::vector<data::LazyContents> unfilled;
  const run::Plan plan = planner.plan(recipe("__global__ void k(int* x) {}", "--block 1 --arg x=iota(2^31)"),
                                      {}, remarks, &unfilled);
  EXPECT_EQ(plan.buffers.at(0).length(), std::uint64_t{1} << 31);
  EXPECT_TRUE(plan.buffers[0].initial.bytes.empty());
  Bytes last(4);
  unfilled.at(0).read(plan.buffers[0].size - 4, last);
  EXPECT_THAT(last, ElementsAre(0xff, 0xff, 0xff, 0x7f));

  const auto error_for = [&](const std::string& contents) {
    return input_error_of(
        [&] { estimated("__global__ void k(int* x) {}", "--block 1 --arg x=" + contents); });
  };
  EXPECT_THAT(error_for("iota(2^32)"), AllOf(HasSubstr("iota(2^32)"), HasSubstr("4294967295")));
  EXPECT_THAT(error_for("zeros(2^35)"), HasSubstr("at most 65536 MiB"));
}

TEST_F(Estimating, TheSampleReadsBuffersAndVariables) {
  const auto flops = [&](const std::string& flags) {
    return estimated(R"(__constant__ int more = 1;
__global__ void k(const int* rounds, float* y) {
  for (int i = 0; i < rounds[1L << 32] + more; ++i) *y = *y * *y;
})",
                     "--block 1 --arg y=[1] --arg rounds=put(zeros(2^33),2^32,20) " + flags)
        .launches.at(0)
        .total.flops;
  };
  EXPECT_EQ(flops(""), 21);
  EXPECT_EQ(flops("--arg more=7"), 27);
}

TEST_F(Estimating, RefusesWhatTheCardWould) {
  EXPECT_THAT(input_error_of([&] {
                estimated(
                    "__global__ void k(int* x) {\n  __shared__ int s[13000]; s[x[0]] = 1; *x = s[x[1]]; }",
                    "--block 1 --arg x=zeros(2)");
              }),
              AllOf(HasSubstr("k.cu:1"), HasSubstr("52000")));
  EXPECT_THAT(input_error_of([&] {
                estimated(
                    "__global__ void k(int* x) {\n  asm(\"redux.sync.add.s32 %0, %0, -1;\" : \"+r\"(*x)); }",
                    "--block 32 --arg x=zeros(1)", "t4");
              }),
              AllOf(HasSubstr("k.cu:2"), HasSubstr("sm_80")));
}

TEST(KernelCode, SaysWhenItIsADebugBuild) {
  const compiler::Compiled debug = native::native_platform().compile({{"k.cu", "__global__ void k() {}"}});
  const compiler::KernelCode code = kernel_code(debug, "_Z1kv", "k", 90);
  EXPECT_FALSE(code.optimised);
  EXPECT_THAT(code.ptx, ElementsAre(code_line("ret", 0, 1)));
}

TEST(KernelCode, PrivateSymbolsAgreeBetweenBuilds) {
  const std::string one = compiler::symbol_in_any_build("_ZN40_GLOBAL__N__0df124ec_4_k_cu_9f3c01aa_8121kEPf");
  EXPECT_EQ(compiler::symbol_in_any_build("_ZN36_GLOBAL__N__77aa00ff_4_k_cu_0123abcd1kEPf"), one);
  EXPECT_NE(compiler::symbol_in_any_build("_ZN36_GLOBAL__N__77aa00ff_4_k_cu_0123abcd1jEPf"), one);
  EXPECT_EQ(compiler::symbol_in_any_build("_Z12_INTERNAL_abv"), "_Z12_INTERNAL_abv");
}

TEST(EstimateWords, AreRoughAndSaySo) {
  EXPECT_EQ(results::estimated_text(273.4, {.title = "H100"}), "about 270 µs on an H100, estimated");
  EXPECT_EQ(results::estimated_text(996, {.title = "T4"}), "about 1.0 ms on a T4, estimated");
  EXPECT_EQ(results::estimated_text(9.96, {.title = "Mock GPU"}), "about 10 µs on a Mock GPU, estimated");
  EXPECT_EQ(results::rough_time_text(1234e6), "1200 s");
  EXPECT_THAT(results::accuracy_text({.calibrated = true, .median_error = 0.124}), HasSubstr("12%"));
  EXPECT_THAT(results::accuracy_text({}), HasSubstr("not calibrated"));
}

// As the fixture holds it.
results::Estimate stored_sample() {
  const results::Counts counts{{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, 11, 12, 13, 14, 15, 16, 17, 18, 19.5};
  const results::LaunchEstimate launch{
      .kernel = "k",
      .grid = {300, 2},
      .block = {64},
      .shared_bytes = 128,
      .repeats = 3,
      .estimate_us = 12.5,
      .overhead_us = 2.25,
      .limit = results::Limit::atomics,
      .why = "Atomics limit it.",
      .caveats = {Message("A loop was cut short.")},
      .busy = {0.5, 0.25},
      .warp_time = {0.125, 0.875},
      .registers = 16,
      .occupancy = {32, {64, 2048, 32}, {1024, 65536, 64}, {1152, 233472, 202}, 32},
      .resident_blocks = 5,
      .busy_sms = 132,
      .waves = 0.14,
      .sampled_blocks = 5,
      .total = counts,
      .lines = {{{0, 1}, counts, 1}},
      .timelines = {{2, 40, 0.5, {{1, 4, 40, results::WarpState::waits_for_memory, {0, 1}}}}}};
  const compiler::KernelCode code{
      "k", 90, true, true, {16, 1, 2, 3, 4, 5}, {{"ret", {0, 1}}}, {{"EXIT", {0, 1}}}};
  return {{"h100", "H100", true, 0.125, 132, 66900, 33450, 3000},
          {{"full grid", "n = 2^20", 37, {{"k.cu", "__global__ void k() {}"}}, {code}, {launch}}}};
}

TEST(StoredEstimate, Version1StillOpens) {
  EXPECT_EQ(
      results::decode_estimate(system::read_file("tests/kernels/launch/fixtures/version1.estimate"), ""),
      stored_sample());
  EXPECT_EQ(results::decode_estimate(encode_estimate(stored_sample()), ""), stored_sample());
}

TEST(StoredEstimate, DamageIsAClearError) {
  const auto error_in = [](const std::string& bytes) {
    return input_error_of([&] { results::decode_estimate(bytes, "a.wwt"); });
  };
  std::string bytes = encode_estimate(stored_sample());
  for (std::size_t size = 0; size < bytes.size(); ++size)
    ASSERT_THAT(error_in(bytes.substr(0, size)), HasSubstr("a.wwt: its estimate is damaged"));
  ++bytes[3];
  EXPECT_THAT(error_in(bytes), HasSubstr("newer warpwalk"));

  const auto error_after = [&](void (*damage)(results::LaunchEstimate&)) {
    results::Estimate estimate = stored_sample();
    damage(estimate.runs[0].launches[0]);
    return error_in(encode_estimate(estimate));
  };
  EXPECT_THAT(error_after([](auto& launch) { launch.code = 1; }), HasSubstr("no kernel"));
  EXPECT_THAT(error_after([](auto& launch) { launch.lines[0].place.file = 1; }), HasSubstr("no file"));
  EXPECT_THAT(error_after([](auto& launch) { launch.busy[8] = std::nan(""); }), HasSubstr("no number"));
  EXPECT_THAT(error_after([](auto& launch) { launch.timelines[0].warps = 1; }),
              HasSubstr("outside its timeline"));
  EXPECT_THAT(error_in(results::encode_estimate({})), HasSubstr("no run"));
}

}  // namespace
}  // namespace warpwalk::tests
