// Garbage from one finding raises no others, and hides no bug that is independent of it.
#include "tests/visualizer/findings/outlines.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

struct Snippet {
  const char* name;
  const char* kind;
  const char* code;
};

// Each leaves in `g` a value that is 1 for some threads, but garbage for thread 31.
constexpr auto origins = std::to_array<Snippet>({
    {"SkippedLoad", "out-of-bounds", "const int g = ones[t + 1];"},
    {"AbsentLane", "warp-mask", "int g = 1; if (t > 1) g = __shfl_sync(~3u, 1, t == 31 ? 0 : t);"},
    {"UnwrittenCell", "uninitialized-read", "if (t < 31) s[t] = 1; __syncthreads(); const int g = s[t];"},
    {"UnsetVariable", "uninitialized-read", "int g; if (t < 31) g = ones[t];"},
    {"Quotient", "division-by-zero", "const int g = ones[t] / (t < 31);"},
    {"WrappedSum", "integer-overflow", "const int top = t < 31 ? 0 : 2147483647, g = top + ones[t];"},
    {"RacedValue", "race", "s[t] = 1; __syncthreads(); if (t == 0) s[31] = 7;\n const int g = s[t];"},
});

// Each is correct where `g` is 1, and otherwise has a bug of its kind.
constexpr auto victims = std::to_array<Snippet>({
    {"Overflow", "integer-overflow", "const int big = 2147483647, off = g != 1; y[t] = big + off;"},
    {"Overrun", "out-of-bounds", "y[t] = ones[t + 99 * (g != 1)];"},
    {"Division", "division-by-zero", "y[t] = ones[t] / (g == 1);"},
    {"Assert", "assert", "y[t] = 0; assert(g == 1);"},
    {"EndlessLoop", "step-limit", "for (int i = 0; i < 2; i += g == 1) y[t] = i;"},
    {"Race", "race", "y[t] = 0; z[g == 1 ? t : 0] = t;"},
    {"SkippedBarrier", "barrier-divergence", "if (g == 1) __syncthreads();\n y[t] = 0;"},
    {"UnwrittenOutput", "unwritten-output", "if (g == 1) y[t] = 1;"},
    {"UnwrittenRead", "uninitialized-read",
     "__shared__ int u[32]; if (g == 1) u[t] = 1; __syncthreads(); y[t] = u[t];"},
    {"BankConflict", "bank-conflict",
     "__shared__ int u[64]; u[t] = u[t + 32] = 0; __syncthreads(); y[t] = u[t + (g != 1)];"},
    {"LostInput", "lost-input",
     "__shared__ int u[2]; y[t] = 0; if (t < 2) u[t] = data[t] + data[t + 2]; __syncthreads(); if (t == 31) "
     "*z = g == 1 ? u[0] + u[1] : u[0];"},
});

std::string kernel_of(std::string_view body) {
  return fmt::format(R"(#include <cassert>
    __global__ void k(const int* ones, const int* data, int* y, int* z, int* w) {{
      __shared__ int s[32];
      const int t = threadIdx.x;
      {}
    }})",
                     body);
}

constexpr std::string_view garbage_flags =
    "--block 32 --step-limit 100 --arg ones=ones(32) --arg data=iota(32) --arg y=uninit(32) --arg "
    "z=zeros(32) --arg w=zeros(32)";

auto is_of(const char* kind) { return HasSubstr(fmt::format(" {}, line", kind)); }

void PrintTo(const Snippet& snippet, std::ostream* out) { *out << snippet.name; }

using Garbage = testing::TestWithParam<Snippet>;

TEST_P(Garbage, RaisesNoSecondFinding) {
  for (const Snippet& victim : victims) {
    SCOPED_TRACE(victim.name);
    // The value is a result as well, so that an undefined one is a finding whatever else it does.
    const std::string source = kernel_of(fmt::format("{}\nw[t] = g;\n{}", GetParam().code, victim.code));
    for (const DeviceKind device : devices_at_hand()) {
      std::vector<std::string> found =
          outlines(traced(source, garbage_flags, device), findings::Severity::note);
      std::erase_if(found, [](const std::string& line) {
        return line.starts_with("note atomic-contention") || line.starts_with("note divergence");
      });
      EXPECT_THAT(found, ElementsAre(is_of(GetParam().kind)));
    }
  }
}

