#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "kernels/system/files.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace warpwalk::fuzz {
namespace {

constexpr std::string_view word_ends = " \t\n,;()[]{}.";

constexpr auto odd_pieces = std::to_array<std::string_view>(
    {"(",  ")", "[", "]",  "{",  "}",   "<",     ">",    ",",    ";",      ":",      ".",      "-",
     "\"", "'", "`", "\\", "\n", "\t",  " ",     "/*",   "//",   "**",     "^",      "%",      "/0",
     "<<", "@", "#", "0x", "e9", "nan", "1e999", "\xff", "\xe2", "\u201c", "\u00a0", "\uff11", "\ufeff"});

// The stretch around `at` that holds none of `ends`.
std::string_view stretch_at(std::string_view text, std::size_t at, std::string_view ends) {
  const std::size_t start = at == 0 ? 0 : text.find_last_of(ends, at - 1) + 1;
  return text.substr(start, text.find_first_of(ends, at) - start);
}

void change_number(std::string& text, std::size_t at, Dice& dice) {
  at = text.find_first_of("0123456789", at);
  if (at == std::string::npos) return;
  std::uint64_t old = 0;
  const char* end = std::from_chars(&text[at], text.data() + text.size(), old).ptr;
  text.replace(at, end - &text[at], std::to_string(dice.number_for(old)));
}

}  // namespace

std::uint64_t Dice::number_for(std::uint64_t old) {
  switch (below(6)) {
    case 0: return old + 1;
    case 1: return old - 1;
    case 2: return below(4);
    case 3: return below(256);
    case 4: return old ^ (std::uint64_t{1} << below(64));
    default: return (std::uint64_t{2} << pick(std::array{6, 7, 15, 23, 30, 31, 62, 63})) - below(2);
  }
}

void spoil(std::string& text, std::size_t start, Dice& dice) {
  if (start >= text.size()) return;
  const auto somewhere = [&] { return start + dice.below(text.size() - start); };
  const std::size_t at = somewhere();
  const std::string_view ends = dice.one_in(3) ? "\n" : word_ends;
  const std::string_view here = stretch_at(text, at, ends);
  const std::size_t here_at = here.data() - text.data();
  switch (dice.below(12)) {
    case 0: text[at] = static_cast<char>(dice.below(256)); break;
    case 1: text.erase(at, 1 + dice.below(dice.one_in(8) ? text.size() : 4)); break;
    case 2: text.erase(here_at, here.size() + dice.below(2)); break;
    case 3: text.insert(at, dice.pick(odd_pieces)); break;
    case 4: {
      const std::string piece(dice.one_in(2) ? here.substr(0, 8) : dice.pick(odd_pieces));
      std::string many;
      for (std::uint64_t k = dice.one_in(8) ? 5000 : 3; k > 0; --k) many += piece;
      text.insert(at, many);
      break;
    }
    case 5:
    case 6:
    case 7: text.replace(here_at, here.size(), std::string(stretch_at(text, somewhere(), ends))); break;
    default: change_number(text, at, dice);
  }
}

std::string spoilt(const std::vector<std::string>& samples, Dice& dice) {
  std::string text = dice.pick(samples);
  if (dice.one_in(6)) {
    const std::string& other = dice.pick(samples);
    const std::size_t at = dice.below(text.size());
    text.insert(at, other, dice.below(other.size()), 200);
  }
  for (std::uint64_t k = 1 + dice.below(3); k > 0; --k) spoil(text, 0, dice);
  return text;
}

std::vector<std::string> files_in(const std::filesystem::path& folder, std::string_view ending,
                                  std::size_t most_bytes) {
  std::vector<std::filesystem::path> paths(std::filesystem::directory_iterator(folder), {});
  std::ranges::sort(paths);
  std::vector<std::string> files;
  for (const std::filesystem::path& path : paths) {
    if (path.extension() == ending && std::filesystem::file_size(path) <= most_bytes)
      files.push_back(system::read_file(path));
  }
  return files;
}

}  // namespace warpwalk::fuzz
