// libcu++: atomic_ref at each scope and order, over spans.
// launch: --grid 1 --block 1 --arg x=random(1,26) --arg bins=zeros(10) --arg sum=zeros(1) --arg wide=zeros(2)
// launch: --grid 2 --block 7 --arg x=random(14,26) --arg bins=zeros(10) --arg sum=zeros(1) --arg wide=zeros(2)
// launch: --grid 1 --block 65 --arg x=random(65,26) --arg bins=zeros(10) --arg sum=zeros(1) --arg wide=zeros(2)
// order-dependent

#include <cuda/atomic>
#include <cuda/std/span>

__global__ void atomic_refs(cuda::std::span<const int> x, cuda::std::span<unsigned> bins, float* sum,
                            long long* wide) {
  __shared__ int largest;
  const int value = x[blockIdx.x * blockDim.x + threadIdx.x];
  cuda::atomic_ref<int, cuda::thread_scope_block> block_largest(largest);
  if (threadIdx.x == 0) block_largest.store(0, cuda::memory_order_relaxed);
  __syncthreads();
  block_largest.fetch_max(value, cuda::memory_order_relaxed);
  ++cuda::atomic_ref<unsigned, cuda::thread_scope_device>(bins[value]);
  cuda::atomic_ref<float, cuda::thread_scope_device>(*sum).fetch_add(value, cuda::memory_order_acq_rel);
  long long expected = 0;
  cuda::atomic_ref<long long>(wide[0]).compare_exchange_strong(expected, -1);
  cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
  __syncthreads();
  if (threadIdx.x == 0) cuda::atomic_ref<long long>(wide[1]) -= block_largest.load();
}
