#include "kernels/native/native_platform.hpp"

#include "kernels/compiler/source/compile.hpp"
#include "kernels/compiler/source/file_names.hpp"
#include "kernels/compiler/source/includes.hpp"
#include "kernels/compiler/source/ptxas.hpp"
#include "kernels/compiler/source/source_facts.hpp"
#include "kernels/devices/cpu/cpu_device.hpp"
#include "kernels/devices/gpu/gpu_device.hpp"
#include "kernels/programs/program_run.hpp"
#include "kernels/run/compiler_warnings.hpp"
#include "kernels/run/optimised/optimised_build.hpp"
#include "kernels/system/cores.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/locations.hpp"

namespace warpwalk::native {
namespace {

namespace fs = std::filesystem;

// Places that hold no header count too: one may be saved there next.
void add_header_places(std::vector<std::string>& places, std::string_view text, const fs::path& home,
                       const std::vector<fs::path>& search) {
  for (const source::IncludeLine& include : source::include_lines(text)) {
    if (!include.quoted && !fs::path(include.name).has_extension()) continue;
    std::vector<fs::path> folders = search;
    if (include.quoted) folders.insert(folders.begin(), home);
    for (const fs::path& folder : folders) {
      std::error_code unreadable;
      const fs::path path = fs::weakly_canonical(folder / include.name, unreadable);
      const bool is_there = fs::is_regular_file(path, unreadable);
      if (std::ranges::count(places, path.string()) == 0) {
        places.push_back(path.string());
        if (is_there) add_header_places(places, system::read_header(path), path.parent_path(), search);
      }
      if (is_there) break;
    }
  }
}

std::unique_ptr<devices::Device> open_native_cpu() {
  return cpu::open_cpu_device({.threads = system::thread_count(),
                               .memory_bytes = system::memory_share(),
                               .start_thread = system::start_thread});
}

class NativePlatform final : public launch::Platform {
 public:
  [[nodiscard]] const Files& files() const override { return system::disk(); }
  [[nodiscard]] compiler::Compiled compile(const compiler::CompileRequest& request) const override {
    return source::compile(request);
  }
  [[nodiscard]] compiler::LazyFacts facts(const compiler::CompileRequest& request) const override {
    return source::facts_of_source(request);
  }

  [[nodiscard]] std::unique_ptr<devices::Device> open_device(DeviceKind kind) const override {
    return kind == DeviceKind::gpu ? gpu::open_gpu_device() : open_native_cpu();
  }

  [[nodiscard]] std::vector<std::string> header_places(
      const compiler::CompileRequest& request) const override {
    std::vector<std::string> places;
    add_header_places(places, request.source.text, request.folder, source::search_folders(request));
    return places;
  }

  void assemble(const compiler::Compiled& optimised, int architecture,
                std::map<std::string, compiler::KernelCode>& kernels) const override {
    source::assemble_kernels(optimised, architecture, kernels);
  }
  [[nodiscard]] bool optimises() const override { return true; }
  [[nodiscard]] bool has_assembler() const override {
    return source::find_assembly_tool("ptxas") && source::find_assembly_tool("nvdisasm");
  }

  [[nodiscard]] std::vector<fs::path> own_cards() const override {
    const std::optional<fs::path> settings = system::config_folder();
    return settings ? files().list(*settings / "cards") : std::vector<fs::path>();
  }

  void check_launches(const run::Plan& plan, const compiler::CompileRequest& request,
                      const devices::Device& device) const override {
    optimised::check_launches(plan, request, device);
  }

  [[nodiscard]] bool runs_programs() const override { return true; }

  [[nodiscard]] launch::ProgramTracer build_program(const spec::Request& request,
                                                    launch::Remarks& remarks) const override {
    programs::BuiltProgram program = build_for_tracing(program_sources(request));
    for (const Diagnostic& warning : program.warnings) {
      if (run::is_for_the_user(warning)) remarks.warn(warning);
    }
    return [request, program = std::move(program)](devices::Device& device, const auto& on_progress,
                                                   const auto& on_fallback) {
      std::optional<estimate::Card> card;
      if (request.estimating != spec::Estimating::no)
        card = estimate::load_card(request.card.empty() ? std::string(estimate::default_card) : request.card,
                                   system::disk());
      return trace_program(
          program, device,
          {request.program_arguments, request.schedule.value_or(devices::Schedule{}), request.step_limit,
           request.record_budget, request.time_limit_s, on_progress, on_fallback, open_native_cpu,
           request.keeps_every_launch, request.counting, card, request.estimating == spec::Estimating::only});
    };
  }
};

}  // namespace

const launch::Platform& native_platform() {
  static const NativePlatform platform;
  return platform;
}

programs::ProgramSources program_sources(const spec::Request& request) {
  programs::ProgramSources sources{
      {request.input}, request.source_text, request.defines, request.include_folders};
  sources.files.insert(sources.files.end(), request.more_sources.begin(), request.more_sources.end());
  return sources;
}

}  // namespace warpwalk::native
