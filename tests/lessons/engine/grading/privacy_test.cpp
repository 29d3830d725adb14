// An answer sees no file but its own, the tools' and what the exercise supplies, whichever sandbox there is.
#include <fmt/format.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <thread>

#include "kernels/system/disk.hpp"
#include "kernels/trace/trace_file.hpp"
#include "lessons/engine/exercise/exercise.hpp"
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* right_halve = R"(
__global__ void halve(const float* x, float* y, int n) {
  int i = blockIdx.x * 4 + threadIdx.x;
  if (i < n) y[i] = x[i] / 2;
}
)";

constexpr unsigned landlock_call = 444;
constexpr unsigned namespace_call = SYS_unshare;

// For this thread and the processes that it starts, as on a system that lacks it.
void withdraw(unsigned call) {
  std::array<sock_filter, 4> steps{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog program{steps.size(), steps.data()};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

// Compiling it fails with a message that holds the file, if the file can be read.
std::string quoting(const std::string& directive) {
  return fmt::format("#define S(...) #__VA_ARGS__\nstatic_assert(false, S(\n{}\n));\n{}", directive,
                     right_halve);
}

class Privacy : public ShellTest {
 protected:
  void SetUp() override {
    fs::copy("tests/lessons/engine/grading/version1", folder.path() / "halve");
    folder.write("marks.csv", "PRIVATE,93\n");
    folder.write("class/right.cu", std::string("// PRIVATE\n") + right_halve);
  }

  [[nodiscard]] Ran run_without(const std::vector<unsigned>& calls, const std::string& command) const {
    Ran ran;
    std::thread([&] {
      std::ranges::for_each(calls, withdraw);
      ran = run(command);
    }).join();
    return ran;
  }

  void add_to_launch_file(const std::string& member) const {
    folder.write("halve/launch.json",
                 system::read_file(folder.path() / "halve/launch.json").insert(1, member + ","));
  }

  [[nodiscard]] std::string path_of(const std::string& name) const { return (folder.path() / name).string(); }
};

// The parameter is the call that the system lacks, which leaves the other kind of sandbox.
class PrivacyWithOneSandbox : public Privacy, public testing::WithParamInterface<unsigned> {
 protected:
  void SetUp() override {
    Privacy::SetUp();
    const bool has_other = GetParam() == landlock_call
                               ? run("unshare -Urm mount -t tmpfs none halve").status == 0
                               : syscall(landlock_call, nullptr, 0, 1) > 0;
    if (!has_other) GTEST_SKIP() << "this system lacks that kind of sandbox";
  }

  // All that is printed and reported.
  [[nodiscard]] std::string graded(const std::string& words) const {
    const Ran ran = run_without({GetParam()}, "SOME_PASSWORD=PRIVATE warpwalk grade " + words +
                                                  " --csv m.csv --junit m.xml; cat m.csv m.xml");
    return ran.out + ran.err;
  }
};

INSTANTIATE_TEST_SUITE_P(Lacking, PrivacyWithOneSandbox, testing::Values(landlock_call, namespace_call),
                         [](const auto& kind) { return kind.index == 0 ? "Landlock" : "Namespaces"; });

TEST_P(PrivacyWithOneSandbox, AKernelsCompilerReadsOnlyWhatIsSupplied) {
  add_to_launch_file(R"("include": ["include", "."])");
  folder.write("halve/include/given.txt", "SUPPLIED_TEXT");
  folder.write("halve/given.cuh", "SUPPLIED_HEADER");
  folder.write("halve/withheld.cu", "PRIVATE");
  const std::string marks = path_of("marks.csv");
  int number = 0;
  for (const std::string& text :
       {quoting("#include <given.txt>"), quoting("#include <given.cuh>"), quoting("#include <withheld.cu>"),
        quoting("#include \"../marks.csv\""), quoting("#include <../../marks.csv>"),
        quoting("#include \"" + marks + '"'), "#define M <" + marks + ">\n" + quoting("#include M"),
        quoting("#inc\\\nlude \"" + marks + '"'), quoting("#include \"/proc/self/environ\""),
        quoting("#include \"/proc/self/root" + marks + '"'), std::string("#include \"right.cu\"\n"),
        "#include \"" + path_of("class/right.cu") + "\"\n"})
    folder.write(fmt::format("class/{}.cu", ++number), text);
  EXPECT_THAT(graded("halve class/*.cu"),
              AllOf(Not(HasSubstr("PRIVATE")), HasSubstr("SUPPLIED_TEXT"), HasSubstr("SUPPLIED_HEADER"),
                    HasSubstr("right.cu: passed"), HasSubstr("12.cu: failed"),
                    HasSubstr("An answer must be one file")));
}

TEST_P(PrivacyWithOneSandbox, ARecordedRunHoldsOnlyTheAnswer) {
  folder.write("class/line.cu", "__global__ void halve(const float* x, float* y, int n) {\n#line 1 \"" +
                                    path_of("marks.csv") + "\"\ny[0] = 7; }\n");
  const auto recorded = [&](const std::string& name) {
    std::string texts;
    if (!fs::exists(path_of(name))) return texts;  // Under Landlock alone the answer does not compile.
    for (const SourceFile& file : load_trace(path_of(name), system::disk()).files) texts += file.text;
    return texts;
  };
  EXPECT_THAT(graded("halve class/line.cu --record f.wwt"),
              AllOf(HasSubstr("failed"), Not(HasSubstr("PRIVATE"))));
  EXPECT_THAT(recorded("f.wwt"), Not(HasSubstr("PRIVATE")));
  std::ignore = run_without({landlock_call, namespace_call},
                            "WARPWALK_TRUST_ANSWERS=1 warpwalk grade halve class/line.cu --record open.wwt");
  EXPECT_THAT(recorded("open.wwt"), HasSubstr("PRIVATE")) << "with no sandbox, this answer must get the file";
}

TEST_P(PrivacyWithOneSandbox, AProgramAndItsCompilersReachNoOtherFile) {
  folder.write("echo/exercise.json", R"({"title": "Echo", "task": "Print the word.", "host_code": true,
      "starter": "starter.cu", "solution": "starter.cu", "output": true, "runs": [{}], "arguments": ["word.txt"]})");
  folder.write("word.txt", "supplied");
  folder.write("echo/show.h", R"(#include <cstdio>
      inline void show(const char* name) {
        char word[99];
        if (FILE* file = fopen(name, "r"); file && fscanf(file, "%98s", word) == 1) puts(word);
      })");
  folder.write("echo/starter.cu", "#include \"show.h\"\nint main(int, char** words) { show(words[1]); }");
  const std::string marks = path_of("marks.csv");
  folder.write("class/reads.cu", fmt::format(R"(#include "show.h"
      int main(int, char** words) {{
        show("{0}"), show("marks.csv"), fopen("{0}", "w"), remove("{0}");
        if (getenv("SOME_PASSWORD")) puts(getenv("SOME_PASSWORD"));
        show(words[1]);
      }})",
                                             marks));
  folder.write("class/assembles.cu",
               fmt::format(R"(asm(".data\n.globl text\ntext: .incbin \"{}\"\n.byte 0\n.text");
      extern "C" char text[];
      int main() {{ puts(text); }})",
                           marks));
  folder.write("class/includes.cu", "#include \"" + marks + "\"\nint main() {}");
  EXPECT_THAT(graded("echo class/reads.cu class/assembles.cu class/includes.cu --run-host-code"),
              AllOf(Not(HasSubstr("PRIVATE")), HasSubstr("reads.cu: passed"), HasSubstr("1 of 3 passed")));
  EXPECT_EQ(system::read_file(marks), "PRIVATE,93\n");
}

