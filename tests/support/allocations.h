#pragma once

// Counts a program's allocations by replacing operator new, so only one of its sources may include this.

#include <atomic>
#include <cstdlib>
#include <new>

namespace gambol::test {
inline std::atomic<long> allocations;
}

// NOLINTBEGIN(misc-definitions-in-headers)
// Out of line, or GCC takes the pairing with malloc and free for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++gambol::test::allocations;
  if (void* memory = std::malloc(size + 1)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(misc-definitions-in-headers)
