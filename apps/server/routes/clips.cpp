// One file's clips: their previews, labels, trims and loops. Its types are in studio/src/workspaces/clips/api.ts.

#include "gambol/core/files.h"
#include "gambol/edit/glitches.h"
#include "gambol/edit/loop.h"
#include "gambol/edit/trim.h"
#include "gambol/io/detail/inputs.h"
#include "gambol/io/io.h"
#include "gambol/io/label_file.h"
#include "server/routes.h"
#include "server/routes/clips_starter.h"
#include "server/scene_data.h"

namespace gambol::server {
namespace {

constexpr double kSketchFps = 15, kLongestSketch = 12;
constexpr std::size_t kMostSketchedJoints = 160;

std::shared_ptr<const Character> clip_file(Folder& folder, const Request& request) {
  const std::string& path = request.text("path");
  return path == kStarterPath ? shared_starter() : folder.character(path, request.monitor);
}

/// The ends of the sticks that stand for a skeleton: a figure's trunk and limbs, or else every bone.
struct StickFigure {
  std::vector<int> joints;
  std::vector<int> sticks;  ///< Pairs of places in `joints`.
  std::vector<int> sides;   ///< Of each stick: kLeft, kRight or -1.

  void chain(std::initializer_list<int> along, int side) {
    int last = -1;
    for (const int joint : along) {
      if (joint < 0) continue;
      const int place = static_cast<int>(std::ranges::find(joints, joint) - joints.begin());
      if (place == std::ssize(joints)) joints.push_back(joint);
      if (last >= 0) {
        sticks.insert(sticks.end(), {last, place});
        sides.push_back(side);
      }
      last = place;
    }
  }
};

StickFigure stick_figure_of(const Skeleton& skeleton, const std::optional<Body>& body) {
  StickFigure figure;
  if (body && body->head >= 0) {
    figure.chain({body->head, body->chest, body->hips}, -1);
    for (const int side : {kLeft, kRight}) {
      const auto& [arm, leg] = std::tie(body->arms[side], body->legs[side]);
      figure.chain({body->hips, leg.upper, leg.middle, leg.end, leg.toe}, side);
      figure.chain({body->chest, arm.upper, arm.middle, arm.end}, side);
    }
    return figure;
  }
  for (int joint = 0; joint < skeleton.size() && figure.joints.size() < kMostSketchedJoints; ++joint)
    figure.chain({skeleton.parent(joint), joint}, parse_joint_name(skeleton[joint].name).side);
  return figure;
}

/// Every clip of a file as a few joints' places at a low rate, small enough to send by the hundred.
Response sketch_clips(Folder& folder, const Request& request) {
  const auto character = clip_file(folder, request);
  const Skeleton& skeleton = character->skeleton;
  const std::optional<Body> body = find_body(skeleton);
  const StickFigure figure = stick_figure_of(skeleton, body);
  PacketWriter packet;
  Json clips = Json::array();
  for (Clip clip : character->clips) {
    if (request.text("path") != kStarterPath) attach_labels(folder.resolve(request.text("path")), {&clip, 1});
    const double from = body ? performance_start(Figure(skeleton, *body), clip) : clip.start();
    const double length = std::clamp(clip.end() - from, 0.0, kLongestSketch);
    const int steps = std::max(static_cast<int>(std::lround(length * kSketchFps)), 1);
    std::vector<Vec3> points;
    for (int step = 0; step <= steps; ++step) {
      const Pose world = to_world(skeleton, sample_pose(skeleton, clip, from + length * step / steps));
      for (const int joint : figure.joints) points.push_back(world[joint].translation);
    }
    Json& entry = clips.emplace_back(clip_json(clip));
    entry["length"] = length;
    entry["frames"] = steps + 1;
    entry["heading"] = body ? facing(skeleton, *body, sample_pose(skeleton, clip, from + length / 2)) : 0;
    entry["points"] = packet.add(points);
  }
  return packet.response(
      {{"sticks", figure.sticks}, {"sides", figure.sides}, {"hasHead", body && body->head >= 0}, {"clips", clips}});
}

std::string labels_name(const Request& request) { return label_file_of(request.text("path")).generic_string(); }

/// The clips with the labels inside the file, and apart from them the ones that are stored beside it.
Response send_labels(Folder& folder, const Request& request) {
  const bool is_starter = request.text("path") == kStarterPath;
  // Read first, so that a change in between shows as a conflict.
  const std::string version = is_starter ? "" : folder.version(labels_name(request));
  Json clips = Json::array(), stored = Json::array();
  const auto character = clip_file(folder, request);
  for (const Clip& clip : character->clips) {
    clips.push_back(clip_json(clip));
    Clip beside;
    if (!is_starter) beside.labels = read_labels(folder.resolve(request.text("path")), clip.name);
    stored.push_back(clip_json(beside)["labels"]);
  }
  return json_response({{"clips", clips}, {"stored", stored}, {"version", version}});
}

Response store_labels(Folder& folder, const Request& request) {
  const Json given = request.json();
  const auto character = clip_file(folder, request);
  std::vector<Clip> clips;
  for (const Clip& clip : character->clips) {
    Clip labelled{.name = clip.name};
    for (const Json& label : given.at("labels").at(clips.size())) {
      labelled.labels.push_back({label.at("name"), label.at("from"), label.at("to")});
      if (label.contains("peak")) labelled.labels.back().peak = label["peak"].get<double>();
    }
    std::ranges::stable_sort(labelled.labels, {}, &Label::from);
    clips.push_back(std::move(labelled));
  }
  const auto write = [&](const std::filesystem::path&) { write_labels(folder.resolve(request.text("path")), clips); };
  return json_response({{"version", folder.replace(labels_name(request), request.text("version"), write)}});
}

/// The clip as `gambol trim` or `gambol loop` makes it.
Loop edited_clip(Folder& folder, const Request& request, const Character& character) {
  Clip clip = character.clip(request.text("clip"));
  if (request.text("path") != kStarterPath) attach_labels(folder.resolve(request.text("path")), {&clip, 1});
  const double from = request.number("from"), to = request.number("to");
  const std::string loop = request.text_or("loop", "none");
  if (loop == "none") return {trim(clip, from, to), from, to};
  return make_loop(character.skeleton, clip,
                   {.from = from,
                    .to = to,
                    .whole = loop == "whole",
                    .in_place = request.text_or("inPlace", "") == "true",
                    .repeats = static_cast<int>(std::clamp(request.number_or("repeats", 1), 1.0, 100.0))});
}

Response send_edited_clip(Folder& folder, const Request& request) {
  const auto character = clip_file(folder, request);
  const Loop edited = edited_clip(folder, request, *character);
  PacketWriter packet;
  const Json motion = motion_json(packet, *character, edited.clip);
  return packet.response({{"motion", motion},
                          {"clip", clip_json(edited.clip)},
                          {"from", edited.from},
                          {"to", edited.to},
                          {"travel", edited.travel.norm()},
                          {"turn", degrees(edited.turn)},
                          {"mismatch", edited.mismatch}});
}

Response save_edited_clip(Folder& folder, const Request& request) {
  const std::filesystem::path output = folder.resolve(request.text("output"));
  require_writable(output);
  detail::require_other_file(output, folder.root() / request.text("path"), "the file that the clip is cut from");
  Character character = *clip_file(folder, request);
  character.clips = {edited_clip(folder, request, character).clip};
  const Clip labelled{.name = character.clips[0].name, .labels = std::exchange(character.clips[0].labels, {})};
  folder.replace(request.text("output"), request.text("version"), [&](const std::filesystem::path& file) {
    save(character, file, {}, request.monitor);
    write_labels(file, {&labelled, 1});
  });
  return json_response(Json::object());
}

Response send_clip_rig(Folder& folder, const Request& request) {
  PacketWriter packet;
  const auto character = clip_file(folder, request);
  Json rig = rig_json(packet, *character);
  rig["hips"] = find_body(character->skeleton).value_or(Body()).hips;
  return packet.response(rig);
}

Response send_clip_motion(Folder& folder, const Request& request) {
  const auto character = clip_file(folder, request);
  PacketWriter packet;
  const Json motion = motion_json(packet, *character, character->clip(request.text("clip")));
  return packet.response(motion);
}

void add_clip_routes(Studio& studio) {
  const auto in_folder = [&studio](Response (*handle)(Folder&, const Request&)) {
    return [&studio, handle](const Request& request) {
      try {
        return handle(studio.folder, request);
      } catch (const Refusal&) {
        throw;
      } catch (const Error& error) {
        throw error.where().file.empty() ? error.within({request.text_or("path", "")}) : error;
      }
    };
  };
  studio.get("/api/clips/sketches", in_folder(sketch_clips));
  studio.get("/api/clips/rig", in_folder(send_clip_rig));
  studio.get("/api/clips/motion", in_folder(send_clip_motion));
  studio.get("/api/clips/labels", in_folder(send_labels));
  studio.post("/api/clips/labels", in_folder(store_labels));
  studio.get("/api/clips/edited", in_folder(send_edited_clip));
  studio.post("/api/clips/edited", in_folder(save_edited_clip));
}

const RouteGroup clip_routes(add_clip_routes);

}  // namespace
}  // namespace gambol::server
