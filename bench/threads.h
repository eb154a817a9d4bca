#pragma once

namespace gambol::bench {

/// Every case and its baseline run on one thread, unless the case holds one of these.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();
};

}  // namespace gambol::bench
