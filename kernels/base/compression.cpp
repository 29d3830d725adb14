#include "kernels/base/compression.hpp"

#include <zstd.h>

#include <memory>

#include "kernels/base/error.hpp"

namespace warpwalk::inline base {

std::string compress(std::string_view data, int level) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  require(context != nullptr, "no memory for a compressor");
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  // Not zeroed, so the pages that the frame does not reach are never touched.
  const std::size_t capacity = ZSTD_compressBound(data.size());
  const auto frame = std::make_unique_for_overwrite<char[]>(capacity);
  const std::size_t size = ZSTD_compress2(context.get(), frame.get(), capacity, data.data(), data.size());
  require(ZSTD_isError(size) == 0, "compression failed");
  return {frame.get(), size};
}

std::optional<std::string> decompress(std::string_view frame, std::size_t size_limit) {
  // A block of 4 bytes expands to 128 KiB at most. A frame that claims more is damaged, and gets no memory.
  constexpr std::size_t greatest_ratio = ZSTD_BLOCKSIZE_MAX / 4;
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > size_limit || size / greatest_ratio > frame.size()) return std::nullopt;
  std::string data(size, '\0');
  if (ZSTD_decompress(data.data(), data.size(), frame.data(), frame.size()) != size) return std::nullopt;
  return data;
}

}  // namespace warpwalk::inline base
