#include "gambol/play/animation.h"

#include "gambol/play/detail/checks.h"

namespace gambol {
namespace {

/// `move` made `times` times over.
GroundMove repeated(GroundMove move, double times) {
  if (times < 0) move = move.inverse();
  GroundMove sum;
  for (auto left = static_cast<std::uint64_t>(std::min(std::abs(times), 1e18)); left > 0; left /= 2) {
    if (left % 2 == 1) sum = sum * move;
    move = move * move;
  }
  return sum;
}

}  // namespace

Animation& Animation::add(const std::string& node, const std::string& property, AnyCurve curve) {
  if (curve.empty())
    throw Error(fmt::format("the curve for \"{}\" of node \"{}\" is empty", property, node),
                "give it at least one key");
  const auto same =
      std::ranges::find_if(curves_, [&](const auto& c) { return c.node == node && c.property == property; });
  if (same != curves_.end())
    same->curve = std::move(curve);
  else
    curves_.push_back({node, property, std::move(curve)});
  update_span(ending());
  return *this;
}

Animation& Animation::remove(std::string_view node, std::string_view property) {
  std::erase_if(curves_, [&](const PropertyCurve& c) { return c.node == node && c.property == property; });
  update_span(ending());
  return *this;
}

Animation& Animation::keep_only(const Target& target) {
  std::erase_if(curves_, [&](const PropertyCurve& c) { return !target.has(c.node, c.property); });
  update_span(ending());
  return *this;
}

Animation& Animation::set_range(double from, double to) {
  if (!std::isfinite(from) || !std::isfinite(to) || to < from)
    throw Error(fmt::format("an animation cannot run from {:g} s to {:g} s", from, to),
                "give an end that is not before the start");
  range_given_ = true;
  from_ = from;
  to_ = to;
  update_span(ending());
  return *this;
}

Animation& Animation::set_ending(Extrapolation ending) {
  update_span(ending);
  return *this;
}

Animation& Animation::set_seam(double seconds) {
  detail::require_seconds(seconds, "the seam");
  seam_ = seconds;
  return *this;
}

Animation& Animation::add_marker(std::string name, double time) {
  detail::require_finite(time, fmt::format("the time of marker \"{}\"", name));
  markers_.insert(std::ranges::upper_bound(markers_, time, {}, &Marker::time), {std::move(name), time});
  return *this;
}

Animation& Animation::set_markers(std::vector<Marker> markers) {
  markers_.clear();
  for (Marker& marker : markers) add_marker(std::move(marker.name), marker.time);
  return *this;
}

Animation& Animation::set_root_track(std::optional<RootTrack> track) {
  if (track && track->path.empty())
    throw Error(fmt::format("the root track of node \"{}\" is empty", track->node), "give it at least one key");
  root_track_ = std::move(track);
  update_span(ending());
  return *this;
}

void Animation::update_span(Extrapolation ending) {
  if (!range_given_) {
    from_ = root_track_ ? std::min(root_track_->path.start(), 0.0) : 0;
    to_ = root_track_ ? std::max(root_track_->path.end(), 0.0) : 0;
    for (const PropertyCurve& entry : curves_) {
      from_ = std::min(from_, entry.curve.start());
      to_ = std::max(to_, entry.curve.end());
    }
  }
  // A range that was asked for is kept to; otherwise curves that repeat or end by themselves are left to do so.
  const bool runs_on =
      !range_given_ && std::ranges::any_of(curves_, [](const PropertyCurve& c) { return !c.curve.holds_ends(); });
  set_span(to_ - from_, ending, runs_on);
}

const AnyCurve* Animation::find(std::string_view node, std::string_view property) const {
  for (const PropertyCurve& entry : curves_)
    if (entry.node == node && entry.property == property) return &entry.curve;
  return nullptr;
}

mixing::CurveTime Animation::curve_time(double head) const {
  const double time = folded(head), seam = std::min(seam_, duration());
  const bool closes = ending() == Extrapolation::Repeat && seam > 0;
  return {from_ + time, closes ? smoothstep(static_cast<float>((time - duration() + seam) / seam)) : 0, from_, to_};
}

GroundMove Animation::root_motion(double from_head, double to_head) const {
  if (!root_track_ || duration() <= 0) return {};
  const auto at = [&](double time) {
    const Vec3 value = root_track_->path.at(from_ + std::clamp(time, 0.0, duration()));
    return GroundMove{value.x(), value.y(), value.z()};
  };
  const double first = folded(from_head), last = folded(to_head);
  const double laps =
      ending() == Extrapolation::Repeat ? std::round((to_head - last - (from_head - first)) / duration()) : 0;
  if (laps == 0) return at(first).inverse() * at(last);
  return at(first).inverse() * repeated(at(duration()) * at(0).inverse(), laps) * at(last);
}

void Animation::apply(Target& target) const {
  const auto weight = static_cast<float>(fade() * amount());
  const mixing::Contribution part{.at = curve_time(head())};
  for (const auto& [node, property, curve] : curves_) {
    for (const int index : target.require(node, property)) {
      mixing::Mixer& mixer = *target.properties()[index].mixer;
      try {
        mixer.check_type(curve);
        mixer.begin();
        mixer.gather(curve, part);
        mixer.merge(false, weight);
      } catch (const Error& error) {
        throw error.within({.place = fmt::format("\"{}\" of node \"{}\"", property, node)});
      }
      mixer.write();
    }
  }
  const GroundMove move = root_motion(0, head());
  target.finish({move.x * weight, move.z * weight, move.heading * weight});
}

}  // namespace gambol
