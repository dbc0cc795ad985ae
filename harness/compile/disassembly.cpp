#include "harness/compile/disassembly.hpp"

#include <fmt/format.h>

#include "harness/course/installation.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulator/runtime/listing_files.hpp"

namespace warplab {
namespace {

std::optional<std::string> disassemble(const fs::path& cubin, const std::string& options,
                                       const Sandbox& sandbox) {
  const fs::path& nvdisasm = installation().nvdisasm;
  if (nvdisasm.empty()) return std::nullopt;
  const TemporaryFolder folder;
  write_file(folder.path() / "code.cubin", read_file(cubin));
  // It can write only to its standard output, of which a Process keeps just the start.
  const Command command{
      .arguments = {"/bin/sh", "-c", R"(exec "$0" -c $1 code.cubin >listing)", nvdisasm, options},
      .folder = folder.path()};
  const Completed listed =
      run(confine(command, sandbox, {.readable = {nvdisasm}, .writable = folder.path()}),
          Seconds{sandbox.compile_seconds});
  if (!listed.ending.succeeded()) return std::nullopt;
  return read_file(folder.path() / "listing");
}

std::string text_between(const std::string& line, std::string_view open, std::string_view close) {
  const std::size_t at = line.find(open);
  if (at == std::string::npos) return "";
  const std::size_t start = line.find_first_not_of(' ', at + open.size());
  return start == std::string::npos ? "" : line.substr(start, line.find(close, start) - start);
}

}  // namespace

void keep_machine_code(const fs::path& folder, const fs::path& binary) {
  fs::create_directories(sim::machine_code_folder(binary));
  for (const fs::path& file : sorted_entries(folder)) {
    if (file.extension() != ".cubin") continue;
    const std::string cubin = read_file(file);
    write_file(sim::kept_cubin(binary, cubin), cubin);
  }
}

fs::path keep_machine_code_of(std::string_view program, fs::path home) {
  std::vector<std::string_view> cubins;
  std::string name;
  for (std::size_t at = 0; (at = program.find(ELFMAG, at + 1)) != std::string_view::npos &&
                           program.size() - at > sizeof(Elf64_Ehdr);) {
    Elf64_Ehdr header{};
    std::memcpy(&header, program.data() + at, sizeof header);
    if (header.e_machine != EM_CUDA || header.e_type != ET_EXEC) continue;
    cubins.push_back(program.substr(
        at, std::max(header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize,
                     header.e_phoff + std::uint64_t{header.e_phnum} * header.e_phentsize)));
    name += std::to_string(fingerprint(cubins.back()));
  }
  if (home.empty())
    home = installation().kernel_cache / "programs" / fmt::format("{:016x}", fingerprint(name));
  for (const std::string_view cubin : cubins) {
    if (!fs::exists(sim::kept_cubin(home, cubin))) write_file(sim::kept_cubin(home, cubin), cubin);
  }
  return home;
}

void list_machine_code(const fs::path& binary, const Sandbox& sandbox) {
  for (const fs::path& cubin : sorted_entries(sim::machine_code_folder(binary))) {
    if (cubin.extension() != ".cubin" || fs::exists(sim::listing_of(cubin))) continue;
    if (const auto listing = disassemble(cubin, "-gp -hex", sandbox))
      write_file(sim::listing_of(cubin), *listing);
  }
}

std::string why_no_machine_code() {
  return installation().nvdisasm.empty()
             ? "nvdisasm, which lists the machine code for the model, is missing. Run `./grade "
               "doctor` to see how to get it."
             : "nvdisasm could not list the machine code for the model. It may be older than nvcc: "
               "run `./grade doctor`.";
}

std::vector<ListedInstruction> list_instructions(const fs::path& binary, const Sandbox& sandbox) {
  std::vector<ListedInstruction> instructions;
  for (const fs::path& cubin : sorted_entries(sim::machine_code_folder(binary))) {
    if (cubin.extension() != ".cubin") continue;
    ListedInstruction next;
    bool was_place = false;
    for (const std::string& line : split_lines(disassemble(cubin, "-gi", sandbox).value_or(""))) {
      const std::string file = text_between(line, "//## File \"", "\", line ");
      const std::string text = text_between(line, "*/", ";");
      if (!file.empty()) {
        if (!was_place) next.places.clear();
        next.places.emplace_back(file, std::stoi(text_between(line, "\", line ", " ")));
      } else if (line.find(".section") != std::string::npos) {
        next = {.kernel = text_between(line, ".text.", ","), .text = "", .places = {}, .label = ""};
      } else if (line.starts_with(".L_")) {
        next.label = line;
      } else if (!text.empty() && !text.starts_with("NOP")) {
        next.text = text.substr(0, text.find_last_not_of(' ') + 1);
        instructions.push_back(next);
        next.label.clear();
      }
      was_place = !file.empty();
    }
  }
  return instructions;
}

}  // namespace warplab
