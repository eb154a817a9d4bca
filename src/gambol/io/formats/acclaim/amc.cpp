#include <fmt/core.h>

#include <map>

#include "gambol/core/detail/fence.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/io/detail/side_files.h"
#include "gambol/io/formats/acclaim/asf.h"
#include "gambol/io/formats/bvh/bvh.h"
#include "gambol/rig/body.h"

namespace gambol::detail {
namespace acclaim {
namespace {

namespace fs = std::filesystem;

/// The format states no rate. This is CMU's and HDM05's.
constexpr double kUsualRate = 120;
constexpr std::string_view kSkeletonMark = "#!oml:asf";

/// The start of a file in lower case, which is enough to tell what it is.
std::string opening(std::string_view bytes) { return lower_case(decode_text(std::string(bytes.substr(0, 8192)))); }

bool has_line(const std::string& text, std::string_view keyword) {
  const auto at = text.find(keyword);
  return at != std::string::npos && (at == 0 || text[at - 1] == '\n' || text[at - 1] == '\r');
}

bool is_skeleton(const std::string& start) { return has_line(start, ":bonedata"); }
bool is_motion(const std::string& start) { return has_line(start, ":fully-specified"); }

bool recognises(std::string_view bytes) {
  const std::string start = opening(bytes);
  return is_skeleton(start) || is_motion(start);
}

/// Of the skeletons beside a motion: the one of its name, the one that its first line names, the one whose name
/// begins its own as 16.asf does 16_15.amc, or the only one.
fs::path find_skeleton(const ReadJob& job, const std::string& start) {
  const std::string stem = lower_case(job.file.stem().string());
  if (const auto twin = find_beside(job.file, job.file.stem().string() + ".asf")) return *twin;
  if (const auto mark = start.find(kSkeletonMark); mark != std::string::npos) {
    const std::string_view rest = std::string_view(start).substr(mark + kSkeletonMark.size());
    if (const auto named = find_beside(job.file, trimmed(rest.substr(0, rest.find_first_of("\r\n"))))) return *named;
  }
  require_inside_fence(job.file.parent_path());
  std::vector<std::string> names;
  std::string best;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(job.file.has_parent_path() ? job.file.parent_path() : ".", ignored)) {
    const std::string name = entry.path().filename().string(), head = lower_case(entry.path().stem().string());
    if (extension_of(entry.path()) != ".asf" || name.starts_with('.')) continue;
    names.push_back(name);
    if (stem.starts_with(head) && std::isdigit(static_cast<unsigned char>(stem[head.size()])) == 0 &&
        name.size() > best.size())
      best = name;
  }
  std::ranges::sort(names);
  if (best.empty() && names.size() == 1) {
    best = names.front();
    job.monitor.warn({job.file}, fmt::format("no skeleton has its name, so it takes the only one beside it, {}", best));
  }
  if (!best.empty()) return job.file.parent_path() / best;
  throw Error(names.empty() ? "a motion needs its skeleton, and there is no .asf file beside it"
                            : "it is not clear which skeleton is its own, of " + listed(names),
              fmt::format("copy its skeleton there as {}.asf", job.file.stem().string()));
}

Character to_character(const Asf& asf) {
  std::vector<Joint> joints;
  for (const Bone& bone : asf.bones) {
    Joint joint{.name = bone.name, .parent = bone.parent, .rest = asf.placement};
    if (bone.parent >= 0) {
      joint.rest = {.translation = asf.bones[bone.parent].direction * asf.bones[bone.parent].length};
      joint.tip = bone.direction * bone.length;
      joints[bone.parent].tip.reset();
    }
    joints.push_back(std::move(joint));
  }
  return {.skeleton = Skeleton(std::move(joints)), .source = {.unit = asf.unit}};
}

/// One bone's lines. A frame that leaves the bone out holds its last values.
struct BoneKeys {
  std::vector<int> frames;
  std::vector<Transform> poses;
  std::vector<float> lengths;
};

class MotionReader {
 public:
  MotionReader(ReadJob& job, const Asf& asf, const Skeleton& skeleton, std::string skeleton_name)
      : job_(job),
        text_(std::move(job.bytes), job.file, {.comment = '#'}),
        asf_(asf),
        skeleton_(skeleton),
        skeleton_name_(std::move(skeleton_name)),
        keys_(asf.bones.size()),
        degrees_(asf.degrees) {
    for (int bone = 0; bone < skeleton.size(); ++bone) numbers_.emplace(lower_case(asf.bones[bone].name), bone);
  }

