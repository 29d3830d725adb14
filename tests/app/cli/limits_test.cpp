// Each limit of docs/limits.md is met under a cap on memory and processor time, and so is a full disk.
#include "tests/app/cli/shell.hpp"

namespace warpwalk::tests {
namespace {

class Limits : public ShellTest {
 protected:
  Limits() { folder.write("k.cu", "__global__ void k(int* x) { *x = 1; }"); }

  void expect_capped(const std::string& words, const std::string& message, int status = 2) {
    const Ran ran =
        run("ulimit -v 1000000; ulimit -t 10; WARPWALK_THREADS=1 warpwalk check --device cpu " + words);
    EXPECT_EQ(ran.status, status) << words;
    EXPECT_THAT(ran.out + ran.err, testing::HasSubstr(message));
  }

  void make_sparse(const std::string& name, std::uint64_t mebibytes) {
    folder.write(name, "");
    std::filesystem::resize_file(folder.path() / name, (mebibytes << 20) + 1);
  }
};

TEST_F(Limits, AFileThatIsTooLargeIsNotRead) {
  for (const auto& [name, size] : {std::pair{"big.cu", 16},
                                   {"big.h", 16},
                                   {"big.json", 16},
                                   {"big.csv", 128},
                                   {"big.npy", 4096},
                                   {"big.wwt", 8192}})
    make_sparse(name, size);
  expect_capped("big.cu", "big.cu: a source file may hold at most 16 MiB, and this holds 17");
  folder.write("includer.cu", "#include \"big.h\"\n");
  expect_capped("includer.cu", "big.h: a source file may hold at most 16 MiB");
  expect_capped("big.json", "at most 16 MiB");
  expect_capped("k.cu --block 1 --arg x=@big.csv", "at most 128 MiB");
  expect_capped("k.cu --block 1 --arg x=@big.npy", "at most 4096 MiB");
  expect_capped("k.cu --block 1 --arg x=@/dev/zero", "this is a device");
  expect_capped("big.wwt", "at most 8192 MiB");
}

TEST_F(Limits, NestingCannotExhaustTheStack) {
  std::string namespaces;
  std::string keys = "{";
  for (int k = 0; k < 100000; ++k) {
    namespaces += "namespace a {\n";
    keys += '"' + std::to_string(k) + "\": 0,";
  }
  folder.write("deep.cu", namespaces);
  expect_capped("deep.cu", "deep.cu:258: brackets are nested over 256 deep");
  folder.write("deep.json", std::string(100000, '['));
  expect_capped("deep.json", "nested over 64 deep");
  folder.write("wide.json", keys);
  expect_capped("wide.json", "at most 10000 keys");
  expect_capped("k.cu --block '" + std::string(10000, '(') + "'", "over 200 deep");
}

// Each level doubles the work.
constexpr std::string_view endless_template = R"(template <int N, class T> struct Pair;
template <int N, class T> constexpr int bit = bit<N - 1, Pair<0, T>> ^ bit<N - 1, Pair<1, T>>;
template <class T> constexpr int bit<0, T> = 1;
__global__ void k(int* x) { *x = bit<40, int>; }
)";

TEST_F(Limits, AProgramThatNeedsMoreMemoryIsRefusedUnlessItCopes) {
  folder.write("large.cu", R"(int main(int, char** words) {
  size_t size, total;
  char* x;
  cudaMemGetInfo(&size, &total);
  if (cudaMalloc(&x, *words[1] == 'n' ? -4096 : size + 1) != cudaSuccess && *words[1] == 'c') return 0;
  cudaMemset(x, 0, 1);
})");
  const Ran ran = run("warpwalk check large.cu --device cpu -- ignores");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err,
              testing::AllOf(testing::HasSubstr("large.cu:5: this program cannot be traced at this size"),
                             testing::HasSubstr("a quarter of the machine's memory")));
  EXPECT_THAT(ran.out, testing::Not(testing::HasSubstr("api-error")));
  EXPECT_EQ(run("warpwalk check large.cu --device cpu -- copes").status, 0);
  EXPECT_THAT(run("warpwalk check large.cu --device cpu -- negative").out, testing::HasSubstr("[api-error"));
}

TEST_F(Limits, AnAnswerThatNeedsMoreMemoryIsNotGraded) {
  folder.write("large.cu", R"(int main() {
  size_t size, total;
  char* x;
  cudaMemGetInfo(&size, &total);
  cudaMalloc(&x, size + 1);
  cudaMemset(x, 0, 1);
})");
  const Ran ran = run("warpwalk grade pinned_triad large.cu --run-host-code");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.out, testing::AllOf(testing::HasSubstr("large.cu: not graded."),
                                      testing::HasSubstr("large.cu:5: this program cannot be traced"),
                                      testing::HasSubstr("[too-large]")));
}

TEST_F(Limits, NorIsOneThatPassesTheGradersMemory) {
  folder.write("large.cu", R"(__device__ char large[4095u << 20];
__global__ void saxpy(float a, const float* x, float* y, int n) { *y = large[n]; })");
  const Ran ran = run("warpwalk grade saxpy large.cu");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.out, testing::AllOf(testing::HasSubstr("large.cu: not graded."), testing::HasSubstr("4 GB"),
                                      testing::HasSubstr("[too-large]")));
}

TEST_F(Limits, ACompilerThatTakesTooLongIsStopped) {
  folder.write("kernel.cu", std::string(endless_template));
  folder.write("program.cu", std::string(endless_template) + "int main() {}");
  for (const std::string name : {"kernel.cu", "program.cu"}) {
    const Ran ran = run("WARPWALK_COMPILE_SECONDS=1 warpwalk check --device cpu " + name);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err,
                testing::StartsWith(name + ": the compiler was stopped after 1 s of processor time"));
  }
}

