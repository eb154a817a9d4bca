#pragma once

// Animation in a git repository. These run the git program, and git-lfs for files that it keeps.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "gambol/diff/compare.h"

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

/// The three revisions of a file that git has left in conflict, as files that last as long as this does.
class GitConflict {
 public:
  explicit GitConflict(const std::filesystem::path& file);

  std::filesystem::path base, ours, theirs;
  std::filesystem::path output;  ///< The file itself, or for a data file the .gltf that names it.

 private:
  std::shared_ptr<void> folders_;
};

}  // namespace gambol