  Clip read() {
    while (text_.next_line()) {
      try {
        read_line();
      } catch (const Error&) {
        if (!text_.line_is_unfinished() || frame_numbers_.size() < 2) throw;
      }
    }
    if (frame_numbers_.size() > 1 && lines_in_frame_ < fewest_lines_)
      drop_last_frame();
    else
      text_.warn_if_unfinished(job_.monitor);
    if (std::ranges::all_of(keys_, [](const BoneKeys& keys) { return keys.frames.empty(); }))
      throw Error("there is no frame in it", "export or copy the motion again");
    return build_clip();
  }

 private:
  void read_line() {
    const std::string word = lower_case(text_.word());
    if (word.starts_with(':')) return read_setting(word);
    if (const auto number = parse_integer(word); number && text_.at_line_end()) return begin_frame(*number);
    const auto bone = numbers_.find(word);
    if (bone == numbers_.end() && frame_numbers_.empty())
      text_.fail(fmt::format("{} stands where the first frame's number should", quoted_word(word)),
                 "put # before a title, and nothing after a frame's number");
    if (bone == numbers_.end())
      text_.fail(fmt::format("{} is not a bone of {}", quoted_word(word), skeleton_name_),
                 fmt::format("copy the motion's own skeleton beside it as {}.asf", job_.file.stem().string()));
    if (frame_numbers_.empty()) text_.fail("a bone comes before any frame", "put the frame's number on the line above");
    read_bone(bone->second);
    ++lines_in_frame_;
  }

  void read_setting(const std::string& keyword) {
    if (keyword == ":degrees" || keyword == ":radians") degrees_ = keyword == ":degrees";
    if (keyword != ":samples-per-second") return;
    rate_ = text_.number("the frame rate");
    if (rate_ < 1e-3 || rate_ > 1e6) text_.fail("the frame rate is out of range", "write one such as 120");
  }

  void begin_frame(int number) {
    const long step = long{number} - std::exchange(last_stated_, number);
    if (frame_numbers_.empty()) return frame_numbers_.push_back(0);
    if (step <= 0 && !text_.line_is_unfinished() && !std::exchange(warned_of_order_, true))
      job_.monitor.warn(text_.where(), "the frame numbers do not rise here, so they are counted on");
    frame_numbers_.push_back(frame_numbers_.back() + std::max(step, 1L));
    fewest_lines_ = std::min(fewest_lines_, std::exchange(lines_in_frame_, 0));
  }

  void read_bone(int index) {
    const Bone& bone = asf_.bones[index];
    const std::vector<float> values = read_numbers(text_, bone.channels.size(), bone.name);
    Vec3 shift = Vec3::Zero();
    float length = bone.length;
    for (std::size_t channel = 0; channel < values.size(); ++channel) {
      if (bone.channels[channel].kind == Channel::Kind::Translation)
        shift[bone.channels[channel].axis] = values[channel];
      if (bone.channels[channel].kind == Channel::Kind::Length) length = values[channel];
    }
    const Transform change{bone.axes * shift,
                           bone.axes * rotation_of(bone.channels, values, degrees_) * bone.axes.conjugate()};

    BoneKeys& keys = keys_[index];
    const int frame = static_cast<int>(frame_numbers_.size()) - 1;
    if (!keys.frames.empty() && keys.frames.back() == frame)
      text_.fail(fmt::format("{} comes twice in one frame", bone.name), "put each frame's number on a line of its own");
    if (!keys.frames.empty() && keys.frames.back() < frame - 1)
      add_key(keys, frame - 1, keys.poses.back(), keys.lengths.back());
    Transform pose = skeleton_[index].rest * change;
    if (!keys.poses.empty() && pose.rotation.dot(keys.poses.back().rotation) < 0) pose.rotation.coeffs() *= -1;
    add_key(keys, frame, pose, length);
  }

  static void add_key(BoneKeys& keys, int frame, const Transform& pose, float length) {
    keys.frames.push_back(frame);
    keys.poses.push_back(pose);
    keys.lengths.push_back(length);
  }

