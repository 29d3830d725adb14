#include "kernels/timing/estimate/l1_cache.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "kernels/screening/access_cost.hpp"

namespace warpwalk::estimate {
namespace {

constexpr float fill_cycles = 0.5F;  // A line that comes in passes through the banks too.

// Each sector with its neighbour: memory is read 64 bytes at a time.
unsigned in_pairs(unsigned sectors) { return sectors | ((sectors & 5) << 1) | ((sectors & 10) >> 1); }

// A line is taken to be gone once a cache's worth of others has come in since its last use.
struct CachedLine {
  double used_at = 0;
  unsigned sectors = 0;
  std::uint32_t fetched_in = 0;  // The round.
  const void* fetcher = nullptr;
};

struct BlockInCache {
  BlockSample* sample = nullptr;
  std::unordered_map<Address, CachedLine> read;  // From L2.
  std::unordered_map<Address, CachedLine> written;
  double new_bytes = 0;
};

struct WarpInCache {
  BlockInCache* block = nullptr;
  const WarpSample* sample = nullptr;
  std::uint32_t at = 0;
  std::size_t next_skip = 0;
  // By step, for those that it has made: its own lines brought in, and its new bytes.
  std::vector<std::pair<float, float>> totals{{0, 0}};
};

class L1Cache {
 public:
  explicit L1Cache(std::vector<L2Request>& passed) : passed_(passed) {}

  void clear() { lines_.clear(); }

  // Every warp makes one access in each round.
  void run(std::span<BlockSample* const> samples, double bytes) {
    capacity_ = bytes / line_bytes;
    std::vector<BlockInCache> blocks(samples.size());
    std::vector<WarpInCache> warps;
    for (std::size_t k = 0; k < samples.size(); ++k) {
      blocks[k].sample = samples[k];
      for (const WarpSample& warp : samples[k]->warps) warps.push_back({&blocks[k], &warp});
    }
    for (bool goes_on = true; std::exchange(goes_on, false); ++round_) {
      for (WarpInCache& warp : warps) goes_on = advance(warp) || goes_on;
    }
    round_ += 2;
  }

 private:
  bool advance(WarpInCache& warp) {
    const std::vector<Step>& steps = warp.sample->steps;
    while (warp.at < steps.size()) {
      const Step& step = steps[warp.at++];
      warp.totals.push_back(warp.totals.back());
      WarpRequest* request = step.request == no_index ? nullptr : &warp.block->sample->requests[step.request];
      const bool is_cached =
          request != nullptr && (request->space == Space::global || request->space == Space::local);
      if (is_cached) serve(warp, step, *request);
      const std::vector<Skip>& skips = warp.sample->skips;
      for (; warp.next_skip < skips.size() && skips[warp.next_skip].end == warp.at; ++warp.next_skip)
        age(warp, skips[warp.next_skip]);
      if (is_cached) return true;
    }
    return false;
  }

  // The skipped iterations would have brought in lines too.
  void age(WarpInCache& warp, const Skip& skip) {
    auto& [lines, bytes] = warp.totals.back();
    const float more_lines = (lines - warp.totals[skip.first].first) * (skip.factor - 1);
    const float more_bytes = (bytes - warp.totals[skip.first].second) * (skip.factor - 1);
    lines += more_lines;
    bytes += more_bytes;
    brought_in_ += more_lines;
    warp.block->new_bytes += more_bytes;
  }

  // Gives the sectors that it lacks.
  unsigned look_up(WarpInCache& warp, Address key, unsigned wanted, L2Request& passed) {
    CachedLine& line = lines_[key];
    if (line.sectors == 0 || brought_in_ - line.used_at > capacity_) {
      line.sectors = 0;
      ++brought_in_;
      ++warp.totals.back().first;
    }
    line.used_at = brought_in_;
    const unsigned missing = wanted & ~line.sectors;
    line.sectors |= wanted;
    if (missing == 0) {
      passed.only_waits = passed.only_waits || (line.fetcher != &warp && round_ == line.fetched_in);
    } else {
      line.fetched_in = round_;
      line.fetcher = &warp;
    }
    return missing;
  }

  void serve(WarpInCache& warp, const Step& step, WarpRequest& request) {
    BlockInCache& block = *warp.block;
    const std::span uses = std::span(block.sample->lines).subspan(request.first_line, request.line_count);
    const bool is_local = request.space == Space::local;
    L2Request passed{.request = &request,
                     .count = step.weight * block.sample->stands_for,
                     .region = region_of(uses.front().line * line_bytes),
                     .reads = request.reads,
                     .writes = request.writes,
                     .lowest = uses.front().line * line_bytes,
                     .highest = (uses.back().line + 1) * line_bytes,
                     .block = block.sample};
    for (const LineUse& use : uses) {
      unsigned sectors = use.mask();
      if (is_local || (!passed.writes && !request.bypasses_l1)) {
        const unsigned missing =
            look_up(warp, use.line ^ (is_local ? block.sample->index << 48 : 0), sectors, passed);
        if (!passed.writes) sectors = missing;
      }
      if (sectors == 0) continue;
      ++passed.lines;
      passed.sectors += static_cast<std::uint32_t>(std::popcount(sectors));
      if (is_local) continue;
      CachedLine& line = (passed.reads ? block.read : block.written)[use.line];
      const unsigned fresh = (passed.reads ? in_pairs(sectors) : sectors) & ~line.sectors;
      const auto bytes =
          static_cast<float>(screening::sector_size) * static_cast<float>(std::popcount(fresh));
      if (fresh == 0) passed.reuse_distance = static_cast<float>(block.new_bytes - line.used_at);
      passed.new_bytes += bytes;
      warp.totals.back().second += bytes;
      line.used_at = block.new_bytes += bytes;
      line.sectors |= fresh;
    }
    passed.only_waits = passed.only_waits && passed.lines == 0 && !passed.writes;
    if (!passed.writes) request.l1_cycles += fill_cycles * static_cast<float>(passed.lines);
    if (passed.lines > 0 || passed.only_waits) passed_.push_back(passed);
  }

  std::vector<L2Request>& passed_;
  std::unordered_map<Address, CachedLine> lines_;
  double capacity_ = 0;
  double brought_in_ = 0;
  std::uint32_t round_ = 1;
};

}  // namespace

std::vector<L2Request> requests_past_l1(std::span<BlockSample> blocks, const GridPlan& plan,
                                        double l1_bytes) {
  std::vector<L2Request> passed;
  L1Cache cache(passed);
  // Blocks that share an SM lie far apart in the grid.
  const std::size_t groups = (blocks.size() + plan.resident - 1) / plan.resident;
  const std::uint64_t turns = (plan.on_fullest_sm + plan.resident - 1) / plan.resident;
  for (std::size_t group = 0; group < groups; ++group) {
    if (group % turns == 0) cache.clear();
    std::vector<BlockSample*> together;
    for (std::size_t k = group; k < blocks.size(); k += groups) together.push_back(&blocks[k]);
    cache.run(together, l1_bytes * static_cast<double>(together.size()) / plan.resident);
  }
  return passed;
}

}  // namespace warpwalk::estimate
