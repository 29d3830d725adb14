#include "kernels/compiler/ir/metadata.hpp"

#include <algorithm>

#include "kernels/compiler/ir/words.hpp"

namespace warpwalk::ir {

std::string_view Node::word(std::string_view field) const {
  const auto found = fields.find(field);
  return found == fields.end() ? "" : found->second;
}

std::string Node::text(std::string_view field) const { return unquoted(word(field)); }

std::uint64_t Node::number(std::string_view field) const { return number_in(word(field)); }

bool Node::has_flag(std::string_view flag) const {
  return std::ranges::any_of(fields, [&](const auto& field) { return field.second == flag; });
}

void Metadata::add(std::string_view line) {
  Words words(line);
  Node& node = nodes_[words.take()];
  words.take();
  words.accept("distinct");
  node.kind = words.take().substr(1);
  words.take();
  for (std::string_view field; !words.peek().empty();) {
    const std::string_view word = words.take();
    words.skip_brackets();
    if (words.accept(":")) {
      field = word;
    } else if (node.kind.empty()) {
      if (word.starts_with('!')) node.items.push_back(word);
    } else if (word != "," && word != "|" && word != ")") {
      node.fields.emplace(field, word);
    }
  }
}

const Node& Metadata::at(std::string_view reference) const {
  const auto found = nodes_.find(reference);
  return found == nodes_.end() ? absent_ : found->second;
}

std::string Metadata::file_of(const Node& node) const {
  return at(node.kind == "DILocation" ? at(node, "scope") : node, "file").text("filename");
}

const Node* Metadata::find_record(std::string_view name) const {
  for (const auto& [reference, node] : nodes_) {
    if (node.kind == "DICompositeType" && node.text("name") == name) return &node;
  }
  return nullptr;
}

}  // namespace warpwalk::ir
