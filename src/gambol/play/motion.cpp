#include "gambol/play/motion.h"

#include <fmt/core.h>

#include <map>

#include "gambol/play/detail/motion_layout.h"

namespace gambol {
namespace detail {

std::array<Vec3, 2> foot_points(const Figure& figure, std::span<const Transform> pose, int side,
                                const FootCorrection::Foot& foot, const Vec3& pitch) {
  const Leg& leg = figure.body.legs[side];
  const Transform ankle = world_transform(figure.skeleton, pose, leg.end);
  Vec3 toe = leg.toe < 0 ? figure.skeleton[leg.end].tip.value_or(Vec3::Zero()) : Vec3::Zero();
  for (int joint = leg.toe; joint > leg.end; joint = figure.skeleton.parent(joint)) toe = pose[joint] * toe;
  const Quat turn =
      rotation_exp(from_ground(foot.tilt)) * rotation_about(pitch, foot.heel_lift) * heading_rotation(foot.turn);
  return {ankle.translation, ankle.translation + turn * (ankle.rotation * ankle.scale.cwiseProduct(toe))};
}

Splicer splicer_for(const Role& role, std::span<const Piece> schedule) {
  const auto need = [](bool holds) {
    if (!holds) throw Error("a motion plays frames that are not there", "solve or copy the take again");
  };
  need(!schedule.empty());
  Splicer splicer(role.figure);
  for (const Piece& piece : schedule) {
    need(piece.reel != nullptr);
    const Reel& reel = *piece.reel;
    const int size = static_cast<int>(reel.rows.size());
    need(reel.poses.joints() == role.figure.skeleton.size() && std::ssize(reel.usable) == size && piece.first >= 0 &&
         piece.count > 0 && piece.count <= size - piece.first && piece.fade > 0 && piece.fade <= kLongestFade &&
         splicer.size() < kLargestValue - piece.count);
    const auto [first, last] = frames_needed(piece);
    for (int frame = first; frame < last; ++frame)
      need(reel.rows[first] >= 0 && reel.rows[frame] - reel.rows[first] == frame - first &&
           reel.rows[frame] < reel.poses.size());
    splicer.add(reel.poses, reel.rows[piece.first], piece.count, piece.fade, [&](int offset) {
      const int frame = piece.first + offset;
      return frame >= 0 && frame < size && reel.usable[frame] != 0;
    });
  }
  return splicer;
}

}  // namespace detail

namespace {

using detail::Series;

Body checked(const Skeleton& skeleton, const Body& body, const Pose& base) {
  const auto known = [&](int joint) { return joint >= -1 && joint < skeleton.size(); };
  const auto below = [&](int joint, int above) {
    return above >= 0 && known(joint) && skeleton.is_below(joint, above);
  };
  bool fits = std::ssize(base) == skeleton.size() && known(body.chest) && known(body.head);
  for (const Leg& leg : body.legs)
    fits = fits && below(leg.upper, body.hips) && below(leg.middle, leg.upper) && below(leg.end, leg.middle) &&
           (leg.toe == -1 || below(leg.toe, leg.end));
  for (const Arm& arm : body.arms)
    fits = fits && std::ranges::all_of(std::array{arm.collar, arm.upper, arm.middle, arm.end}, known);
  if (!fits)
    throw Error("a role's body or base pose is not of its character's skeleton", "solve or copy the take again");
  return body;
}

}  // namespace

Role::Role(std::shared_ptr<const Character> own, const Body& body, Pose base_pose)
    : character(std::move(own)),
      figure(character->skeleton, checked(character->skeleton, body, base_pose)),
      base(std::move(base_pose)),
      followers(find_followers(figure)) {}

struct Motion::Tables {
  struct Foot {
    std::array<Series<2>, detail::kFootCurves> curves;
    Series<4> places;
    Series<3> heights;
  };

