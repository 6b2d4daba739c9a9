"""python_caller.py FORM FILE CALL: evaluates CALL, in which `cases` are those of FILE as a list or a frame.

Prints the result, and the CPU seconds that loading took: a user has the cases in memory already.
"""

import json
import os
import sys
import time

import assize

form, file, call = sys.argv[1:]
start, cases = time.process_time(), None
if form != "none":
    with open(file, "rb") as lines:
        cases = [json.loads(line) for line in lines]
if form == "frame":
    import pandas

    cases = pandas.DataFrame(cases)
loading = time.process_time() - start
print(json.dumps([eval(call, {"assize": assize, "cases": cases}).json, loading]), flush=True)
os._exit(0)  # nor is it the package that frees them
