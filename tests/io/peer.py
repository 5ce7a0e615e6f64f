"""Files go both ways between Lading and NumPy or h5py.

Usage: peer.py npy|h5 LAUNCH PROGRAM
"""
import json
import os
import subprocess
import sys
import tempfile

kind, launch, program = sys.argv[1:]
try:
    import numpy as np
    if kind == "h5":
        import h5py
except ImportError:
    sys.exit(77)

CELLS = np.arange(35.0).reshape(5, 7)
FIELDS = [("alive", "?"), ("position", "f8", (3,)), ("id", "i4"), ("name", "S6"),
          ("details", [("level", "i2"), ("wave", "c16")], (2,)), ("stress", "f4", (2, 2))]
NUMBERS = ["bool", "int8", "uint16", "int64", "float32", "longdouble", "complex64", "complex128"]


def particles(dtype):
    result = np.zeros(5, dtype)
    for i, p in enumerate(result):
        p["alive"], p["id"], p["name"] = i % 2, -i, b"p%d" % i
        p["position"] = i + np.arange(3) / 4
        p["details"]["level"], p["details"]["wave"] = [i, i + 1], [i, i - 1j]
        p["stress"] = i * np.arange(4).reshape(2, 2)
    return result


def save(stem, data, **options):
    if kind == "npy":
        with open(stem + ".npy", "wb") as file:
            np.lib.format.write_array(file, np.asanyarray(data), **options)
    else:
        with h5py.File(stem + ".h5", "w", libver=options.pop("libver", None)) as file:
            file.create_dataset("data", data=data, **options)
            file["run"] = json.dumps({"title": "é", "steps": 3}, ensure_ascii=False)


def load(stem):
    if kind == "npy":
        return np.load(stem + ".npy")
    with h5py.File(stem + ".h5") as file:
        return file["data"][()]


def save_with_header(stem, header, alignment=16):
    header += " " * (-(len(header) + 11) % alignment) + "\n"
    with open(stem + ".npy", "wb") as file:
        file.write(b"\x93NUMPY\x01\x00" + len(header).to_bytes(2, "little") + header.encode() + CELLS.astype("<f8").tobytes())


def save_for_both():
    for dtype in ["<f8", ">f8", "f4", ">f2", "longdouble", "i1", ">u2", "i8", ">c8", "c16"]:
        save("cells " + dtype, CELLS.astype(dtype))
    save("cells", CELLS)
    save("particles", particles(FIELDS))
    save("particles padded", particles(np.dtype(FIELDS, align=True)))
    save("particles swapped", particles(np.dtype(FIELDS).newbyteorder()))
    wider = [("größe", "f8"), ("id", "i8"), ("name", "S9")] + [f for f in FIELDS[::-1] if f[0] not in ("id", "name")]
    save("particles wider", particles(wider))
    save("one without axes", np.float64(1))
    save("one bool", [True])
    save("no rows", np.zeros((0, 3)))
    save("refused does not fit", [1j])
    save("refused cannot be read as double", np.array([b"text"]))
    save("refused more than 8 axes", np.zeros((1,) * 9))


def save_for_numpy():
    for version in (2, 3):
        save("cells version %d" % version, CELLS, version=(version, 0))
    save("cells fortran", np.asfortranarray(CELLS))
    save("particles with times", particles(FIELDS + [("when", "M8[s]"), ("label", "U3")]))
    save_with_header("cells old", "{'descr': '<f8', 'fortran_order': False, 'shape': (5L, 7L), }")
    save_with_header("cells typed", '{"shape":(5,7),\n "fortran_order":False,"descr":"<f8"}')
    save_with_header("refused overflows", "{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d)}" % (2**40, 2**40))
    save_with_header("refused cut off", "{'descr': '<f8', 'fortran_order': False, 'shape': (5, 8)}")
    save_with_header("refused nest at most", "{'descr': " + "[('a', " * 1000)
    save("refused pickled", np.array([[1], [1, 2]], dtype=object))
    with open("refused the limit is.npy", "wb") as file:
        file.write(b"\x93NUMPY\x02\x00\xff\xff\xff\x7f{")
    with open("refused npz.npy", "wb") as file:
        np.savez(file, cells=CELLS)
    np.savetxt("refused loadtxt.npy", CELLS)


def save_for_h5py():
    save("cells chunked", CELLS, chunks=(2, 3), maxshape=(None, 7))
    save("cells compressed", CELLS, chunks=(3, 2), compression="gzip", shuffle=True, fletcher32=True)
    save("cells enum", CELLS.astype(h5py.enum_dtype({"n%d" % i: i for i in range(35)}, "i2")))
    save("particles compressed", particles(FIELDS), compression="gzip")
    save("particles in utf-8", particles([f if f[0] != "name" else ("name", h5py.string_dtype("utf-8", 6)) for f in FIELDS]))
    noted = particles(FIELDS + [("note", h5py.string_dtype())])
    noted["note"] = "passed over"
    save("particles with notes", noted)
    save("refused lzf", np.zeros(1000), compression="lzf")
    save("refused variable length", ["a", "bc"])
    save("refused no shape", h5py.Empty("f8"))


def check_what_lading_wrote():
    assert load("cells").dtype == CELLS.dtype and np.array_equal(load("cells"), CELLS)
    assert load("particles").dtype == np.dtype(FIELDS) and np.array_equal(load("particles"), particles(FIELDS))
    for name in NUMBERS:
        assert load(name).dtype == np.dtype(name) and list(load(name)) == [1, 1], name
    if kind == "npy":
        assert np.load("particles.npy", mmap_mode="r").offset % 64 == 0
        np.save("numpy.npy", CELLS)
        assert open("cells.npy", "rb").read() == open("numpy.npy", "rb").read()
        return
    with h5py.File("cells.h5") as file:
        assert "run" not in file or json.loads(file["run"].asstr()[()]) == {"steps": 3, "title": "é"}


def run_lading(case):
    subprocess.run(["sh", launch, "2", program, case, "format=" + kind], check=True)


with tempfile.TemporaryDirectory(dir=os.getcwd()) as folder:
    os.chdir(os.path.abspath(folder))
    save_for_both()
    save_for_numpy() if kind == "npy" else save_for_h5py()
    run_lading("reads")
    run_lading("writes")
    check_what_lading_wrote()
