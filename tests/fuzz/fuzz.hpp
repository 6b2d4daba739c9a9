#pragma once

#include <string_view>

// Each target defines this. A crash, a hang, an exception that escapes or a broken promise is a finding.
void exercise(std::string_view input);

// Aborts, naming the promise, unless it holds.
void promise(bool holds, const char* what);
