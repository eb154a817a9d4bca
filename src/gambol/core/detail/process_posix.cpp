#ifndef _WIN32

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <thread>
#include <utility>

#include "gambol/core/detail/process.h"

extern "C" char** environ;

namespace gambol::detail {
namespace {

/// A file descriptor that no other child inherits: one that did would keep this child's input from ending.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  void reset(int number = -1) {
    if (number_ >= 0) close(number_);
    number_ = number;
    if (number_ >= 0) fcntl(number_, F_SETFD, FD_CLOEXEC);
  }
  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

/// Output goes to a nameless file, which unlike a pipe never fills and blocks the program.
bool open_capture(Descriptor& capture) {
  std::FILE* file = std::tmpfile();
  if (file == nullptr) return false;
  capture.reset(dup(fileno(file)));
  std::fclose(file);
  return capture.number() >= 0;
}

/// A socket, because a write to one whose reader has gone can fail without raising SIGPIPE.
bool open_channel(Descriptor& ours, Descriptor& theirs) {
#ifdef SOCK_CLOEXEC
  constexpr int kType = SOCK_STREAM | SOCK_CLOEXEC;
#else
  constexpr int kType = SOCK_STREAM;
#endif
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, kType, 0, ends.data()) != 0) return false;
  ours.reset(ends[0]);
  theirs.reset(ends[1]);
  return true;
}

std::string captured(const Descriptor& capture) {
  std::string text;
  std::array<char, 16384> block;
  for (ssize_t count = 0;
       (count = pread(capture.number(), block.data(), block.size(), static_cast<off_t>(text.size()))) > 0;)
    text.append(block.data(), count);
  return text;
}

}  // namespace

struct Process::State {
  std::string program;
  pid_t id = -1;
  Descriptor input;
  Descriptor output;
  Descriptor errors;
};

Process::Process(const std::vector<std::string>& arguments) : state_(std::make_unique<State>()) {
  if (arguments.empty()) throw Error("there is no program to run", "put its name first among the arguments");
  state_->program = arguments.front();
  Descriptor their_input;
  if (!open_channel(state_->input, their_input) || !open_capture(state_->output) || !open_capture(state_->errors))
    throw Error("the program \"" + state_->program +
                    "\" cannot be given its input and output: " + std::generic_category().message(errno),
                "check the temporary folder and the limit on open files");

  std::vector<std::string> words = arguments;
  std::vector<char*> pointers(words.size() + 1, nullptr);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, their_input.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, state_->output.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, state_->errors.number(), STDERR_FILENO);
  const int failure = posix_spawnp(&state_->id, pointers.front(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) fail_to_run(state_->program, {failure, std::generic_category()});
}

Process::~Process() {
  if (state_->id <= 0) return;
  kill(state_->id, SIGKILL);
  while (waitpid(state_->id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool Process::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(state_->input.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

ProcessResult Process::finish(const Monitor& monitor) {
  if (state_->id <= 0) throw Error("the program \"" + state_->program + "\" has already ended", "wait for it once");
  state_->input.reset();
  int status = 0;
  for (std::chrono::microseconds pause(200);; pause = std::min(pause * 2, std::chrono::microseconds(10000))) {
    const pid_t ended = waitpid(state_->id, &status, monitor.should_stop ? WNOHANG : 0);
    const int failure = ended < 0 && errno != EINTR ? errno : 0;
    if (ended > 0 || failure != 0) state_->id = -1;
    // Ctrl-C reaches the program too, and its end is then no fault of its own.
    if (monitor.should_stop && monitor.should_stop()) throw Cancelled();
    if (failure != 0) fail_to_run(state_->program, {failure, std::generic_category()});
    if (ended > 0) break;
    std::this_thread::sleep_for(pause);
  }
  return {.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .output = captured(state_->output),
          .errors = captured(state_->errors)};
}

}  // namespace gambol::detail

#endif
