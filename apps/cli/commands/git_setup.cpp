#include <fmt/core.h>

#include "cli/command.h"
#include "gambol/diff/git.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path program;
  bool local = false;
  bool remove = false;
};

/// This program's own file where the system tells it, and otherwise its name, for git to find on the path.
std::filesystem::path this_program() {
  std::error_code failure;
  const std::filesystem::path file = std::filesystem::read_symlink("/proc/self/exe", failure);
  return failure ? "gambol" : file;
}

int run(const Arguments& arguments) {
  const auto changed = set_up_git({.program = arguments.program.empty() ? this_program() : arguments.program,
                                   .share = !arguments.local,
                                   .remove = arguments.remove});
  for (const auto& file : changed) fmt::print("changed {}\n", std::filesystem::proximate(file).string());
  if (arguments.remove)
    fmt::print("git no longer uses Gambol here\n");
  else
    fmt::print("git {} compares and merges BVH, glTF, GLB and FBX files with Gambol here\n",
               changed.empty() ? "already" : "now");
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.flag("--local", arguments.local, "Leave .gitattributes alone, so that there is nothing to commit")
      .flag("--remove", arguments.remove, "Undo the set-up")
      .option("--program", arguments.program, "What git is to run, if not this program by its full path");
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("git-setup", "Let git diff and merge animation in the current repository", define);

}  // namespace
}  // namespace gambol::cli
