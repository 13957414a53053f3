// Large arrays that start uninitialised, so that their pages are first touched by the threads
// that fill them.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <type_traits>

namespace isoclass {

// Memory aligned to a cache line, on huge pages if it is large. Release it with std::free.
// Throws std::bad_alloc, as the standard containers do.
void* AllocateAligned(size_t bytes);

template <typename T>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size)
      : data_(static_cast<T*>(AllocateAligned(size * sizeof(T)))), size_(size) {}

  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  size_t size() const { return size_; }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }

 private:
  struct Free {
    void operator()(T* memory) const { std::free(memory); }
  };

  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
};

constexpr size_t DivideUp(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }
constexpr size_t RoundUp(size_t value, size_t step) { return DivideUp(value, step) * step; }

}  // namespace isoclass
