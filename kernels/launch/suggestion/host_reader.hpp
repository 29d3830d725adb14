// Steps through host code with the values that it can tell. A branch that it cannot decide is entered, and a
// loop only once; what they assign is unknown after them.
#pragma once

#include <deque>
#include <initializer_list>

#include "kernels/launch/suggestion/host_launches.hpp"

namespace warpwalk::suggestion {

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words);

// What the brackets that open at `open` hold.
TokenSpan inside(TokenSpan tokens, std::size_t open);

// As a variable of that type would hold it.
Value converted(Value value, std::string_view type);

// From the arguments of a constructor or a cast.
Value constructed(std::string_view type, std::vector<Value> arguments);

class HostReader {
 public:
  HostReader(const SourceTree& tree, const TypeSizes& sizes, const Replacements& replacements)
      : tree_(tree), sizes_(sizes), replacements_(replacements), expansion_(tree, replacements) {}

  HostLaunches read();

 private:
  struct Function {
    std::string_view name;
    std::vector<Token> tokens;
    bool was_called = false;
  };

  struct Call {
    std::string_view name;
    std::vector<TokenSpan> template_arguments;
    std::vector<TokenSpan> arguments;
  };

  // The words before a declared name.
  struct DeclaredType {
    std::string name;
    std::size_t length = 0;  // 0 if the tokens declare nothing.
  };

  // Any text may be read, so both the work and the depth of recursion are bounded.
  class Step {
   public:
    Step(HostReader& reader, TokenSpan tokens);
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { --reader_.depth_; }
    [[nodiscard]] bool is_allowed() const;

   private:
    HostReader& reader_;
  };

  // host_statements.cpp
  void add_part(const pruning::Declaration& part, const SourceTree::File& file);
  void note_shared_array(const SourceTree::Part& kernel);
  void run_block(TokenSpan code);
  void run_statement(TokenSpan code);
  void run_if(TokenSpan code);
  void run_loop(TokenSpan head, TokenSpan body);
  void run_uncertain(std::initializer_list<TokenSpan> statements);
  void run_simple(TokenSpan code);
  [[nodiscard]] DeclaredType declared_type(TokenSpan code);
  void declare(const std::string& type, TokenSpan declarator);
  Value named_value(std::string_view name, TokenSpan tokens);

  // host_expressions.cpp
  Value evaluate(TokenSpan tokens);
  Value evaluate_operand(TokenSpan tokens);
  Value evaluate_postfix(TokenSpan tokens);
  std::vector<Value> evaluate_all(const std::vector<TokenSpan>& items);
  Value assign(TokenSpan target, Value value);
  Value* variable(std::string_view name);
  Value* place(TokenSpan tokens);
  std::string type_named(TokenSpan tokens);
  Value size_of(TokenSpan tokens);

  // host_calls.cpp
  Value make_call(const Call& call);
  Value call_own(Function& function, const Call& call);
  bool call_runtime(const Call& call, const std::vector<Value>& values);
  void forget_contents(const std::vector<Value>& arguments);
  void launch(TokenSpan kernel, const std::vector<TokenSpan>& shape, const std::vector<TokenSpan>& arguments);
  std::string instance_name(TokenSpan kernel, const std::vector<Value>& arguments);

  const SourceTree& tree_;
  const TypeSizes& sizes_;
  const Replacements& replacements_;
  Expansion expansion_;
  std::deque<Function> functions_;

  std::deque<Value> variables_;  // The globals, then each open scope's.
  std::size_t global_count_ = 0;
  std::size_t frame_ = 0;              // Where the current function's start.
  std::vector<std::size_t> assigned_;  // The variables that uncertain code has changed.
  bool is_uncertain_ = false;
  bool in_function_ = false;
  std::optional<Value> returned_;
  std::size_t work_ = 0;
  int depth_ = 0;

  std::vector<HostBuffer> buffers_;
  std::map<std::string_view, HostBuffer> symbols_;
  HostLaunches found_;
};

}  // namespace warpwalk::suggestion
