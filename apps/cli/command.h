#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace gambol::cli {

/// Exit codes.
inline constexpr int kDone = 0;
inline constexpr int kCheckFailed = 1;
inline constexpr int kBadInput = 2;

/// One subcommand. It hides CLI11, whose header would add ten seconds to the build of every command.
/// Values are paths, strings, ints, doubles, optionals of the last three, or lists of paths, strings and doubles.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  /// Storage for the command's arguments, alive until the program ends.
  template <class Arguments>
  Arguments& arguments() {
    const auto made = std::make_shared<Arguments>();
    storage_.push_back(made);
    return *made;
  }

  /// `name` is "FILE" for a positional argument, or "-o,--output" for an option.
  template <class T>
  Command& required(const std::string& name, T& value, const std::string& help);
  template <class T>
  Command& option(const std::string& name, T& value, const std::string& help);
  /// A string that must be one of `choices`.
  Command& choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                  const std::string& help);
  Command& flag(const std::string& name, bool& value, const std::string& help);

  /// What to do once the arguments are in. Returns the exit code.
  void on_run(std::function<int()> action) { action_ = std::move(action); }

 private:
  friend int run_program(int count, char** words);

  CLI::App* app_;
  std::vector<std::shared_ptr<void>> storage_;
  std::function<int()> action_;
};

/// A file in commands/ declares one of these for each of its commands.
struct Registration {
  /// A name of two words, such as "correct add", is a command of the group that its first word names.
  Registration(const char* name, const char* summary, void (*define)(Command&)) noexcept;
  /// Describes a group of commands, such as "correct".
  Registration(const char* group, const char* summary) noexcept : Registration(group, summary, nullptr) {}
};

/// Parses, runs the chosen command, and turns any failure into one message and an exit code.
int run_program(int count, char** words);

}  // namespace gambol::cli
