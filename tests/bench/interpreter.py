"""A workload for the speed benchmark: keeps the interpreter busy for some seconds."""
import json
import re
import time

deadline = time.time() + 7.5
while time.time() < deadline:
    rows = [{"id": i, "name": str(i) * 3, "pair": [i, i + 1]} for i in range(20000)]
    text = json.dumps(rows)
    json.loads(text)
    re.findall(r"\d+", text)
    sorted(rows, key=lambda row: row["name"])
