// The traced program's end of the protocol.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <type_traits>

#include "kernels/programs/protocol.hpp"

namespace warpwalk::client {

protocol::Callers callers();

// Sends the call and carries out the commands. A failure becomes the thread's last error.
cudaError_t exchange(protocol::Call& call);

cudaError_t& last_error();

// Whether the program has read a clock since this was last asked.
bool take_clock_reading();

// The size that was asked for the heap block at `address`; 0 if that is not known.
std::uint64_t heap_block_size(std::uint64_t address);
// Slow, since it searches them all.
protocol::Location heap_block_around(std::uint64_t address);

protocol::Location locate(std::uint64_t address);

template <typename Value>
void append(protocol::Call& call, std::size_t& count, Value value) {
  if constexpr (std::is_same_v<Value, dim3>) {
    for (const unsigned size : {value.x, value.y, value.z}) call.arguments[count++] = size;
  } else if constexpr (std::is_pointer_v<Value>) {
    call.arguments[count++] = reinterpret_cast<std::uintptr_t>(value);
  } else {
    call.arguments[count++] = static_cast<std::uint64_t>(value);
  }
}

template <typename... Values>
protocol::Call call_of(const char* function, Values... values) {
  protocol::Call call{.callers = callers()};
  for (std::size_t k = 0; function[k] != '\0'; ++k) call.function[k] = function[k];
  [[maybe_unused]] std::size_t count = 0;
  (append(call, count, values), ...);
  return call;
}

template <typename... Values>
cudaError_t forward(const char* function, Values... values) {
  protocol::Call call = call_of(function, values...);
  return exchange(call);
}

}  // namespace warpwalk::client
