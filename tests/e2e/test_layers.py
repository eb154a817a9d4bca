"""What may include what. docs/architecture.md gives the reasons."""

import re

LAYERS = [
    ["core"],
    ["rig"],
    ["play", "tasks"],
    ["io", "edit", "draw", "starter"],
    ["fetch", "graph", "diff", "correct", "puppet"],
    ["shot"],
]
LEVEL = {module: level for level, modules in enumerate(LAYERS) for module in modules}


def includes(folder):
    files = [file for file in folder.rglob("*") if file.suffix in (".h", ".cpp")]
    assert files
    return [(file, name) for file in files for name in re.findall(r'#include ["<](.+?)[">]', file.read_text())]


def is_internal(name):
    return "/detail/" in name or "/formats/" in name


def test_a_module_includes_only_itself_and_lower_layers(root):
    assert {folder.name for folder in (root / "src/gambol").iterdir()} == set(LEVEL)
    for module, level in LEVEL.items():
        for file, name in includes(root / "src/gambol" / module):
            top, other, *_ = [*name.split("/"), ""]
            assert top not in ("cli", "server", "bindings", ".."), file
            assert top != "gambol" or other == module or LEVEL[other] < level, f"{file} includes {name}"


def test_the_runtime_needs_only_eigen_highway_and_fmt(root):
    for module in ("core", "rig", "play"):
        libraries = {name.split("/")[0] for _, name in includes(root / "src/gambol" / module) if "/" in name}
        assert libraries <= {"gambol", "Eigen", "hwy", "fmt", "sys"}, module


def test_public_headers_hold_no_internals(root):
    for file, name in includes(root / "src/gambol"):
        if file.suffix == ".h" and not is_internal(file.relative_to(root).as_posix()):
            assert not is_internal(name), f"{file} includes {name}"
            assert "/" not in name or name.startswith(("gambol/", "Eigen/", "fmt/")), f"{file} includes {name}"


def test_only_the_atomic_file_opens_files_to_write(root):
    writing = re.compile(r'ofstream|std::fstream|copy_file|O_WRONLY|O_RDWR|fopen\(.*"[wa]')
    sources = [file for folder in ("src", "apps", "python") for file in (root / folder).rglob("*.cpp")]
    # A crowd's FBX is patched after it is written, so that writer opens an AtomicFile's draft itself.
    assert {file.name for file in sources if writing.search(file.read_text())} == {"files.cpp", "to_fbx.cpp"}


def test_no_two_headers_define_one_type_or_constant(root):
    """The linker keeps one of two such definitions, and says nothing."""
    defined = {}
    for file in (root / "src/gambol").rglob("*.h"):
        text = file.read_text()
        for namespace, body in re.findall(r"^namespace (gambol\S*) \{$(.*?)^\}  // namespace \1$", text, re.M | re.S):
            for name in re.findall(r"^(?:struct|class|inline constexpr [^=(]*) (\w+) [{=:]", body, re.M):
                assert defined.setdefault((namespace, name), file) == file, name
    assert defined


def test_a_workspace_uses_no_other(root):
    workspaces = root / "studio/src/workspaces"
    for file in workspaces.glob("*/**/*.ts*"):
        own = workspaces / file.relative_to(workspaces).parts[0]
        for name in re.findall(r'from "(\..+?)"', file.read_text()):
            used = (file.parent / name).resolve()
            assert (
                used.is_relative_to(own) or not used.parent.is_relative_to(workspaces) or used.parent == workspaces
            ), file
