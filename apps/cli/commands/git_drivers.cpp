// The commands that git runs once git-setup has named them.

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/git_tools.h"
#include "gambol/diff/detail/git_drivers.h"

namespace gambol::cli {
namespace {

void define_diff(Command& command) {
  auto& words = command.arguments<std::vector<std::string>>();
  command.required("WORDS", words, "What git gives an external diff");
  command.on_run([&words] {
    if (is_under_difftool() && words.size() > 1) return answer_difftool(words);
    fmt::print("{}", detail::git_diff(words));
    return kDone;
  });
}

void define_text(Command& command) {
  auto& file = command.arguments<std::filesystem::path>();
  command.required("FILE", file, "Any animation");
  command.on_run([&file] {
    fmt::print("{}", detail::git_text(file));
    return kDone;
  });
}

struct MergeArguments {
  std::filesystem::path base, ours, theirs;
  std::string path;
};

void define_merge(Command& command) {
  auto& arguments = command.arguments<MergeArguments>();
  command.required("BASE", arguments.base, "git's %O")
      .required("OURS", arguments.ours, "git's %A, which is replaced")
      .required("THEIRS", arguments.theirs, "git's %B")
      .required("PATH", arguments.path, "git's %P");
  command.on_run([&arguments] {
    const detail::GitMerge result =
        detail::git_merge(arguments.base, arguments.ours, arguments.theirs, arguments.path, console());
    for (const std::string& message : result.messages) print_error(message);
    return result.clean ? kDone : kCheckFailed;
  });
}

const Registration merge_driver("git-merge", "Run by git: merge one file", define_merge);
const Registration diff_driver("git-diff", "Run by git: the account of one file in `git diff`", define_diff);
const Registration text_driver("git-text", "Run by git: a file as lines for `git log -p`", define_text);

}  // namespace
}  // namespace gambol::cli
