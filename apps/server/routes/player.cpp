// The Player workspace. An animator runs here, and the page shows what it gives.

#include <condition_variable>
#include <deque>
#include <thread>

#include "gambol/io/detail/inputs.h"
#include "gambol/io/io.h"
#include "gambol/play/steering.h"
#include "gambol/starter/game_moves.h"
#include "server/closing.h"
#include "server/player_facts.h"
#include "server/routes.h"
#include "server/scene_data.h"

namespace gambol::server {
namespace {

constexpr std::size_t kMostUnanswered = 64;
constexpr double kLongestExactSeek = 60;  // Seconds of live play that are played again step by step after an edit.

/// Reads animator files with their models kept, so that an edit costs no reading.
class MixReader {
 public:
  explicit MixReader(Folder& folder) : folder_(folder) {}

  AnimatorFile read(const std::string& path, std::string text, const Monitor& monitor) {
    const AnimatorFileOptions options{.built_in = {{"@starter", starter_with_game_moves}},
                                      .find_model = [&](const ModelSource& source) { return model(source, monitor); }};
    return parse_animator(std::move(text), folder_.resolve(path), options, monitor);
  }

 private:
  std::shared_ptr<const Character> model(const ModelSource& source, const Monitor& monitor) {
    if (source.file == "@starter") {
      static const auto starter = std::make_shared<const Character>(starter_with_game_moves());
      return starter;
    }
    const std::string name = folder_.name_of(source.file);
    const std::filesystem::path file = folder_.resolve(name);
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(file, missing);
    std::erase_if(kept_, [&](const Kept& kept) { return kept.source.file == source.file && kept.written != written; });
    if (const auto found = std::ranges::find(kept_, source, &Kept::source); found != kept_.end()) return found->model;
    kept_.push_back({source, written,
                     source.unit || source.up
                         ? std::make_shared<const Character>(load(file, {source.unit, source.up}, monitor))
                         : folder_.character(name, monitor)});
    return kept_.back().model;
  }

  struct Kept {
    ModelSource source;
    std::filesystem::file_time_type written;
    std::shared_ptr<const Character> model;
  };

  Folder& folder_;
  std::vector<Kept> kept_;
};

/// One page's animator: on the file's time line, or live, with a time line of its own that records the commands.
class PlayerSession {
 public:
  explicit PlayerSession(Folder& folder) : reader_(folder) {}

  Json answer(const Json& message, PacketWriter& packet, const Monitor& monitor) {
    const std::string asked = message.at("ask");
    if (asked == "load") return open(message, packet, monitor);
    if (!scripted_) throw Error("no animator is open", "open one");
    if (asked == "curve") return curve_facts(file_, message);
    if (asked == "take") return take();
    if (asked == "live") return play_live(message, packet, monitor);
    live_.reset();
    scripted_->advance_to(message.at("time"), monitor);
    return mix_frame(packet, file_, *scripted_);
  }

 private:
  /// A text with a mistake leaves the last good one playing.
  Json open(const Json& message, PacketWriter& packet, const Monitor& monitor) {
    const std::string path = message.at("path");
    AnimatorFile file = reader_.read(path, message.at("text"), monitor);
    try {
      auto scene = std::make_unique<AnimatorScene>(file);
      Json facts = mix_facts(packet, file, monitor);
      if (file.character != file_.character) facts["rig"] = rig_json(packet, *file.character);
      file_ = std::move(file);
      scripted_ = std::move(scene);
      if (live_) start_live(live_->animator().setup().cues, live_->animator().time(), monitor);
      return facts;
    } catch (const Error& error) {
      throw error.within({path});
    }
  }

  /// Goes on from where these cues have led by `time`. Those that an edit has left with nothing to name are dropped.
  void start_live(const std::vector<Cue>& cues, double time, const Monitor& monitor) {
    AnimatorFile file = file_;
    file.setup.cues.clear();
    auto scene = std::make_unique<AnimatorScene>(file);
    for (const Cue& cue : cues) {
      try {
        if (cue.time <= time) scene->animator().schedule(cue);
      } catch (const Error&) {
        continue;
      }
    }
    live_ = std::move(scene);
    live_->skip_to(0);
    if (time > kLongestExactSeek)
      live_->skip_to(time);
    else
      live_->advance_to(time, monitor);
    live_->animator().set_recording(true);
  }

  Json play_live(const Json& message, PacketWriter& packet, const Monitor& monitor) {
    if (!live_ || message.at("restart").get<bool>()) {
      start_live(file_.setup.cues, message.at("from"), monitor);
      steering_ = {};
    }
    Animator& animator = live_->animator();
    for (const Json& command : message.at("commands")) animator.perform(cue_from(command));
    if (const Json& keys = message.at("keys"); Steering::suits(file_.setup))
      steering_.steer(animator,
                      {keys.at("ahead").get<float>(), keys.at("right").get<float>(), keys.at("turnRight").get<float>(),
                       keys.at("crouch").get<bool>(), keys.at("jump").get<bool>()});
    // On whole milliseconds, so that the cues of a take are exact in a file.
    const double seconds = std::clamp(message.at("seconds").get<double>(), 0.0, 1.0);
    live_->advance_to(std::max(animator.time(), std::round((animator.time() + seconds) * 1000) / 1000), monitor);
    return mix_frame(packet, file_, *live_);
  }

