#include "kernels/devices/gpu/driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <ranges>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/devices/gpu_unable.hpp"
#include "kernels/system/locations.hpp"
#include "messages/devices.hpp"

namespace warpwalk::gpu {
namespace {

constexpr int oldest_driver = 13000;
constexpr int oldest_architecture = 75;
constexpr std::size_t least_free_bytes = 4U << 20;  // A card without so much is passed over.

// None for a failure that the CPU device would not be spared.
std::optional<Message> why_unable(CUresult result) {
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY: return msg::gpu_out_of_memory();
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
    case CUDA_ERROR_CONTEXT_ALREADY_IN_USE: return msg::gpu_busy();
    case CUDA_ERROR_LAUNCH_TIMEOUT: return msg::gpu_watchdog();
    case CUDA_ERROR_STUB_LIBRARY: return msg::driver_is_stub();
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: return msg::driver_mismatch();
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return msg::driver_older_than_compiler();
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND: return msg::no_ptx_compiler();
    case CUDA_ERROR_JIT_COMPILATION_DISABLED: return msg::ptx_compiler_off();
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE: return msg::compatibility_driver();
    case CUDA_ERROR_ECC_UNCORRECTABLE: return msg::gpu_memory_fault();
    default: return std::nullopt;
  }
}

// What CUDA_VISIBLE_DEVICES calls a card that this process sees.
std::string visible_name(int ordinal) {
  const std::string list = system::environment_variable("CUDA_VISIBLE_DEVICES").value_or("");
  for (const auto name : std::views::split(list, ',') | std::views::drop(ordinal))
    return {name.begin(), name.end()};
  return std::to_string(ordinal);
}

}  // namespace

Driver::Driver(Use use) : use_(use) {
  load();
  check(cuDriverGetVersion(&info_.driver_version), "reporting its driver's version");
  is_old_ = is_old_ || info_.driver_version < oldest_driver;
  int count = 0;
  if (const CUresult started = cuInit(0); started != CUDA_ERROR_NO_DEVICE) {
    check(started, "starting up");
    check(cuDeviceGetCount(&count), "starting up");
  }
  if (count == 0) throw InputError(msg::driver_sees_no_gpu());
  Message problem;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    try {
      open(ordinal);
      return;
    } catch (const InputError& error) {
      close();
      problem = count == 1 ? error.message() : msg::card_unusable(problem, ordinal, error.message());
    }
  }
  throw devices::GpuUnable(problem);
}

Driver::~Driver() { close(); }

void Driver::load() {
  // A launch that blocked could be neither drained of its records nor stopped.
  unsetenv("CUDA_LAUNCH_BLOCKING");
  // Never closed: the driver keeps threads of its own running.
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr) throw InputError(msg::no_driver());
#define WARPWALK_QUOTE(name) #name
#define WARPWALK_LOAD_CALL(name)                                                   \
  (name) = reinterpret_cast<decltype(name)>(dlsym(library, WARPWALK_QUOTE(name))); \
  is_old_ = is_old_ || (name) == nullptr;
  WARPWALK_DRIVER_CALLS(WARPWALK_LOAD_CALL)
#undef WARPWALK_LOAD_CALL
#undef WARPWALK_QUOTE
  // Every driver since CUDA 6 has this, and the other calls that describe a card.
  if (cuGetErrorString == nullptr) throw InputError(msg::old_driver());
}

void Driver::open(int ordinal) {
  check(cuDeviceGet(&device_, ordinal), "starting up");
  std::array<char, 256> name{};
  check(cuDeviceGetName(name.data(), name.size(), device_), "reporting its name");
  check(cuDeviceTotalMem(&info_.memory_bytes, device_), "reporting its size");
  info_.name = name.data();
  info_.architecture = (10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)) +
                       attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  if (ordinal != 0) info_.variables = {"CUDA_VISIBLE_DEVICES=" + visible_name(ordinal)};
  // The card before the driver, since no update helps an old card.
  if (info_.architecture < oldest_architecture)
    throw InputError(msg::gpu_too_old(info_.name, info_.architecture / 10, info_.architecture % 10));
  if (is_old_) throw InputError(msg::old_driver());
  // Asking for a context would give only "unknown error".
  if (find_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED)
    throw InputError(msg::gpu_prohibited(info_.name));
  CUcontext context = nullptr;
  check(cuDevicePrimaryCtxRetain(&context, device_), "starting up");
  context_ = context;
  make_current();
  release(allocate(least_free_bytes), least_free_bytes);
}

void Driver::close() {
  free_spare();
  if (std::exchange(context_, nullptr) != nullptr) cuDevicePrimaryCtxRelease(device_);
}

std::optional<int> Driver::find_attribute(CUdevice_attribute which) const {
  int value = 0;
  if (cuDeviceGetAttribute(&value, which, device_) != CUDA_SUCCESS) return std::nullopt;
  return value;
}

int Driver::attribute(CUdevice_attribute which) const {
  int value = 0;
  check(cuDeviceGetAttribute(&value, which, device_), "describing itself");
  return value;
}

void Driver::check(CUresult result, const char* doing) const {
  if (result == CUDA_SUCCESS) return;
  if (const auto why = why_unable(result)) throw devices::GpuUnable(*why);
  const char* reason = nullptr;
  cuGetErrorString(result, &reason);
  throw InputError(msg::gpu_failed(doing, reason != nullptr ? reason : "unknown error"));
}

void Driver::make_current() const { check(cuCtxSetCurrent(context_), "starting up"); }

