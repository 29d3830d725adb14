// Holds the tracer to its targets of speed and size. See docs/performance.md.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <random>
#include <ranges>
#include <span>

#include "app/cli/flags/flags.hpp"
#include "app/worker/worker_client.hpp"
#include "kernels/launch/planner.hpp"
#include "kernels/launch/runner.hpp"
#include "kernels/native/native_platform.hpp"
#include "kernels/run/optimised/native_run.hpp"
#include "kernels/run/record.hpp"
#include "kernels/system/cores.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/locations.hpp"
#include "tests/benchmarks/measuring.hpp"
#include "tests/benchmarks/tracer_sources.hpp"
#include "tests/support/installed.hpp"
#include "tests/support/run_source.hpp"
#include "tests/support/scratch.hpp"
#include "visualizer/diagrams/views.hpp"

namespace warpwalk::tests {
namespace {

using Words = std::vector<std::string>;

constexpr std::uint32_t dot_threads = 1U << 20;
constexpr std::uint32_t gpu_dot_threads = 1U << 24;

std::string product() { return system::running_program().parent_path().parent_path() / "warpwalk"; }

// Makes a source differ from any that the compiler's cache holds.
std::string novelty() { return std::to_string(std::random_device()()); }

Words dot_flags(std::uint32_t threads) {
  return {"--set", fmt::format("n={}", threads), "--set", "threads=256"};
}

run::Plan dot_plan(std::uint32_t threads) {
  return plan_for(flags::parse_request("block_dot", dot_flags(threads)), native::native_platform());
}

Finished check_dot(const char* device, std::uint32_t threads) {
  Words command{product(), "check", "block_dot", "--json", "--device", device, "-D", "RUN=" + novelty()};
  std::ranges::copy(dot_flags(threads), std::back_inserter(command));
  Finished finished = run_program(command);
  expect_output(finished, R"("findings": [],)");
  require(finished.output.find("not_fully_checked") == std::string::npos, "the dot was not fully checked");
  return finished;
}

void against_oclgrind(Targets& targets) {
  if (!is_installed("oclgrind-kernel"))
    return Targets::skip("check on the CPU", "oclgrind-kernel is not installed");
  const ScratchFolder folder;
  folder.write("dot.cl", opencl_dot);
  folder.write("dot.sim",
               fmt::format(oclgrind_launch, fmt::arg("n", dot_threads), fmt::arg("bytes", 4 * dot_threads)));
  const Finished theirs =
      run_program({"oclgrind-kernel", "--data-races", "--uninitialized", "dot.sim"}, folder.path());
  expect_output(theirs, "total[0] = 524288");
  const double ours = median_of(3, [] { return check_dot("cpu", dot_threads).seconds; });
  targets.at_least(fmt::format("Oclgrind, {:.1f} s, over check on the CPU, {:.2f} s", theirs.seconds, ours),
                   theirs.seconds / ours, 40);
}

void against_racecheck(Targets& targets) {
  if (const std::string why = launch::Runner(native::native_platform())
                                  .device(devices::DeviceChoice::automatic)
                                  .why_no_gpu.text();
      !why.empty())
    return Targets::skip("check on a GPU", why);
  if (!is_installed("compute-sanitizer"))
    return Targets::skip("check on a GPU", "compute-sanitizer is not installed");
  const double theirs = median_of(3, [] {
    const Finished finished = run_program(
        {"compute-sanitizer", "--tool", "racecheck", system::running_program(), "--unguarded-dot"});
    expect_output(finished, "RACECHECK SUMMARY: 0 hazards");
    return finished.seconds;
  });
  const double ours = median_of(3, [] { return check_dot("gpu", gpu_dot_threads).seconds; });
  targets.at_least(fmt::format("racecheck, {:.2f} s, over check on a GPU, {:.2f} s", theirs, ours),
                   theirs / ours, 3);
}

// The window's way from a request to a picture: through its worker, to the layout of the tree.
class Pictures {
 public:
  double seconds_for(const spec::Request& request) {
    answered_ = {};
    return seconds_taken([&] {
      client_.submit({session::Task::trace, request, true});
      const session::Reply reply = answered_.get_future().get();
      if (!reply.errors.empty()) throw InputError(reply.errors);
      const auto run = diagrams::load_run(reply.trace, 0, [] { return false; });
      const replay::Forest forest = find_trees(run->replay, 0);
      const auto last = static_cast<std::uint32_t>(run->replay.steps().size() - 1);
      const diagrams::Selection selection;
      diagrams::draw_view(ViewKind::tree,
                          {run->replay, last, {1100, 700}, selection, style_, run->report.findings},
                          {*run, &forest});
    });
  }

