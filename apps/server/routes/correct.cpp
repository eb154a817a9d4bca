// Opening, showing, saving and exporting an animation with its corrections.

#include "gambol/correct/correct_files.h"
#include "gambol/correct/detail/welded_mesh.h"
#include "gambol/correct/heat_map.h"
#include "gambol/correct/revising.h"
#include "gambol/correct/set_file.h"
#include "gambol/io/detail/inputs.h"
#include "gambol/io/mesh_sequence.h"
#include "server/packet.h"
#include "server/routes/correct_desk.h"

namespace gambol::server {

int CorrectionDesk::keep(CorrectionSet set) {
  // The rest mesh with its faces is about five shapes' worth, and a correction at most three.
  const std::size_t bytes = set.rest.positions.size() * sizeof(Vec3) * (5 + 3 * set.corrections.size());
  return revisions_.put(std::move(set), bytes);
}

std::shared_ptr<const Corrector> CorrectionDesk::corrector(const std::shared_ptr<const CorrectionSet>& revision) {
  const std::scoped_lock lock(preparing_);
  if (prepared_for_ != revision) prepared_ = std::make_shared<const Corrector>(*revision);
  prepared_for_ = revision;
  return prepared_;
}

CorrectedShot CorrectionDesk::correct(const Request& request, std::size_t first, std::size_t count,
                                      const Monitor& monitor) {
  const auto revision = set(request);
  const auto open = shot(request);
  MeshShot part = open->shot;
  const auto times = std::span(open->shot.times).subspan(first, std::min(count, part.times.size() - first));
  part.times.assign(times.begin(), times.end());
  part.positions = [open, first](std::size_t frame) { return open->shot.positions(first + frame); };
  return correct_shot(*revision, *corrector(revision), std::move(part), monitor);
}

namespace {

constexpr std::size_t kRememberedFrameBytes = 256 * kMebibyte, kMostFramesAtOnce = 256;

/// Every edit looks at every frame again, and skinning or reading them is most of that work.
void remember_frames(MeshShot& shot) {
  struct Memory {
    std::mutex mutex;
    std::map<std::size_t, std::vector<Vec3>> frames;
  };
  shot.positions = [memory = std::make_shared<Memory>(), make = shot.positions](std::size_t frame) {
    std::unique_lock lock(memory->mutex);
    if (const auto known = memory->frames.find(frame); known != memory->frames.end()) return known->second;
    lock.unlock();
    std::vector<Vec3> positions = make(frame);
    lock.lock();
    if (memory->frames.size() * positions.size() * sizeof(Vec3) < kRememberedFrameBytes)
      memory->frames[frame] = positions;
    return positions;
  };
}

Response open_shot_to_correct(CorrectionDesk& desk, const Request& request) {
  OpenMeshShot open{desk.folder.resolve(request.text("path")), {.clip = request.text_or("clip", "")}};
  if (request.query.contains("fps")) open.reading.fps = request.number("fps");
  const MeshShot& shot = open.shot = open_mesh_shot(open.file, open.reading, request.monitor);
  remember_frames(open.shot);
  Json head = {{"times", shot.times}, {"fps", shot.fps}, {"hasFaces", shot.character != nullptr}};
  head["clip"] = shot.clip != nullptr ? shot.clip->name : "";
  head["clips"] = Json::array();
  if (shot.clip != nullptr)
    for (const Clip& clip : shot.character->clips) head["clips"].push_back(clip.name);
  head["id"] = desk.shots.put(std::move(open));
  return json_response(head);
}

/// The set in a file, or if there is none yet, an empty one for the mesh `rest`.
Response open_correction_set(CorrectionDesk& desk, const Request& request) {
  const std::string version = desk.folder.version(request.text("path"));
  CorrectionSet set = version.empty() ? new_correction_set(desk.folder.resolve(request.text("rest")), {.rest = true})
                                      : load_corrections(desk.folder.resolve(request.text("path")));
  return json_response({{"revision", desk.keep(std::move(set))}, {"version", version}});
}

Response save_correction_set(CorrectionDesk& desk, const Request& request) {
  const auto set = desk.set(request);
  const auto write = [&](const std::filesystem::path& file) { save_corrections(*set, file); };
  return json_response({{"version", desk.folder.replace(request.text("path"), request.text("version"), write)}});
}

/// Triangles that use one copy of each vertex on a seam, so that the page shades across it.
Response send_sculpted_surface(CorrectionDesk& desk, const Request& request) {
  const CorrectedShot first = desk.correct(request, 0, 1, request.monitor);
  const Mesh mesh = surface_at(first.input);
  const MeshShot whole = desk.shot(request)->shot;
  const std::vector<Vec3> later = whole.positions(whole.times.size() / 2);
  const detail::WeldedMesh welded(mesh, std::array<std::span<const Vec3>, 2>{mesh.positions, later});
  std::vector<std::uint32_t> triangles;
  for (const Triangle& triangle : triangulate(mesh))
    for (const std::uint32_t corner : triangle.corners) triangles.push_back(welded.point_of(mesh.corners[corner]));
  PacketWriter packet;
  Json head = {{"heat", Json::array()}};
  for (int stop = 0; stop <= 32; ++stop) {
    const Colour colour = heat_colour(static_cast<float>(stop) / 32);
    head["heat"].push_back({colour.r, colour.g, colour.b});
  }
  head["triangles"] = packet.add(triangles);
  head["positions"] = packet.add(mesh.positions);
  return packet.response(head);
}

Response send_corrected_frames(CorrectionDesk& desk, const Request& request) {
  const CorrectedShot part = desk.correct(request, index_in(request, "first", desk.shot(request)->shot.times.size()),
                                          index_in(request, "count", kMostFramesAtOnce + 1));
  const MeshShot output = part.output();
  PacketWriter packet;
  Json frames = Json::array();
  for (std::size_t frame = 0; frame < part.offsets.size(); ++frame) {
    Json& entry = frames.emplace_back();
    entry["before"] = packet.add(part.input.positions(frame));
    entry["after"] = part.longest_offset(frame) > 0 ? packet.add(output.positions(frame)) : Json(entry["before"]);
  }
  return packet.response({{"frames", frames}});
}

Json listed_correction(const Correction& correction) {
  Json entry = {{"name", correction.name},   {"size", correction.size()},    {"muted", correction.muted},
                {"scale", correction.scale}, {"fade", correction.span.fade}, {"mirrored", correction.mirrored}};
  if (std::isfinite(correction.span.from)) entry["from"] = correction.span.from;
  if (std::isfinite(correction.span.to)) entry["to"] = correction.span.to;
  entry["madeOn"] = Json::array();
  for (const auto& [name, weights] : correction.made_on) entry["madeOn"].push_back(name);
  return entry;
}

/// What the set holds, and does over the whole shot.
Response send_correction_effect(CorrectionDesk& desk, const Request& request) {
  const auto set = desk.set(request);
  const auto open = desk.shot(request);
  const CorrectedShot whole =
      desk.correct(request, 0, open->shot.times.size(),
                   {.on_progress = request.monitor.on_progress, .should_stop = request.monitor.should_stop});
  const std::vector<int> frames = sculpted_frames(*set, open->shot);
  PacketWriter packet;
  Json corrections = Json::array(), contradictions = Json::array();
  std::vector<float> values(whole.weights.size());
  for (std::size_t index = 0; index < frames.size(); ++index) {
    for (std::size_t frame = 0; frame < values.size(); ++frame) values[frame] = whole.weights[frame][index];
    Json& entry = corrections.emplace_back(listed_correction(set->corrections[index]));
    entry["frame"] = frames[index];
    entry["weights"] = packet.add(values);
  }
  const auto corrector = desk.corrector(set);
  for (const Contradiction& contradiction : corrector->contradictions())
    contradictions.push_back(describe(contradiction));
  for (std::size_t frame = 0; frame < values.size(); ++frame) values[frame] = whole.longest_offset(frame);
  const Json longest = packet.add(values);
  return packet.response({{"corrections", corrections}, {"contradictions", contradictions}, {"longest", longest}});
}

bool has_sequence(const std::filesystem::path& pattern) try {
  return is_sequence_pattern(pattern) && !find_sequence(pattern).empty();
} catch (const Error&) {
  return false;
}

/// `gambol correct apply`, on the whole animation or on one frame.
Response export_corrected(CorrectionDesk& desk, const Request& request) {
  const auto open = desk.shot(request);
  const std::string& name = request.text("path");
  const std::filesystem::path output = desk.folder.resolve(name);
  detail::require_other_file(output, open->file, "the animation that is being corrected");
  if (request.text("version") != "*" && has_sequence(output))
    throw Refusal(409, {name}, "such a sequence is there already", "overwrite it, or save under another name");
  CorrectFileOptions options{.reading = open->reading};
  if (request.query.contains("frame"))
    options.reading.time = open->shot.times[index_in(request, "frame", open->shot.times.size())];
  if (request.query.contains("allClips"))
    options.reading.clip.clear();
  else if (open->shot.clip != nullptr)
    options.reading.clip = open->shot.clip->name;
  if (request.query.contains("mesh")) options.mesh = desk.folder.resolve(request.text("mesh"));
  Json result = Json::object();
  desk.folder.replace(name, request.text("version"), [&](const std::filesystem::path& file) {
    const CorrectFileReport report = correct_file(*desk.set(request), open->file, file, options, request.monitor);
    if (const auto& bake = report.bake)
      result["bake"] = {{"targets", bake->targets}, {"error", bake->error}, {"tolerance", bake->tolerance}};
  });
  return json_response(result);
}

void add_correct_routes(Studio& studio) {
  const auto desk = std::make_shared<CorrectionDesk>(studio.folder);
  const auto at_desk = [&desk](Response (*handle)(CorrectionDesk&, const Request&)) {
    return [desk, handle](const Request& request) { return handle(*desk, request); };
  };
  studio.get("/api/correct/shot", at_desk(open_shot_to_correct));
  studio.get("/api/correct/set", at_desk(open_correction_set));
  studio.post("/api/correct/set", at_desk(save_correction_set));
  studio.get("/api/correct/surface", at_desk(send_sculpted_surface));
  studio.get("/api/correct/frames", at_desk(send_corrected_frames));
  studio.get("/api/correct/effect", at_desk(send_correction_effect));
  studio.post("/api/correct/export", at_desk(export_corrected));
  add_correction_edits(studio, desk);
}

const RouteGroup correct_routes(add_correct_routes);

}  // namespace
}  // namespace gambol::server
