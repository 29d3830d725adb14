#include "kernels/trace/trace_file.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <functional>
#include <random>

#include "kernels/base/compression.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "tests/support/scratch.hpp"

namespace warpwalk::tests {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::size_t opening_size = 12;

// A warp whose first three lanes each have the same columns, at one site.
Bytes stream_of(std::uint32_t site, const std::vector<Bits>& columns, LaneMask lanes = 7,
                LaneMask skipped = 0) {
  Record record{.site = site, .lanes = lanes, .skipped = skipped, .column_count = columns.size()};
  for (std::size_t k = 0; k < columns.size(); ++k) record.columns.at(k).fill(columns[k]);
  Bytes stream;
  append_record(stream, record);
  return stream;
}

Kernel sample_kernel() {
  return {.name = "fold<Larger, 64>",
          .declared = {0, 1},
          .sites = {{.kind = SiteKind::load,
                     .operation = Operation::copy,
                     .scalar = Scalar::f32,
                     .parts = 2,
                     .ordering = Ordering::acquire,
                     .scope = Scope::system,
                     .recorded = true,
                     .place = {1, 2},
                     .in_library = true,
                     .frame = 1,
                     .results = {0, 1},
                     .address = 2,
                     .fixed_address = address_in(9)},
                    {.kind = SiteKind::set, .recorded = true, .inputs = {0}, .variable = 0},
                    {.kind = SiteKind::shuffle, .recorded = true, .results = {1}, .inputs = {0}},
                    {.kind = SiteKind::branch, .recorded = true, .inputs = {no_index}, .target = 4},
                    {.kind = SiteKind::exit}},
          .register_count = 3,
          .frames = {{no_index, "fold"}, {0, ""}},
          .variables = {{"sum", Scalar::f32, {0, 3}, 1}}};
}

// Every field differs from its default somewhere, so that a round trip shows any that is lost.
Trace sample_trace() {
  const Layout pair{"float2", 8, {{".x", 0, Scalar::f32}, {".y", 4, Scalar::f32}}};
  const Bytes load = stream_of(0, {address_in(first_device_region, 8), 1, 2, 3});
  const Launch launch{
      .config = {{3, 2, 1}, {5, 7, 1}, 64, {{"x", 1, 8, Scalar::pointer, address_in(first_device_region)}}},
      .arrays = {{"sum", Space::local, layout_of(Scalar::f32), 4, {}, {}, 0}},
      .blocks = {{1, {load, stream_of(1, {~Bits{0}})}, true, 131, 5, 1U << 31}, {5, {load, {}}, false}},
      .faults = {{FaultKind::failed_assert, 3, 2, 5, 34, 99, "i < n"}},
      .printed = {{5, 34, 1, "sum = 3\n"}},
      .results = {{0, {Bytes(16, 7), {}}}},
      .stopped = true};
  return {.device = {DeviceKind::gpu, "A card"},
          .files = {{"fold.cu", "// é\n"}, {"parts.h", std::string("a\0b", 3)}},
          .arrays = {{"x", Space::constant, pair, 16, {2, 1}, {Bytes(16, 1), Bytes(16, 0)}}},
          .kernels = {sample_kernel()},
          .launches = {launch, launch},
          .notices = {"Only two blocks were recorded."}};
}

std::string error_of(std::string_view bytes) {
  return input_error_of([&] { decode_trace(bytes, "run.wwt"); });
}

// Where each chunk starts, then where the file ends.
std::vector<std::size_t> chunk_bounds(const std::string& file) {
  std::vector<std::size_t> bounds{opening_size};
  while (bounds.back() < file.size()) {
    std::uint64_t size = 0;
    std::memcpy(&size, file.data() + bounds.back(), sizeof size);
    bounds.push_back(bounds.back() + sizeof size + size);
  }
  return bounds;
}

TEST(TraceFile, KeepsEveryField) {
  const ScratchFolder folder;
  Trace trace = sample_trace();
  system::write_file(folder.path() / "run.wwt", encode_trace(trace));
  EXPECT_EQ(load_trace(folder.path() / "run.wwt", system::disk()), trace);
  trace.finished = false;
  system::write_file(folder.path() / "run.wwt", encode_trace(trace));
  EXPECT_EQ(load_trace(folder.path() / "run.wwt", system::disk()), trace);
}

TEST(TraceFile, OpensUnfinishedOnlyWhereItEndsBetweenChunks) {
  const std::string file = encode_trace(sample_trace());
  const std::vector<std::size_t> bounds = chunk_bounds(file);
  ASSERT_EQ(bounds.size(), 6);
  for (std::size_t size = 1; size < file.size(); ++size) {
    if (size > opening_size && std::ranges::binary_search(bounds, size)) {
      EXPECT_FALSE(decode_trace(file.substr(0, size), "run.wwt").finished);
    } else {
      EXPECT_THAT(error_of(file.substr(0, size)), StartsWith("run.wwt: this trace is cut short")) << size;
    }
  }
  EXPECT_EQ(decode_trace(file.substr(0, bounds[3]), "run.wwt").launches.size(), 1);
}

TEST(TraceFile, TellsMissingForeignAndNewerApart) {
  EXPECT_THAT(input_error_of([] { load_trace("absent.wwt", system::disk()); }),
              StartsWith("absent.wwt: cannot read"));
  EXPECT_THAT(error_of(""), StartsWith("run.wwt: this is not a warpwalk trace"));
  EXPECT_THAT(error_of("\x89PNG\r\n\x1a\n and a picture"),
              StartsWith("run.wwt: this is not a warpwalk trace"));
  std::string file = encode_trace(sample_trace());
  file[8] = 100;
  EXPECT_THAT(error_of(file), StartsWith("run.wwt: this trace is from a newer warpwalk (format 100;"));
}

TEST(TraceFile, NoticesChunksThatAreMissingOrOutOfPlace) {
  const std::string file = encode_trace(sample_trace());
  const std::vector<std::size_t> bounds = chunk_bounds(file);
  EXPECT_THAT(error_of(file.substr(0, bounds[2]) + file.substr(bounds[3])), HasSubstr("a chunk is missing"));
  EXPECT_THAT(error_of(file.substr(0, bounds[0]) + file.substr(bounds[1])),
              HasSubstr("header is out of place"));
  EXPECT_THAT(error_of(file + "more"), HasSubstr("goes on after its end"));
}

TEST(TraceFile, NoFlippedBitGivesAnotherTrace) {
  const Trace trace = sample_trace();
  const std::string file = encode_trace(trace);
  for (std::size_t bit = 0; bit < file.size() * 8; ++bit) {
    std::string flipped = file;
    flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ (1 << (bit % 8)));
    // A few bits of a Zstandard frame carry nothing.
    if (error_of(flipped) == "no error") {
      EXPECT_EQ(decode_trace(flipped, "run.wwt"), trace) << bit;
    }
  }
}

