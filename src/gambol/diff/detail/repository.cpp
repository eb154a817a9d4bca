#include "gambol/diff/detail/repository.h"

#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <random>

#include "gambol/core/detail/fence.h"
#include "gambol/core/detail/process.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/io/formats/gltf/uri.h"
#include "gambol/io/io.h"

namespace gambol::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 255;
constexpr std::size_t kLongestExtension = 8;

ProcessResult git_in(const fs::path& folder, std::vector<std::string> arguments, std::string_view input) {
  arguments.insert(arguments.begin(), {"--literal-pathspecs", "-C", folder.string()});
  // git may leave these relative for a program that it starts, as difftool does, and -C would then move them.
  for (const auto& [name, flag] : {std::pair("GIT_DIR", "--git-dir="), std::pair("GIT_WORK_TREE", "--work-tree=")})
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0')
      arguments.insert(arguments.begin(), flag + fs::absolute(value).string());
  arguments.insert(arguments.begin(), "git");
  return run_process(arguments, input);
}

/// Where temporary folders go: the system's place, or beyond a fence the studio's own, which git is told to ignore.
fs::path temporary_root() {
  std::error_code ignored;
  if (fenced_folder().empty()) return fs::temp_directory_path(ignored);
  const fs::path own = fenced_folder() / ".gambol";
  if (!fs::exists(own / ".gitignore", ignored)) write_file(own / ".gitignore", "*\n");
  require_inside_fence(own / "revisions");
  fs::create_directories(own / "revisions", ignored);
  return own / "revisions";
}

/// A new folder that only this user can enter.
fs::path make_private_folder() {
  const fs::path root = temporary_root();
  std::random_device random;
  std::error_code failure;
  while (!failure && !root.empty()) {
    fs::path folder = root / fmt::format("gambol-{:08x}{:08x}", random(), random());
    if (!fs::create_directory(folder, failure)) continue;
    fs::permissions(folder, fs::perms::owner_all, failure);
    return folder;
  }
  throw Error({root}, "no temporary folder can be made here",
              fenced_folder().empty() ? "set TMPDIR to one that you may write to" : "check the folder's permissions");
}

/// The words in a file of any format that end in one of `extensions`, in lower case.
std::set<std::string> names_in(std::string_view bytes, const std::set<std::string>& extensions) {
  std::set<std::string> names;
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0; };
  for (std::size_t dot = bytes.find('.'); dot != std::string_view::npos; dot = bytes.find('.', dot + 1)) {
    std::size_t end = dot + 1;
    while (end < bytes.size() && end - dot <= kLongestExtension && is_letter(bytes[end])) {
      if (!extensions.contains(lower_case(bytes.substr(dot, ++end - dot)))) continue;
      const std::size_t from = dot - std::min(dot, 3 * kLongestName);
      names.insert(lower_case(bytes.substr(from, end - from)));
      names.insert(lower_case(gltf::decode_percent(bytes.substr(from, end - from))));
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> split_at_nuls(std::string_view text) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; (end = text.find('\0')) != std::string_view::npos; text.remove_prefix(end + 1))
    parts.emplace_back(text.substr(0, end));
  return parts;
}

bool is_model(const std::string& path) { return std::ranges::count(readable_extensions(), extension_of(path)) > 0; }

std::string folder_of(const std::string& path) { return fs::path(path).parent_path().generic_string(); }

Repository::Repository(const fs::path& folder) {
  fs::path existing = fs::absolute(folder.empty() ? "." : folder);
  std::error_code ignored;
  while (!fs::is_directory(existing, ignored) && existing.has_relative_path()) existing = existing.parent_path();
  const ProcessResult result = git_in(existing, {"rev-parse", "--show-toplevel"}, {});
  if (result.exit_code != 0 || result.output.empty())
    throw Error({existing}, fmt::format("git finds no working folder here ({})", result.reason()),
                "go to a git repository, or make one with `git init`");
  top_ = result.output.substr(0, result.output.size() - 1);
}

std::string Repository::path_of(const fs::path& file) const {
  std::error_code failure;
  const fs::path full = fs::absolute(file, failure);
  const fs::path folder = failure ? fs::path() : fs::weakly_canonical(full.parent_path(), failure);
  if (failure) throw Error({file}, "cannot be reached: " + failure.message(), "check the path and its permissions");
  return (folder / full.filename()).lexically_relative(top_).generic_string();
}

std::string Repository::run(std::vector<std::string> arguments, std::string_view input) const {
  const std::string verb = arguments.front();
  ProcessResult result = git_in(top_, std::move(arguments), input);
  if (result.exit_code != 0)
    throw Error({top_}, fmt::format("`git {}` failed ({})", verb, result.reason()), "mend that and try again");
  return std::move(result.output);
}

std::optional<std::string> Repository::ask(std::vector<std::string> arguments, std::string_view input) const {
  ProcessResult result = git_in(top_, std::move(arguments), input);
  if (result.exit_code != 0) return std::nullopt;
  if (result.output.ends_with('\n')) result.output.pop_back();
  return std::move(result.output);
}

std::optional<std::string> Repository::commit(const std::string& name) const {
  if (name.starts_with('^')) return std::nullopt;
  // In two steps, since in "HEAD:file" or ":/words" a suffix would become part of the name.
  const auto object = ask({"rev-parse", "--verify", "--quiet", "--end-of-options", name});
  return object ? ask({"rev-parse", "--verify", "--quiet", "--end-of-options", *object + "^{commit}"}) : std::nullopt;
}

std::optional<std::string> Repository::blob(const std::string& revision, const std::string& path) const {
  return ask({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + ":" + path});
}

