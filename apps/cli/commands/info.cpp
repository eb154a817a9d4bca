#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/console.h"
#include "cli/input.h"
#include "gambol/core/text.h"
#include "gambol/io/label_file.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path file;
  InputFlags flags;
  bool json = false;
};

Json describe(const Clip& clip) {
  Json labels = Json::array();
  for (const Label& label : clip.labels)
    labels.push_back({{"name", label.name}, {"from", label.from}, {"to", label.to}});
  return {{"name", clip.name},
          {"duration", clip.duration()},
          {"fps", clip.fps},
          {"start", clip.start()},
          {"labels", labels}};
}

Json describe(const Character& character) {
  Json clips = Json::array(), meshes = Json::array(), parents = Json::array();
  for (const Joint& joint : character.skeleton.joints()) parents.push_back(joint.parent);
  for (const Clip& clip : character.clips) clips.push_back(describe(clip));
  for (const Mesh& mesh : character.meshes) {
    Json targets = Json::array();
    for (const MorphTarget& target : mesh.morph_targets) targets.push_back(target.name);
    meshes.push_back({{"name", mesh.name},
                      {"vertices", mesh.positions.size()},
                      {"faces", mesh.faces.size()},
                      {"skinned", !mesh.influences.empty()},
                      {"morph_targets", targets}});
  }
  const Convention& source = character.source;
  return {{"joints", character.skeleton.names()},
          {"parents", parents},
          {"clips", clips},
          {"unit", source.unit},
          {"up", up_axis_name(source.up)},
          {"unit_guessed", source.unit_guessed},
          {"up_guessed", source.up_guessed},
          {"meshes", meshes},
          {"materials", character.materials.size()},
          {"images", character.images.size()}};
}

void print_summary(const Character& character) {
  const Convention& source = character.source;
  print_text("Unit       {}{}{}\n", unit_name(source.unit), source.unit == kCmuUnit ? " (0.056444 m)" : "",
             source.unit_guessed ? ", guessed; --unit overrides" : "");
  print_text("Up axis    {}{}\n", up_axis_name(source.up), source.up_guessed ? ", guessed; --up overrides" : "");
  print_text("Joints     {}: {}\n", character.skeleton.size(), listed(character.skeleton.names(), 80));
  print_text("Clips      {}\n", character.clips.size());
  for (const Clip& clip : character.clips) {
    print_text("  {}: {:.3f} s at {:.6g} fps{}\n", clip.name, clip.duration(), clip.fps,
               clip.start() == 0 ? "" : fmt::format(", from {:.3f} s", clip.start()));
    for (const Label& label : clip.labels)
      print_text("    {} from {:.2f} to {:.2f} s\n", label.name, label.from, label.to);
  }
  if (character.meshes.empty()) return;
  print_text("Meshes     {}\n", character.meshes.size());
  for (const Mesh& mesh : character.meshes)
    print_text("  {}: {} vertices, {} faces{}{}\n", mesh.name, mesh.positions.size(), mesh.faces.size(),
               mesh.influences.empty() ? "" : ", skinned",
               mesh.morph_targets.empty() ? "" : fmt::format(", {} morph targets", mesh.morph_targets.size()));
  print_text("Materials  {}\nImages     {}\n", character.materials.size(), character.images.size());
}

/// What a take holds, without posing it.
struct Tally {
  explicit Tally(const Take& take) {
    std::set<const Reel*> reels;
    for (const TakeAgent& agent : take.agents()) {
      characters.insert(agent.role().character.get());
      if (!motions.insert(agent.motion.get()).second) continue;
      motion_seconds += agent.motion->duration();
      motion_bytes += agent.motion->curves().size();
      for (const Piece& piece : agent.motion->schedule())
        if (reels.insert(piece.reel.get()).second) library_frames += piece.reel->poses.size();
    }
  }

  std::set<const Character*> characters;
  std::set<const Motion*> motions;
  double motion_seconds = 0;
  std::size_t motion_bytes = 0, library_frames = 0;
};

std::vector<std::string> names_of(const auto& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const auto& thing : things) names.push_back(thing.name);
  return names;
}

Json describe(const Take& take) {
  const Tally tally(take);
  Json result = describe(pose_scene(take, std::nullopt));
  Clip clip{take.name(), take.fps()};
  if (take.agents().size() == 1) clip.labels = take.agents()[0].labels();
  result["clips"] = Json::array({describe(clip)});
  result["clips"][0]["duration"] = take.duration();
  result.update({{"agents", names_of(take.agents())},
                 {"scenery", names_of(take.scenery())},
                 {"shard", {{"index", take.shard().index}, {"count", take.shard().count}}},
                 {"characters", tally.characters.size()},
                 {"motions", tally.motions.size()},
                 {"motion_seconds", tally.motion_seconds},
                 {"motion_bytes", tally.motion_bytes},
                 {"library_frames", tally.library_frames}});
  return result;
}

void print_summary(const Take& take) {
  const Tally tally(take);
  print_text("Take       {}: {:.3f} s at {:.6g} fps\n", take.name(), take.duration(), take.fps());
  if (take.shard().count > 1) print_text("Shard      {}/{}\n", take.shard().index, take.shard().count);
  print_text("Agents     {}: {}\n", take.agents().size(), listed(names_of(take.agents())));
  print_text("Motions    {}: {:.1f} s in {} bytes, from {} library frames\n", tally.motions.size(),
             tally.motion_seconds, tally.motion_bytes, tally.library_frames);
  print_text("Characters {}\n", tally.characters.size());
  if (!take.scenery().empty()) print_text("Scenery    {}\n", listed(names_of(take.scenery())));
  if (take.agents().size() != 1) return;
  const Skeleton& skeleton = take.agents()[0].role().figure.skeleton;
  print_text("Joints     {}: {}\n", skeleton.size(), listed(skeleton.names(), 80));
  for (const ClipUse& use : take.agents()[0].motion->clips())
    print_text("  {:.2f} to {:.2f} s: {}{} from {:.2f} s\n", use.from, use.to, use.clip,
               use.mirrored ? ", mirrored," : "", use.clip_from);
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("FILE", arguments.file, "The file to describe")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_to(command);
  command.on_run([&arguments] {
    if (const std::optional<Take> take = arguments.flags.load_take(arguments.file)) {
      arguments.json ? print_json(describe(*take)) : print_summary(*take);
      return kDone;
    }
    Character character = arguments.flags.load(arguments.file);
    attach_labels(arguments.file, character.clips);
    if (arguments.json)
      print_json(describe(character));
    else
      print_summary(character);
    return kDone;
  });
}

const Registration registration("info", "List a file's joints, clips and meshes, with its unit and up axis", define);

}  // namespace
}  // namespace gambol::cli
