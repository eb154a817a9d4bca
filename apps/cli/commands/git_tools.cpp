// The commands that `git difftool` and `git mergetool` run once git-setup has named them.

#include "cli/git_tools.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "gambol/core/detail/process.h"
#include "gambol/diff/detail/repository.h"

namespace gambol::cli {
namespace {

struct DifftoolArguments {
  std::string local, remote, path;
};

int run_difftool(const DifftoolArguments& arguments) {
  const auto& [local, remote, path] = arguments;
  if (detail::is_model(path)) return show_git_diff({local, remote, path});
  // git has one tool for all files, so the others get git's own account.
  fmt::print("{}", detail::run_process({"git", "diff", "--no-index", "--no-ext-diff", "--", local, remote}).output);
  return kDone;
}

void define_difftool(Command& command) {
  auto& arguments = command.arguments<DifftoolArguments>();
  command.required("LOCAL", arguments.local, "git's $LOCAL")
      .required("REMOTE", arguments.remote, "git's $REMOTE")
      .option("PATH", arguments.path, "git's $MERGED");
  command.on_run([&arguments] { return run_difftool(arguments); });
}

void define_mergetool(Command& command) {
  auto& file = command.arguments<std::filesystem::path>();
  command.required("FILE", file, "A file that git has left in conflict");
  command.on_run([&file] { return settle_git_conflict(file); });
}

const Registration difftool("git-difftool", "Run by git: show two revisions in the studio", define_difftool);
const Registration mergetool("git-mergetool", "Run by git: settle one file's conflicts in the studio",
                             define_mergetool);

}  // namespace
}  // namespace gambol::cli
