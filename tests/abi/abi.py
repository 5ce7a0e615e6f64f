"""Usage: abi.py record|check FOLDER

Records the public ABI of the shared libraries in FOLDER next to this file, or checks them against that record.

libabigail reads and compares. This script cuts its description down to what is public, and takes out the changes that
the headers allow: members added at the end of a struct that starts with its size, and spare members put to use.
"""

import pathlib
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as xml

HERE = pathlib.Path(__file__).resolve().parent
INCLUDE = HERE.parent.parent / "include"
LIBRARIES = ("liblading-core", "liblading", "hdf5/liblading-hdf5")
CONSTANTS = HERE / "constants.txt"
OFFSET, SIZE = "layout-offset-in-bits", "size-in-bits"


def abidw(library, *options):
    command = ["abidw", "--no-corpus-path", "--no-elf-needed", "--drop-undefined-syms", *options, library]
    return xml.fromstring(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def constants_of(library):
    """The enumerators of the public headers. Most are in no function's signature, so abidiff would not see them."""
    return {
        item.get("name"): item.get("value")
        for enum in abidw(library, "--load-all-types").iter("enum-decl")
        if "include/lading/" in enum.get("filepath", "")
        for item in enum.iter("enumerator")
    }


def types_behind(declarations, types):
    """Those of `types`, which maps ids to elements, that the declarations lead to."""
    reached, waiting = {}, list(declarations)
    while waiting:
        for element in waiting.pop().iter():
            for key in (element.get("type-id"), element.get("naming-typedef-id")):
                if key in types and key not in reached:
                    reached[key] = types[key]
                    waiting.append(types[key])
    return [reached[key] for key in sorted(reached)]


def public_abi(library):
    """One sorted unit, so that the record stays the same when code moves between files."""
    corpus = abidw(library, "--headers-dir", INCLUDE, "--drop-private-types", "--exported-interfaces-only",
                   "--no-show-locs", "--no-parameter-names", "--type-id-style", "hash")
    symbols = set()
    for table in corpus.findall("*[elf-symbol]"):
        table[:] = [symbol for symbol in table if "PRIVATE" not in symbol.get("version")]
        symbols.update(symbol.get("name") for symbol in table)

    elements = corpus.findall("abi-instr/*")
    types = {element.get("id"): element for element in elements if element.get("id")}
    declared = {element.get("name"): element for element in elements if element.get("elf-symbol-id")}
    if undescribed := symbols - declared.keys():
        sys.exit(f"{library} has no debug information for {', '.join(sorted(undescribed))}")
    declarations = [declared[name] for name in sorted(symbols)]

    for unit in corpus.findall("abi-instr"):
        corpus.remove(unit)
    unit = xml.SubElement(corpus, "abi-instr", {"address-size": "64", "path": "public", "language": "LANG_C11"})
    unit.extend(types_behind(declarations, types) + declarations)
    return corpus


def drop_members(struct, begin, end):
    for member in struct.findall("data-member"):
        if begin <= int(member.get(OFFSET)) < end:
            struct.remove(member)


def allow_spares(old, new):
    members = old.findall("data-member")
    ends = [member.get(OFFSET) for member in members[1:]] + [old.get(SIZE)]
    for member, end in zip(members, ends):
        if member.find("var-decl").get("name").startswith("spare_"):
            for struct in (old, new):
                drop_members(struct, int(member.get(OFFSET)), int(end))


def allow_options(old, new):
    """An option in the old struct's padding stays a change: the library would read what older programs never set."""
    old_size, new_size = int(old.get(SIZE)), int(new.get(SIZE))
    if new_size > old_size:
        drop_members(new, old_size, new_size)
        new.set(SIZE, str(old_size))


def allow_growth(old_corpus, new_corpus):
    def structs(corpus):
        return {struct.get("name"): struct for struct in corpus.iter("class-decl") if struct.get(SIZE)}

    old, new = structs(old_corpus), structs(new_corpus)
    for name in old.keys() & new.keys():
        allow_spares(old[name], new[name])
        if name.endswith("_opts") or name == "lad_space":
            allow_options(old[name], new[name])


def write(corpus, path):
    xml.indent(corpus, space=" ")
    path.write_text(xml.tostring(corpus, encoding="unicode").replace('"', "'") + "\n")


def library_is_compatible(library):
    old, new = xml.parse(HERE / f"{library.stem}.abi").getroot(), public_abi(library)
    allow_growth(old, new)
    with tempfile.TemporaryDirectory() as folder:
        paths = [pathlib.Path(folder, name) for name in ("recorded", "built")]
        write(old, paths[0])
        write(new, paths[1])
        result = subprocess.run(["abidiff", "--no-default-suppression", "--no-added-syms", *paths], check=False)
    return result.returncode == 0


def constants_are_kept(constants):
    recorded = dict(line.split() for line in CONSTANTS.read_text().splitlines())
    changed = [name for name in recorded if constants.get(name) != recorded[name]]
    for name in changed:
        print(f"{name} was {recorded[name]}, and is {constants.get(name, 'gone')}")
    return not changed


def main(action, folder):
    libraries = [pathlib.Path(folder, f"{name}.so") for name in LIBRARIES]
    constants = {name: value for library in libraries for name, value in constants_of(library).items()}
    if action == "record":
        for library in libraries:
            write(public_abi(library), HERE / f"{library.stem}.abi")
        CONSTANTS.write_text("".join(f"{name} {constants[name]}\n" for name in sorted(constants)))
    elif all([*map(library_is_compatible, libraries), constants_are_kept(constants)]):
        print("The libraries keep the recorded ABI.")
    else:
        sys.exit("This would break programs that are already compiled. A new option must start past its struct's old\n"
                 "size, which _Alignas(size_t) ensures. If the break is meant, `make abi` records it.")


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("record", "check"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
