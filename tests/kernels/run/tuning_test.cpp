// The CPU device gives one trace, whatever its threads and whether or not it takes shortcuts.
#include <driver_types.h>
#include <gmock/gmock.h>

#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/system/cores.hpp"
#include "tests/support/run_source.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

// Returns the trace in forward order.
Trace expect_one_trace(const char* source, const TestLaunch& launch, devices::RunOptions options = {}) {
  const run::Plan plan = plan_source(source, launch);
  Trace expected;
  for (const devices::Schedule::Kind kind :
       {devices::Schedule::Kind::seeded, devices::Schedule::Kind::reverse,
        devices::Schedule::Kind::forward}) {
    options.schedule = {kind, 3};
    expected = record(plan, *cpu::open_cpu_device({.threads = 1, .takes_shortcuts = false}), options);
    for (const std::uint32_t threads : {1U, 2U, 5U}) {
      // Short stints share out even these small launches. With none, each is one block.
      for (const int grain : {0, 100}) {
        const auto device =
            cpu::open_cpu_device({.threads = threads, .grain = std::chrono::microseconds(grain)});
        EXPECT_TRUE(record(plan, *device, options) == expected)
            << threads << " threads, grain " << grain << ", " << to_string(options.schedule);
      }
    }
  }
  return expected;
}

constexpr const char* sums = R"(__global__ void k(const float* x, float* total, int* bins) {
  __shared__ int seen;
  if (threadIdx.x == 0) seen = 0;
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(total, 1 / (x[i] + 3));
  atomicAdd(threadIdx.x % 2 ? &seen : &bins[i % 7], 1);
  atomicCAS(&bins[7], i, i + 1);
  if (i == 5000) bins[8] = bins[0];
})";

TEST(AnyThreads, SumFloatsAndNumberAtomicsInOneOrder) {
  const Trace trace = expect_one_trace(sums, {{200}, {40}, {counting(8000), zeros(1), zeros(9)}});
  float total = 0;
  for (int i = 0; i < 8000; ++i) total += 1 / (static_cast<float>(i) + 3);
  EXPECT_THAT(final_values(trace, "total"), ElementsAre(total));
  EXPECT_EQ(final_values(trace, "bins")[7], 8000);
}

TEST(AnyThreads, RecordTheSameBlocksUnderABudget) {
  const TestLaunch launch{{200}, {40}, {counting(8000), zeros(1), zeros(9)}};
  const std::size_t recorded =
      expect_one_trace(sums, launch, {.record_budget = 80'000, .screens = false}).launches[0].blocks.size();
  EXPECT_THAT(recorded, testing::AllOf(testing::Gt(20U), testing::Lt(180U)));
  const Trace sample = expect_one_trace(sums, launch, {.most_recorded_blocks = 3, .keeps_sorts = false});
  EXPECT_THAT(sample.launches[0].blocks.size(), testing::AllOf(testing::Gt(4U), testing::Lt(8U)));
  EXPECT_NE(find_block(sample.launches[0].blocks, 5000 / 40), nullptr) << "it has a race";
}

TEST(AnyThreads, HandOutTicketsAndPassOnWhatRacesInOneOrder) {
  const Trace trace = expect_one_trace(R"(__global__ void k(int* chain, char* last, int* next, int* late) {
    const int b = blockIdx.x;
    chain[b + 1] = (b % 10 == 0 && b > 0 ? chain[b - 1] + 1 : b) + (b > 90 ? late[0] : 0);
    last[threadIdx.x + b % 3] = b;
    if (b % 25 == 24) last[40] = atomicAdd(next, 1) + clock();
    if (b == 90) late[0] = 1000;
  })",
                                       {{120}, {32}, {unwritten(121), unwritten(41), zeros(1), zeros(1)}});
  EXPECT_EQ(final_values(trace, "chain")[11], 9);
  EXPECT_EQ(final_values(trace, "chain")[92], 1091);
  EXPECT_THAT(final_values(trace, "next"), ElementsAre(128));
}

