// Groups a launch's blocks into sorts that have the same data flow. See docs/data-flow.md.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "kernels/screening/hashing.hpp"
#include "kernels/trace/records.hpp"
#include "kernels/trace/screening.hpp"

namespace warpwalk::screening {

// One block's accesses at one site to one global array.
struct SiteSpan {
  std::uint32_t site = 0;
  std::uint32_t region = 0;
  bool writes = false;
  std::uint64_t first = ~std::uint64_t{0};
  std::uint64_t end = 0;
  // Sums of a random weight for each access, and of that times its offset. From these comes a hash of the
  // offsets past `first`, which is known only at the end.
  std::uint64_t weights = 0;
  std::uint64_t weighted = 0;
};

struct BlockSignature {
  std::uint64_t block = 0;
  std::uint64_t hash = 0;
  std::vector<SiteSpan> spans;  // By site and region.
};

// Is told what a block does. The order among its warps does not matter.
class BlockSigner {
 public:
  explicit BlockSigner(std::size_t sites) : slots_(sites) {}

  void start(std::uint64_t block);
  void mix_in(std::uint32_t warp, Bits value) { hashes_[warp] = mixed(hashes_[warp] + value); }
  // `pattern` is a hash of how the lanes lie in the bytes of `access`.
  void access_global(std::uint32_t warp, const SiteSpan& access, Bits pattern);
  BlockSignature finish();

 private:
  BlockSignature signature_;
  std::vector<std::uint32_t> slots_;  // For each site, where its span was last found.
  std::array<std::uint64_t, warp_size> hashes_{};
};

class BlockSorter {
 public:
  // In any order.
  void add(const BlockSignature& signature);
  // As in Survey.
  std::vector<BlockSort> finish(const Dim3& grid) &&;

 private:
  std::map<std::uint64_t, BlockSort> sorts_;  // By hash.
  std::uint64_t numbers_held_ = 0;
  bool has_too_many_ = false;
};

}  // namespace warpwalk::screening
