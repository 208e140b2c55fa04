"""The shell around the commands, tried with a stand-in command in a real process."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import logging, sys, time, types
from phrasemover.cli import app, console, main
from phrasemover.cli.options import MoverOptions
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.tables import ReadOptions
from phrasemover.tables import table_writer

def probe(text: str, method: int = 0, *, settings: MoverOptions, reading: ReadOptions):
    {body}

sys.modules["phrasemover.cli.probe"] = types.SimpleNamespace(probe=probe)
app.COMMANDS = ("probe",)
main()
"""


def command(body, *arguments):
    return [sys.executable, "-c", PROGRAM.format(body=body), "probe", *map(str, arguments)]


def run(body, *arguments, env=None):
    return subprocess.run(
        command(body, *arguments), capture_output=True, encoding="utf-8", env=env, check=False
    )


@pytest.mark.parametrize(("flag", "shown"), [("--help", "score"), ("--version", "phrasemover 0.")])
def test_help_and_version_import_nothing_heavy(flag, shown):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "phrasemover", flag],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert shown in done.stdout
    assert "typer" in imported
    assert not imported & {"numpy", "numba", "onnxruntime", "torch", "tokenizers", "openpyxl"}


def test_groups_of_flags_arrive_as_objects():
    done = run(
        "console.print_json([method, settings.method, settings.lexicon, reading.header, "
        "reading.separator, float('nan')])",
        *("x", "--method", 3, "--lexicon", "a", "--lexicon", "b", "--no-header"),
        *("--delimiter", "tab"),
    )
    assert json.loads(done.stdout) == [3, None, ["a", "b"], False, "\t", None]


def test_messages_are_plain_safe_lines():
    done = run(
        "warn(text); warn(text); logging.getLogger('phrasemover').info(text); "
        "raise PhrasemoverError(text)",
        "[bold]a[/x]\x1b[2J\nb",
    )
    line = "[bold]a[/x]\\x1b[2J b"
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines() == [f"warning: {line}", line, f"error: {line}"]


@pytest.mark.parametrize("arguments", [[], ["x", "--threads", "0"], ["x", "--no-such\x1b"]])
def test_usage_errors_are_one_line(arguments):
    done = run("pass", *arguments)
    assert (done.returncode, done.stderr.count("\n"), "\x1b" in done.stderr) == (2, 1, False)
    assert "phrasemover probe --help" in done.stderr


def test_utf8_under_an_ascii_locale():
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run("print(text, len(text))", "円高", env=os.environ | ascii_locale)
    assert done.stdout == "円高 2\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_full_disk():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            command("print(text)", "x"), stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert (done.returncode, done.stderr) == (1, "error: No space left on device\n")


@pytest.mark.parametrize("printer", ["print", "console.rich_console().print"])
def test_closed_pipe(printer):
    arguments = command(f"while True: {printer}(text)", "x")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_file_and_no_traceback(tmp_path, number):
    body = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "    with table_writer(text, ['a']): print(flush=True); time.sleep(60)"
    )
    arguments = command(body, tmp_path / "out.csv")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        assert len(list(tmp_path.iterdir())) == 1
        process.send_signal(number)
        assert (process.stderr.read(), process.wait()) == (b"", 128 + number)
    assert not list(tmp_path.iterdir())
