#include "gambol/puppet/performer.h"

#include "gambol/puppet/detail/kernel/layering.h"
#include "gambol/puppet/pose_model.h"
#include "gambol/puppet/poser.h"

namespace gambol::puppet {
namespace {

// A pose depends on those before it, so the take is always played from its start in these steps.
constexpr double kStepsPerSecond = 60;
constexpr long kStepsPerBookmark = 120;
constexpr double kSettlingSeconds = 10;  // After the last key, by when springs have come to rest.

}  // namespace

struct Performer::Playing {
  Take take;
  int handles;
  double last_change;
  Poser poser;
  long step = 0;
  std::vector<Poser> bookmarks;

  void aim(Poser& aimed, double time) const {
    for (int handle = 0; handle < handles; ++handle)
      if (const std::optional<Vec2> at = take.at(handle, time)) aimed.hold(handle, at->x(), at->y());
    const Vec2 place = take.at(kPlace, time).value_or(Vec2::Zero());
    aimed.place(place.x(), place.y());
  }

  void seek(long wanted) {
    const long bookmark = std::min<long>(wanted / kStepsPerBookmark, std::ssize(bookmarks) - 1);
    if (step > wanted || step < bookmark * kStepsPerBookmark) {
      poser = bookmarks[bookmark];
      step = bookmark * kStepsPerBookmark;
    }
    while (step < wanted) {
      aim(poser, static_cast<double>(++step) / kStepsPerSecond);
      poser.step(static_cast<float>(1 / kStepsPerSecond));
      if (step == std::ssize(bookmarks) * kStepsPerBookmark) bookmarks.push_back(poser);
    }
  }
};

Performer::Performer(const Rig& rig, Take take) {
  const int handles = static_cast<int>(rig.handles.points.size());
  validate(take, handles);
  std::optional<Poser> poser = Poser::open(pose_model(rig));
  if (!poser) throw Error("the rig can't be posed", "make it again from its picture and handles");
  double last_change = take.duration() + kSettlingSeconds;
  for (const Layer& layer : take.layers)
    for (const Gesture& gesture : layer.gestures)
      if (gesture.path.after() >= Extrapolation::Repeat) last_change = kernel::kLongestTakeSeconds;
  playing_ = std::make_unique<Playing>(Playing{std::move(take), handles, last_change, std::move(*poser)});
  playing_->aim(playing_->poser, 0);
  playing_->poser.settle();
  playing_->bookmarks.push_back(playing_->poser);
}

Performer::Performer(Performer&&) noexcept = default;
Performer& Performer::operator=(Performer&&) noexcept = default;
Performer::~Performer() = default;

Posture Performer::at(double time) {
  time = time > 0 ? std::min(time, playing_->last_change) : 0;
  playing_->seek(static_cast<long>(time * kStepsPerSecond + 1e-6));
  Poser poser = playing_->poser;
  if (const double rest = time - static_cast<double>(playing_->step) / kStepsPerSecond; rest > 1e-7) {
    playing_->aim(poser, time);
    poser.step(static_cast<float>(rest));
  }
  Posture posture{to_transforms(poser.transforms()), std::vector<Vec2>(playing_->handles)};

  for (std::size_t index = 0; index < posture.handles.size(); ++index)
    posture.handles[index] = Eigen::Map<const Vec2>(&poser.handles()[2 * index]);
  return posture;
}

}  // namespace gambol::puppet
