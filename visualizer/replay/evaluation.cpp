#include "visualizer/replay/evaluation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <tuple>

#include "kernels/base/words.hpp"

namespace warpwalk::replay {
namespace {

using Kind = Expression::Kind;
using Number = std::optional<long double>;

constexpr int deepest_constant = 4;
constexpr long double greatest_whole = 4e18L;  // Fits 64 bits, with its sign.

long double number_of(TypedValue value) {
  if (is_floating(value.scalar)) return to_double(value.scalar, value.bits);
  if (is_signed_integer(value.scalar)) return sign_extend(value.bits, size_of(value.scalar));
  return value.bits;
}

std::optional<Evaluation> recorded(TypedValue value) {
  if (value.scalar == Scalar::pointer) return std::nullopt;
  return Evaluation{format_value(value.scalar, value.bits), number_of(value), !is_floating(value.scalar)};
}

std::optional<Evaluation> literal(std::string text) {
  std::erase(text, '\'');
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  text.erase(text.find_last_not_of(is_hex ? "uUlL" : "uUlLfF") + 1);
  const char* const end = text.data() + text.size();
  if (!is_hex && text.find_first_of(".eE") != std::string::npos) {
    const std::optional<double> real = words::real_number(text);
    return real ? std::optional(Evaluation{fmt::format("{}", *real), *real, false}) : std::nullopt;
  }
  std::uint64_t whole = 0;
  const int base = text.starts_with('0') ? 8 : 10;
  if (std::from_chars(text.data() + (is_hex ? 2 : 0), end, whole, is_hex ? 16 : base).ptr != end)
    return std::nullopt;
  return Evaluation{is_hex ? text : std::to_string(whole), static_cast<long double>(whole)};
}

Number compared(const std::string& sign, long double a, long double b) {
  if (sign == "<") return a < b;
  if (sign == "<=") return a <= b;
  if (sign == ">") return a > b;
  if (sign == ">=") return a >= b;
  if (sign == "==") return a == b;
  if (sign == "!=") return a != b;
  if (sign == "&&") return a != 0 && b != 0;
  if (sign == "||") return a != 0 || b != 0;
  return std::nullopt;
}

Number calculated(const std::string& sign, long double a, long double b, bool whole) {
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return a * b;
  if (!whole) return sign == "/" ? Number(a / b) : std::nullopt;
  if (std::fabs(a) > greatest_whole || std::fabs(b) > greatest_whole) return std::nullopt;
  const auto left = static_cast<std::int64_t>(a);
  const auto right = static_cast<std::int64_t>(b);
  if (sign == "/" && right != 0) return std::int64_t{left / right};
  if (sign == "%" && right != 0) return left % right;
  if (sign == "&") return left & right;
  if (sign == "|") return left | right;
  if (sign == "^") return left ^ right;
  if (right < 0 || right >= 64) return std::nullopt;
  if (sign == "<<") return std::ldexp(a, static_cast<int>(right));
  if (sign == ">>") return left >> right;
  return std::nullopt;
}

Number called(const std::string& name, const std::vector<Evaluation>& parts) {
  const auto is = [&](const std::string& stem, std::size_t count) {
    return parts.size() == count && (name == stem || name == "f" + stem || name == "f" + stem + "f");
  };
  if (is("min", 2)) return std::fmin(parts[0].value, parts[1].value);
  if (is("max", 2)) return std::fmax(parts[0].value, parts[1].value);
  if (is("abs", 1)) return std::fabs(parts[0].value);
  return std::nullopt;
}

// Sets `whole` where the operation decides it.
Number result_of(const Expression& expression, const std::vector<Evaluation>& parts, bool& whole) {
  const std::string& sign = expression.text;
  const long double first = parts[0].value;
  switch (expression.kind) {
    case Kind::group: return first;
    case Kind::call: return called(sign, parts);
    case Kind::cast: whole = sign != "float" && sign != "double"; return whole ? std::trunc(first) : first;
    case Kind::prefix:
      whole = whole || sign == "!";
      if (sign == "!") return first == 0;
      return sign == "-" ? -first : -first - 1;
    default:
      if (const Number truth = compared(sign, first, parts[1].value)) {
        whole = true;
        return truth;
      }
      return calculated(sign, first, parts[1].value, whole);
  }
}

std::optional<Evaluation> joined(const Expression& expression, const std::vector<Evaluation>& parts) {
  Evaluation evaluation{.worked = expression.kind == Kind::infix || expression.kind == Kind::call};
  std::vector<std::string> texts;
  for (const Evaluation& part : parts) {
    evaluation.whole = evaluation.whole && part.whole;
    evaluation.worked = evaluation.worked || part.worked;
    evaluation.reads_memory = evaluation.reads_memory || part.reads_memory;
    const bool follows_sign =
        expression.kind == Kind::prefix || (expression.kind == Kind::infix && !texts.empty());
    texts.push_back(follows_sign && part.text.starts_with('-') && !part.worked ? "(" + part.text + ")"
                                                                               : part.text);
  }
  const Number value = result_of(expression, parts, evaluation.whole);
  if (!value) return std::nullopt;
  evaluation.value = *value;
  const bool adds_nothing = expression.kind == Kind::group
                                ? !evaluation.worked
                                : expression.kind == Kind::cast && *value == parts[0].value;
  evaluation.text = adds_nothing ? texts[0] : written_with(expression, texts);
  return evaluation;
}

}  // namespace

bool comes_to(long double value, TypedValue result) {
  if (result.scalar == Scalar::pointer) return false;
  const long double held = number_of(result);
  const long double tolerance = is_floating(result.scalar) ? 1e-5L * std::fabs(held) : 0;
  return std::isfinite(held) && std::fabs(value - held) <= tolerance;
}

ThreadValues::Meaning ThreadValues::meaning_of(const std::string& name) const {
  Meaning meaning;
  std::uint32_t frame = site_->frame;
  for (std::size_t left = kernel_.frames.size(); left > 0 && frame < kernel_.frames.size(); --left) {
    for (std::uint32_t k = 0; k < kernel_.variables.size(); ++k) {
      const Variable& variable = kernel_.variables[k];
      if (variable.frame != frame || variable.name != name || site_->place < variable.declared) continue;
      const auto held = variables_.find(k);
      if (held != variables_.end()) return {true, TypedValue{variable.scalar, held->second}};
      meaning.is_declared = true;
    }
    if (frame == 0) {
      const auto argument = std::ranges::find(launch_.config.arguments, name, &Argument::name);
      if (argument != launch_.config.arguments.end())
        return {true, TypedValue{argument->scalar, argument->bits}};
    }
    if (meaning.is_declared || !kernel_.frames[frame].function.empty()) break;
    frame = kernel_.frames[frame].parent;
  }
  return meaning;
}

std::optional<std::uint32_t> ThreadValues::built_in(const std::string& name) const {
  if (name == "warpSize") return warp_size;
  const LaunchConfig& config = launch_.config;
  const std::initializer_list<std::tuple<std::string, std::string, std::string, Dim3>> triples{
      {"threadIdx", "hipThreadIdx", "get_local_id", config.block.position(thread_.thread)},
      {"blockIdx", "hipBlockIdx", "get_group_id", config.grid.position(thread_.block)},
      {"blockDim", "hipBlockDim", "get_local_size", config.block},
      {"gridDim", "hipGridDim", "get_num_groups", config.grid}};
  for (const auto& [cuda, hip, opencl, value] : triples) {
    if (name == cuda + ".x" || name == hip + "_x" || name == opencl + "(0)") return value.x;
    if (name == cuda + ".y" || name == hip + "_y" || name == opencl + "(1)") return value.y;
    if (name == cuda + ".z" || name == hip + "_z" || name == opencl + "(2)") return value.z;
  }
  return std::nullopt;
}

std::optional<EvaluatedElement> ThreadValues::array_named(const std::string& name) const {
  if (const Meaning meaning = meaning_of(name); meaning.is_declared) {
    if (!meaning.value || meaning.value->scalar != Scalar::pointer) return std::nullopt;
    const Array* array = find_array(trace_, launch_, meaning.value->bits);
    if (array == nullptr) return std::nullopt;
    return EvaluatedElement{name, array, meaning.value->bits, 1};
  }
  for (const auto& [arrays, first_region] :
       {std::pair(&launch_.arrays, first_launch_region), std::pair(&trace_.arrays, first_device_region)}) {
    const auto found = std::ranges::find(*arrays, name, &Array::name);
    if (found == arrays->end()) continue;
    return EvaluatedElement{name, &*found, address_in(first_region + (found - arrays->begin())),
                            found->extents.size()};
  }
  return std::nullopt;
}

std::optional<EvaluatedElement> ThreadValues::find_cell(const Expression& expression) const {
  if (expression.kind == Kind::name) return array_named(expression.text);
  if (expression.kind != Kind::subscript && expression.kind != Kind::member) return std::nullopt;
  std::optional<EvaluatedElement> cell = find_cell(expression.parts[0]);
  if (!cell) return std::nullopt;
  const Array& array = *cell->array;
  if (expression.kind == Kind::member) {
    const auto field = std::ranges::find(array.element.fields, "." + expression.text, &Field::path);
    if (cell->dimensions > 0 || field == array.element.fields.end()) return std::nullopt;
    cell->address += field->offset;
    cell->text += field->path;
    return cell;
  }
  const std::optional<Evaluation> index = evaluate(expression.parts[1]);
  if (cell->dimensions == 0 || !index || !index->whole || std::fabs(index->value) > greatest_whole)
    return std::nullopt;
  std::uint64_t stride = array.element.size;
  for (std::size_t k = 1; k < cell->dimensions; ++k) stride *= array.extents[array.extents.size() - k];
  cell->address += stride * static_cast<std::uint64_t>(static_cast<std::int64_t>(index->value));
  --cell->dimensions;
  cell->text += fmt::format("[{}]", index->text);
  cell->worked = cell->worked || index->worked;
  return cell;
}

std::optional<Evaluation> ThreadValues::loaded(const Expression& expression) const {
  const std::optional<EvaluatedElement> cell = find_cell(expression);
  if (!cell || cell->dimensions > 0 || !loads_.contains(cell->address)) return std::nullopt;
  std::optional<Evaluation> evaluation = recorded(loads_.at(cell->address));
  if (evaluation) evaluation->reads_memory = true;
  return evaluation;
}

std::optional<Evaluation> ThreadValues::named(const Expression& name, int depth) const {
  // A constant's own definition cannot see the thread's names.
  if (depth == 0) {
    if (const Meaning meaning = meaning_of(name.text); meaning.is_declared)
      return meaning.value ? recorded(*meaning.value) : std::nullopt;
    if (const auto value = built_in(name.text)) return recorded({Scalar::u32, *value});
    if (auto value = loaded(name)) return value;
  }
  const auto definition = depth < deepest_constant ? source_.constant(name.text) : std::nullopt;
  std::optional<Evaluation> value = definition ? evaluate(*definition, depth + 1) : std::nullopt;
  if (!value || !value->worked) return value;
  if (!value->whole) return std::nullopt;
  return Evaluation{fmt::format("{:.0f}", value->value), value->value};
}

std::optional<Evaluation> ThreadValues::evaluate(const Expression& expression, int depth) const {
  if (expression.kind == Kind::number) return literal(expression.text);
  if (expression.kind == Kind::name) return named(expression, depth);
  if (expression.kind == Kind::subscript || expression.kind == Kind::member)
    return depth == 0 ? loaded(expression) : std::nullopt;
  if (expression.kind == Kind::call && expression.text.starts_with("get_")) {
    const std::optional<std::uint32_t> value = built_in(to_string(expression));
    return value ? recorded({Scalar::u32, *value}) : std::nullopt;
  }
  std::vector<Evaluation> parts;
  for (const Expression& part : expression.parts) {
    std::optional<Evaluation> evaluation = evaluate(part, depth);
    if (!evaluation) return std::nullopt;
    // What C++ does not evaluate is left out.
    const bool holds = evaluation->value != 0;
    if (expression.kind == Kind::choice) return evaluate(expression.parts[holds ? 1 : 2], depth);
    if (parts.empty() && expression.text == (holds ? "||" : "&&")) {
      if (holds && evaluation->value != 1) evaluation = Evaluation{evaluation->text + " != 0", 1, true, true};
      return evaluation;
    }
    parts.push_back(std::move(*evaluation));
  }
  return joined(expression, parts);
}

}  // namespace warpwalk::replay