TEST(TraceFile, DamageUnderAGoodChecksumIsRefusedOrSound) {
  const std::string file = encode_trace(sample_trace());
  const std::vector<std::size_t> bounds = chunk_bounds(file);
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::size_t chunk = random() % (bounds.size() - 1);
    const std::size_t start = bounds[chunk] + sizeof(std::uint64_t);
    std::string payload = decompress(file.substr(start, bounds[chunk + 1] - start), file.size()).value_or("");
    payload.at(random() % payload.size()) = static_cast<char>(random());
    const std::string frame = compress(payload);
    const std::uint64_t size = frame.size();
    const std::string changed = file.substr(0, bounds[chunk]) +
                                std::string(reinterpret_cast<const char*>(&size), sizeof size) + frame +
                                file.substr(bounds[chunk + 1]);
    const std::string error = error_of(changed);
    if (error == "no error") continue;
    EXPECT_THAT(error, StartsWith("run.wwt: this trace is damaged"));
    ++refused;
  }
  EXPECT_GT(refused, 1500);
}

using Damage = std::pair<const char*, std::function<void(Trace&)>>;

void expect_each_refused(const std::vector<Damage>& damages) {
  for (const auto& [flaw, damage] : damages) {
    Trace trace = sample_trace();
    damage(trace);
    EXPECT_THAT(error_of(encode_trace(trace)), HasSubstr(flaw));
  }
}

TEST(TraceFile, RefusesABadKernel) {
  expect_each_refused({
      {"in no file", [](Trace& t) { t.kernels[0].sites[0].place.file = 2; }},
      {"no known kind", [](Trace& t) { t.kernels[0].sites[0].kind = static_cast<SiteKind>(99); }},
      {"no known type", [](Trace& t) { t.kernels[0].variables[0].scalar = static_cast<Scalar>(99); }},
      {"number of parts", [](Trace& t) { t.kernels[0].sites[0].parts = 0; }},
      {"a register", [](Trace& t) { t.kernels[0].register_count = 2; }},
      {"too many registers", [](Trace& t) { t.kernels[0].register_count = no_index; }},
      {"too few operands", [](Trace& t) { t.kernels[0].sites[1].inputs.clear(); }},
      {"leads nowhere", [](Trace& t) { t.kernels[0].sites[3].target = 5; }},
      {"no known variable", [](Trace& t) { t.kernels[0].sites[1].variable = no_index; }},
      {"site is in no frame", [](Trace& t) { t.kernels[0].sites[0].frame = 2; }},
      {"variable is in no frame", [](Trace& t) { t.kernels[0].variables[0].frame = 2; }},
      {"before its parent", [](Trace& t) { t.kernels[0].frames[0].parent = 1; }},
      {"runs off its end", [](Trace& t) { t.kernels[0].sites[4].kind = SiteKind::compute; }},
  });
}

