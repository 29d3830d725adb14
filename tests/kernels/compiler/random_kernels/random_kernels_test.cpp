// Holds traced results to references that share nothing with the lowering: the host's compiler, and on a GPU
// the same PTX with no probes. README.md says how to run more seeds.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstring>
#include <sstream>

#include "kernels/compiler/source/compile.hpp"
#include "kernels/compiler/source/source_facts.hpp"
#include "kernels/programs/toolchain.hpp"
#include "kernels/run/optimised/native_run.hpp"
#include "tests/kernels/compiler/random_kernels/generator.hpp"
#include "tests/support/on_both_devices.hpp"
#include "tests/support/scratch.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

using Results = std::vector<std::uint64_t>;

run::Plan plan_of(const std::string& source) {
  run::Plan plan = plan_source(source, {{1}, {thread_count}, {unwritten(result_count)}});
  const LaunchConfig config = plan.launches[0].config;
  plan.launches.clear();
  for (const ptx::KernelSignature& kernel : plan.code->kernels)
    plan.launches.push_back({kernel.symbol, config});
  return plan;
}

Results results_in(const Bytes& out) {
  Results results(out.size() / sizeof(std::uint64_t));
  std::memcpy(results.data(), out.data(), out.size());
  return results;
}

Results results_of(const Trace& trace) { return results_in(contents_after(trace, 0, kernel_count).bytes); }

// The sanitizer proves that the program has no undefined behaviour.
Results host_results(const std::string& source) {
  const ScratchFolder folder;
  std::string kernels;
  for (std::uint32_t k = 0; k < kernel_count; ++k) kernels += fmt::format("k{}, ", k);
  folder.write("host.cpp",
               fmt::format("#include \"tests/kernels/compiler/random_kernels/fixtures/host.hpp\"\n{}"
                           "int main() {{ run_on_host({{{}}}, {}, {}); }}\n",
                           source, kernels, thread_count, result_count));
  const programs::Toolchain tools = programs::find_toolchain();
  std::vector<std::string> words{tools.host_compiler,
                                 "-std=gnu++20",
                                 "-I.",
                                 "-w",
                                 "-ffp-contract=off",
                                 "-frounding-math",
                                 "-fno-builtin",
                                 "-fsanitize=undefined,float-cast-overflow",
                                 "-fsanitize-trap=all",
                                 folder.path() / "host.cpp",
                                 "-o",
                                 folder.path() / "host"};
  words.insert(words.end(), tools.link_flags.begin(), tools.link_flags.end());
  const programs::ToolResult built = programs::run_tool(words, ".");
  EXPECT_TRUE(built.succeeded) << built.output;
  const programs::ToolResult ran = programs::run_tool({folder.path() / "host"}, ".");
  EXPECT_TRUE(ran.succeeded) << "the program has undefined behaviour";
  std::istringstream printed(ran.output);
  return {std::istream_iterator<std::uint64_t>(printed), {}};
}

// The first of each kernel. Empty if there is none.
std::string differences(const Results& expected, const Results& actual) {
  if (expected.size() != result_count || actual.size() != result_count) return "some results are missing";
  constexpr std::uint32_t per_kernel = thread_count * results_per_thread;
  std::string text;
  for (std::uint32_t k = 0; k < result_count; ++k) {
    if (expected[k] == actual[k]) continue;
    text += fmt::format("k{}, thread {}: out[{}] is {:#x}, not {:#x}\n", k / per_kernel,
                        k % per_kernel / results_per_thread, k % results_per_thread, actual[k], expected[k]);
    k += per_kernel - 1 - (k % per_kernel);
  }
  return text;
}

std::string errors_in(Trace trace) {
  std::string text;
  for (const findings::Finding& finding : findings::analyse(replay::Replay(std::move(trace))).findings) {
    if (finding.severity() == findings::Severity::error)
      text += fmt::format("line {}: {}\n", finding.places[0].line, finding.message());
  }
  return text;
}

class RandomKernels : public testing::TestWithParam<std::uint32_t> {
 protected:
  void TearDown() override {
    if (!HasFailure()) return;
    const std::string file = fmt::format("{}random_{}.cu", testing::TempDir(), GetParam());
    system::write_file(file, source);
    ADD_FAILURE() << "the program is in " << file;
  }

  const std::string source = random_source(GetParam());
};

TEST_P(RandomKernels, CpuAgreesWithTheHostCompiler) {
  Trace trace = trace_plan(plan_of(source));
  EXPECT_EQ(differences(host_results(source), results_of(trace)), "");
  EXPECT_EQ(errors_in(std::move(trace)), "");
}

TEST_P(RandomKernels, BothDevicesAgreeWithUnprobedCode) {
  if (!test_gpu().why_no_gpu.empty()) GTEST_SKIP() << "needs a GPU: " << test_gpu().why_no_gpu.text();
  const run::Plan plan = plan_of(source);
  Trace trace = record(plan, *test_gpu().device);
  for (const Launch& launch : trace.launches) ASSERT_FALSE(launch.stopped);
  optimised::NativeRun native(plan, plan.code->compiled.ptx);
  native.run();
  const Results expected = results_in(native.buffers().at(0));
  EXPECT_EQ(differences(expected, results_of(trace)), "") << "on the GPU";
  EXPECT_EQ(differences(expected, results_of(trace_plan(plan))), "") << "on the CPU device";
  EXPECT_EQ(errors_in(std::move(trace)), "");
}

auto seeds() {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::istringstream(system::environment_variable("WARPWALK_KERNEL_SEEDS").value_or("1 4")) >> first >> last;
  return testing::Range(first, std::max(first, last) + 1);
}

INSTANTIATE_TEST_SUITE_P(Seed, RandomKernels, seeds(), testing::PrintToStringParamName());

// Each stands for a mistake in lowering or running one instruction. The first loses the carry of a
// subtraction.
TEST(PlantedFaults, ChangeTheResults) {
  const std::string source = random_source(1);
  const run::Plan sound = plan_of(source);
  const Results expected = results_of(trace_plan(sound));
  for (const auto& [right, wrong] : {std::pair<std::string_view, std::string_view>("subc.cc.", "subc."),
                                     {"shr.s64", "shr.u64"},
                                     {"cvt.rzi.", "cvt.rni."}}) {
    compiler::Compiled compiled = sound.code->compiled;
    for (std::size_t at = 0; (at = compiled.ptx.find(right, at)) != std::string::npos;)
      compiled.ptx.replace(at, right.size(), wrong);
    run::Plan faulty = sound;
    faulty.code =
        run::load_code({.source = {"kernel.cu", source}}, std::move(compiled), source::facts_of_source);
    EXPECT_NE(differences(expected, results_of(trace_plan(faulty))), "") << right << " as " << wrong;
  }
}

}  // namespace
}  // namespace warpwalk::tests
