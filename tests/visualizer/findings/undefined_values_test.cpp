// An undefined value is a fault where it is used, and nowhere else.
#include "tests/visualizer/findings/outlines.hpp"

namespace warpwalk::tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct ValueUse {
  const char* name;
  const char* body;
  const char* says = nullptr;  // Null if it is correct.
};

void PrintTo(const ValueUse& use, std::ostream* out) { *out << use.name; }

constexpr std::string_view helpers = R"(
struct Flags { unsigned a : 3; int b : 5; unsigned c : 1; };
struct Hit { int found; float where; };
struct Padded { char tag; int value; };
__device__ Hit look(int v) { Hit h; h.found = v > 3; if (h.found) h.where = v; return h; }
__device__ int broadcast(int v) { return __shfl_sync(~0u, v, 0); }
__device__ int first(int a, int b) { return a; }
__device__ int sign(int v) { if (v > 3) return v; }
__forceinline__ __device__ int inlined_sign(int v) { if (v > 3) return v; }
__device__ int down(int depth, int v) { return depth == 0 ? v : down(depth - 1, v); }
__device__ int deep(int depth, int n) { int last; if (n > 0) last = n; return depth == 0 ? last : deep(depth - 1, n - 1) + 1; }
__device__ int table(int depth, int n) { int part[2]; part[0] = n; return depth == 0 ? part[n] : table(depth - 1, n) + 1; }
__device__ int pick(int a, int b, int c) {
  int r;
  asm("{.reg .pred p; setp.ne.s32 p, %3, 0; selp.b32 %0, %1, %2, p;}" : "=r"(r) : "r"(a), "r"(b), "r"(c));
  return r;
}
__global__ void k(const int* x, int n, int* y) {
  __shared__ int s[32];
  const int t = threadIdx.x;
  int v;
  if (t < n) v = x[t];
)";