void Driver::launch(CUfunction function, const LaunchConfig& config, std::uint32_t shared_bytes,
                    void** parameters, CUstream stream) const {
  check(cuLaunchKernel(function, config.grid.x, config.grid.y, config.grid.z, config.block.x, config.block.y,
                       config.block.z, shared_bytes, stream, parameters, nullptr),
        "launching the kernel");
}

void Driver::wait(CUstream stream) const { check(cuStreamSynchronize(stream), "running the kernel"); }

void Driver::copy_in(CUdeviceptr to, const void* from, std::size_t size) const {
  if (size > 0) check(cuMemcpyHtoD(to, from, size), "receiving data");
}

void Driver::copy_out(void* to, CUdeviceptr from, std::size_t size) const {
  if (size > 0) check(cuMemcpyDtoH(to, from, size), "sending data");
}

void Driver::copy(CUdeviceptr to, CUdeviceptr from, std::size_t size) const {
  if (size > 0) check(cuMemcpyDtoD(to, from, size), "copying memory");
}

void Driver::fill(CUdeviceptr to, std::size_t size, std::uint8_t byte) const {
  if (size > 0) check(cuMemsetD8(to, byte, size), "filling memory");
}

std::size_t Driver::cache_filler_bytes(std::size_t times) const {
  return std::max(times * attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE), std::size_t{64} << 20);
}

CUdeviceptr Driver::allocate(std::size_t size) const {
  if (const auto found = spare_.find(size); found != spare_.end()) {
    spare_bytes_ -= size;
    return spare_.extract(found).mapped();
  }
  CUdeviceptr address = 0;
  if (cuMemAlloc(&address, size) == CUDA_SUCCESS) return address;
  free_spare();
  check(cuMemAlloc(&address, size), "allocating memory");
  return address;
}

void Driver::release(CUdeviceptr address, std::size_t size) const {
  constexpr std::size_t most_spare_bytes = 256U << 20;
  constexpr std::size_t most_spare_blocks = 256;
  if (use_ != Use::trace || size > most_spare_bytes / 4) {
    cuMemFree(address);
    return;
  }
  if (spare_bytes_ + size > most_spare_bytes || spare_.size() == most_spare_blocks) free_spare();
  spare_.emplace(size, address);
  spare_bytes_ += size;
}

void Driver::free_spare() const {
  for (const auto& [size, address] : std::exchange(spare_, {})) cuMemFree(address);
  spare_bytes_ = 0;
}

Memory::Memory(const Driver& driver, std::size_t size) : driver_(&driver), size_(size) {
  if (size > 0) address_ = driver.allocate(size);
}

Memory::Memory(const Driver& driver, const void* source, std::size_t size) : Memory(driver, size) {
  write(source);
}

Memory::Memory(Memory&& other) noexcept
    : driver_(other.driver_), address_(std::exchange(other.address_, 0)), size_(other.size_) {}

Memory& Memory::operator=(Memory&& other) noexcept {
  std::swap(driver_, other.driver_);
  std::swap(address_, other.address_);
  std::swap(size_, other.size_);
  return *this;
}

Memory::~Memory() {
  if (address_ != 0) driver_->release(address_, size_);
}

void Memory::fill_part(std::size_t offset, std::size_t size, std::uint8_t byte) const {
  require(offset + size <= size_, "filled past the end of GPU memory");
  driver_->fill(address_ + offset, size, byte);
}

void Memory::write_part(std::size_t offset, const Bytes& bytes) const {
  require(offset + bytes.size() <= size_, "wrote past the end of GPU memory");
  driver_->copy_in(address_ + offset, bytes.data(), bytes.size());
}

Bytes Memory::read_part(std::size_t offset, std::size_t size) const {
  Bytes bytes(offset < size_ ? std::min(size, size_ - offset) : 0);
  driver_->copy_out(bytes.data(), address_ + offset, bytes.size());
  return bytes;
}

void Memory::read(void* target, std::size_t size) const {
  require(size <= size_, "read past the end of GPU memory");
  driver_->copy_out(target, address_, size);
}

Module::Module(const Driver& driver, const std::string& ptx, std::uint32_t max_registers) : driver_(driver) {
  std::array<char, 2048> log{};
  std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_MAX_REGISTERS};
  std::array<void*, options.size()> values{log.data(), std::bit_cast<void*>(log.size() - 1),
                                           std::bit_cast<void*>(std::size_t{max_registers})};
  const unsigned count = options.size() - (max_registers == 0 ? 1 : 0);
  const CUresult result =
      driver.cuModuleLoadDataEx(&module_, ptx.c_str(), count, options.data(), values.data());
  if (result != CUDA_SUCCESS && !why_unable(result) && log[0] != '\0')
    throw InputError(msg::gpu_cannot_load(driver.info().name, log.data()));
  driver.check(result, "loading the kernel");
}

Module::~Module() { driver_.cuModuleUnload(module_); }

CUfunction Module::function(const std::string& symbol) const {
  CUfunction function = nullptr;
  driver_.check(driver_.cuModuleGetFunction(&function, module_, symbol.c_str()), "finding the kernel");
  return function;
}

std::optional<DeviceSpan> Module::variable(const std::string& symbol) const {
  DeviceSpan place{0, 0};
  const CUresult result = driver_.cuModuleGetGlobal(&place.address, &place.size, module_, symbol.c_str());
  if (result == CUDA_ERROR_NOT_FOUND) return std::nullopt;
  driver_.check(result, "finding a variable");
  return place;
}

GpuSearch find_gpu() {
  try {
    return {Driver().info()};
  } catch (const InputError& error) {
    return {.problem = error.message()};
  }
}

}  // namespace warpwalk::gpu
