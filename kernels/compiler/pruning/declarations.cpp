#include "kernels/compiler/pruning/declarations.hpp"

#include <algorithm>
#include <initializer_list>

namespace warpwalk::pruning {
namespace {

using Kind = Declaration::Kind;
using WordList = std::initializer_list<std::string_view>;

bool is_one_of(const Token& token, WordList words) { return std::ranges::count(words, token.text) != 0; }

bool has_any(const Words& words, WordList wanted) {
  return std::ranges::any_of(wanted, [&](std::string_view word) { return words.contains(word); });
}

bool is_class_key(const Token& token) { return is_one_of(token, {"struct", "class", "union", "enum"}); }

// Its brackets hold no parameters: __launch_bounds__(256).
bool is_attribute(const Token& token) {
  return (token.text.starts_with("__") && token.text.ends_with("__")) ||
         is_one_of(token, {"alignas", "decltype", "noexcept", "requires", "explicit", "sizeof"});
}

// No function holds a kernel, so one ends whatever a missing brace left open.
bool starts_kernel(TokenSpan code, std::size_t at) {
  return code[at] == "__global__" && code[at - 1] != "friend" &&
         (at + 1 == code.size() || code[at + 1] != "friend");
}

// The last token of the bracket that opens at `open`.
std::size_t end_of_bracket(TokenSpan code, std::size_t open) {
  std::size_t close = compiler::closing_bracket(code, open);
  if (close == code.size() && code[open] != "{") return open;  // A slip must not swallow the code below.
  close = std::min(close, code.size() - 1);
  for (std::size_t at = open + 1; at <= close; ++at) {
    if (!starts_kernel(code, at)) continue;
    while (at - 1 > open && !is_one_of(code[at - 1], {";", "{", "}"})) --at;
    return at - 1;
  }
  return close;
}

// Reads the declaration that some code starts with.
class Reader {
 public:
  Reader(TokenSpan code, const Macros& macros) : code_(code), macros_(macros) {}

