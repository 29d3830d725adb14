// What must hold of any trace, tried on every sample under several schedules.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <tuple>

#include "kernels/trace/events.hpp"
#include "tests/visualizer/replay/replay_checks.hpp"
#include "visualizer/replay/caption.hpp"
#include "visualizer/replay/execution_order.hpp"
#include "visualizer/replay/navigation.hpp"
#include "visualizer/replay/threads.hpp"
#include "visualizer/replay/tree_text.hpp"

namespace warpwalk::tests {
namespace {

using testing::IsEmpty;

// Plays forwards with no index: it applies each record to plain maps of bytes and variables.
class Player {
 public:
  explicit Player(const replay::Replay& replay) : replay_(&replay) {}

  void play(std::uint32_t step) {
    const replay::Step& here = replay_->steps()[step];
    launch_ = here.launch;
    if (here.kind == replay::StepKind::start) {
      variables_.clear();
      std::erase_if(bytes_, [](const auto& byte) { return byte.first.first.region >= first_launch_region; });
    }
    const replay::ExecutionOrder& order = replay_->order(launch_);
    for (std::uint32_t tick = here.first_tick; tick < here.end_tick; ++tick) {
      const Site& site = order.site(tick);
      std::map<std::pair<Bits, replay::ThreadId>, std::vector<Bits>> moves;
      for (const replay::RecordSlice& slice : order.slices(tick)) {
        Record record;
        order.read(slice, record);
        for_each_lane(record.lanes & ~record.skipped, [&](std::uint32_t lane) {
          const Bits turn = has_order(site, record) ? record.columns.at(order_column(site))[lane] : 0;
          std::vector<Bits>& values = moves[{turn, order.thread_of(slice.warp, lane)}];
          for (const LaneValues& column : record.columns) values.push_back(column[lane]);
        });
      }
      for (const auto& [key, values] : moves) apply(site, values, {key.second, step});
    }
  }

  [[nodiscard]] replay::Cell cell(const replay::ArrayId& id, std::uint64_t element,
                                  const Field& field) const {
    const Array& array = array_in(*replay_, launch_, id.region);
    replay::Cell cell{replay::CellStatus::written, field.scalar};
    for (std::uint32_t k = 0; k < size_of(field.scalar); ++k) {
      const std::uint64_t offset = (element * array.element.size) + field.offset + k;
      const auto found = bytes_.find({copy_of(array, id), offset});
      const Byte byte = found == bytes_.end() ? Byte{} : found->second;
      const bool given = id.region < first_launch_region && array.initial.is_written(offset);
      if (!byte.writer && !given) cell.status = replay::CellStatus::unwritten;
      const std::uint8_t before =
          id.region < first_launch_region ? array.initial.bytes[offset] : unwritten_byte;
      cell.bits |= Bits{byte.writer ? byte.value : before} << (8 * k);
      if (array.space == Space::shared && byte.stored_as == Scalar::f32 && size_of(field.scalar) == 4)
        cell.scalar = Scalar::f32;
      keep_later(cell.writer, byte.writer);
      keep_later(cell.reader, byte.reader);
    }
    return cell;
  }

  [[nodiscard]] std::map<std::uint32_t, replay::VariableValue> variables(replay::ThreadId thread) const {
    const auto found = variables_.find(thread);
    return found == variables_.end() ? std::map<std::uint32_t, replay::VariableValue>{} : found->second;
  }

 private:
  struct Byte {
    std::uint8_t value = 0;
    Scalar stored_as = Scalar::u8;
    std::optional<replay::Touch> writer;
    std::optional<replay::Touch> reader;
  };

  static void keep_later(std::optional<replay::Touch>& kept, const std::optional<replay::Touch>& other) {
    if (other && (!kept || std::tie(kept->step, kept->thread) < std::tie(other->step, other->thread)))
      kept = other;
  }

  static replay::ArrayId copy_of(const Array& array, const replay::ArrayId& id) {
    if (array.space == Space::local) return id;
    return {id.region, {array.space == Space::shared ? id.owner.block : 0}};
  }

  void set(std::uint32_t variable, Bits bits, const replay::Touch& touch) {
    const Scalar scalar = replay_->kernel(launch_).variables[variable].scalar;
    variables_[touch.thread][variable] = {variable, truncate(bits, size_of(scalar)), touch.step};
  }

