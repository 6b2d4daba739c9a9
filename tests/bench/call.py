"""Makes one call of the Python package, which its argument gives as JSON, and prints the result's document."""

import json
import sys

import assize

name, operands, options = json.loads(sys.argv[1])
if name == "pairs":
    operands = [{f"file-{number}": path for number, path in enumerate(operands)}]
result = getattr(assize, name)(*operands, **options)
print(json.dumps(result.json))