constexpr auto uses = std::to_array<ValueUse>({
    {"Broadcast", "y[t] = broadcast(v);"},
    {"BroadcastFromUnset", "y[t] = __shfl_sync(~0u, v, 9);", "Thread 9 uses `v`"},
    {"ShuffledSumOfSetLanes",
     "for (int d = 4; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d); y[t] = broadcast(v);"},
    {"ShuffledSumOfAll",
     "for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d); y[t] = broadcast(v);", "uses `v`"},
    {"ShuffledFromTwoPlaces",
     "if (t == 0) y[t] = __shfl_sync(~0u, v, 0); else y[t] = __shfl_sync(~0u, v, 0) + 1;"},
    {"UnusedArgument", "y[t] = first(t, v);"},
    {"UsedArgument", "y[t] = first(v, t);", "Thread 8 uses `v`"},
    {"ComputedAndDropped", "const float w = sqrtf(v) + sinf(v) + v * v; y[t] = t < n ? w : 0;"},
    {"ComputedAndKept", "y[t] = sinf(v);", "uses `v`"},
    {"Branch", "y[t] = 0; if (v > 0) y[t] = 1;", "uses `v`"},
    {"Address", "y[t] = x[v & 7];", "uses `v`"},
    {"WildAddress", "y[t] = x[v];", "uses `v`"},
    {"Atomic", "s[t] = 0; y[t] = 0; atomicAdd(&s[t], v);", "uses `v`"},
    {"Printed", "y[t] = 0; printf(\"%d %d\\n\", t, v);", "uses `v`"},
    {"PrintedBesideACopy", "Hit h = look(t); printf(\"%d\\n\", t); y[t] = h.found;"},
    {"MaskedOut", "const bool valid = t < n; y[t] = valid & (v > 0);"},
    {"MaskedByACondition", "y[t] = (t < n) & (v > 0);"},
    {"CellTimesFalse", "if (t < n) s[t] = v; y[t] = s[t] * (t < n) + n;"},
    {"CellTimesTrue", "if (t < n) s[t] = v; y[t] = s[t] * (t <= n);", "s[8]"},
    {"CellAndFalse", "if (t < n) s[t] = v; y[t] = s[t] & -(t < n);"},
    {"CellPlusFalse", "if (t < n) s[t] = v; y[t] = s[t] + (t < n);", "s[8]"},
    {"CellTimesAnArgument", "if (t < n) s[t] = v; y[t] = s[t] * n;", "s[8]"},
    {"SumOfCellsTimesFalse",
     "s[t] = s[t] * (n < 0); int a[2], sum = 0; a[0] = 1; for (int j = 0; j < 2; ++j) sum += a[j] * (j < n - "
     "7); y[t] = sum + s[t];"},
    {"SumOfCellsTimesTrue",
     "int a[2], sum = 0; a[0] = 1; for (int j = 0; j < 2; ++j) sum += a[j] * (j < n); y[t] = sum;", "a[1]"},
    {"AtomicOfCellTimesFalse", "if (t < n) s[t] = v; y[t] = 0; atomicAdd(&y[t], s[t] * (t < n));"},
    {"AtomicOfCellTimesTrue", "if (t < n) s[t] = v; y[t] = 0; atomicAdd(&y[t], s[t] * (t <= n));", "s[8]"},
    {"FloatTimesFalseMayBeNan", "float a[1]; if (t < n) a[0] = v; y[t] = a[0] * (t < n);", "a[0]"},
    {"BallotOfSetLanes", "y[t] = __ballot_sync(~0u, v > 2) & 0xff;"},
    {"BallotOfAll", "y[t] = __ballot_sync(~0u, v > 2);", "uses `v`"},
    {"CountedAtABarrier", "y[t] = __syncthreads_count(v);", "uses `v`"},
    {"SelectedAway", "y[t] = pick(v, 0, t < n);"},
    {"Selected", "y[t] = pick(v, 0, t >= n);", "uses `v`"},
    {"StagedInShared", "s[t] = v; __syncthreads(); y[t] = s[t % n];"},
    {"UsedFromShared", "s[t] = v;\n__syncthreads(); y[t] = s[31 - t];", "Thread 8 uses `v`"},
    {"OverwrittenResult", "y[t] = v; if (t >= n) y[t] = 0;"},
    {"CellReplaced", "if (t < n) s[t] = v; __syncthreads(); int w = s[t]; if (t >= n) w = 0; y[t] = w;"},
    {"CellsFeedIdleThreads",
     "y[t] = 0; if (t < n) s[t] = v; __syncthreads(); int sum = 0; for (int j = 0; j < n; ++j) sum += s[t] * "
     "s[j]; if (t < n) y[t] = sum;"},
    {"CellUsedLater", "if (t < n) s[t] = v; __syncthreads(); int w = s[t] + 1;\ny[t] = w;",
     "`s[8]`, which nothing has written. It may hold anything. On line 24 that value goes into a result"},
    {"CellReadByALibrary", "if (t < n) s[t] = v; __syncthreads(); int w; memcpy(&w, &s[t], 4); y[t] = w;",
     "s[8]"},
    {"BitFields", "Flags f; f.a = t; f.b = -3; y[t] = f.a + f.b;"},
    {"BitFieldNotSet", "Flags f; f.a = t; f.b = -3;\ny[t] = f.c;", "line 24: Thread 0 reads bits of `f`"},
    {"BitsSetOneByOne",
     "for (int b = 0; b < 4; ++b) s[t] = (s[t] & ~(1 << b)) | (x[b] & 1) << b; y[t] = s[t] & 15;"},
    {"BitsNeverCleared", "s[t] |= 1; y[t] = s[t];", "s[0]"},
    {"PartlySetStruct", "Hit h = look(t); Hit g = h; y[t] = g.found ? g.where : -1;"},
    {"UnsetMember", "Hit h = look(t); y[t] = h.where;", "h.where"},
    {"Padding", "Padded p; p.tag = 1; p.value = t; Padded q = p; y[t] = q.tag + q.value;"},
    {"ReturnOnThisPath", "y[t] = sign(t + 4);"},
    {"NoReturn", "y[t] = sign(t);", "the result of `sign()`"},
    {"NoReturnInlined", "y[t] = inlined_sign(t);", "the result of `inlined_sign()`"},
    {"NoReturnIgnored", "sign(t); y[t] = 0;"},
    {"PassedDownARecursion", "const int w = down(3, v); y[t] = t < n ? w : 0;"},
    {"ReturnedByARecursion", "y[t] = down(3, v);", "uses `v`"},
    {"SetInEveryCall", "y[t] = deep(2, 3);"},
    {"UnsetInTheDeepestCall", "y[t] = deep(2, 2);", "uses `last`"},
    {"ArrayOfARecursion", "y[t] = table(2, 0);"},
    {"UnsetArrayOfARecursion", "y[t] = table(2, 1);", "uses `part`"},
    {"NeverSetButOnlyCopied", "int a; int b = a; y[t] = first(t, b);"},
    {"NeverSet", "int a; y[t] = a + 1;", "uses `a`"},
    {"NeverSetAndFolded", "int a; y[t] = n + a * 2;", "uses `a`"},
    {"FoldedIntoAnUnusedVariable", "int a;\nint b = a * 2 + threadIdx.x;\ny[t] = 1;"},
    {"FoldedIntoAUsedVariable", "int a;\nint b = a * 2 + threadIdx.x;\ny[t] = b;", "uses `a`"},
    {"FoldedInABranchNotTaken", "int a;\ny[t] = 1;\nif (n < 0) y[t] = a * 2;"},
    {"NeverSetOnABrokenLine", "int a;\ny[t] =\nn + // if (x) {\na\n* 2;", "uses `a`"},
    {"NeverSetInAMacro", "#define TWICE(z) ((z) * 2)\nfloat a;\ny[t] = TWICE(\na);", "uses `a`"},
    {"NeverSetAndAddedTo", "int a;\na += t;\na += 2;\ny[t] = a;", "uses `a`"},
    {"NeverSetIndex", "int a;\ny[a] = t;", "uses `a`"},
    {"NeverSetInDeadCode", "int a;\ny[t] = 0;\nif (sizeof(a) == 1)\ny[t] = a * 2;"},
});

