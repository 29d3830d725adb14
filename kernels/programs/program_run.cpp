#include "kernels/programs/program_run.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <map>
#include <ranges>
#include <set>

#include "kernels/base/mapped.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/programs/loaded_values.hpp"
#include "kernels/programs/runtime_state.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/trace/library_kernel.hpp"
#include "messages/program_runs.hpp"

namespace warpwalk::programs {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr std::size_t most_routine_calls = 200'000;
constexpr std::size_t most_calls = 300'000;
constexpr auto quiet_start = 1s;
constexpr auto between_reports = 250ms;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Catches one SIGINT. A second one has its usual effect, since a launch on a GPU cannot be interrupted.
class Interruption {
 public:
  Interruption() {
    arrived = false;
    struct sigaction action{};
    action.sa_handler = [](int) { arrived = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, &before_);
  }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() { sigaction(SIGINT, &before_, nullptr); }

  static inline std::atomic<bool> arrived;

 private:
  struct sigaction before_{};
};

Handlers all_handlers() {
  Handlers all = memory_handlers();
  for (Handlers more : {copy_handlers(), stream_handlers(), device_handlers(), kernel_handlers()})
    all.merge(more);
  return all;
}

// For each chain of return addresses, its innermost line in the user's files, or line 0.
std::vector<Place> places_of(const BuiltProgram& program, const std::vector<protocol::Callers>& chains) {
  std::map<std::uint64_t, Place> places;
  for (const protocol::Callers& chain : chains) {
    for (const std::uint64_t address : chain) places[address] = {};
  }
  places.erase(0);
  if (places.empty()) return std::vector<Place>(chains.size());

  // A return address may belong to the next line already.
  std::string addresses;
  for (const auto& [address, place] : places) addresses += fmt::format("{:x}\n", address - 1);
  system::write_file(program.folder->path() / "addresses", addresses);
  const ToolResult result =
      run_tool({find_toolchain().addr2line.string(), "-e", program.executable.string(), "@addresses"},
               program.folder->path());
  std::string_view lines = result.output;
  for (auto& [address, place] : places) {
    std::string_view line = compiler::take_line(lines);
    while (compiler::contains(line, "addr2line: ")) line = compiler::take_line(lines);
    const std::size_t colon = line.rfind(':');
    const auto file = program.sources.find(line.substr(0, colon));
    if (colon == std::string_view::npos || !file) continue;
    line.remove_prefix(colon + 1);
    place = {*file, static_cast<std::uint32_t>(compiler::take_number(line))};
  }

  return mapped<Place>(chains, [&](const protocol::Callers& chain) {
    const auto users = std::ranges::find_if(chain, [&](std::uint64_t at) { return places[at].line != 0; });
    return users == chain.end() ? Place{} : places[*users];
  });
}

// A clock that is read through a helper function belongs to the line that calls the helper. Its frames are
// those that the reading shares with the one before it, or for the first with the one after.
void drop_frames_of_clock_helpers(const std::vector<HostCall>& calls,
                                  std::vector<protocol::Callers>& chains) {
  const std::vector<protocol::Callers> whole = chains;
  std::set<std::uint32_t> done;
  const auto shorten = [&](std::uint32_t site, std::uint32_t neighbour) {
    if (site == neighbour || !done.insert(site).second) return;
    chains[site] = {};
    std::copy(std::ranges::mismatch(whole[site], whole[neighbour]).in1, whole[site].end(),
              chains[site].begin());
  };
  std::optional<std::uint32_t> previous;
  for (const HostCall& call : calls) {
    if (call.kind != HostCallKind::read_clock) continue;
    if (previous) {
      shorten(*previous, call.site);
      shorten(call.site, *previous);
    }
    previous = call.site;
  }
}

template <typename Predicate>
void erase_calls(std::vector<HostCall>& calls, const Predicate& is_erased) {
  std::vector<std::uint32_t> new_indices;
  std::uint32_t kept = 0;
  for (HostCall& call : calls) {
    new_indices.push_back(is_erased(call) ? kept : kept++);
    for (CallConflict& conflict : call.checks.conflicts) conflict.earlier = new_indices[conflict.earlier];
  }
  std::erase_if(calls, is_erased);
}

// Backwards, so that a kernel that several calls launch ends up at the first.
void place_library_kernels(Trace& trace) {
  for (const HostCall& call : std::views::reverse(trace.host->calls)) {
    if (call.launch == no_index || call.place.line == 0) continue;
    Kernel& kernel = trace.kernels[trace.launches[call.launch].kernel];
    if (!is_library_kernel(kernel)) continue;
    kernel.declared = call.place;
    for (Site& site : kernel.sites) site.place = call.place;
  }
  for (Launch& launch : trace.launches) {
    const Kernel& kernel = trace.kernels[launch.kernel];
    if (!launch.optimised || !is_library_kernel(kernel)) continue;
    for (OptimisedAccess& access : *launch.optimised) access.place = kernel.declared;
  }
}

// Those by which programs size their launches.
std::map<int, int> attributes_of(const estimate::Card& card) {
  const run::SmLimits& sm = card.sm;
  return {{cudaDevAttrMultiProcessorCount, card.sms},
          {cudaDevAttrComputeCapabilityMajor, sm.architecture / 10},
          {cudaDevAttrComputeCapabilityMinor, sm.architecture % 10},
          {cudaDevAttrMaxThreadsPerMultiProcessor, sm.threads},
          {cudaDevAttrMaxRegistersPerMultiprocessor, sm.registers},
          {cudaDevAttrMaxSharedMemoryPerMultiprocessor, sm.shared_bytes},
          {cudaDevAttrMaxSharedMemoryPerBlockOptin, sm.block_shared_bytes},
          {cudaDevAttrReservedSharedMemoryPerBlock, sm.reserved_shared_bytes}};
}

class ProgramRun {
 public:
  ProgramRun(const BuiltProgram& built, devices::Device& device, const ProgramOptions& options)
      : built_(built),
        options_(options),
        process_(built.executable, command_words(built, options), [this] { return goes_on(std::nullopt); }),
        device_(device, options.on_fallback, options.open_cpu),
        memory_(device_, process_),
        host_(process_, memory_, built.executable, story_.calls),
        modules_(built, device_, memory_),
        launches_(device_, memory_, options.budget.value_or(default_program_budget),
                  options.keeps_every_launch),
        optimised_(options.counting, options.open_cpu, modules_, memory_),
        runtime_{device_,
                 process_,
                 memory_,
                 host_,
                 modules_,
                 launches_,
                 conflicts_,
                 optimised_,
                 nullptr,
                 {.schedule = options.schedule,
                  .step_limit = std::min(options.step_limit, lower::max_step_limit),
                  .goes_on = [this](double share) { return goes_on(share); }}} {
    if (options.card)
      runtime_.estimates =
          &estimates_.emplace(*options.card, options.only_estimates, device_, modules_, memory_);
    if (options.card && options.only_estimates) device_.set_attributes(attributes_of(*options.card));
    runtime_.is_default_stream_per_thread =
        std::ranges::any_of(built.request.defines, [](const std::string& define) {
          return define.substr(0, define.find('=')) == "CUDA_API_PER_THREAD_DEFAULT_STREAM";
        });
  }

