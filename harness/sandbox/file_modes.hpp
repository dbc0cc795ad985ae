// What keeps files from the `user` sandbox, where the kernel offers nothing but their modes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warplab {

// Why modes cannot do that for this copy of warplab, with the remedy.
std::optional<std::string> why_modes_do_not_serve();

// Takes all rights to these files and folders from other users, and to all that this process makes
// from now on. Returns how many had to be changed.
std::size_t close_to_others(const std::vector<std::string>& paths);

// Lets other users read a file or a folder of ours, if they know its name.
void open_to_others(const std::filesystem::path& path);

}  // namespace warplab
