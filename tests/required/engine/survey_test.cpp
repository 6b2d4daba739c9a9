#include "engine/survey.hpp"

#include "catch.hpp"
#include "datasets.hpp"

using namespace assize;

TEST_CASE("one large group leaves fewer effective cases than there are groups") {
  const Survey found = survey(dataset_of({case_entry("p", "1"), case_entry("p", "2"), case_entry("p", "3"),
                                          case_entry("q", "4"), case_entry("r", "5"), case_entry("s", "6")}),
                              {});
  CHECK(found.groups == 4);
  CHECK(6 * found.case_weight == Approx(6.0 * 6 / (3 * 3 + 1 + 1 + 1)));
}
