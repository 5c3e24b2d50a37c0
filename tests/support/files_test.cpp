#include "support/files.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "tests/support.hpp"
#include "tests/support/tripwire.hpp"

namespace pmns::test {
namespace {

namespace fs = std::filesystem;
using detail::read_file;
using detail::write_atomically;

std::string name_of(int descriptor) { return "/dev/fd/" + std::to_string(descriptor); }

class Writing : public testing::Test {
 protected:
  const fs::path folder = fs::path(testing::TempDir()) / ("pmns-write-" + std::to_string(getpid()));
  const fs::path file = folder / "file";

  Writing() { fs::create_directories(folder); }
  ~Writing() override { fs::remove_all(folder); }
  [[nodiscard]] auto files() const { return std::distance(fs::directory_iterator(folder), {}); }

  void interrupt_a_write(std::uint32_t event, int signal) const {
    const pid_t child = fork();
    if (child == 0) {
      std::signal(signal, SIG_DFL);
      signal_on(folder, event, signal);
      write_atomically(file, "new", true);
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == signal) << status;
  }
};

// SIGKILL stands for any signal that the writer cannot hold back, as when another thread takes it.
TEST_F(Writing, LeavesTheOldFileOrNoneWhenKilledHalfWay) {
  interrupt_a_write(IN_MODIFY, SIGKILL);
  EXPECT_FALSE(std::filesystem::exists(file));
  write_atomically(file, "old");
  interrupt_a_write(IN_MODIFY, SIGKILL);
  EXPECT_EQ(read_file(file, 9), "old");
}

TEST_F(Writing, FinishesReplacingAFileWhenInterrupted) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    write_atomically(file, "old");
    interrupt_a_write(IN_CREATE, signal);
    EXPECT_EQ(read_file(file, 9), "new");
    EXPECT_EQ(files(), 1);
  }
}

TEST_F(Writing, KeepsTheModeOfTheOldFile) {
  write_atomically(file, "old");
  fs::permissions(file, fs::perms::all);
  write_atomically(file, "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::all);
}

TEST_F(Writing, ContinuesWhereADescriptorStands) {
  const int log = open(file.c_str(), O_WRONLY | O_CREAT, 0600);
  ASSERT_EQ(write(log, "a", 1), 1);
  write_atomically(name_of(log), "b");
  fs::create_symlink("/proc/self/fd/" + std::to_string(log), folder / "link");
  write_atomically(folder / "link", "c");
  ASSERT_EQ(write(log, "d", 1), 1);
  close(log);
  EXPECT_EQ(read_file(file, 9), "abcd");

  const int input = open(file.c_str(), O_RDONLY);
  EXPECT_THAT(error_of([&] { detail::check_writable(name_of(input)); }), HasSubstr("cannot write"));
  close(input);
}

TEST(Streams, MayBeSocketsThatDoNotBlock) {
  int ends[2];
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
  const std::string content(1 << 21, 'x');  // More than a socket holds
  std::thread writer([&] {
    EXPECT_EQ(error_of([&] { write_atomically(name_of(ends[1]), content); }), "no error");
    close(ends[1]);
  });
  std::string received;
  EXPECT_EQ(error_of([&] { received = read_file(name_of(ends[0]), content.size()); }), "no error");
  close(ends[0]);
  writer.join();
  EXPECT_EQ(received.size(), content.size());
}

}  // namespace
}  // namespace pmns::test
