#include "kernels/compiler/opencl_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "kernels/base/language.hpp"
#include "kernels/compiler/text.hpp"

namespace warpwalk::compiler {
namespace {

// `list` has a space at each end.
bool is_listed(std::string_view word, std::string_view list) {
  return contains(list, fmt::format(" {} ", word));
}

// OpenCL's keywords have two spellings.
bool is_keyword(std::string_view text, std::string_view word) {
  return text == word || (text.starts_with("__") && text.substr(2) == word);
}

// Plain names in C.
constexpr std::string_view cpp_keywords =
    " and catch class concept delete explicit export friend mutable namespace new not operator or protected "
    "public requires template this throw try typename using virtual xor ";

constexpr std::string_view work_item_queries =
    " get_local_id get_group_id get_local_size get_num_groups get_global_id get_global_size "
    "get_global_offset ";

// Whether the right operand of a shift, with which `code` starts, is a number that needs no wrapping.
bool is_small_count(TokenSpan code) {
  if (code.size() < 2 || !is_listed(code[1].text, " ) ] } ; , : ? | & ^ < > = ! ")) return false;
  std::string_view digits = code[0].text;
  return digits.size() <= 2 && take_number(digits) < 32 && digits.empty();
}

// Between the brackets at `open` and `close`, the stretches that commas part.
std::vector<TokenSpan> items_between(TokenSpan code, std::size_t open, std::size_t close) {
  std::vector<TokenSpan> items;
  std::size_t start = open + 1;
  for (std::size_t at = start; at < close; ++at) {
    if (code[at] == "(") {
      at = closing_bracket(code, at);
    } else if (code[at] == ",") {
      items.push_back(code.subspan(start, at - start));
      start = at + 1;
    }
  }
  items.push_back(code.subspan(start, close - start));
  return items;
}

// The token that shows what the address space at `at` applies to: * for a pointer's target, [ for an array.
// Empty if a macro ends first.
std::string_view declarator_after(TokenSpan code, std::size_t at) {
  for (++at; at < code.size(); ++at) {
    if (is_listed(code[at].text, " * [ ; , = ) ")) return code[at].text;
    if (code[at] == "(" && at + 1 < code.size() && code[at + 1] != "*") at = closing_bracket(code, at);
  }
  return "";
}

// Whether `word` stands in the same run of names as the token at `at`.
bool is_beside(TokenSpan code, std::size_t at, std::string_view word) {
  while (at > 0 && code[at - 1].is_name()) --at;
  for (; at < code.size() && code[at].is_name(); ++at) {
    if (code[at] == word) return true;
  }
  return false;
}

bool moves_pointer(TokenSpan body, std::string_view name) {
  for (std::size_t at = 2; at + 2 < body.size(); ++at) {
    if (body[at] != name || body[at - 1] == ".") continue;
    const std::string before = fmt::format("{}{}", body[at - 2].text, body[at - 1].text);
    const std::string after = fmt::format("{}{}", body[at + 1].text, body[at + 2].text);
    const bool is_assigned = is_listed(after, " += -= ") || (body[at + 1] == "=" && after != "==");
    if (is_listed(after, " ++ -- ") || (is_listed(before, " ++ -- ") && body[at + 1] != "[") ||
        (is_assigned && body[at - 1] != "*"))
      return true;
  }
  return false;
}

// Less the name and parameters of the macro.
TokenSpan macro_body(TokenSpan directive) {
  const bool has_parameters =
      directive.size() > 3 && directive[3] == "(" && directive[3].text.begin() == directive[2].text.end();
  return directive.subspan(
      std::min(has_parameters ? closing_bracket(directive, 3) + 1 : 3, directive.size()));
}

class OpenClRewriter {
 public:
  OpenClRewriter(const std::string& text, const KernelMark& is_mark, const std::vector<LocalSize>& sizes)
      : text_(text), tokens_(tokenise(text)), is_mark_(is_mark), sizes_(sizes) {}

