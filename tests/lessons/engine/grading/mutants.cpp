#include "tests/lessons/engine/grading/mutants.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "kernels/base/words.hpp"
#include "kernels/compiler/tokens.hpp"

namespace warpwalk::tests {
namespace {

using Swaps = std::multimap<std::string_view, std::string_view>;

const Swaps operator_swaps{{"<", "<="},  {"<", ">"},   {">", ">="},  {">", "<"},  {">=", ">"},
                           {"==", "!="}, {"==", "<="}, {"!=", "=="}, {"+", "-"},  {"-", "+"},
                           {"*", "+"},   {"/", "*"},   {"/", "%"},   {"%", "/"},  {"+=", "="},
                           {"+=", "-="}, {"*=", "+="}, {"/=", "-="}, {"&&", "||"}};

const Swaps name_swaps{{"int", "float"},
                       {"int", "unsigned"},
                       {"unsigned", "short"},
                       {"float", "int"},
                       {"double", "float"},
                       {"double", "long"},
                       {"max", "min"},
                       {"min", "max"},
                       {"INT_MIN", "0"},
                       {"INT_MIN", "-999999999"},
                       {"0xffffffff", "0x7fffffff"},
                       {"blockDim", "gridDim"},
                       {"gridDim", "blockDim"},
                       {"blockIdx", "threadIdx"},
                       {"threadIdx", "blockIdx"},
                       {"atomicAdd", "atomicExch"},
                       {"atomicMax", "atomicExch"},
                       {"__shfl_down_sync", "__shfl_up_sync"},
                       {"__syncthreads", "__syncwarp"},
                       {"__shared__", ""}};

class Mutator {
 public:
  explicit Mutator(const std::string& source) : source_(source), code_(compiler::tokenise(source).code) {}

  std::vector<Mutant> all() {
    for (std::size_t k = 1; k + 1 < code_.size(); ++k) {
      swap(code_[k].text, name_swaps);
      swap_operator(k);
      if (code_[k].kind == compiler::Token::Kind::number) shift_constant(code_[k].text);
      if (code_[k - 1] == "." && (code_[k] == "x" || code_[k] == "y"))
        replace(code_[k].text, code_[k] == "x" ? "y" : "x");
      if (code_[k] == "if") replace(span(k + 1, compiler::closing_bracket(code_, k + 1)), "(true)");
      if (code_[k] == "{" && (code_[k].depth == 0 || code_[k - 1] == ")")) drop_statements(k + 1);
    }
    return mutants_;
  }

 private:
  [[nodiscard]] std::size_t offset(std::string_view part) const { return part.data() - source_.data(); }

  [[nodiscard]] std::string_view span(std::size_t first, std::size_t last) const {
    return compiler::text_of(compiler::TokenSpan(code_).subspan(first, last - first + 1));
  }

  void replace(std::string_view part, std::string_view text) {
    std::string changed = std::string(source_).replace(offset(part), part.size(), text);
    const std::size_t start = changed.rfind('\n', offset(part)) + 1;
    const std::string_view line =
        std::string_view(changed).substr(start, changed.find('\n', offset(part)) - start);
    mutants_.push_back({fmt::format("`{}` to `{}` in: {}", part, text, words::trim(line)), changed});
  }

  void swap(std::string_view part, const Swaps& swaps) {
    for (auto [entry, end] = swaps.equal_range(part); entry != end; ++entry) replace(part, entry->second);
  }

  void swap_operator(std::size_t k) {
    const std::size_t start = offset(code_[k].text);
    if (code_[k].kind != compiler::Token::Kind::punctuation || source_[start - 1] != ' ') return;
    const std::string_view whole = std::string_view(source_).substr(start, source_.find(' ', start) - start);
    swap(whole, operator_swaps);
    if (whole.starts_with("++")) replace(whole.substr(0, 2), "--");
    if (code_[k] == "-" && whole.size() > 1 && code_[k + 1].is_name()) replace(code_[k].text, "");
    if (whole != "<" && whole != ">=") return;
    const compiler::Token& bound = code_[k + whole.size()];
    if (!bound.is_name()) return;
    for (const char* sign : {"-", "+"}) replace(bound.text, fmt::format("{} {} 1", bound.text, sign));
  }

  void shift_constant(std::string_view digits) {
    if (digits.find_first_not_of("0123456789") != std::string_view::npos) return;
    const int value = std::stoi(std::string(digits));
    for (const int other : std::set{value - 1, value + 1, value / 2}) {
      if (other != value) replace(digits, fmt::format("({})", other));
    }
  }

  // Those of the block that starts at `first`. A block inside it is met by all().
  void drop_statements(std::size_t first) {
    const std::set<std::string_view> declaring{"int", "unsigned", "bool", "float", "double", "__shared__"};
    while (code_[first] != "}") {
      std::size_t last = first;
      if (code_[first] == "if" || code_[first] == "for") {
        first = compiler::closing_bracket(code_, first + 1) + 1;
        if (code_[first] == "{") first = compiler::closing_bracket(code_, first) + 1;
        continue;
      }
      for (; code_[last] != ";"; ++last) {
        if (code_[last] == "(") last = compiler::closing_bracket(code_, last);
      }
      if (!declaring.contains(code_[first].text)) replace(span(first, last), ";");
      first = last + 1;
    }
  }

  const std::string& source_;
  std::vector<compiler::Token> code_;
  std::vector<Mutant> mutants_;
};

}  // namespace

std::vector<Mutant> mutants_of(const std::string& source) { return Mutator(source).all(); }

}  // namespace warpwalk::tests
