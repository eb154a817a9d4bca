#include "server/theatre/room.h"

#include "server/access.h"
#include "server/packet.h"

namespace gambol::server {
namespace {

constexpr double kGatheringSeconds = 0.002;  // Moves that come this close together leave in one message.
constexpr double kVanishedSeconds = 3;       // A page speaks every second, if only to ask the time.
constexpr double kOldestMoveSeconds = 1;
constexpr double kDesertedSeconds = 120;
constexpr std::size_t kMostMovesInMessage = 32;
// What a guest's messages cost beside 1 each: grabs fill the recording, and a change of role is news for everyone.
constexpr double kGrabCost = 4;
constexpr double kRoleCost = 100;
constexpr double kSyncCost = 4;

[[noreturn]] void refuse_stage_message() { throw Error("the message is malformed", "reload the page"); }

int whole_number(const Json& value) {
  if (!value.is_number_integer() || std::abs(value.get<double>()) > 1e9) refuse_stage_message();
  return value.get<int>();
}

void save_pass(puppet::Puppet& puppet, const RecordedPass& pass) {
  if (puppet.takes.empty()) puppet.takes.push_back({"show"});
  std::vector<puppet::Layer>& layers = puppet.takes.back().layers;
  if (pass.replaces && *pass.replaces < std::ssize(layers) && layers[*pass.replaces].name == pass.layer.name)
    layers[*pass.replaces] = pass.layer;
  else
    layers.push_back(pass.layer);
}

}  // namespace

std::shared_ptr<Room> Room::open(PuppetStore& store, const std::string& path, std::string code) {
  auto room = std::make_shared<Room>(path, std::move(code));
  room->subscription_ = store.subscribe(path, [weak = room->weak_from_this()](const PuppetState& state) {
    if (const auto self = weak.lock()) self->show(state);
  });
  room->show(store.current(path));
  return room;
}

void Room::show(const PuppetState& state) {
  const std::scoped_lock lock(mutex_);
  if (state_.puppet && state.revision <= state_.revision) return;
  performance_.set_puppet(state.puppet, state_.puppet && state.rig_revision == state_.rig_revision, steady_seconds());
  state_ = state;
  tell_everything();
}

std::string Room::code() {
  const std::scoped_lock lock(mutex_);
  return code_;
}

void Room::visit() {
  const std::scoped_lock lock(mutex_);
  last_visited_ = steady_seconds();
}

std::string Room::seat_guest(const std::string& peer, bool watching) {
  const std::scoped_lock lock(mutex_);
  return roster_.add_guest(peer, watching).key;
}

bool Room::admits(std::string_view key, double cost) {
  const std::scoped_lock lock(mutex_);
  StagePlayer* guest = roster_.with_key(key);
  if (guest && !guest->requests.try_spend(cost))
    throw Refusal(429, {}, "this device has asked for too much", "wait a few seconds");
  return guest != nullptr;
}

void Room::send_away(StagePlayer& player, const std::string& reason) {
  performance_.let_go_of_all(player.id, steady_seconds());
  if (player.socket) std::exchange(player.socket, nullptr)->close(reason);
}

void Room::remove_guest(int id) {
  const std::scoped_lock lock(mutex_);
  StagePlayer* guest = roster_.find(id);
  if (!guest || guest->is_host()) return;
  send_away(*guest, "removed");
  // Seats that the same device took and left empty would let it straight back in.
  std::erase_if(roster_.players(), [id, peer = guest->peer](const auto& entry) {
    return entry.first == id || (entry.second.peer == peer && !entry.second.socket && !is_loopback(peer));
  });
  code_ = random_token(kInvitationLetters);
  tell_everything();
}

SocketHandlers Room::connect(std::string_view key, const std::shared_ptr<Socket>& socket) {
  const std::scoped_lock lock(mutex_);
  StagePlayer* player = key.empty() ? &roster_.add_host() : roster_.with_key(key);
  if (!player) {
    socket->close("removed");
    return {};
  }
  send_away(*player, "elsewhere");  // A device that slept comes back before its old connection is seen to be dead.
  player->socket = socket;
  player->heard = steady_seconds();
  socket->send(PacketWriter().bytes({{"you", player->id}, {"now", steady_seconds()}}));
  tell_everything();
  const auto self = shared_from_this();
  return {[self, socket, id = player->id](std::string_view message) { self->hear(id, *socket, message); },
          [self, socket, id = player->id] { self->part_from(id, *socket); }};
}

void Room::part_from(int id, const Socket& socket) {
  const std::scoped_lock lock(mutex_);
  StagePlayer* player = roster_.find(id);
  if (!player || player->socket.get() != &socket) return;
  last_visited_ = steady_seconds();
  performance_.let_go_of_all(id, last_visited_);
  player->socket.reset();
  if (player->is_host()) roster_.remove(id);
  if (!roster_.has_host()) performance_.stop(last_visited_);
  tell_everything();
}

int Room::move_tracks(const StagePlayer& player, const Json& message) {
  const Json& moves = message.at("t");
  if (!moves.is_array() || moves.size() > kMostMovesInMessage) refuse_stage_message();
  // The device says when its finger moved, so that a slow network does not put its part behind the beat.
  const double now = steady_seconds();
  const double when = std::clamp(message.value("at", now), now - kOldestMoveSeconds, now);
  int grabs = 0;
  for (const Json& move : moves) {
    const int track = whole_number(move.at(0));
    if (move.size() == 1) {
      performance_.let_go(player.id, track, when);
    } else if (!player.watching) {
      const Vec2 at(whole_number(move.at(1)), whole_number(move.at(2)));
      grabs += performance_.hold(player.id, track, at / kUnitsPerPixel, when) ? 1 : 0;
    }
  }
  return grabs;
}

void Room::obey(const Json& message) {
  const std::string order = message.at("do");
  const double now = steady_seconds();
  if (order == "play")
    performance_.play(now);
  else if (order == "stop")
    performance_.stop(now);
  else if (order == "seek")
    performance_.seek(message.at("time"));
  else if (order == "tidy")
    performance_.tidy();
  else if (order == "record")
    performance_.record(message.contains("layer") ? std::optional(whole_number(message["layer"])) : std::nullopt, now);
  else if (order == "beat")
    performance_.set_beat(message.at("tempo"), message.at("metronome"));
  else
    refuse_stage_message();
}

void Room::hear(int id, Socket& socket, std::string_view bytes) {
  const Json message = packet_head(bytes);
  const std::scoped_lock lock(mutex_);
  StagePlayer* player = roster_.find(id);
  if (!player || player->socket.get() != &socket) return;
  const double now = player->heard = steady_seconds();
  double cost = 1;
  if (message.contains("t")) {
    cost += kGrabCost * move_tracks(*player, message);
  } else if (message.contains("ping")) {
    socket.send(PacketWriter().bytes({{"pong", message["ping"].get<double>()}, {"now", now}}));
  } else if (message.contains("sync")) {
    socket.send(PacketWriter().bytes({{"synced", whole_number(message["sync"])}, {"t", performance_.all_tracks()}}));
    cost += kSyncCost;
  } else if (message.contains("watch")) {
    player->watching = message["watch"].get<bool>();
    performance_.let_go_of_all(id, now);
    tell_everything();
    cost += kRoleCost;
  } else if (player->is_host()) {
    obey(message);
    tell_everything();
  } else {
    throw Error("only the host may do that", "reload the page");
  }
  if (!player->is_host()) socket.pause(player->messages.spend(cost));

  if (will_tell_ || !performance_.has_changes()) return;
  if (now - last_told_ >= kGatheringSeconds) return tell_changes();
  will_tell_ = true;
  socket.later(last_told_ + kGatheringSeconds - now, [self = shared_from_this()] {
    const std::scoped_lock later_lock(self->mutex_);
    self->will_tell_ = false;
    self->tell_changes();
  });
}

void Room::tell_all(const Json& message) {
  const auto bytes = std::make_shared<const std::string>(PacketWriter().bytes(message));
  for (const auto& [id, player] : roster_.players())
    if (player.socket) player.socket->send(bytes);
  last_told_ = steady_seconds();
}

void Room::tell_changes() {
  if (performance_.has_changes()) tell_all({{"t", performance_.take_changes()}});
}

void Room::tell_everything() {
  Json show = performance_.describe();
  show["revision"] = state_.revision;
  show["parts"] = StageParts::keys(state_, performance_.redoing());
  show["people"] = roster_.describe();
  std::ignore = performance_.take_changes();
  tell_all({{"show", show}, {"t", performance_.all_tracks()}});
}

Response Room::part(const std::string& name) {
  std::unique_lock lock(mutex_);
  const PuppetState state = state_;
  const std::optional<int> redoing = performance_.redoing();
  lock.unlock();
  return parts_.get(name, state, redoing);
}

void Room::look_after(PuppetStore& store, bool closing) {
  std::unique_lock lock(mutex_);
  const double now = steady_seconds();
  for (const auto& [id, player] : roster_.players())
    if (player.socket && now - player.heard > kVanishedSeconds) performance_.let_go_of_all(id, player.heard);
  tell_changes();
  if (closing) performance_.stop(now);
  if (!performance_.has_pass_to_save(now) && !(closing && performance_.is_saving())) return;
  const std::optional<RecordedPass> pass = performance_.take_pass();
  lock.unlock();
  std::string trouble;
  try {
    if (pass) store.edit(path_, "recording", [&](puppet::Puppet& puppet) { save_pass(puppet, *pass); });
  } catch (const std::exception& error) {
    trouble = error.what();
  }
  lock.lock();
  performance_.saved();
  tell_everything();
  for (const auto& [id, player] : roster_.players())
    if (player.is_host() && !trouble.empty()) player.socket->send(PacketWriter().bytes({{"trouble", trouble}}));
}

bool Room::is_deserted() {
  const std::scoped_lock lock(mutex_);
  return roster_.players().empty() && !performance_.is_recording() &&
         steady_seconds() - last_visited_ > kDesertedSeconds;
}

}  // namespace gambol::server
