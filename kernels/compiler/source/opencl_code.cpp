#include "kernels/compiler/source/opencl_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <sstream>

#include "kernels/base/language.hpp"
#include "kernels/compiler/common_shims.hpp"
#include "kernels/compiler/compilers_words.hpp"
#include "kernels/compiler/pruning/remedies.hpp"
#include "kernels/compiler/text.hpp"
#include "messages/compiler.hpp"

namespace warpwalk::source {

using compiler::Token;

namespace {

// How the names of OpenCL's own types and functions start.
constexpr std::string_view opencl_name_starts =
    "image1d_ image2d_ image3d_ sampler_t read_image write_image get_image_ CLK_ event_t async_work_group_ "
    "wait_group_events get_work_dim get_enqueued_ get_sub_group_ get_num_sub_groups get_max_sub_group_ "
    "sub_group_ work_group_ atomic_ atom_ memory_order memory_scope ATOMIC_ vload vstore convert_ as_ "
    "native_ half_ fast_ read_pipe write_pipe reserve_id_t queue_t ndrange_ enqueue_ clk_event_t to_global "
    "to_local to_private";
constexpr std::string_view other_opencl_names =
    "half pipe generic __generic shuffle shuffle2 vec_step ctz fract rootn maxmag minmag lgamma_r acospi "
    "asinpi atanpi atan2pi tanpi isequal isnotequal isgreater isgreaterequal isless islessequal "
    "islessgreater isnormal isordered isunordered";

bool is_opencl_name(std::string_view name) {
  return compiler::is_vector_type(name) ||
         std::ranges::count(prefixed_words("", other_opencl_names), name) != 0 ||
         std::ranges::any_of(prefixed_words("", opencl_name_starts),
                             [&](const std::string& start) { return name.starts_with(start); });
}

std::string_view last_quoted(std::string_view message) {
  message = message.substr(0, message.rfind('"'));
  return message.substr(message.rfind('"') + 1);
}

// None unless the error is about something that the mapping, or OpenCL itself, lacks.
std::optional<std::string> opencl_lack(std::string_view message) {
  const std::string_view name = last_quoted(message);
  const auto lacks = [](std::string_view what) {
    return fmt::format("{} is a part of OpenCL that warpwalk lacks", what);
  };
  if (compiler::contains(message, compiler::hidden_local))
    return "warpwalk cannot follow __local through a typedef or a macro; write it in the declaration itself";
  if (message.starts_with("identifier") && message.ends_with("is undefined") && is_opencl_name(name))
    return lacks(name);
  if (compiler::contains(message, "template \"atomic_"))
    return std::string(message) + "; OpenCL's atomics take a pointer to an int, a uint, a long or a ulong";
  if (compiler::contains(message, "__opencl::printed"))
    return lacks("printf of a vector") + "; print its components";
  if (!compiler::contains(message, "__opencl::")) return std::nullopt;
  if (compiler::contains(message, "has no member"))
    return lacks(fmt::format("the selector .{}", name)) + "; use .x, .y, .z and .w";
  if (message.starts_with("no operator"))
    return lacks(fmt::format("{} between these vectors", message.substr(3, message.find(" matches") - 3)));
  if (message.starts_with("no instance of") && !message.starts_with("no instance of constructor"))
    return lacks(
        fmt::format("{} of these vectors", last_quoted(message.substr(0, message.find(" matches")))));
  return std::nullopt;
}

bool asks_for_cast(std::string_view message) {
  return compiler::contains_any(
      message, {"cannot be used to initialize an entity", "cannot be assigned to an entity",
                "is incompatible with parameter of type", "return value type does not match"});
}

bool marks_opencl_kernel(const Token& token, const pruning::Macros& macros) {
  pruning::Words words;
  macros.add_expansion(token.text, words);
  return words.contains("kernel") || words.contains("__kernel");
}

bool share_a_line(const Diagnostic& a, const Diagnostic& b) { return a.file == b.file && a.line == b.line; }

}  // namespace

std::string with_required_sizes(std::string ptx) {
  constexpr std::string_view bound = "\n.maxntid ";
  for (std::size_t at = ptx.find(bound); at != std::string::npos; at = ptx.find(bound, at + 1)) {
    std::string_view rest = std::string_view(ptx).substr(at + bound.size());
    const int packed = compiler::take_number(rest);
    if (packed < 1 << 30) continue;
    ptx.replace(
        at, ptx.find('\n', at + 1) - at,
        fmt::format("\n.reqntid {}, {}, {}", packed & 2047, (packed >> 11) & 2047, (packed >> 22) & 255));
  }
  return ptx;
}

compiler::CompileRequest OpenClCode::request() const {
  compiler::CompileRequest request = request_;
  request.defines.clear();
  std::vector<compiler::LocalSize> sizes;
  const SourceFile macros = pruning::defines_header(request_.defines);
  for (const std::string& define : request_.defines) {
    if (!define.starts_with(compiler::local_size_lead)) continue;
    std::istringstream fields(define.substr(compiler::local_size_lead.size()));
    compiler::LocalSize& size = sizes.emplace_back();
    std::getline(std::getline(fields, size.kernel, ':'), size.argument, ':') >> size.amount;
  }
  tree_.write_to(request);
  request.headers.push_back(macros);
  const auto is_mark = [&](const Token& token) { return marks_opencl_kernel(token, tree_.macros); };
  request.source.text = converted(opencl_as_cuda(request.source.text, is_mark, sizes), tree_.source().path);
  for (SourceFile& header : request.headers)
    header.text = converted(opencl_as_cuda(header.text, is_mark, sizes), header.name);
  // The warnings are of good C: narrowing in braces, a literal as a char*, and uses of volatile.
  request.extra_options.insert(
      request.extra_options.end(),
      {"--device-as-default-execution-space", "--diag-suppress=2361,2362,2464,3010,3011,3012,3013",
       fmt::format("--pre-include={}", compiler::opencl_name), "--pre-include=" + macros.name});
  return request;
}

// The compiler points at the start of the value, or at the = before it.
std::string OpenClCode::converted(std::string text, std::string_view path) const {
  std::set<std::size_t, std::greater<>> starts;
  for (const auto& [file, error] : conversions_) {
    if (file->path != path) continue;
    std::string_view rest = text;
    for (int line = 1; line < error.diagnostic.line; ++line) compiler::take_line(rest);
    if (error.column >= std::min(rest.find('\n'), rest.size())) continue;
    starts.insert(text.size() - rest.size() + error.column + (rest[error.column] == '=' ? 1 : 0));
  }
  for (const std::size_t start : starts) text.insert(start, " __opencl::Implicit() = ");
  return text;
}

// Each line has one try, since that shifts its columns.
bool OpenClCode::add_conversions(const std::vector<LoggedError>& errors) {
  std::vector<Conversion> added;
  for (const LoggedError& error : errors) {
    const Diagnostic& said = error.diagnostic;
    const auto part = std::ranges::find_if(tree_.parts, [&](const auto& each) { return each.holds(said); });
    const auto is_here = [&](const Conversion& tried) { return share_a_line(tried.error.diagnostic, said); };
    if (!asks_for_cast(error.said) || !error.library_file.empty() || part == tree_.parts.end() ||
        std::ranges::any_of(conversions_, is_here))
      continue;
    added.push_back({part->file, error});
    if (compiler::contains(error.said, "*") && !compiler::contains(error.said, "void *"))
      warnings_.push_back(said);
  }
  if (conversions_.empty()) first_errors_ = diagnostics_of(errors);
  conversions_.insert(conversions_.end(), added.begin(), added.end());
  return !added.empty();
}

bool OpenClCode::leave_out(const std::vector<LoggedError>& errors) {
  const std::size_t before = warnings_.size();
  const auto is_mark = [&](const Token& token) { return marks_opencl_kernel(token, tree_.macros); };
  for (SourceTree::Part& part : tree_.parts) {
    const auto error =
        std::ranges::find_if(errors, [&](const LoggedError& each) { return part.holds(each.diagnostic); });
    const auto is_wanted = [&](const std::string& kernel) { return part.names.contains(kernel); };
    if (!part.is_kept || error == errors.end() || request_.kernels.empty() ||
        std::ranges::none_of(part.tokens, is_mark) || std::ranges::any_of(request_.kernels, is_wanted))
      continue;
    part.is_kept = false;
    warnings_.push_back(left_out_for(part, explain({*error}).front()));
  }
  return warnings_.size() > before;
}

std::vector<Diagnostic> OpenClCode::explain(const std::vector<LoggedError>& errors) const {
  for (const SourceTree::Part& part : tree_.parts) {
    if (part.leaves_brace_open()) return {unclosed_brace(part)};
  }
  std::vector<Diagnostic> lacks;
  std::vector<Diagnostic> others = diagnostics_of(errors);
  for (Diagnostic& error : others) {
    // A conversion that failed is told in the words that asked for it.
    const auto is_here = [&](const Conversion& tried) { return share_a_line(tried.error.diagnostic, error); };
    const auto tried = std::ranges::find_if(conversions_, is_here);
    if (tried != conversions_.end() && std::ranges::count(first_errors_, error) == 0)
      error = tried->error.diagnostic;
    if (const std::optional<std::string> lack = opencl_lack(compiler::compilers_words(error.message))) {
      const Diagnostic named{error.file, error.line, *lack};
      if (std::ranges::count(lacks, named) == 0) lacks.push_back(named);
    }
  }
  if (!lacks.empty()) return lacks;
  others.erase(std::ranges::unique(others).begin(), others.end());
  for (const std::string& header : pruning::missing_headers(tree_))
    others.push_back({request_.source.name, 0, msg::no_header(header)});
  return others;
}

}  // namespace warpwalk::source
