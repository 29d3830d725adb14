#include "kernels/programs/program_build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/base/fields.hpp"
#include "kernels/base/language.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/source/cache.hpp"
#include "kernels/compiler/source/decoded_headers.hpp"
#include "kernels/compiler/source/file_names.hpp"
#include "kernels/compiler/source/hip.hpp"
#include "kernels/compiler/source/includes.hpp"
#include "kernels/compiler/source/log.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/compiler/source_scan.hpp"
#include "kernels/compiler/stray_characters.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/compiler/tokens.hpp"
#include "kernels/programs/build_log.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/trace/trace_file_fields.hpp"
#include "messages/program_runs.hpp"

namespace warpwalk::programs {

template <typename Visit>
void visit_fields(Visit& visit, ProgramFiles::Alias& alias) {
  visit(alias.path, alias.file);
}

template <typename Visit>
void visit_fields(Visit& visit, ProgramFiles& sources) {
  visit(sources.files, sources.places_on_disk, sources.aliases);
}

namespace {

namespace fs = std::filesystem;

// Raise it whenever the same sources would give another program.
constexpr int cache_version = 5;
constexpr std::size_t programs_cached = 200;
constexpr std::string_view mapping_folder = "mapping";  // In the build folder. It holds HIP's headers.

// Host code calls ThreadSanitizer's hooks, which our runtime defines in place of that library. Headers must
// not take it that the library is there.
constexpr std::string_view host_hooks =
    "-Xcompiler=-fsanitize=thread,-U__SANITIZE_THREAD__,-Wno-tsan,--param=tsan-instrument-func-entry-exit=0,"
    "--param=tsan-distinguish-volatile=1";

// hipcc takes a .cpp file for HIP too. One that launches may get HIP's header through a header of its own.
bool has_device_code(const SourceFile& source) {
  return is_kernel_file(source.name) || compiler::language_of(source) == Language::hip ||
         std::ranges::count(compiler::tokenise(source.text).code, "hipLaunchKernelGGL",
                            &compiler::Token::text) != 0;
}

// nvcc hands names to a shell, and fails on many characters.
std::string plain_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '_'; }, '_');
  return name;
}

// Each source is compiled as a copy in a folder of its own, which links to the folders that it includes from.
class Builder {
 public:
  // `files` has the text of each source.
  Builder(const ProgramSources& sources, const std::vector<SourceFile>& files, const ProgramBuild& build)
      : sources_(sources),
        build_(build),
        folder_(std::make_shared<system::TemporaryFolder>("warpwalk-build-")) {
    built_ = {.folder = folder_, .executable = folder_->path() / "program", .request = sources};
    for (std::size_t k = 0; k < sources.files.size(); ++k) {
      built_.sources.files.push_back(files.at(k));
      built_.sources.places_on_disk.push_back(fs::absolute(sources.files[k]).string());
    }
    std::vector<compiler::CompileRequest> device_sources;
    for (std::uint32_t k = 0; k < sources.files.size(); ++k) {
      if (has_device_code(built_.sources.files[k])) device_sources.push_back(request_for(k));
    }
    built_.facts = source::facts_of(std::move(device_sources));
  }

  BuiltProgram run() {
    std::optional<system::DiskCache> cache;
    if (const auto folder = system::cache_folder()) cache.emplace(*folder / "programs", programs_cached);
    const std::string key = cache_key();
    if (cache && restore(cache->find(key).value_or(""))) return built_;

    write_mapping();
    for (std::uint32_t k = 0; k < sources_.files.size(); ++k) compile(k, {"-c", "-o", "code.o"});
    link();
    FieldWriter entry;
    entry(built_.sources, built_.warnings, built_.language, system::read_file(built_.executable));
    if (cache) cache->store(key, entry.bytes());
    return built_;
  }

