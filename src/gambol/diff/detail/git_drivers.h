#pragma once

// What git runs, at the top of the working folder. The files that it gives may have any name, or be LFS pointers.

#include "gambol/diff/account.h"
#include "gambol/diff/git_history.h"

namespace gambol::detail {

/// The account of one file in `git diff`, from the 1, 7 or 9 words that git gives an external diff.
/// A file that cannot be read is part of the account, since a failure would end git's whole diff.
[[nodiscard]] std::string git_diff(const std::vector<std::string>& words, const AccountOptions& options = {});

/// A file as lines for `git log -p` and `git show` to compare: a line that differs names its clip, joint and time.
[[nodiscard]] std::string git_text(const std::filesystem::path& file);

struct GitMerge {
  bool clean = false;
  std::vector<std::string> messages;  ///< Conflicts, and what to do about them.
};

/// Merges into `ours`, which stays a valid file whatever happens. `path` is the file's name in the repository.
[[nodiscard]] GitMerge git_merge(const std::filesystem::path& base, const std::filesystem::path& ours,
                                 const std::filesystem::path& theirs, const std::string& path,
                                 const Monitor& monitor = {});

/// What git is comparing, from the 7 or 9 words that it gives an external diff, or a diff tool's LOCAL, REMOTE and
/// MERGED. git names no commits there, so these are ones that hold the same content. A data file stands for its .gltf.
[[nodiscard]] std::array<FileAtRevision, 2> git_diff_sides(std::vector<std::string> words);

}  // namespace gambol::detail
