#include <algorithm>
#include <ranges>
#include <utility>

#include "kernels/base/words.hpp"
#include "kernels/launch/suggestion/host_reader.hpp"

namespace warpwalk::suggestion {
namespace {

constexpr std::size_t most_work = 1'000'000;
constexpr int deepest_step = 100;
// Enough for a loop that finds a power of two.
constexpr int most_iterations = 40;
constexpr std::size_t longest_counted_body = 12;

// Of the statement that `code` starts with. Never 0.
std::size_t statement_length(TokenSpan code) {
  int open_ifs = 0;
  for (std::size_t at = 0; at < code.size();) {
    if (is_any_of(code[at].text, {"if", "for", "while", "switch"})) {
      open_ifs += static_cast<int>(code[at] == "if");
      while (at + 1 < code.size() && code[at] != "(") ++at;
      at = end_of_group(code, at) + 1;
      continue;
    }
    if (code[at] != "{" && code[at] != "try") {
      while (at + 1 < code.size() && code[at] != ";")
        at = std::min(end_of_group(code, at) + 1, code.size() - 1);
    }
    at = end_of_group(code, at) + 1;
    if (at == code.size() || code[at] != "else" || open_ifs-- == 0) return at;
    ++at;
  }
  return code.size();
}

bool is_written_in_place(TokenSpan tokens) {
  return std::ranges::all_of(tokens, [](const Token& token) {
    return token.kind == Token::Kind::number || token.kind == Token::Kind::punctuation;
  });
}

void forget_numbers(Value& value) {
  value.number.reset();
  std::ranges::for_each(value.members, forget_numbers);
}

}  // namespace

HostLaunches read_launches(const SourceTree& tree, const TypeSizes& sizes, const Replacements& replacements) {
  return HostReader(tree, sizes, replacements).read();
}

HostReader::Step::Step(HostReader& reader, TokenSpan tokens) : reader_(reader) {
  ++reader.depth_;
  reader.work_ = std::min(reader.work_ + tokens.size() + 1, most_work);
}

bool HostReader::Step::is_allowed() const {
  return reader_.depth_ < deepest_step && reader_.work_ < most_work;
}

HostLaunches HostReader::read() {
  for (const auto& [name, macro] : expansion_.macros) {
    if (!macro.is_ambiguous && is_written_in_place(macro.body)) named_value(name, macro.body);
  }
  for (const SourceTree::Part& part : tree_.parts) {
    if (part.kind == pruning::Declaration::Kind::kernel) {
      note_shared_array(part);
    } else {
      add_part(part, *part.file);
    }
  }
  global_count_ = variables_.size();
  in_function_ = true;
  for (Function& function : functions_) {
    if (function.name == "main") call_own(function, {});
  }
  // Callers tend to stand below what they call.
  for (Function& function : functions_ | std::views::reverse) {
    if (!function.was_called) call_own(function, {});
  }
  return std::move(found_);
}

void HostReader::add_part(const pruning::Declaration& part, const SourceTree::File& file) {
  for (const pruning::Declaration& member : part.host_members) add_part(member, file);
  if (part.is_class) return;
  std::vector<Token> tokens = expansion_.expanded(part.tokens, file);
  if (tokens.empty()) return;
  const bool is_device = part.kind == pruning::Declaration::Kind::device;
  if (!part.is_function || tokens.back() != "}") {
    if (!is_device) run_statement(tokens);
  } else if (!is_device || std::ranges::count(tokens, std::string_view("__host__"), &Token::text) != 0) {
    functions_.push_back({title_of(part), std::move(tokens)});
  }
}

void HostReader::note_shared_array(const SourceTree::Part& kernel) {
  const std::vector<Token> tokens = expansion_.expanded(kernel.tokens, *kernel.file);
  Value extents;
  bool is_shared = false;
  for (std::size_t at = 0; at < tokens.size() && (extents.members.empty() || tokens[at] == "["); ++at) {
    is_shared = tokens[at] == "__shared__" || (is_shared && tokens[at] != ";");
    if (!is_shared || tokens[at] != "[") continue;
    extents.members.push_back(evaluate(inside(tokens, at)));
    at = end_of_group(tokens, at);
  }
  if (!extents.members.empty()) found_.shared_arrays[title_of(kernel)] = extents;
}

void HostReader::run_block(TokenSpan code) {
  const std::size_t outer = variables_.size();
  while (!code.empty() && !returned_) {
    const std::size_t length = statement_length(code);
    run_statement(code.first(length));
    code = code.subspan(length);
  }
  variables_.resize(outer);
}

void HostReader::run_statement(TokenSpan code) {
  const Step step(*this, code);
  if (code.empty() || !step.is_allowed()) return;
  if (code[0] == "{") {
    run_block(inside(code, 0));
  } else if (code[0] == "do") {
    run_block(code.subspan(1));
  } else if (code[0] == "if") {
    run_if(code.subspan(code.size() > 1 && code[1] == "constexpr" ? 2 : 1));
  } else if (is_any_of(code[0].text, {"for", "while", "switch"}) && code.size() > 1) {
    const TokenSpan body = code.subspan(end_of_group(code, 1) + 1);
    code[0] == "switch" ? run_uncertain({body}) : run_loop(inside(code, 1), body);
  } else if (code[0] == "case" || code[0] == "default") {
    const std::size_t label = split_at(code, ":")[0].size();
    run_block(code.subspan(std::min(label + 1, code.size())));
  } else {
    run_simple(code.back() == ";" ? code.first(code.size() - 1) : code);
  }
}

// From the bracket of its condition.
void HostReader::run_if(TokenSpan code) {
  if (code.empty()) return;
  const std::optional<double> test = evaluate(inside(code, 0)).number;
  const TokenSpan rest = code.subspan(end_of_group(code, 0) + 1);
  const TokenSpan then = rest.first(statement_length(rest));
  const TokenSpan otherwise = rest.subspan(std::min(then.size() + 1, rest.size()));
  if (test) {
    run_block(*test != 0 ? then : otherwise);
  } else {
    run_uncertain({then});
    run_uncertain({otherwise});
  }
}

void HostReader::run_loop(TokenSpan head, TokenSpan body) {
  const std::size_t outer = variables_.size();
  std::vector<TokenSpan> clauses = split_at(head, ";");
  if (const std::vector<TokenSpan> range = split_at(head, ":"); clauses.size() == 1 && range.size() == 2) {
    const Value list = evaluate(range[1]);
    variables_.push_back(list.members.empty() || !list.members[0].name.empty() ? Value{} : list.members[0]);
    if (!range[0].empty()) variables_.back().name = range[0].back().text;
    clauses.clear();
  }
  if (clauses.size() != 3) clauses = {{}, clauses.empty() ? TokenSpan() : head, {}};
  run_simple(clauses[0]);
  std::optional<double> test = evaluate(clauses[1]).number;
  for (int k = 0; k < most_iterations && body.size() <= longest_counted_body && test.value_or(0) != 0; ++k) {
    run_block(body);
    run_simple(clauses[2]);
    test = evaluate(clauses[1]).number;
  }
  if (test != 0) run_uncertain({body, clauses[2]});
  variables_.resize(outer);
}

void HostReader::run_uncertain(std::initializer_list<TokenSpan> statements) {
  const std::size_t first = assigned_.size();
  const bool was_uncertain = std::exchange(is_uncertain_, true);
  for (const TokenSpan statement : statements) run_block(statement);
  is_uncertain_ = was_uncertain;
  for (std::size_t k = first; k < assigned_.size(); ++k) {
    if (assigned_[k] < variables_.size()) forget_numbers(variables_[assigned_[k]]);
  }
  assigned_.resize(first);
  // An early return is taken for the handling of an error, unless it gives a number that may be a size.
  if (returned_ && returned_->number.value_or(0) > 1 && in_function_) {
    returned_ = Value{};
  } else {
    returned_.reset();
  }
}

void HostReader::run_simple(TokenSpan code) {
  if (code.empty() || is_any_of(code[0].text, {"delete", "goto", "throw", "template"})) return;
  if (code[0] == "return") {
    returned_ = evaluate(code.subspan(1));
  } else if (code[0] == "typedef" && code.size() > 2) {
    variables_.push_back(
        {.name = code.back().text, .type = type_named(code.subspan(1, code.size() - 2)), .is_type = true});
  } else if (code[0] == "using") {
    if (code.size() > 3 && code[2] == "=")
      variables_.push_back({.name = code[1].text, .type = type_named(code.subspan(3)), .is_type = true});
  } else if (const DeclaredType type = declared_type(code); type.length != 0) {
    for (const TokenSpan declarator : split_at(code.subspan(type.length))) declare(type.name, declarator);
  } else {
    evaluate_all(split_at(code));
  }
}

HostReader::DeclaredType HostReader::declared_type(TokenSpan code) {
  std::size_t last_name = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at].is_name()) {
      if (at > 0 && code[at - 1] != "::") last_name = at;
    } else if (code[at] == "<" && at > 0) {
      at = compiler::closing_bracket(code, at);
    } else if (at == 0 || !is_any_of(code[at].text, {"::", "*", "&"})) {
      break;
    }
  }
  return {type_named(code.first(last_name)), last_name};
}

