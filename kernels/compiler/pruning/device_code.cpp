#include "kernels/compiler/pruning/device_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "kernels/base/words.hpp"
#include "kernels/compiler/pruning/remedies.hpp"
#include "kernels/compiler/text.hpp"
#include "messages/compiler.hpp"

namespace warpwalk::pruning {
namespace {

using Kind = Declaration::Kind;

// Of one template. Each adds to the time that compiling takes.
constexpr std::size_t most_instances = 4;

// `kernel` is as the user gave it: "fold", "maths::fold<int>", or a symbol.
bool is_called(const Declaration& declaration, std::string_view kernel) {
  kernel = words::trim(kernel.substr(0, kernel.find('<')));
  return std::ranges::any_of(declaration.names, [&](std::string_view name) {
    return kernel == name || kernel.ends_with(fmt::format("::{}", name)) ||
           (kernel.starts_with("_Z") && compiler::contains(kernel, fmt::format("{}{}", name.size(), name)));
  });
}

bool declares_any(const Declaration& declaration, const Words& words) {
  return std::ranges::any_of(declaration.names, [&](std::string_view name) { return words.contains(name); });
}

void add_mentions(TokenSpan tokens, const Macros& macros, Words& words) {
  for (const Token& token : tokens) {
    if (token.is_name()) macros.add_expansion(token.text, words);
  }
}

bool is_kept_and_open(const SourceTree::Part& part) { return part.is_kept && part.leaves_brace_open(); }

// With or without a width, as in float4 and uint8_t.
bool is_built_in(std::string_view name) {
  constexpr auto stems = std::to_array<std::string_view>({"bool", "char", "short", "int", "long", "longlong",
                                                          "float", "double", "unsigned", "signed", "uint",
                                                          "half", "__half", "const", "true", "false"});
  if (name == "size_t") return true;
  if (name.ends_with("_t")) name.remove_suffix(2);
  return std::ranges::count(stems, name.substr(0, name.find_last_not_of("0123456789") + 1)) != 0;
}

// Each fold<float, 64> that stands before a <<<.
std::vector<TokenSpan> launched_instances(TokenSpan code) {
  std::vector<TokenSpan> instances;
  for (std::size_t at = 1; at < code.size(); ++at) {
    if (code[at] != "<") continue;
    const std::size_t end = compiler::closing_bracket(code, at) + 1;
    if (end < code.size() && code[end] == "<<<") instances.push_back(code.subspan(at - 1, end - at + 1));
  }
  return instances;
}

}  // namespace

DeviceCode::DeviceCode(const compiler::CompileRequest& request, const HeaderSearch& search)
    : request_(request), tree_(request, search) {
  if (request.instantiations.empty()) add_launched_instances();
  Parts marked;
  for (const Part& part : tree_.parts) {
    if (part.kind == Kind::kernel || part.kind == Kind::device) marked.insert(&part);
  }
  const Parts kept = with_all_they_use(marked);
  bool uses_thrust = false;
  for (Part& part : tree_.parts) {
    part.is_kept = kept.contains(&part);
    if (part.is_kept && !part.names.empty() && compiler::contains(compiler::text_of(part.tokens), "thrust"))
      uses_thrust = true;
  }
  needed_ = with_all_they_use(wanted_kernels());

  // These take seconds to fail.
  for (SourceTree::Include& include : tree_.includes) {
    if (include.name.starts_with("cub/device/") || (include.name.starts_with("thrust/") && !uses_thrust))
      include.is_kept = false;
  }
}

bool DeviceCode::has_kernel() const {
  return std::ranges::count(tree_.parts, Kind::kernel, &Part::kind) != 0;
}

bool DeviceCode::has_host_code() const {
  return std::ranges::any_of(
      tree_.parts, [](const Part& part) { return part.kind == Kind::host || !part.host_members.empty(); });
}

void DeviceCode::suspect(const SourceTree::Include& include, Message why) {
  suspects_.push_back({include.file->name, include.directive[0].line, std::move(why)});
}

bool DeviceCode::is_whole_source() const {
  return std::ranges::all_of(tree_.includes, &SourceTree::Include::is_kept) &&
         std::ranges::all_of(tree_.parts,
                             [](const Part& part) { return part.is_kept && part.host_members.empty(); });
}

// All of them, unless the request names some that are there.
DeviceCode::Parts DeviceCode::wanted_kernels() const {
  Parts all;
  Parts named;
  for (const Part& part : tree_.parts) {
    if (part.kind != Kind::kernel) continue;
    all.insert(&part);
    if (std::ranges::any_of(request_.kernels, [&](const std::string& name) { return is_called(part, name); }))
      named.insert(&part);
  }
  return named.empty() ? all : named;
}

// By name alone, so it may hold too much. A type or constant serves only the code below it.
DeviceCode::Parts DeviceCode::with_all_they_use(Parts parts) const {
  Words anywhere;
  for (const auto* names : {&request_.instantiations, &instances_}) {
    for (const std::string& name : *names)
      add_mentions(compiler::tokenise(name).code, tree_.macros, anywhere);
  }
  const Words in_template_arguments = anywhere;
  for (std::size_t before = 0; before != parts.size();) {
    before = parts.size();
    Words below = in_template_arguments;
    for (const Part& part : tree_.parts | std::views::reverse) {
      const bool may_come_later =
          part.kind == Kind::device || part.is_template || part.is_class || part.is_function;
      const bool is_used = part.names.empty() || declares_any(part, may_come_later ? anywhere : below);
      if (is_used && (part.kind == Kind::device || part.kind == Kind::common)) parts.insert(&part);
      if (!parts.contains(&part)) continue;
      add_mentions(part.tokens, tree_.macros, below);
      add_mentions(part.tokens, tree_.macros, anywhere);
    }
  }
  return parts;
}

// Those whose arguments need nothing from inside a host function.
void DeviceCode::add_launched_instances() {
  const auto is_declared = [&](std::string_view name, Kind kind) {
    return std::ranges::any_of(
        tree_.parts, [&](const Part& part) { return part.kind == kind && part.names.contains(name); });
  };
  const auto is_known = [&](const Token& token) {
    return !token.is_name() || is_built_in(token.text) || tree_.macros.contains(token.text) ||
           is_declared(token.text, Kind::common);
  };
  std::map<std::string_view, std::set<std::string>> by_template;
  for (const Part& part : tree_.parts) {
    if (part.kind != Kind::host) continue;
    for (const TokenSpan launched : launched_instances(part.tokens)) {
      if (!is_declared(launched[0].text, Kind::kernel) || !std::ranges::all_of(launched.subspan(1), is_known))
        continue;
      std::string name;
      for (const Token& token : launched) name.append(token.text).push_back(' ');
      by_template[launched[0].text].insert(name);
    }
  }
  for (const auto& [kernel, names] : by_template) {
    if (names.size() <= most_instances) instances_.insert(instances_.end(), names.begin(), names.end());
  }
}

std::vector<std::string> DeviceCode::instantiations() const {
  std::vector<std::string> all = request_.instantiations;
  all.insert(all.end(), instances_.begin(), instances_.end());
  return all;
}

compiler::CompileRequest DeviceCode::request() const {
  compiler::CompileRequest request = request_;
  tree_.write_to(request);
  request.instantiations = instantiations();
  // For constexpr functions and constant tables. No other function or variable without a mark is left.
  request.extra_options.emplace_back("--device-as-default-execution-space");
  return request;
}

// A needed type or constant may go, since its name may be a mere namesake; the compiler will tell. A needed
// function may not, nor anything that another of its name could silently replace.
DeviceCode::Part* DeviceCode::part_to_blame(const LoggedError& error) {
  Part* blamed = nullptr;
  for (const Diagnostic& place : error.places) {
    for (Part& part : tree_.parts) {
      if (!part.is_kept || !part.holds(place)) continue;
      if (!needed_.contains(&part)) return &part;
      if (error.said.starts_with("static assertion failed")) continue;
      const auto is_namesake = [&](const Part& other) {
        return other.is_kept && declares_any(other, part.names);
      };
      const bool is_plain = part.kind == Kind::common && !part.is_template && !part.is_class &&
                            std::ranges::count_if(tree_.parts, is_namesake) == 1;
      if (blamed == nullptr && part.kind != Kind::kernel && (is_plain || part.names.empty())) blamed = &part;
    }
  }
  return blamed;
}

void DeviceCode::leave_out_part(Part& part, const Diagnostic& error) {
  part.is_kept = false;
  if (needed_.contains(&part)) suspects_.push_back(error);
  if (part.kind != Kind::common) warnings_.push_back(left_out_for(part, error));
}

bool DeviceCode::leave_out_header(const LoggedError& error) {
  SourceTree::Include* nearest = nullptr;
  std::size_t longest = 0;
  for (SourceTree::Include& include : tree_.includes) {
    const std::size_t shared = compiler::shared_start(error.library_file, include.name);
    if (!include.is_kept || include.target != nullptr || shared <= longest) continue;
    longest = shared;
    nearest = &include;
  }
  if (nearest == nullptr) return false;
  nearest->is_kept = false;
  suspect(*nearest, error.diagnostic.message);
  return true;
}

bool DeviceCode::leave_out(const std::vector<LoggedError>& errors) {
  // Whatever follows a broken header or an open brace may fail through no fault of its own.
  if (errors[0].places.empty() && !errors[0].is_in_instance && leave_out_header(errors[0])) return true;
  const auto open = std::ranges::find_if(tree_.parts, is_kept_and_open);
  if (open != tree_.parts.end()) {
    if (needed_.contains(&*open)) return false;
    leave_out_part(*open, {open->file->name, open->tokens[0].line, "it has a { that nothing closes"});
    return true;
  }
  // All are blamed before any goes, or a part's second error would fall on a neighbour on its line.
  std::vector<std::pair<Part*, Diagnostic>> blamed;
  for (const LoggedError& error : errors) {
    if (Part* part = part_to_blame(error)) blamed.emplace_back(part, error.diagnostic);
  }
  for (const auto& [part, error] : blamed) {
    if (part->is_kept) leave_out_part(*part, error);
  }
  if (!blamed.empty()) return true;
  if (instances_.empty() || std::ranges::none_of(errors, &LoggedError::is_in_instance)) return false;
  // The template's own error comes again once the user asks for an instance.
  instances_.clear();
  return true;
}

bool DeviceCode::spares_a_kernel(const std::vector<Diagnostic>& errors) const {
  Words all;
  Words broken;
  for (const Part& part : tree_.parts) {
    if (part.kind != Kind::kernel) continue;
    all.insert(title_of(part));
    for (const Part* used : with_all_they_use({&part})) {
      if (std::ranges::any_of(errors, [&](const Diagnostic& error) { return used->holds(error); }))
        broken.insert(title_of(part));
    }
  }
  return !broken.empty() && broken != all;
}

std::vector<Diagnostic> DeviceCode::explain(const std::vector<LoggedError>& errors) const {
  std::vector<Diagnostic> explained;
  const auto add = [&](const Diagnostic& error) {
    std::ranges::copy(with_remedy(error, tree_), std::back_inserter(explained));
  };
  const auto misses_a_name = [](const LoggedError& error) {
    return compiler::contains_any(error.said, {"undefined", "undeclared", "name", "no operator"});
  };
  if (std::ranges::any_of(errors, misses_a_name)) std::ranges::for_each(suspects_, add);
  std::ranges::for_each(diagnostics_of(errors), add);
  if (const auto open = std::ranges::find_if(tree_.parts, is_kept_and_open); open != tree_.parts.end()) {
    std::erase_if(explained, [&](const Diagnostic& error) { return !open->holds(error); });
    explained.insert(explained.begin(), unclosed_brace(*open));
  }

  if (request_.kernels.empty() && spares_a_kernel(explained))
    explained.push_back({request_.source.name, 0, msg::other_kernel_may_run()});
  return explained;
}

void DeviceCode::finish(compiler::Compiled& compiled) const {
  compiled.instantiated.resize(request_.instantiations.size());
  // What referred to it may have been left out.
  std::erase_if(compiled.warnings, [](const Diagnostic& warning) {
    return warning.message.value.ends_with("never referenced");
  });
  compiled.warnings.insert(compiled.warnings.end(), warnings_.begin(), warnings_.end());
  const std::vector<std::string> missing = missing_headers(tree_);
  std::vector<std::string> sentences;
  if (has_host_code())
    sentences.push_back(
        fmt::format("The host code of {} was left out, so its kernels run alone.", request_.source.name));
  if (!missing.empty())
    sentences.push_back(fmt::format("Not found, and left out: {}.", fmt::join(missing, ", ")));
  compiled.notice = fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace warpwalk::pruning