  [[nodiscard]] Json take() const {
    if (!live_) throw Error("nothing has been played live", "choose Live, and play something");
    Json cues = Json::array();
    for (const Cue& cue : live_->animator().setup().cues) cues.push_back(cue_json(cue));
    return {{"cues", cues}, {"duration", live_->animator().time()}};
  }

  MixReader reader_;
  AnimatorFile file_;
  std::unique_ptr<AnimatorScene> scripted_;
  std::unique_ptr<AnimatorScene> live_;
  Steering steering_;
};

/// Answers a socket's messages in order on a thread of its own, since reading a model or seeking may take long.
class PlayerWorker {
 public:
  PlayerWorker(Folder& folder, std::shared_ptr<Socket> socket)
      : session_(folder), socket_(std::move(socket)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void push(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.size() >= kMostUnanswered) throw Error("too many messages wait for an answer", "reload the page");
    waiting_.emplace_back(message);
    arrived_.notify_one();
  }

 private:
  void run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (arrived_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
      const std::string message = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      socket_->send(reply_to(message, stop));
      lock.lock();
    }
  }

  std::string reply_to(const std::string& message, const std::stop_token& stop) {
    PacketWriter packet;
    std::mutex warning;
    Json reply = {{"warnings", Json::array()}};
    const Monitor monitor{.on_warning =
                              [&](const std::string& text) {
                                const std::scoped_lock lock(warning);
                                reply["warnings"].push_back(text);
                              },
                          .should_stop = [&stop] { return stop.stop_requested(); }};
    try {
      Json value = session_.answer(packet_head(message), packet, monitor);
      reply["value"] = std::move(value);
    } catch (const std::exception&) {
      reply["failure"] = current_failure();
    }
    return packet.bytes(reply);
  }

  PlayerSession session_;
  std::shared_ptr<Socket> socket_;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::deque<std::string> waiting_;
  std::jthread thread_;  ///< Last, so that it ends before the rest goes.
};

SocketHandlers open_player(Folder& folder, Closing& closing, const std::shared_ptr<Socket>& socket) {
  const auto worker = std::make_shared<std::unique_ptr<PlayerWorker>>(std::make_unique<PlayerWorker>(folder, socket));
  return {[worker](std::string_view message) { (*worker)->push(message); },
          [worker, &closing] { closing.add(std::move(*worker)); }};
}

Response bake_mix(Folder& folder, const Request& request) {
  const std::string& path = request.text("path");
  const std::filesystem::path output = folder.resolve(request.text("to"));
  require_writable(output);
  const AnimatorFile file = MixReader(folder).read(path, request.body, request.monitor);
  detail::require_no_part_of(file, output);
  BakedMix baked = bake(file, file.baking, request.monitor);
  Character result = *file.character;
  result.clips = {std::move(baked.clip)};
  const auto write = [&](const std::filesystem::path& target) { save(result, target, {}, request.monitor); };
  return json_response({{"version", folder.replace(request.text("to"), request.text_or("version", ""), write)}});
}

void move_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code failure;
  std::filesystem::rename(from, to, failure);
  if (failure) throw Error({from}, "it cannot be moved: " + failure.message(), "check the name and the permissions");
}

std::filesystem::path mix_file(const Folder& folder, const Request& request) {
  std::filesystem::path file = folder.resolve(request.text("path"));
  if (std::error_code ignored; file.extension() != ".json" || !std::filesystem::is_regular_file(file, ignored))
    throw Error({request.text("path")}, "this is no animator file", "name one");
  return file;
}

/// Where a deleted file goes: beside any earlier one of its name.
std::filesystem::path place_among_deleted(const Folder& folder, const std::filesystem::path& file) {
  const std::filesystem::path deleted = folder.scratch("deleted");
  std::filesystem::path place = deleted / file.filename();
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(place, ignored); ++number)
    place = deleted / (file.stem().string() + "-" + std::to_string(number) + ".json");
  return place;
}

void add_player_routes(Studio& studio) {
  Folder& folder = studio.folder;
  studio.socket("/api/player", [&folder, closing = std::make_shared<Closing>()](const Request&,
                                                                                const std::shared_ptr<Socket>& socket) {
    return open_player(folder, *closing, socket);
  });
  studio.post("/api/player/bake", [&folder](const Request& request) { return bake_mix(folder, request); });
  studio.post("/api/player/rename", [&folder](const Request& request) {
    const std::filesystem::path file = mix_file(folder, request);
    const auto write = [&](const std::filesystem::path& target) { move_file(file, target); };
    return json_response({{"version", folder.replace(request.text("to"), request.text_or("version", ""), write)}});
  });
  studio.post("/api/player/delete", [&folder](const Request& request) {
    const std::filesystem::path file = mix_file(folder, request);
    move_file(file, place_among_deleted(folder, file));
    return json_response(Json::object());
  });
}

const RouteGroup player_routes(add_player_routes);

}  // namespace
}  // namespace gambol::server
