// Registering, describing and launching kernels.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "kernels/base/error.hpp"
#include "kernels/base/round_up.hpp"
#include "kernels/compiler/lower/program.hpp"
#include "kernels/devices/gpu/probe_resources.hpp"
#include "kernels/devices/launch_limits.hpp"
#include "kernels/programs/launch_arguments.hpp"
#include "kernels/run/occupancy.hpp"
#include "kernels/trace/records.hpp"
#include "messages/program_runs.hpp"

namespace warpwalk::programs {
namespace {

using enum HostCallKind;

std::uint64_t attribute(const RuntimeState& runtime, cudaDeviceAttr which) {
  return static_cast<std::uint64_t>(runtime.device.attribute(which).value_or(0));
}

std::string symbol_named(const CallResult& call) {
  const Bytes name = call.runtime.program.read(call[2], call[3]);
  return {name.begin(), name.end()};
}

const compiler::KernelResources& resources_of(const RegisteredKernel& kernel) {
  return kernel.module->optimised->resources(kernel.function->name);
}

bool has_shared_room(const RegisteredKernel& kernel, std::uint64_t dynamic_bytes, std::uint64_t limit) {
  return kernel.module->optimised->has_shared_room(kernel.function->name, dynamic_bytes, limit);
}

std::uint64_t most_dynamic_shared(const RegisteredKernel& kernel) {
  return kernel.most_dynamic_shared ? *kernel.most_dynamic_shared
                                    : devices::max_shared_bytes - resources_of(kernel).shared_bytes;
}

std::uint64_t resident_blocks(const RuntimeState& runtime, const RegisteredKernel& kernel,
                              std::uint64_t threads, std::uint64_t dynamic_shared) {
  const compiler::KernelResources& resources = resources_of(kernel);
  // Setting a smaller limit than the usual one binds launches, but not this count.
  const std::uint64_t allowed =
      std::max(most_dynamic_shared(kernel), devices::max_shared_bytes - resources.shared_bytes);
  const auto own = runtime.cache_configs.find(&kernel);
  const int cache_config = own != runtime.cache_configs.end() ? own->second : runtime.cache_config;
  return occupancy_of(run::limits_of(runtime.device), resources,
                      {threads, dynamic_shared, allowed, kernel.carveout, cache_config})
      .blocks_per_sm;
}

// On a GPU, blocks that wait for each other must all fit with the probes in them. Others have no such limit.
std::uint64_t resident_probed_blocks(RuntimeState& runtime, RegisteredKernel& kernel, std::uint64_t threads,
                                     std::uint64_t dynamic_shared) {
  if (!kernel.module->may_wait_for_grid || runtime.device.info().kind != DeviceKind::gpu) return no_index;
  const std::uint64_t shared = runtime.modules.lowered(kernel, true).static_shared_bytes +
                               gpu::guard_bytes(round_up(threads, warp_size) / warp_size);
  return occupancy_of(run::limits_of(runtime.device), {gpu::registers_at_full_occupancy, 1, shared},
                      {threads, dynamic_shared, dynamic_shared})
      .blocks_per_sm;
}

void get_occupancy(const CallResult& call) {
  RegisteredKernel& kernel = call.runtime.modules.kernel(call[1]);
  expect(static_cast<int>(call[2]) > 0);
  expect_flags(call[4] <= cudaOccupancyDisableCachingOverride);
  // A grid that is sized by this stays on the GPU, unless not even one block fits with its probes.
  const std::uint64_t probed = resident_probed_blocks(call.runtime, kernel, call[2], call[3]);
  call.answer(0, static_cast<int>(std::min(resident_blocks(call.runtime, kernel, call[2], call[3]),
                                           std::max<std::uint64_t>(probed, 1))));
}

void get_attributes(const CallResult& call) {
  const RegisteredKernel& kernel = call.runtime.modules.kernel(call[1]);
  const ptx::Module& module = *kernel.module->code.module;
  const compiler::KernelResources& resources = resources_of(kernel);
  cudaFuncAttributes attributes{};
  attributes.sharedSizeBytes = resources.shared_bytes;
  attributes.localSizeBytes = resources.stack_bytes;
  for (const auto& [name, variable] : module.variables)
    attributes.constSizeBytes += variable.space == ptx::StateSpace::constant ? variable.size : 0;
  const std::uint64_t bound = kernel.function->max_threads;
  attributes.maxThreadsPerBlock = static_cast<int>(std::min(
      threads_with_registers(run::limits_of(call.runtime.device), resources), bound != 0 ? bound : no_index));
  attributes.numRegs = static_cast<int>(resources.registers);
  attributes.ptxVersion = std::stoi(module.target.substr(module.target.find('_') + 1));
  attributes.binaryVersion =
      std::max(attributes.ptxVersion, run::limits_of(call.runtime.device).architecture);
  attributes.maxDynamicSharedSizeBytes = static_cast<int>(most_dynamic_shared(kernel));
  attributes.preferredShmemCarveout = kernel.carveout;
  call.answer(0, attributes);
}

void set_attribute(const CallResult& call) {
  RegisteredKernel& kernel = call.runtime.modules.kernel(call[0]);
  expect(call[1] >= cudaFuncAttributeMaxDynamicSharedMemorySize && call[1] < cudaFuncAttributeMax,
         "no such attribute can be set");
  if (call[1] == cudaFuncAttributePreferredSharedMemoryCarveout) {
    const auto percent = static_cast<int>(call[2]);
    expect(percent >= cudaSharedmemCarveoutDefault && percent <= cudaSharedmemCarveoutMaxShared,
           "a carveout is a percentage");
    kernel.carveout = percent;
  }
  if (call[1] != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
  const std::uint64_t most = attribute(call.runtime, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  call.record.target.size = call[2];
  expect(has_shared_room(kernel, call[2], most), "that is more shared memory than the device gives a block");
  kernel.most_dynamic_shared = call[2];
}

void set_cache_config(const CallResult& call) {
  const RegisteredKernel& kernel = call.runtime.modules.kernel(call[0]);
  expect(call[1] <= cudaFuncCachePreferEqual);
  call.runtime.cache_configs.erase(&kernel);
  if (call[1] != cudaFuncCachePreferNone) call.runtime.cache_configs[&kernel] = static_cast<int>(call[1]);
}

[[noreturn]] void refuse_launch(std::string why, cudaError_t code = cudaErrorInvalidValue) {
  throw Failure{code, Misuse::invalid_launch, std::move(why)};
}

void check_launch(const CallResult& call, RegisteredKernel& kernel, std::uint64_t shared, bool cooperative) {
  const Dim3 grid = call.record.grid;
  const Dim3 block = call.record.block;
  if (const auto refusal = devices::grid_refusal({grid.x, grid.y, grid.z})) refuse_launch(refusal->text());
  if (const auto refusal = devices::block_refusal({block.x, block.y, block.z}))
    refuse_launch(refusal->text());
  if (const std::uint64_t bound = kernel.function->max_threads; bound != 0 && block.count() > bound)
    refuse_launch(
        fmt::format("its __launch_bounds__ allow {} threads a block, not {}", bound, block.count()));
  if (kernel.most_dynamic_shared ? shared > *kernel.most_dynamic_shared
                                 : !has_shared_room(kernel, shared, devices::max_shared_bytes)) {
    refuse_launch(fmt::format("CUDA allows it {} bytes of dynamic shared memory, not {}",
                              most_dynamic_shared(kernel), shared));
  }
  if (const auto refusal = kernel.module->optimised->register_refusal(kernel.function->name, block.count()))
    refuse_launch(refusal->text(), cudaErrorLaunchOutOfResources);
  if (call[10] != 0) throw InputError(msg::launch_in_clusters(call.record.text));
  if (!cooperative) return;
  const std::uint64_t multiprocessors = attribute(call.runtime, cudaDevAttrMultiProcessorCount);
  const std::uint64_t most = resident_blocks(call.runtime, kernel, block.count(), shared) * multiprocessors;
  if (grid.count() > most) {
    refuse_launch(
        fmt::format("a cooperative launch's blocks must all fit on the device at once; {} do, not {}", most,
                    grid.count()),
        cudaErrorCooperativeLaunchTooLarge);
  }
  if (grid.count() > resident_probed_blocks(call.runtime, kernel, block.count(), shared) * multiprocessors)
    call.runtime.device.leave_gpu(msg::probed_grid_too_large(grid.count(), call.record.text));
}

// A loop over a program's data is long without being endless.
std::uint32_t step_limit_for(RuntimeState& runtime, const ProgramLaunch& launch) {
  std::uint64_t bytes = 0;
  for (const std::uint32_t array : launch.reachable) bytes += runtime.memory[array].array.size;
  const std::uint64_t limit =
      std::max<std::uint64_t>(run::rounds_per_block / launch.shown.warps_per_block(), bytes / 2);
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(limit, lower::max_step_limit));
}

// Blames a pointer argument that the kernel went wrong with. A small overrun does not stop a real GPU.
void judge_bad_access(const CallResult& call, const Launch& launch, Address address) {
  ProgramMemory& memory = call.runtime.memory;
  if (region_of(address) >= first_launch_region) return;
  const std::uint32_t array = region_of(address) - first_device_region;
  const bool is_near_array = array < memory.count() && std::abs(offset_of(address)) < (1L << 34);
  if (is_near_array && memory[array].is_live) return;
  if (!is_near_array) call.runtime.unseen_error = cudaErrorIllegalAddress;
  const Argument* nearest = nullptr;
  for (const Argument& argument : launch.config.arguments) {
    if (argument.scalar != Scalar::pointer || argument.bits == 0 || argument.bits > address ||
        address - argument.bits > (1UL << 34))
      continue;
    if (nearest == nullptr || argument.bits > nearest->bits) nearest = &argument;
  }
  if (nearest == nullptr || call.record.misuse != Misuse::none) return;
  call.record.misuse = is_near_array ? Misuse::freed_memory : Misuse::host_pointer;
  call.record.detail = nearest->name;
  call.record.target = memory.resolve(nearest->bits, 0);
}

// Gives the message of a failed assert CUDA's form. False for what a printf printed.
bool word_as_assert(const lower::Program& program, const LaunchConfig& config, Printed& printed) {
  const lower::Instruction& next = program.instructions.at(printed.site + 1);
  if (next.action != lower::Action::fail || next.name.empty()) return false;
  const Place place = next.origin.place;
  const Dim3 block = config.grid.position(printed.block);
  const Dim3 thread = config.block.position(printed.thread);
  printed.text = fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                             program.file_names[place.file], place.line, printed.text, block.x, block.y,
                             block.z, thread.x, thread.y, thread.z, next.name);
  return true;
}

// Whether the loop that ends at `latch` reads, in a way meant to see others' writes, what the host may be
// meant to change: pinned memory, or managed memory that no thread writes.
bool polls_for_host(const Kernel& kernel, std::uint32_t latch, const Launch& launch,
                    const ProgramMemory& memory) {
  std::set<unsigned> polled;
  std::set<unsigned> written;
  Record record;
  for (const RecordedBlock& block : launch.blocks) {
    for (const Bytes& stream : block.warps) {
      for (RecordReader reader(stream); reader.next(record);) {
        const Site& site = kernel.sites[record.site];
        const unsigned region = region_of(record.columns[column::address][std::countr_zero(record.lanes)]);
        if (site.kind == SiteKind::store || site.kind == SiteKind::atomic) written.insert(region);
        if (record.site >= kernel.sites[latch].target && record.site <= latch &&
            site.kind != SiteKind::store && is_ordered(site))
          polled.insert(region);
      }
    }
  }
  return std::ranges::any_of(polled, [&](unsigned region) {
    const MemoryKind kind = memory.resolve(address_in(region), 0).kind;
    return kind == MemoryKind::pinned || (kind == MemoryKind::managed && !written.contains(region));
  });
}

// A traced launch ends before the host goes on, so a kernel that waits for the host would wait for ever.
// Throws InputError if the launch was stopped in a loop that polls pinned memory. That need be no bug.
void refuse_wait_for_host(const lower::Program& program, const Launch& launch, const ProgramMemory& memory) {
  for (const Fault& fault : launch.faults) {
    if (fault.kind != FaultKind::step_limit || !polls_for_host(program.kernel, fault.site, launch, memory))
      continue;
    const Place place = program.kernel.sites[fault.site].place;
    throw InputError(program.file_names.at(place.file), static_cast<int>(place.line),
                     msg::kernel_polls_host(program.kernel.name));
  }
}

void take_outcome(const CallResult& call, const lower::Program& program, Launch& launch) {
  RuntimeState& runtime = call.runtime;
  for (const Fault& fault : launch.faults) {
    if (fault.kind == FaultKind::out_of_bounds) judge_bad_access(call, launch, fault.detail);
    if (fault.kind == FaultKind::misaligned) runtime.unseen_error = cudaErrorMisalignedAddress;
    if (fault.kind != FaultKind::failed_assert) continue;
    const bool is_trap = fault.text.empty();
    runtime.unseen_error = is_trap ? cudaErrorLaunchFailure : cudaErrorAssert;
  }
  // A kernel that dies of a bad address takes its output with it.
  const bool is_lost =
      runtime.unseen_error == cudaErrorIllegalAddress || runtime.unseen_error == cudaErrorMisalignedAddress;
  for (Printed& printed : launch.printed) {
    std::string& output =
        word_as_assert(program, launch.config, printed) ? runtime.unseen_asserts : runtime.unseen_output;
    if (!is_lost) output += printed.text;
  }
  refuse_wait_for_host(program, launch, runtime.memory);
  runtime.was_stopped = launch.stopped;
}

template <bool Cooperative>
void launch_kernel(const CallResult& call) {
  RuntimeState& runtime = call.runtime;
  HostCall& record = call.record;
  const auto size_at = [&](std::size_t k) {
    return Dim3{static_cast<std::uint32_t>(call[k]), static_cast<std::uint32_t>(call[k + 1]),
                static_cast<std::uint32_t>(call[k + 2])};
  };
  record.grid = size_at(1);
  record.block = size_at(4);
  RegisteredKernel& kernel = runtime.modules.kernel(call[0]);
  record.text = kernel.signature->name;
  call.take_stream(9);
  // Before the checks, so that even an invalid launch names its arrays.
  LaunchArguments arguments = read_arguments(runtime, kernel, call[7]);
  record.arrays = arguments.arrays;
  check_launch(call, kernel, call[8], Cooperative);
  if (runtime.unseen_error != cudaSuccess) {
    record.kind = other;  // A GPU runs nothing after a kernel has failed.
    return;
  }

  const auto shared = static_cast<std::uint32_t>(call[8]);
  ProgramLaunch launch{.program = &runtime.modules.lowered(kernel, Cooperative),
                       .shown = {record.grid, record.block, shared, std::move(arguments.named)},
                       .given = {record.grid, record.block, shared, std::move(arguments.bytes)},
                       .site = record.site,
                       .is_cooperative = Cooperative};
  // Twice, since what the host wrote into the first arrays may point to others.
  for (std::size_t before = 0, round = 0; round < 2; ++round) {
    launch.reachable = runtime.memory.reachable_from(record.arrays);
    if (std::exchange(before, launch.reachable.size()) == launch.reachable.size()) break;
    for (const std::uint32_t array : launch.reachable) runtime.memory.send_to_device(array);
  }
  devices::RunOptions options = runtime.options;
  options.may_pass_step_limit = options.step_limit == 0;
  if (options.step_limit == 0) options.step_limit = step_limit_for(runtime, launch);

  runtime.running_kernel = record.text;
  if (runtime.estimates != nullptr) runtime.estimates->add(kernel, launch);
  if (runtime.estimates != nullptr && runtime.estimates->is_all()) {
    record.kind = other;
    runtime.estimates->run_if_quick(launch, options);
  } else {
    options.used_bytes = runtime.conflicts.begin_launch(record.stream);
    record.launch = static_cast<std::uint32_t>(runtime.launches.count());
    const auto count = [&](const auto& traced) { runtime.optimised.count(kernel, launch, traced); };
    take_outcome(call, *launch.program, runtime.launches.run(launch, options, count));
  }
  runtime.running_kernel.clear();
  if (runtime.was_stopped) throw ProgramEnded{};
  for (const std::uint32_t array : launch.reachable) runtime.memory.take_from_device(array);
}

}  // namespace

Handlers kernel_handlers() {
  return {
      {"__cudaRegisterFatBinary",
       {other,
        [](const CallResult& call) {
          call.runtime.modules.load(call[0], read_ptx(call.runtime.program, call[1]));
        },
        false}},
      {"__cudaRegisterFatBinaryEnd",
       {other, [](const CallResult& call) { call.runtime.modules.check(call[0]); }, false}},
      {"__cudaUnregisterFatBinary", {other, [](const CallResult&) {}, false, true}},
      {"report_crash", {other, [](const CallResult&) {}, false, true}},
      {"__cudaRegisterFunction",
       {other,
        [](const CallResult& call) { call.runtime.modules.add_kernel(call[0], call[1], symbol_named(call)); },
        false}},
      {"__cudaRegisterVar",
       {other,
        [](const CallResult& call) {
          call.runtime.modules.add_variable(call[0], call[1], symbol_named(call));
        },
        false}},
      {"__cudaRegisterManagedVar",
       {other,
        [](const CallResult& call) {
          const std::uint32_t array = call.runtime.modules.add_managed_variable(call[0], symbol_named(call));
          call.answer(1, call.runtime.memory.pointer_to(array));
        },
        false}},
      {"cudaLaunchKernel", {launch, launch_kernel<false>}},
      {"cudaLaunchKernelExC", {launch, launch_kernel<false>}},
      {"cudaLaunchCooperativeKernel", {launch, launch_kernel<true>}},
      {"cudaFuncGetAttributes", {other, get_attributes}},
      {"cudaFuncSetAttribute", {other, set_attribute}},
      {"cudaFuncSetCacheConfig", {other, set_cache_config}},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", {other, get_occupancy}},
      {"cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", {other, get_occupancy}},
  };
}

}  // namespace warpwalk::programs