  std::string run() {
    rewrite(tokens_.code);
    for (const TokenSpan directive : tokens_.directives) {
      if (directive[1] == "define") rewrite(macro_body(directive));
      if (directive[1] != "pragma" || directive.size() < 3 || directive[2] != "OPENCL") continue;
      for (const Token& token : directive) replace(token, "");
    }
    std::string result;
    const char* copied = text_.data();
    for (const auto& [start, edit] : edits_) {
      result.append(copied, start).append(edit.text);
      copied = start + edit.length;
    }
    return result.append(copied, text_.data() + text_.size());
  }

 private:
  struct Edit {
    std::size_t length = 0;
    std::string text;
  };

  void replace(const Token& token, std::string text) {
    edits_[token.text.data()] = {token.text.size(), std::move(text)};
  }

  void rewrite(TokenSpan code) {
    int open_brackets = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
      const Token& token = code[at];
      if (token == "(") {
        ++open_brackets;
        rewrite_vector_literal(code, at);
      }
      if (token == ")") --open_brackets;
      if (token == "<" || token == ">") rewrite_shift(code.subspan(at));
      if (token == "?") promote_choice(code.subspan(at + 1), token, open_brackets > 0);
      if (!token.is_name()) continue;
      if (is_mark_(token)) rewrite_kernel(code.subspan(at));
      rewrite_address_space(code, at, open_brackets > 0 && token.depth == 0);
      if (is_listed(token.text, cpp_keywords)) replace(token, fmt::format("{}_", token.text));
      if (token == "register") replace(token, " ");
      rewrite_query(code.subspan(at));
      if (at > 0 && code[at - 1] == "." && is_listed(token.text, " s0 s1 s2 s3 ") && !is_own_member(token))
        replace(token, std::string(std::string_view("xyzw").substr(token.text[1] - '0', 1)));
    }
  }

  void rewrite_address_space(TokenSpan code, std::size_t at, bool is_parameter) {
    const Token& token = code[at];
    if (is_keyword(token.text, "global") || is_keyword(token.text, "private")) {
      replace(token, " ");
    } else if (is_keyword(token.text, "local")) {
      const std::string_view declarator = declarator_after(code, at);
      if (declarator == "*" || is_parameter) return replace(token, " ");
      const bool is_hidden = declarator.empty() || is_beside(code, at, "typedef");
      replace(token, is_hidden ? fmt::format("decltype({})", hidden_local) : "__shared__");
    } else if (is_keyword(token.text, "constant")) {
      const bool is_table = declarator_after(code, at) == "[" && !is_parameter && token.depth == 0;
      if (is_table) return replace(token, "__constant__");
      replace(token, is_beside(code, at, "const") ? " " : "const");
    }
  }

  // `code` starts with < or >. shims/opencl_types.cuh has the operators that wrap the count.
  void rewrite_shift(TokenSpan code) {
    const auto touches = [&](std::size_t at) { return code[at].text.begin() == code[at - 1].text.end(); };
    if (code.size() < 3 || code[1] != code[0].text || !touches(1)) return;
    const bool assigns = code[2] == "=" && touches(2);
    if (is_small_count(code.subspan(assigns ? 3 : 2))) return;
    if (assigns) return replace(code[2], "= __opencl::ShiftBy() = ");
    replace(code[1], fmt::format("{0} __opencl_wrap {0}{0}", code[0].text));
  }

  // In C, `c ? a : b` of two chars is an int, which a function such as clz can tell. A + before `a` makes it
  // so. It must not go before a null pointer, an assignment or what may be void. `code` follows the `?`.
  void promote_choice(TokenSpan code, const Token& mark, bool is_in_brackets) {
    const TokenSpan choice(code.begin(), std::ranges::find(code, ":", &Token::text));
    const auto bars_it = [](const Token& token) { return is_listed(token.text, " = void NULL "); };
    if (is_in_brackets && !choice.empty() && choice[0].kind != Token::Kind::number &&
        std::ranges::none_of(choice, bars_it) && text_of(choice) != "(0)")
      replace(mark, "? + ");
  }

  // `code` starts with a name. get_global_id and its kin are macros, which repeat their argument.
  void rewrite_query(TokenSpan code) {
    if (is_listed(code[0].text, work_item_queries) && code.size() > 3 && code[1] == "(" && code[3] != ")")
      replace(code[0], fmt::format("({})", code[0].text));
  }