  // `known` has the program's headers too, as they were when it was built.
  compiler::Compiled device_code(std::uint32_t source, const std::vector<SourceFile>& known) {
    std::optional<source::CompileCache> cache;
    if (const auto folder = system::cache_folder()) cache.emplace(*folder / "compiled");
    FieldWriter key;
    key(cache_key(), source, known);
    if (std::optional<compiler::Compiled> cached = cache ? cache->find(key.bytes()) : std::nullopt)
      return *cached;

    write_mapping();
    compile(source, {"-lineinfo", "-ptx", "-o", "code.ptx"});
    compiler::Compiled compiled = device_code_of(
        system::read_file(folder_->path() / std::to_string(source) / "code.ptx"), built_.sources);
    if (cache) cache->store(key.bytes(), compiled);
    return compiled;
  }

 private:
  void write_mapping() const {
    fs::create_directories(folder_->path() / mapping_folder / "hip");
    for (const SourceFile& header : source::hip_headers())
      system::write_file(folder_->path() / mapping_folder / header.name, header.text);
  }

  [[nodiscard]] std::string cache_key() const {
    FieldWriter key;
    key(cache_version, tools_.identity(), build_.build, build_.architecture, built_.sources, sources_.defines,
        source::hip_headers());
    for (const std::string& folder : sources_.include_folders) key(fs::absolute(folder).string());
    for (const std::string& word : build_.runtime) key(file_identity(word));
    return key.bytes();
  }

  bool restore(const std::string& entry) {
    BuiltProgram found = built_;
    std::string executable;
    FieldReader read(entry);
    read(found.sources, found.warnings, found.language, executable);
    if (!read.read_exactly()) return false;
    for (std::size_t k = sources_.files.size(); k < found.sources.files.size(); ++k) {
      const std::string& header = found.sources.places_on_disk.at(k);
      if (!fs::is_regular_file(header) || system::read_header(header) != found.sources.files[k].text)
        return false;
    }
    system::write_file(found.executable, executable);
    fs::permissions(found.executable, fs::perms::owner_all);
    built_ = std::move(found);
    return true;
  }

  [[nodiscard]] compiler::CompileRequest request_for(std::uint32_t source) const {
    return {.source = built_.sources.files[source],
            .folder = fs::path(built_.sources.places_on_disk[source]).parent_path(),
            .defines = sources_.defines,
            .include_folders = {sources_.include_folders.begin(), sources_.include_folders.end()}};
  }

