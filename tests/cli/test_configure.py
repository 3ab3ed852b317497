"""What the configure step makes of each nvcc. The older ones are wrappers around the real one."""

import json
import os
import re
import shutil
import subprocess

import pytest

WRAPPER = """#!/usr/bin/env bash
[[ $1 != --version ]] || exec echo "Cuda compilation tools, release {release}, V{release}.0"
[[ ! $* =~ compute_({unknown}) ]] || exit 1
exec {nvcc} "$@"
"""


@pytest.fixture
def configure(tmp_path, root, need):
    """Gives the commands that would compile the kernels."""
    nvcc = need(shutil.which("nvcc"), "nvcc")

    def run(release=None, unknown=None, cards=None):
        smi = tmp_path / "nvidia-smi"
        smi.write_text(f"#!/bin/sh\nprintf '%s\\n' {cards}\n")
        smi.chmod(0o755)
        wrapper = tmp_path / "nvcc"
        wrapper.write_text(WRAPPER.format(release=release, unknown=unknown, nvcc=nvcc))
        wrapper.chmod(0o755)
        environment = {**os.environ, "CUDACXX": str(wrapper) if release else nvcc}
        environment["PATH"] = f"{tmp_path}:{environment['PATH']}"
        environment.pop("CUDAARCHS", None)
        build = tmp_path / "build"
        command = ["cmake", "-S", root, "-B", build, "-DNETFRAY_MPI=OFF"]
        command.append(f"-DNETFRAY_LOCAL_GPUS={'ON' if cards else 'OFF'}")
        subprocess.run(command, env=environment, check=True)
        entries = json.loads((build / "compile_commands.json").read_text())
        return [entry["command"] for entry in entries if entry["file"].endswith(".cu")]

    return run


def targets(command, kind):
    codes = " ".join(re.findall(r"code=\[(.*?)\]", command))
    return {int(number) for number in re.findall(rf"{kind}_(\d+)", codes)}


def test_an_old_nvcc_gives_a_cpu_build_until_a_new_one_comes(configure):
    assert not configure("11.5", unknown="90|100|120")
    command, *_ = configure()
    listed = subprocess.check_output(["nvcc", "--list-gpu-code"], text=True)
    known = {int(number) for number in re.findall(r"sm_(\d+)", listed)}
    assert targets(command, "sm") >= {75, 80, 90, 100, 120} & known
    assert targets(command, "compute") == {90, 120} & known


def test_an_nvcc_from_before_blackwell_leaves_it_ptx_of_hopper(configure):
    command, *_ = configure("12.4", unknown="100|120")
    assert targets(command, "sm") >= {75, 80, 90}
    assert targets(command, "compute") == {90}


def test_a_local_build_takes_the_cards_that_it_can_serve(configure):
    everything = configure()
    command, *_ = configure(cards="8.6 6.1 9.0 8.6")
    assert (targets(command, "sm"), targets(command, "compute")) == ({86, 90}, set())
    assert configure(cards="8.6 99.0") == everything
    assert "-DCCCL_DISABLE_PDL" in command
    for cards in ("6.1", "'No devices were found'"):
        assert not configure(cards=cards)
