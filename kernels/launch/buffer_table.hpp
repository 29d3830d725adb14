// The buffers of a plan in the making. A buffer takes its type from the first pointer that it is passed as.
#pragma once

#include <string>
#include <vector>

#include "kernels/launch/data/contents.hpp"
#include "kernels/launch/spec/recipe.hpp"
#include "kernels/trace/trace.hpp"

namespace warpwalk::launch {

// Errors in a buffer's contents have the place of its definition; other errors have none.
class BufferTable {
 public:
  struct Pointer {
    Address address = 0;
    std::uint64_t length = 0;  // Elements from there to the end.
  };

  // With `unfilled`, the arrays get no contents, and finish() puts there what would give them.
  BufferTable(data::DataContext& context, std::vector<data::LazyContents>* unfilled)
      : context_(&context), unfilled_(unfilled) {}

  // `definition` is what messages quote.
  void declare(const std::string& name, const spec::InputValue& definition, spec::Formula contents);

  [[nodiscard]] bool has(const std::string& name) const;

  // For "x", "x + 4" or "null".
  Pointer point(const spec::Formula& formula, const Layout& pointee);

  // Throws InputError if no launch took one of them.
  std::vector<Array> finish();

 private:
  struct Entry {
    spec::InputValue definition;
    spec::Formula contents;
    Array array;
    data::LazyContents lazy;
    bool is_made = false;
  };

  void make(Entry& entry, const Layout& element);

  data::DataContext* context_;
  std::vector<data::LazyContents>* unfilled_;
  std::vector<Entry> entries_;
  std::uint64_t total_size_ = 0;
};

}  // namespace warpwalk::launch
