#include "kernels/timing/bench.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/launch/input.hpp"
#include "kernels/run/optimised/native_run.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/timing/sampling.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

// Reading leaves nothing in the cache that the timed kernel would have to write back.
constexpr const char* cache_filler_source = R"(
extern "C" __global__ void fill_cache(int4* zeros) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (zeros[i].x != 0) zeros[i].y = 0;
})";
constexpr std::uint32_t filler_width = 256;
constexpr std::size_t filler_bytes_a_block = filler_width * 16;

// The plan's own buffers are tokens; this points the arguments at the caller's.
std::vector<Bytes> bound_parameters(const run::Plan& plan, const KernelCall& call) {
  const run::PlannedLaunch& launch = plan.launches.front();
  const ptx::KernelSignature& kernel =
      *std::ranges::find(plan.code->kernels, launch.symbol, &ptx::KernelSignature::symbol);
  const auto given = [&](Bits pointer) {
    return call.buffers.at(plan.buffers.at(region_of(pointer) - first_device_region).name);
  };
  std::vector<Bytes> parameters =
      optimised::native_parameters(plan, launch, [&](Bits pointer) { return given(pointer).address; });
  for (const Argument& argument : launch.config.arguments) {
    if (argument.scalar != Scalar::pointer) continue;
    const ptx::ParameterPart& part = kernel.parameters[argument.parameter].parts.front();
    if (part.length_offset)
      write_bits(parameters[argument.parameter], *part.length_offset, 8,
                 given(argument.bits).size / part.pointee.size);
  }
  return parameters;
}

}  // namespace

void Workload::clear_and_launch() const {
  for (const DeviceSpan& memory : zeroed_) driver_->fill(memory.address, memory.size, 0);
  launch();
}

void Workload::launch(CUstream stream) const {
  std::array<void*, 8> pointers{};
  // The driver only reads them.
  for (std::size_t k = 0; k < parameters_.size(); ++k)
    pointers.at(k) = const_cast<std::uint8_t*>(parameters_[k].data());
  driver_->launch(function_, config_, config_.shared_bytes, pointers.data(), stream);
}

Bench::Bench() : cache_filler_(driver_, driver_.cache_filler_bytes(4)) {
  cache_filler_.fill(0);
  fill_cache_ = module_of({{"fill_cache.cu", cache_filler_source}}).function("fill_cache");
}

const gpu::Module& Bench::module_of(compiler::CompileRequest request) {
  request.build = compiler::Build::optimised;
  request.architecture = driver_.info().architecture;
  const std::string ptx = source::compile(request).ptx;
  std::unique_ptr<gpu::Module>& module = modules_[ptx];
  if (!module) module = std::make_unique<gpu::Module>(driver_, ptx);
  return *module;
}

Workload Bench::load(const KernelCall& call) {
  spec::Recipe recipe = launch::recipe_for({call.kernel}, system::disk());
  if (!call.define.empty()) recipe.defines.push_back({"-D", call.define});
  spec::NamedValues settings = call.settings;
  settings.merge(choose_values(recipe.description, {}));
  Workload workload;
  for (spec::InputValue& buffer : recipe.buffers) {
    if (!call.buffers.contains(buffer.name) || recipe.launches.size() != 1)
      buffer.fail(msg::launch_file_changed());
    if (buffer.text.starts_with("zeros(")) workload.zeroed_.push_back(call.buffers.at(buffer.name));
    buffer.text = "zeros(1)";
  }
  launch::Remarks remarks;
  const run::Plan plan = planner_.plan(recipe, settings, remarks);
  const gpu::Module& module = module_of(launch::compile_request(recipe, settings));
  for (const ptx::ModuleVariable& variable : plan.variables) {
    const Bytes& bytes = variable.array.initial.bytes;
    if (const auto place = module.variable(variable.symbol))
      driver_.copy_in(place->address, bytes.data(), bytes.size());
  }
  workload.driver_ = &driver_;
  workload.function_ = module.function(plan.launches.front().symbol);
  workload.config_ = plan.launches.front().config;
  workload.parameters_ = bound_parameters(plan, call);
  return workload;
}

double Bench::milliseconds(const std::function<void()>& queue, Cache cache) {
  if (cache == Cache::cold) {
    // This also keeps the GPU busy while the work is queued, so that the host's delays are not timed.
    CUdeviceptr zeros = cache_filler_.address();
    void* parameter = &zeros;
    const auto blocks = static_cast<std::uint32_t>(cache_filler_.size() / filler_bytes_a_block);
    driver_.launch(fill_cache_, {{blocks}, {filler_width}}, 0, &parameter);
  }
  start_.record();
  queue();
  end_.record();
  end_.wait();
  return end_.milliseconds_since(start_);
}

void Bench::poison(DeviceSpan memory) const {
  // A NaN in every floating type.
  driver_.fill(memory.address, memory.size, 0xff);
  driver_.wait();
}

bool Bench::holds(DeviceSpan memory, std::span<const std::byte> expected) const {
  require(expected.size() <= memory.size, "a result is longer than its buffer");
  std::vector<std::byte> piece(std::min(expected.size(), std::size_t{4} << 20));
  for (std::size_t start = 0; start < expected.size(); start += piece.size()) {
    const std::size_t size = std::min(piece.size(), expected.size() - start);
    driver_.copy_out(piece.data(), memory.address + start, size);
    if (std::memcmp(piece.data(), &expected[start], size) != 0) return false;
  }
  return true;
}

double Bench::copy_gb_per_s() {
  const std::size_t size = std::min(std::size_t{1} << 30, std::bit_floor(driver_.info().memory_bytes / 16));
  const gpu::Memory from(driver_, size);
  const gpu::Memory to(driver_, size);
  from.fill(0x5a);
  results::TimedRun run = summarise(take_samples([&] { return milliseconds([&] { copy(to, from); }); }));
  run.bytes = 2 * size;
  return run.gb_per_s();
}

double Bench::nominal_gb_per_s() const {
  // Two transfers a cycle. The clock is in kHz, and the width in bits.
  return 2.0 * driver_.find_attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE).value_or(0) *
         driver_.find_attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH).value_or(0) / 8 / 1e6;
}

}  // namespace warpwalk::timing