using Undefined = testing::TestWithParam<ValueUse>;

TEST_P(Undefined, IsAFaultOnlyWhereItIsUsed) {
  const std::string source = fmt::format("{}{}\n}}", helpers, GetParam().body);
  for (const DeviceKind device : devices_at_hand()) {
    const auto found = outlines(source, "--block 32 --arg x=iota(8) --arg n=8 --arg y=uninit(32)", device);
    if (GetParam().says == nullptr) {
      EXPECT_THAT(found, IsEmpty());
    } else {
      EXPECT_THAT(found,
                  ElementsAre(AllOf(HasSubstr("error uninitialized-read"), HasSubstr(GetParam().says))));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Undefined, testing::ValuesIn(uses),
                         [](const auto& test) { return test.param.name; });

constexpr auto struct_results = std::to_array<ValueUse>({
    {"Copied", "out[t] = p;"},
    {"CopiedByMemcpy", "memcpy(&out[t], &p, sizeof p);"},
    {"Returned", "out[t] = same(p);"},
    {"StagedInShared", "__shared__ P s[4]; s[t] = p; __syncthreads(); out[t] = s[3 - t];"},
    {"MemberCopied", "out[t].kind = p.kind; out[t].value = p.value;"},
    {"VariableCopied", "int v; if (p.kind) v = 1; out[t].kind = p.kind; out[t].count = v;"},
    {"Computed", "p.value += 1; out[t] = p;", "p.value"},
    {"ComputedFromAVariable", "int v; if (p.kind) v = 1; p.count = v + 1; out[t] = p;", "uses `v`"},
    {"FoldedFromAVariable", "int v;\np.count = v + 1;\nout[t] = p;", "uses `v`"},
    {"SumNeverStarted", "int v;\nv += t;\np.count = v;\nout[t] = p;", "uses `v`"},
    {"NothingSet", "__shared__ P s[4]; out[t] = s[t];", "s[0]"},
    {"OredIntoAMember", "out[t].kind = 1; out[t].count |= 4;", "out[0].count"},
    {"OredAndCopied", "p.count |= 4; out[t] = p;", "bits of `p`"},
    {"BitsOfAMemberSet", "out[t].kind = 1; out[t].count = (out[t].count & ~7) | t;"},
});

using PartlySetStruct = testing::TestWithParam<ValueUse>;

TEST_P(PartlySetStruct, MayBeCopiedToAResult) {
  const std::string source =
      fmt::format(R"(struct P {{ int kind; float value; char tag; short id; int count; }};
    __device__ P same(P p) {{ return p; }}
    __global__ void k(P* out) {{
      const int t = threadIdx.x;
      P p;
      p.kind = t % 2;
      if (p.kind) p.value = 1;
      {}
    }})",
                  GetParam().body);
  const auto found = outlines(source, "--block 4 --arg out=uninit(4)", DeviceKind::cpu);
  std::vector<std::string> errors;
  std::ranges::copy_if(found, std::back_inserter(errors),
                       [](const std::string& line) { return line.starts_with("error"); });
  if (GetParam().says == nullptr) {
    EXPECT_THAT(errors, IsEmpty());
  } else {
    EXPECT_THAT(errors, ElementsAre(AllOf(HasSubstr("uninitialized-read"), HasSubstr(GetParam().says))));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, PartlySetStruct, testing::ValuesIn(struct_results),
                         [](const auto& test) { return test.param.name; });

TEST(UnsetVariables, MayBeCopiedToAMemberInABlockThatIsNotRecorded) {
  Trace trace = trace_text(R"(__global__ void k(int2* y) {
    int v;
    if (blockIdx.x == 0) v = 1;
    y[blockIdx.x].x = blockIdx.x == 0;
    y[blockIdx.x].y = v;
  })",
                           "--grid 2 --block 1 --arg y=uninit(2)");
  ASSERT_THAT(trace.launches[0].faults, testing::Not(IsEmpty()));
  trace.launches[0].blocks.pop_back();
  EXPECT_THAT(outlines(trace), IsEmpty());
}

