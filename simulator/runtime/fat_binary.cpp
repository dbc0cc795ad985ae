#include "simulator/runtime/fat_binary.hpp"

#include <elf.h>

#include <cstdint>
#include <cstring>

namespace warplab::sim {
namespace {

struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const char* data;
  const char* const* linked;  // in version 2: the fat binaries that were linked, and then null
};

constexpr std::uint32_t kLinkedVersion = 2;

struct Header {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t entries_bytes;
};

struct Entry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t payload_bytes;
};

constexpr std::uint32_t kHeaderMagic = 0xba55ed50;
constexpr std::uint16_t kPtxEntry = 1;

// A record of a cubin's .nv.info section. A sized one is followed by `value` bytes.
struct Attribute {
  std::uint8_t format;
  std::uint8_t name;
  std::uint16_t value;
};

constexpr std::uint8_t kSizedFormat = 4;
constexpr std::uint8_t kRegisterCount = 0x2f;  // followed by a symbol's index and the count

template <class T>
T read_at(const char* data, std::uint64_t offset) {
  T value;
  std::memcpy(&value, data + offset, sizeof value);
  return value;
}

void read_register_counts(const char* cubin, std::map<std::string, unsigned>& registers) {
  const auto elf = read_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::uint64_t index) {
    return read_at<Elf64_Shdr>(cubin, elf.e_shoff + index * elf.e_shentsize);
  };
  // CUDA 12.0 does not link .nv.info to the symbol table, so that is found by its type.
  Elf64_Shdr symbols{};
  for (unsigned index = 0; index < elf.e_shnum; ++index) {
    if (section(index).sh_type == SHT_SYMTAB) symbols = section(index);
  }
  for (unsigned index = 0; index < elf.e_shnum; ++index) {
    const Elf64_Shdr info = section(index);
    if (std::string_view(cubin + section(elf.e_shstrndx).sh_offset + info.sh_name) != ".nv.info")
      continue;

    for (std::uint64_t at = info.sh_offset; at < info.sh_offset + info.sh_size;) {
      const auto attribute = read_at<Attribute>(cubin, at);
      at += sizeof attribute;
      if (attribute.name == kRegisterCount) {
        const auto symbol = read_at<Elf64_Sym>(
            cubin, symbols.sh_offset + read_at<std::uint32_t>(cubin, at) * sizeof(Elf64_Sym));
        registers[cubin + section(symbols.sh_link).sh_offset + symbol.st_name] =
            read_at<std::uint32_t>(cubin, at + 4);
      }
      if (attribute.format == kSizedFormat) at += attribute.value;
    }
  }
}

void read_entries(const char* data, FatBinary& binary) {
  const auto header = read_at<Header>(data, 0);
  if (header.magic != kHeaderMagic) return;
  std::string_view ptx;
  for (std::uint64_t at = header.header_bytes; at < header.header_bytes + header.entries_bytes;) {
    const auto entry = read_at<Entry>(data, at);
    const std::string_view payload(data + at + entry.header_bytes, entry.payload_bytes);
    if (payload.starts_with(ELFMAG)) {
      binary.cubin = payload;
      read_register_counts(payload.data(), binary.registers);
    }
    const std::string_view text = payload.substr(0, payload.find('\0'));
    if (entry.kind == kPtxEntry && text.find(".address_size") != std::string_view::npos) ptx = text;
    at += entry.header_bytes + entry.payload_bytes;
  }
  if (!ptx.empty()) binary.ptx.push_back(ptx);
}

}  // namespace

FatBinary read_fat_binary(const void* wrapper) {
  const auto& whole = *static_cast<const Wrapper*>(wrapper);
  FatBinary binary;
  for (const char* const* part = whole.linked; whole.version == kLinkedVersion && *part != nullptr;
       ++part)
    read_entries(*part, binary);
  read_entries(whole.data, binary);
  return binary;
}

}  // namespace warplab::sim
