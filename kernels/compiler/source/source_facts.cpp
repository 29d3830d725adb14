#include "kernels/compiler/source/source_facts.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "kernels/base/demangle.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/base/language.hpp"
#include "kernels/compiler/pruning/macros.hpp"
#include "kernels/compiler/source/cache.hpp"
#include "kernels/compiler/source/compiler_limits.hpp"
#include "kernels/compiler/source/file_names.hpp"
#include "kernels/compiler/source/hip.hpp"
#include "kernels/compiler/source/includes.hpp"
#include "kernels/compiler/source/nvrtc.hpp"
#include "kernels/compiler/text.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/system/temporary_folder.hpp"
#include "kernels/trace/trace_file_fields.hpp"

namespace warpwalk::source {

namespace {

namespace fs = std::filesystem;

constexpr std::string_view clang_program = "bin/clang-22";
constexpr std::size_t facts_cached = 500;
// Raise it whenever the same source would give other facts.
constexpr int facts_version = 4;
// In the IR, each `return` has a variable of this name.
constexpr std::string_view return_mark = "warpwalk_return";

// Empty if the line has no such mark.
std::string_view text_after(std::string_view line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  return at == std::string_view::npos ? "" : line.substr(at + mark.size());
}

std::uint32_t number_after(std::string_view line, std::string_view mark) {
  std::string_view rest = text_after(line, mark);
  return static_cast<std::uint32_t>(compiler::take_number(rest));
}

// Bytes that are not printable ASCII are written as \ and two hexadecimal digits.
std::string string_after(std::string_view line, std::string_view mark) {
  std::string text;
  for (std::string_view rest = text_after(line, mark); !rest.empty() && rest[0] != '"';) {
    const bool is_escape = rest[0] == '\\' && rest.size() > 2;
    std::string_view digits = rest.substr(1, 2);
    text += is_escape ? static_cast<char>(compiler::take_number(digits, 16)) : rest[0];
    rest.remove_prefix(is_escape ? 3 : 1);
  }
  return text;
}

Bits constant_magnitude(std::string_view operand) {
  if (operand.starts_with('-')) operand.remove_prefix(1);
  Bits magnitude = 0;
  std::from_chars(operand.data(), operand.data() + operand.size(), magnitude);
  return magnitude;
}

// Up to the parenthesis that closes the one before it, or else up to the instruction's metadata.
std::string_view ir_operands(std::string_view rest) {
  int depth = 0;
  for (std::size_t at = 0; at < rest.size(); ++at) {
    if (rest[at] == '(') ++depth;
    if (rest[at] == ')' && --depth < 0) return rest.substr(0, at);
  }
  return rest.substr(0, rest.find(", !"));
}

// Reads the few lines of LLVM's IR that hold facts of the source. clang marks signed arithmetic `nsw`.
class IrReader {
 public:
  explicit IrReader(std::string_view ir) {
    for (std::string_view rest = ir; !rest.empty();) {
      const std::string_view line = compiler::take_line(rest);
      if (line.starts_with('!') && compiler::contains(line, "!DI")) nodes_[number_after(line, "!")] = line;
    }
    for (std::string_view rest = ir; !rest.empty();) read(compiler::take_line(rest));
  }

  compiler::SourceFacts facts;

 private:
  std::string_view node(std::string_view line, std::string_view mark) {
    return compiler::contains(line, mark) ? nodes_[number_after(line, mark)] : "";
  }

  void read(std::string_view line) {
    if (line.starts_with("define ")) {
      const std::string_view function = node(line, "!dbg !");
      const std::string name = string_after(function, "name: \"");
      const std::filesystem::path file = string_after(node(function, "file: !"), "filename: \"");
      facts.push_back({name.substr(0, name.find('<')), file.filename().string()});
      roots_.clear();
      last_lines_.clear();
      lines_.clear();
      local_starts_.clear();
    } else if (line == "}" && !facts.empty()) {
      // Closing brackets and constants have no line of their own.
      for (compiler::Subscript& subscript : facts.back().subscripts) {
        if (const auto next = lines_.upper_bound(subscript.last_line); next != lines_.end())
          subscript.last_line = *next - 1;
      }
    } else if (line.starts_with("  ") && !facts.empty()) {
      read_subscripts(line, read_last_line(line));
      if (!line.starts_with("  %")) return;
      if (line.substr(3).starts_with(return_mark)) facts.back().has_return = true;
      const std::string_view instruction = text_after(line, " = ");
      read_arithmetic(instruction);
      read_local_offset(line);
      if (instruction.starts_with("load ptr") || instruction.starts_with("getelementptr "))
        roots_[line.substr(2, line.find(" = ") - 2)] = root_of(instruction);
    }
  }

  // The last line of the source that an instruction or its operands come from.
  std::uint32_t read_last_line(std::string_view line) {
    std::uint32_t last = number_after(node(line, "!dbg !"), "line: ");
    lines_.insert(last);
    for (std::string_view rest = text_after(line, "%"); !rest.empty(); rest = text_after(rest, "%"))
      last = std::max(last, last_lines_[rest.substr(0, rest.find_first_of(" ,)"))]);
    if (line.starts_with("  %")) last_lines_[line.substr(3, line.find(" = ") - 3)] = last;
    return last;
  }

