"""Each kind of judge, on few cases and on many."""

import table
from assize_tool import FAKE, ONE_SHOT, PERSISTENT, Assize
from measuring import AT_ONCE, SLOW_AT_ONCE, SLOW_LATENCY, ideal_wall, judged, start_usage_table, typical, usage_row
from table import duration


def lanes(rig, size):
    assize = Assize(rig)

    def local(judge, cases):
        def afresh():
            assize.forget()
            return assize.run(judge, cases)

        return typical(afresh, size)

    def served(title, count, pairs=False, tls=False, slow_at_once=None, rerun=False):
        cases, at_once = rig.cases(count, pairs), slow_at_once or AT_ONCE
        messages = assize.pair_messages if pairs else assize.messages
        with rig.provider(messages, SLOW_LATENCY if slow_at_once else 0, tls) as provider:
            usage = typical(lambda: judged(assize, cases, provider, at_once), size)
            remark = f"the server used {duration(provider.cpu / provider.answered)} a call"
            usage_row(title, cases, usage, f"ideal {duration(ideal_wall(count, at_once))}" if slow_at_once else remark)
            if rerun:
                usage = typical(lambda: judged(assize, cases, provider, at_once, stored=True), size)
                usage_row(f"{title}, all stored", cases, usage)

    start_usage_table("Lanes", "Judge")
    for count in (size.small, size.large):
        usage_row("fake", rig.cases(count), local(FAKE, rig.cases(count)))
        usage_row("command, persistent", rig.cases(count), local(PERSISTENT, rig.cases(count)))
        served("openai", count, rerun=True)
        served("openai, TLS", count, tls=True)
        served("openai, pairs in both orders", count, pairs=True)

    # Starting the persistent children would be most of so short a run, so the two are compared by their rates.
    few, many = rig.cases(size.one_shot), rig.cases(size.slow)
    one_shot, persistent = local(ONE_SHOT, few), local(PERSISTENT, many)
    rates = table.ratio(one_shot.wall / few.count, persistent.wall / many.count, 20)
    usage_row("command, one-shot", few, one_shot, f"persistent, at {many.count:,} cases: {rates}")

    for count, at_once in ((size.small, SLOW_AT_ONCE), (size.slow, 4 * SLOW_AT_ONCE)):
        slow = f"{duration(SLOW_LATENCY)}, {at_once:,} at once"
        served(f"openai, {slow}", count, slow_at_once=at_once)
        served(f"openai, TLS, {slow}", count, tls=True, slow_at_once=at_once)
