// The instructions of a program's executable, as objdump prints them in Intel's syntax.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk::programs {

struct MachineInstruction {
  std::string_view name;
  std::vector<std::string_view> operands;  // The destination first.
  std::string_view symbol;                 // Of the address that it names: "printf@plt".
};

class MachineCode {
 public:
  // It is empty if objdump fails.
  explicit MachineCode(const std::filesystem::path& executable);
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  ~MachineCode() = default;

  [[nodiscard]] std::size_t size() const { return lines_.size(); }
  // With no name, past either end.
  MachineInstruction operator[](std::size_t index) const;
  // Each of these is size() if no instruction begins there.
  [[nodiscard]] std::size_t index_of(std::uint64_t address) const;
  [[nodiscard]] std::size_t target_of(const MachineInstruction& jump) const;

 private:
  struct Line {
    std::uint64_t address = 0;
    std::string_view text;
  };

  std::string listing_;
  std::vector<Line> lines_;
};

}  // namespace warpwalk::programs
