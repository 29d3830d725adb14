#include "kernels/trace/events.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/visualizer/replay/replay_checks.hpp"

namespace warpwalk::tests {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// One thread's events, from "line" on.
std::vector<std::string> events_of(const Trace& trace, std::uint32_t thread) {
  std::vector<std::string> lines;
  const Launch& launch = trace.launches.at(0);
  const std::vector<std::vector<Event>> events = warp_events(trace, launch, launch.blocks.at(0), 0);
  for (const Event& event : events.at(thread)) {
    const std::string json = event_json(trace, 0, 0, thread, event);
    lines.push_back(json.substr(json.find(R"("line")")));
  }
  return lines;
}

TEST(Events, AreWrittenAsTheInterfaceSays) {
  const Trace trace =
      trace_source("__global__ void k(const float* x) {\n int i = 2 * threadIdx.x + 4;\n float v = x[i];\n}",
                   {2}, {2}, {counting(8)});
  std::ostringstream out;
  write_events(trace, out);
  EXPECT_THAT(
      out.str(),
      testing::EndsWith(
          R"({"launch": 0, "block": [1,0,0], "thread": [1,0,0], "line": 2, "kind": "set", "name": "i", "value": 6}
{"launch": 0, "block": [1,0,0], "thread": [1,0,0], "line": 3, "kind": "load", "space": "global", "name": "x", "index": 6, "value": 6.0}
{"launch": 0, "block": [1,0,0], "thread": [1,0,0], "line": 3, "kind": "set", "name": "v", "value": 6.0}
)"));
}

TEST(Events, EveryLineIsJsonOfAKnownKind) {
  for (const char* name : {"mixed", "votes", "ticket", "overrun", "shuffle_max", "scan"}) {
    std::stringstream lines;
    write_events(trace_sample(name), lines);
    EXPECT_NE(lines.str(), "");
    for (std::string line; std::getline(lines, line);) {
      EXPECT_THAT(
          nlohmann::json::parse(line).at("kind").get<std::string>(),
          testing::AnyOf("set", "load", "store", "atomic", "barrier", "fence", "shuffle", "vote", "branch"));
    }
  }
}

TEST(Events, NameFieldsPointersAndVariablesOnTheStack) {
  const std::vector<std::string> events = events_of(trace_sample("mixed"), 4);
  EXPECT_THAT(events, Contains(HasSubstr(R"("kind": "set", "name": "kept", "value": 14})")));
  EXPECT_THAT(events, Not(Contains(HasSubstr(R"("name": "kept", "index")"))));
  EXPECT_THAT(events, Contains(HasSubstr(R"("name": "from", "value": "&x[4]"})")));
  EXPECT_THAT(events,
              Contains(HasSubstr(R"("name": "pairs", "index": 4, "field": ".weight", "value": 2.0})")));
}

TEST(Events, KeepALibrarysEffectsAndLeaveOutItsInsides) {
  const Trace trace = trace_sample("groups");
  std::vector<EventKind> kinds;
  const std::vector<std::vector<Event>> events =
      warp_events(trace, trace.launches[0], trace.launches[0].blocks[0], 0);
  for (const Event& event : events[0]) {
    const bool local =
        (event.kind == EventKind::load || event.kind == EventKind::store) && event.space == Space::local;
    EXPECT_TRUE(!local || !event.name.empty());
    if (event.kind != EventKind::set && !local) kinds.push_back(event.kind);
  }
  EXPECT_THAT(kinds, testing::IsSupersetOf(
                         {EventKind::load, EventKind::shuffle, EventKind::barrier, EventKind::atomic}));
  EXPECT_THAT(kinds, Contains(EventKind::branch).Times(1));
}

TEST(Events, MarkSkippedAccessesAndQuoteWhatJsonCannotHold) {
  const Trace trace =
      trace_source("__global__ void k(float* x) {\n x[0] = 1 / x[-1];\n}", {1}, {1}, {zeros(1)});
  EXPECT_THAT(events_of(trace, 0), ElementsAre(HasSubstr(R"("index": -1, "value": 0.0, "skipped": true})"),
                                               HasSubstr(R"("index": 0, "value": "inf"})")));
}

TEST(Events, CellsAreNamedAsInTheSource) {
  Array tile{.name = "tile", .element = layout_of(Scalar::f32), .size = 48, .extents = {3, 4}};
  EXPECT_EQ(cell_text(tile, 24, 4), "tile[1][2]");
  EXPECT_EQ(cell_text(tile, -4, 4), "tile[-1]");
  EXPECT_EQ(cell_text(tile, 5, 1), "tile[0][1]+1");
  EXPECT_EQ(cell_text({.name = "count", .element = layout_of(Scalar::i32), .size = 4}, 0, 4), "count");
}

}  // namespace
}  // namespace warpwalk::tests
