#include <arpa/inet.h>
#include <assize/http.hpp>

#include "settings.hpp"
#include "url.hpp"

namespace assize::http {
namespace {

// libcurl resolves "localhost" itself, and has put addresses in their usual form.
bool is_loopback(const std::string& host) {
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1) return ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
  return host == "[::1]" || lower(host) == "localhost";
}

bool holds_credentials(const Url& url) {
  if (!url.get(CURLUPART_USER).empty() || !url.get(CURLUPART_PASSWORD).empty()) return true;
  const std::string query = url.get(CURLUPART_QUERY);
  for (std::size_t at = query.find('='); at != std::string::npos; at = query.find('=', at + 1)) {
    if (sounds_secret(query.substr(0, at))) return true;
  }
  return false;
}

std::string joined(std::string base, std::string_view path) {
  base.erase(base.find_last_not_of('/') + 1);
  for (std::size_t shared = path.size(); shared != 0 && shared != std::string_view::npos;
       shared = path.rfind('/', shared - 1)) {
    if (base.ends_with(path.substr(0, shared))) return base.append(path.substr(shared));
  }
  return base.append(path);
}

}  // namespace

// No message repeats the address, which may hold a password.
Endpoint::Endpoint(const std::string& base_url, std::string_view path, const Pairs& query) {
  Url url;
  if (!url.set(CURLUPART_URL, base_url, CURLU_NON_SUPPORT_SCHEME)) {
    throw plugin::MissingPrerequisite("base_url is not an address such as https://HOST/v1");
  }
  for (const auto& [name, value] : query) {
    url.set(CURLUPART_QUERY, std::string(name).append("=").append(value),
            CURLU_APPENDQUERY | CURLU_URLENCODE);
  }
  if (holds_credentials(url)) {
    throw plugin::BadSetting(setting::base_url.name,
                             "the address holds a credential, and is written into records. Put that in an "
                             "environment variable, and name it in api_key_env or headers_env");
  }
  const std::string scheme = url.get(CURLUPART_SCHEME);
  if (scheme != "https" && (scheme != "http" || !is_loopback(url.get(CURLUPART_HOST)))) {
    throw plugin::MissingPrerequisite("base_url is not HTTPS, and plain HTTP is for loopback only");
  }
  url.set(CURLUPART_PATH, joined(url.get(CURLUPART_PATH), path));
  url_ = url.get(CURLUPART_URL);
}

Endpoint::Endpoint(const plugin::Settings& settings, std::string_view path)
    : Endpoint(required(settings, setting::base_url.name), path, read_pairs(settings, setting::query.name)) {}

}  // namespace assize::http
