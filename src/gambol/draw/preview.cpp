#include "gambol/draw/preview.h"

#include <fmt/core.h>

#include "gambol/core/files.h"
#include "gambol/draw/detail/film.h"
#include "gambol/draw/detail/layouts.h"
#include "gambol/draw/detail/scene_stage.h"
#include "gambol/draw/detail/take_stage.h"

namespace gambol {
namespace {

using detail::CameraOperator;
using detail::Sitting;
using detail::Stage;

constexpr int kSmallestSide = 16;
constexpr int kLargestPreview = 8192;
constexpr int kMostPoses = 400;
constexpr std::size_t kThrong = 300;  // More figures than this fill a picture with one pose each.
constexpr double kMostFilmFrames = 200000;
constexpr double kSlack = 1e-4;  // Seconds, for times that files round.

struct Size {
  int width;
  int height;
};

Size chosen_size(const PreviewOptions& options, Size usual) {
  if (options.width == 0 && options.height == 0) return usual;
  if (std::min(options.width, options.height) < kSmallestSide ||
      std::max(options.width, options.height) > kLargestPreview)
    throw Error(fmt::format("a preview cannot be {} by {} pixels", options.width, options.height),
                fmt::format("give each side {} to {}", kSmallestSide, kLargestPreview));
  return {options.width, options.height};
}

/// What is to be drawn. Its stage is set once the options have been checked.
struct Show {
  const Clip* clip;  ///< Null for the rest pose.
  std::function<std::unique_ptr<Stage>()> set_stage;
};

Show show_of(const Character& character, const PreviewOptions& options, const Monitor& monitor) {
  validate(character);
  const Clip* clip = !character.clips.empty() || !options.clip.empty() ? &character.clip(options.clip) : nullptr;
  return {clip, [&, clip] {
            return std::make_unique<detail::SceneStage>(character, clip, options.follow, options.bones, monitor);
          }};
}

Show show_of(const Take& take, const Clip& time_line, const PreviewOptions& options, const Monitor& monitor) {
  return {&time_line,
          [&] { return std::make_unique<detail::TakeStage>(take, options.follow, options.bones, monitor); }};
}

/// A clip with the take's name, rate and length, and the labels of a subject that is one agent.
Clip time_line_of(const Take& take, const PreviewOptions& options) {
  Clip clip{take.name(), take.fps(), std::vector<Track>(1)};
  if (take.duration() > 0)
    clip.tracks[0].scale = Curve<Vec3>::sampled(0, 1 / take.duration(), {Vec3::Ones(), Vec3::Ones()});
  if (const TakeAgent* agent = take.agents().size() == 1 ? take.agents().data() : take.find(options.follow))
    clip.labels = agent->labels();
  return clip;
}

/// The stretch of a clip that the options ask for, checked.
struct Stretch {
  const Clip* clip = nullptr;
  double from = 0;
  double to = 0;

  Stretch(const Clip* own, const PreviewOptions& options) : clip(own) {
    const double start = clip != nullptr ? clip->start() : 0, end = clip != nullptr ? clip->end() : 0;
    from = std::max(options.from.value_or(start), start);
    to = std::min(options.to.value_or(end), end);
    const std::string remedy = fmt::format("give times from {:g} to {:g} s", start, end);
    if (!(from <= to + kSlack))
      throw Error(
          fmt::format("nothing lies from {:g} to {:g} s", options.from.value_or(start), options.to.value_or(end)),
          remedy);
    to = std::max(from, to);
    // Times are shown to two places, so one that was read off a picture may be a little past the end.
    if (options.time && !(*options.time >= std::min(start, 0.0) && *options.time <= end + 0.005))
      throw Error(fmt::format("the time {:g} s is outside the clip", *options.time), remedy);
    if (options.time && (options.from || options.to))
      throw Error("both one time and a stretch are given", "give a time, or from and to");
    if (options.fps && !(*options.fps >= 0.01 && *options.fps <= 1000))
      throw Error(fmt::format("the rate {:g} is out of range", *options.fps), "give 0.01 to 1000 frames a second");
    if (options.count && (*options.count < 1 || *options.count > kMostPoses))
      throw Error(fmt::format("cannot draw {} poses", *options.count),
                  fmt::format("give a count from 1 to {}", kMostPoses));
  }