 private:
  diagrams::Style style_{diagrams::Fonts(system::disk())};
  std::promise<session::Reply> answered_;
  worker::WorkerClient client_{product(),
                               [this](session::Reply reply) { answered_.set_value(std::move(reply)); }};
};

void editing(Targets& targets) {
  const std::string source = system::read_file(system::product_path("kernels/catalog/block_dot.cu"));
  const ScratchFolder folder;
  folder.write("dot.cu", source + dot_main);
  const std::filesystem::path tools = system::environment_folder().value() / "bin";
  const double theirs = median_of(3, [&] {
    return run_program({tools / "nvcc", "-ccbin", WARPWALK_HOST_COMPILER, "dot.cu", "-o", "dot"},
                       folder.path())
               .seconds +
           run_program({"./dot"}, folder.path()).seconds;
  });
  Pictures pictures;
  spec::Request request{.input = "block_dot", .device = devices::DeviceChoice::cpu};
  pictures.seconds_for(request);
  const double edit = median_of(9, [&] {
    request.source_text = source + "__device__ unsigned edit = " + novelty() + "u;\n";
    return pictures.seconds_for(request);
  });
  targets.at_least(fmt::format("nvcc and a run, {:.2f} s, over an edit, {:.0f} ms", theirs, 1e3 * edit),
                   theirs / edit, 10);
  int n = 0;
  const double slide = median_of(31, [&] {
    request.settings["n"] = n += 2;
    return pictures.seconds_for(request);
  });
  targets.at_most(fmt::format("A slider's change, {:.1f} ms, in frames at 60 Hz", 1e3 * slide), slide * 60,
                  1);
}

run::Plan plan_of(const char* source, const Words& flags) {
  const ScratchFolder folder;
  folder.write("kernel.cu", source);
  return plan_for(flags::parse_request(folder.path() / "kernel.cu", flags), native::native_platform());
}

run::Plan add_plan(std::uint32_t n) {
  return plan_of(vector_add, {"--grid", "n/256", "--block", "256", "--arg", fmt::format("n={}", n), "--arg",
                              "a=random(n,1)", "--arg", "b=random(n,2)", "--arg", "c=uninit(n)"});
}

double bytes_per_event(const run::Plan& plan) {
  const Trace trace = trace_plan(plan, {.record_budget = std::uint64_t{4} << 30});
  double bytes = 0;
  double events = 0;
  Record record;
  for (const RecordedBlock& block : trace.launches[0].blocks) {
    bytes += sizeof block;
    for (const Bytes& stream : block.warps) {
      bytes += static_cast<double>(sizeof(Bytes) + stream.capacity());
      for (RecordReader reader(stream); reader.next(record);) events += std::popcount(record.lanes);
    }
  }
  return bytes / events;
}

void sizes(Targets& targets) {
  targets.at_most("Bytes a thread event, dot", bytes_per_event(dot_plan(dot_threads)), 1.5);
  targets.at_most("Bytes a thread event, add", bytes_per_event(add_plan(1U << 20)), 3);
}

// Of tracing alone, since `check` leaves out some analyses of a large run, which would flatter it.
void growth(Targets& targets) {
  constexpr double linear = 12;
  const auto measure = [](std::uint32_t threads) {
    Finished last;
    last.seconds = median_of(3, [&] {
      last = run_program({system::running_program(), "--traced-dot", std::to_string(threads)});
      return last.seconds;
    });
    return last;
  };
  const Finished small = measure(dot_threads);
  const Finished large = measure(10 * dot_threads);
  targets.at_most(
      fmt::format("Tracing at 10x the size, {:.2f} s over {:.2f} s", large.seconds, small.seconds),
      large.seconds / small.seconds, linear);
  targets.at_most(fmt::format("Its peak memory, {:.0f} MB over {:.0f} MB", large.peak_mb, small.peak_mb),
                  large.peak_mb / small.peak_mb, linear);
}

// Times a run that records four blocks, and checks cells of its `c` against `expected`.
void large_run(
    Targets& targets, const char* name, const run::Plan& plan, double most_seconds,
    const std::function<float(std::span<const double>, std::span<const double>, std::size_t)>& expected) {
  Trace trace;
  const std::clock_t began = std::clock();
  const double seconds = seconds_taken([&] { trace = trace_plan(plan, {.most_recorded_blocks = 3}); });
  const double busy = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  const std::vector<double> a = final_values(trace, "a");
  const std::vector<double> b = final_values(trace, "b");
  const std::vector<double> c = final_values(trace, "c");
  for (std::size_t k = 0; k < c.size(); k += 97)
    require(c[k] == expected(a, b, k), "a large run gave a wrong result");
  targets.at_most(fmt::format("Seconds for {} ({:.2f} s of CPU time)", name, busy), seconds, most_seconds);
}

void large_runs(Targets& targets) {
  constexpr std::size_t side = 1024;
  const run::Plan product_plan = plan_of(
      matrix_product, {"--grid", "n/16,n/16", "--block", "16,16", "--arg", fmt::format("n={}", side), "--arg",
                       "a=random(n*n,1)", "--arg", "b=random(n*n,2)", "--arg", "c=uninit(n*n)"});
  large_run(targets, "a 1024 x 1024 product", product_plan, 15, [](auto a, auto b, std::size_t cell) {
    float sum = 0;
    for (std::size_t k = 0; k < side; ++k)
      sum += static_cast<float>(a[(cell / side * side) + k] * b[(k * side) + (cell % side)]);
    return sum;
  });
  large_run(targets, "a 2^24 add", add_plan(1U << 24), 2,
            [](auto a, auto b, std::size_t k) { return static_cast<float>(a[k] + b[k]); });
}

// Whether it has no finding and, if screened, no error is left unchecked.
bool check_tiled_product(bool screens) {
  const run::Plan plan =
      plan_of(tiled_product, {"--grid", "n/16,n/16", "--block", "16,16", "--arg", "n=1024", "--arg",
                              "a=random(n*n,1)", "--arg", "b=random(n*n,2)", "--arg", "c=uninit(n*n)"});
  const findings::Report report =
      findings::analyse(replay::Replay(trace_plan(plan, {.screens = screens})), {.keeps_flow = false});
  return report.findings.empty() && report.not_fully_checked.contains(findings::FindingKind::race) != screens;
}

void screening(Targets& targets) {
  const Finished partial = run_program({system::running_program(), "--tiled-product", "partial"});
  const Finished full = run_program({system::running_program(), "--tiled-product", "full"});
  for (const Finished& each : {partial, full}) expect_output(each, "as expected");
  targets.at_most(fmt::format("Checking all of a tiled product, {:.1f} s, over its kept blocks, {:.1f} s",
                              full.seconds, partial.seconds),
                  full.seconds / partial.seconds, 3);
  targets.at_most("Its peak memory in MB", full.peak_mb, 1500);
}

void opening(Targets& targets) {
  const run::Plan plan = add_plan(1U << 20);
  const auto open = [&](bool screens) {
    return median_of(3, [&] {
      return seconds_taken([&] {
        diagrams::load_run(std::make_shared<const Trace>(trace_plan(plan, {.screens = screens})), 0,
                           [] { return false; });
      });
    });
  };
  const double without = open(false);
  const double with = open(true);
  targets.at_least(
      fmt::format("Opening a 2^20 add with no screening, {:.2f} s, over with it, {:.2f} s", without, with),
      without / with, 1);
}

struct Part {
  std::string_view name;
  void (*run)(Targets&);
};

// A child's peak memory counts what its parent held, so those that measure it come first.
constexpr std::array parts{Part{"growth", growth},
                           Part{"screening", screening},
                           Part{"opening", opening},
                           Part{"oclgrind", against_oclgrind},
                           Part{"racecheck", against_racecheck},
                           Part{"editing", editing},
                           Part{"sizes", sizes},
                           Part{"large", large_runs}};

int run_benchmark(const Words& names) {
  // These three are how it runs itself as a process to be measured.
  if (names == Words{"--unguarded-dot"}) {
    const run::Plan plan = dot_plan(gpu_dot_threads);
    optimised::NativeRun(plan, plan.code->compiled.ptx).run();
    return 0;
  }
  if (names.size() == 2 && names[0] == "--traced-dot") {
    const auto threads = static_cast<std::uint32_t>(std::stoul(names[1]));
    const Trace trace = trace_plan(dot_plan(threads), {.record_budget = std::uint64_t{4} << 30});
    return trace.launches[0].blocks.size() == trace.launches[0].config.grid.count() ? 0 : 1;
  }
  if (names.size() == 2 && names[0] == "--tiled-product") {
    fmt::print("{}\n", check_tiled_product(names[1] == "full") ? "as expected" : "wrong");
    return 0;
  }
  for (const std::string& name : names) {
    if (std::ranges::count(parts, name, &Part::name) > 0) continue;
    throw InputError(Message(fmt::format("there is no part '{}'. Name any of: {}", name,
                                         fmt::join(parts | std::views::transform(&Part::name), " "))));
  }
  fmt::print("With {} threads:\n", system::thread_count());
  Targets targets;
  for (const Part& part : parts) {
    if (names.empty() || std::ranges::count(names, part.name) > 0) part.run(targets);
  }
  return targets.all_met() ? 0 : 1;
}

}  // namespace
}  // namespace warpwalk::tests

int main(int count, char** arguments) {
  try {
    return warpwalk::tests::run_benchmark({arguments + 1, arguments + count});
  } catch (const warpwalk::InputError& error) {
    fmt::print(stderr, "tracer_benchmark: {}\n", error.what());
    return 2;
  }
}
