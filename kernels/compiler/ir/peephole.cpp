#include "kernels/compiler/ir/peephole.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <vector>

#include "kernels/base/words.hpp"
#include "kernels/compiler/ir/words.hpp"
#include "kernels/compiler/text.hpp"

namespace warpwalk::ir {
namespace {

using compiler::contains;
using Positions = std::vector<std::size_t>;

// A removed line is empty.
using Lines = std::vector<std::string>;

// Of the word at `at`: a register, a label or a mnemonic's first part.
std::string_view name_at(std::string_view line, std::size_t at) {
  std::size_t end = at + 1;
  while (end < line.size() && words::is_name_character(line[end])) ++end;
  return line.substr(at, end - at);
}

bool is_label(std::string_view line) { return line.starts_with('$') && line.ends_with(':'); }

// Empty unless the line is a branch.
std::string target_of(std::string_view line) {
  if (line.starts_with(opaque_mark) || (!line.starts_with("bra") && !contains(line, " bra "))) return "";
  return std::string(name_at(line, line.rfind('$')));
}

struct MemoryAccess {
  explicit MemoryAccess(const std::string& line) : stores(line.starts_with("st.")) {
    if (!stores && !line.starts_with("ld.")) return;
    const std::size_t space = line.find(' ');
    const std::size_t type = line.rfind('.', space);
    const std::size_t open = line.find('[');
    const std::size_t plus = line.find('+', open);
    mnemonic = line.substr(0, type);
    scalar = line.substr(type + 1, space - type - 1);
    size = static_cast<std::int64_t>(number_in(scalar.substr(1)) / 8);
    base = line.substr(open + 1, plus - open - 1);
    offset = plus == std::string::npos ? 0 : std::strtoll(&line[plus + 1], nullptr, 10);
    const std::size_t first = stores ? line.find(", ") + 2 : space + 1;
    value = line.substr(first, line.find_first_of(",;", first) - first);
    if (const std::size_t mark = line.rfind(alignment_mark); mark != std::string::npos)
      alignment = static_cast<std::int64_t>(number_in(line.substr(mark + alignment_mark.size())));
  }

  // Whether it may change places with the access that `vector` is the first part of.
  [[nodiscard]] bool passes(const MemoryAccess& vector, std::int64_t bytes) const {
    if (alignment == 0) return false;
    const bool are_apart = contains(mnemonic, ".shared")
                               ? contains(vector.mnemonic, ".global")
                               : contains(mnemonic, ".global") && contains(vector.mnemonic, ".shared");
    return (!stores && !vector.stores) || are_apart || contains(mnemonic + vector.mnemonic, ".nc") ||
           (base == vector.base && (offset + size <= vector.offset || offset >= vector.offset + bytes));
  }

  bool stores;
  std::string mnemonic;  // Less its type. Empty if the line is no access.
  std::string scalar;
  std::string base;
  std::string value;
  std::int64_t offset = 0;
  std::int64_t size = 0;
  std::int64_t alignment = 0;
};

// No access is moved past such a line.
bool orders_memory(const std::string& line) {
  return line.starts_with(opaque_mark) || is_label(line) || !target_of(line).empty() ||
         line.starts_with("bar") || line.starts_with("call") || line.starts_with("atom") ||
         line.starts_with('{');
}

// The loads go where the first was, and the stores where the last was.
bool join_accesses(Lines& lines, std::vector<MemoryAccess>& accesses, std::size_t at, std::int64_t count) {
  const MemoryAccess vector = accesses[at];
  const std::int64_t bytes = count * vector.size;
  if (bytes > std::min<std::int64_t>(vector.alignment, 16)) return false;
  std::size_t start = at;
  while (start > 0 && !orders_memory(lines[start - 1])) --start;
  Positions members{at};
  std::string values = vector.value;
  std::string scalar = vector.scalar;
  for (std::int64_t part = 1; part < count; ++part) {
    for (std::size_t k = start;; ++k) {
      if (k == lines.size() || orders_memory(lines[k])) return false;
      const MemoryAccess& other = accesses[k];
      if (other.alignment == 0 || other.size != vector.size || other.base != vector.base ||
          other.offset != vector.offset + (part * vector.size) || other.mnemonic != vector.mnemonic)
        continue;
      members.push_back(k);
      values += ", " + other.value;
      if (other.scalar != scalar) scalar[0] = 'b';
      break;
    }
  }
  const auto [first, last] = std::ranges::minmax(members);
  for (std::size_t k = first; k < last; ++k) {
    if (!accesses[k].mnemonic.empty() && std::ranges::count(members, k) == 0 &&
        !accesses[k].passes(vector, bytes))
      return false;
  }
  for (const std::size_t member : members) accesses[member] = MemoryAccess(lines[member] = "");
  const std::string head = fmt::format("{}.v{}.{}", vector.mnemonic, count, scalar);
  const std::string address = fmt::format("[{}+{}]", vector.base, vector.offset);
  const std::size_t place = vector.stores ? last : first;
  lines[place] = vector.stores ? fmt::format("{} {}, {{{}}};", head, address, values)
                               : fmt::format("{} {{{}}}, {};", head, values, address);
  accesses[place] = vector;
  accesses[place].size = bytes;
  accesses[place].alignment = 1;
  accesses[place].mnemonic = head;
  return true;
}

void vectorise(Lines& lines) {
  std::vector<MemoryAccess> accesses;
  for (const std::string& line : lines) accesses.emplace_back(line);
  for (const std::int64_t count : {4, 2}) {
    for (std::size_t at = 0; at < lines.size(); ++at) {
      if (accesses[at].alignment > 1) join_accesses(lines, accesses, at, count);
    }
  }
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (accesses[at].mnemonic.empty()) continue;
    std::string& line = lines[at];
    line.resize(line.rfind(';') + 1);
    if (const std::size_t zero = line.find("+0]"); zero != std::string::npos) line.erase(zero, 2);
  }
}

class RegisterFlow {
 public:
  explicit RegisterFlow(Lines& lines) : lines_(lines) {
    for (std::size_t at = 0; at < lines.size(); ++at) {
      const std::string& line = lines[at];
      if (const std::string target = target_of(line); !target.empty()) jumps_[target + ':'].push_back(at);
      const bool is_opaque = line.starts_with(opaque_mark);
      const std::size_t first = line.find(' ') + 1;
      const bool has_result = first != 0 && !is_opaque && !line.starts_with("bar") &&
                              !line.starts_with("call") && (line[first] == '%' || line[first] == '{');
      const std::size_t results_end = has_result ? line.find(line[first] == '{' ? '}' : ',') : 0;
      for (std::size_t k = 0; (k = line.find('%', k)) != std::string::npos; ++k) {
        Register& mentioned = registers_[std::string(name_at(line, k))];
        if (k < results_end || is_opaque) mentioned.writes.push_back(at);
        if (k >= results_end) mentioned.reads.push_back(at);
      }
    }
  }

