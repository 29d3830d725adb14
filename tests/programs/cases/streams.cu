// Races between streams, and loops that wait for the GPU.
#include <chrono>
#include <thread>

#include "cases.cuh"

constexpr int rounds = 8;

__global__ void every_other(float* y, int first) { y[first + 2 * threadIdx.x] = 1; }
__global__ void tally(float* total) { atomicAdd(total, 1.0F); }

// {"finds": ["race"], "says": ["in stream 2, reads `x[0]` to `x[63]`", "cudaMemcpyAsync on line"]}
CASE(launch_overtakes_its_copy) {
  Floats x, y;
  Pinned source;
  Stream copies, work;
  Event copied;
  cudaMemcpyAsync(x, source, bytes, in, copies);
  cudaEventRecord(copied, copies);
  if (cured) cudaStreamWaitEvent(work, copied);
  twice<<<1, n, 0, work>>>(x, y, n);  // here
}

// {"finds": ["race"], "says": ["do not wait for each other"]}
CASE(default_stream_passes_a_non_blocking_one) {
  Zeros x, y;
  Stream stream(cured ? cudaStreamDefault : cudaStreamNonBlocking);
  twice<<<1, n, 0, stream>>>(x, y, n);
  cudaMemcpy(data, y, bytes, out);  // here
}

// {"finds": ["race"], "says": ["this cudaMemcpy may return before it is done"]}
CASE(pageable_copy_is_only_staged) {
  Floats x, y;
  Pinned source;
  Stream stream(cudaStreamNonBlocking);
  cudaMemcpy(x, cured ? source.cells : data, bytes, in);
  twice<<<1, n, 0, stream>>>(x, y, n);  // here
}

// {"finds": ["race"], "says": ["writes `y[0]`"]}
CASE(interleaved_cells) {
  Zeros y, total(1);
  Stream one, other;
  tally<<<1, 1, 0, one>>>(total);
  tally<<<1, 1, 0, other>>>(total);
  every_other<<<1, n / 2, 0, one>>>(y, 0);
  every_other<<<1, n / 2, 0, other>>>(y, cured ? 1 : 0);  // here
}

// {"finds": ["race"]}
CASE(streams_share_a_buffer) {
  Floats x(rounds * n), y(rounds * n);
  Pinned host(rounds * n);
  Stream streams[2];
  for (int k = 0; k < rounds; ++k) {
    float* slot = x + (cured ? k * n : 0);
    cudaMemcpyAsync(slot, host + k * n, bytes, in, streams[k % 2]);  // here
    twice<<<1, n, 0, streams[k % 2]>>>(slot, y + k * n, n);
    cudaMemcpyAsync(host + k * n, y + k * n, bytes, out, streams[k % 2]);
  }
  cudaDeviceSynchronize();
}

// {"finds": ["race"], "says": ["waits for nothing, since its memory is from cudaMallocAsync"]}
CASE(free_of_pool_memory_does_not_wait) {
  Zeros y;
  Stream one, other;
  float* scratch;
  cured ? cudaMalloc(&scratch, bytes) : cudaMallocAsync(&scratch, bytes, one);
  every_other<<<1, 1, 0, one>>>(y, 0);
  cudaFree(scratch);
  every_other<<<1, 1, 0, other>>>(y, 0);  // here
}

// {"finds": ["race"], "says": ["may not have allocated yet"]}
CASE(pool_memory_used_before_its_allocation) {
  Stream one, other;
  Event allocated;
  float* scratch;
  cudaMallocAsync(&scratch, bytes, one);
  cudaEventRecord(allocated, one);
  if (cured) cudaStreamWaitEvent(other, allocated);
  cudaMemsetAsync(scratch, 0, bytes, other);  // here
  cudaFreeAsync(scratch, other);
}

