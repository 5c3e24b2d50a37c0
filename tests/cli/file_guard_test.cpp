#include "cli/file_guard.hpp"

#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <functional>
#include <thread>

#include "support/files.hpp"
#include "tests/cli/workspace.hpp"
#include "tests/support/tripwire.hpp"

namespace pmns::cli {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
namespace fs = std::filesystem;

const std::string kBench =
    "pmns bench --methods red64 --baselines none --threads 1 --repetitions 1 ";

class FileGuard : public testing::Test, protected Workspace {
 protected:
  static int status_of(const std::function<void()>& child) {
    const pid_t id = fork();
    if (id == 0) {
      std::signal(SIGINT, SIG_DFL);
      child();
      _exit(0);
    }
    int status = 0;
    waitpid(id, &status, 0);
    return status;
  }

  void become(const std::string& command) const {
    const std::string script = "cd '" + path("") + "' && XDG_CACHE_HOME=$PWD/cache exec '" +
                               fs::path(PMNS_PROGRAM).parent_path().string() + "'/" + command +
                               " 2>.err";
    execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
  }

  void expect_only_output(int status) const {
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) << status << read(".err");
    EXPECT_EQ(std::distance(fs::directory_iterator(path("out")), {}), 1);
  }
};

TEST_F(FileGuard, KeepsEveryInputByAnyName) {
  output(
      "echo 101 >p && echo 103 >q && ln -s p soft.svg && ln p hard && ln p 101 && "
      "pmns gen --modulus p -o p.json");
  const std::string parameters = read("p.json");
  for (const std::string& command : std::vector<std::string>{
           "pmns gen --modulus - -o p <p", "pmns gen --modulus /dev/fd/3 -o p 3<p",
           "pmns gen --modulus 10403 --factors q,p -o p", "pmns gen --modulus p -o soft.svg",
           "pmns gen --modulus hard -o ./p", "pmns gen --modulus 101 -o 101",
           "pmns gen --modulus p -o - 1<>p", "pmns gen --modulus p -o /dev/fd/3 3>>p",
           "pmns mul --modulus p 2 3 >>p", "pmns pow --params p.json 2 3 1<>p.json",
           "pmns verify p.json >>p.json", kBench + "--modulus - -o p <p",
           kBench + "--modulus p --plot soft.svg", kBench + "--modulus p --benchmark_out=hard",
           "pmns choose --modulus 10403 --factors p,q -o p"}) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("is an input")) << command;
    ASSERT_EQ(read("p"), "101\n") << command;
    ASSERT_EQ(read("p.json"), parameters) << command;
  }
}