  Declaration read(bool is_member) {
    const bool is_macro = macros_.stands_alone(code_[0].text);
    result_.tokens = code_.first(is_macro ? read_macro() : read_plain());
    result_.kind = kind(is_macro, is_member);
    if (has_any(head_, {"operator", "static_assert"}) || (code_[0] == "using" && head_.contains("namespace")))
      result_.names.clear();
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_at(std::size_t at, WordList words) const {
    return at < code_.size() && is_one_of(code_[at], words);
  }

  // It may paste names together, so what it declares is not known.
  std::size_t read_macro() {
    const std::size_t length = is_at(1, {"("}) ? end_of_bracket(code_, 1) + 1 : 1;
    macros_.add_expansion(code_[0].text, head_);
    return length;
  }

  std::size_t read_plain() {
    for (std::size_t at = 0; at < code_.size(); ++at) {
      const Token& token = code_[at];
      if (token == ";") return at + 1;
      if (at > 0 && (token == "}" || starts_afresh(at))) return at;
      if (token == "{") {
        const bool continues = read_braces(at);
        at = end_of_bracket(code_, at);
        // A constructor may set its members with braces.
        if (!continues && !is_at(at + 1, {",", "{", ";"})) return at + 1;
      } else if (token == "(" || token == "[") {
        if (token == "(" && at > 0 && !in_value_) read_parentheses(at);
        at = end_of_bracket(code_, at);
      } else if (token == "<" && at > 0 && !in_value_ && code_[at - 1].is_name()) {
        if (const std::size_t close = compiler::closing_bracket(code_, at); close < code_.size()) at = close;
      } else if (token == "operator") {
        head_.insert(token.text);
        result_.is_function = true;
        while (at + 1 < code_.size() && !is_at(at + 1, {"(", ";"})) ++at;
      } else if (token == "=" || token == ",") {
        in_value_ = token == "=";
      } else if (token.is_name() && !in_value_) {
        read_name(at);
      }
    }
    return code_.size();
  }

  // Whether a declaration starts a line here, below something that lacks a semicolon: "...", or prose.
  [[nodiscard]] bool starts_afresh(std::size_t at) const {
    const Token& before = code_[at - 1];
    const bool is_same_line = before.line == code_[at].line;
    if (is_one_of(before, {"...", "…"})) return at == 1 || !is_same_line;
    if (is_same_line) return false;
    if (!is_at(at, {"__global__", "__device__", "__host__", "__constant__", "template", "typedef", "struct",
                    "using", "namespace", "static", "extern", "inline", "constexpr", "const"})) {
      return false;
    }
    if (before == ")") return !ends_in_attribute_ && !(result_.is_function && code_[at] == "const");
    const bool leads_on =
        is_attribute(before) || macros_.contains(before.text) || before.kind == Token::Kind::literal ||
        result_.is_template || (before == "]" && code_[0] == "[") ||
        is_one_of(before, {"static", "inline", "extern", "constexpr", "const", "typedef", "friend", "void",
                           "int", "float", "double", "bool", "unsigned", "*", "&", "=", ","});
    return !leads_on;
  }

  void read_name(std::size_t at) {
    const Token& token = code_[at];
    macros_.add_expansion(token.text, head_);
    if (token == "template") result_.is_template = true;
    if (is_class_key(token)) has_class_key_ = true;
    if (is_class_key(token) && is_at(at + 2, {";"})) result_.is_class = true;
    if (result_.is_function || is_attribute(token) || token == "template") return;
    // A name before < or :: is declared only in a specialisation, or as the class of a member.
    const std::size_t next = is_at(at + 1, {"<"}) ? compiler::closing_bracket(code_, at + 1) + 1 : at + 1;
    const bool is_declared = is_at(next, {"=", ";", ",", "[", "(", "{", ":", "final"}) ||
                             (is_at(next, {"::"}) && is_at(next + 2, {"(", "="}));
    if (is_declared || (at > 0 && is_class_key(code_[at - 1]))) result_.names.insert(token.text);
  }

  void read_parentheses(std::size_t open) {
    const Token& before = code_[open - 1];
    ends_in_attribute_ = is_attribute(before) || macros_.contains(before.text);
    if (is_attribute(before) || result_.is_function || is_pointer_) return;
    if (is_at(open + 1, {"*", "&"}) && open + 2 < code_.size()) {
      is_pointer_ = true;  // float (*rows)[4]
      result_.names.insert(code_[open + 2].text);
    } else if (!ends_in_attribute_ ||
               (!has_class_key_ && is_at(end_of_bracket(code_, open) + 1, {"{", "("}))) {
      result_.is_function = true;  // A macro may stand for its name.
    }
  }

  // Whether the declaration goes on after them.
  bool read_braces(std::size_t open) {
    if (in_value_) return true;
    if (result_.is_function || !has_class_key_) {
      has_body_ = result_.is_function;
      return false;
    }
    const TokenSpan body = code_.subspan(open + 1, end_of_bracket(code_, open) - open);
    if (head_.contains("enum")) {
      for (const Token& token : body) {
        if (token.is_name()) result_.names.insert(token.text);
      }
    } else {
      read_members(body);
    }
    result_.is_class = true;
    return true;
  }

  void read_members(TokenSpan body) {
    while (body.size() > 1) {
      if (is_one_of(body[0], {"public", "protected", "private", ":", ";", "}"})) {
        body = body.subspan(1);
        continue;
      }
      Declaration member = Reader(body, macros_).read(true);
      body = body.subspan(member.tokens.size());
      std::ranges::move(member.host_members, std::back_inserter(result_.host_members));
      if (member.kind == Kind::host) result_.host_members.push_back(std::move(member));
    }
  }

  [[nodiscard]] Kind kind(bool is_macro, bool is_member) const {
    if (head_.contains("__global__")) return Kind::kernel;
    if (has_any(head_, {"__device__", "__constant__", "__shared__", "__managed__"})) return Kind::device;
    if (has_any(head_,
                {"typedef", "using", "namespace", "concept", "constexpr", "consteval", "static_assert"}))
      return Kind::common;
    if (is_macro)
      return is_member || has_any(head_, {"struct", "class", "enum", "const"}) ? Kind::common : Kind::host;
    // in_value_ is for "= default".
    if (is_member) return result_.is_function && !in_value_ ? Kind::host : Kind::common;
    // With no body, const int n(4) looks like a function.
    return result_.is_class || (head_.contains("const") && !has_body_) ? Kind::common : Kind::host;
  }

  TokenSpan code_;
  const Macros& macros_;
  Declaration result_;
  Words head_;  // The names outside its brackets and values, with macros expanded.
  bool has_class_key_ = false;
  bool in_value_ = false;
  bool ends_in_attribute_ = false;
  bool is_pointer_ = false;
  bool has_body_ = false;
};

// Of `namespace a::b {` or `extern "C" {`; 0 if the code starts with neither.
std::size_t scope_head_length(TokenSpan code) {
  std::size_t at = code[0] == "inline" && code.size() > 1 ? 1 : 0;
  if (code[at] == "namespace") {
    while (at < code.size() && (code[at].is_name() || code[at] == "::")) ++at;
  } else if (code[0] == "extern" && code.size() > 1 && code[1].kind == Token::Kind::literal) {
    at = 2;
  } else {
    return 0;
  }
  return at < code.size() && code[at] == "{" ? at + 1 : 0;
}

// A brace too many ends a function early. What follows is still that function's, and must not pass for host
// code. Returns whether `brace` was such.
bool extend_to_stray_brace(std::vector<Declaration>& declarations, const Token& brace) {
  const auto is_function = [](const Declaration& other) {
    return other.is_function && other.tokens.back() == "}" &&
           !is_one_of(other.tokens[0], {"if", "for", "while", "switch", "else"});
  };
  const auto last = std::ranges::find_if(declarations.rbegin(), declarations.rend(), is_function);
  if (last == declarations.rend() || last->kind == Kind::host) return false;
  const TokenSpan extended(last->tokens.data(), &brace + 1);
  if (std::ranges::count(extended, std::string_view("<<<"), &Token::text) != 0) return false;
  last->tokens = extended;
  declarations.erase(last.base(), declarations.end());
  return true;
}

}  // namespace

std::string_view title_of(const Declaration& declaration) {
  // A class or a macro may come before the name itself.
  const auto last =
      std::ranges::max_element(declaration.names, {}, [](std::string_view name) { return name.data(); });
  return last == declaration.names.end() ? "this code" : *last;
}

std::vector<Declaration> declarations_in(TokenSpan code, const Macros& macros) {
  std::vector<Declaration> declarations;
  for (int open_scopes = 0; !code.empty();) {
    std::size_t length = scope_head_length(code);
    if (length != 0) {
      ++open_scopes;
    } else if (code[0] != "}") {
      length = declarations.emplace_back(Reader(code, macros).read(false)).tokens.size();
    } else if (open_scopes > 0) {
      --open_scopes;
    } else if (!extend_to_stray_brace(declarations, code[0])) {
      declarations.push_back({code.first(1)});
    }
    code = code.subspan(std::max<std::size_t>(length, 1));
  }
  return declarations;
}

}  // namespace warpwalk::pruning
