// Holds the GPU's probes to the same PTX without them, and the CPU device to the GPU.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <set>

#include "kernels/compiler/lower/instruction_set.hpp"
#include "kernels/compiler/ptx/module.hpp"
#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/run/optimised/native_run.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/trace/trace_file.hpp"
#include "tests/kernels/devices/differences.hpp"
#include "tests/kernels/devices/screenings.hpp"
#include "tests/support/on_both_devices.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

std::string file_name(const Subject& subject, std::size_t run) {
  return fmt::format("{}.{}.wwt", subject.name, run);
}

Trace recorded_on_a_gpu(const Subject& subject, std::size_t run) {
  return load_trace("tests/kernels/devices/gpu_traces/" + file_name(subject, run), system::disk());
}

void expect_none(const std::vector<std::string>& found, const char* between) {
  EXPECT_TRUE(found.empty()) << fmt::format("{}:\n{}", between, fmt::join(found, "\n"));
}

using Differential = testing::TestWithParam<Subject>;

TEST_P(Differential, GpuAgreesWithUnprobedCodeAndTheCpu) {
  if (!test_gpu().why_no_gpu.empty()) GTEST_SKIP() << "needs a GPU: " << test_gpu().why_no_gpu.text();
  const Subject& subject = GetParam();
  for (std::size_t run = 0; run < subject.runs.size(); ++run) {
    SCOPED_TRACE(subject.runs[run]);
    const run::Plan plan = subject.plan(run);
    const Trace trace = record(plan, *test_gpu().device);
    if (const auto folder = system::environment_variable("WARPWALK_SAVE_GPU_TRACES"))
      system::write_file(std::filesystem::path(*folder) / file_name(subject, run), encode_trace(trace));
    expect_none(differences(trace, trace_plan(plan), subject.leeway), "the CPU device against the GPU");
    expect_same_screening(trace, trace_plan(plan), subject.leeway);
    // Without guards, a faulty kernel could hang the GPU.
    for (const Launch& launch : trace.launches) ASSERT_TRUE(is_safe_unguarded(launch));
    optimised::NativeRun native(plan, plan.code->compiled.ptx);
    native.run();
    expect_none(differences(native.buffers(), trace), "probed against unprobed");
  }
}

TEST_P(Differential, CpuAgreesWithRecordedGpuTraces) {
  const Subject& subject = GetParam();
  ASSERT_THAT(subject.runs, testing::Not(IsEmpty()));
  for (std::size_t run = 0; run < subject.runs.size(); ++run) {
    SCOPED_TRACE(subject.runs[run]);
    const run::Plan plan = subject.plan(run);
    const Trace expected = recorded_on_a_gpu(subject, run);
    ASSERT_EQ(expected.device.kind, DeviceKind::gpu);
    ASSERT_TRUE(std::ranges::equal(expected.files, plan.code->compiled.files, {}, &SourceFile::text,
                                   &SourceFile::text))
        << "the kernel has changed; record its traces again, as tests/corpus/README.md says";
    const Trace in_order = trace_plan(plan);
    expect_same_screening(screened_from_records(expected), in_order, subject.leeway);
    expect_same_screening(
        screened_from_records(trace_plan(plan, {.schedule = {devices::Schedule::Kind::serial}})), in_order,
        subject.leeway);
    expect_none(differences(expected, in_order, subject.leeway), "in order");
    EXPECT_TRUE(in_order ==
                record(plan, *cpu::open_cpu_device({.threads = 3, .takes_shortcuts = false, .grain = {}})))
        << "without vector instructions, and on three threads";
    expect_none(differences(expected, trace_plan(plan, {.schedule = {devices::Schedule::Kind::seeded, run}}),
                            subject.leeway),
                "shuffled");
  }
}

INSTANTIATE_TEST_SUITE_P(Of, Differential, testing::ValuesIn(subjects()),
                         [](const auto& test) { return test.param.name; });

TEST(Corpus, UsesEverySupportedOpcodeAndTheHardBlockWidths) {
  std::set<std::string, std::less<>> opcodes{"libm"};  // No GPU has it.
  std::set<std::uint64_t> widths;
  for (const Subject& subject : subjects()) {
    const run::Plan plan = subject.plan(0);
    for (const auto& [name, function] : plan.code->module->functions) {
      for (const ptx::Instruction& instruction : function.instructions) opcodes.insert(instruction.name);
    }
    for (std::size_t run = 0; run < subject.runs.size(); ++run)
      widths.insert(recorded_on_a_gpu(subject, run).launches.at(0).config.block.count());
  }
  for (const lower::Opcode& opcode : lower::supported_opcodes())
    EXPECT_TRUE(opcodes.contains(opcode.name)) << opcode.name;
  EXPECT_THAT(widths, testing::IsSupersetOf({1, 7, 32, 65, 128}));
}

TEST(Differences, AreFoundInEventsAloneAndInResults) {
  const auto trace = [](int scratch, int result) {
    return trace_source("__global__ void k(int* y, int a, int b) { int s = a; *y = b; }", {1}, {1},
                        {zeros(1), scratch, result});
  };
  EXPECT_THAT(differences(trace(1, 2), trace(1, 2), {}), IsEmpty());
  EXPECT_THAT(differences(trace(1, 2), trace(5, 2), {}), testing::ElementsAre(HasSubstr(R"("s")")));
  EXPECT_THAT(differences(trace(1, 2), trace(1, 3), {.varies = Varies::events}),
              testing::ElementsAre("y: y[0] is 0x3, not 0x2"));
  EXPECT_THAT(differences({{2, 0, 0, 0}}, trace(1, 3)), testing::ElementsAre("y: y[0] is 0x3, not 0x2"));
}

}  // namespace
}  // namespace warpwalk::tests
