#include "gambol/draw/detail/camera_operator.h"

namespace gambol::detail {
namespace {

constexpr double kLooksPerSecond = 30;
constexpr double kMostLooks = 1500;
constexpr double kMostFigureLooks = 20000;
constexpr float kTrackLag = 0.35f;  // Seconds over which the track is smoothed, on the ground and in height.
constexpr float kCraneLag = 1.5f;

/// Gaussian smoothing. The ends are turned about their points, so that steady travel stays steady up to them.
std::vector<Vec3> smooth_track(const std::vector<Vec3>& points, float step) {
  const int last = static_cast<int>(points.size()) - 1;
  const int reach = static_cast<int>(std::min(3 * kCraneLag / step, static_cast<float>(last)));
  std::vector<Vec3> track;
  for (int at = 0; at <= last; ++at) {
    Vec3 sum = Vec3::Zero(), total = Vec3::Zero();
    for (int other = at - reach; other <= at + reach; ++other) {
      const int end = std::clamp(other, 0, last);
      const Vec3& mirrored = points[2 * end - other];
      const Vec3 point = from_ground(on_ground(2 * points[end] - mirrored), mirrored.y());
      const auto bell = [&](float lag) { return std::exp(-square((other - at) * step / lag) / 2); };
      const Vec3 weight(bell(kTrackLag), bell(kCraneLag), bell(kTrackLag));
      sum += weight.cwiseProduct(point);
      total += weight;
    }
    track.emplace_back(sum.cwiseQuotient(total));
  }
  return track;
}

}  // namespace

CameraOperator::CameraOperator(const Stage& stage, double from, double to, View view) : stage_(stage), view_(view) {
  // A crowd is costly to look at, and moves smoothly as a whole.
  const double most =
      std::clamp(kMostFigureLooks / static_cast<double>(stage.moment(from).anchors.size()), 40.0, kMostLooks);
  const int steps = static_cast<int>(std::min(std::ceil((to - from) * kLooksPerSecond), most));
  for (int step = 0; step <= steps; ++step)
    moments_.push_back(stage.moment(from + (to - from) * step / std::max(steps, 1)));

  std::vector<Eigen::AlignedBox2f> ranges(moments_[0].anchors.size());
  std::vector<Vec3> centres;
  for (const Stage::Moment& moment : moments_) {
    for (std::size_t figure = 0; figure < ranges.size(); ++figure)
      ranges[figure].extend(on_ground(moment.anchors[figure]));
    const Vec3 centre = ranges.size() == 1 ? moment.anchors[0] : Vec3(moment.bounds.center());
    centres.push_back(from_ground(on_ground(centre), moment.bounds.min().y()));
    facing_ += moment.facing;
  }
  for (const auto& range : ranges) roaming_ = std::max(roaming_, range.diagonal().norm());
  if (facing_.norm() < 0.2f * moments_.size()) facing_ = moments_[0].facing;
  if (facing_.isZero()) facing_ = Vec2::UnitY();
  if (roaming_ > 0.15f * stage.studio().size) track_ = smooth_track(centres, static_cast<float>((to - from) / steps));
}

Vec3 CameraOperator::drift(double time) const {
  if (track_.empty()) return Vec3::Zero();
  const double from = moments_.front().time, last = static_cast<double>(track_.size() - 1);
  const double at = std::clamp((time - from) / (moments_.back().time - from), 0.0, 1.0) * last;
  const auto before = static_cast<std::size_t>(std::min(at, last - 1));
  return track_[before] + static_cast<float>(at - before) * (track_[before + 1] - track_[before]);
}

std::vector<Vec3> CameraOperator::outline(bool drifting) const {
  const Studio& studio = stage_.studio();
  std::vector<Vec3> points;
  for (const Stage::Moment& moment : moments_) {
    const Vec3 shift = drifting ? drift(moment.time) : Vec3::Zero();
    for (const Vec3& point : moment.outline) points.emplace_back(point - shift);
    // Room for the thickness of bones, and for the floor if it is near.
    const float low = moment.bounds.min().y(), pad = 0.04f * studio.size;
    for (const float height :
         {moment.bounds.max().y() + pad, (low - studio.floor < studio.size ? studio.floor : low) - pad})
      points.emplace_back(from_ground(on_ground(moment.bounds.center()), height) - shift);
  }
  return points;
}

Angle CameraOperator::angle(float heading) const {
  const bool crowd = moments_[0].bounds.sizes().maxCoeff() > 3 * stage_.studio().size;
  switch (view_) {
    case View::Side:
      return {heading - kPi / 2, radians(5), radians(10)};
    case View::Front:
      return {heading, radians(7), radians(10)};
    case View::Top:
      return {std::round(heading / (kPi / 2) - 1) * (kPi / 2), kPi / 2, radians(12)};
    case View::ThreeQuarter:
      break;
  }
  return {heading - radians(42), radians(crowd ? 30 : 15), radians(22)};
}

Camera CameraOperator::close_up(int width, int height, float margin) const {
  return frame_points(outline(true), angle(heading_of(facing_)), width, height, margin);
}

Camera CameraOperator::overview(int width, int height, float margin) const {
  // The line along which most of the travel lies goes across the picture, so that few poses hide others.
  Eigen::Matrix2f spread = Eigen::Matrix2f::Zero();
  for (std::size_t moment = 1; moment < moments_.size(); ++moment)
    for (std::size_t figure = 0; figure < moments_[0].anchors.size(); ++figure) {
      const Vec2 step = on_ground(moments_[moment].anchors[figure] - moments_[moment - 1].anchors[figure]);
      spread += step * step.normalized().transpose();
    }
  float heading = std::atan2(2 * spread(0, 1), spread(1, 1) - spread(0, 0)) / 2;
  if (direction_of(heading).dot(on_ground(moments_.back().anchors[0] - moments_[0].anchors[0])) < 0) heading += kPi;

  Angle chosen = angle(heading);
  if (view_ == View::ThreeQuarter) chosen = {heading - radians(66), radians(27), radians(22)};
  return frame_points(outline(false), chosen, width, height, margin);
}

}  // namespace gambol::detail
