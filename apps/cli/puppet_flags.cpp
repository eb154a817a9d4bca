#include "cli/puppet_flags.h"

#include <charconv>
#include <map>

#include "cli/console.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/puppet/handles_file.h"
#include "gambol/puppet/mocap.h"
#include "gambol/puppet/photo.h"
#include "gambol/puppet/puppet_file.h"
#include "gambol/starter/starter.h"

namespace gambol::cli {
namespace {

using puppet::Backdrop;
using puppet::Puppet;

// In the order of their enumerations.
const std::vector<std::string> kBodies = {"auto", "human", "free"};
const std::vector<std::string> kViews = {"auto", "front", "side"};
const std::vector<std::string> kFacings = {"auto", "left", "right"};

template <class Enumeration>
Enumeration chosen(const std::vector<std::string>& words, const std::string& word) {
  return static_cast<Enumeration>(std::ranges::find(words, word) - words.begin());
}

template <class Action>
auto naming(const FilePosition& where, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw error.within(where);
  }
}

Backdrop parse_backdrop(const std::string& text) {
  static const std::map<std::string, Colour> named = {{"none", {0, 0, 0, 0}},
                                                      {"transparent", {0, 0, 0, 0}},
                                                      {"white", {255, 255, 255}},
                                                      {"black", {0, 0, 0}},
                                                      {"green", {0, 177, 64}}};
  if (text == "page") return {};
  if (named.contains(text)) return {Backdrop::Kind::Colour, named.at(text)};
  std::error_code unreadable;
  if (std::filesystem::exists(text, unreadable)) {
    const std::string bytes = read_file(text);
    naming({text}, [&] { return puppet::decode_photo(bytes); });
    return {.kind = Backdrop::Kind::Picture, .picture = puppet::without_metadata(bytes)};
  }
  const char *digits = text.data() + (text.starts_with('#') ? 1 : 0), *end = text.data() + text.size();
  unsigned value = 0;
  if (end - digits != 6 || std::from_chars(digits, end, value, 16).ptr != end)
    throw Error({.place = "--background"}, "\"" + text + "\" is neither a file nor a colour",
                "give a PNG or JPEG, #RRGGBB, white, black, green, page or none");
  return {Backdrop::Kind::Colour,
          {static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
           static_cast<std::uint8_t>(value)}};
}

Puppet open_or_cut(const std::filesystem::path& file, const CutFlags& flags) {
  std::string bytes = read_file(file);
  const bool stored = extension_of(file) == ".puppet" || trimmed(bytes).starts_with('{');
  Puppet made = stored ? puppet::parse_puppet(bytes, file) : Puppet();
  if (stored && !flags.given()) return made;
  puppet::Cutter cutter(puppet::decode_photo(stored ? made.photo : bytes));
  if (!stored) made = puppet::new_puppet(bytes, cutter);
  puppet::CutHints hints = flags.hints(cutter.photo());
  if (!hints.box) hints.box = made.hints.box;
  hints.strokes.insert(hints.strokes.begin(), made.hints.strokes.begin(), made.hints.strokes.end());
  cut_figure(made, cutter, hints, console());
  return made;
}

puppet::Take take_from(const PuppetFlags& flags, const std::string& motion, const puppet::Rig& rig) {
  if (flags.duration && !(*flags.duration > 0 && *flags.duration <= 3600))
    throw Error({.place = "--duration"}, "it is not a length of time", "give seconds, above 0 and up to 3600");
  const std::filesystem::path file = motion;
  const bool from_file = file.has_extension() || file.has_parent_path();
  const Character source = from_file ? flags.clip.load(file) : starter_library();
  return naming(from_file ? FilePosition{file} : FilePosition{.place = "--motion"}, [&] {
    const Clip& clip = source.clip(from_file ? "" : motion);
    puppet::MocapOptions options{chosen<puppet::View>(kViews, flags.view),
                                 chosen<puppet::Facing>(kFacings, flags.facing), flags.travel,
                                 flags.duration.value_or(0), flags.figure};
    // A starter clip is short. Whole repeats of it still loop.
    if (!from_file && !flags.duration && clip.duration() > 0)
      options.duration = clip.duration() * std::ceil(3 / clip.duration());
    const std::string name = from_file && flags.clip.clip.empty() ? file.stem().string() : clip.name;
    return puppet::Take{name, {mocap_layer(rig, source.skeleton, clip, options)}};
  });
}

}  // namespace

void PuppetFlags::add_to(Command& command) {
  command.required("FILE", input, "A PNG or JPEG of a drawing, or a .puppet file");
  cut.add_to(command);
  command.option("--handles", handles, "A JSON file of handles and bones, in place of suggested ones")
      .choice("--body", body, kBodies, "Which handles to suggest: a human skeleton, or bones along any limbs")
      .option("--motion", motion, "Add a take: a starter clip such as walk, run or jump, or any animation file")
      .option("--clip", clip.clip, "Which clip of that file")
      .option("--figure", figure, "Which figure of that file, from 0")
      .choice("--view", view, kViews, "From where the motion is seen")
      .choice("--facing", facing, kFacings, "Which way the figure goes, seen from the side")
      .flag("--travel", travel, "Cross the page, rather than move on the spot")
      .option("--duration", duration, "Cut or repeat the motion to this many seconds")
      .option("--background", background, "A PNG or JPEG, #RRGGBB, white, black, green, page or none");
  clip.add_convention_to(command);
}

Puppet PuppetFlags::make(Walk walk) const {
  const auto backdrop = background.empty() ? std::nullopt : std::optional(parse_backdrop(background));
  Puppet made = naming({input}, [&] { return open_or_cut(input, cut); });
  if (backdrop) made.backdrop = *backdrop;
  const std::string wanted = motion.empty() && walk != Walk::Never && made.takes.empty() ? "walk" : motion;
  if (wanted.empty() && (travel || duration || view != "auto" || facing != "auto" || !clip.clip.empty()))
    throw Error("--travel, --duration, --view, --facing and --clip shape a new take",
                "say which with --motion, such as --motion walk");

  if (!handles.empty()) {
    naming({handles}, [&] { set_handles(made, puppet::load_handles(handles), console()); });
  } else if (!made.rig || !body.empty()) {
    const auto plan = chosen<puppet::BodyPlan>(kBodies, body.empty() ? "auto" : body);
    puppet::Handles found = naming({input}, [&] { return suggest_handles(made, plan); });
    if (body.empty() && !wanted.empty() && !has_human_skeleton(found)) {
      console().warn({input},
                     "it shows no clear arms and legs, so the skeleton is a guess; `gambol puppet new --save-handles` "
                     "writes it out to correct");
      found = naming({input}, [&] { return suggest_handles(made, puppet::BodyPlan::Human); });
    }
    naming({input}, [&] { set_handles(made, found, console()); });
  }
  if (wanted.empty()) return made;
  const bool human = has_human_skeleton(made.rig->handles);
  if (!human && motion.empty() && walk == Walk::IfHuman) return made;
  if (!human)
    throw Error({handles.empty() ? input : handles}, "these handles are not a human skeleton, which a motion needs",
                "use --body human, or name them as `gambol puppet new --save-handles` does");
  put_take(made, take_from(*this, wanted, *made.rig));
  return made;
}

}  // namespace gambol::cli
