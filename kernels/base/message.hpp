// What warpwalk says to its user, as data: an entry of the catalog in kernels/base/messages, and its
// arguments. It is put into words only where it is shown. messages/README.md has the catalog's format.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels/base/language.hpp"

namespace warpwalk::inline base {

enum class FrontEndKind : std::uint8_t { command_line, window, grader };

struct Audience {
  FrontEndKind front_end = FrontEndKind::command_line;
  Language language = Language::cuda;
};

// An argument is a message too, so these constructors are implicit.
struct Message {
  enum class Kind : std::uint8_t { text, number, list, sentences, entry };

  Kind kind = Kind::text;
  std::string value;               // The text, the number's digits, or the entry's id.
  std::vector<Message> arguments;  // The entry's, in the order of its parameters; or the items.

  Message() = default;
  Message(Kind its_kind, std::string its_value, std::vector<Message> its_arguments = {})
      : kind(its_kind), value(std::move(its_value)), arguments(std::move(its_arguments)) {}

  // NOLINTBEGIN(google-explicit-constructor)
  // Words that are not ours: a name, or what a compiler or the system said.
  Message(std::string words) : value(std::move(words)) {}
  Message(std::string_view words) : value(words) {}
  Message(const char* words) : value(words) {}

  template <std::integral Integer>
    requires(!std::same_as<Integer, char>)
  Message(Integer number) : kind(Kind::number), value(std::to_string(number)) {}

  Message(std::vector<Message> items) : kind(Kind::list), arguments(std::move(items)) {}
  Message(const std::vector<std::string>& items) : kind(Kind::list), arguments(items.begin(), items.end()) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool empty() const { return value.empty() && arguments.empty(); }
  [[nodiscard]] std::string text(Audience audience = {}) const;

  // This, and `next` as a further sentence. Either may be empty.
  [[nodiscard]] Message then(Message next) const;

  friend bool operator==(const Message& a, const Message& b);
};

template <typename Visit>
void visit_fields(Visit& visit, Message& message) {
  visit(message.kind, message.value, message.arguments);
}

// The build makes one for each entry, as `msg::id` in "messages/AREA.hpp". So a wrong id, or a wrong number
// of arguments, does not compile.
template <std::size_t Count>
struct MessageId {
  const char* id;

  template <typename... Arguments>
    requires(sizeof...(Arguments) == Count)
  Message operator()(const Arguments&... arguments) const {
    Message message(Message::Kind::entry, id);
    (message.arguments.emplace_back(arguments), ...);
    return message;
  }
};

struct MessageEntry {
  std::vector<std::string> parameters;
  // Each with its audience: "" first, and then any of "hip", "opencl", "window" and "grader".
  std::vector<std::pair<std::string, std::string>> wordings;
};

// By id.
const std::map<std::string, MessageEntry>& message_catalog();

}  // namespace warpwalk::inline base
