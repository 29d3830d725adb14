#include "app/window/editor/draft_store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <random>
#include <set>

#include "kernels/base/error.hpp"
#include "kernels/system/files.hpp"
#include "messages/files.hpp"
#include "messages/window.hpp"

namespace warpwalk::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t draft_version = 1;

// Takes a line such as "base 120" off the front.
std::optional<std::size_t> take_heading(std::string_view& bytes, std::string_view name) {
  const std::size_t end = bytes.find('\n');
  if (end == std::string_view::npos || !bytes.starts_with(fmt::format("{} ", name))) return std::nullopt;
  std::size_t number = 0;
  const auto [stop, error] = std::from_chars(&bytes[name.size() + 1], &bytes[end], number);
  if (error != std::errc{} || stop != &bytes[end]) return std::nullopt;
  bytes.remove_prefix(end + 1);
  return number;
}

bool take_part(std::string_view& bytes, std::string_view name, std::string& part) {
  const std::optional<std::size_t> length = take_heading(bytes, name);
  if (!length || *length >= bytes.size() || bytes[*length] != '\n') return false;
  part = bytes.substr(0, *length);
  bytes.remove_prefix(*length + 1);
  return true;
}

// A file of its own, since each write replaces the draft's.
fs::path lock_path(fs::path draft) { return draft.replace_extension(".lock"); }

// None if another window holds it. Where locks do not work, as on some network drives, all drafts are free.
std::optional<system::Descriptor> try_lock(const fs::path& draft) {
  system::Descriptor lock(::open(lock_path(draft).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (::flock(lock.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
  return lock;
}

std::optional<std::variant<Draft, DraftFault>> read_draft(const fs::path& path) {
  try {
    return decode_draft(system::read_file(path));
  } catch (const InputError&) {
    return std::nullopt;  // Its window has just discarded it.
  }
}

}  // namespace

std::string encode_draft(const Draft& draft) {
  return fmt::format("warpwalk draft {}\nsource {}\n{}\nbase {}\n{}\ntext {}\n{}\n", draft_version,
                     draft.source.size(), draft.source, draft.base.size(), draft.base, draft.text.size(),
                     draft.text);
}

std::variant<Draft, DraftFault> decode_draft(std::string_view bytes) {
  const std::optional<std::size_t> version = take_heading(bytes, "warpwalk draft");
  if (version > draft_version) return DraftFault::newer;
  Draft draft;
  const bool is_whole = version == draft_version && take_part(bytes, "source", draft.source) &&
                        take_part(bytes, "base", draft.base) && take_part(bytes, "text", draft.text) &&
                        bytes.empty();
  if (!is_whole) return DraftFault::damaged;
  return draft;
}

fs::path DraftStore::new_path(const char* folder, const fs::path& file) const {
  if (!data_) throw InputError(msg::no_folder_for_drafts());
  std::error_code error;
  fs::create_directories(*data_ / folder, error);
  if (error) throw InputError((*data_ / folder).string(), 0, msg::cannot_make_folder(error.message()));
  std::random_device random;
  return *data_ / folder /
         fmt::format("{:.40}-{:08x}{:08x}{}", file.stem().string(), random(), random(),
                     file.extension().string());
}

fs::path DraftStore::set_aside(const fs::path& file, std::string_view contents) const {
  fs::path path = new_path("set-aside", file);
  system::write_file(path, contents);
  return path;
}

void DraftStore::put_away(const fs::path& path, DraftFault fault) {
  std::error_code error;
  const fs::path aside = data_.value() / "set-aside" / path.filename();
  fs::create_directories(aside.parent_path(), error);
  const bool is_taken = fs::exists(aside, error);
  if (!is_taken) fs::rename(path, aside, error);
  notice_ = fmt::format("A draft {}, so it was not opened. It is kept as {}.",
                        fault == DraftFault::newer ? "is from a newer warpwalk" : "is damaged",
                        (error || is_taken ? path : aside).string());
  fs::remove(lock_path(path), error);
}

std::vector<DraftStore::Held> DraftStore::free_drafts(const std::string& source) {
  std::vector<Held> found;
  if (!data_) return found;
  std::error_code absent;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(*data_ / "drafts", absent), {})) {
    if (path.extension() != ".draft" || (held_ && held_->path == path)) continue;
    auto contents = read_draft(path);
    const Draft* unlocked = contents ? std::get_if<Draft>(&*contents) : nullptr;
    if (unlocked != nullptr && unlocked->source != source) continue;
    std::optional<system::Descriptor> lock = try_lock(path);
    if (lock) contents = read_draft(path);  // Its window may have written once more before it let go.
    if (!lock || !contents) continue;
    if (const DraftFault* fault = std::get_if<DraftFault>(&*contents)) {
      put_away(path, *fault);
    } else {
      found.push_back({path, std::move(*lock), std::get<Draft>(*contents)});
    }
  }
  return found;
}

std::optional<Draft> DraftStore::adopt(const std::string& source) {
  std::vector<Held> drafts = free_drafts(source);
  if (drafts.empty()) return std::nullopt;
  const auto written = [](const Held& draft) {
    std::error_code unknown;
    return fs::last_write_time(draft.path, unknown);
  };
  const auto next = held_ ? std::ranges::upper_bound(drafts, held_->path, {}, &Held::path)
                          : std::ranges::max_element(drafts, {}, written);
  held_ = std::move(next == drafts.end() ? drafts.front() : *next);
  return held_->draft;
}

void DraftStore::keep(const Draft& draft) {
  if (!held_) {
    const fs::path path = new_path("drafts", fs::path(draft.source).replace_extension(".draft"));
    held_ = Held{path, try_lock(path).value_or(system::Descriptor())};
  }
  if (held_->draft == draft) return;
  system::write_file(held_->path, encode_draft(draft));
  held_->draft = draft;
}

void DraftStore::discard() {
  if (!held_) return;
  std::error_code ignored;
  fs::remove(held_->path, ignored);
  fs::remove(lock_path(held_->path), ignored);
  release();
}

}  // namespace warpwalk::editor
