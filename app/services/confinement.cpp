#include "app/services/confinement.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <random>
#include <ranges>

#include "app/services/driven_program.hpp"
#include "kernels/base/language.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/source/includes.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/compiler/tokens.hpp"
#include "kernels/programs/program_run.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/system/sandbox.hpp"
#include "messages/sessions.hpp"

namespace warpwalk::services {
namespace {

namespace fs = std::filesystem;

using FileList = std::vector<fs::path>;

// Empty if there is no such file.
fs::path real_path(const fs::path& path) {
  std::error_code absent;
  return fs::canonical(path, absent);
}

bool holds_a_secret(const fs::path& path, const FileList& secrets) {
  const fs::path real = real_path(path);
  return std::ranges::any_of(secrets,
                             [&](const fs::path& secret) { return system::lies_within(secret, real); });
}

// All of `path` but its secrets: warpwalk itself may be installed in /usr/lib.
void add_open_parts(const fs::path& path, const FileList& secrets, FileList& open) {
  if (!holds_a_secret(path, secrets)) return open.push_back(path);
  if (std::ranges::count(secrets, real_path(path)) != 0) return;
  for (const fs::path& entry : system::disk().list(path)) {
    if (!fs::is_symlink(entry) || !holds_a_secret(entry, secrets)) add_open_parts(entry, secrets, open);
  }
}

FileList folders_in_variable(const char* name) {
  FileList folders;
  const std::string list = system::environment_variable(name).value_or("");
  for (const auto part : std::views::split(list, ':')) {
    if (const fs::path folder(part.begin(), part.end()); folder.is_absolute()) folders.push_back(folder);
  }
  return folders;
}

// Not the whole prefix, which may be a home folder.
void add_installed(const fs::path& prefix, FileList& tools) {
  for (const char* part : {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", "opt/compiler",
                           "etc/OpenCL", "x86_64-conda-linux-gnu"})
    tools.push_back(prefix / part);
  for (const fs::path& shared : system::disk().list(prefix / "share")) {
    if (shared.filename().string().starts_with("cmake")) tools.push_back(shared);
  }
}

void add_installation_of(const fs::path& program, FileList& tools) {
  for (const fs::path& path : {program, real_path(program)}) {
    if (path.is_absolute()) add_installed(path.parent_path().parent_path(), tools);
  }
}

void add_library(const portability::Installation& installation, FileList& tools) {
  add_installation_of(installation.tool, tools);
  for (const char* name : {"c++", "g++"})
    add_installation_of(programs::find_on_path(name).value_or(""), tools);
  for (const char* prefix : {"/", "/usr", "/usr/local"}) add_installed(prefix, tools);
  for (const char* name : {"CMAKE_PREFIX_PATH", "CUDA_PATH"}) {
    for (const fs::path& prefix : folders_in_variable(name)) add_installed(prefix, tools);
  }
  for (const char* name :
       {"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"})
    std::ranges::copy(folders_in_variable(name), std::back_inserter(tools));
  if (installation.model != Model::sycl) {
    fs::path prefix = installation.found;  // The folder of its CMake package.
    tools.insert(tools.end(), {prefix, portability::examples_folder() / "CMakeLists.txt"});
    while (prefix.has_relative_path() && !system::is_present(prefix / "include"))
      prefix = prefix.parent_path();
    add_installed(prefix, tools);
  }
  // A library's runtime looks up the machine's cores and devices.
  tools.insert(tools.end(), {"/etc/alternatives", "/proc", "/sys"});
}

fs::path folder_of_c_library() {
  Dl_info found{};
  require(dladdr(dlsym(RTLD_DEFAULT, "gnu_get_libc_version"), &found) != 0, "there is no C library");
  return fs::path(found.dli_fname).parent_path();
}

void add_headers_of(const fs::path& file, const FileList& folders, const FileList& secrets,
                    FileList& headers) {
  for (const source::IncludeLine& line : source::include_lines(system::read_header(file))) {
    const std::optional<fs::path> found = find_header(line, file.parent_path(), folders, system::disk());
    if (!found || holds_a_secret(*found, secrets)) continue;
    const fs::path header = found->lexically_normal();
    if (std::ranges::count(headers, header) != 0) continue;
    headers.push_back(header);
    add_headers_of(*found, folders, secrets, headers);
  }
}

FileList include_folders_of(const exercise::Exercise& exercise) {
  FileList folders = exercise.recipe ? exercise.recipe->include_folders : FileList();
  for (fs::path& folder : folders) folder = fs::absolute(folder);
  return folders;
}

// This and the next three give absolute paths, and none that holds one of `secrets`, which are canonical.
// The compilers, with their headers and libraries.
FileList tool_files(const exercise::Exercise& exercise,
                    const std::optional<portability::Installation>& installation, const FileList& secrets) {
  const source::Toolkit toolkit = source::find_toolkit();
  // nvcc starts its parts through a shell. By the catalog's file the product knows its own folder.
  FileList tools{"/bin/sh",
                 "/lib64",
                 "/etc/ld.so.cache",
                 "/dev/urandom",
                 toolkit.headers,
                 folder_of_c_library(),
                 system::product_path("kernels/catalog/block_dot.json")};
  add_installed(system::environment_folder().value_or(
                    system::environment_variable("CUDA_PATH").value_or("/usr/local/cuda")),
                tools);
  if (installation) {
    add_library(*installation, tools);
  } else if (exercise.runs_host_code()) {
    const programs::Toolchain toolchain = programs::find_toolchain();
    for (const fs::path& tool : {toolchain.nvcc, toolchain.host_compiler, toolchain.addr2line})
      add_installation_of(tool, tools);
    tools.insert(tools.end(), {system::sibling_program(programs::runtime_library), "/etc/alternatives"});
  }
  FileList open;
  for (const fs::path& tool : tools) add_open_parts(fs::absolute(tool), secrets, open);
  return open;
}

// What the launch file's `include` folders offer.
FileList offered_headers(const exercise::Exercise& exercise, const FileList& secrets) {
  constexpr std::array endings{".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl"};
  FileList offered;
  for (const fs::path& folder : include_folders_of(exercise)) {
    if (!holds_a_secret(folder, secrets)) {
      offered.push_back(folder);
      std::error_code absent;
      for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, absent)) {
        if (entry.is_symlink() && !holds_a_secret(entry, secrets)) offered.push_back(entry);
      }
      continue;
    }
    // Beside the exercise or the answers, anything else may be marks or somebody's code.
    for (const fs::path& entry : system::disk().list(folder)) {
      if (std::ranges::count(endings, entry.extension().string()) != 0 &&
          fs::is_regular_file(fs::symlink_status(entry)) && !holds_a_secret(entry, secrets))
        offered.push_back(entry);
    }
  }
  return offered;
}

