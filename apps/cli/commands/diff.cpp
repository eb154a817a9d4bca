#include <fmt/core.h>

#include "cli/console.h"
#include "cli/input.h"
#include "cli/terminal.h"
#include "gambol/core/files.h"
#include "gambol/diff/account.h"
#include "gambol/diff/git.h"
#include "gambol/diff/git_history.h"
#include "server/diff_page.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::string before;
  std::string after;
  std::string file;
  std::filesystem::path html;
  InputFlags flags;
  std::optional<double> millimetres, degrees, scale, weight;
  bool frame_by_frame = false;
  bool relative_positions = false;
  bool everything = false;
  bool json = false;
};

CompareOptions options_of(const Arguments& arguments) {
  CompareOptions options{.retiming = !arguments.frame_by_frame, .clip = arguments.flags.clip};
  Tolerances& limits = options.tolerances;
  limits.millimetres = static_cast<float>(arguments.millimetres.value_or(limits.millimetres));
  limits.degrees = static_cast<float>(arguments.degrees.value_or(limits.degrees));
  limits.scale = static_cast<float>(arguments.scale.value_or(limits.scale));
  limits.weight = static_cast<float>(arguments.weight.value_or(limits.weight));
  return options;
}

/// Two files; or REV1 REV2 -- FILE, REV1..REV2 -- FILE, REV -- FILE or FILE alone, as git takes them.
std::array<FileAtRevision, 2> sides_of(const Arguments& arguments) {
  const std::string &first = arguments.before, &second = arguments.after;
  if (!arguments.file.empty()) return {{{arguments.file, first}, {arguments.file, second}}};
  if (second.empty()) {
    if (!is_git_revision("HEAD", first))
      throw Error({first}, "there is nothing to compare it with", "name a second file, or commit this one to git");
    return {{{first, "HEAD"}, {first, ""}}};
  }
  std::error_code ignored;
  const std::size_t dots = first.find("..");
  if (std::filesystem::is_regular_file(first, ignored) || !is_git_revision(first.substr(0, dots), second))
    return {{{first, ""}, {second, ""}}};
  const std::string later = dots == std::string::npos ? "" : first.substr(dots + 2);
  return {{{second, first.substr(0, dots)}, {second, first.ends_with("..") ? "HEAD" : later}}};
}

Comparison compare_arguments(const Arguments& arguments) {
  const CompareOptions options = options_of(arguments);
  LoadOptions reading = arguments.flags.options();
  reading.relative_positions = arguments.relative_positions;
  const auto [before, after] = sides_of(arguments);
  server::ShownPair shown = server::show_pair(before, after, options, reading, console());
  if (!arguments.html.empty()) write_file(arguments.html, server::review_page(shown, console()));
  return std::move(shown.revisions.comparison);
}

int run(const Arguments& arguments) {
  if (const std::string extension = extension_of(arguments.html);
      !arguments.html.empty() && extension != ".html" && extension != ".htm")
    throw Error({arguments.html}, "--html writes a web page, and this is not the name of one", "end it in .html");
  const Comparison comparison = compare_arguments(arguments);
  if (arguments.json) {
    fmt::print("{}\n", comparison_json(comparison));
  } else {
    const bool colour = is_terminal(stdout) && std::getenv("NO_COLOR") == nullptr;
    fmt::print("{}", account(comparison, {.everything = arguments.everything, .colour = colour}));
  }
  return comparison.equivalent() ? kDone : kCheckFailed;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("A", arguments.before, "The earlier file, or a git revision")
      .option("B", arguments.after, "The later file or revision")
      .option("FILE", arguments.file, "After revisions and --, the file whose history is read")
      .option("--millimetres,--mm", arguments.millimetres, "Ignore moves up to this; 0.1 unless given")
      .option("--degrees", arguments.degrees, "Ignore turns up to this; 0.05 unless given")
      .option("--scale", arguments.scale, "Ignore changes of scale up to this share; 0.001 unless given")
      .option("--weight", arguments.weight, "Ignore changes of morph and skin weights up to this; 0.001 unless given")
      .flag("--frame-by-frame", arguments.frame_by_frame, "Do not look for shifts and retimes")
      .flag("--relative-positions", arguments.relative_positions, "BVH positions add to OFFSET and do not replace it")
      .flag("--all", arguments.everything, "List every joint and span, not only the largest")
      .option("--html", arguments.html, "Also write the studio's view of the two as one page, for a review")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_reading_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("diff", "Say what changed between two files, or two git revisions of one", define);

}  // namespace
}  // namespace gambol::cli
