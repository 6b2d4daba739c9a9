/* The Assize plugin ABI. Valid as C11 and as C++17.
 *
 * A plugin carries a request to a judge and the judge's raw reply back. The host builds prompts, reads
 * replies, retries, paces and stores, so a plugin does none of that.
 *
 * The adapter NAME is the shared library assize-NAME.so. It exports one symbol, assize_plugin_entry, and is
 * loaded by a worker process whose working directory is the project's folder.
 *
 * Rules for everything below:
 * - Memory never changes owner. What the host passes is the host's, and lasts until the function that
 * received it returns. What the plugin passes to a callback is the plugin's, and is copied before that
 * returns.
 * - No exception or longjmp may leave a function.
 * - A table that starts with `size` may grow at its end without a new ABI version. Its author sets `size`
 *   to its sizeof; its reader takes the fields beyond `size` as zero. Other structs never change.
 */
#ifndef ASSIZE_PLUGIN_H
#define ASSIZE_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The host declines a plugin of another version, or with a flag or a setting type that it does not know. */
#define ASSIZE_ABI_VERSION 1

/* UTF-8, which may hold NUL bytes. The host's has a NUL at data[size]; a plugin's may be {NULL, 0}. */
typedef struct assize_text {
  const char* data;
  size_t size;
} assize_text;

/* ---- Describing ---- */

enum assize_setting_type {
  ASSIZE_SETTING_TEXT,
  ASSIZE_SETTING_NUMBER,  /* arrives as JSON writes it */
  ASSIZE_SETTING_INTEGER, /* arrives in decimal */
  ASSIZE_SETTING_BOOLEAN, /* arrives as "true" or "false" */
  ASSIZE_SETTING_LIST,    /* of texts; arrives as one item each */
  ASSIZE_SETTING_TABLE    /* arrives as a JSON object */
};

enum assize_setting_flags {
  /* The value is part of a metric's fingerprint: changing it makes a calibration stale. */
  ASSIZE_CHANGES_SCORES = 1 << 0,
  /* Each item names a file that must exist, and whose content is part of the fingerprint. */
  ASSIZE_NAMES_FILES = 1 << 1,
  /* Likewise, but only for the items that happen to name a file, as in a command line. */
  ASSIZE_MAY_NAME_FILES = 1 << 2,
  /* Each item, or each value of a table, names an environment variable that holds a secret. The host skips
   * the lane when one is unset, and keeps the secret out of all that it writes. Read it with getenv. */
  ASSIZE_NAMES_SECRETS = 1 << 3
};

/* A key that users may write in the judge's table. The host refuses other keys and other types. A text
 * setting named "model" is taken to name the judge's model. */
typedef struct assize_setting {
  const char* name;
  uint32_t type;  /* assize_setting_type */
  uint32_t flags; /* assize_setting_flags */
  const char* summary;
} assize_setting;

enum assize_plugin_flags {
  /* Calls carry `messages` and `reply_schema`, and an unreadable reply is sent back for repair. */
  ASSIZE_WANTS_MESSAGES = 1 << 0,
  /* Calls carry `subject`, the bare case. Set at least one of these two. */
  ASSIZE_WANTS_CASE = 1 << 1,
  /* The replies are made up. They gate only with --allow-synthetic, and never serve as a fallback. */
  ASSIZE_SYNTHETIC = 1 << 2
};

/* ---- Opening ---- */

/* A setting that the user gave. All types but ASSIZE_SETTING_LIST have exactly one item. */
typedef struct assize_value {
  const char* name;
  const assize_text* items;
  size_t item_count;
} assize_value;

enum assize_decline {
  ASSIZE_MISSING_PREREQUISITE, /* such as an endpoint: the lane is skipped and the run goes on */
  ASSIZE_BAD_SETTING           /* the run ends with a setup error before any judge is called */
};

typedef struct assize_opening {
  uint32_t size;
  const assize_value* values;
  size_t value_count;

  /* Says why `open` is about to return NULL. `setting` names the key at fault, or is NULL.
   * [only during `open`, on its thread; the host copies both texts] */
  void (*decline)(const struct assize_opening* opening, uint32_t kind /* assize_decline */,
                  const char* setting, const char* reason);

  /* Finds an optional ability of the host by name, or gives NULL. None is defined yet.
   * [any thread; the function and its result are the host's and last as long as the process] */
  const void* (*extension)(const char* name);
} assize_opening;

