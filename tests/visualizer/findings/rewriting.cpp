#include "tests/visualizer/findings/rewriting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "kernels/compiler/tokens.hpp"

namespace warpwalk::tests {
namespace {

// Sources whose directives come before the code that they bear on, wherever they stand.
struct SplitSource {
  explicit SplitSource(const std::string& source) {
    compiler::Tokens tokens = compiler::tokenise(source);
    code = std::move(tokens.code);
    for (const std::vector<compiler::Token>& directive : tokens.directives) {
      if (compiler::text_of(directive) == "#pragma unroll") {
        const int line = directive[0].line;
        code.insert(std::ranges::upper_bound(code, line, {}, &compiler::Token::line),
                    {R"(_Pragma("unroll"))", compiler::Token::Kind::name, line, 1});
        continue;
      }
      directives += fmt::format("{}\n", compiler::text_of(directive));
      for (const compiler::Token& token : directive) in_directives.emplace(token.text);
    }
  }

  [[nodiscard]] bool follows_space(std::size_t at) const {
    return at > 0 && code[at - 1].text.end() != code[at].text.begin();
  }

  std::string directives;
  std::set<std::string> in_directives;
  std::vector<compiler::Token> code;
};

// "x, n" for "const int* x, int n".
std::string names_of(compiler::TokenSpan parameters) {
  std::string names;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    if (at + 1 == parameters.size() || parameters[at + 1] == ",")
      names += fmt::format("{}{}", names.empty() ? "" : ", ", parameters[at].text);
  }
  return names;
}

}  // namespace

std::string commented_and_renamed(const std::string& source, const std::set<std::string>& variables) {
  const SplitSource split(source);
  const std::vector<compiler::Token>& code = split.code;
  std::set<std::string> kept = split.in_directives;
  for (std::size_t at = 1; at < code.size(); ++at) {
    if (code[at - 1] == "." || code[at - 1] == "->" || code[at - 1] == "::") kept.emplace(code[at].text);
  }
  std::string text = "// #include <hip/hip_runtime.h>\n" + split.directives;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (split.follows_space(at)) text += " /* return while unsigned 1u __shfl_sync clock() sizeof bytes */\n";
    const std::string word(code[at].text);
    text += variables.contains(word) && !kept.contains(word) ? "uint_clockwise_analytes_" + word : word;
  }
  return text + '\n';
}

std::string in_macros_on_one_line(const std::string& source) {
  const std::map<std::string_view, std::string_view> macros{{"return", "LEAVE"},
                                                            {"while", "AS_LONG_AS"},
                                                            {"unsigned", "NATURAL"},
                                                            {"__syncthreads", "WAIT"},
                                                            {"__shfl_sync", "FETCH"}};
  const SplitSource split(source);
  std::string text = split.directives + "#define BODY(...) __VA_ARGS__\n";
  for (const auto& [word, macro] : macros) text += fmt::format("#define {} {}\n", macro, word);
  std::size_t body_end = 0;
  for (std::size_t at = 0; at < split.code.size(); ++at) {
    const compiler::Token& token = split.code[at];
    if (split.follows_space(at)) text += ' ';
    if (at == body_end && at > 0) text += ')';
    text += macros.contains(token.text) ? macros.at(token.text) : token.text;
    if (token != "{" || token.depth > 0 || split.code[at - 1] != ")") continue;
    text += " BODY(";
    body_end = compiler::closing_bracket(split.code, at);
  }
  return text + '\n';
}

std::string in_helpers(const std::string& source, const std::string& mark) {
  const SplitSource split(source);
  const compiler::TokenSpan code = split.code;
  std::string text = split.directives;
  const std::set<std::string_view> wrapped{"__syncthreads", "__syncwarp", "__shfl_sync", "__shfl_down_sync",
                                           "__shfl_xor_sync"};
  for (const std::string_view name : wrapped) {
    text += fmt::format(
        "template <typename... T> __device__ {0} auto helper{1}(T... a) {{\n  return {1}(a...);\n}}\n", mark,
        name);
  }
  std::string kernel;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (split.follows_space(at)) text += code[at].line == code[at - 1].line ? ' ' : '\n';
    if (code[at] == "__global__" && (at == 0 || code[at - 1] != ">") && code[at + 3] == "(") {
      const std::size_t end = compiler::closing_bracket(code, at + 3);
      kernel =
          fmt::format("\n{} {{\n  body_of_{}({});\n}}\n", compiler::text_of(code.subspan(at, end + 1 - at)),
                      code[at + 2].text, names_of(code.subspan(at + 4, end - at - 4)));
      text += fmt::format("__device__ {} void body_of_{}", mark, code[at + 2].text);
      at += 2;
      continue;
    }
    text += fmt::format("{}{}", wrapped.contains(code[at].text) ? "helper" : "", code[at].text);
    if (code[at] == "}" && code[at].depth == 0) text += std::exchange(kernel, "");
  }
  return text + '\n';
}

}  // namespace warpwalk::tests