TEST(AnyThreads, PrintAndFaultAlike) {
  const Trace trace = expect_one_trace(R"(__global__ void k(int* x, int big) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] += i * big;
    if (i % 50 == 0) printf("%d has %d\n", i, x[i]);
    assert(i % 999 != 998);
  })",
                                       {{100}, {33}, {counting(3000), 1 << 20}});
  const auto counted = [](int count) { return testing::Field(&Fault::count, count); };
  EXPECT_THAT(trace.launches[0].faults,
              testing::IsSupersetOf({counted(3300 - 2048), counted(300), counted(3)}));
  EXPECT_THAT(output_of(trace), testing::StartsWith("0 has 0\n50 has 52428850\n"));
}

TEST(AnyThreads, WaitForALaterBlockAndStopAtAnEndlessOne) {
  const char* source = R"(__global__ void k(volatile int* flag, int* out, int raiser) {
    if (blockIdx.x == 20) while (*flag == 0) {}
    if (blockIdx.x == raiser) *flag = 1;
    out[blockIdx.x] = 1;
  })";
  const devices::RunOptions options{.step_limit = 2000};
  EXPECT_THAT(final_values(expect_one_trace(source, {{60}, {2}, {zeros(1), zeros(60), 40}}, options), "out"),
              Each(1));
  EXPECT_TRUE(expect_one_trace(source, {{60}, {2}, {zeros(1), zeros(60), -1}}, options).launches[0].stopped);
}

TEST(AnyThreads, RunLongBlocksInPlace) {
  const Trace trace = expect_one_trace(R"(__global__ void k(int* x, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) x[i] += 2;
  })",
                                       {{4}, {3}, {filled(60'000, 1), 60'000}}, {.most_recorded_blocks = 1});
  EXPECT_THAT(final_values(trace, "x"), Each(3));
}

// Each warp has one pair of numbers, since one hard lane would send the whole warp past the shortcut.
TEST(Shortcuts, AgreeWithTheHandlersOnEveryPairOfHardNumbers) {
  const std::vector<double> bits{0,          1,          3,          31,         32,
                                 46341,      0x00400000, 0x3f800000, 0x3fc00000, 0x4effffff,
                                 0x4f000000, 0x7f800000, 0x7fc00001, 0x7fffffff, 0x80000000,
                                 0xbfc00000, 0xcf000000, 0xff800000, 0xffffffff};
  const run::Plan plan = plan_source(R"(template <typename T> __device__ void any(T a, T b) {
    T x = a + b; x = a - b; x = a * b; x = a / b; x = -a; x = min(a, b); x = max(a, b);
    bool is = a < b; is = a <= b; is = a == b; is = a != b; is = a > b;
    float f = a; double d = a; int i = a; long long l = a;
  }
  template <typename T> __device__ void whole(T a, T b) { any(a, b); T x = a % b; x = a << b; x = a >> b; }
  template <typename T> __device__ void real(T a, T b) { any(a, b); T x = fabs(a); x = sqrt(a); x = fma(a, b, a); }
  __global__ void k(const unsigned* bits) {
    const unsigned a = bits[blockIdx.x], b = bits[blockIdx.y];
    whole<unsigned>(a, b);
    whole<int>(a, b);
    whole<long long>((long long)a << 32 | b, (int)b);
    real(__uint_as_float(a), __uint_as_float(b));
    real(__hiloint2double(a, 0), __hiloint2double(b, 0));
  })",
                                     {{19, 19}, {35}, {bits}});
  EXPECT_TRUE(trace_plan(plan) == record(plan, *cpu::open_cpu_device({.takes_shortcuts = false})));
}

