#include "cli/console.h"
#include "cli/input.h"

namespace gambol::cli {
namespace {

struct Arguments {
  std::filesystem::path input;
  std::filesystem::path output;
  InputFlags flags;
};

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  command.required("IN", arguments.input, "The file to read").required("OUT", arguments.output, "The file to write");
  arguments.flags.add_to(command);
  command.on_run([&arguments] {
    require_writable(arguments.output);
    save(arguments.flags.load(arguments.input), arguments.output, {}, console());
    return kDone;
  });
}

const Registration registration("convert", "Write a file in another format, keeping every key", define);

}  // namespace
}  // namespace gambol::cli
