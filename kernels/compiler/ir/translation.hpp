// The state of translating IR to PTX. Its functions are spread over the translate_*.cpp files, by subject.
// The PTX has the shape of NVRTC's debug or optimised build, which the lowering knows how to read.
#pragma once

#include <fmt/format.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "kernels/base/error.hpp"
#include "kernels/compiler/ir/debug_entries.hpp"
#include "kernels/compiler/ir/module.hpp"

namespace warpwalk::ir {

// The job's macro declares a variable of this name in each `return`.
constexpr std::string_view return_mark = "__warpwalk_return";

// State spaces, as a load names them. A generic pointer has none.
constexpr std::string_view global_memory = ".global";
constexpr std::string_view read_only_memory = ".global.nc";
constexpr std::string_view shared_memory = ".shared";

// An initial value. Zeros follow its bytes.
struct Image {
  Bytes bytes;
  std::map<std::uint64_t, Value> addresses;  // By offset.
};

// Throws Unreadable.
Image image_of(const Value& initial);

// translate_module.cpp
class ModuleTranslation {
 public:
  ModuleTranslation(const Module& parsed, const std::vector<SourceFile>& user_files, bool is_optimised);

  // The kernels, the user's variables, and all that they use. Throws InputError.
  std::string run();

  // Its name in the PTX. It will be translated too.
  std::string symbol(const std::string& name);
  [[noreturn]] void refuse(std::string_view what) const;
  void move_to(const Node& node);
  [[nodiscard]] bool is_constant(const std::string& name) const { return constants_.contains(name); }

  const Module& module;
  bool optimises;
  DebugEntries debug;

 private:
  std::string translate_global(const Global& global);

  const std::vector<SourceFile>& user_files_;
  Place place_;  // The last in the user's code, or that which first used the library code at hand.
  std::set<std::string> constants_;  // The __constant__ variables.
  std::set<std::string> wanted_;
  std::vector<std::pair<std::string, Place>> pending_;
};

class FunctionTranslation {
 public:
  FunctionTranslation(ModuleTranslation& unit, const Function& function);
  std::string run();

 private:
  // A value's registers or constants, one for each of its leaves.
  using Parts = std::vector<std::string>;

  // An alloca that is only loaded and stored lives in a register.
  struct Local {
    Leaf leaf;
    std::vector<std::size_t> stores;  // Their positions in the function.
    std::string holder;
    std::uint32_t entry = no_index;
    bool is_constant = false;
  };

  struct Pointer {
    std::string base;  // In shared memory it has 32 bits.
    std::int64_t offset = 0;
    std::string_view space;
  };

  // translate_function.cpp
  template <typename... Arguments>
  void emit(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    code_ += fmt::format(format, std::forward<Arguments>(arguments)...) + ";\n";
  }
  [[nodiscard]] const char* register_prefix(std::uint32_t bits) const;
  std::string new_register(const Leaf& leaf);
  std::string compute(const Leaf& result, std::string_view mnemonic, const Parts& inputs);
  std::string copy(const Leaf& leaf, const std::string& source);
  Parts parts(const Value& value);
  std::string scalar(const Value& value) { return parts(value).at(0); }
  void translate(const Instruction& instruction);
  Parts result_of(const Instruction& instruction);

  // translate_control.cpp
  std::string label_of(const std::string& block);
  const Block& block_named(const std::string& label);
  void order_blocks();
  const Parts& incoming(const Instruction& phi);
  void assign(const Parts& registers, const Value& value);
  Parts translate_choice(const Instruction& select);
  void translate_branch(const Instruction& branch);
  void translate_return(const Instruction& instruction, bool is_early);
  void finish_body();

  // translate_variables.cpp
  void find_locals();
  [[noreturn]] void refuse_local(const Instruction& allocation);
  void place_locals();
  std::string reserve(std::uint64_t size, std::uint64_t alignment);
  std::uint32_t scope_entry(const Node& scope);
  void describe(const Instruction& declaration);
  void locate(const Instruction& instruction);
  void enter_scope(const Node* scope);
  std::string read_local(const Instruction& load, const Local& local);
  void write_local(Local& local, const Value& value);

