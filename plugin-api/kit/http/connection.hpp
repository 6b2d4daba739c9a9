#pragma once

#include <curl/curl.h>
#include <assize/http.hpp>
#include <mutex>

#include "trust.hpp"
#include "url.hpp"

namespace assize::http {

// Looked-up host names, for all connections. Each lookup would otherwise take a thread.
class NameCache {
 public:
  NameCache();
  NameCache(const NameCache&) = delete;
  void apply(CURL* handle) { curl_easy_setopt(handle, CURLOPT_SHARE, share_.get()); }

 private:
  std::mutex mutex_;
  std::unique_ptr<CURLSH, decltype(&curl_share_cleanup)> share_{curl_share_init(), curl_share_cleanup};
};

// One libcurl handle, set up once, and the connection that it keeps alive. It serves one call at a time.
class Connection {
 public:
  // `names` and `trust` must outlive it. Without `trust` it speaks plain HTTP.
  Connection(const std::string& url, NameCache& names, Trust* trust);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  Result post(const std::string& body, const curl_slist* headers, const plugin::Call& call);
  Result perform(const curl_slist* headers, const plugin::Call& call);  // a GET, unless it has posted
  Result transfer(const Transfer& transfer, const curl_slist* usual,
                  const plugin::Call& call);  // its only request

 private:
  static int before_request(void* connection, char* address, char* own_address, int port, int own_port);
  static int on_socket(CURL* handle, curl_socket_t socket, int what, void* connection, void* unused);
  static std::size_t on_body(char* bytes, std::size_t size, std::size_t count, void* connection);
  static std::size_t on_download(char* bytes, std::size_t size, std::size_t count, void* connection);

  std::optional<CURLcode> run(const plugin::Call& call);  // nothing if the call ended first
  plugin::Answer failure(CURLcode code) const;
  std::string proxy_advice() const;
  std::string header(const char* name) const;

  Url address_;  // parsed once, not for each request
  char detail_[CURL_ERROR_SIZE] = {};
  std::string received_;
  const std::function<bool(std::string_view)>* take_ = nullptr;
  bool sent_ = false;
  std::vector<pollfd> sockets_;  // what libcurl waits for
  std::string server_;           // as libcurl's messages name it; empty in plain HTTP, which uses no proxy
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace assize::http