// What the starter includes, directly or not.
FileList starter_headers(const exercise::Exercise& exercise, const FileList& secrets) {
  const fs::path starter = fs::absolute(exercise.starter);
  FileList folders = include_folders_of(exercise);
  folders.insert(folders.begin(), starter.parent_path());
  FileList headers;
  add_headers_of(starter, folders, secrets, headers);
  return headers;
}

// What a whole program is to read: the files that a run's argument or a string in the starter names.
FileList program_inputs(const exercise::Exercise& exercise, const FileList& secrets) {
  if (!exercise.runs_host_code()) return {};
  FileList names;
  for (const auto& run : exercise.trials)
    names.insert(names.end(), run.arguments.begin(), run.arguments.end());
  const std::string text = system::disk().source(exercise.library ? exercise.driver : exercise.starter);
  for (const compiler::Token& token : compiler::tokenise(text).code) {
    if (token.text.starts_with('"')) names.emplace_back(token.text.substr(1, token.text.size() - 2));
  }
  FileList inputs;
  for (const fs::path& name : names) {
    if (std::error_code absent; fs::is_regular_file(name, absent) && !holds_a_secret(name, secrets))
      inputs.push_back(fs::absolute(name).lexically_normal());
  }
  return inputs;
}

FileList secrets_of(const exercise::Exercise& exercise, const fs::path& answer, const fs::path& scratch) {
  FileList secrets;
  for (const fs::path& path : {exercise.file, fs::absolute(exercise.file).parent_path(), exercise.solution,
                               exercise.expected, answer, fs::absolute(answer).parent_path(), scratch,
                               system::product_path("lessons"), system::cache_folder().value_or("")}) {
    if (const fs::path real = real_path(path); !real.empty()) secrets.push_back(real);
  }
  return secrets;
}

void copy_with_folders(const fs::path& file, const fs::path& copy) {
  fs::create_directories(copy.parent_path());
  fs::copy_file(file, copy, fs::copy_options::skip_existing);
}