  // Only the kinds that the translation leaves behind when it folds one instruction into another.
  void remove_unused() {
    constexpr std::string_view pure = " mov add mul mad shl or cvt cvta setp ";
    for (std::size_t at = lines_.size(); at-- > 0;) {
      std::string& line = lines_[at];
      if (line.empty() || !contains(pure, fmt::format(" {} ", name_at(line, 0))) || contains(line, ".cc"))
        continue;
      const Positions& reads = registers_[std::string(name_at(line, line.find(' ') + 1))].reads;
      if (std::ranges::all_of(reads, [&](std::size_t read) { return lines_[read].empty(); })) line.clear();
    }
  }

  // Two registers become one if neither is written while the other is needed.
  void remove_copies() {
    for (std::size_t at = 0; at < lines_.size(); ++at) {
      const std::string& line = lines_[at];
      const std::size_t comma = line.find(", %");
      if (!line.starts_with("mov.") || comma == std::string::npos) continue;
      const std::string to(name_at(line, line.find(' ') + 1));
      const std::string from(name_at(line, comma + 2));
      const bool is_special = !from.starts_with("%r") && !from.starts_with("%p");
      if (!is_special && !overwrites(to, from, at) && !overwrites(from, to, at)) rename(to, from);
    }
  }

  void remove_jumps() {
    for (std::size_t at = 0; at < lines_.size(); ++at) {
      const std::string label = target_of(lines_[at]) + ':';
      for (std::size_t k = at + 1; label.size() > 1 && k < lines_.size(); ++k) {
        if (lines_[k] == label) lines_[at].clear();
        if (!lines_[k].empty() && !is_label(lines_[k]) && !lines_[k].starts_with(".loc")) break;
      }
    }
    for (std::string& line : lines_) {
      if (is_label(line) &&
          std::ranges::all_of(jumps_[line], [&](std::size_t jump) { return lines_[jump].empty(); }))
        line.clear();
    }
  }

 private:
  struct Register {
    Positions reads;
    Positions writes;
  };

  bool overwrites(const std::string& written, const std::string& needed, std::size_t copy) {
    const Register& other = registers_[needed];
    std::vector<bool> is_live_after(lines_.size());
    Positions open = other.reads;
    std::erase_if(open, [&](std::size_t read) { return lines_[read].empty(); });
    const auto reach = [&](std::size_t at) {
      if (is_live_after[at]) return;
      is_live_after[at] = true;
      if (lines_[at].empty() || std::ranges::count(other.writes, at) == 0) open.push_back(at);
    };
    while (!open.empty()) {
      const std::size_t at = open.back();
      open.pop_back();
      if (at > 0 && !lines_[at - 1].starts_with("bra")) reach(at - 1);
      if (is_label(lines_[at])) std::ranges::for_each(jumps_[lines_[at]], reach);
    }
    return std::ranges::any_of(registers_[written].writes, [&](std::size_t write) {
      return write != copy && !lines_[write].empty() && is_live_after[write];
    });
  }

  void rename(const std::string& old_name, const std::string& name) {
    for (const auto kind : {&Register::reads, &Register::writes}) {
      for (const std::size_t at : registers_[old_name].*kind) {
        std::string& line = lines_[at];
        for (std::size_t k = 0; (k = line.find('%', k)) != std::string::npos; ++k) {
          if (name_at(line, k) == old_name) line.replace(k, old_name.size(), name);
        }
        if (line.starts_with("mov.") && line.ends_with(fmt::format(" {0}, {0};", name))) line.clear();
        (registers_[name].*kind).push_back(at);
      }
    }
  }

  Lines& lines_;
  std::map<std::string, Register> registers_;
  std::map<std::string, Positions> jumps_;  // By their label's line.
};

}  // namespace

std::string peephole(std::string_view body) {
  Lines lines;
  while (!body.empty()) lines.emplace_back(compiler::take_line(body));
  vectorise(lines);
  RegisterFlow flow(lines);
  flow.remove_unused();
  flow.remove_copies();
  flow.remove_jumps();
  std::string text;
  for (const std::string& line : lines) text += line.empty() ? "" : line + '\n';
  return text;
}

}  // namespace warpwalk::ir
