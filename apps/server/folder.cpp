#include "server/folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "gambol/core/detail/fence.h"
#include "gambol/core/files.h"
#include "gambol/io/io.h"
#include "gambol/io/label_file.h"
#include "server/http.h"

namespace gambol::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kKeptCharacters = 12;
constexpr std::size_t kMostVisited = 200'000;

bool is_hidden(const fs::path& relative) {
  return std::ranges::any_of(relative,
                             [](const fs::path& part) { return part != "." && part.string().starts_with('.'); });
}

std::string size_and_time(const fs::path& file) {
  std::error_code ignored;
  return fmt::format("{}@{}", fs::file_size(file, ignored),
                     fs::last_write_time(file, ignored).time_since_epoch().count());
}

}  // namespace

Folder::Folder(const fs::path& root) {
  std::error_code failure;
  root_ = fs::canonical(root, failure);
  if (failure || !fs::is_directory(root_, failure))
    throw Error({root}, "there is no such folder or file", "name the folder that holds your shots and clips");
}

fs::path Folder::resolve(std::string_view name) const {
  if (name.empty() || name.find('\0') != std::string_view::npos)
    throw Error("this is not a file's name", "name a file");
  fs::path file = (root_ / name).lexically_normal();
  std::error_code failure;
  if (fs::path(name).has_root_path() || !detail::is_inside(file, root_))
    throw Refusal(403, {name}, "this lies outside the studio's folder",
                  "copy it into the folder, or open the studio on a folder that holds it");
  if (is_hidden(file.lexically_relative(root_)) ||
      is_hidden(fs::weakly_canonical(file, failure).lexically_relative(root_)))
    throw Refusal(403, {name}, "the studio leaves hidden files alone", "use a name that does not start with a dot");
  // Reading a pipe or a device might never end.
  if (const auto status = fs::status(file, failure); fs::is_other(status))
    throw Refusal(403, {name}, "this is not an ordinary file", "name a file");
  return file;
}

std::string Folder::name_of(const fs::path& file) const {
  return (root_ / file).lexically_normal().lexically_relative(root_).generic_string();
}

std::vector<FolderEntry> Folder::list(std::size_t most) const {
  std::vector<FolderEntry> found;
  std::size_t visited = 0;
  std::error_code ignored;
  for (std::deque<fs::path> folders = {root_}; !folders.empty(); folders.pop_front())
    for (fs::directory_iterator entry(folders.front(), ignored), end;
         entry != end && found.size() < most && ++visited < kMostVisited; entry.increment(ignored)) {
      const bool is_link = entry->is_symlink(ignored);
      if (is_hidden(entry->path().filename()) || (is_link && !detail::is_inside(entry->path(), root_))) continue;
      if (entry->is_regular_file(ignored))
        found.push_back({name_of(entry->path()), entry->file_size(ignored)});
      else if (!is_link && entry->is_directory(ignored) && entry->path().filename() != "node_modules")
        folders.push_back(entry->path());
    }
  std::ranges::sort(found, {}, &FolderEntry::name);
  return found;
}

fs::path Folder::scratch(std::string_view name) const {
  const fs::path own = root_ / ".gambol";
  std::error_code ignored;
  if (!detail::is_inside(own / name, root_))
    throw Error({own / name}, "this link leads out of the studio's folder", "remove it");
  fs::create_directories(own / name, ignored);
  // A folder that can only be read has no scratch, and whoever needs one says so.
  if (fs::is_directory(own, ignored) && !fs::exists(own / ".gitignore", ignored)) write_file(own / ".gitignore", "*\n");
  return own / name;
}

std::string Folder::version(std::string_view name) const {
  const fs::path file = resolve(name);
  std::error_code ignored;
  return fs::exists(file, ignored) ? version_of(read_file(file)) : "";
}

std::string Folder::replace(std::string_view name, std::string_view expected,
                            const std::function<void(const fs::path&)>& write) {
  const fs::path file = resolve(name);
  const std::scoped_lock lock(writing_);
  if (expected != "*" && version(name) != expected)
    throw Refusal(409, {name}, expected.empty() ? "this file is there already" : "this file has changed on disk",
                  "overwrite it, or save under another name");
  write(file);
  return version(name);
}

std::shared_ptr<const Character> Folder::character(std::string_view name, const Monitor& monitor) {
  const fs::path file = resolve(name);
  const std::string key = file.string() + size_and_time(file) + size_and_time(label_file_of(file));
  {
    const std::scoped_lock lock(loading_);
    if (const auto kept = std::ranges::find(loaded_, key, &Loaded::key); kept != loaded_.end()) {
      loaded_.splice(loaded_.begin(), loaded_, kept);
      return kept->character;
    }
  }
  auto character = std::make_shared<const Character>(load(file, {}, monitor));
  const std::scoped_lock lock(loading_);
  loaded_.push_front({key, character});
  if (loaded_.size() > kKeptCharacters) loaded_.pop_back();
  return character;
}

std::string version_of(std::string_view bytes) {
  return fmt::format("{:x}-{:x}", bytes.size(), std::hash<std::string_view>()(bytes));
}

}  // namespace gambol::server