TEST_P(Garbage, HidesNoIndependentBug) {
  for (const Snippet& victim : victims) {
    SCOPED_TRACE(victim.name);
    const std::string source = kernel_of(
        fmt::format("{{ {}\nw[t] = g; }}\nconst int g = t != 31;\n{}", GetParam().code, victim.code));
    const auto found = outlines(traced(source, garbage_flags, DeviceKind::cpu), findings::Severity::note);
    EXPECT_THAT(found, Contains(is_of(GetParam().kind)));
    EXPECT_THAT(found,
                Contains(is_of(victim.kind)).Times(victim.kind == std::string_view(GetParam().kind) ? 2 : 1));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Garbage, testing::ValuesIn(origins),
                         [](const auto& test) { return test.param.name; });

TEST(FollowOn, MakesAWarningAnErrorIfItLeadsToOne) {
  const std::string source = kernel_of("const int top = 2147483647, i = top + ones[t];\ny[t] = data[i];");
  EXPECT_THAT(
      outlines(source, garbage_flags, DeviceKind::cpu),
      ElementsAre(AllOf(HasSubstr("error integer-overflow, line 5"),
                        HasSubstr("On line 6 that value leads to a further error (out-of-bounds)."))));
}

TEST(FollowOn, LeavesTheSameFaultInAnotherThread) {
  const std::string source = kernel_of("const int g = ones[t - 1];\ny[t] = 9 / (g - (t == 20));");
  EXPECT_THAT(outlines(source, garbage_flags, DeviceKind::cpu),
              ElementsAre(is_of("out-of-bounds"), HasSubstr("division-by-zero, line 6: Thread 20 ")));
}

// Block 1 of 3 has all the faults. Its records are dropped, with none or all of the others'.
void expect_without_records(std::string_view body,
                            const testing::Matcher<std::vector<std::string>>& expected) {
  SCOPED_TRACE(body);
  Trace trace =
      traced(fmt::format(R"(#include <cassert>
    __global__ void k(const int* ones, int* y) {{
      __shared__ int s[4];
      const int t = threadIdx.x, i = blockIdx.x * 4 + t, bad = i == 6;
      {}
    }})",
                         body),
             "--grid 3 --block 4 --step-limit 100 --arg ones=ones(12) --arg y=zeros(12)", DeviceKind::cpu);
  std::erase_if(trace.launches[0].blocks, [](const RecordedBlock& block) { return block.index == 1; });
  EXPECT_THAT(outlines(trace), expected);
  trace.launches[0].blocks.clear();
  EXPECT_THAT(outlines(trace), expected);
}

auto leads_to(const char* kind, const char* further) {
  return AllOf(testing::StartsWith(fmt::format("error {}, line", kind)),
               HasSubstr(fmt::format("leads to a further error ({})", further)));
}

constexpr const char* skipped_load = "const int g = ones[i + 99 * bad];\n";

TEST(FollowOnWithoutRecords, IsFoldedUnderEachKindOfCause) {
  constexpr auto causes = std::to_array<Snippet>({
      {"SkippedLoad", "out-of-bounds", skipped_load},
      {"Misaligned", "misaligned", "const int g = *(const int*)((const char*)ones + bad);\n"},
      {"OutsideMask", "warp-mask", "const int g = __shfl_sync(bad ? 0 : 1u << t, 1, t);\n"},
      {"Quotient", "division-by-zero", "const int g = ones[i] / !bad;\n"},
      {"WrappedSum", "integer-overflow", "const int top = bad ? 2147483647 : 0, g = top + ones[i];\n"},
      {"UnsetVariable", "uninitialized-read", "int g; if (!bad) g = 1;\n"},
  });
  for (const Snippet& cause : causes)
    expect_without_records(std::string(cause.code) + "assert(g == 1);",
                           ElementsAre(leads_to(cause.kind, "assert")));
}

TEST(FollowOnWithoutRecords, IsFoldedWhereverTheGarbageGoes) {
  constexpr auto effects = std::to_array<Snippet>({
      {"Address", "out-of-bounds", "y[g == 1 ? i : -1] = 1;"},
      {"Divisor", "division-by-zero", "y[i] = 9 / g;"},
      {"Loop", "step-limit", "for (int j = 0; j < 2; j += g) y[i] = j;"},
      {"Repeated", "division-by-zero", "for (int j = 0; j < 3; ++j) y[i] += j / g;"},
      {"Shared", "division-by-zero", "s[t] = g; __syncthreads(); y[i] = 9 / s[2];"},
      {"Shuffle", "division-by-zero", "y[i] = 9 / __shfl_sync(15, g, 2);"},
      {"Struct", "division-by-zero", "int2 pair; pair.x = g; y[i] = 9 / pair.x;"},
      {"Chain", "division-by-zero", "const int q = 1 / g;\nassert(q == 1);"},
  });
  for (const Snippet& effect : effects)
    expect_without_records(std::string(skipped_load) + effect.code,
                           ElementsAre(leads_to("out-of-bounds", effect.kind)));
}

TEST(FollowOnWithoutRecords, LeavesFaultsThatDoNotDependOnItOrDoNotFit) {
  for (const char* other :
       {"y[i] = g / !bad;", "y[i] = 9 / (g + bad - (i == 5));", "y[i] = 9 / (g + bad - (i == 7));",
        "y[i] = 9 / (g - (i == 7));", "int2 pair; pair.x = g; pair.y = !bad; y[i] = 9 / pair.y;"}) {
    expect_without_records(std::string(skipped_load) + other,
                           ElementsAre(AllOf(is_of("out-of-bounds"), testing::Not(HasSubstr("further"))),
                                       is_of("division-by-zero")));
  }
}

}  // namespace
}  // namespace warpwalk::tests
