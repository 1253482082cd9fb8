#ifndef ARBITER_STORAGE_MEMORY_CLAIM_H_
#define ARBITER_STORAGE_MEMORY_CLAIM_H_

#include <atomic>
#include <cstddef>

#include "absl/status/status.h"
#include "base/overloaded.h"
#include "storage/freed_memory.h"

namespace arbiter::storage {

// The bytes of parts and past entries that a transaction works on, or that a read does. It passes
// this many only for the sake of a single call.
inline constexpr size_t kTransactionBytes = size_t{8} << 20U;

// A share of the process's memory for large parts, held for as long as this lives. A call takes
// about five times what it loads, so two very large ones must not run at once.
class MemoryClaim {
 public:
  MemoryClaim() = default;
  MemoryClaim(const MemoryClaim&) = delete;
  MemoryClaim& operator=(const MemoryClaim&) = delete;
  ~MemoryClaim() {
    Tidy();
    in_all -= own_;
  }

  // Never refuses a claim that stays small, nor a large one while there is no other.
  absl::Status Add(size_t bytes) {
    if (bytes == 0) return absl::OkStatus();
    if (loaded_ + bytes > kTransactionBytes) {
      const size_t more = loaded_ + bytes - own_;
      const size_t others = in_all.fetch_add(more) - own_;
      if (others > 0 && others + own_ + more > kMostInAll) {
        in_all -= more;
        return arbiter::Overloaded(kMostInAll >> 20U, "MiB of large containers in use");
      }
      own_ += more;
      Tidy();
    }
    loaded_ += bytes;
    return absl::OkStatus();
  }

  // Call it between two steps that each take much memory, so that the peak is not their sum.
  void Tidy() const {
    if (own_ > 0) ReturnFreedMemory();
  }

  size_t loaded() const { return loaded_; }

 private:
  static constexpr size_t kMostInAll = size_t{48} << 20U;
  static inline std::atomic<size_t> in_all = 0;

  size_t loaded_ = 0;
  // What it has added to `in_all`: nothing while it is small.
  size_t own_ = 0;
};

}  // namespace arbiter::storage

#endif  // ARBITER_STORAGE_MEMORY_CLAIM_H_
