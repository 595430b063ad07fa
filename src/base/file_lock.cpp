#include "base/file_lock.hpp"

#include <fcntl.h>

#include <utility>
#ifdef _WIN32
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

namespace phasebox::base {

FileLock::FileLock(const std::filesystem::path& file) {
#ifdef _WIN32
  _wsopen_s(&descriptor_, file.c_str(), _O_CREAT | _O_RDWR, _SH_DENYRW, _S_IREAD | _S_IWRITE);
#else
  descriptor_ = open(file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  if (held() && flock(descriptor_, LOCK_EX | LOCK_NB) != 0) close(std::exchange(descriptor_, -1));
#endif
}

FileLock::~FileLock() {
  if (held()) close(descriptor_);
}

}  // namespace phasebox::base
