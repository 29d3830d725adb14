#include <fmt/format.h>
#include <unistd.h>

#include <functional>
#include <iostream>

#include "app/cli/commands.hpp"
#include "app/cli/window_program.hpp"
#include "app/services/services.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/base/words.hpp"
#include "kernels/catalog/catalog.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/compiler/source/ptxas.hpp"
#include "kernels/compiler/source/source_facts.hpp"
#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/portability/installation.hpp"
#include "kernels/programs/program_run.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/timing/estimate/card.hpp"
#include "messages/commands.hpp"
#include "messages/files.hpp"

namespace warpwalk::cli {
namespace {

// Prints what `look` finds, or the InputError that it throws.
bool report_on(std::string_view subject, const std::function<std::string()>& look) {
  bool is_well = true;
  std::string text;
  try {
    text = look();
  } catch (const InputError& error) {
    is_well = false;
    text = error.what();
  }
  std::cout << fmt::format("{:<11} {:<4} {}\n", subject, is_well ? "ok" : "no", text);
  return is_well;
}

std::string compiler() {
  const auto toolkit = source::find_toolkit();
  return fmt::format("NVRTC {}", source::Nvrtc(toolkit).version());
}

std::string program_tools() {
  const programs::Toolchain tools = programs::find_toolchain();
  std::ignore = system::sibling_program(programs::runtime_library);
  return fmt::format("{} and {}", tools.nvcc.string(), tools.host_compiler.filename().string());
}

std::string clang() {
  if (const auto path = source::find_clang()) return path->string();
  throw InputError(msg::no_debugger_part());
}

std::string estimate_tools() {
  for (const char* tool : {"ptxas", "nvdisasm"}) {
    if (!source::find_assembly_tool(tool)) throw InputError(msg::no_assembly_tool(tool));
  }
  const auto cards = mapped<std::string>(estimate::shipped_cards(system::disk()), &estimate::Card::name);
  if (cards.empty())
    throw InputError(system::product_path("assets/cards").string(), 0, msg::product_part_missing());
  return "ptxas and nvdisasm, for " + words::listed(cards);
}

std::string gpu() {
  const gpu::GpuSearch search = gpu::find_gpu();
  if (!search.gpu) throw InputError(msg::cpu_stands_in(search.problem));
  const gpu::GpuInfo& info = *search.gpu;
  return fmt::format("{}, compute capability {}.{}, {} MiB; its driver runs CUDA {}.{}", info.name,
                     info.architecture / 10, info.architecture % 10, info.memory_bytes >> 20,
                     info.driver_version / 1000, info.driver_version % 1000 / 10);
}

std::string trial_run(devices::DeviceChoice device) {
  launch::Remarks remarks;
  const Trace trace = session::Session(services::native_services())
                          .trace({.input = std::string(catalog::first_kernel), .device = device}, remarks);
  if (!trace.launches.at(0).faults.empty()) throw InputError(msg::doctor_kernel_failed());
  return fmt::format("traced {} on {}", catalog::first_kernel, trace.device.name);
}

std::string display() {
  for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY"}) {
    if (const auto value = system::environment_variable(name)) return fmt::format("{} is {}", name, *value);
  }
  throw InputError(msg::no_display_set());
}

std::string cache() {
  const auto folder = system::cache_folder();
  std::error_code error;
  if (folder) std::filesystem::create_directories(*folder, error);
  if (folder && access(folder->c_str(), W_OK) == 0) return folder->string();
  throw InputError(msg::no_cache_folder());
}

}  // namespace

int run_doctor() {
  report_on("compiler", compiler);
  report_on("programs", program_tools);
  report_on("clang", clang);
  report_on("estimates", estimate_tools);
  const bool can_trace = report_on("CPU device", [] { return trial_run(devices::DeviceChoice::cpu); });
  if (report_on("GPU", gpu)) report_on("GPU device", [] { return trial_run(devices::DeviceChoice::gpu); });
  report_on("display", display);
  report_on("window", [] { return system::sibling_program(window_program).string(); });
  report_on("cache", cache);
  std::cout << "\nOptional, for `warpwalk time portability` and two exercises:\n";
  for (const Model model : all_models)
    report_on(title_of(model), [&] { return portability::find_installation(model).found; });
  return can_trace ? exit_clean : exit_unusable;
}

}  // namespace warpwalk::cli
