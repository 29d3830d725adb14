// A matcher for a Message, by the words that the command line gives it.
#pragma once

#include <gmock/gmock.h>

#include "kernels/base/message.hpp"

namespace warpwalk::tests {

inline auto says(const char* words) {
  return testing::ResultOf([](const Message& message) { return message.text(); }, testing::HasSubstr(words));
}

}  // namespace warpwalk::tests
