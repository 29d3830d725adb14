#include "kernels/launch/spec/json_node.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "messages/devices.hpp"
#include "messages/json.hpp"

namespace warpwalk::spec {
namespace {

constexpr std::size_t deepest_brackets = 64;
constexpr std::size_t most_members = 10000;  // Each key is compared with those before it.

// Where the string or comment that starts at `at` ends; just past `at` if neither starts there.
std::size_t token_end(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("//")) return std::min(text.find('\n', at), text.size());
  if (rest.starts_with("/*")) return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
  if (!rest.starts_with('"')) return at + 1;
  std::size_t end = at + 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

// The parser can skip comments, but not a comma before a closing bracket.
void blank_trailing_commas(std::string& text) {
  std::size_t last = 0;  // The last token that was neither blank nor a comment.
  for (std::size_t at = 0; at < text.size(); at = token_end(text, at)) {
    const char c = text[at];
    if ((c == ']' || c == '}') && text[last] == ',') text[last] = ' ';
    if (c != ' ' && c != '\t' && c != '\n' && c != '/') last = at;
  }
}

class TreeBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  TreeBuilder(std::string file, std::string text, const Files& files)
      : files_(files), file_(std::move(file)), text_(std::move(text)), stream_(text_), open_(1) {}

  JsonNode build() {
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, true, true);
    return std::move(open_.front().items.at(0));
  }

  bool null() override { return add(JsonNode::Kind::null, "null"); }
  bool boolean(bool value) override { return add(JsonNode::Kind::boolean, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return number(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return number(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return number(text); }
  bool string(string_t& value) override { return add(JsonNode::Kind::string, value); }
  bool binary(binary_t& /*value*/) override { internal_error("binary data in JSON text"); }
  bool start_object(std::size_t /*size*/) override { return open(JsonNode::Kind::object); }
  bool start_array(std::size_t /*size*/) override { return open(JsonNode::Kind::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (open_.back().items.size() == most_members)
      throw InputError(file_, line(), msg::too_many_keys(most_members));
    if (const JsonNode* earlier = open_.back().find(name))
      throw InputError(file_, line(), msg::key_given_twice(name, earlier->line));
    key_ = name;
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& token,
                   const nlohmann::json::exception& error) override {
    // The library's text runs "[id] parse error at PLACE: syntax error while ... - CAUSE; last read: ...".
    std::string cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.erase(0, dash == std::string::npos ? cause.find("] ") + 2 : dash + 3);
    cause.erase(std::min(cause.find("; last read"), cause.size()));
    const bool lacks_closer = cause.ends_with("; expected '}'") || cause.ends_with("; expected ']'");
    throw InputError(file_, line(),
                     msg::bad_json(cause, lacks_closer, token.ends_with('\xe2') || token.ends_with('\''),
                                   token.ends_with('`'), cause.starts_with("invalid literal")));
  }

 private:
  // Of the last character read. The parser reads one past a number, so a newline there does not count.
  int line() {
    const auto read = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; counted_ + 1 < read; ++counted_) line_ += text_[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  JsonNode node(JsonNode::Kind kind, std::string text) {
    const std::string& name = open_.back().kind == JsonNode::Kind::object ? key_ : open_.back().key;
    return {kind, name, std::move(text), {}, file_, line(), &files_};
  }

  bool number(std::string text) { return add(JsonNode::Kind::number, std::move(text)); }

  bool add(JsonNode::Kind kind, std::string text) {
    open_.back().items.push_back(node(kind, std::move(text)));
    return true;
  }

  bool open(JsonNode::Kind kind) {
    if (open_.size() > deepest_brackets)
      throw InputError(file_, line(), msg::brackets_too_deep(deepest_brackets));
    open_.push_back(node(kind, ""));
    return true;
  }

  bool close() {
    JsonNode finished = std::move(open_.back());
    open_.pop_back();
    open_.back().items.push_back(std::move(finished));
    return true;
  }

  const Files& files_;
  std::string file_;
  std::string text_;
  std::istringstream stream_;
  std::vector<JsonNode> open_;  // The first only holds the result.
  std::string key_;
  std::size_t counted_ = 0;
  int line_ = 1;
};

void expect(const JsonNode& node, JsonNode::Kind kind, const Cause& what) {
  if (node.kind != kind) node.fail(msg::wrong_json_kind(node.key, what));
}

}  // namespace

const std::string& JsonNode::string() const {
  expect(*this, Kind::string, msg::json_text());
  return text;
}

bool JsonNode::boolean() const {
  expect(*this, Kind::boolean, msg::json_boolean());
  return text == "true";
}

const std::vector<JsonNode>& JsonNode::array() const {
  expect(*this, Kind::array, msg::json_list());
  return items;
}

const std::vector<JsonNode>& JsonNode::members() const {
  expect(*this, Kind::object, msg::json_object());
  return items;
}

void JsonNode::allow_only(const std::vector<std::string>& keys) const {
  for (const JsonNode& member : members()) {
    if (std::ranges::count(keys, member.key) == 0) member.fail(msg::unknown_key(member.key, keys));
  }
}

const JsonNode* JsonNode::find(std::string_view name) const {
  const auto found = std::ranges::find(members(), name, &JsonNode::key);
  return found == items.end() ? nullptr : &*found;
}

const JsonNode& JsonNode::at(std::string_view name) const {
  const JsonNode* member = find(name);
  if (member == nullptr) fail(msg::missing_key(name, key));
  return *member;
}

JsonNode read_json(const std::filesystem::path& path, const Files& files) {
  std::string text = files.text(path, json_limit);
  if (words::trim(text).empty()) throw InputError(path.string(), 0, msg::empty_file());
  blank_trailing_commas(text);
  return TreeBuilder(path.string(), std::move(text), files).build();
}

}  // namespace warpwalk::spec
