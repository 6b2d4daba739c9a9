#pragma once

#include <cstddef>
#include <deque>
#include <string>

#include "project/case.hpp"
#include "project/config.hpp"
#include "project/repeats.hpp"
#include "support/digest.hpp"
#include "support/spool.hpp"

namespace assize {

// One case as its file gives it. Texts that are absent are empty. A DatasetBuilder works out its position,
// keys and group, and without an id it gets its position, from 1.
struct CaseEntry : CaseFacts {
  CaseText text;
  std::string group_name;
  std::string sample;
  std::vector<Label> labels;  // a Dataset does not keep them
  std::size_t line = 0;
  std::string file;  // only where the cases come from several

  Place place() const { return {file, line}; }

  static void fields(auto& self, auto& visit) {
    CaseFacts::fields(self, visit);
    visit(self.text, self.sample, self.line, self.file);
  }
};

// The cases of one file. They wait in a Spool, so that they take a few bytes of memory each.
class Dataset {
 public:
  const DatasetFacts& facts() const { return facts_; }
  std::size_t size() const { return offsets_.size(); }

  // A check sends nothing anywhere, so it alone gets the text of a withheld case.
  enum class Reader { anyone, check };
  Case at(std::size_t position, Reader reader = Reader::anyone) const;
  CaseFacts facts_of(std::size_t position) const;  // far cheaper, since it reads no text
  Place place(std::size_t position) const;
  std::string sample(std::size_t position) const { return entry(position).sample; }

 private:
  friend class DatasetBuilder;
  Dataset() = default;

  struct Stored : CaseEntry {  // without its text
    std::uint64_t content_key = 0;
    Spool::Offset text_offset = 0;

    static void fields(auto& self, auto& visit) {
      CaseEntry::fields(self, visit);
      visit(self.content_key, self.text_offset);
    }
  };
  Stored entry(std::size_t position) const;

  std::string file_;
  DatasetFacts facts_;
  Spool entries_;
  Spool texts_;
  std::deque<Spool::Offset> offsets_;  // of the entries
  Groups groups_;
};

// Fills a Dataset, and throws SetupError for what must hold between cases and does not.
class DatasetBuilder {
 public:
  DatasetBuilder(const std::filesystem::path& file, DataPolicy policy);

  void add(CaseEntry entry);

  enum class Ids { unique, may_repeat };
  Dataset finish(Ids ids = Ids::unique) &&;

 private:
  Dataset dataset_;
  DataPolicy policy_;
  Hasher digest_;
  Repeats repeats_;
};

}  // namespace assize
