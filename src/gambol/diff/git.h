#pragma once

// Animation in a git repository. These run the git program, and git-lfs for files that it keeps.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "gambol/diff/account.h"

namespace gambol {

struct GitSetup {
  std::filesystem::path folder = ".";  ///< Any folder of the repository.
  std::filesystem::path program;       ///< The gambol program that git is to run.
  bool share = true;                   ///< Also write the patterns to .gitattributes, which can be committed.
  bool remove = false;                 ///< Undo it all instead.
};

/// Installs the diff and merge drivers. Returns the files that it changed: none the second time.
std::vector<std::filesystem::path> set_up_git(const GitSetup& setup);

/// Whether git knows `name` as a commit in the repository that holds `file`.
[[nodiscard]] bool is_git_revision(const std::string& name, const std::filesystem::path& file);

/// Compares `file` as two commits have it, each with its own side files and labels. An empty revision is the
/// working folder. A revision that lacks the file counts as holding nothing.
[[nodiscard]] Comparison compare_revisions(const std::string& before, const std::string& after,
                                           const std::filesystem::path& file, const CompareOptions& options = {},
                                           const LoadOptions& reading = {}, const Monitor& monitor = {});

// The drivers, which git runs at the top of the working folder. Their files may have any name, or be LFS pointers.

/// The account of one file in `git diff`, from the 1, 7 or 9 words that git gives an external diff.
/// A file that cannot be read is part of the account, since a failure would end git's whole diff.
[[nodiscard]] std::string git_diff(const std::vector<std::string>& words, const AccountOptions& options = {});

/// A file as lines for `git log -p` and `git show` to compare: a line that differs names its clip, joint and time.
[[nodiscard]] std::string git_text(const std::filesystem::path& file);

/// The three revisions of a file that git has left in conflict, as files that last as long as this does.
class GitConflict {
 public:
  explicit GitConflict(const std::filesystem::path& file);

  std::filesystem::path base, ours, theirs;
  std::filesystem::path output;  ///< The file itself, or for a data file the .gltf that names it.

 private:
  std::shared_ptr<void> folders_;
};

struct GitMerge {
  bool clean = false;
  std::vector<std::string> messages;  ///< Conflicts, and what to do about them.
};

/// Merges into `ours`, which stays a valid file whatever happens. `path` is the file's name in the repository.
[[nodiscard]] GitMerge git_merge(const std::filesystem::path& base, const std::filesystem::path& ours,
                                 const std::filesystem::path& theirs, const std::string& path,
                                 const Monitor& monitor = {});

}  // namespace gambol