// {"finds": ["race"], "says": ["in stream 2, frees", "may still be using it"]}
CASE(pool_memory_freed_in_another_stream) {
  Stream one, other;
  Event used;
  for (int k = 0; k < 2; ++k) {
    float* scratch;
    cudaMallocAsync(&scratch, bytes, one);
    every_other<<<1, 1, 0, one>>>(scratch, 0);
    cudaEventRecord(used, one);
    if (cured) cudaStreamWaitEvent(other, used);
    cudaFreeAsync(scratch, other);  // here
  }
}

// {"finds": ["race"], "says": ["Freeing memory from cudaMallocAsync waits for nothing"]}
CASE(pool_memory_freed_by_the_host) {
  float* scratch;
  cudaMallocAsync(&scratch, bytes, nullptr);
  every_other<<<1, 1>>>(scratch, 0);
  if (cured) cudaStreamSynchronize(nullptr);
  cudaFree(scratch);  // here
}

// {"finds": []}
CASE(pool_memory_in_the_default_stream) {
  Stream stream;
  float* scratch;
  cudaMallocAsync(&scratch, bytes, nullptr);
  every_other<<<1, 1, 0, stream>>>(scratch, 0);
  cudaFreeAsync(scratch, nullptr);
}

// {"finds": ["race"], "says": ["a different stream in each host thread"]}
CASE(each_thread_has_its_own_stream) {
  Zeros y;
  for (int k = 0; k < 2; ++k) {
    const auto launch = [&] { every_other<<<1, 1, 0, cudaStreamPerThread>>>(y, 0); };  // here
    cured ? launch() : std::thread(launch).join();
  }
}

// {"finds": ["race"], "says": ["need not make the host wait"]}
CASE(async_copy_to_pageable_memory_orders_nothing) {
  Zeros y;
  Stream one, other;
  cudaMemcpyAsync(data, y, bytes, out, one);
  if (cured) cudaStreamSynchronize(one);
  every_other<<<1, 1, 0, other>>>(y, 0);  // here
}

// {"finds": ["host-wait"], "says": ["cudaMemcpy is a blocking copy"]}
CASE(blocking_copies) {
  Floats x, y;
  for (int k = 0; k < (cured ? 2 : rounds); ++k) {
    cudaMemcpy(x, data + k * n, bytes, in);
    twice<<<1, n>>>(x, y, n);
    cudaMemcpy(data + k * n, y, bytes, out);  // here
  }
}

// {"finds": ["host-wait"], "says": ["reads the result in each iteration"]}
CASE(result_read_each_round) {
  Zeros total(1);
  for (int k = 0; k < 40; ++k) {
    tally<<<1, 1>>>(total);
    if (!cured || k % 10 == 9) cudaMemcpy(data, total, sizeof(float), out);  // here
  }
}

// {"finds": ["host-wait"], "says": ["wait once, after the loop"]}
CASE(device_synchronised) {
  Zeros x, y;
  for (int k = 0; k < rounds; ++k) {
    twice<<<1, n>>>(x, y, n);
    twice<<<1, n>>>(y, x, n);
    if (!cured) cudaDeviceSynchronize();  // here
  }
}

// {"finds": ["host-wait"], "says": ["is given pageable memory"]}
CASE(pageable_async_copies) {
  Floats x(rounds * n), y(rounds * n);
  Pinned pinned(rounds * n);
  Stream streams[2];
  float* host = cured ? pinned.cells : data;
  for (int k = 0; k < rounds; ++k) {
    cudaMemcpyAsync(x + k * n, host + k * n, bytes, in, streams[k % 2]);  // here
    twice<<<1, n, 0, streams[k % 2]>>>(x + k * n, y + k * n, n);
  }
  cudaDeviceSynchronize();
}

