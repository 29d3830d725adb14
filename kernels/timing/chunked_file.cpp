#include "kernels/timing/chunked_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <future>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/system/locations.hpp"
#include "kernels/timing/quick_random.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

// The cache's folder comes first, since /tmp is often held in memory.
std::filesystem::path scratch_folder() {
  std::error_code ignored;
  const std::optional<std::filesystem::path> cache = system::cache_folder();
  if (cache) std::filesystem::create_directories(*cache, ignored);
  return cache && access(cache->c_str(), W_OK) == 0 ? *cache : std::filesystem::temp_directory_path(ignored);
}

int open_nameless(const std::filesystem::path& folder) {
  std::string name = folder / "stream-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

}  // namespace

ChunkedFile::ChunkedFile(std::string name, int descriptor, std::size_t chunk_bytes)
    : name_(std::move(name)), descriptor_(descriptor), chunk_bytes_(chunk_bytes) {
  if (descriptor < 0) throw InputError(name_, 0, msg::cannot_open(std::strerror(errno)));
}

// Without O_NONBLOCK, opening a pipe would wait for its writer.
ChunkedFile::ChunkedFile(const std::filesystem::path& path, std::size_t chunk_bytes)
    : ChunkedFile(path.string(), open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), chunk_bytes) {
  struct stat status{};
  if (fstat(descriptor_.number(), &status) != 0 || !S_ISREG(status.st_mode))
    throw InputError(name_, 0, msg::not_plain_file());
  if (status.st_size == 0) throw InputError(name_, 0, msg::nothing_to_time());
  size_ = status.st_size;
}

ChunkedFile::ChunkedFile(std::uint64_t size, std::size_t chunk_bytes)
    : ChunkedFile(scratch_folder().string(), open_nameless(scratch_folder()), chunk_bytes) {
  const auto refuse = [&](const Message& cause) {
    throw InputError(name_, 0, msg::no_room_for_file(size >> 20, cause));
  };
  std::error_code unknown;
  if (std::filesystem::space(name_, unknown).available < size) refuse(msg::disk_full());
  std::vector<std::uint32_t> words(std::size_t{1} << 18);
  QuickRandom random(1);
  while (size_ < size) {
    for (std::uint32_t& word : words) word = random.next();
    const ssize_t written =
        write(descriptor_.number(), words.data(), std::min(size - size_, std::span(words).size_bytes()));
    if (written <= 0) refuse(std::strerror(errno));
    size_ += written;
  }
  // Or the disk would still be busy with it while it is timed.
  if (fdatasync(descriptor_.number()) != 0) refuse(std::strerror(errno));
}

void ChunkedFile::read_part(std::uint64_t offset, std::span<std::byte> part) const {
  while (!part.empty()) {
    const ssize_t got = pread(descriptor_.number(), part.data(), part.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) throw InputError(name_, 0, got == 0 ? msg::file_shrank() : std::strerror(errno));
    part = part.subspan(got);
    offset += got;
  }
}

void ChunkedFile::read(std::uint64_t chunk, std::span<std::uint32_t> room, unsigned readers) const {
  require(chunk < chunks() && room.size() >= words_in(chunk), "a chunk does not fit its room");
  room[words_in(chunk) - 1] = 0;
  const std::span<std::byte> bytes = std::as_writable_bytes(room).first(bytes_in(chunk));
  // Each takes the next small piece, so one that is held up holds up no other.
  constexpr std::size_t piece = std::size_t{512} << 10;
  std::atomic<std::size_t> next = 0;
  const auto read_pieces = [&] {
    for (std::size_t start = next.fetch_add(piece); start < bytes.size(); start = next.fetch_add(piece))
      read_part((chunk * chunk_bytes_) + start, bytes.subspan(start, std::min(piece, bytes.size() - start)));
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < readers && next < bytes.size())
    others.push_back(std::async(std::launch::async, read_pieces));
  read_pieces();
  for (std::future<void>& other : others) other.get();
}

void ChunkedFile::evict() const {
  fdatasync(descriptor_.number());
  posix_fadvise(descriptor_.number(), 0, 0, POSIX_FADV_DONTNEED);
}

double ChunkedFile::cached_share() const {
  constexpr int samples = 64;
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  int cached = 0;
  for (int k = 0; k < samples; ++k) {
    void* mapped = mmap(nullptr, page, PROT_READ, MAP_SHARED, descriptor_.number(),
                        static_cast<off_t>(size_ / samples * k / page * page));
    unsigned char state = 1;
    if (mapped != MAP_FAILED) {
      mincore(mapped, page, &state);
      munmap(mapped, page);
    }
    cached += state & 1;
  }
  return static_cast<double>(cached) / samples;
}

}  // namespace warpwalk::timing
