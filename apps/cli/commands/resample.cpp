#include "gambol/rig/resample.h"
#include "gambol/edit/trim.h"

#include "cli/clip_files.h"

namespace gambol::cli {
namespace {

struct Arguments {
  ClipFiles files;
  double fps = 30;
};

void define(Command& command) {
  auto& arguments = command.arguments<Arguments>();
  arguments.files.add_to(command);
  command.required("--fps", arguments.fps, "The new rate, in frames a second");
  command.on_run([&arguments] {
    arguments.files.apply_to_clips([&](const Skeleton& skeleton, const Clip& clip) {
      return resampled(without_calibration_pose(skeleton, clip), arguments.fps);
    });
    return kDone;
  });
}

const Registration registration("resample", "Give a clip a key on every frame at another rate", define);

}  // namespace
}  // namespace gambol::cli
