#include "kernels/run/optimised/native_run.hpp"

#include <algorithm>

#include "kernels/base/mapped.hpp"
#include "kernels/compiler/ptx/module.hpp"
#include "kernels/devices/gpu/event.hpp"

namespace warpwalk::optimised {
namespace {

// Memory that each run starts with the same contents.
struct Restored {
  CUdeviceptr address = 0;
  gpu::Memory initial;
};

struct PreparedLaunch {
  CUfunction function = nullptr;
  const LaunchConfig* config = nullptr;
  std::vector<Bytes> parameters;
  std::vector<void*> pointers;
};

}  // namespace

std::vector<Bytes> native_parameters(const run::Plan& plan, const run::PlannedLaunch& launch,
                                     const std::function<Bits(Bits)>& address_of) {
  const ptx::Function& kernel = plan.code->module->functions.at(launch.symbol);
  std::vector<Bytes> parameters(kernel.parameter_count);
  for (std::uint32_t k = 0; k < kernel.parameter_count; ++k) parameters[k].resize(kernel.parameter(k).size);
  for (const Argument& argument : launch.config.arguments) {
    write_bits(parameters.at(argument.parameter), argument.offset, size_of(argument.scalar),
               argument.scalar == Scalar::pointer ? address_of(argument.bits) : argument.bits);
  }
  return parameters;
}

struct NativeRun::State {
  State(const run::Plan& plan, const std::string& ptx, Unwritten unwritten) : module(driver, ptx) {
    for (const Array& buffer : plan.buffers) {
      buffers.emplace_back(driver, buffer.size);
      if (unwritten == Unwritten::left_alone && buffer.size > 0 && !buffer.initial.is_written(0)) continue;
      restored.push_back({buffers.back().address(), {driver, buffer.initial.bytes}});
    }
    const bool restores_all = unwritten == Unwritten::poisoned;
    for (const ptx::ModuleVariable& variable : restores_all ? plan.code->variables : plan.variables)
      keep_variable(variable.symbol, plan);
    for (const run::PlannedLaunch& launch : plan.launches) prepare(plan, launch);
  }

  void keep_variable(const std::string& symbol, const run::Plan& plan) {
    const std::optional<gpu::DeviceSpan> place = module.variable(symbol);
    if (!place) return;
    const auto [address, size] = *place;
    gpu::Memory initial(driver, size);
    const auto given = std::ranges::find(plan.variables, symbol, &ptx::ModuleVariable::symbol);
    if (given != plan.variables.end()) {
      require(given->array.initial.bytes.size() == size, "a variable has another size in this build");
      initial.write(given->array.initial.bytes.data());
    } else {
      driver.copy(initial.address(), address, size);
    }
    restored.push_back({address, std::move(initial)});
  }

  void prepare(const run::Plan& plan, const run::PlannedLaunch& planned) {
    const auto address_of = [&](Bits pointer) -> Bits {
      const std::size_t buffer = region_of(pointer) - first_device_region;
      return buffer < buffers.size() ? buffers[buffer].address() + static_cast<Bits>(offset_of(pointer))
                                     : pointer;
    };
    PreparedLaunch launch{module.function(planned.symbol), &planned.config,
                          native_parameters(plan, planned, address_of)};
    for (Bytes& parameter : launch.parameters) launch.pointers.push_back(parameter.data());
    launches.push_back(std::move(launch));
  }

  gpu::Driver driver;
  gpu::Module module;
  gpu::Memory cache_filler{driver, driver.cache_filler_bytes(2)};
  gpu::Event start{driver};
  gpu::Event end{driver};
  std::vector<gpu::Memory> buffers;
  std::vector<Restored> restored;
  std::vector<PreparedLaunch> launches;
};

NativeRun::NativeRun(const run::Plan& plan, const std::string& ptx, Unwritten unwritten)
    : state_(std::make_unique<State>(plan, ptx, unwritten)) {}

NativeRun::~NativeRun() = default;

double NativeRun::run() {
  const gpu::Driver& driver = state_->driver;
  driver.make_current();
  for (const Restored& memory : state_->restored)
    driver.copy(memory.address, memory.initial.address(), memory.initial.size());
  // This also keeps the GPU busy while the launches are queued, so that the host's delays are not timed.
  state_->cache_filler.fill(0);
  state_->start.record();
  for (PreparedLaunch& launch : state_->launches) {
    driver.launch(launch.function, *launch.config, launch.config->shared_bytes, launch.pointers.data());
  }
  state_->end.record();
  driver.wait();
  return state_->end.milliseconds_since(state_->start);
}

std::vector<Bytes> NativeRun::buffers() const {
  return mapped<Bytes>(state_->buffers, [](const gpu::Memory& buffer) { return buffer.read(buffer.size()); });
}

}  // namespace warpwalk::optimised
