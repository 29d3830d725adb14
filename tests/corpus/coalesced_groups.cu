// Cooperative groups: the lanes that arrive together share one atomic to claim their slots.
// launch: --grid 2 --block 7 --arg x=random(14,25) --arg count=zeros(1) --arg slots=zeros(14)
// launch: --grid 1 --block 65 --arg x=random(65,25) --arg count=zeros(1) --arg slots=zeros(65)
// order-dependent

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void coalesced_groups(const int* x, int* count, int* slots) {
  if (x[cg::this_grid().thread_rank()] % 3 == 0) return;
  const cg::coalesced_group group = cg::coalesced_threads();
  int first = 0;
  if (group.thread_rank() == 0) first = atomicAdd(count, group.size());
  const int slot = group.shfl(first, 0) + group.thread_rank();
  slots[slot] = slot + 1;
}
