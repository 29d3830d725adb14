// The threads and the memory that heavy work may use.
#pragma once

#include <cstdint>
#include <functional>
#include <thread>

namespace warpwalk::system {

// WARPWALK_THREADS, or else the cores that this process may use. Throws InputError if the variable is bad.
std::uint32_t thread_count();

// One that Ctrl-C does not reach, so that the main thread gets it.
std::jthread start_thread(const std::function<void(const std::stop_token&)>& body);

// In bytes. A quarter of the machine's, since each byte of an array has a second one that says whether it was
// written, and a program keeps its own copy.
std::uint64_t memory_share();

}  // namespace warpwalk::system
