// The metadata of LLVM's IR, which holds its debug information.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::ir {

struct Node {
  std::string_view kind;  // "DILocation". Empty for a list, and for a node that is not there.
  std::multimap<std::string_view, std::string_view> fields;  // A set of flags has an entry for each.
  std::vector<std::string_view> items;

  // Each gives nothing, or 0, for a field that it lacks.
  [[nodiscard]] std::string_view word(std::string_view field) const;
  [[nodiscard]] std::string text(std::string_view field) const;
  [[nodiscard]] std::uint64_t number(std::string_view field) const;
  [[nodiscard]] bool has_flag(std::string_view flag) const;
};

class Metadata {
 public:
  // "!12 = !DIBasicType(...)". It must outlive this.
  void add(std::string_view line);

  // By a word such as "!12".
  [[nodiscard]] const Node& at(std::string_view reference) const;
  [[nodiscard]] const Node& at(const Node& node, std::string_view field) const {
    return at(node.word(field));
  }

  // That of a location, or of anything that is declared.
  [[nodiscard]] std::string file_of(const Node& node) const;

  // Null if no struct, class or union has the name.
  [[nodiscard]] const Node* find_record(std::string_view name) const;

 private:
  std::map<std::string_view, Node> nodes_;
  Node absent_;
};

}  // namespace warpwalk::ir