constexpr auto unrecorded_uses = std::to_array<ValueUse>({
    {"Result", "y[i] = v + 1;", "Thread 5 of block 100 uses `v`"},
    {"Branch", "y[i] = 0; if (v > 0) y[i] = 1;", "Thread 5 of block 100 uses `v`"},
    {"Printed", "y[i] = 0; if (i == 3205) printf(\"%d\\n\", v);", "Thread 5 of block 100 uses `v`"},
    {"Dropped", "const int w = v + 1; y[i] = i == 3205 ? 0 : w;"},
    {"ShuffledAway", "y[i] = __shfl_sync(~0u, v, 0);"},
    {"Shuffled", "y[i] = __shfl_sync(~0u, v, 5);", "Thread 5 of block 100 uses `v`"},
    {"StagedInShared", "s[t] = v; __syncthreads(); y[i] = s[0];"},
    {"UsedFromShared", "s[t] = v; __syncthreads(); y[i] = s[5] * 2;", "Thread 5 of block 100 uses `v`"},
    {"SumUsedFromShared", "s[t] = v + 1; __syncthreads(); y[i] = s[5];", "Thread 5 of block 100 uses `v`"},
});

using UnsetInAnUnrecordedBlock = testing::TestWithParam<ValueUse>;

TEST_P(UnsetInAnUnrecordedBlock, IsJudgedByTheGuards) {
  const std::string source = fmt::format(R"(__global__ void k(int* y) {{
    __shared__ int s[32];
    const int t = threadIdx.x, i = blockIdx.x * 32 + t;
    int v;
    if (i != 3205) v = t;
    {}
  }})",
                                         GetParam().body);
  for (const DeviceKind device : devices_at_hand()) {
    Trace trace = traced(source, "--grid 200 --block 32 --arg y=uninit(6400)", device, 4000);
    // The CPU device keeps the block, and must come to the same verdict with it as without.
    const std::vector<std::string> with_screening = outlines(trace);
    trace.launches[0].screening.reset();
    std::erase_if(trace.launches[0].blocks, [](const RecordedBlock& block) { return block.index == 100; });
    EXPECT_EQ(outlines(trace).size(), with_screening.size());
    ASSERT_THAT(trace.launches[0].blocks, testing::Not(IsEmpty()));
    if (GetParam().says == nullptr) {
      EXPECT_THAT(outlines(trace), IsEmpty());
      EXPECT_TRUE(is_sound(trace.launches[0]));
    } else {
      EXPECT_THAT(outlines(trace), ElementsAre(HasSubstr(GetParam().says)));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, UnsetInAnUnrecordedBlock, testing::ValuesIn(unrecorded_uses),
                         [](const auto& test) { return test.param.name; });

TEST(UnsetVariables, AreReportedFromTheFaultsAloneInOlderFormats) {
  Trace trace = trace_text(R"(__global__ void k(int* y, int* z) {
    const int t = threadIdx.x;
    int base, v;
    if (t == 0) base = *z;
    y[t] = __shfl_sync(0xf, base, 0);
    if (t < 3) v = t;
    y[t + 4] = v;
  })",
                           "--block 4 --arg y=uninit(8) --arg z=zeros(1)");
  for (Site& site : trace.kernels[0].sites) {
    site.instruction = site.unset = "";
    site.constants.clear();
  }
  ASSERT_EQ(trace.launches[0].faults.size(), 2U);
  for (Fault& fault : trace.launches[0].faults) fault.kind = FaultKind::unset_variable;
  EXPECT_THAT(outlines(trace), ElementsAre(HasSubstr("line 7: Thread 3 uses `v`")));
}