  void apply(const Site& site, const std::vector<Bits>& values, const replay::Touch& touch) {
    if (site.kind == SiteKind::set) set(site.variable, values[column::value], touch);
    if (!is_access(site.kind)) return;
    const Address address = values[column::address];
    const Array& array = *find_array(replay_->trace(), replay_->launch(launch_), address);
    if (array.variable != no_index && site.kind == SiteKind::store)
      set(array.variable, values[column::first_part], touch);
    if (array.name.empty()) return;
    const std::uint32_t size = size_of(site.scalar);
    for (std::uint32_t k = 0; k < site.parts * size; ++k) {
      Byte& byte = bytes_[{copy_of(array, {region_of(address), touch.thread}), offset_of(address) + k}];
      if (site.kind != SiteKind::store) byte.reader = touch;
      if (site.kind == SiteKind::load) continue;
      const Bits value =
          values[site.kind == SiteKind::atomic ? column::new_value : column::first_part + (k / size)];
      byte.value = static_cast<std::uint8_t>(value >> (8 * (k % size)));
      byte.stored_as = site.scalar;
      byte.writer = touch;
    }
  }

  const replay::Replay* replay_;
  std::uint32_t launch_ = 0;
  std::map<std::pair<replay::ArrayId, std::uint64_t>, Byte> bytes_;
  std::map<replay::ThreadId, std::map<std::uint32_t, replay::VariableValue>> variables_;
};

template <typename Visit>
void for_each_cell(const replay::Replay& replay, std::uint32_t launch, replay::ThreadId owner, Visit visit) {
  for (const unsigned region : named_regions(replay, launch)) {
    const Array& array = array_in(replay, launch, region);
    for (std::uint64_t element = 0; element < array.length(); ++element) {
      for (std::uint32_t field = 0; field < array.element.fields.size(); ++field) {
        visit(array, replay::ArrayId{region, owner}, element, field);
      }
    }
  }
}

void expect_state(const replay::Replay& replay, std::uint32_t step, const Player& player,
                  replay::ThreadId thread) {
  const std::uint32_t launch = replay.steps()[step].launch;
  for_each_cell(
      replay, launch, thread,
      [&](const Array& array, const replay::ArrayId& id, std::uint64_t element, std::uint32_t field) {
        ASSERT_EQ(replay.memory().cell(step, id, element, field),
                  player.cell(id, element, array.element.fields[field]))
            << array.name << "[" << element << "] at step " << step;
      });
  const replay::ThreadState state = thread_state(replay, step, thread);
  const std::map<std::uint32_t, replay::VariableValue> played = player.variables(thread);
  for (const replay::VariableValue& value : state.variables)
    EXPECT_EQ(value, played.at(value.variable)) << "step " << step;
  for (const auto& [index, value] : played) {
    const Variable& variable = replay.kernel(launch).variables[index];
    if (variable.frame == 0 && variable.declared <= state.place) {
      EXPECT_THAT(state.variables, testing::Contains(value)) << variable.name << " at step " << step;
    }
  }
}

void expect_seeking_equals_playing(const replay::Replay& replay, std::uint32_t seed) {
  constexpr std::size_t most_seeks = 60;
  std::mt19937 random(seed);
  std::vector<std::uint32_t> visits(replay.steps().size());
  std::iota(visits.begin(), visits.end(), 0);
  std::ranges::shuffle(visits, random);
  visits.resize(std::min(visits.size(), most_seeks));

  std::map<std::uint32_t, Player> played;
  Player player(replay);
  for (std::uint32_t step = 0; step < replay.steps().size(); ++step) {
    player.play(step);
    if (std::ranges::find(visits, step) != visits.end()) played.emplace(step, player);
  }
  for (const std::uint32_t step : visits) {
    const LaunchConfig& config = replay.launch(replay.steps()[step].launch).config;
    const replay::ThreadId thread{random() % config.grid.count(),
                                  static_cast<std::uint32_t>(random() % config.block.count())};
    expect_state(replay, step, played.at(step), thread);
  }
}

std::vector<Record> interleave(LaneRecords lanes, std::mt19937& random) {
  std::vector<std::size_t> turns;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    turns.insert(turns.end(), lanes[lane].size(), lane);
    std::ranges::reverse(lanes[lane]);
  }
  std::ranges::shuffle(turns, random);
  std::vector<Record> records;
  for (const std::size_t lane : turns) {
    records.push_back(lanes[lane].back());
    lanes[lane].pop_back();
  }
  return records;
}

class EverySample : public testing::TestWithParam<Sample> {};

TEST_P(EverySample, SeekingToAnyStepInAnyOrderEqualsPlayingToIt) {
  std::uint32_t seed = 0;
  for (const devices::RunOptions& options : schedules()) {
    SCOPED_TRACE(++seed);
    expect_seeking_equals_playing(replay::Replay(trace_sample(GetParam().name, options)), seed);
  }
}

TEST_P(EverySample, RegroupingRecordsIntoSingleLanesChangesNothing) {
  std::mt19937 random(GetParam().name.size());
  for (const devices::RunOptions& options : schedules()) {
    const replay::Replay whole(trace_sample(GetParam().name, options));
    const replay::Replay split(
        rewritten(whole.trace(), [&](LaneRecords lanes) { return interleave(std::move(lanes), random); }));
    ASSERT_EQ(split.steps(), whole.steps());
    for (std::uint32_t step = 0; step < whole.steps().size(); ++step) {
      ASSERT_EQ(warps_in(split, step), warps_in(whole, step));
      ASSERT_EQ(split.memory().accesses(step, 0), whole.memory().accesses(step, 0));
      ASSERT_EQ(warp_state(split, step, 0, 0), warp_state(whole, step, 0, 0));
    }
    EXPECT_EQ(find_marks(split), find_marks(whole));
    EXPECT_EQ(tree_text(split), tree_text(whole));
  }
}

TEST_P(EverySample, ReplaysLegallyAndWithTheValuesThatRan) {
  for (const devices::RunOptions& options : schedules()) {
    const replay::Replay replay(trace_sample(GetParam().name, options));
    EXPECT_THAT(order_faults(replay), IsEmpty());
    EXPECT_THAT(value_faults(replay), IsEmpty());
    if (GetParam().races) continue;
    EXPECT_EQ(replay.steps(),
              replay::Replay(replay.shared_trace(), replay::RecordedOrder::kept_if_ordered).steps());
  }
}

TEST_P(EverySample, LosesNoRecordWhereverEachThreadIsCutShort) {
  std::mt19937 random(GetParam().name.size());
  for (const devices::RunOptions& options : schedules()) {
    Trace trace = rewritten(trace_sample(GetParam().name, options), [&](LaneRecords lanes) {
      for (std::vector<Record>& records : lanes)
        records.resize(std::min(records.size(), random() % ((2 * records.size()) + 1)));
      return interleave(std::move(lanes), random);
    });
    for (RecordedBlock& block : trace.launches[0].blocks) block.complete = false;
    const replay::Replay replay(std::move(trace));
    EXPECT_THAT(order_faults(replay), IsEmpty());
    EXPECT_NE(tree_text(replay), "");
    for (std::uint32_t step = 0; step < replay.steps().size(); ++step)
      EXPECT_NE(caption_of(replay, step, 0).summary, "");
  }
}

INSTANTIATE_TEST_SUITE_P(Replay, EverySample, testing::ValuesIn(samples()),
                         [](const testing::TestParamInfo<Sample>& sample) { return sample.param.name; });

TEST(Replay, SeekingEqualsPlayingAcrossLaunches) {
  const replay::Replay replay(trace_two_pass_sum(200, 16));
  for (std::uint32_t seed = 0; seed < 3; ++seed) expect_seeking_equals_playing(replay, seed);
}

TEST(Replay, EndsEvenIfTheRecordedOrderContradictsItself) {
  const Trace trace = trace_sample("lock");
  const Trace backwards = rewritten(trace, [&](const LaneRecords& lanes) {
    std::vector<Record> records;
    for (const std::vector<Record>& own : lanes) records.insert(records.end(), own.begin(), own.end());
    for (Record& record : records) {
      const Site& site = trace.kernels[0].sites[record.site];
      if (!is_ordered(site)) continue;
      for (Bits& order : record.columns.at(order_column(site))) order = ~order;
    }
    return records;
  });
  EXPECT_THAT(order_faults(replay::Replay(backwards)),
              testing::AllOf(testing::Not(IsEmpty()), testing::Each(testing::HasSubstr("out of its turn"))));
}

}  // namespace
}  // namespace warpwalk::tests