  // The variable behind an instruction's pointer: %tile, %rows.addr, @_ZZ1kE4tile, or OpenCL's @k.tile.
  std::string root_of(std::string_view operands) {
    std::string_view value = text_after(operands, ", ptr ");
    // A constant expression may name a struct's type first.
    const bool is_global = compiler::contains(value, "@");
    value.remove_prefix(std::min(value.find(is_global ? '@' : '%'), value.size()));
    value = value.substr(0, value.find_first_of(" ,)"));
    if (const auto known = roots_.find(value); known != roots_.end()) return known->second;
    std::string name(value.substr(value.empty() ? 0 : 1));
    if (!is_global) return name.substr(0, name.find('.'));
    name = demangled(name).value_or(name);
    return name.substr(name.find_last_of(":.") + 1);
  }

  // "getelementptr inbounds [8 x float], ptr %row, i64 0, i64 %k". A pointer's has only one index.
  void read_subscripts(std::string_view line, std::uint32_t last_line) {
    constexpr std::string_view mark = "getelementptr inbounds ";
    constexpr std::string_view first_index = ", i64 0, i64 ";
    for (std::string_view rest = text_after(line, mark); !rest.empty(); rest = text_after(rest, mark)) {
      if (rest.starts_with("nuw ")) rest.remove_prefix(4);
      const std::string_view operands = ir_operands(rest.substr(rest.starts_with('(') ? 1 : 0));
      const std::size_t at = operands.rfind(first_index);
      if (!operands.starts_with('[') || at == std::string_view::npos) continue;
      const std::string_view index = operands.substr(at + first_index.size());
      const Bits magnitude = constant_magnitude(index);
      const compiler::Subscript subscript{.first_line = number_after(node(line, "!dbg !"), "line: "),
                                          .last_line = last_line,
                                          .root = root_of(operands),
                                          .length = number_after(operands, "["),
                                          .constant = index.starts_with('-') ? -magnitude : magnitude};
      if (!compiler::contains(index, ",") &&
          (index.starts_with('%') || subscript.constant >= subscript.length))
        facts.back().subscripts.push_back(subscript);
    }
  }

  // `*(own + 2)` is `own[2]`, if `own` is a local array itself and no row of one.
  void read_local_offset(std::string_view line) {
    const std::string_view result = line.substr(2, line.find(" = ") - 2);
    const std::string_view operands = ir_operands(text_after(line, " = getelementptr inbounds "));
    const std::string_view from_pointer = text_after(operands, ", ptr ");
    const std::string_view pointer = from_pointer.substr(0, from_pointer.find(','));
    if (result.starts_with("%arraydecay") && pointer.starts_with('%') && !roots_.contains(pointer))
      local_starts_[result] = number_after(operands, "[");
    const auto start = local_starts_.find(pointer);
    if (start == local_starts_.end() || !result.starts_with("%add.ptr")) return;
    const std::string_view index = text_after(from_pointer, ", i64 ");
    const Bits constant = index.starts_with('-') ? -constant_magnitude(index) : constant_magnitude(index);
    const std::uint32_t at = number_after(node(line, "!dbg !"), "line: ");
    if (constant >= start->second)
      facts.back().subscripts.push_back({at, at, root_of(operands), start->second, constant});
  }

  // "add nsw i32 %6, 1, !dbg !74".
  void read_arithmetic(std::string_view instruction) {
    const std::string_view name = instruction.substr(0, 4);
    const std::string_view typed = text_after(instruction, " i");
    if ((name != "add " && name != "sub " && name != "mul ") ||
        (!typed.starts_with("32 ") && !typed.starts_with("64 ")))
      return;
    facts.back().operations.push_back({.line = number_after(node(instruction, "!dbg !"), "line: "),
                                       .multiplies = name == "mul ",
                                       .size = typed.starts_with("32") ? 4U : 8U,
                                       .constant = std::max(constant_magnitude(typed.substr(3)),
                                                            constant_magnitude(text_after(typed, ", "))),
                                       .is_signed = compiler::contains(instruction, " nsw ")});
  }