  Tables(detail::Splicer schedule, std::string_view curves) : splicer(std::move(schedule)) {
    bytes.reserve(curves.size() + detail::BitReader::kPadding);
    bytes.append(curves).append(detail::BitReader::kPadding, '\0');
    detail::BitReader bits(bytes.data());
    const std::size_t end = 8 * curves.size();
    const std::uint64_t last = bits.take_golomb(detail::kFrameCountOrder);
    if (last >= 1 << 24) throw Error("a motion's length is damaged", "solve or copy the take again");
    frames = static_cast<int>(last) + 1;
    for (Series<2>& curve : body) curve = {bits, end, marks};
    for (Foot& foot : feet) {
      for (Series<2>& curve : foot.curves) curve = {bits, end, marks};
      foot.places = {bits, end, marks};
      foot.heights = {bits, end, marks};
    }
    marks.shrink_to_fit();
  }

  /// A time that is within a float's rounding of a frame is on it.
  [[nodiscard]] double frame_at(double time, double fps) const {
    const double frame = time > 0 ? std::min(time * fps, frames - 1.0) : 0, whole = std::round(frame);
    return std::abs(frame - whole) < 1e-5 + 2e-7 * whole ? whole : frame;
  }

  [[nodiscard]] double value(const Series<2>& curve, double frame) const {
    return curve.empty() ? 0 : detail::KeySpan(curve.round(static_cast<int>(frame), bytes.data(), marks)).at(frame);
  }
  [[nodiscard]] float of_body(detail::BodyCurve curve, double frame) const {
    return static_cast<float>(value(body[curve], frame) * detail::kBodyUnits[curve]);
  }
  [[nodiscard]] float clock(double frame, double per_frame) const {
    return static_cast<float>(frame * per_frame +
                              value(body[detail::kLead], frame) * detail::kBodyUnits[detail::kLead]);
  }
  [[nodiscard]] int played(int frame, double per_frame) const {
    return static_cast<int>(std::clamp<long>(std::lround(clock(frame, per_frame)), 0, splicer.size() - 1));
  }
  [[nodiscard]] Root root(double frame) const {
    return {{of_body(detail::kRootX, frame), of_body(detail::kRootZ, frame)}, of_body(detail::kHeading, frame)};
  }

  /// Within a pin the shift is whatever holds the point there, between frames too. It lets go over one frame.
  template <int kWidth>
  void hold(const Series<kWidth>& pins, double frame, const std::array<Vec3, 2>& points, Vec3& shift) const {
    if (pins.empty()) return;
    const auto near = pins.round(static_cast<int>(frame), bytes.data(), marks);
    for (const int index : {1, 2}) {
      const auto& pin = near[index];
      const double outside = std::max({pin[0] - frame, frame - pin[0] - (pin[1] >> 1), 0.0});
      if (outside >= 1 || (index == 2 && pin[0] == near[1][0])) continue;
      for (int column = 2; column < kWidth; ++column) {
        const int axis = kWidth == 3 ? 1 : 2 * (column - 2);
        const auto held = static_cast<float>(pin[column] * detail::kPinUnit - points[pin[1] & 1][axis]);
        shift[axis] = std::lerp(held, shift[axis], static_cast<float>(outside));
      }
    }
  }

  [[nodiscard]] FootCorrection correction(const Figure& figure, std::span<const Transform> pose, double frame,
                                          float heading) const {
    FootCorrection result{.drop = of_body(detail::kDrop, frame)};
    const Vec3 pitch = pitch_axis(figure, pose);
    for (const int side : {kLeft, kRight}) {
      const auto of = [&](detail::FootCurve curve) {
        return static_cast<float>(value(feet[side].curves[curve], frame) * detail::kFootUnits[curve]);
      };
      FootCorrection::Foot& foot = result.feet[side];
      foot = {from_ground(turned({of(detail::kShiftLeft), of(detail::kShiftAhead)}, heading), of(detail::kShiftUp)),
              of(detail::kTurn),
              of(detail::kHeelLift),
              {of(detail::kTiltX), of(detail::kTiltZ)}};
      const std::array<Vec3, 2> points = detail::foot_points(figure, pose, side, foot, pitch);
      hold(feet[side].places, frame, points, foot.shift);
      hold(feet[side].heights, frame, points, foot.shift);
    }
    return result;
  }

