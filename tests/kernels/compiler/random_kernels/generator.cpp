#include "tests/kernels/compiler/random_kernels/generator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "kernels/system/files.hpp"
#include "tests/kernels/compiler/random_kernels/expressions.hpp"

namespace warpwalk::tests {
namespace {

constexpr std::uint32_t input_count = 97;
constexpr std::uint32_t struct_count = 3;
constexpr std::uint32_t helper_count = 6;

struct Struct {
  std::vector<Term> members;  // ".m0", ".m1[{u8} % 3]".
  std::string initialiser;    // With < and > for its braces.
};

struct StructVariable {
  std::string text;
  std::uint32_t type = 0;
};

class Generator {
 public:
  explicit Generator(std::uint32_t seed) : dice_(seed) {}

  std::string run() {
    std::vector<std::uint64_t> inputs(input_count);
    for (std::uint64_t& input : inputs) input = dice_.hard_bits();
    line("__device__ u64 inputs[] = {{{:#x}}};", fmt::join(inputs, ", "));
    for (std::uint32_t k = 0; k < struct_count; ++k) add_struct(k);
    line("__device__ S0 in_global[{}];", thread_count);
    for (std::uint32_t k = 0; k < helper_count; ++k) add_helper(k);
    // Helpers do not call each other, which would make a kernel huge once they are inlined.
    expressions_.calls = calls_;
    for (std::uint32_t k = 0; k < kernel_count; ++k) add_kernel(k);
    return text_;
  }

 private:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    const std::string text = fmt::format(format, std::forward<Arguments>(arguments)...);
    if (text.starts_with('}')) --indent_;
    text_ += std::string(2 * indent_, ' ') + text + '\n';
    if (text.ends_with('{')) ++indent_;
  }

  std::string new_name() { return fmt::format("v{}", names_++); }
  Type any_type() { return dice_.pick(scalar_types); }

  void add_struct(std::uint32_t number) {
    Struct made;
    std::vector<std::string> values;
    line("struct S{} {{", number);
    for (std::uint32_t k = 0, count = 1 + dice_.below(5); k < count; ++k) {
      const Type type = any_type();
      const std::uint32_t kind = dice_.below(10);
      if (kind == 0 && number > 0) {
        line("S0 m{};", k);
        for (Term member : structs_[0].members) {
          member.text.insert(0, fmt::format(".m{}", k));
          made.members.push_back(member);
        }
        values.push_back(structs_[0].initialiser);
      } else if (kind < 3) {
        line("{} m{}[3];", type.name, k);
        made.members.push_back({fmt::format(".m{}[{{u8}} % 3]", k), type});
        values.push_back(fmt::format("<{{{0}}}, {{{0}}}>", type.name));
      } else {
        const bool is_bit_field = kind < 7 && !type.is_real() && type.bits <= 64;
        line("{} m{}{};", type.name, k, is_bit_field ? fmt::format(" : {}", 1 + dice_.below(type.bits)) : "");
        made.members.push_back({fmt::format(".m{}", k), type, is_bit_field});
        values.push_back(fmt::format("{{{}}}", type.name));
      }
    }
    line("}};");
    made.initialiser = fmt::format("<{}>", fmt::join(values, ", "));
    structs_.push_back(std::move(made));
  }

  std::string struct_value(std::uint32_t type) {
    std::string text = fmt::format("S{}", type);
    for (std::string_view rest = structs_[type].initialiser; !rest.empty();) {
      const std::size_t brace = rest.find_first_of("<>");
      text += expressions_.filled(rest.substr(0, brace), 1) + (rest[brace] == '<' ? '{' : '}');
      rest.remove_prefix(brace + 1);
    }
    return text;
  }

  void bring_in(const std::string& text, std::uint32_t type) {
    struct_variables_.push_back({text, type});
    for (const Term& member : structs_[type].members)
      expressions_.variables.push_back({text + member.text, member.type, member.is_bit_field});
  }

