#include <fmt/core.h>

#include <nlohmann/json.hpp>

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

Json describe(const Character& character) {
  Json clips = Json::array(), meshes = Json::array(), parents = Json::array();
  for (const Joint& joint : character.skeleton.joints()) parents.push_back(joint.parent);
  for (const Clip& clip : character.clips) {
    Json labels = Json::array();
    for (const Label& label : clip.labels)
      labels.push_back({{"name", label.name}, {"from", label.from}, {"to", label.to}});
    clips.push_back({{"name", clip.name},
                     {"duration", clip.duration()},
                     {"fps", clip.fps},
                     {"start", clip.start()},
                     {"labels", labels}});
  }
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
  fmt::print("Unit       {}{}{}\n", unit_name(source.unit), source.unit == kCmuUnit ? " (0.056444 m)" : "",
             source.unit_guessed ? ", guessed; --unit overrides" : "");
  fmt::print("Up axis    {}{}\n", up_axis_name(source.up), source.up_guessed ? ", guessed; --up overrides" : "");
  fmt::print("Joints     {}: {}\n", character.skeleton.size(), listed(character.skeleton.names(), 80));
  fmt::print("Clips      {}\n", character.clips.size());
  for (const Clip& clip : character.clips) {
    fmt::print("  {}: {:.3f} s at {:.6g} fps{}\n", clip.name, clip.duration(), clip.fps,
               clip.start() == 0 ? "" : fmt::format(", from {:.3f} s", clip.start()));
    for (const Label& label : clip.labels)
      fmt::print("    {} from {:.2f} to {:.2f} s\n", label.name, label.from, label.to);
  }
  if (character.meshes.empty()) return;
  fmt::print("Meshes     {}\n", character.meshes.size());
  for (const Mesh& mesh : character.meshes)
    fmt::print("  {}: {} vertices, {} faces{}{}\n", mesh.name, mesh.positions.size(), mesh.faces.size(),
               mesh.influences.empty() ? "" : ", skinned",
               mesh.morph_targets.empty() ? "" : fmt::format(", {} morph targets", mesh.morph_targets.size()));
  fmt::print("Materials  {}\nImages     {}\n", character.materials.size(), character.images.size());
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("FILE", arguments.file, "The file to describe")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.flags.add_to(command);
  command.on_run([&arguments] {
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
