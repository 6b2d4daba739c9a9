"""The command lane's judge. One line in and one out serves both as a one-shot and as a persistent child."""

import json
import sys

for line in sys.stdin:
    flawed = "FLAWED" in json.loads(line)["output"]
    print(json.dumps({"rationale": sys.argv[1], "score": 0 if flawed else 1}), flush=True)
