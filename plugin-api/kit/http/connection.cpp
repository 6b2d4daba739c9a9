#include "connection.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace assize::http {
namespace {

using plugin::Answer;

constexpr double poll_seconds = 0.15;  // between checks for cancellation
constexpr long connect_seconds = 20;

}  // namespace

NameCache::NameCache() {
  const curl_lock_function lock = [](CURL*, curl_lock_data, curl_lock_access, void* mutex) {
    static_cast<std::mutex*>(mutex)->lock();
  };
  const curl_unlock_function unlock = [](CURL*, curl_lock_data, void* mutex) {
    static_cast<std::mutex*>(mutex)->unlock();
  };
  curl_share_setopt(share_.get(), CURLSHOPT_USERDATA, &mutex_);
  curl_share_setopt(share_.get(), CURLSHOPT_LOCKFUNC, lock);
  curl_share_setopt(share_.get(), CURLSHOPT_UNLOCKFUNC, unlock);
  curl_share_setopt(share_.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
}

Connection::Connection(const std::string& url, NameCache& names, Trust* trust) {
  if (!multi_ || !easy_ || !address_.set(CURLUPART_URL, url))
    throw std::runtime_error("libcurl cannot make a handle");
  curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, on_socket);
  curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETDATA, this);
  CURL* easy = easy_.get();
  names.apply(easy);
  curl_easy_setopt(easy, CURLOPT_CURLU, address_.handle());
  // With one request at a time, HTTP/2 would only cost more.
  curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);  // else giving up waits for a stuck name lookup
  curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, detail_);
  curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, before_request);
  curl_easy_setopt(easy, CURLOPT_PREREQDATA, this);
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, this);
  if (trust != nullptr) {
    trust->apply(easy);
    server_ = address_.get(CURLUPART_HOST) + " port " + address_.get(CURLUPART_PORT, CURLU_DEFAULT_PORT);
  } else {
    curl_easy_setopt(easy, CURLOPT_PROXY, "");  // plain text must not leave the machine
  }
}