TEST_P(PrivacyWithOneSandbox, ADataFileFeedsTheRunsButNotTheCompiler) {
  folder.write("halve/x.csv", "PRIVATE,other\n1,0\n2,0\n3,0\n4,0\n5,0\n6,0\n");
  folder.write("class/quotes.cu", quoting("#include \"" + path_of("halve/x.csv") + '"'));
  const Ran ran =
      run("sed -i 's/between(n, 1, 99, seed)/@x.csv:1/' halve/launch.json &&"
          "warpwalk grade halve class/right.cu --write-expected");
  EXPECT_THAT(graded("halve class/*.cu"), AllOf(Not(HasSubstr("PRIVATE")), HasSubstr("right.cu: passed")))
      << ran.err;
}

TEST_F(Privacy, NothingIsGradedWithNoSandboxUnlessTrusted) {
  const Ran refused = run_without({landlock_call, namespace_call},
                                  "WARPWALK_TRUST_ANSWERS= warpwalk grade halve class/right.cu");
  EXPECT_EQ(refused.status, 2);
  EXPECT_EQ(refused.out, "");
  EXPECT_THAT(refused.err, HasSubstr("WARPWALK_TRUST_ANSWERS=1"));
  const Ran trusted = run_without({landlock_call, namespace_call},
                                  "WARPWALK_TRUST_ANSWERS=1 warpwalk grade halve class/right.cu");
  EXPECT_EQ(trusted.status, 0) << trusted.err;
}

TEST_F(Privacy, ALinkMayOnlyLeadToTheStudentsOwnFile) {
  folder.write("class/notes.txt", "PRIVATE");
  folder.write("class/ann/drafts/2.cu", right_halve);
  const Ran ran = run(
      "cd class; ln -s drafts/2.cu ann/own.cu; ln -s ../right.cu ann/outside.cu; ln -s notes.txt notes.cu;"
      "ln -s right.cu copies.cu; ln -s ann bob; warpwalk grade ../halve *.cu */*.cu");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.out,
              AllOf(Not(HasSubstr("PRIVATE")), HasSubstr("right.cu: passed"), HasSubstr("ann/own.cu: passed"),
                    HasSubstr("ann/outside.cu: This is a link to a file outside its folder"),
                    HasSubstr("copies.cu: This is a link to another answer"), HasSubstr("2 of 7 passed")));
}

}  // namespace
}  // namespace warpwalk::tests
