"""Usage: outputs.py CASE RANKS COMMAND...: runs job.c, and checks the profile or the trace that it leaves."""
import json
import os
import re
import subprocess
import sys
import tempfile

case, ranks, command = sys.argv[1], int(sys.argv[2]), sys.argv[3:]
COLUMN = 4096 * 8
ODD_NAME = 'a "b"\\\n\ufffd \xe9 and then more than fits a column'
checked = os.environ.get("LADING_CHECK") == "1"
one_host = os.environ.get("HOSTS", "1") == "1"


def run(job, **settings):
    done = subprocess.run(command + [job], env={**os.environ, **settings}, stderr=subprocess.PIPE, check=False)
    errors = done.stderr.decode(errors="replace")
    print(errors)
    assert done.returncode == 0
    return errors


def load(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def rows_of(job, **settings):
    assert "profile" not in run(job, LADING_PROFILE="p.json", **settings)
    profile = load("p.json")
    assert profile["ranks"] == ranks
    costs = [row["mean"] * row["ranks"] for row in profile["rows"]]
    assert all(a >= b - 1e-8 for a, b in zip(costs, costs[1:]))
    assert all(row["least"] <= row["mean"] <= row["most"] and row["packing"] <= row["mean"] for row in profile["rows"])
    return {row.get("timer") or row["line"].removeprefix("job.c:"): row for row in profile["rows"]}


def figures():
    rows = rows_of("everything")
    expected = {
        "3000": ("lad_send", 1, 5, 5 * 24),
        "3001": ("lad_recv", 1, 5, 5 * 24),
        "3002": ("lad_sum", ranks, 5 * ranks, 5 * ranks * 8),
        "1000": ("lad_sendrecv", ranks, 100 * ranks, 200 * ranks * COLUMN),
        "2000": ("lad_execute", ranks, 1000 * ranks, 2000 * ranks * COLUMN),
        "4000": ("lad_barrier", ranks, ranks, 0),
    }
    for line, want in expected.items():
        assert tuple(rows[line][key] for key in ("call", "ranks", "calls", "bytes")) == want, rows[line]
    assert rows["3004"]["call"] == "lad_wait" and rows["3004"]["calls"] == 5 * ranks
    assert rows["3000"]["path"] == ("packed" if checked else "direct") and rows["3001"]["slowest"] == 1
    assert rows["1000"]["path"] in ("packed", "datatype") and rows["2000"]["packing"] > 0
    assert rows["2000"]["path"] == "shared" or not one_host
    assert rows["4000"]["hint"] == "mostly waits for rank 1" and rows["4000"]["slowest"] != 1
    assert rows["all"]["least"] > 0.9 and rows[ODD_NAME]["ranks"] == ranks
    assert all(rows[f"t{i}"]["slowest"] == ranks - 1 for i in range(128))


def table():
    assert "profile" not in run("exchange", LADING_PROFILE="0")
    text = run("everything", LADING_PROFILE="1")
    assert text.count(f"Lading's profile of {ranks} ranks") == 1
    lines = text[text.index("Lading's profile"):].splitlines()
    assert max(map(len, lines)) <= 100
    assert lines[2].startswith("all timer ")
    assert re.search(r"job.c:2000 lad_execute +2\.00k +131 MB ", text)
    assert "cheaper rows are left out" in text
    assert "Hint: job.c:4000 lad_barrier mostly waits for rank 1." in lines


def hints():
    assert "as a plan" in rows_of("exchange")["1000"]["hint"]
    assert "general kernel" in rows_of("plan", LADING_KERNEL="reference")["2000"]["hint"]
    assert "fell back" in rows_of("plan", LADING_SHARED_LIMIT="0")["2000"]["hint"]
    assert not rows_of("plan", LADING_SHARED_RANKS="0")["2000"]["hint"]
    assert not rows_of("plan")["2000"]["hint"]


def trace():
    run("everything", LADING_TRACE="t.json")
    whole = load("t.json")
    assert whole["otherData"]["dropped"] == 0
    named = lambda name: sorted((e for e in whole["traceEvents"] if e["name"] == name), key=lambda e: e["pid"])
    assert [e["pid"] for e in named("process_name")] == list(range(ranks)) and len(named(ODD_NAME)) == ranks
    assert len(named("job.c:2000 lad_execute")) == 1000 * ranks
    early, late = named("job.c:4000 lad_barrier")
    assert early["ts"] < late["ts"] < early["ts"] + early["dur"] + 1e4
    outer = named("all")[0]
    assert outer["ts"] <= early["ts"] and early["ts"] + early["dur"] <= outer["ts"] + outer["dur"] + 1e-2


def dropped():
    assert "7 events were dropped" in run("many", LADING_TRACE="t.json")
    whole = load("t.json")
    assert whole["otherData"]["dropped"] == 7 and len(whole["traceEvents"]) == 400001


def threads():
    rows = rows_of("threads", LADING_TRACE="t.json")
    assert (rows["5000"]["calls"], rows["5000"]["bytes"], rows["thread"]["calls"]) == (4000, 32000, 4000)
    assert len({e["tid"] for e in load("t.json")["traceEvents"] if e["name"] == "thread"}) == 4


def unwritable():
    os.symlink("/dev/full", "full.json")
    for profile, timeline in (("absent/p.json", "full.json"), ("full.json", "absent/t.json")):
        text = run("exchange", LADING_PROFILE=profile, LADING_TRACE=timeline)
        assert text.count("warning: 'absent/") == 1 and text.count("warning: 'full.json' cannot be written: No space") == 1


def own_finalize():
    text = run("all", LADING_PROFILE="1")
    assert "profile of 2 ranks" in text and "job.c:6000 lad_barrier" in text
    assert "the timer 'forgotten' is still running" in text
    if not checked:  # which needs Lading at both ends
        assert "profile of rank 0 alone" in run("one", LADING_PROFILE="1", LADING_TRACE="t.json")
        assert load("t.0.json")["traceEvents"][1]["name"] == "job.c:6001 lad_send"


with tempfile.TemporaryDirectory(dir=".") as folder:
    os.chdir(folder)
    try:
        globals()[case]()
    finally:
        os.chdir("..")
