// What is traced and timed must assemble for cards that are not at hand: Turing, Ampere and Blackwell.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "kernels/catalog/catalog.hpp"
#include "kernels/compiler/source/compile.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/compiler/source/source_facts.hpp"
#include "kernels/devices/gpu/probed_ptx.hpp"
#include "kernels/launch/input.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/programs/toolchain.hpp"
#include "kernels/run/launching.hpp"
#include "kernels/system/cores.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "tests/kernels/devices/differences.hpp"
#include "tests/kernels/devices/subjects.hpp"
#include "tests/support/run_source.hpp"

namespace warpwalk::tests {
namespace {

constexpr std::array other_cards{75, 86, 120};

programs::ToolResult assembled(const std::string& ptx, int card) {
  const system::TemporaryFolder folder;
  system::write_file(folder.path() / "k.ptx", ptx);
  return programs::run_tool(
      {programs::find_toolchain().nvcc.replace_filename("ptxas"), fmt::format("-arch=sm_{}", card), "k.ptx"},
      folder.path());
}

// Returns the compute capability that it needs.
int expect_probed_assembles(const run::Plan& plan) {
  const run::Code& code = *plan.code;
  const auto anywhere = [](const ptx::Variable&) { return address_in(first_device_region); };
  const lower::Program program =
      lower_kernel(lowering_context(code, anywhere), code.module->functions.at(plan.launches.front().symbol));
  const std::string ptx = gpu::probed_ptx(program, gpu::compile_probes());
  for (const int card : other_cards) {
    const programs::ToolResult result = assembled(ptx, card);
    EXPECT_EQ(result.succeeded, card >= code.compiled.architecture) << program.kernel.name << result.output;
  }
  return code.compiled.architecture;
}

void expect_catalog_kernel_assembles(const std::string& name) {
  EXPECT_EQ(expect_probed_assembles(plan_for({name}, native::native_platform())), other_cards.front())
      << name;
  const spec::Recipe recipe = launch::recipe_for({name}, system::disk());
  compiler::CompileRequest request = launch::compile_request(recipe, choose_values(recipe.description, {}));
  request.build = compiler::Build::optimised;
  for (const int card : other_cards) {
    request.architecture = card;
    const programs::ToolResult result = assembled(source::compile(request).ptx, card);
    EXPECT_TRUE(result.succeeded) << name << result.output;
  }
}

// One line that needs a later target takes its whole file there, and the libraries then take other steps.
void expect_same_results(const Subject& subject, const std::vector<int>& targets) {
  run::Plan plan = subject.plan(0);
  const int lowest = plan.code->compiled.architecture;
  const Trace expected = trace_plan(plan);
  const spec::Request given = subject.request(0);
  const spec::Recipe recipe = launch::recipe_for(given, system::disk());
  compiler::CompileRequest request =
      launch::compile_request(recipe, choose_values(recipe.description, given.settings));
  for (const int target : targets) {
    if (target <= lowest) continue;
    SCOPED_TRACE(fmt::format("{} for {}", subject.name, target));
    request.architecture = target;
    plan.code = run::load_code(request, source::compile(request), source::facts_of_source);
    EXPECT_THAT(differences(expected, trace_plan(plan), {Varies::events, subject.leeway.approximate}),
                testing::IsEmpty());
  }
}

// It has barriers, shuffles, atomics and a fence.
TEST(OtherCards, TakeTheProbesAndATimedKernel) { expect_catalog_kernel_assembles("sum_one_pass"); }

TEST(OtherCards, TakeTheGuardsOfRows) {
  expect_probed_assembles(plan_for({"tiled_transpose"}, native::native_platform()));
}

TEST(OtherCards, TakeTheGuardOfALoopOverAWholeRange) {
  expect_probed_assembles(plan_source(R"(__global__ void k(int* x) {
    for (unsigned i = 0; i < ~0U; ++i) for (size_t j = ~0UL; j > 0; --j) *x = 1;
  })",
                                      {{1}, {1}, {zeros(1)}}));
}

TEST(OtherCards, OneNewerThanTheCompilerGetsTheNewestPtx) {
  const source::Nvrtc nvrtc(source::find_toolkit());
  EXPECT_EQ(nvrtc.architecture_for(86), 86);
  const compiler::Compiled compiled = source::compile({.source = {"k.cu", "__global__ void k() {}"},
                                                       .build = compiler::Build::optimised,
                                                       .architecture = 990});
  EXPECT_GE(compiled.architecture, 120);
  EXPECT_THAT(compiled.ptx, testing::HasSubstr(fmt::format(".target sm_{}", compiled.architecture)));
}

TEST(OtherCards, LaterTargetsGiveTheSameResults) {
  const std::vector<Subject> all = subjects();
  for (const auto& [name, target] :
       {std::pair{"group_tiles", 80}, {"packed_integers", 90}, {"catalog_block_dot", 120}}) {
    const auto subject = std::ranges::find(all, name, &Subject::name);
    ASSERT_NE(subject, all.end());
    expect_same_results(*subject, {target});
  }
}

TEST(OtherCards, DISABLED_LaterTargetsGiveTheSameResultsForEveryKernel) {
  for (const Subject& subject : subjects()) expect_same_results(subject, {80, 86, 89, 90, 100, 120});
}

// Takes many minutes of processor time.
TEST(OtherCards, DISABLED_TakeEveryKernel) {
  const std::vector<std::string> names = catalog::timed_kernel_names();
  std::vector<Subject> corpus = subjects();
  std::erase_if(corpus,
                [&](const Subject& subject) { return std::ranges::count(names, subject.input) != 0; });
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> workers(system::thread_count());
  for (std::jthread& worker : workers) {
    worker = std::jthread([&] {
      for (std::size_t k = next++; k < corpus.size() + names.size(); k = next++) {
        if (k < corpus.size()) {
          EXPECT_NO_THROW(expect_probed_assembles(corpus[k].plan(0))) << corpus[k].name;
        } else {
          EXPECT_NO_THROW(expect_catalog_kernel_assembles(names[k - corpus.size()]));
        }
      }
    });
  }
  workers.clear();
  fmt::print("{} kernels of the corpus, and {} of the catalog\n", corpus.size(), names.size());
}

}  // namespace
}  // namespace warpwalk::tests
