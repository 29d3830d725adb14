// Judges each of the host's accesses by the marks on its bytes. The program is compiled as if for
// ThreadSanitizer, so it calls a hook before every access; the hooks are ours.
#pragma once

#include "kernels/programs/client/marks.hpp"

namespace warpwalk::client {

// These only move or look at bytes, which is no use of their values. `instruction` tells callers apart.
void note_read(Span bytes, const void* instruction);
void note_write(Span bytes, const void* instruction);
void note_poll(Span bytes, const void* instruction);

// A read of one value.
void note_use(Span bytes, const void* instruction);

// Decides whether this thread's last read of an unwritten value only copied it. Call it before a call to
// warpwalk, and before memory goes away or has its marks copied.
void settle_unwritten_read();

// Whether this thread has done real work since this was last asked.
bool take_busy_state();

}  // namespace warpwalk::client
