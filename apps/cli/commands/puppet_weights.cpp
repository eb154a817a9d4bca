#include <nlohmann/json.hpp>

#include "gambol/puppet/weight_files.h"

#include "cli/console.h"
#include "cli/input.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path mesh;
  std::filesystem::path handles;
  std::filesystem::path output;
  InputFlags input;
  bool json = false;
};

int run(const Arguments& arguments) {
  const Character character = arguments.input.load(arguments.mesh);
  const auto handles = puppet::load_handle_vertices(arguments.handles);
  puppet::WeightTable weights;
  try {
    weights = puppet::biharmonic_weights(character, handles, console());
  } catch (const Error& error) {
    throw error.within({arguments.mesh, 0, "with " + arguments.handles.string()});
  }
  puppet::save_weights(weights, arguments.output);
  if (arguments.json)
    print_json({{"output", arguments.output.string()}, {"vertices", weights.rows()}, {"handles", weights.cols()}});
  else
    print_text("{}: {} vertices, {} handles\n", arguments.output.string(), weights.rows(), weights.cols());
  return kDone;
}

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("MESH", arguments.mesh, "A flat or curved surface, such as an OBJ")
      .required("--handles", arguments.handles, "A text file with each handle's vertex, counted from 0")
      .required("-o,--output", arguments.output, "The CSV to write: a row for each vertex, a column for each handle")
      .flag("--json", arguments.json, "Print one JSON object");
  arguments.input.add_convention_to(command);
  command.on_run([&arguments] { return run(arguments); });
}

const Registration registration("puppet weights", "Find bounded biharmonic weights on a mesh", define);

}  // namespace
}  // namespace gambol::cli
