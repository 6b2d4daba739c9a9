/* A plugin with one quirk, chosen by -DQUIRK=NAME. Most are faults; the last few are honest. */
#define _POSIX_C_SOURCE 200809L
#include <assize/plugin.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum quirk {
  NONE,
  WRONG_ABI,
  LATER_FLAG,
  LATER_SETTING_FLAG,
  WRONG_NAME,
  TAKES_A_HOST_KEY,
  CRASHES_ON_OPEN,
  DECLINES_SILENTLY,
  CRASHES,
  CRASHES_ON_PAIRS,
  HANGS,
  IGNORES_THE_DEADLINE,
  IGNORES_CANCELLATION,
  INVALID_UTF8,
  NEVER_ANSWERS,
  ANSWERS_TWICE,
  UNKNOWN_OUTCOME,
  FORGETS_THE_SIZE,
  FORGETS_PAIRS,
  SHARES_ITS_REPLY,
  SHARES_ITS_SCORE,
  CRASHES_ON_CLOSE,
  TOSSES_A_COIN,
  SELDOM_CHANGES_ITS_MIND,
  ALTERNATES,
  STALLS_POLITELY,
  SHARES_BUT_TAKES_ONE_CALL,
  ECHOES_ITS_SECRET
};
#ifndef QUIRK
#define QUIRK NONE
#endif

static bool is(enum quirk quirk) { return quirk == QUIRK; }

static void nap(void) { nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL); }

static void* open_judge(const assize_opening* opening) {
  static int judge;
  (void)opening;
  if (is(CRASHES_ON_OPEN)) abort();
  return is(DECLINES_SILENTLY) ? NULL : &judge;
}

/* As a global variable would, without the undefined behaviour: the last writer wins. */
static size_t through_shared_state(size_t own) {
  static atomic_size_t shared;
  shared = own;
  nap();
  return shared;
}

static bool must_wait(const assize_call* call) {
  const bool stalls = strcmp(call->subject->id.data, "check-stall") == 0;
  if (is(IGNORES_THE_DEADLINE)) return stalls && !call->cancelled(call);
  if (is(IGNORES_CANCELLATION)) return stalls && call->seconds_left(call) > 0;
  if (is(STALLS_POLITELY)) return stalls && call->seconds_left(call) > 0 && !call->cancelled(call);
  return is(HANGS);
}

static size_t score_of(const assize_case* subject) {
  static atomic_size_t calls;
  const size_t count = ++calls;
  const size_t random = count * 0x9E3779B97F4A7C15U % 1000003;
  const size_t fair = subject->output.content.size % 2;
  if (is(TOSSES_A_COIN)) return random % 2;
  if (is(SELDOM_CHANGES_ITS_MIND)) return random % 50 == 0 ? 1 - fair : fair;
  if (is(ALTERNATES)) return count % 2;
  return is(SHARES_ITS_SCORE) || is(SHARES_BUT_TAKES_ONE_CALL) ? through_shared_state(fair) : fair;
}

static void write_rationale(char* out, size_t size, const assize_case* subject) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static char shared[64];
  snprintf(out, size, "%s", is(INVALID_UTF8) ? "caf\xE9" : "Read");
  if (!is(SHARES_ITS_REPLY)) return;
  pthread_mutex_lock(&lock);
  snprintf(shared, sizeof shared, "Read %s at %ld", subject->id.data, (long)clock());
  pthread_mutex_unlock(&lock);
  nap();
  pthread_mutex_lock(&lock);
  snprintf(out, size, "%s", shared);
  pthread_mutex_unlock(&lock);
}

static void judge_case(void* judge, const assize_call* call) {
  (void)judge;
  const bool pair = call->subject->output_b.kind != ASSIZE_FIELD_ABSENT && !is(FORGETS_PAIRS);
  if (is(CRASHES) || (is(CRASHES_ON_PAIRS) && pair)) abort();
  while (must_wait(call)) nap();

  char rationale[64], verdict[128], reply[300];
  write_rationale(rationale, sizeof rationale, call->subject);
  snprintf(verdict, sizeof verdict, "{\"rationale\": \"%s\", \"score\": %zu}", rationale,
           score_of(call->subject));
  snprintf(reply, sizeof reply, pair ? "{\"a\": %s, \"b\": %s}" : "%s", verdict, verdict);

  assize_answer answer = {.size = sizeof answer, .outcome = is(UNKNOWN_OUTCOME) ? 77 : ASSIZE_REPLIED};
  if (is(FORGETS_THE_SIZE)) answer.size = 0;
  if (call->seconds_left(call) == 0) answer.outcome = ASSIZE_TIMED_OUT;
  if (is(ECHOES_ITS_SECRET)) {
    answer.outcome = ASSIZE_FAILED;
    snprintf(reply, sizeof reply, "%s was not accepted", getenv("QUIRKY_LOGIN"));
  }
  answer.text = (assize_text){reply, strlen(reply)};
  if (!is(NEVER_ANSWERS)) call->answer(call, &answer);
  if (is(ANSWERS_TWICE)) call->answer(call, &answer);
}

static void close_judge(void* judge) {
  (void)judge;
  if (is(CRASHES_ON_CLOSE)) abort();
}

static const assize_setting settings[] = {
    {QUIRK == TAKES_A_HOST_KEY ? "concurrency" : "login_env", ASSIZE_SETTING_TEXT,
     ASSIZE_NAMES_SECRETS << (QUIRK == LATER_SETTING_FLAG), "A secret"}};

const assize_plugin assize_plugin_entry = {
    .size = sizeof(assize_plugin),
    .abi_version = ASSIZE_ABI_VERSION + (QUIRK == WRONG_ABI),
    .name = QUIRK == WRONG_NAME ? "other" : "quirky",
    .version = "1.0",
    .summary = "A plugin with one quirk",
    .flags = ASSIZE_WANTS_CASE | (QUIRK == LATER_FLAG ? 2 * ASSIZE_SYNTHETIC : 0),
    .max_concurrency = QUIRK == SHARES_BUT_TAKES_ONE_CALL,
    .settings = settings,
    .setting_count = 1,
    .open = open_judge,
    .judge = judge_case,
    .close = close_judge,
};
