#include "gambol/edit/clean.h"

#include "cli/clip_files.h"

namespace gambol::cli {
namespace {

void define(Command& command) {
  auto& files = command.arguments<ClipFiles>();
  files.add_to(command);
  command.on_run([&files] {
    files.apply_to_clips(clean_feet);
    return kDone;
  });
}

const Registration registration("clean", "Hold sliding feet still on the floor", define);

}  // namespace
}  // namespace gambol::cli
