#include "kernels/system/bounded_run.hpp"

#include <gmock/gmock.h>

namespace warpwalk::tests {
namespace {

system::Spawn shell(const std::string& script) { return system::command_in({}, {"/bin/sh", "-c", script}); }

TEST(BoundedRun, StopsAProgramThatPrintsWithoutEnd) {
  const system::BoundedRun ran = run_bounded(shell("while :; do echo 'ms: 12'; done"), {.seconds = 1});
  EXPECT_EQ(ran.ending(), "ran out of time");
  EXPECT_LE(ran.output.size(), 65536);
  EXPECT_EQ(ran.line_after("ms: "), "12");
  EXPECT_EQ(ran.line_after("s: "), std::nullopt);
}

TEST(BoundedRun, KeepsAllOutputWithinItsBound) {
  const system::BoundedRun ran =
      run_bounded(shell("head -c 300000 /dev/zero; echo end >&2; exit 3"), {.most_output = 400000});
  EXPECT_EQ(ran.output, std::string(300000, '\0') + "end\n");
  EXPECT_EQ(ran.ending(), "exited with status 3");
}

TEST(BoundedRun, WaitsForAProgramThatClosesItsOutput) {
  for (const std::uint32_t seconds : {0, 600})
    EXPECT_EQ(run_bounded(shell("exec >&- 2>&-; sleep 0.1; exit 4"), {seconds}).ending(),
              "exited with status 4");
}

TEST(BoundedRun, ImposesItsLimitsOnChildrenToo) {
  system::Spawn request = shell("sh -c 'ulimit -t; ulimit -d; ulimit -c'; :");
  request.limits = {.processor_seconds = 7, .data_bytes = 64 << 20};
  EXPECT_EQ(run_bounded(request, {}).output, "7\n65536\n0\n");
}

}  // namespace
}  // namespace warpwalk::tests
