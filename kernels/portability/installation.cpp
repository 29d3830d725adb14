#include "kernels/portability/installation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/source/hip.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/devices/gpu/gpu_info.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "messages/timing.hpp"

namespace warpwalk::portability {
namespace {

namespace fs = std::filesystem;

Message how_to_install(Model model) {
  switch (model) {
    case Model::opencl: return msg::install_opencl();
    case Model::sycl: return msg::install_sycl();
    case Model::kokkos: return msg::install_kokkos();
    case Model::raja: return msg::install_raja();
    default: return msg::install_cuda();
  }
}

[[noreturn]] void lacks(Model model, const Cause& what) {
  throw InputError(msg::model_missing(what, how_to_install(model)));
}

// The environment's own compiler sees neither the system's headers nor its libraries.
fs::path system_compiler(Model model) {
  for (const char* name : {"c++", "g++"}) {
    if (const auto path = programs::find_on_path(name)) return *path;
  }
  lacks(model, msg::no_host_compiler());
}

Installation find_nvcc(Model model) {
  const gpu::GpuSearch search = gpu::find_gpu();
  if (!search.gpu) lacks(model, search.problem);
  const programs::Toolchain tools = programs::find_toolchain();
  const int architecture = source::Nvrtc(source::find_toolkit()).architecture_for(search.gpu->architecture);
  Installation found{model,
                     tools.nvcc.string(),
                     tools.nvcc,
                     {"-O2", fmt::format("-arch=sm_{}", architecture), "-ccbin", tools.host_compiler,
                      "-L" + tools.cuda_libraries.string()}};
  for (const std::string& flag : tools.link_flags) found.flags.push_back("-Xcompiler=\"" + flag + '"');
  if (model == Model::hip) {
    found.found += ", with warpwalk's header that maps HIP onto CUDA";
    found.flags.insert(found.flags.end(), {"-x", "cu"});
  }
  return found;
}

// Where the OpenCL loader looks for drivers.
bool has_opencl_driver() {
  if (system::environment_variable("OCL_ICD_FILENAMES")) return true;
  const fs::path vendors = system::environment_variable("OCL_ICD_VENDORS").value_or("/etc/OpenCL/vendors");
  if (vendors.has_extension() && !fs::is_directory(vendors)) return true;  // It names a single driver.
  std::error_code absent;
  return std::ranges::any_of(fs::directory_iterator(vendors, absent), [](const fs::directory_entry& entry) {
    return entry.path().extension() == ".icd";
  });
}

Installation find_opencl() {
  const fs::path compiler = system_compiler(Model::opencl);
  Installation found{Model::opencl, "the system's headers", compiler, {"-std=c++17", "-O2", "-lOpenCL"}};
  if (!programs::run_tool({compiler, "-E", "-x", "c++", "-include", "CL/cl.h", "/dev/null"}, {}).succeeded) {
    const fs::path cuda = fs::absolute(system::environment_variable("CUDA_PATH").value_or("/usr/local/cuda"));
    if (!system::is_present(cuda / "include/CL/cl.h")) lacks(Model::opencl, msg::no_opencl_header());
    found.found = "the headers in " + cuda.string();
    const std::string libraries = cuda / "lib64";
    found.flags.insert(found.flags.end(),
                       {"-I" + (cuda / "include").string(), "-L" + libraries, "-Wl,-rpath," + libraries});
  }
  if (!has_opencl_driver()) lacks(Model::opencl, msg::no_opencl_driver());
  found.found = fmt::format("{}, with {}", compiler.string(), found.found);
  return found;
}

Installation find_sycl() {
  const std::optional<fs::path> compiler = programs::find_on_path("icpx");
  if (!compiler) lacks(Model::sycl, msg::not_on_path("icpx"));
  const fs::path tools = fs::canonical(*compiler).parent_path();
  if (system::is_present(tools / "sycl-ls") &&
      programs::run_tool({tools / "sycl-ls"}, {}).output.find('[') == std::string::npos)
    lacks(Model::sycl, msg::no_sycl_device());
  Installation found{Model::sycl,
                     compiler->string(),
                     *compiler,
                     {"-fsycl", "-O2", "-Wl,-rpath," + (tools.parent_path() / "lib").string()}};
  // What activating conda's environment would have told it.
  if (const fs::path settings = tools / "x86_64-conda-linux-gnu-icpx.cfg"; system::is_present(settings))
    found.flags.push_back("@" + settings.string());
  return found;
}

fs::path find_cmake(Model model) {
  if (const auto own = system::environment_folder(); own && system::is_present(*own / "bin/cmake"))
    return *own / "bin/cmake";
  if (const auto path = programs::find_on_path("cmake")) return *path;
  lacks(model, msg::not_on_path("cmake"));
}

Installation find_package(Model model) {
  const fs::path compiler = system_compiler(model);
  const fs::path cmake = find_cmake(model);
  const std::string name(title_of(model));
  const std::string architecture(words::trim(programs::run_tool({compiler, "-print-multiarch"}, {}).output));
  const std::string said =
      programs::run_tool({cmake, "-DNAME=" + name, "-DCMAKE_LIBRARY_ARCHITECTURE=" + architecture, "-P",
                          system::product_path("kernels/portability/locate_package.cmake")},
                         {})
          .output;
  constexpr std::string_view mark = "found: ";
  const std::size_t at = said.rfind(mark);
  if (at == std::string::npos) lacks(model, msg::no_cmake_package(name));
  const std::string folder(words::trim(std::string_view(said).substr(at + mark.size())));
  Installation found{model,
                     folder,
                     cmake,
                     {"-DLIBRARY=" + name, fmt::format("-D{}_DIR={}", name, folder),
                      "-DCMAKE_CXX_COMPILER=" + compiler.string()}};
  if (const fs::path ninja = cmake.parent_path() / "ninja"; system::is_present(ninja))
    found.flags.insert(found.flags.end(), {"-GNinja", "-DCMAKE_MAKE_PROGRAM=" + ninja.string()});
  return found;
}

programs::ToolResult run_installed(const Installation& installation, std::vector<std::string> words,
                                   const fs::path& folder) {
  words.insert(words.begin(), installation.tool);
  words.insert(words.end(), installation.flags.begin(), installation.flags.end());
  return programs::run_tool(words, folder);
}

}  // namespace

fs::path examples_folder() { return system::product_path("kernels/portability/examples"); }

Installation find_installation(Model model) {
  if (model == Model::cuda || model == Model::hip) return find_nvcc(model);
  if (model == Model::opencl) return find_opencl();
  return model == Model::sycl ? find_sycl() : find_package(model);
}

programs::ToolResult build_programs(const Installation& installation, const std::vector<fs::path>& sources,
                                    const fs::path& folder) {
  if (installation.model == Model::kokkos || installation.model == Model::raja) {
    std::string list;
    for (const fs::path& source : sources) list += source.string() + ';';
    list.pop_back();
    const programs::ToolResult configured =
        run_installed(installation, {"-S", examples_folder(), "-B", folder, "-DSOURCES=" + list}, folder);
    return configured.succeeded ? programs::run_tool({installation.tool, "--build", folder}, folder)
                                : configured;
  }
  if (installation.model == Model::hip) {
    fs::create_directories(folder / "hip");
    for (const SourceFile& header : source::hip_headers())
      system::write_file(folder / header.name, header.text);
  }
  for (const fs::path& source : sources) {
    // By a plain name, since nvcc stumbles over some characters in a path.
    programs::ToolResult built =
        run_installed(installation, {source.filename(), "-I" + folder.string(), "-o", folder / source.stem()},
                      source.parent_path());
    if (!built.succeeded) return built;
  }
  return {.succeeded = true};
}

}  // namespace warpwalk::portability
