#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/core/monitor.h"

namespace gambol {
struct Character;
}

namespace gambol::server {

struct FolderEntry {
  std::string name;
  std::uintmax_t size = 0;
};

/// The folder that a studio works in. The page names files relative to it, with forward slashes.
class Folder {
 public:
  explicit Folder(const std::filesystem::path& root);

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  /// Where a named file is or would be. Refuses what lies outside, by any link, and what is hidden, such as .git.
  [[nodiscard]] std::filesystem::path resolve(std::string_view name) const;
  /// What the page calls a file.
  [[nodiscard]] std::string name_of(const std::filesystem::path& file) const;
  /// Every file that `resolve` allows, sorted, up to `most`; nearer ones are kept first.
  [[nodiscard]] std::vector<FolderEntry> list(std::size_t most) const;
  /// `.gambol/NAME`, made if need be and ignored by git, for what can be thrown away.
  [[nodiscard]] std::filesystem::path scratch(std::string_view name) const;

  /// Changes whenever the file's content does. Empty for a file that does not exist.
  [[nodiscard]] std::string version(std::string_view name) const;
  /// Calls `write` with the file's path if the file is still at `expected`, and returns its new version. Otherwise it
  /// refuses with 409, and the page asks the user. "" expects no file, and "*" is the user's leave to overwrite.
  std::string replace(std::string_view name, std::string_view expected,
                      const std::function<void(const std::filesystem::path&)>& write);

  /// `load`, with the last few files kept for as long as they don't change.
  [[nodiscard]] std::shared_ptr<const Character> character(std::string_view name, const Monitor& monitor);

 private:
  struct Loaded {
    std::string key;
    std::shared_ptr<const Character> character;
  };

  std::filesystem::path root_;
  std::mutex writing_;
  std::mutex loading_;
  std::list<Loaded> loaded_;  ///< The last used first.
};

/// The version of a file that holds these bytes.
[[nodiscard]] std::string version_of(std::string_view bytes);

}  // namespace gambol::server