  // (float4)(a, b, c, d) would be a cast of d alone. The type may have any name.
  void rewrite_vector_literal(TokenSpan code, std::size_t at) {
    if (at + 3 >= code.size() || !code[at + 1].is_name() || code[at + 2] != ")" || code[at + 3] != "(")
      return;
    if (at > 0 && code[at - 1].is_name() && code[at - 1] != "return") return;
    if (!is_vector_type(code[at + 1].text) &&
        items_between(code, at + 3, closing_bracket(code, at + 3)).size() < 2)
      return;
    replace(code[at], " ");
    replace(code[at + 2], " ");
  }

  // Whether a struct of the file's declares it.
  [[nodiscard]] bool is_own_member(const Token& name) const {
    const TokenSpan code = tokens_.code;
    for (std::size_t at = 2; at < code.size(); ++at) {
      if (code[at] != "{" || (code[at - 1] != "struct" && code[at - 2] != "struct")) continue;
      if (std::ranges::count(code.subspan(at, closing_bracket(code, at) - at), name.text, &Token::text) != 0)
        return true;
    }
    return false;
  }

  // `code` starts with the kernel's mark.
  void rewrite_kernel(TokenSpan code) {
    if (is_keyword(code[0].text, "kernel")) replace(code[0], "__global__");
    std::size_t open = 0;
    std::size_t at = 1;
    for (; at < code.size() && code[at] != "{" && code[at] != ";"; ++at) {
      if (code[at] != "(") continue;
      if (code[at - 1] != "__attribute__") open = at;
      at = closing_bracket(code, at);
    }
    if (open == 0 || at >= code.size() || code[at] != "{") return;

    const TokenSpan body = code.subspan(at, closing_bracket(code, at) - at);
    std::string opening = "{";
    for (const TokenSpan parameter : items_between(code, open, closing_bracket(code, open))) {
      const auto is_local = [](const Token& token) { return is_keyword(token.text, "local"); };
      const TokenSpan head(parameter.begin(), std::ranges::find(parameter, "[", &Token::text));
      if (std::ranges::none_of(head, is_local)) continue;
      const Token& name = *std::ranges::find_if(head | std::views::reverse, &Token::is_name);
      replace(name, fmt::format("{}{}", local_argument_prefix, name.text));
      opening += local_array(code[open - 1].text, name.text, moves_pointer(body, name.text));
    }
    replace(code[at], opening);
  }

  // The parameter stays, unused, so that the kernel's signature has its name and type.
  [[nodiscard]] std::string local_array(std::string_view kernel, std::string_view name, bool moves) const {
    // A macro may hide the kernel's name.
    const bool is_named = std::ranges::count(sizes_, kernel, &LocalSize::kernel) != 0;
    std::int64_t length = 1;
    std::int64_t bytes = 0;
    for (const LocalSize& size : sizes_) {
      if (is_named && size.kernel != kernel) continue;
      if (size.argument == name) length = std::max(length, size.amount);
      if (size.argument.empty()) bytes = std::max(bytes, size.amount);
    }
    const std::string parameter = fmt::format("{}{}", local_argument_prefix, name);
    const std::string array = fmt::format(
        " __shared__ __opencl::Target<decltype({0})> {1}[__opencl::length<decltype({0}), {2}, {3}>];",
        parameter, name, length, bytes);
    return moves ? fmt::format(" {{{0} {1} = {2}; }} auto {2} = {1};", array, parameter, name) : array;
  }

  const std::string& text_;
  Tokens tokens_;
  const KernelMark& is_mark_;
  const std::vector<LocalSize>& sizes_;
  std::map<const char*, Edit> edits_;
};

}  // namespace

bool is_vector_type(std::string_view name) {
  const std::size_t digits = std::min(name.find_first_of("12348"), name.size());
  return is_listed(name.substr(digits), " 2 3 4 8 16 ") &&
         is_listed(name.substr(0, digits), " char uchar short ushort int uint long ulong half float double ");
}

std::string opencl_as_cuda(const std::string& text, const KernelMark& is_mark,
                           const std::vector<LocalSize>& sizes) {
  return OpenClRewriter(text, is_mark, sizes).run();
}

}  // namespace warpwalk::compiler
