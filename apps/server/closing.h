#pragma once

#include <chrono>
#include <future>
#include <list>
#include <memory>

namespace gambol::server {

/// What closed sockets leave behind. Ending such a thing waits for its threads, which the network thread must not do.
/// Only the network thread may call it, and destroying it waits for them all.
class Closing {
 public:
  template <class T>
  void add(std::unique_ptr<T> thing) {
    std::erase_if(endings_, [](const std::future<void>& ending) {
      return ending.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    endings_.push_back(std::async(std::launch::async, [ended = std::move(thing)]() mutable { ended.reset(); }));
  }

 private:
  std::list<std::future<void>> endings_;
};

}  // namespace gambol::server
