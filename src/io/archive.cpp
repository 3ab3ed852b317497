#include "io/archive.hpp"

#include <minizip/unzip.h>

#include <algorithm>
#include <map>

#include "io/words.hpp"

namespace netfray::io {

// The bytes as a file, for minizip.
struct ZipArchive::Opened {
  struct Member {
    unz64_file_pos place;
    Count size;
  };

  explicit Opened(std::string_view archive) : bytes(archive) {
    zlib_filefunc64_def access{
        .zopen64_file = [](void* self, const void*, int) { return self; },
        .zread_file = [](void* self, void*, void* into, uLong size) -> uLong {
          return static_cast<Opened*>(self)->copy(static_cast<char*>(into), size);
        },
        .zwrite_file = nullptr,
        .ztell64_file = [](void* self, void*) -> ZPOS64_T {
          return static_cast<Opened*>(self)->at;
        },
        .zseek64_file = [](void* self, void*, ZPOS64_T offset, int from) -> long {
          return static_cast<Opened*>(self)->seek(offset, from) ? 0 : -1;
        },
        .zclose_file = [](void*, void*) { return 0; },
        .zerror_file = [](void*, void*) { return 0; },
        .opaque = this};
    file.reset(unzOpen2_64("", &access));
  }

  std::size_t copy(char* into, std::size_t size) {
    size = bytes.copy(into, size, at);
    at += size;
    return size;
  }

  bool seek(Count offset, int from) {
    offset += from == ZLIB_FILEFUNC_SEEK_CUR   ? at
              : from == ZLIB_FILEFUNC_SEEK_END ? bytes.size()
                                               : 0;
    if (offset > bytes.size()) return false;
    at = offset;
    return true;
  }

  bool list_members() {
    std::string name(UINT16_MAX + 1, '\0');
    int status = unzGoToFirstFile(file.get());
    for (unz_file_info64 info; status == UNZ_OK; status = unzGoToNextFile(file.get())) {
      Member member{};
      if (unzGetCurrentFileInfo64(file.get(), &info, name.data(), name.size(), nullptr, 0, nullptr,
                                  0) != UNZ_OK ||
          unzGetFilePos64(file.get(), &member.place) != UNZ_OK)
        return false;
      member.size = info.uncompressed_size;
      members.emplace(names.emplace_back(name.c_str()), member);
    }
    return status == UNZ_END_OF_LIST_OF_FILE;
  }

  std::string_view bytes;
  std::size_t at = 0;
  std::unique_ptr<void, int (*)(unzFile)> file{nullptr, unzClose};
  List names;
  std::map<std::string, Member> members;
};

ZipArchive::ZipArchive(const Input& input, Count allowance)
    : input_(input),
      limit_(allowance + kMaxPackingRatio * input.text().size()),
      zip_(std::make_shared<Opened>(input.text())) {
  if (!zip_->file || !zip_->list_members())
    input.fail("the zip archive is broken or cut short; fetch it again, or save the data as CSV");
}

List ZipArchive::members() const { return zip_->names; }

bool ZipArchive::contains(const std::string& member) const {
  return zip_->members.contains(member);
}

std::string ZipArchive::read(const std::string& member, Count most) {
  constexpr Count kMostAtOnce = 1 << 30;
  if (!contains(member)) input_.fail("the archive lacks its part {}", in_quotes(member));
  const auto& [place, stated] = zip_->members.at(member);
  const Count size = std::min(stated, most);
  spend(size);
  void* const file = zip_->file.get();
  if (unzGoToFilePos64(file, &place) != UNZ_OK || unzOpenCurrentFile(file) != UNZ_OK)
    input_.fail("cannot unpack {}: it is corrupt, or packed by a method other than deflate",
                in_quotes(member));
  std::string bytes(size, 0);
  Count done = 0;
  for (int got = 1; done < size && got > 0; done += std::max(got, 0))
    got = unzReadCurrentFile(file, &bytes[done], std::min(size - done, kMostAtOnce));
  // The stated size may be false. Closing tests the checksum, if all was read.
  if (unzCloseCurrentFile(file) != UNZ_OK || done < size)
    input_.fail("its part {} is corrupt or encrypted; fetch or save the file again",
                in_quotes(member));
  return bytes;
}

void ZipArchive::spend(Count bytes) {
  if (bytes > limit_ - spent_) {
    input_.fail(
        "it unpacks to more than the limit of {} MiB for its size; save it uncompressed, or as CSV",
        limit_ >> 20);
  }
  spent_ += bytes;
}

}  // namespace netfray::io