  detail::Splicer splicer;
  std::string bytes;
  int frames = 1;
  std::array<Series<2>, detail::kBodyCurves> body;
  std::array<Foot, 2> feet;
  std::vector<std::int32_t> marks;
};

Motion::Motion(std::shared_ptr<const Role> role, double fps, std::vector<Piece> schedule, std::string_view curves)
    : role_(std::move(role)),
      fps_(fps),
      schedule_(std::move(schedule)),
      tables_(std::make_unique<Tables>(detail::splicer_for(*role_, schedule_), curves)) {
  if (!(fps > 0 && fps <= 1e6))
    throw Error(fmt::format("a motion has {:g} frames a second", fps), "give it a positive rate");
}

Motion::~Motion() = default;

std::string_view Motion::curves() const {
  return std::string_view(tables_->bytes).substr(0, tables_->bytes.size() - detail::BitReader::kPadding);
}

int Motion::frames() const { return tables_->frames; }

double Motion::clock_rate() const { return schedule_.front().reel->poses.fps() / fps_; }

void Motion::evaluate(double time, std::span<Transform> pose) const {
  const Figure& figure = role_->figure;
  if (std::ssize(pose) != figure.skeleton.size())
    throw Error(fmt::format("a pose of {} joints does not fit a role of {}", pose.size(), figure.skeleton.size()),
                "give it one transform per joint");
  const Tables& tables = *tables_;
  const double frame = tables.frame_at(time, fps_);
  tables.splicer.pose_at(tables.clock(frame, clock_rate()), pose);
  const Root root = tables.root(frame);
  carry_to_root(figure, pose, root, tables.of_body(detail::kLean, frame), tables.of_body(detail::kHeight, frame));
  apply_foot_correction(figure, tables.correction(figure, pose, frame, root.heading), pose);
  follow(figure.skeleton, role_->followers, pose);
}

Transform Motion::root(double time) const {
  const double frame = tables_->frame_at(time, fps_);
  Transform place = tables_->root(frame).transform();
  place.translation.y() = tables_->of_body(detail::kHeight, frame);
  return place;
}

std::vector<ClipUse> Motion::clips() const {
  std::vector<ClipUse> uses;
  for (int frame = 0, shown = -1; frame < frames(); ++frame) {
    const int index = tables_->splicer.stretch_of(tables_->played(frame, clock_rate()));
    if (!uses.empty()) uses.back().to = frame / fps_;
    if (std::exchange(shown, index) == index || frame + 1 == frames()) continue;
    const Reel& reel = *schedule_[index].reel;
    uses.push_back(
        {reel.name, reel.mirrored, frame / fps_, frame / fps_, reel.start + schedule_[index].first / reel.poses.fps()});
  }
  return uses;
}

std::vector<Label> Motion::labels() const {
  std::vector<Label> labels;
  std::map<std::string_view, std::pair<std::size_t, int>> latest;  // A label's place, and the frame it was last on.
  for (int frame = 0; frame < frames(); ++frame) {
    const int played = tables_->played(frame, clock_rate()), index = tables_->splicer.stretch_of(played);
    const int own = schedule_[index].first + played - tables_->splicer.start_of(index);
    for (const Reel::Span& span : schedule_[index].reel->labels) {
      if (own < span.first || own >= span.last) continue;
      auto& [place, seen] = latest.try_emplace(span.label, 0, -2).first->second;
      if (std::exchange(seen, frame) < frame - 1) {
        place = labels.size();
        labels.push_back({span.label, frame / fps_});
      }
      labels[place].to = std::min(frame + 1, frames() - 1) / fps_;
    }
  }
  return labels;
}

}  // namespace gambol