  // Some take a struct by value and give it back; the others give a number.
  void add_helper(std::uint32_t number) {
    begin_function();
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    for (std::uint32_t count = 1 + dice_.below(4); count > 0; --count) {
      const Term& parameter = expressions_.variables.emplace_back(new_name(), any_type());
      parameters.push_back(fmt::format("{} {}", parameter.type.name, parameter.text));
      arguments.push_back(fmt::format("{{{}}}", parameter.type.name));
    }
    const char* inlining = dice_.pick(std::array{"", "__forceinline__ ", "__noinline__ "});
    const Type type = any_type();
    if (number < struct_count) {
      line("__device__ {0}S{1} f{1}(S{1} s, {2}) {{", inlining, number, fmt::join(parameters, ", "));
      bring_in("s", number);
      struct_arguments_.push_back(fmt::format("{}", fmt::join(arguments, ", ")));
    } else {
      line("__device__ {}{} f{}({}) {{", inlining, type.name, number, fmt::join(parameters, ", "));
      calls_.push_back({fmt::format("f{}({})", number, fmt::join(arguments, ", ")), type});
    }
    const auto result = [&] { return number < struct_count ? "s" : expressions_.of(type, 2); };
    statement(0);
    const std::string test = expressions_.condition(1);
    line("if ({}) return {};", test, result());
    statement(1);
    line("return {};", result());
    line("}}");
  }

  void begin_function() {
    expressions_.variables.clear();
    struct_variables_.clear();
    names_ = 0;
  }

  void add_kernel(std::uint32_t number) {
    begin_function();
    line("__global__ void k{}(u64* out) {{", number);
    const auto input = [&] {
      return fmt::format("inputs[(threadIdx.x * {} + {}) % {}]", 1 + dice_.below(9), dice_.below(input_count),
                         input_count);
    };
    for (int k = 0; k < 6; ++k) {
      const Term& variable = expressions_.variables.emplace_back(new_name(), any_type());
      std::string value = input();
      if (variable.type.bits == 1) value += " & 1";
      if (variable.type.bits == 128) value += fmt::format(" + ((u128){} << 64)", input());
      if (variable.type.is_real())
        value = fmt::format(fmt::runtime(dice_.chance(50) ? "real_of((u{1}){0})" : "(i16){0} / 16.0"), value,
                            variable.type.bits);
      line("{} {} = {};", variable.type.name, variable.text, value);
    }
    if (dice_.chance(50)) {
      const bool is_shared = dice_.chance(50);
      if (is_shared) line("__shared__ S0 in_shared[{}];", thread_count);
      const std::string own = is_shared ? "in_shared[threadIdx.x]" : "in_global[threadIdx.x]";
      line("{} = {};", own, struct_value(0));
      bring_in(own, 0);
    }
    for (int k = 0; k < 8; ++k) statement(2);
    line("out += ({} + threadIdx.x) * {};", number * thread_count, results_per_thread);
    for (std::uint32_t k = 0; k < results_per_thread; ++k) line("out[{}] = {};", k, result_bits(k));
    line("}}");
  }

  // Of the latest variables, and then of fresh expressions.
  std::string result_bits(std::uint32_t k) {
    const std::vector<Term>& variables = expressions_.variables;
    Term term{"", any_type()};
    if (k < std::min<std::size_t>(variables.size(), 12)) {
      term = variables[variables.size() - 1 - k];
      term.text = expressions_.filled(term.text, 0);
    } else {
      term.text = expressions_.of(term.type, 3);
    }
    if (term.type.is_real()) return fmt::format("bits_of({})", term.text);
    return term.type.bits == 128 ? fmt::format("(u64){0} + 3 * (u64)({0} >> 64)", term.text) : term.text;
  }

  void block(int depth) {
    const auto variables = expressions_.variables;
    const auto struct_variables = struct_variables_;
    for (std::uint32_t count = 1 + dice_.below(2); count > 0; --count) statement(depth);
    expressions_.variables = variables;
    struct_variables_ = struct_variables;
  }

  void statement(int depth) {
    const std::uint32_t kind = dice_.below(depth > 0 ? 100 : 65);
    if (kind < 35) return assignment();
    if (kind < 55) return declaration();
    if (kind < 65) return struct_statement();
    if (kind < 80) return branch(depth - 1);
    if (kind < 93) return loop(depth - 1);
    choice(depth - 1);
  }