  void compile(std::uint32_t source, std::vector<std::string> flags) {
    const fs::path work = folder_->path() / std::to_string(source);
    const fs::path original = built_.sources.places_on_disk[source];
    const std::string name = plain_name(original.filename().string());
    fs::create_directory(work);
    const compiler::CompileRequest includer = request_for(source);
    system::write_file(work / name, with_copied_headers(includer, work));
    built_.sources.aliases.push_back({(work / name).string(), source});

    std::vector<fs::path> folders{original.parent_path()};
    folders.insert(folders.end(), sources_.include_folders.begin(), sources_.include_folders.end());
    for (std::size_t k = 0; k < folders.size(); ++k) {
      const std::string link = fmt::format("in{}", k);
      fs::create_directory_symlink(fs::absolute(folders[k]), work / link);
      flags.insert(flags.end(), {"-I" + link, "-Xcompiler=-fmacro-prefix-map=" + link + "/="});
    }
    flags.push_back(fmt::format("-I../{}", mapping_folder));
    if (has_device_code(built_.sources.files[source]))
      flags.insert(flags.end(), {"-x", "cu", "--extended-lambda", "--expt-relaxed-constexpr"});
    // Through a file, since nvcc would split a value at its commas.
    std::string macros;
    for (const std::string& define : sources_.defines) {
      const std::size_t equals = define.find('=');
      macros += fmt::format("#define {} {}\n", define.substr(0, equals),
                            equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
    system::write_file(folder_->path() / "defines.h", macros);
    flags.insert(flags.end(),
                 {"-Xcompiler=-fopenmp", "-include", "../defines.h", "-MD", "-MF", "uses.d", name});

    const ToolResult result = run_nvcc(sources_.files[source], flags, work);
    if (result.succeeded) add_headers(work);
    const source::FileNamer namer = program_file_namer(work, built_.sources);
    if (!result.succeeded) {
      std::vector<SourceFile> files = source::find_user_headers(includer).files;
      files.insert(files.begin(), includer.source);
      throw InputError(compiler::blame_stray_characters(
          program_errors(pruning::diagnostics_of(source::errors_in(result.output, includer, namer))), files));
    }
    for (const Diagnostic& warning : source::warnings_in(result.output, namer)) {
      if (std::ranges::count(built_.warnings, warning) == 0) built_.warnings.push_back(warning);
    }
  }

  // The source's text to compile.
  std::string with_copied_headers(const compiler::CompileRequest& includer, const fs::path& work) {
    const auto numbered = [](const fs::path& original, std::size_t number) {
      return fmt::format("copy{}_{}", number, plain_name(original.filename().string()));
    };
    const auto decoded =
        source::decode_headers(includer.source.text, source::search_folders(includer), numbered);
    if (!decoded) return includer.source.text;
    for (const source::DecodedHeaders::Copy& copy : decoded->copies) {
      system::write_file(work / copy.name, copy.text);
      add_header(copy.included_as, fs::canonical(copy.original), work / copy.name);
    }
    return decoded->source;
  }

  // nvcc's own language level first, since C++20 refuses some old code.
  ToolResult run_nvcc(const fs::path& source, const std::vector<std::string>& flags, const fs::path& work) {
    const auto attempt = [&](int standard, int architecture) {
      // Some versions of addr2line and ld misread the file names of DWARF 5.
      std::vector<std::string> words{
          tools_.nvcc.string(), "-ccbin", tools_.host_compiler.string(),
          "-Xcompiler=-fPIE,-ffunction-sections,-gdwarf-4,-fdiagnostics-color=never"};
      if (source.extension() != ".c") words.push_back(fmt::format("-std=c++{}", standard));
      if (build_.build == compiler::Build::debug) {
        words.insert(words.end(), {"-G", "-g", "-fmad=false", "--no-compress",
                                   fmt::format("-arch=compute_{}", architecture), std::string(host_hooks)});
        words.emplace_back("-diag-warn=175");  // "subscript out of range", for the lowering.
      } else {
        words.insert(words.end(), {"-O2", "-g", fmt::format("-arch=sm_{}", architecture)});
      }
      words.insert(words.end(), flags.begin(), flags.end());
      ToolResult result = run_tool(words, work);
      if (result.reached_a_limit) throw InputError(source.string(), 0, Message(result.output));
      return result;
    };
    const int lowest = build_.architecture != 0
                           ? source::Nvrtc(source::find_toolkit()).architecture_for(build_.architecture)
                           : 75;
    ToolResult result = attempt(17, lowest);
    if (!result.succeeded && !compiler::contains(result.output, "No such file")) result = attempt(20, lowest);
    for (const int later : {80, 90}) {
      if (!result.succeeded && build_.architecture == 0 && source::may_need_later_architecture(result.output))
        result = attempt(20, later);
    }
    return result;
  }

  void add_headers(const fs::path& work) {
    for (const std::string& used : dependencies_in(system::read_file(work / "uses.d"))) {
      const auto is_under = [&](const std::string& folder) { return used.starts_with(folder); };
      if (is_under(fmt::format("../{}/", mapping_folder))) built_.language = Language::hip;
      std::error_code missing;
      const fs::path on_disk = fs::canonical(work / used, missing);
      if (missing || on_disk.parent_path() == work || on_disk.parent_path() == folder_->path() ||
          is_under(fmt::format("../{}/", mapping_folder)) ||
          std::ranges::any_of(tools_.own_folders, is_under))
        continue;
      add_header(header_name(used), on_disk, work / used);
    }
  }

  void add_header(const std::string& name, const fs::path& on_disk, const fs::path& compiled_as) {
    ProgramFiles& known = built_.sources;
    const auto found = std::ranges::find(known.places_on_disk, on_disk.string());
    const auto file = static_cast<std::uint32_t>(found - known.places_on_disk.begin());
    if (found == known.places_on_disk.end()) {
      known.files.push_back({name, system::read_header(on_disk)});
      known.places_on_disk.push_back(on_disk.string());
    }
    known.aliases.push_back({compiled_as.lexically_normal().string(), file});
    known.aliases.push_back({on_disk.string(), file});
  }

  void link() {
    std::vector<std::string> words{tools_.host_compiler.string(), "-pie", "-Wl,--gc-sections", "-o",
                                   "program"};
    for (std::size_t k = 0; k < sources_.files.size(); ++k) words.push_back(fmt::format("{}/code.o", k));
    words.insert(words.end(), build_.runtime.begin(), build_.runtime.end());
    words.insert(words.end(), tools_.link_flags.begin(), tools_.link_flags.end());
    words.insert(words.end(), {"-pthread", "-ldl", "-lrt", "-Wl,--as-needed", "-fopenmp"});
    const ToolResult result = run_tool(words, folder_->path());
    if (result.reached_a_limit) throw InputError(sources_.files.front(), 0, Message(result.output));
    if (!result.succeeded)
      throw InputError(program_errors(source::link_errors_in(
          result.output, built_.sources.files[0].name, program_file_namer(folder_->path(), built_.sources))));
  }

  const ProgramSources& sources_;
  const ProgramBuild& build_;
  const Toolchain tools_ = find_toolchain();
  std::shared_ptr<const system::TemporaryFolder> folder_;
  BuiltProgram built_;
};

template <typename Work>
auto naming_disk_trouble(const Work& work) {
  try {
    return work();
  } catch (const fs::filesystem_error& error) {
    throw InputError(error.path1().string(), 0, msg::cannot_build_here(error.code().message()));
  }
}

}  // namespace

std::optional<std::uint32_t> ProgramFiles::find(const fs::path& path) const {
  const auto found = std::ranges::find(aliases, path.lexically_normal().string(), &Alias::path);
  return found == aliases.end() ? std::nullopt : std::optional(found->file);
}

BuiltProgram build_program(const ProgramSources& sources, const ProgramBuild& build) {
  require(!sources.files.empty(), "a program needs a source");
  std::vector<SourceFile> files;
  files.reserve(sources.files.size());
  for (const std::string& name : sources.files)
    files.push_back({name, files.empty() && sources.edited ? *sources.edited : system::disk().source(name)});
  return naming_disk_trouble([&] { return Builder(sources, files, build).run(); });
}

compiler::Compiled device_code_of(std::string ptx, const ProgramFiles& sources) {
  constexpr std::string_view directive = ".file";
  std::vector<std::uint32_t> numbers(sources.files.size());
  for (std::string_view rest = ptx; !rest.empty();) {
    std::string_view line = words::trim(compiler::take_line(rest));
    if (!line.starts_with(directive)) continue;
    line = words::trim(line.substr(directive.size()));
    const auto number = static_cast<std::uint32_t>(compiler::take_number(line));
    line.remove_prefix(line.find('"') + 1);
    const auto file = sources.find(line.substr(0, line.find('"')));
    if (file && numbers[*file] == 0) numbers[*file] = number;
  }
  return {.ptx = std::move(ptx), .files = sources.files, .file_numbers = std::move(numbers)};
}

compiler::Compiled optimised_device_code(const BuiltProgram& program, std::size_t module, int architecture) {
  const std::vector<SourceFile>& files = program.sources.files;
  std::vector<std::uint32_t> with_device_code;
  for (std::uint32_t source = 0; source < program.request.files.size(); ++source) {
    if (has_device_code(files[source])) with_device_code.push_back(source);
  }
  return naming_disk_trouble([&] {
    return Builder(program.request, files, {compiler::Build::optimised, architecture})
        .device_code(with_device_code.at(module), files);
  });
}

}  // namespace warpwalk::programs