  void drop_last_frame() {
    job_.monitor.warn(text_.where(), "the file seems cut off, so its last frame is left out");
    for (BoneKeys& keys : keys_)
      if (!keys.frames.empty() && keys.frames.back() + 1 == std::ssize(frame_numbers_)) {
        keys.frames.pop_back();
        keys.poses.pop_back();
        keys.lengths.pop_back();
      }
  }

  template <class T>
  [[nodiscard]] Curve<T> curve(const BoneKeys& keys, auto value_at) const {
    std::vector<double> times;
    std::vector<T> values;
    for (std::size_t key = 0; key < keys.frames.size(); ++key) {
      times.push_back(static_cast<double>(frame_numbers_[keys.frames[key]]) / rate_);
      values.push_back(value_at(key, times.back()));
    }
    return {KeyTimes(std::move(times)), std::move(values)};
  }

  [[nodiscard]] bool has(int bone, Channel::Kind kind) const {
    return bone >= 0 && !keys_[bone].frames.empty() &&
           std::ranges::count(asf_.bones[bone].channels, kind, &Channel::kind) > 0;
  }

  [[nodiscard]] Clip build_clip() const {
    Clip clip{.name = job_.stem(), .fps = rate_, .tracks = std::vector<Track>(keys_.size())};
    for (int bone = 0; bone < skeleton_.size(); ++bone) {
      const BoneKeys& keys = keys_[bone];
      Track& track = clip.tracks[bone];
      if (has(bone, Channel::Kind::Rotation))
        track.rotation = curve<Quat>(keys, [&](std::size_t key, double) { return keys.poses[key].rotation; });
      if (has(bone, Channel::Kind::Translation))
        track.translation = curve<Vec3>(keys, [&](std::size_t key, double) { return keys.poses[key].translation; });
      const int parent = skeleton_.parent(bone);
      if (!has(parent, Channel::Kind::Length)) continue;
      track.translation = curve<Vec3>(keys_[parent], [&](std::size_t key, double time) -> Vec3 {
        const float stretch = keys_[parent].lengths[key] - asf_.bones[parent].length;
        return track.translation.at(time, skeleton_[bone].rest.translation) + stretch * asf_.bones[parent].direction;
      });
    }
    return clip;
  }

  const ReadJob& job_;
  LineReader text_;
  const Asf& asf_;
  const Skeleton& skeleton_;
  std::string skeleton_name_;
  std::map<std::string, int> numbers_;
  std::vector<BoneKeys> keys_;
  std::vector<long> frame_numbers_;  ///< From 0, with the file's gaps.
  int last_stated_ = 0;
  int lines_in_frame_ = 0;
  int fewest_lines_ = std::numeric_limits<int>::max();
  bool warned_of_order_ = false;
  bool degrees_;
  double rate_ = kUsualRate;
};

/// The format has no up axis, and many exporters leave the length unit at 1 whatever they measure in.
void guess_what_is_unsaid(Character& character) {
  if (!find_body(character.skeleton)) return;
  const Clip still;
  const Convention guess =
      bvh::guess_convention(character.skeleton, character.clips.empty() ? still : character.clips.front());
  if (character.source.unit == kInch) character.source = guess;
  character.source.up = guess.up;
  character.source.up_guessed = true;
}

Character read(ReadJob& job) {
  const std::string start = opening(job.bytes);
  const bool alone = is_skeleton(start) || (!is_motion(start) && extension_of(job.file) == ".asf");
  const fs::path skeleton_file = alone ? job.file : find_skeleton(job, start);
  const Asf asf = read_asf(alone ? std::move(job.bytes) : read_file(skeleton_file), skeleton_file, job.monitor);
  Character character = to_character(asf);
  if (!alone)
    character.clips.push_back(MotionReader(job, asf, character.skeleton, skeleton_file.filename().string()).read());
  guess_what_is_unsaid(character);
  return character;
}

}  // namespace
}  // namespace acclaim

Format acclaim_format() {
  return {.name = "ASF/AMC", .extensions = {".amc", ".asf"}, .recognises = acclaim::recognises, .read = acclaim::read};
}

}  // namespace gambol::detail