TEST(UnwrittenCells, OnlyThoseThatAreUsedAreCountedAndMarked) {
  const replay::Replay replay(trace_text(R"(__global__ void k(int* y) {
    __shared__ int s[8];
    const int v = s[threadIdx.x];
    y[threadIdx.x] = threadIdx.x >= 6 ? v : 0;
  })",
                                         "--block 8 --arg y=uninit(8)"));
  const findings::Findings findings = findings::analyse(replay).findings;
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].count, 2U);
  ASSERT_EQ(findings[0].cells.size(), 2U);
  EXPECT_EQ(offset_of(findings[0].cells[0].address), 24);
  EXPECT_EQ(replay.steps()[findings[0].step].place.line, 3U);
}

TEST(UnwrittenCells, MayPassThroughALibrary) {
  EXPECT_THAT(outlines(R"(#include <cub/block/block_scan.cuh>
    __global__ void k(const int* x, int n, int* y) {
      using Scan = cub::BlockScan<int, 64>;
      __shared__ Scan::TempStorage scratch;
      int items[1];
      if (threadIdx.x < n) items[0] = x[threadIdx.x];
      Scan(scratch).InclusiveSum(items, items);
      if (threadIdx.x < n) y[threadIdx.x] = items[0];
    })",
                       "--block 64 --arg x=iota(25) --arg n=25 --arg y=uninit(25)", DeviceKind::cpu),
              IsEmpty());
}

TEST(UnwrittenCells, BitFieldsMayBeSetInGlobalMemory) {
  EXPECT_THAT(outlines(R"(struct Flags { unsigned a : 3, b : 4; };
    __global__ void k(Flags* y) { y[0].a = 1; y[0].b = 2; Flags f; f.a = 3; f.b = 4; y[1] = f; })",
                       "--block 1 --arg y=uninit(2)", DeviceKind::cpu),
              IsEmpty());
}

}  // namespace
}  // namespace warpwalk::tests
