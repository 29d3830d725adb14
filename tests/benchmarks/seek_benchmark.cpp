// Times a seek and the layout of each view and panel, at 2^16 and 2^20 threads. See docs/performance.md.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <map>
#include <random>
#include <span>

#include "kernels/base/error.hpp"
#include "kernels/system/disk.hpp"
#include "tests/benchmarks/workloads.hpp"
#include "visualizer/diagrams/caption_box.hpp"
#include "visualizer/diagrams/scrubber.hpp"
#include "visualizer/diagrams/source_listing.hpp"
#include "visualizer/diagrams/variables_table.hpp"
#include "visualizer/diagrams/views.hpp"

namespace warpwalk::tests {
namespace {

constexpr int seeks = 200;
constexpr double most_ms = 16;
constexpr double most_ratio = 2;
constexpr diagrams::Size view_frame{1100, 700};
constexpr diagrams::Size panel_frame{640, 400};

// CPU time, so that other programs on the machine count for less.
double ms_taken(const std::function<void()>& work, clockid_t clock = CLOCK_THREAD_CPUTIME_ID) {
  const auto now = [clock] {
    timespec time{};
    clock_gettime(clock, &time);
    return (static_cast<double>(time.tv_sec) * 1e3) + (static_cast<double>(time.tv_nsec) / 1e6);
  };
  const double start = now();
  work();
  return now() - start;
}

struct Times {
  double load_ms = 0;
  std::vector<double> forest_ms;
  std::map<std::string, std::vector<double>> by_part;
};

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

// Anywhere from the whole down to one thing, with each doubling as likely as any other.
void zoom_at_random(const diagrams::Drawing& drawing, std::mt19937& random, diagrams::Selection& selection) {
  std::uniform_real_distribution<double> share;
  const double depth = share(random);
  const double place = share(random);
  for (const diagrams::ZoomArea& area : drawing.zoom_areas) {
    const double count = std::pow(area.total, depth);
    selection.zooms[area.key] = {place * (area.total - count), count};
  }
}

void time_views(const diagrams::ViewInput& input, const diagrams::ViewSources& sources, std::mt19937& random,
                Times& times) {
  for (std::size_t kind = 0; kind < view_names.size(); ++kind) {
    diagrams::Selection selection = input.selection;
    diagrams::Drawing drawing;
    const auto draw = [&] {
      drawing =
          draw_view(static_cast<ViewKind>(kind),
                    {input.replay, input.step, view_frame, selection, input.style, input.findings}, sources);
    };
    const std::string name(view_names.at(kind));
    times.by_part[name].push_back(ms_taken(draw));
    zoom_at_random(drawing, random, selection);
    if (!selection.zooms.empty()) times.by_part[name + ", zoomed"].push_back(ms_taken(draw));
  }
}

void time_panels(const diagrams::ViewInput& input, const diagrams::LoadedRun& run,
                 const diagrams::Listing& listing, Times& times) {
  const auto steps = static_cast<std::uint32_t>(run.replay.steps().size());
  diagrams::ViewInput caption = input;
  caption.frame = {view_frame.width, diagrams::caption_height};
  times.by_part["caption"].push_back(ms_taken([&] { draw_caption(caption); }));
  times.by_part["source"].push_back(ms_taken([&] { draw_listing(input, listing, 0); }));
  times.by_part["variables"].push_back(ms_taken([&] { draw_variables(input); }));
  times.by_part["scrubber"].push_back(
      ms_taken([&] { draw_scrubber(input.style, {view_frame.width, steps}, input.step, run.marks, {}); }));
}

class Seeker {
 public:
  Seeker(const SampleWorkload& workload, std::uint32_t threads, const diagrams::Style& style)
      : style_(style) {
    const auto trace = std::make_shared<const Trace>(workload.trace(threads));
    require(trace->launches[0].blocks.size() == trace->launches[0].config.grid.count(),
            "the benchmark needs every block recorded");
    times_.load_ms = ms_taken([&] { run_ = diagrams::load_run(trace, 0, [] { return false; }); },
                              CLOCK_PROCESS_CPUTIME_ID);
    listing_ = make_listing(style, trace->files[0].text, panel_frame.width);
  }

