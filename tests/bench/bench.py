"""Measures Assize, alone and beside other tools, and prints Markdown tables. scripts/bench prepares and starts it."""

import argparse
import os
import re
import resource
import sys
import tempfile
import time
from pathlib import Path

import measuring
from checks import checks
from features import features
from lanes import lanes
from limits import limits, million
from pages import pages
from peer_tools import PEERS, Promptfoo
from python_api import python
from ranking import Evalica, ranking
from rig import BenchError, Rig
from targets import targets

SECTIONS = ("targets", "ranking", "limits", "features")
# These take minutes each, and `checks` a quarter of an hour. The pages need two browsers.
ON_REQUEST = ("python", "million", "lanes", "checks", "pages")


def machine():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    model = processor[1] if processor else os.uname().machine
    return f"{len(os.sched_getaffinity(0))} cores of {model}, {memory:.0f} GB, Linux {os.uname().release}."


def others_cpu():
    """The CPU seconds that all processes outside the benchmark have used."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    names = ", ".join(SECTIONS + ON_REQUEST)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {names} (default: {' '.join(SECTIONS)})")
    parser.add_argument("--quick", dest="size", action="store_const", const=measuring.QUICK, help="fewer cases")
    parser.add_argument("--smoke", dest="size", action="store_const", const=measuring.SMOKE, help=argparse.SUPPRESS)
    parser.add_argument("--no-peers", action="store_true", help="measure Assize alone, and install no other tool")
    parser.add_argument("--peers", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--build", type=Path, help=argparse.SUPPRESS)
    parser.set_defaults(size=measuring.FULL)
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS + ON_REQUEST):
        parser.error(f"there is no section {unknown.pop()}. Choose from {names}.")
    chosen = options.sections or SECTIONS

    # A thousand connections are more than the usual soft limit allows.
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    print(machine())
    start, others_before = time.monotonic(), others_cpu()
    with tempfile.TemporaryDirectory(prefix="assize-bench-") as scratch:
        rig = Rig(options.build.resolve(), Path(scratch))
        if "targets" in chosen:
            peers = [peer(rig, options.peers.resolve()) for peer in PEERS] if options.peers else []
            targets(rig, options.size, peers)
        if "checks" in chosen:
            checks(rig, options.size, options.peers and Promptfoo(rig, options.peers.resolve()))
        if "ranking" in chosen:
            ranking(rig, options.size, options.peers and Evalica(rig, options.peers.resolve()))
        for section in (limits, million, lanes, features, python, pages):
            if section.__name__ in chosen:
                section(rig, options.size)
    seconds = time.monotonic() - start
    share = max(0, others_cpu() - others_before) / seconds / os.cpu_count()
    print(f"\nThe run took {seconds:.0f} s, in which other processes used {share:.0%} of the machine.")


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"scripts/bench: {error}")