  void assignment() {
    const Term target = dice_.pick(expressions_.variables);
    std::string place = expressions_.filled(target.text, 0);
    if (!target.is_bit_field && dice_.chance(15)) {
      const std::string pointer = new_name();
      line("{}* {} = &{};", target.type.name, pointer, place);
      place = "*" + pointer;
    }
    // A bit-field or a narrow integer is promoted to an int, which can overflow.
    const bool wraps = target.type.bits >= 32 && !target.type.is_signed() && !target.is_bit_field;
    const char* sign = "=";
    if (wraps && dice_.chance(50)) sign = dice_.pick(std::array{"+=", "-=", "*="});
    if (!target.type.is_real() && dice_.chance(30)) sign = dice_.pick(std::array{"^=", "|="});
    line("{} {} {};", place, sign, expressions_.of(target.type, 3));
  }

  void declaration() {
    Term made{new_name(), any_type()};
    const std::string value = expressions_.of(made.type, 2);
    if (dice_.chance(70)) {
      line("{} {} = {};", made.type.name, made.text, value);
    } else {
      const std::uint32_t length = 2 + dice_.below(4);
      line("{} {}[{}] = {{{}, {}}};", made.type.name, made.text, length, value,
           expressions_.of(made.type, 1));
      made.text += fmt::format("[{{u32}} % {}]", length);
    }
    expressions_.variables.push_back(made);
  }

  void struct_statement() {
    const std::string name = new_name();
    if (struct_variables_.empty() || dice_.chance(30)) {
      const std::uint32_t type = dice_.below(struct_count);
      line("S{} {} = {};", type, name, struct_value(type));
      return bring_in(name, type);
    }
    const StructVariable source = dice_.pick(struct_variables_);
    std::string value = source.text;
    if (!expressions_.calls.empty() && dice_.chance(70))
      value = fmt::format("f{}({}, {})", source.type, value,
                          expressions_.filled(struct_arguments_[source.type], 1));
    if (dice_.chance(40)) return line("{} = {};", source.text, value);
    line("S{} {} = {};", source.type, name, value);
    bring_in(name, source.type);
  }

  void branch(int depth) {
    line("if ({}) {{", expressions_.condition(2));
    block(depth);
    if (dice_.chance(50)) {
      line("}} else {{");
      block(depth);
    }
    line("}}");
  }

  void loop(int depth) {
    const std::string counter = new_name();
    const std::string bound = expressions_.filled("{u8} % 4", 1);
    const bool tests_first = dice_.chance(70);
    if (tests_first) {
      line("for (int {0} = 0; {0} < {1}; ++{0}) {{", counter, bound);
    } else {
      line("int {} = {};", counter, bound);
      line("do {{");
    }
    const Term copy{new_name(), type_named("i32")};
    line("i32 {} = {};", copy.text, counter);
    expressions_.variables.push_back(copy);
    if (dice_.chance(50)) {
      const char* jump = dice_.pick(std::array{"break", "continue"});
      line("if ({}) {};", expressions_.condition(1), jump);
    }
    block(depth);
    expressions_.variables.pop_back();
    line("}}{}", tests_first ? "" : fmt::format(" while ({}-- > 0);", counter));
  }

  void choice(int depth) {
    line("switch ({}) {{", expressions_.filled(dice_.pick(std::array{"{i8} % 5", "{i64} & 7"}), 1));
    for (int label = -1; label < 5; label += 1 + static_cast<int>(dice_.below(3))) {
      line("{}: {{", label == 2 ? "default" : fmt::format("case {}", label));
      block(depth - 1);
      if (dice_.chance(70)) line("break;");
      line("}}");
    }
    line("}}");
  }

  Dice dice_;
  Expressions expressions_{dice_};
  std::vector<Struct> structs_;
  std::vector<std::string> struct_arguments_;  // Of each struct's helper, after the struct.
  std::vector<Term> calls_;
  std::vector<StructVariable> struct_variables_;
  std::uint32_t names_ = 0;
  std::size_t indent_ = 0;
  std::string text_;
};

}  // namespace

std::string random_source(std::uint32_t seed) {
  return system::read_file("tests/kernels/compiler/random_kernels/fixtures/prelude.cuh") +
         Generator(seed).run();
}

}  // namespace warpwalk::tests
