#include "gambol/play/detail/splicer.h"

namespace gambol::detail {
namespace {

constexpr int kVelocityFade = 3;  // Frames to each side.

/// Nothing holds the upper body, so it can take its time.
constexpr int upper_fade(int fade) { return fade + fade / 2; }
/// As many as reach four frames if every stretch is one frame long.
constexpr int kMostCuts = 2 * upper_fade(kLongestFade) + 4;

/// Frames of a difference in velocity to add `apart` frames from a cut. Its kink cancels the kink of the cut.
float kink(int apart) {
  return kVelocityFade / 4.0f * square(std::max(1 - static_cast<float>(std::abs(apart)) / kVelocityFade, 0.0f));
}

Quat turn_between(const Transform& from, const Transform& to) {
  return shorter_way(from.rotation.conjugate() * to.rotation);
}

/// Frames of one clip to each side of a cut.
struct Passage {
  const Transform *before, *at, *after;
  float per_frame;

  [[nodiscard]] Vec3 spin(int joint) const {
    return to_rodrigues(turn_between(before[joint], after[joint])) * per_frame;
  }
  [[nodiscard]] Vec3 velocity(int joint) const {
    return (after[joint].translation - before[joint].translation) * per_frame;
  }
};

Passage passage(const Frames& poses, int row, int before, int at, int after) {
  return {poses[row + before].data(), poses[row + at].data(), poses[row + after].data(),
          1 / static_cast<float>(std::max(after - before, 1))};
}

}  // namespace

Taps::Taps(float place, int count) {
  const int frame = std::clamp(static_cast<int>(place), 0, std::max(count - 2, 0));
  const float t = place - static_cast<float>(frame), u = 1 - t;
  weights = {-t * u * u / 2, u + t * u * (u - t / 2), t + t * u * (t - u / 2), -t * t * u / 2};
  for (int tap = 0; tap < 4; ++tap) frames[tap] = std::clamp(frame - 1 + tap, 0, count - 1);
  for (const auto& [end, near, far] : {std::array{0, 1, 2}, std::array{3, 2, 1}})
    if (frames[end] == frames[near]) {
      weights[near] += weights[end];
      weights[far] -= weights[end];
    }
}

/// What one cut does to the frames that a pose is mixed from.
template <int kTaps>
class Splicer::Cut {
 public:
  /// Whether it reaches any of them.
  bool prepare(const Stretch& before, const Stretch& after, const std::array<int, kTaps>& frames) {
    const int at = after.at - 1;
    if (frames.back() <= at - upper_fade(after.fade) || frames.front() >= at + upper_fade(after.fade)) return false;
    old_ = passage(*before.poses, before.row + before.count - 1, before.before_last, 0, before.after_last);
    new_ = passage(*after.poses, after.row, after.before_like, after.like, 0);
    kinked_ = false;
    for (int tap = 0; tap < kTaps; ++tap) {
      shares_[0][tap] = fade_share(frames[tap] - at, after.fade);
      shares_[1][tap] = fade_share(frames[tap] - at, upper_fade(after.fade));
      kinks_[tap] = kink(frames[tap] - at);
      kinked_ = kinked_ || kinks_[tap] != 0;
    }
    for (const int upper : {0, 1})
      reaches_[upper] = kinked_ || std::ranges::any_of(shares_[upper], [](float share) { return share != 0; });
    return true;
  }

  void turn(int joint, bool upper, std::array<Quat, kTaps>& rotations) const {
    if (!reaches_[upper]) return;
    // Each side turns exactly half of the way, so the gap is taken as twice its half.
    const Quat whole = turn_between(old_.at[joint], new_.at[joint]);
    const Vec3 gap = 2 * whole.vec() / (1 + whole.w() + std::sqrt(2 + 2 * whole.w()));
    const Vec3 spin = kinked_ ? Vec3(new_.spin(joint) - old_.spin(joint)) : Vec3::Zero();
    for (int tap = 0; tap < kTaps; ++tap)
      rotations[tap] *= from_rodrigues(shares_[upper][tap] * gap + kinks_[tap] * spin);
  }

  [[nodiscard]] Vec3 move(int joint, int tap) const {
    return shares_[0][tap] * (new_.at[joint].translation - old_.at[joint].translation) +
           kinks_[tap] * (new_.velocity(joint) - old_.velocity(joint));
  }

 private:
  Passage old_, new_;
  std::array<std::array<float, kTaps>, 2> shares_;  ///< Of the legs, and of the upper body.
  std::array<float, kTaps> kinks_;
  std::array<bool, 2> reaches_;
  bool kinked_;
};

int Splicer::stretch_of(int frame) const {
  return static_cast<int>(std::ranges::upper_bound(stretches_, frame, {}, &Stretch::at) - stretches_.begin()) - 1;
}

template <int kTaps>
void Splicer::mix(const std::array<int, kTaps>& frames, const std::array<float, kTaps>& weights,
                  std::span<Transform> pose, std::span<const int> joints) const {
  constexpr int kReach = upper_fade(kLongestFade), kMiddle = (kTaps - 1) / 2;
  std::array<const Transform*, kTaps> sources{};
  std::array<Cut<kTaps>, kMostCuts> room;
  std::size_t count = 0;
  for (int index = stretch_of(std::max(frames.front() - kReach, 0));
       index < std::ssize(stretches_) && stretches_[index].at <= frames.back() + kReach; ++index) {
    const Stretch& own = stretches_[index];
    for (int tap = 0; tap < kTaps; ++tap)
      if (frames[tap] >= own.at && frames[tap] < own.at + own.count)
        sources[tap] = (*own.poses)[own.row + frames[tap] - own.at].data();
    if (index > 0 && count < room.size() && room[count].prepare(stretches_[index - 1], own, frames)) ++count;
  }
  const auto cuts = std::span(room).first(count);

  const auto mix_joint = [&](int joint) {
    std::array<Quat, kTaps> rotations;
    for (int tap = 0; tap < kTaps; ++tap) rotations[tap] = sources[tap][joint].rotation;
    const bool upper =
        !cuts.empty() && figure_->body.chest > hips_ && figure_->skeleton.is_below(joint, figure_->body.chest);
    for (const auto& cut : cuts) cut.turn(joint, upper, rotations);
    Transform& own = pose[joint] = sources[kMiddle][joint];
    if (kTaps == 1 && cuts.empty()) return;
    Vec4 sum = Vec4::Zero();
    for (int tap = 0; tap < kTaps; ++tap)
      sum += rotations[tap].coeffs() * (weights[tap] * std::copysign(1.0f, rotations[tap].dot(rotations[kMiddle])));
    own.rotation = Quat(sum / sum.norm());
  };
  if (joints.empty())
    for (int joint = 0; joint < std::ssize(pose); ++joint) mix_joint(joint);
  for (const int joint : joints) mix_joint(joint);

  Vec3& hips = pose[hips_].translation = Vec3::Zero();
  for (int tap = 0; tap < kTaps; ++tap) {
    Vec3 place = sources[tap][hips_].translation;
    for (const auto& cut : cuts) place += cut.move(hips_, tap);
    hips += weights[tap] * place;
  }
}

void Splicer::pose_at(float place, std::span<Transform> pose, std::span<const int> joints) const {
  place = std::clamp(place, 0.0f, static_cast<float>(size() - 1));
  if (const int frame = static_cast<int>(place); static_cast<float>(frame) == place)
    return mix<1>({std::min(frame, size() - 1)}, {1}, pose, joints);
  const Taps taps(place, size());
  mix<4>(taps.frames, taps.weights, pose, joints);
}

}  // namespace gambol::detail
