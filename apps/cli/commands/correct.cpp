// The commands that make and change a set. `correct apply` has a file of its own.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands/correct_flags.h"
#include "cli/console.h"
#include "gambol/correct/set_file.h"

namespace gambol::cli {
namespace {

namespace fs = std::filesystem;

/// How strongly and when a correction acts.
struct SettingFlags {
  std::optional<double> scale, from, to, fade;

  void add_to(Command& command) {
    command.option("--scale", scale, "Multiply the correction by this; 1 as sculpted")
        .option("--from", from, "Act only from this time of a shot, in seconds")
        .option("--to", to, "Act only up to this time")
        .option("--fade", fade, "Ease in and out over this many seconds, within the span");
  }

  void lay_over(float& own_scale, TimeSpan& span) const {
    if (scale) own_scale = static_cast<float>(std::clamp(*scale, -1e30, 1e30));
    span = {from.value_or(span.from), to.value_or(span.to), fade.value_or(span.fade)};
  }
};

struct Arguments {
  fs::path set;
  std::vector<std::string> names, named;
  std::string name, base = "detect", axis;
  SculptFiles files;
  ShotFlags shot;
  SettingFlags settings;
  bool replace = false, only_region = false, mute = false, unmute = false, always = false, json = false;
};

std::size_t count_of(const Correction& correction, std::vector<std::uint32_t> SculptPatch::* list) {
  std::set<std::uint32_t> vertices;
  for (const SculptPatch& patch : correction.patches) vertices.insert((patch.*list).begin(), (patch.*list).end());
  return vertices.size();
}

Json correction_json(const Correction& correction) {
  const auto time = [](double seconds) { return std::isfinite(seconds) ? Json(seconds) : Json(); };
  Json made_on = Json::array();
  for (const auto& [name, weights] : correction.made_on) made_on.push_back(name);
  return {{"name", correction.name},
          {"moved", count_of(correction, &SculptPatch::moved)},
          {"region", count_of(correction, &SculptPatch::region)},
          {"patches", correction.patches.size()},
          {"size", correction.size()},
          {"muted", correction.muted},
          {"scale", correction.scale},
          {"from", time(correction.span.from)},
          {"to", time(correction.span.to)},
          {"fade", correction.span.fade},
          {"made_on", made_on}};
}

std::string correction_text(const Correction& correction) {
  std::string text = fmt::format("{}: moves {} vertices by up to {}, driven by {}", correction.name,
                                 count_of(correction, &SculptPatch::moved), offset_text(correction.size()),
                                 count_of(correction, &SculptPatch::region));
  if (correction.patches.size() > 1) text += fmt::format(" in {} patches", correction.patches.size());
  for (const char* lead = "; on top of "; const auto& [name, weights] : correction.made_on)
    text += std::exchange(lead, ", ") + name;
  if (correction.scale != 1) text += fmt::format("; scaled by {:g}", correction.scale);
  if (std::isfinite(correction.span.from)) text += fmt::format("; from {:g} s", correction.span.from);
  if (std::isfinite(correction.span.to)) text += fmt::format("; until {:g} s", correction.span.to);
  return correction.muted ? text + "; muted" : text;
}

void print_corrections(const CorrectionSet& set, std::span<const std::string> names,
                       std::span<const Contradiction> contradictions, const Arguments& arguments) {
  Json corrections = Json::array();
  for (const std::string& name : names)
    if (arguments.json)
      corrections.push_back(correction_json(set.named(name)));
    else
      print_text("{}\n", correction_text(set.named(name)));
  const Json found = report_contradictions(contradictions, arguments.set);
  if (arguments.json)
    print_json({{"vertices", set.rest.positions.size()},
                {"faces", set.rest.faces.size()},
                {"corrections", corrections},
                {"contradictions", found}});
}

std::vector<std::string> names_in(const CorrectionSet& set) {
  std::vector<std::string> names(set.corrections.size());
  std::ranges::transform(set.corrections, names.begin(), &Correction::name);
  return names;
}

void make(const Arguments& arguments) {
  if (std::error_code ignored;
      !arguments.replace && fs::exists(arguments.set, ignored) && !fs::is_empty(arguments.set, ignored))
    throw Error("this file exists", "add --replace to start again, and lose what it holds");
  MeshShotOptions reading = arguments.shot.options();
  reading.rest = !reading.time && !reading.frame;
  const CorrectionSet set = new_correction_set(arguments.files.posed, reading, console());
  save_corrections(set, arguments.set);
  if (arguments.json) return print_corrections(set, {}, {}, arguments);
  print_text("Made {} for a mesh of {} vertices and {} faces\n", arguments.set.string(), set.rest.positions.size(),
             set.rest.faces.size());
}

void add(const Arguments& arguments) {
  CorrectionSet set = load_corrections(arguments.set);
  SculptFiles files = arguments.files;
  files.reading = arguments.shot.options();
  SculptOptions options{.only_region = arguments.only_region, .replace = arguments.replace};
  if (arguments.base != "detect")
    options.base = arguments.base == "corrected" ? SculptBase::Corrected : SculptBase::Uncorrected;
  arguments.settings.lay_over(options.scale, options.span);
  if (!arguments.replace && std::ranges::count(names_in(set), arguments.name) > 0)
    throw Error(fmt::format("there is already a correction \"{}\"", arguments.name),
                "choose another name, or add --replace");
  const auto contradictions = add_correction(set, arguments.name, files, options, console());
  save_corrections(set, arguments.set);
  print_corrections(set, std::span(&arguments.name, 1), contradictions, arguments);
}

void list(const Arguments& arguments) {
  const CorrectionSet set = load_corrections(arguments.set);
  if (!arguments.json)
    print_text("{} vertices, {} faces, {} corrections\n", set.rest.positions.size(), set.rest.faces.size(),
               set.corrections.size());
  print_corrections(set, names_in(set), Corrector(set).contradictions(), arguments);
}

/// Those named either way. All of them if none is and `all` is allowed.
std::vector<std::string> chosen(const Arguments& arguments, const CorrectionSet& set, bool all = false) {
  std::vector<std::string> names = arguments.names;
  names.insert(names.end(), arguments.named.begin(), arguments.named.end());
  if (names.empty() && !all) throw Error("no correction is named", "give its name; `gambol correct list` shows them");
  return names.empty() ? names_in(set) : names;
}

void remove(const Arguments& arguments) {
  CorrectionSet set = load_corrections(arguments.set);
  for (const std::string& name : chosen(arguments, set)) {
    for (const Correction& other : set.corrections)
      if (other.made_on.contains(name))
        console().warn({arguments.set}, fmt::format(R"("{}" was sculpted on top of "{}", and keeps only what it added)",
                                                    other.name, name));
    set.remove(name);
  }
  save_corrections(set, arguments.set);
  if (arguments.json) print_corrections(set, names_in(set), {}, arguments);
}

void edit(const Arguments& arguments) {
  if (arguments.mute && arguments.unmute) throw Error("both --mute and --unmute are given", "give one of them");
  CorrectionSet set = load_corrections(arguments.set);
  const std::vector<std::string> names = chosen(arguments, set);
  for (const std::string& name : names) {
    Correction& correction = set.named(name);
    if (arguments.mute || arguments.unmute) correction.muted = arguments.mute;
    if (arguments.always) correction.span = {};
    arguments.settings.lay_over(correction.scale, correction.span);
  }
  const Corrector corrector(set);
  save_corrections(set, arguments.set);
  print_corrections(set, names, corrector.contradictions(), arguments);
}

void mirror(const Arguments& arguments) {
  CorrectionSet set = load_corrections(arguments.set);
  std::vector<std::string> names = chosen(arguments, set, true), made;
  if (arguments.names.empty() && arguments.named.empty()) {
    const std::vector<std::string> all = names;
    std::erase_if(names,
                  [&](const std::string& name) { return std::ranges::count(all, mirrored_correction_name(name)) > 0; });
  }
  if (!arguments.name.empty() && names.size() != 1)
    throw Error("--as names one mirror image", "name one correction to mirror");
  MirroringOptions options{.name = arguments.name};
  if (!arguments.axis.empty()) options.axis = arguments.axis[0] - 'x';
  std::vector<Contradiction> contradictions;
  for (const std::string& name : names) {
    std::ranges::move(mirror_correction(set, name, options), std::back_inserter(contradictions));
    made.push_back(set.corrections.back().name);
  }
  save_corrections(set, arguments.set);
  print_corrections(set, made, contradictions, arguments);
}

/// Adds what all of these commands have, and has errors name the set unless they name another file.
Arguments& begin(Command& command, void (*run)(const Arguments&)) {
  auto& arguments = command.arguments<Arguments>();
  command.required("SET", arguments.set, "The file of corrections, such as hero.corrections")
      .flag("--json", arguments.json, "Print one JSON object")
      .on_run([&arguments, run] {
        try {
          run(arguments);
        } catch (const Error& error) {
          throw error.within({arguments.set});
        }
        return kDone;
      });
  return arguments;
}

Arguments& begin_with_names(Command& command, void (*run)(const Arguments&), const std::string& help) {
  Arguments& arguments = begin(command, run);
  command.option("NAMES", arguments.names, help).option("--name", arguments.named, "Another way to give a name");
  return arguments;
}

void define_new(Command& command) {
  Arguments& arguments = begin(command, make);
  command.required("--rest", arguments.files.posed, "The mesh or character in the shape that needs no correction")
      .flag("--replace", arguments.replace, "Write over an existing file");
  arguments.shot.add_to(command, "Take the rest shape from");
}

void define_add(Command& command) {
  Arguments& arguments = begin(command, add);
  command.required("--name", arguments.name, "What to call the correction")
      .required("--posed", arguments.files.posed,
                "The frame that was sculpted: a mesh, or an animation with --time or --frame")
      .required("--sculpt", arguments.files.sculpt, "That frame as it should look")
      .option("--region", arguments.files.region,
              "What drives it: a text file of vertex numbers from 0, or a part of the mesh")
      .flag("--only-region", arguments.only_region, "Discard what was moved outside --region")
      .choice("--made-on", arguments.base, {"detect", "corrected", "uncorrected"},
              "The frame that the sculpt started from")
      .flag("--replace", arguments.replace, "Replace a correction of this name");
  arguments.settings.add_to(command);
  arguments.shot.add_to(command, "The sculpt is of");
}

void define_edit(Command& command) {
  Arguments& arguments = begin_with_names(command, edit, "The corrections to change");
  command.flag("--mute", arguments.mute, "Act as if it were not in the set")
      .flag("--unmute", arguments.unmute, "Act again")
      .flag("--always", arguments.always, "Drop its span");
  arguments.settings.add_to(command);
}

void define_mirror(Command& command) {
  Arguments& arguments =
      begin_with_names(command, mirror, "The corrections to mirror; if none, all that have no mirror image");
  command.option("--as", arguments.name, "The new name, in place of one with left and right swapped")
      .choice("--axis", arguments.axis, {"x", "y", "z"}, "The axis to reverse, in place of the first that fits");
}

const Registration group("correct", "Sculpt a fix once, and have it return wherever the surface looks like that");
const Registration new_set("correct new", "Start a set of corrections for a mesh", define_new);
const Registration adding("correct add", "Add a sculpt of one frame", define_add);
const Registration listing("correct list", "Print a set's corrections, and any that contradict each other",
                           [](Command& command) { begin(command, list); });
const Registration removing("correct remove", "Remove corrections",
                            [](Command& command) { begin_with_names(command, remove, "The corrections to remove"); });
const Registration editing("correct edit", "Mute or scale corrections, or limit them to a span of a shot", define_edit);
const Registration mirroring("correct mirror", "Copy corrections to the other side", define_mirror);

}  // namespace
}  // namespace gambol::cli