/* ---- Judging ---- */

enum assize_role { ASSIZE_ROLE_SYSTEM, ASSIZE_ROLE_USER, ASSIZE_ROLE_ASSISTANT };

typedef struct assize_message {
  uint32_t role; /* assize_role */
  assize_text content;
} assize_message;

enum assize_field_kind { ASSIZE_FIELD_ABSENT, ASSIZE_FIELD_TEXT, ASSIZE_FIELD_JSON };

typedef struct assize_field {
  uint32_t kind; /* assize_field_kind; JSON is compact, on one line */
  assize_text content;
} assize_field;

typedef struct assize_criterion {
  assize_text name;
  double lowest;
  double highest;
} assize_criterion;

/* One case. Reply with {"rationale": "...", "score": 0..1}, or with {"criteria": {NAME: REPLY, ...}} on the
 * criteria's own scales. For a pair, reply with {"a": REPLY, "b": REPLY}. */
typedef struct assize_case {
  uint32_t size;
  assize_text id;
  assize_text metric;
  assize_text rubric; /* the rubric file's text; empty when the metric names none */
  assize_field input;
  assize_field output;   /* in a pair, the output shown first */
  assize_field output_b; /* absent unless the case is a pair */
  assize_field reference;
  assize_field context;
  const assize_criterion* criteria; /* none for a free-text rubric */
  size_t criterion_count;

  /* An older host has none of these, so check `size`. */
  assize_field case_criteria; /* the case's own: [{"description": "...", "weight": 1}, ...] */
  assize_field tags;          /* {"COLUMN": "TEXT", ...}; absent when the case has none */
  /* Empty for the rubric grader. "checklist", "claims" and "passages" each need a reply of their own: see
   * docs/judges.md. */
  assize_text grader;
  assize_text of;      /* for "claims": the name of the field that holds them */
  assize_text against; /* and of the field that must support them */
} assize_case;

enum assize_outcome {
  ASSIZE_REPLIED,   /* `text` is the judge's raw reply, without its reasoning */
  ASSIZE_CUT_OFF,   /* `text` is a reply that a token cap ended early */
  ASSIZE_REFUSED,   /* the judge or a content filter declined; here and below, `text` is the reason */
  ASSIZE_TIMED_OUT, /* the deadline passed, or the call was cancelled */
  ASSIZE_FAILED
};

/* What a timeout or a failure means for further calls. */
enum assize_hint {
  ASSIZE_FINAL,        /* asking about this case again would not help */
  ASSIZE_TRANSIENT,    /* it may work later */
  ASSIZE_UNREACHABLE,  /* likewise, and the request never reached the judge */
  ASSIZE_RATE_LIMITED, /* likewise, and the whole lane should slow down */
  ASSIZE_ADAPTED,      /* the plugin has changed its request: call again at once */
  ASSIZE_HOPELESS      /* no call can work, as with bad credentials: stop the lane */
};

/* The host refuses a longer reply, so a plugin need never hold more. */
#define ASSIZE_MAX_REPLY_BYTES ((size_t)8 * 1024 * 1024)

typedef struct assize_answer {
  uint32_t size;
  uint32_t outcome; /* assize_outcome */
  uint32_t hint;    /* assize_hint */
  assize_text text;
  assize_text served_model; /* as the provider names it; empty if it does not */
  double wait_seconds;      /* how long the provider asked to wait; 0 if it did not */
  uint64_t input_tokens;    /* cached ones included; 0 if unknown */
  uint64_t cached_tokens;
  uint64_t output_tokens;      /* reasoning included */
  uint64_t cache_write_tokens; /* those of the input that were written to a cache, at a higher price */
  uint64_t output_cap; /* the most output tokens that the request allowed, even if it failed; 0 if unknown */
} assize_answer;

struct pollfd;

