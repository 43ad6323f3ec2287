"""The documents' examples run, against an installed copy."""
import os
import re
import shutil

import pytest
from harness import BUILD, SOURCE, expect, save, succeed

# Renders take one frame a second, so that they are quick.
QUICK_COMMAND = """\
#!/bin/sh
[ "$1" = join ] || [ "$1" = info ] || [ "$1" = diff ] || set -- "$@" -r 1
exec "${0%/*}/../root/bin/rasterfx" "$@"
"""
BUILDS_OR_NEEDS_SLURM = re.compile("scripts/|cmake|--wrap|sbatch")
PAGES = sorted({*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")} - {SOURCE / "docs/performance.md"})


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("root")
    succeed(f"cmake --install {BUILD} --prefix {folder}")
    return folder


@pytest.fixture(autouse=True)
def installed(scratch_folder, prefix, monkeypatch):
    os.symlink(prefix, "root")
    shutil.copytree("root/share/rasterfx/samples", "samples")
    shutil.copytree("samples", ".", dirs_exist_ok=True)
    os.mkdir("quick")
    save("quick/rasterfx", QUICK_COMMAND)
    os.chmod("quick/rasterfx", 0o755)
    (pkgconfig,) = prefix.glob("lib*/pkgconfig")
    monkeypatch.setenv("PATH", os.path.abspath("quick"), prepend=os.pathsep)
    monkeypatch.setenv("PKG_CONFIG_PATH", str(pkgconfig))
    monkeypatch.setenv("LD_LIBRARY_PATH", str(pkgconfig.parent))


def run_lines(lines):
    """The script's trace says which line failed."""
    lines = [line for line in lines if not BUILDS_OR_NEEDS_SLURM.search(line)]
    save("examples.sh", "\n".join(lines).replace("--preview", "--dry-run -o preview.mp4"))
    succeed("bash -ex examples.sh")


def run_page(page):
    run_lines(succeed(f"$SOURCE/scripts/examples commands {page}").splitlines())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_s_commands_run(page):
    run_page(page)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_s_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_manual_s_commands_run():
    succeed("rasterfx xexex bg.png -s 64x36 -n 2 -o clip.mp4")
    shutil.copy("walker.glb", "model.glb")
    manual = (SOURCE / "man/rasterfx.1").read_text().replace(r"\-", "-").replace(r"\(aq", "'")
    examples = "".join(re.findall(r"^\.EX$(.*?)^\.EE$", manual, re.MULTILINE | re.DOTALL))
    lines = [line for line in examples.splitlines() if line.startswith("rasterfx")]
    assert lines
    run_lines(lines)


def test_the_program_draws_what_the_command_does():
    run_page(SOURCE / "docs/library.md")
    succeed("cmake -B b -DCMAKE_PREFIX_PATH=$PWD/root")
    succeed("cmake --build b")
    command = expect(0, "root/bin/rasterfx xexex bg.png -s 320x180 --format rgba -o -")
    assert command.data and expect(0, "b/frames").data == command.data


def bash_completions(words):
    """An interactive shell does not stop at a command that fails, so this one must not either."""
    return succeed(
        f"""
        source root/share/bash-completion/completions/rasterfx
        COMP_WORDS=(rasterfx {words})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        set +e
        _rasterfx
        echo "${{COMPREPLY[*]}}"
        """
    ).split()


def test_each_shell_completes(monkeypatch):
    monkeypatch.setenv("PATH", os.path.abspath("root/bin"), prepend=os.pathsep)
    assert bash_completions("xex") == ["xexex"]
    assert bash_completions("xexex --div") == ["--diverge"]
    assert bash_completions("scroll --div") == []
    assert bash_completions("render --eac") == ["--each"]
    assert bash_completions("help lay") == ["layers"]
    assert bash_completions("cycle --mode r") == ["rotate"]

    save(
        "complete.fish",
        """
        source root/share/fish/*/rasterfx.fish
        complete -C "rasterfx xexex --filter ne"
        """,
    )
    assert succeed("fish complete.fish | cut -f1") == "nearest\n"

    save(
        "complete.zsh",
        """
        _arguments() { print -l $@ }
        words=(rasterfx cycle)
        source root/share/zsh/*/_rasterfx
        """,
    )
    assert "]:value:(bounce rotate)" in succeed("zsh complete.zsh")
