#include "cli/git_tools.h"

#include <fmt/core.h>

#include <atomic>
#include <chrono>

#include "cli/browser.h"
#include "cli/command.h"
#include "cli/console.h"
#include "gambol/core/detail/fence.h"
#include "gambol/core/detail/process.h"
#include "gambol/diff/detail/git_drivers.h"
#include "gambol/diff/detail/repository.h"
#include "server/routes.h"
#include "server/server.h"

#ifndef _WIN32
#include <unistd.h>
#endif

namespace gambol::cli {
namespace {

namespace fs = std::filesystem;

std::string_view git_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// Counts the pages that are open, so that closing the last one ends the tool and reloading it does not.
class Audience {
 public:
  void enter() { ++pages_; }
  void leave() {
    left_ = Clock::now();
    --pages_;
  }
  [[nodiscard]] bool has_left() const { return pages_ == 0 && left_.load() < Clock::now() - std::chrono::seconds(5); }

 private:
  using Clock = std::chrono::steady_clock;
  std::atomic<int> pages_ = 0;
  std::atomic<Clock::time_point> left_ = Clock::time_point::max();
};

/// Serves the Diff workspace at `place` until the page says that it is done, is closed, or Ctrl-C is pressed.
void serve_git_tool(const fs::path& top, const std::string& place, const std::string& advice) {
  Audience audience;
  server::Server server({.folder = top});
  server::Studio& studio = server.studio();
  studio.post("/api/diff/tool/done", [&studio](const server::Request&) {
    studio.stop();
    return server::json_response(Json::object());
  });
  studio.socket("/api/diff/tool", [&audience](const server::Request&, const std::shared_ptr<server::Socket>&) {
    audience.enter();
    return server::SocketHandlers{[](std::string_view) {}, [&audience] { audience.leave(); }};
  });
  detail::fence_files(studio.folder.root());
  const std::string address = server.address() + "#diff?tool=git&" + place;
  fmt::print("{}\n", address);
  std::fflush(stdout);
  print_error(advice);
  if (has_display()) open_in_browser(address);
  server.run([&audience] { return audience.has_left() || console().should_stop(); });
}

}  // namespace

bool is_under_difftool() { return git_variable("GIT_EXTERNAL_DIFF") == "git-difftool--helper"; }

int answer_difftool(const std::vector<std::string>& words) {
  const std::string_view tool = git_variable("GIT_DIFF_TOOL");
  if (git_variable("GIT_DIFFTOOL_EXTCMD").empty() && (tool.empty() || tool == "gambol")) return show_git_diff(words);
  std::vector<std::string> command = words;
  command.insert(command.begin(), {"git", "difftool--helper"});
#ifdef _WIN32
  const detail::ProcessResult result = detail::run_process(command);
  fmt::print("{}", result.output);
  return result.exit_code;
#else
  // The other tool may need the terminal, so it takes this process over.
  std::vector<char*> pointers(command.size() + 1);
  std::ranges::transform(command, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp("git", pointers.data());
  throw Error("git cannot be started", "put it on the path");
#endif
}

int show_git_diff(const std::vector<std::string>& words) try {
  const detail::Repository repository(".");
  const auto [before, after] = detail::git_diff_sides(words);
  const auto name = [&](const FileAtRevision& side) { return side.file.empty() ? "" : repository.path_of(side.file); };
  using server::url_encoded;
  serve_git_tool(
      repository.top(),
      fmt::format("old={}&oldAt={}&new={}&newAt={}", url_encoded(name(before)), url_encoded(before.revision),
                  url_encoded(name(after)), url_encoded(after.revision)),
      name(after.file.empty() ? before : after) + " is open at that address; press Done or close it to go on");
  return kDone;
} catch (const Error& error) {
  print_error(error.what());  // A failure would end git's whole diff.
  return kDone;
}

int settle_git_conflict(const fs::path& file) {
  const detail::Repository repository(file.parent_path());
  const std::string path = repository.path_of(file);
  const auto is_open = [&] { return std::ranges::count(git_conflicts(repository.top()), repository.top() / path) > 0; };
  if (!is_open())
    throw Error({file}, "this is not a BVH, glTF, GLB or FBX file that both sides edited",
                "settle it with `git mergetool --tool=` and another tool's name");
  serve_git_tool(repository.top(), "conflict=" + server::url_encoded(path),
                 path + " is open at that address; settle its conflicts and save, or close it to give up");
  // Saving tells git that the file is settled.
  return is_open() ? kCheckFailed : kDone;
}

}  // namespace gambol::cli
