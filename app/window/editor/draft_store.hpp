// The folder of drafts, as one window uses it. A window writes only to the draft that it holds, by a lock
// that ends with its process, so several windows never overwrite each other and a crash frees the draft.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kernels/system/descriptor.hpp"

namespace warpwalk::editor {

// Unsaved edits to one source file, and the bytes that they are kept as. docs/editing.md gives the format.
struct Draft {
  std::string source;  // An absolute path, or a shipped kernel's place in the checkout.
  std::string base;    // What the file held when the edits began.
  std::string text;

  bool operator==(const Draft&) const = default;
};

enum class DraftFault : std::uint8_t { damaged, newer };

std::string encode_draft(const Draft& draft);
std::variant<Draft, DraftFault> decode_draft(std::string_view bytes);

class DraftStore {
 public:
  explicit DraftStore(std::optional<std::filesystem::path> data) : data_(std::move(data)) {}

  // Holds a free draft of `source` in place of the one held: the newest if none is held, else each in turn.
  std::optional<Draft> adopt(const std::string& source);
  bool has_free_draft(const std::string& source) { return !free_drafts(source).empty(); }

  // Writes the draft that is held, or a new one. Throws InputError.
  void keep(const Draft& draft);

  // Both let go of the draft that is held. Only discard() deletes it.
  void release() { held_.reset(); }
  void discard();

  // Puts a version of a file where nothing overwrites it, and returns the place. Throws InputError.
  [[nodiscard]] std::filesystem::path set_aside(const std::filesystem::path& file,
                                                std::string_view contents) const;

  // What has been done about unreadable drafts since the last call.
  std::string take_notice() { return std::exchange(notice_, {}); }

 private:
  struct Held {
    std::filesystem::path path;
    system::Descriptor lock;
    Draft draft;
  };

  [[nodiscard]] std::filesystem::path new_path(const char* folder, const std::filesystem::path& file) const;
  std::vector<Held> free_drafts(const std::string& source);
  void put_away(const std::filesystem::path& path, DraftFault fault);

  std::optional<std::filesystem::path> data_;
  std::optional<Held> held_;
  std::string notice_;
};

}  // namespace warpwalk::editor