  Trace run() {
    try {
      for (std::vector<protocol::Access> accesses;;) {
        const protocol::Call call = process_.next_call(accesses);
        has_dropped_accesses_ = has_dropped_accesses_ || call.has_dropped_accesses != 0;
        for (const protocol::Access& access : accesses) keep(access);
        serve(call);
      }
    } catch (const ProgramEnded&) {
      return finish(process_.end(is_interrupted_ || runtime_.was_stopped));
    }
  }

 private:
  bool goes_on(std::optional<double> share) {
    const double seconds = seconds_since(start_);
    is_out_of_time_ =
        options_.time_limit_s != 0 && seconds - modules_.seconds_building() >= options_.time_limit_s;
    is_interrupted_ =
        is_interrupted_ || is_out_of_time_ || Interruption::arrived ||
        (options_.time_limit_s == 0 && runtime_.estimates != nullptr && runtime_.estimates->gives_up());
    if (options_.on_progress && Clock::now() >= next_report_) {
      next_report_ = Clock::now() + between_reports;
      run::ProgramProgress progress{seconds, launches_.count(), runtime_.running_kernel, share};
      if (const double spent = seconds_since(call_start_); share > 0 && spent >= 1)
        progress.seconds_left = spent * (1 - *share) / *share;
      options_.on_progress(progress);
    }
    return !is_interrupted_;
  }