  void seek() {
    const replay::Replay& replay = run_->replay;
    const auto step = static_cast<std::uint32_t>(random_() % replay.steps().size());
    diagrams::Selection selection{random_() % replay.launch(0).config.grid.count()};
    if (random_() % 2 == 1) selection.thread = random_() % replay.launch(0).config.block.count();
    replay::Forest forest;
    times_.forest_ms.push_back(ms_taken([&] { forest = find_trees(replay, selection.block); }));
    const diagrams::ViewInput input{replay, step, panel_frame, selection, style_, run_->report.findings};
    time_views(input, {*run_, &forest}, random_, times_);
    time_panels(input, *run_, listing_, times_);
  }

  [[nodiscard]] const Times& times() const { return times_; }

 private:
  const diagrams::Style& style_;
  std::shared_ptr<const diagrams::LoadedRun> run_;
  diagrams::Listing listing_;
  std::mt19937 random_{1};  // Both sizes get the same steps and threads.
  Times times_;
};

// Returns whether every part meets both targets.
bool report(std::string_view name, const Times& small, const Times& large) {
  fmt::print("\n{}: load_run {:.0f} ms at 2^16 and {:.0f} ms at 2^20; a block's tree {:.1f} and {:.1f} ms\n",
             name, small.load_ms, large.load_ms, median(small.forest_ms), median(large.forest_ms));
  fmt::print("  {:18}{:>12}{:>8}{:>14}{:>8}{:>8}\n", "ms", "2^16 median", "worst", "2^20 median", "worst",
             "ratio");
  bool all_met = true;
  for (const auto& [part, times] : large.by_part) {
    const auto before = small.by_part.find(part);
    // A part that needs no zoom at the smaller size is held to its plain time there.
    const std::vector<double>& base =
        before != small.by_part.end() ? before->second : small.by_part.at(part.substr(0, part.find(',')));
    const double ratio = median(times) / median(base);
    const bool met = std::ranges::max(times) <= most_ms && ratio <= most_ratio;
    fmt::print("  {:18}{:12.3f}{:8.2f}{:14.3f}{:8.2f}{:8.2f}{}\n", part, median(base), std::ranges::max(base),
               median(times), std::ranges::max(times), ratio, met ? "" : "  MISSED");
    all_met = all_met && met;
  }
  return all_met;
}

int run_benchmark(std::span<char*> names) {
  std::vector<SampleWorkload> chosen = names.empty() ? workloads() : std::vector<SampleWorkload>{};
  for (const std::string_view name : names) {
    const std::vector<SampleWorkload> all = workloads();
    const auto found = std::ranges::find(all, name, &SampleWorkload::name);
    if (found == all.end()) {
      fmt::print(stderr, "seek_benchmark: there is no kernel '{}'. Name any of:", name);
      for (const SampleWorkload& workload : all) fmt::print(stderr, " {}", workload.name);
      fmt::print(stderr, "\n");
      return 2;
    }
    chosen.push_back(*found);
  }
  const diagrams::Style style{diagrams::Fonts(system::disk())};
  bool all_met = true;
  for (const SampleWorkload& workload : chosen) {
    Seeker small(workload, 1U << 16, style);
    Seeker large(workload, 1U << 20, style);
    // In turns, so that a busy spell of the machine slows both alike.
    for (int seek = 0; seek < seeks; ++seek) {
      small.seek();
      large.seek();
    }
    all_met = report(workload.name, small.times(), large.times()) && all_met;
  }
  fmt::print("\nTargets: the worst at most {} ms, and the medians' ratio at most {}. {}\n", most_ms,
             most_ratio, all_met ? "All are met." : "Some are missed.");
  return all_met ? 0 : 1;
}

}  // namespace
}  // namespace warpwalk::tests

int main(int count, char** arguments) {
  return warpwalk::tests::run_benchmark(std::span(arguments, static_cast<std::size_t>(count)).subspan(1));
}