TEST(CpuOptions, GiveTheMemoryAndStartTheThreads) {
  int started = 0;
  const auto device = cpu::open_cpu_device(
      {.threads = 3, .grain = {}, .memory_bytes = 4096, .start_thread = [&](const devices::ThreadBody& body) {
         ++started;
         return std::jthread(body);
       }});
  record(plan_source("__global__ void k(int* x) { x[blockIdx.x] = 1; }", {{64}, {1}, {zeros(64)}}), *device);
  EXPECT_EQ(started, 2);
  EXPECT_EQ(device->memory_bytes(), 4096U);
}

// The device writes the numbers out, so as to need no toolkit.
TEST(ModelledCard, NumbersItsAttributesAsTheToolkitDoes) {
  const std::map<int, std::vector<int>> by_value{
      {1,
       {cudaDevAttrGpuOverlap, cudaDevAttrConcurrentKernels, cudaDevAttrCanMapHostMemory,
        cudaDevAttrHostRegisterSupported, cudaDevAttrUnifiedAddressing, cudaDevAttrManagedMemory,
        cudaDevAttrConcurrentManagedAccess, cudaDevAttrStreamPrioritiesSupported,
        cudaDevAttrMemoryPoolsSupported, cudaDevAttrCooperativeLaunch}},
      {2, {cudaDevAttrAsyncEngineCount}},
      {4, {cudaDevAttrMultiProcessorCount}},
      {5, {cudaDevAttrComputeCapabilityMinor}},
      {7, {cudaDevAttrComputeCapabilityMajor}},
      {16, {cudaDevAttrMaxBlocksPerMultiprocessor}},
      {32, {cudaDevAttrWarpSize, cudaDevAttrTexturePitchAlignment}},
      {64, {cudaDevAttrMaxBlockDimZ, cudaDevAttrGlobalMemoryBusWidth}},
      {512, {cudaDevAttrTextureAlignment}},
      {1000, {cudaDevAttrClockRate, cudaDevAttrMemoryClockRate}},
      {1024,
       {cudaDevAttrMaxThreadsPerBlock, cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrMaxBlockDimX,
        cudaDevAttrMaxBlockDimY}},
      {48 << 10, {cudaDevAttrMaxSharedMemoryPerBlock}},
      {65535, {cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ}},
      {64 << 10,
       {cudaDevAttrMaxSharedMemoryPerBlockOptin, cudaDevAttrMaxSharedMemoryPerMultiprocessor,
        cudaDevAttrTotalConstantMemory, cudaDevAttrMaxRegistersPerBlock,
        cudaDevAttrMaxRegistersPerMultiprocessor}},
      {1 << 20, {cudaDevAttrL2CacheSize}},
      {0x7fffffff, {cudaDevAttrMaxPitch, cudaDevAttrMaxGridDimX}}};
  std::vector<int> expected(cudaDevAttrMax);
  for (const auto& [value, attributes] : by_value) {
    for (const int which : attributes) expected[which] = value;
  }
  const auto device = cpu::open_cpu_device();
  for (int which = 1; which < cudaDevAttrMax; ++which)
    EXPECT_EQ(device->attribute(which), expected[which]) << which;
  EXPECT_FALSE(device->attribute(cudaDevAttrMax));
}

TEST(ThreadCount, ComesFromTheEnvironmentOrTheAllowedCores) {
  const auto count_with = [](const char* text) {
    const ScopedVariable variable("WARPWALK_THREADS", text);
    return system::thread_count();
  };
  EXPECT_EQ(count_with("7"), 7U);
  for (const char* bad : {"0", "-1", "2x", "99999999999"})
    EXPECT_THAT(input_error_of([&] { count_with(bad); }), HasSubstr("WARPWALK_THREADS is"));

  cpu_set_t before;
  ASSERT_EQ(sched_getaffinity(0, sizeof before, &before), 0);
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  EXPECT_EQ(count_with(""), 1U);
  sched_setaffinity(0, sizeof before, &before);
}

}  // namespace
}  // namespace warpwalk::tests
