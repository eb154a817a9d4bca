#include <fmt/core.h>

#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/diff/detail/repository.h"
#include "gambol/diff/git.h"

namespace gambol {
namespace {

namespace fs = std::filesystem;
using detail::Repository;

constexpr std::string_view kHeading =
    "# Animation is compared and merged by Gambol. In a new clone, run `gambol git-setup`.";
constexpr std::string_view kAttributes = " diff=gambol merge=gambol";

std::string quoted_for_shell(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

/// The pattern that matches one path alone. Any letter that would need quotes is left to a wildcard.
std::string pattern_for(const std::string& path) {
  std::string pattern = "/";
  for (const char letter : path) {
    if (std::string_view("*?[\\").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += static_cast<unsigned char>(letter) <= ' ' ? "[[:space:]]" : std::string(1, letter);
  }
  return pattern;
}

std::set<std::string> patterns_of(const Repository& repository) {
  std::set<std::string> patterns = {"*.bvh", "*.BVH", "*.fbx", "*.FBX", "*.glb", "*.GLB", "*.gltf", "*.GLTF"};
  std::error_code ignored;
  // An edit of keys often changes only a glTF's data file.
  for (const std::string& path : repository.list("", ""))
    if (lower_case(path).ends_with(".gltf") && fs::is_regular_file(repository.top() / path, ignored))
      for (const std::string& buffer : detail::buffer_paths(read_file(repository.top() / path), path))
        patterns.insert(pattern_for(buffer));
  return patterns;
}

/// Gambol's lines go last, where they override those of `git lfs track`. Patterns from earlier runs are kept,
/// since other branches may need them.
bool write_attributes(const fs::path& file, std::set<std::string> patterns, bool remove) {
  std::error_code failure;
  const std::string old = fs::exists(file, failure) || failure ? read_file(file) : "";
  const std::string_view line_end = old.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  std::string text;
  for (std::size_t from = 0, to = 0; from < old.size(); from = to + 1) {
    to = std::min(old.find('\n', from), old.size());
    const std::string_view whole = std::string_view(old).substr(from, to - from), line = trimmed(whole);
    if (line.ends_with(kAttributes) && line.find(' ') == line.size() - kAttributes.size())
      patterns.emplace(line.substr(0, line.find(' ')));
    else if (line != kHeading)
      text += std::string(whole) + '\n';
  }
  if (!remove) {
    text += fmt::format("{}{}", kHeading, line_end);
    for (const std::string& pattern : patterns) text += fmt::format("{}{}{}", pattern, kAttributes, line_end);
  }
  if (text == old) return false;
  if (!text.empty())
    write_file(file, text);
  else if (!fs::remove(file, failure) && failure)
    throw Error({file}, "cannot be removed: " + failure.message(), "check the folder's permissions");
  return true;
}

bool write_settings(const Repository& repository, const GitSetup& setup) {
  const std::string program = quoted_for_shell(setup.program.string());
  std::string in_template;  // git replaces %O and the like in a merge driver's line.
  for (const char letter : program) in_template += letter == '%' ? "%%" : std::string(1, letter);
  std::map<std::string, std::string> settings = {
      {"diff.gambol.command", program + " git-diff --"},
      {"diff.gambol.textconv", program + " git-text --"},
      {"merge.gambol.name", "Gambol's merge of animation"},
      {"merge.gambol.driver", in_template + " git-merge -- %O %A %B %P"},
      // Where two merge bases conflict, taking either as the base would hide the conflict.
      {"merge.gambol.recursive", "binary"},
      {"difftool.gambol.cmd", program + R"( git-difftool -- "$LOCAL" "$REMOTE" "$MERGED")"},
      {"mergetool.gambol.cmd", program + R"( git-mergetool -- "$MERGED")"},
      {"mergetool.gambol.trustExitCode", "true"}};
  // A merge tool that the user has chosen stays the default.
  if (repository.ask({"config", "--get", "merge.tool"}).value_or("gambol") == "gambol")
    settings["merge.tool"] = "gambol";
  bool changed = false;
  for (const auto& [key, value] : settings) {
    const std::optional<std::string> now = repository.ask({"config", "--local", "--get", key});
    if (setup.remove ? !now : now == value) continue;
    repository.run(setup.remove ? std::vector<std::string>{"config", "--local", "--unset-all", key}
                                : std::vector<std::string>{"config", "--local", "--replace-all", key, value});
    changed = true;
  }
  return changed;
}

}  // namespace

std::vector<fs::path> set_up_git(const GitSetup& setup) {
  const Repository repository(setup.folder);
  const auto own_file = [&](const std::string& name) {
    return repository.top() / trimmed(repository.run({"rev-parse", "--git-path", name}));
  };
  std::vector<fs::path> changed;
  if (write_settings(repository, setup)) changed.push_back(own_file("config"));
  // git's own file holds on every branch, and in commits from before the set-up.
  std::vector<fs::path> files = {own_file("info/attributes")};
  if (setup.share) files.push_back(repository.top() / ".gitattributes");
  const std::set<std::string> patterns = patterns_of(repository);
  for (const fs::path& file : files)
    if (write_attributes(file, patterns, setup.remove)) changed.push_back(file);
  return changed;
}

}  // namespace gambol