TEST_F(FileGuard, ReplacesNoKey) {
  output(
      "pmns gen --modulus p256 -o p.json && openssl genrsa -out key.pem 1024 && "
      "openssl pkey -in key.pem -outform DER -out key.der && "
      "openssl pkey -in key.pem -text -noout -out key.txt && iconv -t UTF-16 key.pem >wide.pem");
  write("key.json", R"({"kty": "oct", "k": "AQAB"})");
  write("key.pub", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA me@host\n");
  for (const char* file : {"key.pem", "key.der", "key.txt", "wide.pem", "key.json", "key.pub"}) {
    const std::string before = read(file);
    for (const std::string& command : std::vector<std::string>{
             "pmns gen --modulus 101 -o ", "pmns gen --modulus 101 --force -o ",
             "pmns emit p.json -o ", "pmns choose --bits 256 -o ", kBench + "--bits 256 -o ",
             kBench + "--bits 256 --benchmark_out="}) {
      EXPECT_THAT(run(command + file).err, HasSubstr("key, which no command")) << command << file;
      ASSERT_EQ(read(file), before) << command << file;
    }
  }
}

TEST_F(FileGuard, LetsGenReplaceOnlyAParameterFileUnlessForced) {
  output("echo notes >notes && touch empty");
  EXPECT_THAT(run("pmns gen --modulus 101 -o notes").err, HasSubstr("--force"));
  EXPECT_EQ(read("notes"), "notes\n");
  output("pmns gen --modulus 101 -o notes --force && pmns gen --modulus 103 -o empty");
  output("pmns gen --modulus 103 -o notes");
  EXPECT_EQ(read("notes"), read("empty"));
}

TEST_F(FileGuard, LetsOnlyTheOwnerReadWhatMayBeASecret) {
  const auto mode = [&](const std::string& command) {
    return output("rm -f out && umask 022 && " + command + " && stat -c %a out");
  };
  for (const auto& [modulus, wanted] :
       {std::pair("p256", "644\n"), {"2^127-1", "600\n"}, {"10403 --factors 101,103", "600\n"}}) {
    const std::string gen = std::string("pmns gen --modulus ") + modulus;
    output(gen + " -o p.json");
    for (const std::string& command :
         std::vector<std::string>{gen + " -o out", gen + " -o - >out", gen + " -o /dev/fd/3 3>>out",
                                  "touch out && " + gen + " -o out", "pmns emit p.json -o out",
                                  "pmns emit p.json -o - >out", "pmns verify --full p.json >out"}) {
      EXPECT_EQ(mode(command), wanted) << command;
    }
  }
  EXPECT_EQ(mode("pmns verify p.json >out"), "644\n");
  EXPECT_EQ(mode("pmns prime --bits 200 >out"), "600\n");
  EXPECT_EQ(mode("pmns prime --bits 200 --seed 1 >out"), "644\n");
}

TEST_F(FileGuard, TakesSecretOperandsFromFiles) {
  write("d", "\uFEFF0xe\r\n");
  write("two", "14\n15\n");
  EXPECT_EQ(output("echo 2 | pmns pow --modulus 10403 - d"), "5981\n");
  EXPECT_THAT(run("pmns pow --modulus 10403 2 two").err, HasSubstr("one number"));
  EXPECT_THAT(run("pmns pow --modulus 10403 2 d >>d").err, HasSubstr("is an input"));
}

TEST_F(FileGuard, KeepsOneOutputFromAnother) {
  output("ln -s new.svg link");
  for (const char* files : {"-o link --plot new.svg", "--plot shell.svg >shell.svg"}) {
    EXPECT_THAT(run(kBench + "--bits 256 " + files).err, HasSubstr("twice")) << files;
  }
}

TEST_F(FileGuard, AppendsToALog) {
  output("echo old >log && pmns gen --modulus 101 -o /dev/stdout >>log && " + kBench +
         "--bits 256 -o /dev/stdout >>log");
  EXPECT_THAT(read("log"), StartsWith("old\n" + output("pmns gen --modulus 101 -o -")));
  EXPECT_THAT(read("log"), HasSubstr("red64"));
}

TEST_F(FileGuard, ReadsAndWritesOneSocket) {
  int ends[2];
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  ASSERT_EQ(::write(ends[0], "101\n", 4), 4);
  shutdown(ends[0], SHUT_WR);
  const int status = status_of([&] {
    dup2(ends[1], STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    become("pmns gen --modulus - -o /dev/stdout");
  });
  close(ends[1]);
  EXPECT_EQ(status, 0) << read(".err");
  EXPECT_THAT(detail::read_file("/dev/fd/" + std::to_string(ends[0]), 9999), HasSubstr("\"0x65\""));
  close(ends[0]);
}

TEST_F(FileGuard, LeavesTheOldOrTheNewFileAfterAnInterrupt) {
  output("mkdir out");
  for (const std::string& command :
       {std::string("pmns gen --modulus 10403 --factors 101,103 --force"),
        kBench + "--bits 256 --format json"}) {
    write("out/r", "old");
    const int status = status_of([&] {
      test::signal_on(path("out"), IN_CREATE, SIGINT);
      become(command + " -o out/r");
    });
    expect_only_output(status);
    EXPECT_THAT(read("out/r"), testing::AnyOf("old", testing::EndsWith("}\n")));
  }
}

TEST_F(FileGuard, LetsNoWorkerEndTheProcessDuringAWrite) {
  output("mkdir out && echo old >out/r");
  const int status = status_of([&] {
    start_file_guard();
    std::thread([] {
      while (true) pause();
    }).detach();
    test::signal_on(path("out"), IN_CREATE, SIGINT);
    detail::write_atomically(path("out/r"), "new");
    sleep(10);  // The signal ends this, once the worker has passed it on.
  });
  expect_only_output(status);
  EXPECT_EQ(read("out/r"), "new");
}

}  // namespace
}  // namespace pmns::cli