typedef struct assize_call {
  uint32_t size;

  /* With ASSIZE_WANTS_MESSAGES: a system message that is the same for every case of a metric, then user and
   * assistant messages in turn, the last from the user; and a JSON Schema of the reply. */
  const assize_message* messages;
  size_t message_count;
  assize_text reply_schema;

  /* With ASSIZE_WANTS_CASE; otherwise NULL. */
  const assize_case* subject;

  /* The time until the deadline; 0 once it has passed. A call that runs a second longer counts as hung,
   * and its worker is killed. [any thread, until `judge` returns] */
  double (*seconds_left)(const struct assize_call* call);

  /* True once the answer is no longer wanted. Check at least five times a second while waiting.
   * [any thread, until `judge` returns] */
  bool (*cancelled)(const struct assize_call* call);

  /* Gives the call's result, exactly once. [any thread, until `judge` returns; the host copies it all] */
  void (*answer)(const struct assize_call* call, const assize_answer* answer);

  /* From 1, which of several independent answers to one request this is; 0 when only one is wanted. For a
   * sample, do not default to temperature 0, and add this to any seed. */
  uint32_t sample;

  /* The same for every call about one case, whatever its metric, order or sample; 0 if there is no case. */
  uint64_t case_number;

  /* Names a secret that the call uses and no variable holds, such as a fetched token. The host keeps it out
   * of all that it writes, from this answer on. [`judge`'s thread, until it returns; the host copies it] */
  void (*keep_secret)(const struct assize_call* call, assize_text secret);

  /* Says how the request differed from what the settings ask for, as in "left out temperature". The run
   * counts the replies for each such text, so it holds nothing of the case. A gate drifts when a change that
   * `can_change_scores` is new since its study, so keep its text from version to version. [as `keep_secret`]
   */
  void (*report_adaptation)(const struct assize_call* call, assize_text change, bool can_change_scores);

  /* As poll(2), with the time in seconds. It may return early, and may report only some of those that are
   * ready. With a `count` of 0 it sleeps. [`judge`'s thread, until it returns] */
  int (*wait)(const struct assize_call* call, struct pollfd* watched, size_t count, double seconds);
} assize_call;

/* A plugin whose `extension` gives anything but NULL for this name is cooperative: the host may run all its
 * calls on one thread, and switch between them in `wait`. That takes less CPU and memory than a thread for
 * each. In every function that takes a call, the plugin then:
 * - blocks only in the call's `wait`, and never for a descriptor that another call waits for;
 * - does not wait while it holds a lock, nor expect thread-local data to last;
 * - uses less than ASSIZE_COOPERATIVE_STACK_BYTES of stack.
 * A wait inside a C++ exception's handler holds up all other calls.
 * It must still be safe on many threads, and use poll where the call's `size` does not reach `wait`. */
#define ASSIZE_COOPERATIVE_EXTENSION "assize.cooperative/1"
#define ASSIZE_COOPERATIVE_STACK_BYTES ((size_t)512 * 1024)

/* ---- The entry table ---- */

/* Constant data, the plugin's own, so that describing a plugin costs nothing. */
typedef struct assize_plugin {
  uint32_t size;
  uint32_t abi_version; /* ASSIZE_ABI_VERSION */
  const char* name;
  const char* version; /* for people */
  const char* summary;
  uint32_t revision;        /* raise it when a change can alter scores: it is part of the fingerprint */
  uint32_t flags;           /* assize_plugin_flags */
  uint32_t max_concurrency; /* the most calls that may run at once; 0 for no limit */
  const assize_setting* settings;
  size_t setting_count;

  /* Makes a judge, or calls `decline` and returns NULL. It must not call the provider: `assize check` opens
   * judges too. The judge is the plugin's until `close`. [main thread; once a process] */
  void* (*open)(const assize_opening* opening);

  /* Asks the judge once, blocking, and calls `answer` before it returns. It does not retry.
   * [many threads at once, up to `max_concurrency`; `call` is the host's] */
  void (*judge)(void* judge, const assize_call* call);

  /* Frees the judge. A worker that is killed never calls it. [main thread; no call is running] */
  void (*close)(void* judge);

  /* Finds an optional ability of the plugin by name, or gives NULL. May itself be NULL. See above, and
   * batch.h. [any thread; the result is the plugin's and lasts as long as the process] */
  const void* (*extension)(const char* name);
} assize_plugin;

__attribute__((visibility("default"))) extern const assize_plugin assize_plugin_entry;

#ifdef __cplusplus
}
#endif

#endif