TEST(TraceFile, RefusesABadArray) {
  expect_each_refused({
      {"outside its element", [](Trace& t) { t.arrays[0].element.size = 7; }},
      {"no fields", [](Trace& t) { t.arrays[0].element.fields.clear(); }},
      {"exceed its size", [](Trace& t) { t.arrays[0].extents = {2, 2}; }},
      {"wrong size", [](Trace& t) { t.arrays[0].initial.written.pop_back(); }},
      {"wrong size", [](Trace& t) { t.launches[1].results[0].contents.bytes.pop_back(); }},
      {"wrong space", [](Trace& t) { t.arrays[0].space = Space::shared; }},
      {"too large", [](Trace& t) { t.arrays[0].size = Bits{1} << 41; }},
      {"too large", [](Trace& t) { t.launches[0].arrays[0].size = Bits{1} << 40; }},
      {"no known variable", [](Trace& t) { t.launches[0].arrays[0].variable = 1; }},
      {"of no array", [](Trace& t) { t.launches[0].results[0].array = 1; }},
  });
}

TEST(TraceFile, RefusesABadLaunch) {
  expect_each_refused({
      {"has no kernel", [](Trace& t) { t.launches[0].kernel = 1; }},
      {"grid has an impossible", [](Trace& t) { t.launches[0].config.grid.z = 0; }},
      {"block has an impossible", [](Trace& t) { t.launches[0].config.block.z = 30; }},
      {"out of place", [](Trace& t) { t.launches[0].blocks[1].index = 6; }},
      {"out of place", [](Trace& t) { t.launches[0].blocks[1].index = 1; }},
      {"number of warps", [](Trace& t) { t.launches[0].blocks[0].warps.pop_back(); }},
      {"a fault", [](Trace& t) { t.launches[0].faults[0].thread = 35; }},
      {"some output", [](Trace& t) { t.launches[0].printed[0].site = 5; }},
  });
}

TEST(TraceFile, KeepsAndChecksTheOptimisedBuildsCountsAndTheEstimate) {
  Trace trace = sample_trace();
  trace.estimate = std::string("any\0bytes", 9);
  const Fault misaligned{FaultKind::misaligned, 0, 2, 5, 34, address_in(first_device_region, 4)};
  OptimisedAccess& access = trace.launches[1].optimised.emplace().emplace_back(
      Place{1, 2}, SiteKind::store, 16, SiteTotal{0, first_device_region, {8, 4}}, misaligned);
  EXPECT_TRUE(decode_trace(encode_trace(trace), "run.wwt") == trace);
  access.total.site = 5;
  EXPECT_THAT(error_of(encode_trace(trace)), HasSubstr("a count of the optimised build has no kind or site"));
  access.place.file = 2;
  EXPECT_THAT(error_of(encode_trace(trace)), HasSubstr("a place is in no file"));
}

TEST(TraceFile, RefusesBadRecords) {
  const auto with = [](const Bytes& stream) {
    return [stream](Trace& t) { t.launches[1].blocks[1].warps[1] = stream; };
  };
  const Address array = address_in(first_device_region);
  expect_each_refused({
      {"cannot be read", with({1})},
      {"no recorded site", with(stream_of(4, {}))},
      {"no recorded site", with(stream_of(5, {}))},
      {"wrong columns", with(stream_of(1, {1, 2}))},
      {"wrong lanes", with(stream_of(1, {1}, 15))},
      {"wrong lanes", with(stream_of(1, {1}, 1, 2))},
      {"from no lane", with(stream_of(2, {7, 0, 0, 32}))},
      {"outside its array", with(stream_of(0, {array + 12, 0, 0, 0}))},
      {"outside its array", with(stream_of(0, {array - 4, 0, 0, 0}))},
      {"outside its array", with(stream_of(0, {0, 0, 0, 0}))},
  });
  Trace skipped = sample_trace();
  with(stream_of(0, {array + 12, 0, 0, 0}, 7, 7))(skipped);
  EXPECT_EQ(error_of(encode_trace(skipped)), "no error");
}

}  // namespace
}  // namespace warpwalk::tests
