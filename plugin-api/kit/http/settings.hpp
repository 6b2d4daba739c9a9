// The settings that the client reads, checked.
#pragma once

#include <assize/http.hpp>

namespace assize::http {

std::string lower(std::string_view text);

// Whether a header or parameter of this name is likely to carry a credential.
bool sounds_secret(std::string_view name);

// A table setting whose values are texts, numbers or booleans.
Pairs read_pairs(const plugin::Settings& settings, const char* name);

// Every header of a request, as libcurl takes them.
std::vector<std::string> header_lines(const plugin::Settings& settings, const std::string& key_header,
                                      const Pairs& usual_headers);

}  // namespace assize::http
