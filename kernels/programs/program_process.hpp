// A running program, from warpwalk's end of the protocol: its calls, its memory and its output.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/programs/protocol.hpp"
#include "kernels/system/spawn.hpp"
#include "kernels/trace/value.hpp"

namespace warpwalk::programs {

// Thrown when the program has ended, or must, instead of going on with the protocol.
struct ProgramEnded {};

struct ProcessExit {
  int status = 0;  // As waitpid() gives it.
  protocol::CrashReport crash_report;
};

class ProgramProcess {
 public:
  // `goes_on` is asked now and then while the program is waited for. Throws InputError.
  ProgramProcess(const std::filesystem::path& program, const std::vector<std::string>& words,
                 std::function<bool()> goes_on);
  ProgramProcess(const ProgramProcess&) = delete;
  ProgramProcess& operator=(const ProgramProcess&) = delete;
  ~ProgramProcess();

  // With the accesses that the host made before it.
  protocol::Call next_call(std::vector<protocol::Access>& accesses);
  void finish_call(std::uint64_t result) { command(protocol::Action::finish, 0, result); }

  void write(std::uint64_t address, const void* source, std::uint64_t size);
  Bytes read(std::uint64_t address, std::uint64_t size);
  protocol::Location locate(std::uint64_t address);
  // 0 if there is no room.
  std::uint64_t map(std::uint64_t wanted, std::uint64_t size);
  void unmap(std::uint64_t address, std::uint64_t size) { command(protocol::Action::unmap, address, size); }

  // `marks` are of protocol::marks.
  void mark(std::uint64_t address, std::uint64_t size, std::uint8_t marks) {
    command(protocol::Action::mark, address, size, marks);
  }
  void unmark(std::uint64_t address, std::uint64_t size, std::uint8_t marks) {
    command(protocol::Action::unmark, address, size, marks);
  }
  void copy_marks(std::uint64_t target, std::uint64_t source, std::uint64_t size) {
    command(protocol::Action::copy_marks, target, size, source);
  }
  // `written` is as in Contents.
  void unmark_written(std::uint64_t address, std::uint64_t size, const Bytes& written);

  void print(int descriptor, std::string_view text);

  // Interrupts the program if asked to, and waits for its end.
  ProcessExit end(bool interrupt);

  [[nodiscard]] const std::string& output() const { return output_; }
  [[nodiscard]] bool output_is_cut() const { return output_is_cut_; }

 private:
  void command(protocol::Action action, std::uint64_t address, std::uint64_t value, std::uint64_t extra = 0);
  void send(const void* source, std::uint64_t size);
  void receive(void* target, std::uint64_t size);
  void await(short events);
  bool take_output();
  [[nodiscard]] bool has_ended() const;

  std::function<bool()> goes_on_;
  system::Descriptor calls_;
  system::Descriptor crash_report_;
  system::Descriptor printed_;
  pid_t process_ = 0;
  std::string output_;
  bool output_is_cut_ = false;
};

}  // namespace warpwalk::programs