// The process that plans a run also starts the compiler. That cannot list a folder, so it does not find a
// copy under a random name.
void move_data_files(spec::Recipe& recipe, const fs::path& folder) {
  std::vector<std::vector<spec::InputValue>*> lists{&recipe.buffers, &recipe.variables};
  for (spec::RecipeLaunch& launch : recipe.launches) lists.push_back(&launch.arguments);
  std::random_device random;
  for (std::vector<spec::InputValue>* list : lists) {
    for (spec::InputValue& value : *list) {
      if (!words::trim(value.text).starts_with('@')) continue;
      const std::string reference(words::trim(value.text).substr(1));
      std::string name = reference;
      while (!system::is_present(recipe.folder / name) && name.rfind(':') != std::string::npos)
        name.erase(name.rfind(':'));
      const fs::path copy =
          folder / fmt::format("{:x}{:x}{:x}", random(), random(), random()) / fs::path(name).filename();
      copy_with_folders(recipe.folder / name, copy);
      value.text = "@" + copy.string() + reference.substr(name.size());
    }
  }
}

// The others may hold passwords. They are overwritten, since /proc/self/environ would still show them.
void keep_only_tools_variables() {
  constexpr std::array kept{"PATH=", "LD_LIBRARY_PATH=", "LIBRARY_PATH=", "CPATH=", "WARPWALK_",
                            "CUDA_", "CMAKE_",           "OCL_",          "OMP_",   "ONEAPI_",
                            "SYCL_", "KOKKOS_"};
  std::vector<char*> others;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (std::ranges::none_of(kept, [&](const char* start) { return text.starts_with(start); }))
      others.push_back(*entry);
  }
  for (char* entry : others) {
    unsetenv(std::string(entry, std::strcspn(entry, "=")).c_str());
    std::memset(entry, 0, std::strlen(entry));
  }
}

// A kernel exercise may be answered in another language, which the ending then names.
std::string ending_for(const exercise::Exercise& exercise, const fs::path& answer) {
  const bool is_own = exercise.recipe && language_of(exercise.starter) == Language::cuda &&
                      language_of(answer) != Language::cuda;
  return (is_own ? answer : exercise.starter).extension().string();
}

}  // namespace

SandboxedExercise confine_grading(exercise::Exercise exercise, const fs::path& answer,
                                  const fs::path& scratch) try {
  const FileList secrets = secrets_of(exercise, answer, scratch);
  SandboxedExercise confined{.answer_name = "answer" + ending_for(exercise, answer)};
  if (exercise.library) confined.installation = installation_for(exercise);

  // The user's cache holds solutions and other answers, so the answer gets a home of its own.
  const fs::path home = scratch / "home";
  system::Sandbox sandbox{
      tool_files(exercise, confined.installation, secrets), {home, "/dev/null"}, scratch / "root"};
  const FileList headers = starter_headers(exercise, secrets);
  const FileList inputs = program_inputs(exercise, secrets);
  for (const FileList& supplied : {headers, inputs, offered_headers(exercise, secrets), {scratch / "data"}})
    sandbox.readable.insert(sandbox.readable.end(), supplied.begin(), supplied.end());
  if (!headers.empty())
    confined.answer_name = fs::absolute(exercise.starter).replace_filename(confined.answer_name).string();
  if (exercise.recipe) {
    exercise.recipe->edited_source =
        system::is_present(exercise.recipe->source) ? exercise.recipe->source_text() : "";
    move_data_files(*exercise.recipe, scratch / "data");
    for (fs::path& folder : exercise.recipe->include_folders) folder = fs::absolute(folder);
  }
  if (exercise.library) {
    exercise.driver = fs::absolute(exercise.driver).lexically_normal();
    sandbox.readable.push_back(exercise.driver);
    for (const fs::directory_entry& device : fs::directory_iterator("/dev")) {
      const std::string name = device.path().filename().string();
      if (name.starts_with("nvidia") || name == "dri" || name == "kfd") sandbox.writable.push_back(device);
    }
  }
  // A program may write where it works, and finds its inputs there by the same relative paths.
  const fs::path work = home / "files" / (inputs.empty() ? "" : fs::current_path().relative_path());
  for (const fs::path& input : inputs) copy_with_folders(input, home / "files" / input.relative_path());
  for (const fs::path& folder : {work, sandbox.empty_folder}) fs::create_directories(folder);

  keep_only_tools_variables();
  for (const char* name : {"HOME", "TMPDIR"}) setenv(name, home.c_str(), 1);
  if (!enter_sandbox(sandbox) && system::environment_variable("WARPWALK_TRUST_ANSWERS") != "1")
    throw InputError(msg::no_sandbox());
  fs::current_path(work);
  confined.exercise = std::move(exercise);
  return confined;
} catch (const fs::filesystem_error& error) {
  throw InputError(error.path1().string(), 0, msg::cannot_prepare_grading(error.code().message()));
}

}  // namespace warpwalk::services
