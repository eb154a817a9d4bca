// The host's side of the theatre's Animate step: the room, its layers and its guests.

#include "gambol/puppet/layers.h"
#include "gambol/puppet/mocap.h"
#include "server/routes/clips_starter.h"
#include "server/theatre/invitation.h"
#include "server/theatre/playhouse.h"

namespace gambol::server {
namespace {

constexpr double kShortestMocapSeconds = 6;

/// The name guards against an edit that was meant for a list that has changed since.
void edit_layer(PuppetStore& store, const Request& request) {
  const Json body = request.json();
  const bool removes = body.value("remove", false);
  const bool muted = !removes && body.at("muted").get<bool>();
  const char* label = removes ? "removing a layer" : muted ? "muting a layer" : "unmuting a layer";
  store.edit(request.text("path"), label, [&](puppet::Puppet& puppet) {
    const auto index = static_cast<std::size_t>(body.at("layer").get<int>());
    if (puppet.takes.empty() || index >= puppet.takes.back().layers.size() ||
        puppet.takes.back().layers[index].name != body.at("name").get<std::string>())
      throw Error("that layer is no longer there", "choose it again");
    std::vector<puppet::Layer>& layers = puppet.takes.back().layers;
    if (removes)
      layers.erase(layers.begin() + static_cast<std::ptrdiff_t>(index));
    else
      layers[index].muted = muted;
  });
}

void add_mocap(Studio& studio, PuppetStore& store, const Request& request) {
  const Json body = request.json();
  const std::string file = body.value("file", "");
  if (request.is_tablet && !file.empty())
    throw Refusal(403, {}, "a tablet may not read the folder's clips", "add this move on the studio's own machine");
  const auto source = file.empty() ? shared_starter() : studio.folder.character(file, request.monitor);
  const Clip& clip = source->clip(body.value("clip", ""));
  store.edit(request.text("path"), "adding a move", [&](puppet::Puppet& puppet) {
    if (!puppet.rig) throw Error("the puppet has no handles", "rig it first");
    if (puppet.takes.empty()) puppet.takes.push_back({"show"});
    puppet::Take& take = puppet.takes.back();
    puppet::MocapOptions options{.travel = body.value("travel", false)};
    // A starter clip loops, so it is repeated, whole, for as long as the take lasts.
    if (file.empty() && clip.duration() > 0)
      options.duration =
          clip.duration() * std::ceil(std::max(take.duration(), kShortestMocapSeconds) / clip.duration() - 1e-6);
    puppet::Layer layer = puppet::mocap_layer(*puppet.rig, source->skeleton, clip, options);
    layer.name = body.value("name", clip.name);
    puppet::underlay(take, std::move(layer));
  });
}

void add_stage_routes(Studio& studio) {
  const std::shared_ptr<Playhouse> house = Playhouse::of(studio);
  const auto room_for = [house](const Request& request) { return house->room(request.text("path")); };

  // The other routes take the path that this returns.
  studio.post("/api/stage/open",
              [house](const Request& request) { return json_response({{"path", house->open(request.text("path"))}}); });
  studio.get("/api/stage/part", [=](const Request& request) { return room_for(request)->part(request.text("name")); });
  studio.socket("/api/stage/live", [=](const Request& request, const std::shared_ptr<Socket>& socket) {
    return room_for(request)->connect("", socket);
  });
  studio.post("/api/stage/layer", [=](const Request& request) {
    edit_layer(house->store(), request);
    return json_response(Json::object());
  });
  studio.post("/api/stage/mocap", [=, &studio](const Request& request) {
    add_mocap(studio, house->store(), request);
    return json_response(Json::object());
  });
  studio.get("/api/stage/invitation", [=, &studio](const Request& request) {
    if (!studio.shared) return json_response({{"addresses", Json::array()}});
    return json_response({{"addresses", invitation_addresses(studio.port, room_for(request)->code())}});
  });
  studio.post("/api/stage/remove", [=](const Request& request) {
    room_for(request)->remove_guest(request.json().at("guest"));
    return json_response(Json::object());
  });
}

const RouteGroup stage_routes(add_stage_routes);

}  // namespace
}  // namespace gambol::server
