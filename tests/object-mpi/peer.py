"""Rank 1 of a job whose rank 0 is peer.c. It knows only mpi4py and json."""
import json

from mpi4py import MPI

comm = MPI.COMM_WORLD
status = MPI.Status()
comm.Probe(source=0, status=status)
text = bytearray(status.Get_count(MPI.BYTE))
comm.Recv(text, source=0)

run = json.loads(text)
if run != {"name": "Malmö", "id": 2**64 - 1, "values": [0.1, "Infinity"], "parent": None}:
    print("unexpected:", run, flush=True)
    comm.Abort(1)

reply = {"parent": run, "values": [0.1 + 0.2, 1e22], "id": run["id"] - 1, "name": run["name"] + " 🚢"}
comm.Send(json.dumps(reply).encode(), dest=0)