TEST_F(Limits, ABadSettingIsNotBlamedOnAnAnswer) {
  for (const std::string name : {"WARPWALK_COMPILE_SECONDS", "WARPWALK_THREADS"}) {
    const Ran ran = run(name + "=2s warpwalk grade saxpy k.cu");
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, testing::HasSubstr(name + " is '2s'"));
  }
}

TEST_F(Limits, AKilledRunLeavesNoFileAndNoCompiler) {
  folder.write("program.cu", std::string(endless_template) + "int main() {}");
  // Under `setsid`, the signal to its group is what Ctrl+C would send.
  for (const std::string words : {"check program.cu", "grade pinned_triad program.cu --run-host-code"}) {
    const Ran ran = run("mkdir -p tmp; TMPDIR=$PWD/tmp setsid warpwalk " + words + R"sh( &
      soon() { for k in $(seq ${2:-2400}); do eval "$1" && return; sleep 0.05; done; echo "never: $1"; }
      compiles() { ls -l /proc/[0-9]*/cwd 2>/dev/null | grep -qF "$(pwd -P)/tmp/"; }
      soon '{ [ -f tmp/*/0/program.cu ] || [ -f tmp/*/home/*/0/answer.cu ]; } && compiles'
      kill -TERM -$!
      soon '! compiles' 100  # Left alone, it would go on for far longer.
      soon '[ -z "$(ls -A tmp)" ]')sh");
    EXPECT_EQ(ran.out, "") << words;
  }
}

TEST_F(Limits, ACompilerThatTakesTooMuchMemoryIsStopped) {
  const std::string endless_macro =
      "#define A(x) x+x+x+x+x+x+x+x+x+x\nint a = A(A(A(A(A(A(A(A(A(A(1))))))))));\n";
  folder.write("kernel.cu", std::string(endless_template));
  folder.write("program.cu", endless_macro + "int main() {}");
  for (const std::string name : {"kernel.cu", "program.cu"})
    expect_capped(name, name + ": the compiler ran out of memory, of which it may use 976 MiB");
  folder.write("typo.cu", "__global__ void k() { printf(\"Error: Memory allocation failure\" 1); }");
  expect_capped("typo.cu", "typo.cu:1: expected");
}

TEST_F(Limits, ARunThatIsTooLargeNeverStarts) {
  expect_capped("k.cu --grid 2^30,65535 --block 1024 --arg x=[0]", "at most 2^34 threads");
  expect_capped("k.cu --block 1 --arg 'x=zeros(2^28 + 1)'", "at most 1024 MiB");
  expect_capped("k.cu --block 1 --arg 'x=zeros(2^28)'", "there is not enough memory");
  folder.write("global.cu", "__device__ char vast[5ull << 30];\n__global__ void k() { vast[0] = 1; }");
  expect_capped("global.cu --block 1", "larger than 4 GiB");
}

TEST_F(Limits, AnEndlessLoopIsStopped) {
  folder.write("loop.cu", "__global__ void k(int* x) { while (*x == 0) {} }");
  expect_capped("loop.cu --block 1 --arg x=[0]", "loop.cu:1: error", 1);
}

TEST_F(Limits, ASpoiltTraceIsRefusedAsSuch) {
  const std::string whole = system::read_file("tests/kernels/trace/fixtures/version2.wwt");
  folder.write("short.wwt", whole.substr(0, whole.size() - 3));
  expect_capped("short.wwt", "this trace is cut short");
  folder.write("damaged.wwt", std::string(whole).replace(100, 4, "junk"));
  expect_capped("damaged.wwt", "this trace is damaged");
  folder.write("newer.wwt", std::string(whole).replace(8, 1, "c"));
  expect_capped("newer.wwt", "from a newer warpwalk");
}

TEST_F(Limits, AFullDiskLosesNothing) {
  // The limit is on files, so the messages go through a pipe.
  const auto on_full_disk = [&](const std::string& words) {
    return run("(ulimit -f 0; XDG_CACHE_HOME=\"$PWD/cache\" warpwalk " + words +
               "; echo status $?) 2>&1 | cat")
        .out;
  };
  const std::string launch = " k.cu --device cpu --block 1 --arg x=[0] ";
  for (const auto& [command, name] : {std::pair<std::string, std::string>{"record -o ", "out/run.wwt"},
                                      {"render -o ", "out/view.svg"},
                                      {"check --junit ", "out/report.xml"}}) {
    folder.write(name, "old");
    EXPECT_THAT(on_full_disk(std::string(command).append(name).append(launch)),
                testing::AllOf(testing::HasSubstr(name + ": cannot write this file"),
                               testing::EndsWith("status 2\n")));
    EXPECT_EQ(system::read_file(folder.path() / name), "old");
  }
  EXPECT_EQ(run("ls -A out").out, "report.xml\nrun.wwt\nview.svg\n");
  EXPECT_THAT(on_full_disk("check" + launch), testing::EndsWith("x = [1]\nNo findings.\nstatus 0\n"));
  EXPECT_EQ(run("find cache -type f").out, "");
  folder.write("p.cpp", "int main() {}");
  EXPECT_THAT(on_full_disk("check p.cpp"), testing::EndsWith("status 2\n"));
  EXPECT_EQ(run("warpwalk events" + launch + ">/dev/full").status, 2);
}

}  // namespace
}  // namespace warpwalk::tests
