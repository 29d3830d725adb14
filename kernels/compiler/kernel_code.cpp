#include "kernels/compiler/kernel_code.hpp"

#include <array>
#include <map>
#include <set>

#include "kernels/base/add_once.hpp"
#include "kernels/base/words.hpp"
#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/text.hpp"

namespace warpwalk::compiler {
namespace {

constexpr std::size_t path_hash_digits = 8;

bool has_path_hash_at(std::string_view symbol, std::size_t at) {
  return at + path_hash_digits <= symbol.size() &&
         symbol.substr(at, path_hash_digits).find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

// Follows the .loc directives: ".loc 2 449 9, function_name $L__info_string0, inlined_at 1 12 5".
class PtxOrigins {
 public:
  explicit PtxOrigins(const Compiled& compiled) : compiled_(&compiled) {}

  // False if the line is no such directive.
  bool read(std::string_view line) {
    if (!line.starts_with(".loc\t") && !line.starts_with(".loc ")) return false;
    const Position own = position_in(line.substr(4));
    place_ = users_place(*compiled_, own[0], own[1]);
    constexpr std::string_view mark = "inlined_at";
    if (const std::size_t at = line.find(mark); place_.line == 0 && at != std::string_view::npos) {
      // A call's own position has a directive of its own, before those of the function called.
      const Position call = position_in(line.substr(at + mark.size()));
      place_ = users_place(*compiled_, call[0], call[1]);
      if (place_.line == 0) place_ = known_[call];
    }
    known_[own] = place_;
    return true;
  }

  [[nodiscard]] Place place() const { return place_; }

 private:
  using Position = std::array<std::uint32_t, 3>;  // File, line and column.

  static Position position_in(std::string_view text) {
    Position position{};
    for (std::uint32_t& number : position) {
      text = words::trim(text);
      number = static_cast<std::uint32_t>(take_number(text));
    }
    return position;
  }

  const Compiled* compiled_;
  std::map<Position, Place> known_;
  Place place_;
};

bool is_in_ptx_name(char c) { return words::is_name_character(c) || c == '$'; }

// Removes what comes up to the end of the first name. Empty if there is none.
std::string_view take_ptx_name(std::string_view& text) {
  while (!text.empty() && !is_in_ptx_name(text.front())) text.remove_prefix(1);
  std::size_t length = 0;
  while (length < text.size() && is_in_ptx_name(text[length])) ++length;
  const std::string_view name = text.substr(0, length);
  text.remove_prefix(length);
  return name;
}

// Splits the body of each function into instructions and labels. Inline PTX may lay them out in any way.
class PtxListings {
 public:
  explicit PtxListings(const Compiled& compiled) : origins_(compiled) {
    for (std::string_view rest = compiled.ptx; !rest.empty();) {
      std::string_view line = take_line(rest);
      line = words::trim(line.substr(0, line.find("//")));
      if (body_ == nullptr) line = open_function(line);
      if (origins_.read(line)) continue;
      for (std::size_t at = 0; at < line.size() && body_ != nullptr; ++at) read(line, at);
      add_space();
    }
  }

  std::map<std::string, std::vector<CodeLine>, std::less<>> functions;

 private:
  // Gives what follows the function's name, or nothing if none starts here.
  std::string_view open_function(std::string_view line) {
    const std::size_t start = std::min(line.find(".entry "), line.find(".func "));
    if (start == std::string_view::npos || contains(line, "\"")) return {};
    line = words::trim(line.substr(line.find(' ', start)));
    if (line.starts_with('(')) line.remove_prefix(std::min(line.find(')'), line.size()));  // Its result.
    body_ = &functions[std::string(take_ptx_name(line))];
    return line;
  }

  void read(std::string_view line, std::size_t at) {
    const char c = line[at];
    if (statement_.empty() && (c == '{' || c == '}')) {
      depth_ += c == '{' ? 1 : -1;
      if (depth_ == 0) body_ = nullptr;
    } else if (depth_ == 0) {
      if (c == ';') body_ = nullptr;  // It was only declared.
    } else if (c == ';') {
      end_statement();
    } else if (c == ' ' || c == '\t') {
      add_space();
    } else {
      statement_ += c;
      if (c == ':' && !contains(statement_, ".") && !contains(statement_, " ")) end_statement();
    }
  }

  void add_space() {
    if (!statement_.empty() && !statement_.ends_with(' ')) statement_ += ' ';
  }

  void end_statement() {
    const std::string_view text = words::trim(statement_);
    if (!text.empty() && !text.starts_with('.') && !contains(text, ".callprototype"))
      body_->push_back({std::string(text), text.ends_with(':') ? Place{} : origins_.place()});
    statement_.clear();
  }

  PtxOrigins origins_;
  std::vector<CodeLine>* body_ = nullptr;
  int depth_ = 0;
  std::string statement_;
};

bool is_debug_ptx(std::string_view ptx) {
  ptx.remove_prefix(std::min(ptx.find(".target "), ptx.size()));
  return contains(take_line(ptx), "debug");
}

}  // namespace

// From "33_GLOBAL__N__0df124ec_4_a_cu_9f3c01aa_812", it keeps "_GLOBAL__N__".
std::string symbol_in_any_build(std::string symbol) {
  for (const std::string_view mark : {"_GLOBAL__N__", "_INTERNAL_"}) {
    for (std::size_t at = symbol.find(mark, 2); at != std::string::npos; at = symbol.find(mark, at + 1)) {
      const std::size_t start = at + mark.size();
      if (!has_path_hash_at(symbol, start)) continue;
      std::size_t end = symbol.find('_', start + path_hash_digits + 1);
      while (end != std::string::npos && !has_path_hash_at(symbol, end + 1)) end = symbol.find('_', end + 1);
      if (end == std::string::npos) continue;
      end += 1 + path_hash_digits;
      if (symbol[end] == '_' && words::is_digit(symbol[end + 1])) ++end;
      symbol.erase(start, symbol.find_first_not_of("0123456789", end) - start);
      symbol.replace(at - 2, 2, "00");  // The name's length.
    }
  }
  return symbol;
}

Place users_place(const Compiled& compiled, std::uint32_t file_number, std::uint32_t line) {
  const auto found = std::ranges::find(compiled.file_numbers, file_number);
  if (file_number == 0 || line == 0 || found == compiled.file_numbers.end()) return {};
  return {static_cast<std::uint32_t>(found - compiled.file_numbers.begin()), line};
}

Place origin_of_ptx_line(const Compiled& compiled, int ptx_line) {
  PtxOrigins origins(compiled);
  std::string_view ptx = compiled.ptx;
  for (int number = 1; number < ptx_line; ++number) origins.read(words::trim(take_line(ptx)));
  return origins.place();
}

KernelCode kernel_code(const Compiled& optimised, const std::string& symbol, std::string name,
                       int architecture) {
  KernelCode code{
      .name = std::move(name), .architecture = architecture, .optimised = !is_debug_ptx(optimised.ptx)};
  PtxListings listings(optimised);
  std::vector<std::string> listed{symbol};
  for (std::size_t k = 0; k < listed.size(); ++k) {
    const std::vector<CodeLine>& body = listings.functions[listed[k]];
    if (k > 0) code.ptx.push_back({listed[k] + ':'});
    std::set<std::string_view> used;
    for (const CodeLine& line : body) {
      if (line.text.ends_with(':')) continue;
      for (std::string_view rest = line.text; !rest.empty();) used.insert(take_ptx_name(rest));
    }
    for (const CodeLine& line : body) {
      const std::string_view text = line.text;
      // Debug information has labels of its own.
      if (!text.ends_with(':') || used.contains(text.substr(0, text.size() - 1))) code.ptx.push_back(line);
    }
    for (const auto& [function, lines] : listings.functions) {
      if (!lines.empty() && used.contains(function)) add_once(listed, function);
    }
  }
  return code;
}

}  // namespace warpwalk::compiler