// When a kept connection dies unanswered, libcurl sends the request again. The provider may charge for both,
// so only the host may retry, and it counts each try.
int Connection::before_request(void* connection, char*, char*, int, int) {
  const bool again = std::exchange(static_cast<Connection*>(connection)->sent_, true);
  return again ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

int Connection::on_socket(CURL* /*handle*/, curl_socket_t socket, int what, void* connection,
                          void* /*unused*/) {
  std::vector<pollfd>& sockets = static_cast<Connection*>(connection)->sockets_;
  std::erase_if(sockets, [&](const pollfd& known) { return known.fd == socket; });
  const int events = (what & CURL_POLL_IN ? POLLIN : 0) | (what & CURL_POLL_OUT ? POLLOUT : 0);
  if (events != 0) sockets.push_back({socket, static_cast<short>(events), 0});
  return 0;
}

std::size_t Connection::on_body(char* bytes, std::size_t /*size*/, std::size_t count, void* connection) {
  std::string& received = static_cast<Connection*>(connection)->received_;
  if (received.size() + count > ASSIZE_MAX_REPLY_BYTES) return 0;
  received.append(bytes, count);
  return count;
}

Result Connection::post(const std::string& body, const curl_slist* headers, const plugin::Call& call) {
  curl_easy_setopt(easy_.get(), CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  curl_easy_setopt(easy_.get(), CURLOPT_POSTFIELDS, body.c_str());
  return perform(headers, call);
}

Result Connection::perform(const curl_slist* headers, const plugin::Call& call) {
  curl_easy_setopt(easy_.get(), CURLOPT_HTTPHEADER, headers);
  sent_ = false;
  curl_multi_add_handle(multi_.get(), easy_.get());
  const std::optional<CURLcode> code = run(call);
  curl_multi_remove_handle(multi_.get(), easy_.get());

  Response response{0, std::exchange(received_, {})};
  if (!code && sent_) return Answer::timed_out(ASSIZE_TRANSIENT);
  if (!code) return Answer{ASSIZE_TIMED_OUT, ASSIZE_UNREACHABLE, "no connection" + proxy_advice()};
  if (*code != CURLE_OK) return failure(*code);
  curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &response.status);
  response.wait_seconds = wait_seconds(header("retry-after-ms"), header("retry-after"), std::time(nullptr));
  if (const std::string wish = header("x-should-retry"); wish == "true" || wish == "false") {
    response.should_retry = wish == "true";
  }
  return response;
}

// libcurl never blocks here, so that the plugin can be cooperative.
std::optional<CURLcode> Connection::run(const plugin::Call& call) {
  pollfd news{CURL_SOCKET_TIMEOUT, 0, 0};
  for (double left = 0; (left = call.seconds_left()) > 0 && !call.cancelled();) {
    const int ready = (news.revents & (POLLIN | POLLHUP) ? CURL_CSELECT_IN : 0) |
                      (news.revents & POLLOUT ? CURL_CSELECT_OUT : 0) |
                      (news.revents & POLLERR ? CURL_CSELECT_ERR : 0);
    int count = 0;
    if (curl_multi_socket_action(multi_.get(), news.fd, ready, &count) != CURLM_OK)
      return CURLE_OUT_OF_MEMORY;
    if (const CURLMsg* done = curl_multi_info_read(multi_.get(), &count)) return done->data.result;

    long due_in = -1;  // milliseconds
    curl_multi_timeout(multi_.get(), &due_in);
    const double pause = std::min(left, poll_seconds);
    call.wait(sockets_.data(), sockets_.size(),
              due_in < 0 ? pause : std::min(pause, static_cast<double>(due_in) / 1000));
    const auto first = std::ranges::find_if(sockets_, [](const pollfd& one) { return one.revents != 0; });
    news = first == sockets_.end() ? pollfd{CURL_SOCKET_TIMEOUT, 0, 0} : *first;
  }
  return std::nullopt;
}

Answer Connection::failure(CURLcode code) const {
  const std::string detail = detail_[0] != '\0' ? detail_ : curl_easy_strerror(code);
  long proxy_status = 0;
  curl_easy_getinfo(easy_.get(), CURLINFO_HTTP_CONNECTCODE, &proxy_status);
  if (proxy_status == 403 || proxy_status == 407) {
    return Answer::failed("the proxy refused the connection with HTTP " + std::to_string(proxy_status) +
                              "; check HTTPS_PROXY and NO_PROXY",
                          ASSIZE_HOPELESS);
  }
  // libcurl's message quotes the address with its password, and has the same code as a temporary failure.
  if (detail.starts_with("Unsupported proxy")) {
    return Answer::failed(
        "HTTPS_PROXY or ALL_PROXY is not an address such as http://HOST:PORT. In a password, write signs "
        "such as # and @ as %23 and %40",
        ASSIZE_HOPELESS);
  }
  // These are the alerts by which a server turns down a client's certificate, or its lack of one.
  for (const char* alert : {"certificate required", "alert unknown ca", "alert bad certificate",
                            "alert certificate", "alert unsupported certificate"}) {
    if (detail.find(alert) == std::string::npos) continue;
    return Answer::failed("the server wants a certificate that it trusts (" + detail +
                              "). Check client_certificate and client_key",
                          ASSIZE_HOPELESS);
  }
  switch (code) {
    case CURLE_PEER_FAILED_VERIFICATION:
      return Answer::failed(
          "the server's certificate is not trusted (" + detail +
              "). If a private authority signed it, set ca_file to that authority's PEM file",
          ASSIZE_HOPELESS);
    case CURLE_WRITE_ERROR: return Answer::failed("the response is over 8 MB");
    case CURLE_ABORTED_BY_CALLBACK:
      return Answer::failed("the server closed the connection without a response", ASSIZE_TRANSIENT);
    default:
      return sent_ ? Answer::failed("the connection broke: " + detail, ASSIZE_TRANSIENT)
                   : Answer::failed("no connection: " + detail + proxy_advice(), ASSIZE_UNREACHABLE);
  }
}

// libcurl's message may give the proxy's address without saying that it is one.
std::string Connection::proxy_advice() const {
  const std::string_view detail = detail_;
  const bool went_direct =
      detail.starts_with("Could not resolve host") ||
      (detail.find(server_) != std::string_view::npos && detail.find(" via ") == std::string_view::npos);
  if (server_.empty() || went_direct) return "";
  for (const char* variable : {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0')
      return std::string(". Check the proxy that ") + variable + " names, or put this host in NO_PROXY";
  }
  return "";
}

std::string Connection::header(const char* name) const {
  curl_header* found = nullptr;
  return curl_easy_header(easy_.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
}

double wait_seconds(const std::string& retry_after_ms, const std::string& retry_after, std::time_t now) {
  const auto number = [](const std::string& text) -> std::optional<double> {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || *end != '\0' || !std::isfinite(value)) return std::nullopt;
    return std::max(value, 0.0);
  };
  if (const auto milliseconds = number(retry_after_ms)) return *milliseconds / 1000;
  if (const auto seconds = number(retry_after)) return *seconds;
  const std::time_t date = retry_after.empty() ? -1 : curl_getdate(retry_after.c_str(), nullptr);
  return date > now ? std::difftime(date, now) : 0;
}

}  // namespace assize::http
