// This has never been run on Windows.

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <array>
#include <filesystem>
#include <mutex>
#include <random>

#include "gambol/core/detail/process.h"

namespace gambol::detail {
namespace {

using Handle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

/// Output goes to a file that ends with its handle, which unlike a pipe never fills and blocks the program.
Handle open_capture() {
  const auto file = std::filesystem::temp_directory_path() / ("gambol-" + std::to_string(std::random_device()()));
  HANDLE handle = CreateFileW(file.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

std::string captured(const Handle& capture) {
  SetFilePointer(capture.get(), 0, nullptr, FILE_BEGIN);
  std::string text;
  std::array<char, 16384> block;
  for (DWORD count = 0; ReadFile(capture.get(), block.data(), block.size(), &count, nullptr) && count > 0;)
    text.append(block.data(), count);
  return text;
}

/// One line that the C runtime splits into these very words: backslashes are doubled only before a quote.
std::wstring command_line(const std::vector<std::string>& words) {
  std::u8string line;
  for (const std::string& word : words) {
    line += u8'"';
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, u8'\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += static_cast<char8_t>(letter);
    }
    line.append(backslashes, u8'\\').append(u8"\" ");
  }
  return std::filesystem::path(line).wstring();
}

}  // namespace

struct Process::State {
  std::string program;
  Handle process;
  Handle input;
  Handle output = open_capture();
  Handle errors = open_capture();
};

Process::Process(const std::vector<std::string>& arguments) : state_(std::make_unique<State>()) {
  if (arguments.empty()) throw Error("there is no program to run", "put its name first among the arguments");
  state_->program = arguments.front();
  // A child inherits every handle that is marked, and another's input would then never end.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  HANDLE theirs = nullptr, ours = nullptr;
  if (!state_->output || !state_->errors || !CreatePipe(&theirs, &ours, nullptr, 0))
    fail_to_run(state_->program, last_error());
  const Handle their_input(theirs);
  state_->input.reset(ours);

  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = theirs,
                       .hStdOutput = state_->output.get(),
                       .hStdError = state_->errors.get()};
  const auto mark = [&](DWORD flags) {
    for (HANDLE handle : {startup.hStdInput, startup.hStdOutput, startup.hStdError})
      SetHandleInformation(handle, HANDLE_FLAG_INHERIT, flags);
  };
  PROCESS_INFORMATION child{};
  std::wstring line = command_line(arguments);
  mark(HANDLE_FLAG_INHERIT);
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &child))
    fail_to_run(state_->program, last_error());
  mark(0);
  CloseHandle(child.hThread);
  state_->process.reset(child.hProcess);
}

Process::~Process() {
  if (state_->process && TerminateProcess(state_->process.get(), 1))
    WaitForSingleObject(state_->process.get(), INFINITE);
}

bool Process::write(std::string_view bytes) {
  for (DWORD sent = 0; !bytes.empty(); bytes.remove_prefix(sent)) {
    const std::string_view piece = bytes.substr(0, 1 << 20);
    if (!WriteFile(state_->input.get(), piece.data(), static_cast<DWORD>(piece.size()), &sent, nullptr)) return false;
  }
  return true;
}

ProcessResult Process::finish(const Monitor& monitor) {
  if (!state_->process) throw Error("the program \"" + state_->program + "\" has already ended", "wait for it once");
  state_->input.reset();
  for (bool ended = false; !ended;) {
    ended = WaitForSingleObject(state_->process.get(), 10) != WAIT_TIMEOUT;
    if (monitor.should_stop && monitor.should_stop()) throw Cancelled();
  }
  DWORD code = 1;
  GetExitCodeProcess(state_->process.get(), &code);
  state_->process.reset();
  return {.exit_code = static_cast<int>(code), .output = captured(state_->output), .errors = captured(state_->errors)};
}

}  // namespace gambol::detail

#endif
