#include <fmt/core.h>

#include "cli/commands/correct_flags.h"
#include "cli/console.h"
#include "cli/report.h"
#include "gambol/correct/set_file.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path set, input, output;
  ShotFlags shot;
  CorrectFileOptions options;
  std::optional<double> tolerance;
  std::vector<std::string> muted;
  bool json = false;
};

Json weights_json(const CorrectedShot& shot) {
  Json weights = Json::object();
  for (std::size_t index = 0; index < shot.names.size(); ++index)
    for (const std::vector<float>& row : shot.weights) weights[shot.names[index]].push_back(rounded(row[index]));
  return weights;
}

void print_report(const CorrectFileReport& report, const Arguments& arguments) {
  std::size_t frames = 0;
  float longest = 0;
  for (const CorrectedShot& shot : report.shots) {
    frames += shot.offsets.size();
    longest = std::max(longest, shot.longest_offset());
  }
  const Json contradictions = report_contradictions(report.contradictions, arguments.set);
  const std::optional<MorphBake>& bake = report.bake;
  if (bake && bake->error > 1.5f * bake->tolerance)
    console().warn({arguments.output}, fmt::format("the bake misses its tolerance of {}; allow more with "
                                                   "--max-targets, or write a cache",
                                                   offset_text(bake->tolerance)));
  if (arguments.json) {
    Json result = {{"frames", frames},
                   {"longest_offset", longest},
                   {"times", report.shots[0].input.times},
                   {"weights", weights_json(report.shots[0])},
                   {"contradictions", contradictions}};
    if (bake)
      result["bake"] = {{"targets", bake->targets},
                        {"max_error", bake->error},
                        {"rms_error", bake->mean_error},
                        {"tolerance", bake->tolerance}};
    return print_json(result);
  }
  print_text("Corrected {} frame{} by up to {}\n", frames, frames == 1 ? "" : "s", offset_text(longest));
  if (bake)
    print_text("Baked to {} morph targets, with an error of at most {} (RMS {}) on those frames\n", bake->targets,
               offset_text(bake->error), offset_text(bake->mean_error));
}

int run(const Arguments& arguments) {
  CorrectionSet set = load_corrections(arguments.set);
  if (set.corrections.empty()) console().warn({arguments.set}, "it holds no correction yet; see `gambol correct add`");
  for (const std::string& name : arguments.muted) set.named(name).muted = true;
  CorrectFileOptions options = arguments.options;
  options.reading = arguments.shot.options();
  if (arguments.tolerance) options.bake.tolerance = static_cast<float>(std::clamp(*arguments.tolerance, -1e30, 1e30));
  print_report(correct_file(set, arguments.input, arguments.output, options, console()), arguments);
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("SET", arguments.set, "The file of corrections")
      .required("IN", arguments.input,
                "A character, a mesh, a .pc2 or .mdd cache, or a folder or pattern such as cloth_####.obj")
      .required("-o,--output", arguments.output,
                "A cache, mesh, folder or pattern; a .glb or .fbx with morph targets; or a .png")
      .option("--picture", arguments.options.picture, "Also write the heat map and the weights over time to this PNG")
      .option("--mute", arguments.muted, "Leave this correction out, this time")
      .option("--mesh", arguments.options.mesh, "The mesh whose UVs and materials a cache wears")
      .option("--tolerance", arguments.tolerance,
              "The error that a bake may have, in metres; 1% of the longest offset if not given")
      .option("--max-targets", arguments.options.bake.most_targets,
              "The most morph targets to add to a mesh; 200 if not given")
      .flag("--json", arguments.json, "Print one JSON object, with the weights on each frame");
  arguments.shot.add_to(command, "Correct only");
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("correct apply", "Correct a character, a cache or a sequence of meshes", define);

}  // namespace
}  // namespace gambol::cli