std::optional<std::string> Repository::read(const std::string& revision, const std::string& path) const {
  if (std::error_code ignored; revision.empty())
    return fs::is_regular_file(top_ / path, ignored) ? std::optional(resolved(read_file(top_ / path), path))
                                                     : std::nullopt;
  const std::optional<std::string> id = blob(revision, path);
  return id ? std::optional(resolved(run({"cat-file", "blob", *id}), path)) : std::nullopt;
}

std::string Repository::resolved(std::string bytes, const std::string& path) const {
  if (!is_lfs_pointer(bytes)) return bytes;
  // With GIT_LFS_SKIP_SMUDGE set, LFS would hand back the pointer. git's own shell unsets it on any system.
  const std::string alias = "alias.gambol-smudge=!GIT_LFS_SKIP_SMUDGE=0 git lfs smudge --";
  ProcessResult result =
      git_in(top_, {"-c", "lfs.fetchinclude=", "-c", "lfs.fetchexclude=", "-c", alias, "gambol-smudge", path}, bytes);
  if (result.exit_code != 0 || is_lfs_pointer(result.output))
    throw Error({path}, "Git LFS does not have this revision of it", "install git-lfs and run `git lfs fetch --all`");
  return std::move(result.output);
}

std::vector<std::string> Repository::list(const std::string& revision, const std::string& folder) const {
  const std::string below = folder.empty() ? "." : folder;
  if (revision.empty()) return split_at_nuls(run({"ls-files", "-z", "--cached", "--others", "--", below}));
  if (revision.starts_with(':')) return split_at_nuls(run({"ls-files", "-z", "--", below}));
  return split_at_nuls(run({"ls-tree", "-r", "-z", "--name-only", revision, "--", below}));
}

std::vector<Repository::Origin> Repository::origins(const std::string& blob) const {
  // A commit's ID, then for each of its files ":mode mode old new status" and a path.
  const std::vector<std::string> fields =
      split_at_nuls(ask({"log", "--all", "--reflog", "--root", "-m", "--raw", "--no-abbrev", "--no-renames",
                         "--no-show-signature", "-z", "--format=%H", "--find-object=" + blob})
                        .value_or(""));
  std::vector<Origin> found;
  std::string commit;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const std::string_view field = trimmed(fields[index]);
    if (!field.starts_with(':'))
      commit = field;
    else if (++index < fields.size() && field.substr(0, field.rfind(' ')).ends_with(blob))
      found.push_back({commit, fields[index]});
  }
  return found;
}

std::vector<std::string> buffer_paths(std::string_view gltf, const std::string& path) {
  std::vector<std::string> paths;
  if (extension_of(path) != ".gltf") return paths;
  const auto root = nlohmann::json::parse(decode_text(std::string(gltf)), nullptr, false, true);
  if (!root.contains("buffers")) return paths;
  for (const auto& buffer : root["buffers"]) {
    if (!buffer.contains("uri") || !buffer["uri"].is_string()) continue;
    const auto& uri = buffer["uri"].get_ref<const std::string&>();
    const fs::path named = fs::path(gltf::decode_percent(uri.substr(0, 4096))).lexically_normal();
    if (!uri.starts_with("data:") && named.is_relative() && !named.empty() && *named.begin() != "..")
      paths.push_back((fs::path(folder_of(path)) / named).generic_string());
  }
  return paths;
}

std::optional<std::string> owner_of(const Repository& repository, const std::string& revision,
                                    const std::string& path) {
  for (std::string folder = folder_of(path);; folder = folder_of(folder)) {
    for (const std::string& other : repository.list(revision, folder))
      if (extension_of(other) == ".gltf" && folder_of(other) == folder &&
          std::ranges::count(buffer_paths(repository.read(revision, other).value_or(""), other), path) > 0)
        return other;
    if (folder.empty()) return std::nullopt;
  }
}

Checkout::Checkout(const std::string& path, std::string_view bytes) : folder_(make_private_folder()), path_(path) {
  try {
    write_file(file(), bytes);
  } catch (const Error&) {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
    throw;
  }
}

Checkout::~Checkout() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

fs::path Checkout::place_of(const std::string& path) const {
  fs::path place = folder_;
  for (const fs::path& part : fs::path(path).relative_path())
    if (part != "..") place /= part;
  return place;
}

void Checkout::add_side_files(const Repository& repository, const std::string& revision) const {
  if (extension_of(path_) == ".bvh") return;
  const auto add = [&](const std::string& path) {
    std::optional<std::string> bytes = repository.read(revision, path);
    if (bytes) write_file(place_of(path), *bytes);
    return bytes.value_or("");
  };
  std::vector<std::string> unread = {read_file(file())}, others = repository.list(revision, folder_of(path_));
  std::erase(others, path_);
  for (const std::string& path : buffer_paths(unread[0], path_)) {
    add(path);
    std::erase(others, path);
  }
  std::set<std::string> extensions;
  for (const std::string& path : others) extensions.insert(extension_of(path));
  for (const char* model : {".bvh", ".glb", ".gltf", ".fbx"}) extensions.erase(model);
  while (!unread.empty()) {
    const std::set<std::string> names = names_in(unread.back(), extensions);
    unread.pop_back();
    std::erase_if(others, [&](const std::string& path) {
      const std::string name = lower_case(fs::path(path).filename().string()), extension = extension_of(path);
      const bool is_skeleton = extension == ".asf" && extension_of(path_) == ".amc";
      if (!is_skeleton && std::ranges::none_of(names, [&](const std::string& word) { return word.ends_with(name); }))
        return false;
      if (std::string bytes = add(path); extension == ".mtl") unread.push_back(std::move(bytes));
      return true;
    });
  }
}

}  // namespace gambol::detail