void HostReader::declare(const std::string& type, TokenSpan declarator) {
  while (!declarator.empty() && !declarator[0].is_name()) declarator = declarator.subspan(1);
  if (declarator.empty()) return;
  const std::string_view name = declarator[0].text;
  const std::vector<TokenSpan> sides = split_at(declarator, "=");
  TokenSpan initial = declarator.subspan(sides.size() > 1 ? sides[0].size() + 1 : 1);
  const bool is_array = declarator.size() > 1 && declarator[1] == "[";
  const bool is_list = !initial.empty() && initial[0] == "{";
  Value value;
  if (is_list || (sides.size() == 1 && !is_array)) {
    std::vector<Value> items;
    for (const TokenSpan item : split_at(initial.empty() ? initial : inside(initial, 0)))
      items.push_back(type == "dim3" ? evaluate(item) : named_value(name, item));
    if (is_list && (is_array || type.starts_with("std :: ") || type.starts_with("vector"))) {
      value.members = std::move(items);
      if (!is_array) value.members.push_back({.number = value.members.size(), .name = "size"});
    } else {
      value = constructed(type, std::move(items));
    }
  } else if (!is_array) {
    value = converted(named_value(name, initial), type);
  }
  if (is_array && (sides[0].size() > 3 || !value.members.empty())) {
    const Value length = evaluate(inside(declarator, 1));
    const bool is_flat = end_of_group(declarator, 1) + 1 == sides[0].size();
    const std::optional<double> count = sides[0].size() > 3 ? length.number : value.members.size();
    value.members.push_back({.number = is_flat ? count : std::nullopt, .name = "size"});
  }
  value.name = name;
  if (type != "auto") value.type = type;
  variables_.push_back(std::move(value));
}

// Evaluates what is given that name. A number that is written in place is a Constant, and may be replaced.
Value HostReader::named_value(std::string_view name, TokenSpan tokens) {
  Value value = evaluate(tokens);
  if (!value.number || *value.number < 1 || *value.number > 1e15 || !is_written_in_place(tokens))
    return value;
  const Constant constant{&tokens[0].text.front(), name, static_cast<std::int64_t>(*value.number),
                          !in_function_};
  if (static_cast<double>(constant.value) != *value.number) return value;
  if (std::ranges::count(found_.constants, constant.place, &Constant::place) == 0)
    found_.constants.push_back(constant);
  if (const auto found = replacements_.find(constant.place); found != replacements_.end())
    value.number = words::real_number(found->second);
  return value;
}

}  // namespace warpwalk::suggestion