  // translate_arithmetic.cpp
  std::string extended(const Leaf& leaf, const std::string& value, char sign);
  std::string resized(const Leaf& from, const Leaf& to, const std::string& value, char sign);
  std::string translate_binary(const Instruction& instruction);
  std::string translate_comparison(const Instruction& instruction);
  std::string translate_cast(const Instruction& instruction);

  // translate_wide.cpp
  Parts translate_wide(const Instruction& instruction);
  Parts wide_cast(const Instruction& instruction);
  Parts wide_shift(const Instruction& instruction);
  Parts call_helper(std::string_view name, const Instruction& instruction);

  // translate_memory.cpp
  std::string address_of(const Value& global);
  std::string translate_address(const Instruction& instruction);
  void mark_alignment(const Pointer& address, std::uint64_t alignment, std::uint64_t offset);
  Parts load(const Type& type, const Pointer& address, const Instruction* access = nullptr);
  void store(const Type& type, const Pointer& address, const Parts& value,
             const Instruction* access = nullptr);
  Parts translate_load(const Instruction& instruction);
  void translate_block_move(const Instruction& call, bool fills);

  // translate_calls.cpp
  std::string take_parameters();
  Parts translate_call(const Instruction& call);
  Parts translate_intrinsic(const Instruction& call);
  Parts translate_assembly(const Instruction& instruction);

  // translate_pointers.cpp
  [[nodiscard]] const Instruction* definition(const Value& value, std::string_view opcode = "") const;
  [[nodiscard]] bool is_only_loaded(const std::string& name) const;
  std::string_view space_of_choice(const Instruction& choice);
  Pointer pointer(const Value& value);
  std::string generic(const Pointer& address);
  void add_index(Pointer& address, const Value& whole_index, std::uint64_t size);
  Pointer element_pointer(const Instruction& instruction);
  void infer_space(const Instruction& instruction);

  // translate_optimised.cpp
  Parts translate_select(const Instruction& select);
  std::string multiply_add(const Instruction& sum);
  std::string divide_by_constant(const Instruction& division);
  Parts select_instruction(const Instruction& instruction);
  std::string translate_idiom(std::string_view name, const Instruction& call);
  void locate_inlined(const Instruction& instruction);

  ModuleTranslation& unit_;
  const Metadata& metadata_;
  const Function& function_;
  std::vector<Block> blocks_;
  const Block* block_ = nullptr;
  std::string code_;
  std::map<std::uint32_t, std::uint32_t> register_counts_;  // By width.
  std::map<std::string, Parts> values_;
  std::map<std::string, Parts> incoming_;  // For a phi, what the blocks before it write.
  std::map<std::string, std::string> labels_;
  Parts result_;
  bool reaches_end_ = false;

  // Only an optimised build has these.
  std::map<std::string, const Instruction*> definitions_;
  std::map<std::string, Pointer> pointers_;
  std::map<std::string, std::string> computed_;  // In the block at hand: the register of each expression.

  std::map<std::string, Local> locals_;
  std::set<const Instruction*> overwritten_loads_;  // Their local changes while their value is needed.
  std::map<std::string, std::string> arguments_;  // For each register of a parameter, the one it was read to.
  std::map<std::string, std::pair<std::uint64_t, std::uint64_t>>
      stack_slots_;  // By register: offset and size.
  std::uint64_t stack_size_ = 0;

  std::uint32_t entry_ = no_index;
  bool is_users_ = false;
  std::set<const Node*> named_scopes_;  // Those that declare a variable.
  std::map<const Node*, std::uint32_t> scope_entries_;
  std::set<const Node*> return_scopes_;
  const Node* scope_ = nullptr;
  const Node* assembly_ = nullptr;  // The location of inline PTX whose outputs are being stored.
  std::string line_;
  std::uint32_t label_count_ = 0;
};

}  // namespace warpwalk::ir