  void serve(const protocol::Call& call) {
    call_start_ = Clock::now();
    const auto found = handlers_.find(call.function.data());
    if (found == handlers_.end()) throw InputError(built_.sources.files[0].name, 0, msg::garbled_calls());
    const Handler& handler = found->second;
    HostCall record{.kind = handler.kind, .function = call.function.data()};
    if (handler.is_recorded) record.site = site_of(call.callers);
    note_clock(call);
    cudaError_t result = cudaSuccess;
    try {
      expect(runtime_.sticky_error == cudaSuccess || handler.outlives_failure, runtime_.sticky_error);
      const CallResult served{runtime_, call, record};
      // Unless it names a stream.
      if (record.kind == HostCallKind::copy || record.kind == HostCallKind::set)
        record.stream = served.stream_of(0);
      handler.serve(served);
    } catch (const Failure& failure) {
      result = failure.code;
      record.error = error_name(result);
      record.misuse = failure.misuse;
      record.detail = failure.detail;
    } catch (const ProgramEnded&) {
      record.calls_left_out_before = left_out_;
      if (handler.is_recorded) story_.calls.push_back(std::move(record));
      last_callers_ = call.callers;
      throw;
    } catch (const InputError&) {
      // Ctrl+C also ends a compiler that the call waits for.
      if (Interruption::arrived && !goes_on(std::nullopt)) throw ProgramEnded{};
      throw;
    }
    if (handler.is_recorded) keep(std::move(record));
    process_.finish_call(result);
  }

  void note_clock(const protocol::Call& call) {
    if (call.follows_clock_reading == 0) return;
    has_read_clock_ = true;
    if (!launches_at_first_reading_) launches_at_first_reading_ = launches_.count();
    has_timed_a_launch_ = launches_.count() > *launches_at_first_reading_;
  }

  std::uint32_t site_of(const protocol::Callers& callers) {
    const auto [site, is_new] = sites_.try_emplace(callers, chains_.size());
    if (is_new) chains_.push_back(callers);
    return site->second;
  }

  void keep(const protocol::Access& access) {
    std::optional<HostCall> entry = host_.entry_for(access);
    if (!entry) return;
    entry->site = site_of(access.callers);
    story_.calls.push_back(std::move(*entry));
    conflicts_.follow_last_call();
  }

  void keep(HostCall record) {
    record.calls_left_out_before = left_out_;
    const bool is_routine = record.error.empty() && record.misuse == Misuse::none &&
                            record.kind != HostCallKind::allocate && record.kind != HostCallKind::free;
    if (calls_kept_ >= (is_routine ? most_routine_calls : most_calls)) {
      last_left_out_ = std::move(record);
      ++left_out_;
      ++left_out_in_all_;
      host_.lose_track();
      return;
    }
    left_out_ = 0;
    record.follows_clock_reading = std::exchange(has_read_clock_, false);
    story_.calls.push_back(std::move(record));
    ++calls_kept_;
    host_.follow_last_call();
    conflicts_.follow_last_call();
  }

  Ending ending_of(const ProcessExit& death) {
    if (is_interrupted_) return {EndingKind::interrupted};
    if (runtime_.was_stopped) return {EndingKind::stopped};
    if (!WIFSIGNALED(death.status))
      return {EndingKind::exited, static_cast<std::uint32_t>(WEXITSTATUS(death.status))};
    constexpr std::uint64_t heap_header = 16;  // free() and delete look just before the pointer.
    return {.kind = EndingKind::crashed,
            .code = static_cast<std::uint32_t>(WTERMSIG(death.status)),
            .array = std::min(memory_.resolve(death.crash_report.address, 0).array,
                              memory_.resolve(death.crash_report.address + heap_header, 0).array)};
  }

  // Clock readings that time nothing, and loads of unwritten values that are not used.
  void drop_idle_entries() {
    std::optional<MachineCode> code;
    std::map<std::uint32_t, bool> is_used;  // By site.
    for (const HostCall& call : story_.calls) {
      if (call.kind != HostCallKind::use_unwritten || is_used.contains(call.site)) continue;
      if (!code) code.emplace(built_.executable);
      is_used[call.site] = is_load_used(*code, chains_[call.site], story_.ending == Ending{});
    }
    erase_calls(story_.calls, [&](const HostCall& call) {
      return (call.kind == HostCallKind::read_clock && !host_.needs_clock_readings()) ||
             (call.kind == HostCallKind::use_unwritten && !is_used.at(call.site));
    });
  }

