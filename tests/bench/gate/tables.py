"""A workload for the gate's benchmark: rows through JSON, a regular expression and a sort."""
import json
import re

rows = [{"id": i, "name": f"item-{i * 7919 % 10007}", "tags": [str(i % 13)] * 3} for i in range(20000)]
for _ in range(14):
    rows = json.loads(json.dumps(rows))
    rows.sort(key=lambda row: (row["name"], -row["id"]))
    total = sum(int(re.search(r"\d+", row["name"]).group()) for row in rows)
