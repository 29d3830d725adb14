#include "kernels/base/message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "kernels/base/error.hpp"
#include "kernels/base/words.hpp"
#include "messages/files.hpp"

namespace warpwalk::embedded {
extern const char* const message_catalog;
}

namespace warpwalk::inline base {

namespace {

using MessageKind = Message::Kind;

// Removes and returns what comes before the first of `stops`.
std::string take_until(std::string_view& text, std::string_view stops) {
  const std::string_view taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return std::string(taken);
}

bool take_mark(std::string_view& text, char mark) {
  const bool is_there = text.starts_with(mark);
  text.remove_prefix(is_there ? 1 : 0);
  return is_there;
}

std::map<std::string, MessageEntry> read_catalog() {
  std::map<std::string, MessageEntry> catalog;
  std::istringstream lines(embedded::message_catalog);
  MessageEntry* entry = nullptr;
  for (std::string line; std::getline(lines, line);) {
    std::string_view rest = line;
    if (rest.empty() || rest.starts_with('#')) continue;
    if (!rest.starts_with(' ')) {
      entry = &catalog[take_until(rest, "([:")];
      while (take_mark(rest, '(') || take_mark(rest, ','))
        entry->parameters.emplace_back(words::trim(take_until(rest, ",)")));
      entry->wordings.emplace_back(take_mark(rest, '[') ? take_until(rest, "]") : "", "");
      rest.remove_prefix(rest.find(':') + 1);
    }
    require(entry != nullptr, "the message catalog opens with an entry");
    std::string& wording = entry->wordings.back().second;
    wording.append(wording.empty() ? "" : " ").append(words::trim(rest));
  }
  return catalog;
}

bool is_for(std::string_view variant, Audience audience) {
  return variant.empty() || (variant == "hip" && audience.language == Language::hip) ||
         (variant == "opencl" && audience.language == Language::opencl) ||
         (variant == "window" && audience.front_end == FrontEndKind::window) ||
         (variant == "grader" && audience.front_end == FrontEndKind::grader);
}

std::string styled(const Message& message, std::string_view style, Audience audience) {
  if (message.kind == MessageKind::list) {
    std::vector<std::string> items;
    items.reserve(message.arguments.size());
    for (const Message& item : message.arguments) items.push_back(styled(item, style, audience));
    return words::listed(items, style == "or" ? "or" : "and");
  }
  std::string text = message.text(audience);
  if (style == "short") return words::shortened(text);
  if (style == "code") return '`' + text + '`';
  if (message.kind != MessageKind::number) return text;
  const std::uint64_t number = std::strtoull(text.c_str(), nullptr, 10);
  if (style == "mask") return fmt::format("{:#010x}", number);
  return style == "," ? fmt::format("{}", fmt::group_digits(number)) : text;
}

// Fills in the fields of one wording.
struct FieldFiller {
  const MessageEntry& entry;
  const Message& message;
  Audience audience;
  std::string_view rest;

  std::string phrase(std::string_view stops) {
    std::string text;
    while (!rest.empty() && stops.find(rest[0]) == std::string_view::npos) {
      if (take_mark(rest, '{')) {
        text += field();
      } else {
        text += take_mark(rest, '\\') && rest.starts_with('n') ? '\n' : rest.at(0);
        rest.remove_prefix(1);
      }
    }
    return text;
  }

  [[nodiscard]] Message named(const std::string& name) const {
    const auto parameter = std::ranges::find(entry.parameters, name);
    if (parameter != entry.parameters.end())
      return message.arguments.at(parameter - entry.parameters.begin());
    if (name.starts_with("cuda")) return audience.language == Language::hip ? hip_name(name) : name;
    require(message_catalog().contains(name),
            "a message's field names a parameter, a term or a part of CUDA");
    return {MessageKind::entry, name};
  }

  std::string field() {
    std::string name = take_until(rest, ":?#~}");
    const bool opens_sentence = std::isupper(name[0]) != 0;
    name[0] = static_cast<char>(std::tolower(name[0]));
    const Message value = named(name);
    std::string text;
    if (take_mark(rest, '?')) {
      const std::string first = phrase("|}");
      const std::string second = take_mark(rest, '|') ? phrase("}") : "";
      text = (value.kind == MessageKind::number ? value.value == "1" : !value.empty()) ? first : second;
    } else if (take_mark(rest, '~')) {
      std::vector<std::string> known(value.arguments.size());
      std::ranges::transform(value.arguments, known.begin(), &Message::value);
      const std::string nearest = words::nearest(named(take_until(rest, "}")).value, known);
      if (!known.empty()) text = msg::suggestion(nearest, value).text(audience);
    } else if (take_mark(rest, '#')) {
      const std::string noun = phrase("}");
      const char* plural = noun.ends_with('s') ? "es" : "s";
      text = fmt::format("{} {}{}", styled(value, ",", audience), noun, value.value == "1" ? "" : plural);
    } else {
      text = styled(value, take_mark(rest, ':') ? take_until(rest, "}") : "", audience);
    }
    require(take_mark(rest, '}'), "a message's field is closed");
    if (opens_sentence && !text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] -= 'a' - 'A';
    return text;
  }
};

}  // namespace

const std::map<std::string, MessageEntry>& message_catalog() {
  static const std::map<std::string, MessageEntry> catalog = read_catalog();
  return catalog;
}

std::string Message::text(Audience audience) const {
  if (kind == Kind::list) return styled(*this, "", audience);
  if (kind == Kind::sentences) {
    std::string all;
    for (const Message& sentence : arguments) all += (all.empty() ? "" : " ") + sentence.text(audience);
    return all;
  }
  if (kind != Kind::entry) return value;
  const auto found = message_catalog().find(value);
  // A cached warning may come from a build with another catalog.
  if (found == message_catalog().end() || found->second.parameters.size() != arguments.size())
    return fmt::format("{}({})", value, Message(arguments).text(audience));
  FieldFiller filler{found->second, *this, audience};
  for (const auto& [variant, wording] : found->second.wordings) {
    if (is_for(variant, audience)) filler.rest = wording;
  }
  return filler.phrase("");
}

Message Message::then(Message next) const {
  if (next.empty()) return *this;
  if (empty()) return next;
  Message all = kind == Kind::sentences ? *this : Message(Kind::sentences, "", std::vector(1, *this));
  all.arguments.push_back(std::move(next));
  return all;
}

bool operator==(const Message& a, const Message& b) {
  return a.kind == b.kind && a.value == b.value && a.arguments == b.arguments;
}

}  // namespace warpwalk::inline base
