#include "gambol/shot/bend.h"
#include "gambol/shot/shot.h"

#include "cli/console.h"
#include "cli/input.h"
#include "gambol/core/text.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path clip;
  std::filesystem::path shot;
  std::filesystem::path output;
  std::string agent;
  InputFlags flags;
};

const Agent& agent_of(const Shot& shot, const std::string& name) {
  std::vector<std::string> names;
  for (const Agent& agent : shot.agents) {
    if (agent.name == name || (name.empty() && shot.agents.size() == 1)) return agent;
    names.push_back(agent.name);
  }
  if (names.empty()) throw Error({shot.file}, "it has no agents", "add one, with the places to bend the clip through");
  throw Error({shot.file}, name.empty() ? "it has several agents" : "it has no agent \"" + name + "\"",
              "give --agent one of " + listed(names));
}

int run(const Arguments& arguments) {
  require_writable(arguments.output);
  const Shot shot = read_shot(arguments.shot);
  Character character = arguments.flags.load(arguments.clip);
  try {
    character.clips = {bend_clip(character.skeleton, character.clip(), agent_of(shot, arguments.agent), console())};
  } catch (const Error& error) {
    throw error.within({error.where().place.empty() ? arguments.clip : arguments.shot});
  }
  save(character, arguments.output, {}, console());
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("CLIP", arguments.clip, "The clip to bend")
      .required("SHOT", arguments.shot, "A shot file with the places; its library is not used")
      .required("-o,--output", arguments.output, "The file to write")
      .option("--agent", arguments.agent, "Whose constraints to use, where the shot has several agents")
      .option("--clip", arguments.flags.clip, "The clip to bend, where the file has several");
  arguments.flags.add_convention_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("bend", "Bend one clip through a shot's places, with its feet planted", define);

}  // namespace
}  // namespace gambol::cli