  std::map<std::uint32_t, std::string_view> nodes_;
  // Of the function at hand. The first two are by value.
  std::map<std::string_view, std::string> roots_;
  std::map<std::string_view, std::uint32_t> last_lines_;
  std::set<std::uint32_t> lines_;
  std::map<std::string_view, std::uint64_t> local_starts_;  // Pointers to local arrays, with their lengths.
};

// A name that leads out of the folder is that of a file on disk, which clang reads where it lies.
void write_header(const fs::path& folder, const SourceFile& header) {
  const fs::path name = fs::path(header.name).lexically_normal();
  if (!name.has_filename() || name.is_absolute() || *name.begin() == "..") return;
  fs::create_directories((folder / name).parent_path());
  system::write_file(folder / name, header.text);
}

std::vector<std::string> language_flags(const compiler::CompileRequest& request,
                                        const fs::path& environment) {
  if (language_of(request.source.name) == Language::opencl) return {"-x", "cl", "--target=spir64", "-O0"};
  const fs::path headers = find_toolkit().headers;
  std::vector<std::string> flags{
      "-xcuda", "--cuda-device-only", "--offload-arch=sm_80", "-nocudalib",
      // Or <<< >>> becomes a call that CUDA has dropped.
      "-Xclang=-target-sdk-version=12.0", "--cuda-path=" + headers.parent_path().string(),
      "-isystem" + (headers / "cccl").string(), "--target=x86_64-conda-linux-gnu",
      "--gcc-toolchain=" + environment.string(),
      "--sysroot=" + (environment / "x86_64-conda-linux-gnu/sysroot").string(), "-std=c++20"};
  // What the prelude gives a kernel.
  for (const char* header : {"cassert", "cfloat", "cstdint", "cstdio"})
    flags.insert(flags.end(), {"-include", header});
  return flags;
}

// Empty if clang refuses the source.
std::string compile_to_ir(const compiler::CompileRequest& request, const fs::path& environment) {
  const system::TemporaryFolder folder;
  for (const SourceFile& header : hip_headers()) write_header(folder.path() / "given", header);
  for (const SourceFile& header : request.headers) write_header(folder.path() / "given", header);
  // Headers that are nowhere else are empty. clang's own wrapper asks for one of cuRAND's.
  write_header(folder.path() / "missing", {"curand_mtgp32_kernel.h", ""});
  for (const IncludeLine& include : include_lines(request.source.text))
    write_header(folder.path() / "missing", {include.name, ""});

  std::string text = request.source.text + '\n';
  for (std::size_t k = 0; k < request.instantiations.size(); ++k)
    text += fmt::format("__device__ auto* warpwalk_instance{} = &{};\n", k, request.instantiations[k]);
  const std::string source = "./" + fs::path(request.source.name).filename().string();
  fs::create_directory(folder.path() / "source");
  system::write_file(folder.path() / "source" / source, text);

  std::vector<std::string> words{(environment / clang_program).string(), "--no-default-config"};
  std::ranges::move(language_flags(request, environment), std::back_inserter(words));
  words.insert(words.end(), {"-w", "-Wno-c++11-narrowing", "-S", "-emit-llvm", "-gline-tables-only",
                             "-fno-discard-value-names", "-Xclang=-disable-llvm-passes", "-I../given",
                             "-idirafter../missing"});
  // The IR has the same jump for a `return` and for a `break` out of a function's last loop.
  words.push_back(fmt::format("-Dreturn=for (int {} = 0;;) return", return_mark));
  for (const fs::path& searched : search_folders(request)) words.push_back("-I" + searched.string());
  write_header(folder.path(), pruning::defines_header(request.defines));
  words.insert(words.end(), {"-include", fmt::format("../{}", pruning::defines_name)});
  words.insert(words.end(), {source, "-o", "../code.ll"});
  system::Spawn clang = system::command_in(folder.path() / "source", words);
  clang.limits = compiler_limits();
  return run_bounded(clang, {}).succeeded() ? system::read_file(folder.path() / "code.ll") : "";
}

compiler::SourceFacts cached_facts(const compiler::CompileRequest& request) {
  const std::optional<fs::path> environment = system::environment_folder();
  if (!environment || !find_clang()) return {};
  const UserHeaders on_disk = find_user_headers(request);
  FieldWriter key;
  key(facts_version, environment->string(), request.source, request.defines, request.instantiations,
      request.headers, on_disk.files);
  std::optional<ValueCache<compiler::SourceFacts>> cache;
  if (const auto folder = system::cache_folder(); folder && on_disk.complete)
    cache.emplace(*folder / "facts", facts_cached);

  if (auto cached = cache ? cache->find(key.bytes()) : std::nullopt) return *cached;

  compiler::SourceFacts facts = IrReader(compile_to_ir(request, *environment)).facts;
  if (cache && !facts.empty()) cache->store(key.bytes(), facts);
  return facts;
}

}  // namespace

std::optional<fs::path> find_clang() {
  const std::optional<fs::path> environment = system::environment_folder();
  if (!environment || !system::is_present(*environment / clang_program)) return std::nullopt;
  return *environment / clang_program;
}

compiler::LazyFacts facts_of(std::vector<compiler::CompileRequest> sources) {
  struct Answer {
    std::once_flag asked;
    compiler::SourceFacts facts;
  };
  return
      [sources = std::move(sources), answer = std::make_shared<Answer>()]() -> const compiler::SourceFacts& {
        std::call_once(answer->asked, [&] {
          for (const compiler::CompileRequest& source : sources)
            std::ranges::move(cached_facts(source), std::back_inserter(answer->facts));
        });
        return answer->facts;
      };
}

}  // namespace warpwalk::source
