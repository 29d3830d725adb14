// Finds which part of the program's memory an address lies in.
#include <unwind.h>

#include "kernels/programs/client/channel.hpp"
#include "kernels/programs/client/marks.hpp"

// The linker marks the executable's image with these.
extern "C" char __executable_start[], _end[];  // NOLINT(*-reserved-identifier,*-identifier-naming)

namespace warpwalk::client {
namespace {

using protocol::Location;

struct FrameSearch {
  std::uint64_t address = 0;
  std::uint64_t instruction = 0;  // Of the last frame that begins at or below the address.
  Location found;
};

// The unwinder gives each frame's stack pointer, which is the frame address of the function that it called.
_Unwind_Reason_Code visit_frame(_Unwind_Context* frame, void* state) {
  FrameSearch& search = *static_cast<FrameSearch*>(state);
  if (_Unwind_GetCFA(frame) <= search.address) {
    search.instruction = _Unwind_GetIP(frame);
    return _URC_NO_REASON;
  }
  if (search.instruction != 0) {
    search.found = {.part = Location::Part::stack,
                    .base = _Unwind_GetCFA(frame),
                    .instruction = search.instruction - address_of(__executable_start)};
  }
  return _URC_END_OF_STACK;
}

}  // namespace

Location locate(std::uint64_t address) {
  if (const std::uint64_t size = heap_block_size(address)) return {Location::Part::heap, address, size};
  if (address >= address_of(__executable_start) && address < address_of(_end))
    return {Location::Part::image, address_of(__executable_start)};
  FrameSearch search{address};
  _Unwind_Backtrace(visit_frame, &search);
  return search.found.part == Location::Part::stack ? search.found : heap_block_around(address);
}

}  // namespace warpwalk::client