// {"finds": ["host-wait"], "says": ["reuses one buffer", "Alternate between two buffers"]}
CASE(one_slot) {
  Floats x(2 * n), y(2 * n);
  Pinned staging(2 * n);
  Event done[2];
  for (int k = 0; k < rounds; ++k) {
    const int slot = cured ? k % 2 : 0;
    cudaEventSynchronize(done[slot]);  // here
    staging.cells[slot * n] = k;
    cudaMemcpyAsync(x + slot * n, staging + slot * n, bytes, in);
    twice<<<1, n>>>(x + slot * n, y + slot * n, n);
    cudaEventRecord(done[slot]);
  }
}

// {"finds": ["host-wait"], "says": ["for the work that was just queued"]}
CASE(waits_for_the_newest_stream) {
  Zeros x, y(2 * n);
  Stream streams[2];
  for (int k = 0; k < rounds; ++k) {
    twice<<<1, n, 0, streams[k % 2]>>>(x, y + k % 2 * n, n);
    cudaStreamSynchronize(streams[(k + cured) % 2]);  // here
  }
}

// {"finds": ["host-wait"], "says": ["`twice` goes to the default stream"]}
CASE(two_slots_and_a_launch_in_the_default_stream) {
  Floats x(2 * n), y(2 * n);
  Pinned host(2 * n);
  Stream streams[2];
  for (int k = 0; k < rounds; ++k) {
    const int s = k % 2;
    cudaStreamSynchronize(streams[s]);
    cudaMemcpyAsync(x + s * n, host + s * n, bytes, in, streams[s]);
    twice<<<1, n, 0, cured ? streams[s].handle : nullptr>>>(x + s * n, y + s * n, n);  // here
  }
}

// {"finds": ["host-wait"], "says": ["`twice` goes to the default stream"]}
CASE(launch_in_the_default_stream) {
  Floats x(rounds * n), y(rounds * n);
  Pinned host(rounds * n);
  Stream streams[2];
  for (int k = 0; k < rounds; ++k) {
    cudaMemcpyAsync(x + k * n, host + k * n, bytes, in, streams[k % 2]);
    twice<<<1, n, 0, cured ? streams[k % 2].handle : nullptr>>>(x + k * n, y + k * n, n);  // here
  }
}

// {"finds": ["host-wait"], "says": ["Allocate once before the loop"]}
CASE(allocation_in_the_loop) {
  Zeros x, y;
  for (int k = 0; k < rounds; ++k) {
    float* scratch = y;
    if (!cured) cudaMalloc(&scratch, bytes);  // here
    twice<<<1, n>>>(x, scratch, n);
    if (!cured) cudaFree(scratch);
  }
}

// {"finds": ["host-wait"]}
CASE(whole_loop_is_timed) {
  Zeros x, y;
  const auto start = std::chrono::steady_clock::now();
  for (int k = 0; k < rounds; ++k) {
    twice<<<1, n>>>(x, y, n);
    if (!cured) cudaDeviceSynchronize();  // here
  }
}

void fill_and_launch(float* x, float* y) {
  cudaMemcpy(x, data, bytes, in);
  twice<<<1, n>>>(x, y, n);
}

// {"finds": []}
CASE(each_round_is_timed) {
  Zeros x, y;
  Event start, stop;
  for (int k = 0; k < rounds; ++k) {
    cudaEventRecord(start);
    twice<<<1, n>>>(x, y, n);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(data + k, start, stop);
  }
  for (int k = 0; k < rounds; ++k) {
    const auto begun = std::chrono::steady_clock::now();
    fill_and_launch(x, y);
    cudaDeviceSynchronize();
    data[k] = (std::chrono::steady_clock::now() - begun).count();
  }
}

// {"finds": []}
CASE(waits_once_for_a_batch) {
  Zeros x, y, total(1);
  for (int k = 0; k < 4; ++k) {
    for (int step = 0; step < 5; ++step) twice<<<1, n>>>(x, y, n);
    tally<<<1, 1>>>(total);
    cudaMemcpy(data, total, sizeof(float), out);
  }
}

int main(int argc, char** argv) { return run_case(argc, argv); }
