#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "kernels/native/native_platform.hpp"
#include "tests/support/requests.hpp"
#include "visualizer/findings/report.hpp"

namespace warpwalk::tests {
namespace {

// Each row is one warp's access, with what Nsight Compute 2025.3 measured for it on an H200.
TEST(Costs, OfATracedKernelMatchEveryMeasuredAccess) {
  const ScratchFolder folder;
  folder.write("k.cu",
               R"(template <typename T> __global__ void k(T* x, const int* at, unsigned lanes, int kind) {
    __shared__ T cell[2048];
    if ((lanes >> threadIdx.x & 1) == 0) return;
    T* const place = (kind < 2 ? x : cell) + at[threadIdx.x];
    T value = x[0];
    if (kind % 2 == 0) value = *place; else *place = value;
    x[4096 + threadIdx.x] = value;
  })");
  launch::Runner runner{native::native_platform()};
  launch::Remarks remarks;
  std::istringstream table(system::read_file("tests/visualizer/findings/access_costs.csv"));
  std::string row;
  std::getline(table, row);
  int rows = 0;
  for (; std::getline(table, row); ++rows) {
    std::istringstream cells(row);
    std::array<std::string, 6> cell;
    for (std::string& each : cell) std::getline(cells, each, ',');
    auto& [space, operation, width, lanes, elements, measured] = cell;
    std::ranges::replace(elements, ' ', ',');
    const std::string flags = fmt::format(
        "--kernel k<{}> --block 32 --arg x=uninit(4128) --arg at=[{}] --arg lanes={} --arg kind={}",
        width == "4"   ? "float"
        : width == "8" ? "double"
                       : "float4",
        elements, lanes, (space == "shared" ? 2 : 0) + (operation == "store" ? 1 : 0));
    const replay::Replay replay(runner.trace(cpu_request(folder.path() / "k.cu", flags), remarks));
    const findings::LineCost cost = findings::analyse(replay).costs.at({0, 6});
    EXPECT_EQ((space == "shared" ? cost.shared_wavefronts : cost.global_sectors).actual,
              std::stoull(measured))
        << row;
  }
  EXPECT_EQ(rows, 350);
}

TEST(Costs, AreKeptByLineBesideTheIdeal) {
  const replay::Replay replay(trace_text(R"(__global__ void k(float* x, int* bins) {
    __shared__ float cell[2048];
    cell[threadIdx.x * 32] = 1;
    x[threadIdx.x * 2] = 1;
    if ((threadIdx.x & 33) == 0) return;
    atomicAdd(&bins[threadIdx.x / 8], 1);
  })",
                                         "--block 64 --arg x=zeros(128) --arg bins=zeros(8)"));
  const findings::LineCosts costs = findings::analyse(replay).costs;
  EXPECT_EQ(costs.at({0, 3}).shared_wavefronts, (Cost{64, 2}));
  EXPECT_EQ(costs.at({0, 4}).global_sectors, (Cost{16, 8}));
  EXPECT_EQ(costs.at({0, 5}).divergent_branches, 1U);
  EXPECT_EQ(costs.at({0, 6}).atomic_turns, (Cost{4 + 8, 2}));
}

TEST(Costs, DoNotDependOnTheOrderOfAtomics) {
  const auto costs = [](const char* schedule) {
    return findings::analyse(
               replay::Replay(trace_input(
                   "histogram", fmt::format("--set n=1000 --set threads=96 --schedule {}", schedule))))
        .costs;
  };
  EXPECT_TRUE(costs("forward") == costs("3"));
  EXPECT_TRUE(costs("forward") == costs("reverse"));
}

}  // namespace
}  // namespace warpwalk::tests
