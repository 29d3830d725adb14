// The kernels that the estimate is judged on. A ladder is a file in ladders/SET with several variants of one
// job. A line "//> NAME: FLAGS" gives a variant's launch, and "//> NAME: FILE.json" its launch file. The
// kernel is NAME unless the flags say otherwise, and "//> all: FLAGS" has what the variants after it leave
// out.
#pragma once

#include <string>
#include <vector>

#include "kernels/launch/spec/request.hpp"

namespace warpwalk::tests {

struct Variant {
  std::string ladder;
  std::string name;  // "product/naive".
  spec::Request request;
};

// By ladder, then as written. Throws InputError.
std::vector<Variant> variants_of(const std::string& set);

// As that of a recorded timing.
std::string hash_of(const Variant& variant);

}  // namespace warpwalk::tests
