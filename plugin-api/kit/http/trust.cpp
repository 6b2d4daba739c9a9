#include "trust.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>
#include <assize/http.hpp>
#include <cstdlib>
#include <initializer_list>

namespace assize::http {

namespace {

// libcurl would find these faults only in each call, and would ask the terminal for a passphrase.
void check_identity(const std::string& certificate, const std::optional<std::string>& key) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()),
                                                                  SSL_CTX_free);
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_certificate_chain_file(context.get(), certificate.c_str()) != 1) {
    throw plugin::BadSetting(setting::client_certificate.name,
                             certificate + " cannot be read as a certificate in PEM format");
  }
  const std::string file = key.value_or(certificate);
  if (SSL_CTX_use_PrivateKey_file(context.get(), file.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    throw plugin::BadSetting(key ? setting::client_key.name : setting::client_certificate.name,
                             file + " does not hold the private key of " + certificate +
                                 ", in PEM format and without a passphrase. Give that file as client_key");
  }
}

// What the variable names, or else the first of the places that exists.
const char* named_or_present(const char* variable, std::initializer_list<const char*> places) {
  if (const char* named = std::getenv(variable)) return named;
  for (const char* place : places) {
    if (::access(place, R_OK) == 0) return place;
  }
  return *places.begin();
}

// OpenSSL knows only the distribution that built it, and the wheel carries it to others.
const char* system_certificate_file() {
  return named_or_present(X509_get_default_cert_file_env(),
                          {X509_get_default_cert_file(),
                           "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Arch, Alpine
                           "/etc/pki/tls/certs/ca-bundle.crt",                   // Fedora, RHEL
                           "/etc/ssl/ca-bundle.pem",                             // SUSE
                           "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, RHEL
                           "/etc/ssl/cert.pem"});                                // Alpine
}

const char* system_certificate_folders() {
  return named_or_present(X509_get_default_cert_dir_env(), {X509_get_default_cert_dir(), "/etc/ssl/certs"});
}

}  // namespace

Trust::Trust(const plugin::Settings& settings)
    : ca_file_(settings.text(setting::ca_file.name)),
      certificate_(settings.text(setting::client_certificate.name)),
      key_(settings.text(setting::client_key.name)) {
  const char* library = curl_version_info(CURLVERSION_NOW)->ssl_version;
  if (library == nullptr || !std::string_view(library).starts_with("OpenSSL")) {
    throw plugin::MissingPrerequisite("HTTPS needs a libcurl that was built with OpenSSL");
  }
  // As libcurl would: a company's intermediate certificate is enough to trust.
  X509_STORE_set_flags(store_.get(), X509_V_FLAG_PARTIAL_CHAIN);
  if (ca_file_ && X509_STORE_load_file(store_.get(), ca_file_->c_str()) != 1) {
    throw plugin::BadSetting(setting::ca_file.name,
                             *ca_file_ + " cannot be read as certificates in PEM format");
  }
  if (key_ && !certificate_)
    throw plugin::BadSetting(setting::client_key.name, "client_key needs client_certificate");
  if (certificate_) check_identity(*certificate_, key_);
}

void Trust::apply(CURL* handle) {
  for (const CURLoption own : {CURLOPT_CAINFO, CURLOPT_CAPATH, CURLOPT_PROXY_CAINFO, CURLOPT_PROXY_CAPATH}) {
    curl_easy_setopt(handle, own, nullptr);
  }
  // Each new connection reads these files, so a certificate may be renewed during a run.
  if (certificate_) curl_easy_setopt(handle, CURLOPT_SSLCERT, certificate_->c_str());
  if (key_) curl_easy_setopt(handle, CURLOPT_SSLKEY, key_->c_str());
  curl_easy_setopt(handle, CURLOPT_SSL_CTX_FUNCTION, on_new_context);
  curl_easy_setopt(handle, CURLOPT_SSL_CTX_DATA, this);
}

CURLcode Trust::on_new_context(CURL* /*handle*/, void* context, void* trust) {
  Trust& self = *static_cast<Trust*>(trust);
  X509_STORE* store = self.store_.get();
  // A ca_file takes the place of the system's file. The folders are read only as needed.
  std::call_once(self.system_loaded_, [&] {
    if (!self.ca_file_) X509_STORE_load_file(store, system_certificate_file());
    X509_STORE_load_path(store, system_certificate_folders());
    ERR_clear_error();
  });
  return SSL_CTX_set1_verify_cert_store(static_cast<SSL_CTX*>(context), store) == 1 ? CURLE_OK
                                                                                    : CURLE_OUT_OF_MEMORY;
}

}  // namespace assize::http
