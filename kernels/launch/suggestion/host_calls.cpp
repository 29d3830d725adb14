#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/compiler/text.hpp"
#include "kernels/launch/suggestion/host_reader.hpp"

namespace warpwalk::suggestion {
namespace {

constexpr std::size_t most_host_buffers = 1000;
constexpr std::size_t most_host_launches = 100;

Value library_result(std::string_view name, const std::vector<Value>& values) {
  if (values.empty() || values.size() > 2) return {};
  const std::optional<double>& first = values.front().number;
  const std::optional<double>& last = values.back().number;
  if (!first || !last) return {};
  const bool is_integer = values.front().is_integer && values.back().is_integer;
  if (name.ends_with('f')) name.remove_suffix(1);
  if (is_any_of(name, {"min", "fmin", "MIN"})) return {std::min(*first, *last), is_integer};
  if (is_any_of(name, {"max", "fmax", "MAX"})) return {std::max(*first, *last), is_integer};
  if (name == "ceil") return {std::ceil(*first), false};
  if (name == "floor") return {std::floor(*first), false};
  if (name == "pow" && *first > 0) return {std::pow(*first, *last), false};
  if (name == "sqrt" && *first >= 0) return {std::sqrt(*first), false};
  if (name == "log2" && *first > 0) return {std::log2(*first), false};
  return {};
}

// Of `template <...>`, if the declaration starts so.
std::vector<TokenSpan> template_parameters(TokenSpan declaration) {
  if (declaration.size() < 3 || declaration[0] != "template" || declaration[1] != "<") return {};
  return split_at(declaration.subspan(2, compiler::closing_bracket(declaration, 1) - 2));
}

bool is_type_parameter(TokenSpan parameter) {
  return parameter.size() > 1 && is_any_of(parameter[0].text, {"typename", "class"});
}

// Less its default and its extents.
TokenSpan parameter_head(TokenSpan parameter) {
  const auto ends = [](const Token& token) { return token == "=" || token == "["; };
  return {parameter.begin(), std::ranges::find_if(parameter, ends)};
}

}  // namespace

Value HostReader::make_call(const Call& call) {
  if (call.name.ends_with("_cast") && call.arguments.size() == 1 && call.template_arguments.size() == 1)
    return converted(evaluate(call.arguments[0]), type_named(call.template_arguments[0]));
  if (call.name == "hipLaunchKernelGGL" && call.arguments.size() >= 5) {
    TokenSpan kernel = call.arguments[0];
    if (kernel.size() > 3 && kernel[0] == "HIP_KERNEL_NAME") kernel = kernel.subspan(1);
    if (!kernel.empty() && kernel[0] == "(") kernel = inside(kernel, 0);
    const auto first = call.arguments.begin();
    if (!kernel.empty()) launch(kernel, {first + 1, first + 4}, {first + 5, call.arguments.end()});
    return {};
  }
  for (Function& function : functions_) {
    if (function.name == call.name) return call_own(function, call);
  }
  std::vector<Value> values = evaluate_all(call.arguments);
  if (call_runtime(call, values)) return {};
  forget_contents(values);
  for (const TokenSpan argument : call.arguments) {
    if (!argument.empty() && argument[0] == "&") assign(argument, {});
  }
  if (Value result = library_result(call.name, values); result.number) return result;
  const Token name{call.name};
  return constructed(type_named({&name, 1}), std::move(values));
}

Value HostReader::call_own(Function& function, const Call& call) {
  const TokenSpan tokens = function.tokens;
  std::size_t open = 1;
  while (open < tokens.size() && (tokens[open] != "(" || tokens[open - 1] != function.name)) ++open;
  std::size_t body = open;
  while (body < tokens.size() && tokens[body] != "{") body = end_of_group(tokens, body) + 1;
  function.was_called = true;
  if (body >= tokens.size()) return {};

  std::vector<Value> bound;
  const std::vector<TokenSpan> generic = template_parameters(tokens);
  for (std::size_t k = 0; k < generic.size(); ++k) {
    if (parameter_head(generic[k]).empty()) continue;
    const TokenSpan given = k < call.template_arguments.size() ? call.template_arguments[k] : TokenSpan();
    bound.push_back(is_type_parameter(generic[k]) ? Value{.type = type_named(given), .is_type = true}
                                                  : evaluate(given));
    bound.back().name = parameter_head(generic[k]).back().text;
  }
  const std::size_t first_parameter = bound.size();
  const std::vector<TokenSpan> parameters = split_at(inside(tokens, open));
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    const TokenSpan head = parameter_head(parameters[k]);
    if (head.empty()) return {};
    const std::string type = type_named(head.first(head.size() - 1));
    const std::vector<TokenSpan> sides = split_at(parameters[k], "=");
    Value value = named_value(head.back().text, k < call.arguments.size() ? call.arguments[k]
                                                : sides.size() == 2       ? sides[1]
                                                                          : TokenSpan());
    // As if it were run with no arguments.
    if (function.name == "main" && k == 0) value.number = 1;
    const auto deduced = std::ranges::find(bound, type, &Value::name);
    if (deduced == bound.end()) value.type = type;
    if (deduced != bound.end() && deduced->type.empty()) deduced->type = value.type;
    bound.push_back(converted(std::move(value), type));
    bound.back().name = head.back().text;
  }

