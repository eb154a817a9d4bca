#pragma once

// A file's past in git, and the merge that is under way. Like git.h, these run the git program.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "gambol/diff/revisions.h"

namespace gambol {

struct GitCommit {
  std::string id;
  std::string author;
  std::int64_t time = 0;  ///< Seconds since 1970.
  std::string subject;
  std::filesystem::path file;  ///< What the file was called then.
};

/// The commits up to `revision` that changed `file` or a glTF's data files, newest first, through renames.
/// None outside a repository, or if git knows no such revision.
[[nodiscard]] std::vector<GitCommit> git_history(const std::filesystem::path& file,
                                                 const std::string& revision = "HEAD", int most = 200);

/// The animations in and below `folder` that a merge, rebase or cherry-pick has left in conflict between two edits.
/// A glTF's data file may be one. None outside a repository.
[[nodiscard]] std::vector<std::filesystem::path> git_conflicts(const std::filesystem::path& folder);

/// `git add`, which also marks a conflict as settled.
void git_add(const std::filesystem::path& file);

struct FileAtRevision {
  std::filesystem::path file;  ///< Empty for no file at all.
  /// Any name of a commit, ":0" for the index, or empty for the working folder.
  std::string revision;
};

/// A file as one revision has it, with its side files and labels, for as long as this lasts. Git LFS is resolved.
class GitRevision {
 public:
  explicit GitRevision(const FileAtRevision& wanted);

  /// What to load. Empty if the revision has no such file.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// The commit's ID, ":0" or nothing.
  [[nodiscard]] const std::string& id() const { return id_; }
  /// A message with this file's temporary folder replaced by the revision's name.
  [[nodiscard]] std::string reworded(std::string message) const;

 private:
  std::filesystem::path file_;
  std::string id_;
  std::string folder_;
  std::string prefix_;
  std::shared_ptr<void> checkout_;
};

/// Errors and warnings name the revisions, and not their temporary files.
[[nodiscard]] RevisionPair load_revisions(const GitRevision& before, const GitRevision& after,
                                          const CompareOptions& options = {}, const LoadOptions& reading = {},
                                          const Monitor& monitor = {});

}  // namespace gambol
