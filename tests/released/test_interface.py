"""What was released is still there. Additions pass."""

import pytest
from released import cases, interface

RELEASED = cases.recorded("interface")


@pytest.mark.parametrize("name", RELEASED["arguments"])
def test_arguments_keep_their_order_and_defaults(name):
    then, now = RELEASED["arguments"][name], interface.arguments()[name]
    positional = [parameter for parameter in then if parameter[1]]
    assert now[: len(positional)] == positional
    defaults = {parameter: default for parameter, _, default in now}
    for parameter, _, default in then:
        assert defaults.pop(parameter) == default
    assert "required" not in defaults.values()


def test_results_keep_their_attributes():
    for thing, names in interface.documented_attributes():
        assert [name for name in names.split() if not hasattr(thing, name)] == [], type(thing)


def test_commands_keep_their_flags():
    now = interface.flags()
    for command, flags in RELEASED["flags"].items():
        assert set(flags) - set(now[command]) == set(), command


def test_json_keeps_its_keys(tmp_path):
    now = interface.json_keys(tmp_path)
    for command, keys in RELEASED["json"].items():
        assert set(keys) - set(now[command]) == set(), command