  [[nodiscard]] double frames(double fps) const { return std::floor((to - from + kSlack) * fps) + 1; }
};

/// Consecutive frames round one time, or over the stretch: there, every second or third one if they are too many.
std::vector<double> sheet_times(const Stretch& stretch, const PreviewOptions& options, int most) {
  const double own = stretch.clip != nullptr && stretch.clip->fps >= 1 ? stretch.clip->fps : 30;
  const double fps = options.fps.value_or(own / std::max(1.0, std::round(own / 30))), frames = stretch.frames(fps);
  double first = 0, step = 1;
  if (options.time)
    first = std::clamp(std::round((*options.time - stretch.from) * fps) - std::floor(most / 2.0), 0.0,
                       std::max(frames - most, 0.0));
  else  // Steps that differ by a frame would look like jerks where they are short.
    step = most > 1 && frames >= 4.0 * most ? (frames - 1) / (most - 1) : std::ceil(frames / most);
  std::vector<double> times;
  for (int cell = 0; cell < most && first + cell * step < frames; ++cell)
    times.push_back(stretch.from + std::round(first + cell * step) / fps);
  return times;
}

void save_film(const Show& show, const std::filesystem::path& file, bool gif, const PreviewOptions& options,
               const Monitor& monitor) {
  if (options.time || options.sheet)
    throw Error({file}, "one time or a sheet is a picture, not a film", "write a .png, or give from and to");
  const Stretch stretch(show.clip, options);
  Size size = chosen_size(options, gif ? Size{640, 360} : Size{1280, 720});
  if (!gif) size = {size.width + size.width % 2, size.height + size.height % 2};
  const double fps = options.fps.value_or(gif ? 25 : 30), frames = stretch.frames(fps);
  // A GIF counts hundredths of a second, and viewers slow down a frame that lasts only one.
  if (gif && fps > 50)
    throw Error({file}, "a GIF cannot show more than 50 frames a second", "lower the rate, or write an .mp4");
  if (frames > kMostFilmFrames)
    throw Error({file}, fmt::format("the film would have {:g} frames", frames),
                "give a shorter stretch or a lower rate");

  const std::unique_ptr<Stage> set = show.set_stage();
  const Stage& stage = *set;
  const Sitting sitting{stage, stretch.clip, size.width, size.height, options.captions, monitor};
  const CameraOperator cameras(stage, stretch.from, stretch.to, options.view);
  const detail::Camera camera = pose_camera(sitting, cameras);
  detail::save_film(
      file, {gif, size.width, size.height, fps}, static_cast<int>(frames),
      [&](int frame) { return draw_pose(sitting, cameras, camera, stretch.from + frame / fps); }, monitor);
}

Picture draw(const Show& show, const PreviewOptions& options, const Monitor& monitor) {
  const Stretch stretch(show.clip, options);
  const bool one_pose = !options.sheet && (options.time || stretch.from == stretch.to);
  const std::unique_ptr<Stage> set = show.set_stage();
  const Stage& stage = *set;
  const bool throng = stage.figures() > kThrong;
  const Size size = chosen_size(options, one_pose && !throng ? Size{900, 900} : Size{1600, 900});
  const Sitting sitting{stage, stretch.clip, size.width, size.height, options.captions, monitor};
  const auto sheet = [&](int usual_count) {
    const std::vector<double> times = sheet_times(stretch, options, options.count.value_or(usual_count));
    return draw_sheet(sitting, CameraOperator(stage, times.front(), times.back(), options.view), times);
  };
  if (options.sheet) return sheet(16);
  const auto pose = [&](double time) {
    const CameraOperator cameras(stage, time, time, options.view);
    return draw_pose(sitting, cameras, pose_camera(sitting, cameras), time);
  };
  if (one_pose) return pose(options.time.value_or(stretch.from));
  const CameraOperator cameras(stage, stretch.from, stretch.to, options.view);
  const int figures = static_cast<int>(cameras.moments()[0].anchors.size());
  // Poses on one spot would hide one another.
  if (cameras.roaming() < 0.8f * stage.studio().size)
    return throng && !options.count ? pose((stretch.from + stretch.to) / 2) : sheet(figures > 4 ? 4 : 12);
  return draw_overview(sitting, cameras,
                       options.count.value_or(figures == 1 ? 40 : std::max(26 / figures, throng ? 1 : 2)));
}

void save(const Show& show, const std::filesystem::path& file, const PreviewOptions& options, const Monitor& monitor) {
  const std::string extension = extension_of(file);
  if (extension == ".png")
    save_png(draw(show, options, monitor), file);
  else if (extension == ".gif" || extension == ".mp4")
    save_film(show, file, extension == ".gif", options, monitor);
  else
    throw Error({file}, "a preview cannot be written as \"" + extension + "\"", "end the name in .png, .gif or .mp4");
}

}  // namespace

Picture draw_preview(const Character& character, const PreviewOptions& options, const Monitor& monitor) {
  return draw(show_of(character, options, monitor), options, monitor);
}

Picture draw_preview(const Take& take, const PreviewOptions& options, const Monitor& monitor) {
  return draw(show_of(take, time_line_of(take, options), options, monitor), options, monitor);
}

void save_preview(const Character& character, const std::filesystem::path& file, const PreviewOptions& options,
                  const Monitor& monitor) {
  save(show_of(character, options, monitor), file, options, monitor);
}

void save_preview(const Take& take, const std::filesystem::path& file, const PreviewOptions& options,
                  const Monitor& monitor) {
  save(show_of(take, time_line_of(take, options), options, monitor), file, options, monitor);
}

}  // namespace gambol