  Trace finish(const ProcessExit& death) {
    // It tells the findings that a free or a wait may be missing from the trace.
    if (left_out_ > 0 && !last_callers_) {
      story_.calls.push_back(std::move(last_left_out_));
      --left_out_in_all_;
    }
    Trace trace{.device = runtime_.device.info(),
                .files = built_.sources.files,
                .finished = !is_interrupted_,
                .language = built_.language};
    const std::map<std::uint64_t, std::uint32_t> kept = launches_.finish(trace);
    story_.ending = ending_of(death);
    drop_idle_entries();
    drop_frames_of_clock_helpers(story_.calls, chains_);
    chains_.push_back(last_callers_.value_or(death.crash_report.callers));
    const std::vector<Place> places = places_of(built_, chains_);
    for (HostCall& call : story_.calls) {
      call.place = places[call.site];
      const auto launch = kept.find(call.launch);
      call.launch = launch == kept.end() ? no_index : launch->second;
    }
    story_.output = process_.output();
    if (is_interrupted_ || runtime_.was_stopped) story_.output += runtime_.unseen_output;
    story_.ending.place = places.back();
    trace.host = std::move(story_);
    place_library_kernels(trace);
    add_notices(trace.notices);
    if (estimates_) estimates_->finish(trace);
    return trace;
  }

  void add_notices(std::vector<std::string>& notices) const {
    if (is_out_of_time_)
      notices.push_back(
          fmt::format("The program was ended at its time limit of {} s.", options_.time_limit_s));
    if (options_.only_estimates) return;
    notices.insert(notices.end(), optimised_.notices().begin(), optimised_.notices().end());
    if (runtime_.read_event_times || has_timed_a_launch_) {
      notices.emplace_back(
          "Any time that the program measured is that of tracing, not its kernels' speed. "
          "`warpwalk time` measures that, on a GPU.");
    }
    if (device_.has_left_gpu() && device_.launches_on_gpu() != 0)
      notices.push_back(msg::gpu_gave_out(device_.launches_on_gpu()).text());
    if (left_out_in_all_ != 0)
      notices.push_back(fmt::format("The trace leaves out {} late host calls.", left_out_in_all_));
    if (has_dropped_accesses_ || host_.has_dropped_accesses())
      notices.push_back(msg::host_accesses_dropped().text());
    if (process_.output_is_cut())
      notices.push_back(
          fmt::format("The trace keeps only the first {} MB of the output.", process_.output().size() >> 20));
  }

  const BuiltProgram& built_;
  const ProgramOptions& options_;
  const Interruption interruption_;
  const Handlers handlers_ = all_handlers();
  const Clock::time_point start_ = Clock::now();
  Clock::time_point call_start_ = start_;
  Clock::time_point next_report_ = start_ + quiet_start;
  ProgramProcess process_;
  FallbackDevice device_;
  ProgramMemory memory_;
  HostLog story_;
  HostWatch host_;
  StreamConflicts conflicts_{story_.calls};
  Modules modules_;
  LaunchRecorder launches_;
  OptimisedLaunches optimised_;
  std::optional<LaunchEstimates> estimates_;
  RuntimeState runtime_;
  std::map<protocol::Callers, std::uint32_t> sites_;
  std::vector<protocol::Callers> chains_;
  std::optional<protocol::Callers> last_callers_;  // If it ended inside a call.
  HostCall last_left_out_;
  std::uint64_t calls_kept_ = 0;
  std::uint64_t left_out_ = 0;
  std::uint64_t left_out_in_all_ = 0;
  std::optional<std::uint64_t> launches_at_first_reading_;
  bool has_read_clock_ = false;  // Since the last call that was kept.
  bool has_timed_a_launch_ = false;
  bool has_dropped_accesses_ = false;
  bool is_interrupted_ = false;
  bool is_out_of_time_ = false;
};

}  // namespace

std::vector<std::string> command_words(const BuiltProgram& program, const ProgramOptions& options) {
  // As if it had been built beside its source: programs look for their data files from here.
  std::vector<std::string> words{
      (std::filesystem::path(".") / program.sources.files[0].name).replace_extension().string()};
  words.insert(words.end(), options.arguments.begin(), options.arguments.end());
  return words;
}

BuiltProgram build_for_tracing(const ProgramSources& sources) {
  // Whole, since nothing refers to its allocator and its start-up code.
  ProgramBuild build{.runtime = {"-Wl,--whole-archive", system::sibling_program(runtime_library).string(),
                                 "-Wl,--no-whole-archive"}};
  for (const char* function : protocol::wrapped_functions)
    build.runtime.push_back(fmt::format("-Wl,--wrap={}", function));
  return build_program(sources, build);
}

Trace trace_program(const BuiltProgram& program, devices::Device& device, const ProgramOptions& options) {
  device.free_all();
  Trace trace = ProgramRun(program, device, options).run();
  device.free_all();
  return trace;
}

}  // namespace warpwalk::programs