  const std::size_t outer_frame = std::exchange(frame_, variables_.size());
  const std::size_t first_assigned = assigned_.size();
  variables_.insert(variables_.end(), bound.begin(), bound.end());
  run_block(inside(tokens, body));
  bound.assign(variables_.begin() + static_cast<std::ptrdiff_t>(frame_), variables_.end());
  variables_.resize(std::exchange(frame_, outer_frame));
  assigned_.resize(first_assigned);
  Value result = std::exchange(returned_, std::nullopt).value_or(Value{});
  for (std::size_t k = 0; k < std::min(parameters.size(), call.arguments.size()); ++k) {
    const auto has = [](TokenSpan span, std::string_view word) {
      return std::ranges::count(span, word, &Token::text) != 0;
    };
    if (!has(parameters[k], "const") && (has(parameters[k], "&") || has(call.arguments[k], "&")))
      assign(call.arguments[k], bound[first_parameter + k]);
  }
  const bool is_integer =
      is_any_of(tokens[open > 1 ? open - 2 : 0].text, {"int", "unsigned", "size_t", "long"});
  return is_integer ? converted(std::move(result), "int") : result;
}

// Whether it allocates, sets or copies memory.
bool HostReader::call_runtime(const Call& call, const std::vector<Value>& values) {
  if (values.size() < 2 || (!call.name.starts_with("cuda") && !call.name.starts_with("hip"))) return false;
  const std::string_view name = call.name.substr(call.name[0] == 'c' ? 4 : 3);
  if (is_any_of(name, {"Malloc", "MallocAsync", "MallocManaged", "MallocHost", "HostAlloc", "HostMalloc"})) {
    if (buffers_.size() == most_host_buffers) return false;
    const bool is_hosts_too = compiler::contains_any(name, {"Managed", "Host"});
    buffers_.push_back(
        {values[1].number, is_hosts_too ? HostBuffer::Contents::unknown : HostBuffer::Contents::unset});
    assign(call.arguments[0], {.buffer = buffers_.size() - 1});
    return true;
  }
  if (name.starts_with("MemcpyToSymbol") && values.size() > 2) {
    for (const Token& token : call.arguments[0])
      symbols_[token.text] = {values[2].number, HostBuffer::Contents::filled, values[1].number};
    return true;
  }
  if (!name.starts_with("Memset") && !name.starts_with("Memcpy")) return false;
  if (const std::optional<std::size_t> target = values[0].buffer) {
    const bool is_exact = name.starts_with("Memcpy") || values[1].number == 0;
    buffers_[*target].contents = HostBuffer::Contents::filled;
    buffers_[*target].element = is_exact ? values[1].number : std::nullopt;
  }
  return true;
}

// What is handed a buffer may write it.
void HostReader::forget_contents(const std::vector<Value>& arguments) {
  for (const Value& argument : arguments) {
    if (!argument.buffer) continue;
    HostBuffer& buffer = buffers_[*argument.buffer];
    if (buffer.contents == HostBuffer::Contents::unset || buffer.element)
      buffer = {buffer.bytes, HostBuffer::Contents::unknown};
  }
}

void HostReader::launch(TokenSpan kernel, const std::vector<TokenSpan>& shape,
                        const std::vector<TokenSpan>& arguments) {
  if (shape.size() < 2) return;
  HostLaunch made{"", kernel[0].line, evaluate_all(shape), evaluate_all(arguments), buffers_, symbols_};
  made.kernel = instance_name(kernel, made.arguments);
  for (std::size_t k = 0; k < 2; ++k) made.shape[k] = converted(made.shape[k], "dim3");
  forget_contents(made.arguments);
  if (std::ranges::count(found_.launches, made.kernel, &HostLaunch::kernel) == 0 &&
      found_.launches.size() < most_host_launches)
    found_.launches.push_back(std::move(made));
}

std::string HostReader::instance_name(TokenSpan kernel, const std::vector<Value>& arguments) {
  const std::string_view name = kernel[0].text;
  std::vector<std::string> given;
  for (const TokenSpan argument :
       split_at(kernel.size() > 2 ? kernel.subspan(2, kernel.size() - 3) : TokenSpan())) {
    const Value value = evaluate(argument);
    const bool is_bool = argument.size() == 1 && is_any_of(argument[0].text, {"true", "false"});
    const bool is_unknown = !value.number && !value.name.empty() && (!value.is_type || value.type.empty());
    if (is_unknown) return std::string(name);
    given.push_back(value.number && !is_bool ? fmt::format("{:.0f}", *value.number) : type_named(argument));
  }
  // A lone type is taken to be that of the first buffer.
  const auto buffer =
      std::ranges::find_if(arguments, [](const Value& value) { return value.buffer.has_value(); });
  for (const SourceTree::Part& part : tree_.parts) {
    if (!given.empty() || !part.names.contains(name) || buffer == arguments.end() || buffer->type.empty())
      continue;
    const std::vector<TokenSpan> generic = template_parameters(part.tokens);
    if (generic.size() == 1 && is_type_parameter(generic[0])) given.push_back(buffer->type);
  }
  return given.empty() ? std::string(name) : fmt::format("{}<{}>", name, fmt::join(given, ", "));
}

}  // namespace warpwalk::suggestion
