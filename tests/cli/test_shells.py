"""Completion and the man page."""

import shutil
import subprocess

import pytest

CASES = [
    ("att", ["attack"]),
    ("generate s", ["s1"]),
    ("generate s1 --sampler l", ["linear"]),
    ("embed g.txt --hol", ["--hold-out"]),
    ("measure g.txt --no-d", ["--no-directed"]),
    ("attack g.txt --by random,core", ["random,core_hd"]),
    ("measure g", []),
]


@pytest.mark.parametrize("typed, offered", CASES)
def test_bash_completes(netfray, typed, offered):
    call = f"COMP_WORDS=(netfray {typed}); COMP_CWORD={len(typed.split())}; _netfray"
    script = f'{netfray("completion", "bash").stdout}\n{call}; echo "${{COMPREPLY[@]}}"'
    assert subprocess.check_output("bash", input=script, text=True).split() == offered


def test_zsh_offers_the_same(netfray, need):
    need(shutil.which("zsh"), "zsh")
    stubs = "compdef() {}; compset() {}; compadd() { echo ${@:2} }"
    call = "words=(netfray generate s1 --sampler l); CURRENT=5; PREFIX=l; _netfray"
    script = f"{stubs}\n{netfray('completion', 'zsh').stdout}\n{call}"
    assert subprocess.check_output(["zsh", "-f"], input=script, text=True) == "auto pairs linear\n"


def test_the_man_page_has_every_option(netfray, need):
    command = [need(shutil.which("groff"), "groff"), "-man", "-ww", "-Tutf8", "-P-cbou"]
    page = subprocess.run(command, input=netfray("man").stdout, capture_output=True, text=True)
    assert page.stderr == ""
    for name in ("attack", "embed", "run"):
        options = [word for word in netfray(name, "--help").stdout.split() if word.startswith("--")]
        assert len(options) > 5
        assert all(option.strip(",;") in page.stdout for option in options)
