"""Small files in each form that other tools write, against tables worked by hand."""

import gzip
import itertools
import math
import subprocess
import sys

import numpy as np
import pyagrum as gum
import pytest

import bnkit
from bnkit import BnkitError
from bnkit.formats import Choices, read_model
from bnkit.formats.classics import CLASSICS, read_classic

WET = [[[0.9, 0.1], [0.8, 0.2], [0.7, 0.3]], [[0.6, 0.4], [0.25, 0.75], [0.0, 1.0]]]

BIF = """network garden {
}
variable Rain {
  type discrete [ 2 ] { yes, no };
}
variable Hose {
  type discrete [ 3 ] { full, half, off };
}
variable Wet {
  type discrete [ 2 ] { yes, no };
}
probability ( Rain ) {
  table 0.2, 0.8;
}
probability ( Hose ) {
  table 0.1, 0.3, 0.6;
}
probability ( Wet | Rain, Hose ) {
  (yes, full) 0.9, 0.1;
  (no, full) 0.6, 0.4;
  (yes, half) 0.8, 0.2;
  (no, half) 0.25, 0.75;
  (yes, off) 0.7, 0.3;
  (no, off) 0, 1;
}
"""
JAVABAYES = """// made for a test, with a lone " in it
network "garden" { /* 3 variables,
  3 tables */ property "credal-set constant-density-bounded 1.1" ; }
probability ( "Wet" "Rain" "Hose" ) { table 0.9 0.8 0.7 0.6 0.25 0 0.1 0.2 0.3 0.4 0.75 1 ; }
variable "Rain" { type discrete[2] { "yes" "no" }; property "see = {http://a;b}" ; }
variable "Hose" { type discrete[3] { "full" "half" "off" }; }
variable "Wet" { type discrete[2] { "yes""no" }; }
probability ( "Rain" ) { table 0.2 0.8 ; }
probability ( "Hose" ) { default 1e-1 .3 6E-1 ; }
"""
NET = """net
{
  name = garden; HR_Desc = "100% {made} up; \\"really\\"";
}
node Rain
{
  % states = ("a" "b" "c");
  label = "Did it rain?"; position = (10 -20);
  states = ("yes" "no");
}
discrete node Hose { states = ("full" "half" "off"); }
node Wet { states = (yes no); }
potential (Rain) { data = (2 8); }
potential ( Hose | ) { data = (0.1 0.3 0.6); experience = (10); }
potential (Wet | Rain Hose)
{
  data = (((0.9 0.1)(0.8 0.2)  % Rain=yes
           (0.7 0.3))
          ((0.6 0.4)(1 3)(0 1)));
}
"""
XMLBIF = """<?xml version="1.0"?>
<BIF VERSION="0.3">
<NETWORK><NAME>garden</NAME>
<VARIABLE TYPE="nature"><NAME>Rain</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<VARIABLE><NAME> Hose </NAME>
  <OUTCOME>full</OUTCOME><OUTCOME>half</OUTCOME><OUTCOME>off</OUTCOME><PROPERTY/></VARIABLE>
<VARIABLE><NAME>Wet</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<DEFINITION><FOR>Rain</FOR><TABLE>0.2 0.8</TABLE></DEFINITION>
<DEFINITION><FOR>Hose</FOR><TABLE>0.1 0.3 0.6</TABLE></DEFINITION>
<DEFINITION><FOR>Wet</FOR><GIVEN>Rain</GIVEN><GIVEN>Hose</GIVEN>
<TABLE>0.9 0.1 0.8 0.2 0.7 0.3 <!-- and
  without rain: -->
  0.6 0.4 0.25 0.75 0 1</TABLE></DEFINITION>
</NETWORK>
</BIF>
"""
XDSL = """<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="garden">
<nodes>
<cpt id="Rain"><state id="yes"/><state id="no"/><probabilities>0.2 0.8</probabilities></cpt>
<cpt id="Hose"><state id="full"/><state id="half"/><state id="off"/>
  <probabilities>0.1 0.3 0.6</probabilities></cpt>
<cpt id="Wet"><state id="yes"/><state id="no"/><parents>Rain Hose</parents>
  <probabilities>0.9 0.1 0.8 0.2 0.7 0.3 0.6 0.4 0.25 0.75 0 1</probabilities></cpt>
</nodes>
<extensions><genie><submodel id="s"><node id="Rain"><name>Did it rain?</name></node></submodel>
</genie></extensions>
</smile>
"""
GATES = XDSL.replace(
    "</nodes>",
    """<deterministic id="Mud"><state id="deep"/><state id="none"/><parents>Hose Rain</parents>
  <resultingstates>deep deep deep none none none</resultingstates></deterministic>
<noisymax id="Weeds"><state id="many"/><state id="few"/><state id="none"/>
  <parents>Hose Rain</parents><strengths>1 2 0 0 1</strengths>
  <parameters>0.5 0.3 0.2  0.1 0.3 0.6  0 0 1  0.25 0.5 0.25  0 0 1  1e-20 0.1 0.9</parameters>
</noisymax></nodes>""",
)
CLASS = "class garden {\n inputs = ();\n" + NET[NET.index("node Rain") :] + "}\n% the end\n"


def swap(text, old, new):
    assert old in text
    return text.replace(old, new)


def with_each(mistakes):
    """Run a test on each file that {(suffix, text): [(old, new, message), ...]} spoils."""
    cases = [
        pytest.param(suffix, swap(text, old, new), message, id=f"{suffix} {message}")
        for (suffix, text), own in mistakes.items()
        for old, new, message in own
    ]
    return pytest.mark.parametrize(("suffix", "text", "message"), cases)


def reader(tmp_path):
    def read(suffix, content, **choices):
        path = tmp_path / f"a.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_model(path, choices=Choices(**choices))

    return read


read = pytest.fixture(reader, name="read")


def short_id(value):
    return value if isinstance(value, str) and len(value) < 12 else ""


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("bif", BIF),
        ("BIF", BIF.strip()),
        ("bif", swap(BIF, "}\n", "} \n")),
        ("bif", swap(BIF, "\n", "\r\n").encode("utf-8-sig")),
        ("bif", swap(BIF, "\n", "\r").encode("utf-16")),
        ("bif", swap(BIF, "\n", " ")),
        ("bif", swap(BIF, ", ", " ,\n")),
        ("bif", swap(BIF, ",", "")),
        ("bif", swap(BIF, "(no, half)", "default")),
        ("bif", swap(BIF, " {\n", " {\n  property at = (1, 2)\n")),
        ("bif", JAVABAYES),
        ("bif", XMLBIF),
        ("bif.gz", gzip.compress(BIF.encode())),
        ("net", NET),
        ("net", CLASS),
        ("xml", XMLBIF),
        ("xmlbif", swap(XMLBIF, "<BIF ", '<BIF xmlns="urn:example" ')),
        ("bifxml", swap(XMLBIF, "<BIF ", "<!DOCTYPE BIF [<!ELEMENT BIF (NETWORK)*>]><BIF ")),
        ("xdsl", XDSL),
    ],
    ids=short_id,
)
def test_every_form_gives_the_same_network(read, suffix, content):
    model = read(suffix, content)
    assert (model.about.name, model.names) == ("garden", ("Rain", "Hose", "Wet"))
    assert model["Hose"].states == ("full", "half", "off")
    assert model["Wet"].parents == ("Rain", "Hose")
    assert model["Rain"].table.tolist() == [0.2, 0.8]
    assert model["Hose"].table.tolist() == [0.1, 0.3, 0.6]
    assert model["Wet"].table.tolist() == WET


@pytest.mark.parametrize("state", ["(0_10]", "(0_10)", "<5", "Asy/Patch", "on full", "table", "é"])
def test_bif_states_need_no_quotes(read, state):
    model = read("bif", swap(BIF, "half", state))
    assert model["Hose"].states[1] == state
    assert model["Wet"].table.tolist() == WET


@pytest.mark.parametrize("name", ["rain", "Light rain"])
def test_bif_variables_may_differ_by_case_or_hold_spaces(read, name):
    assert read("bif", swap(BIF, "Hose", name))["Wet"].parents == ("Rain", name)


def test_xmlbif_needs_no_network_name(read):
    assert read("xml", swap(XMLBIF, "<NAME>garden</NAME>", "")).about.name == ""


def test_xml_is_read_in_its_declared_encoding(read):
    text = swap(XMLBIF, "?>", ' encoding="ISO-8859-2"?>').replace("half", "pół")
    assert read("xml", text.encode("iso-8859-2"))["Hose"].states[1] == "pół"


def test_labels_become_descriptions(read):
    assert read("xdsl", XDSL)["Rain"].description == "Did it rain?"
    assert read("net", NET)["Rain"].description == "Did it rain?"
    assert read("net", NET).about.description == '100% {made} up; "really"'


def test_a_rounded_row_is_rescaled(read):
    table = read("bif", swap(BIF, "0.1, 0.3, 0.6", "0.333, 0.333, 0.333"))["Hose"].table
    assert table == pytest.approx([1 / 3] * 3, abs=1e-15)


@pytest.mark.parametrize(
    ("attributes", "states"),
    [
        ("subtype = boolean;", ("false", "true")),
        ('subtype = number; states = ("" ""); state_values = (1 2.5);', ("1", "2.5")),
        ("subtype = interval; state_values = (0 10 infinity);", ("0 - 10", "10 - infinity")),
        ('states = ("" "");', ("0", "1")),
    ],
)
def test_net_subtypes_name_their_states(read, attributes, states):
    model = read("net", f"net {{}} node A {{ {attributes} }} potential (A) {{ }}")
    assert model["A"].states == states
    assert model["A"].table.tolist() == [0.5, 0.5]


def test_net_expressions_are_read_through_their_generated_table(read):
    text = swap(NET, "data = (2 8);", "model_nodes = (); model_data = (1 == 1); data = (2 8);")
    assert read("net", text)["Rain"].table.tolist() == [0.2, 0.8]


def test_xdsl_from_agrum_has_its_parents_reversed(read):
    text = swap(XDSL, "Rain Hose", "Hose Rain").replace("<genie>", '<genie app="aGrUM 2.2.0">')
    with pytest.warns(bnkit.BnkitWarning, match="parents of Wet were taken in reverse, .*listed"):
        assert read("xdsl", text)["Wet"] == read("xdsl", XDSL)["Wet"]
    assert read("xdsl", text, parent_order="reversed")["Wet"] == read("xdsl", XDSL)["Wet"]


def test_xdsl_that_agrum_only_passed_on_can_be_read_as_listed(read, tmp_path):
    bnkit.load("asia").save(path := tmp_path / "asia.xdsl")
    gum.saveBN(gum.loadBN(str(path)), str(path))
    dysp = read("xdsl", path.read_bytes(), parent_order="listed")["dysp"]
    assert (dysp.parents, dysp.table[0, 1, 0]) == (("bronc", "either"), pytest.approx(0.8))


def test_a_deterministic_node_is_expanded(read):
    assert read("xdsl", GATES)["Mud"].table[..., 0].tolist() == [[1, 1], [1, 0], [0, 0]]


def test_noisy_max_is_the_highest_of_independent_effects(read):
    hose = [[0, 0, 1], [0.5, 0.3, 0.2], [0.1, 0.3, 0.6]]  # strengths 1 2 0: half is strongest
    rain, leak = [[0.25, 0.5, 0.25], [0, 0, 1]], [1e-20, 0.1, 0.9]
    expected = np.zeros((3, 2, 3))
    for h, r, *effects in itertools.product(range(3), range(2), *[range(3)] * 3):
        chances = (p[e] for p, e in zip([hose[h], rain[r], leak], effects))
        expected[h, r, min(effects)] += math.prod(chances)
    np.testing.assert_allclose(read("xdsl", GATES)["Weeds"].table, expected, rtol=1e-12, atol=0)


MISTAKES = {
    ("bif", BIF): [
        (BIF, "Dear reader,", "line 1: expected a BIF network, variable or .* 'Dear reader,'"),
        (BIF, "", "line 1: the file declares no variables"),
        ("0, 1;\n}", "0,", "line 18: this probability block is cut short"),
        ("(no, half)", "(no, full)", r"line 22: P\(Wet \| Rain=no, Hose=full\) is given twice"),
        ("(no, off) 0, 1;", "", r"line 18: the row P\(Wet \| Rain=no, Hose=off\) is missing"),
        ("(no, half)", "(no, halfe)", "line 22: Hose has no state 'halfe'. Did you mean 'half'"),
        ("(no, half)", "(no)", "line 22: a row of Wet starts with 2 states"),
        ("0.25, 0.75", "0.25,\nO.75", "line 23: 'O.75' is not a number"),
        ("0.25, 0.75", "0.25", "line 22: the row has 1 number, and Wet has 2 states"),
        ("0.25, 0.75", "0.25, 0.745", r"line 22, P\(.*=no, Hose=half\): the row sums to 0.995"),
        ("0.25, 0.75", "-0.25, 1.25", "line 22, .*: -0.25 is negative"),
        ("0.25, 0.75", "nan, 1", "line 22, .*: the row sums to nan"),
        ("0.3, 0.6", "0.9", "line 16: the table of Hose has 2 numbers, and needs 3"),
        ("(no, off)", "table", "line 18: Wet has both a whole table and single rows"),
        ("(no, off)", "else", "line 24: expected a row"),
        ("(no, off) 0, 1", "property function max", "line 18: .* Wet is given as a 'max' function"),
        ("[ 3 ]", "[ 4 ]", "line 6: Hose declares 4 states, and lists 3"),
        ("full, half,", "full, full,", "line 6: Hose has the state 'full' twice"),
        ("discrete [ 3 ] { full, half, off }", "continuous", "line 6: Hose is .* 'continuous'"),
        ("variable Hose", "variable Rain", "line 6: Rain is already declared on line 3"),
        ("( Hose )", "( Rain )", "line 15: Rain has a second table"),
        ("| Rain", "| Rainn", "line 18: .*'Rainn' is not declared. Did you mean 'Rain'"),
        ("probability ( Rain ) {\n  table 0.2, 0.8;\n}", "", "line 3: Rain has no table"),
        ("( Rain ) {\n  table", "( Rain | Wet ) {\n  default", "line 3: the edges form a cycle"),
        ("garden {", 'garden { property bnkit = "%7B";', "line 1, the bnkit property: .*damaged"),
    ],
    ("net", NET): [
        ("discrete node", "continuous node", "line 11: Hose is a node of the kind 'continuous'"),
        ("discrete node", "function", "line 11: Hose is a node of the kind 'function'"),
        ("discrete node", "utility", "line 15: Hose is a utility, so it cannot be a parent of Wet"),
        ("(1 3)", "(1 x)", "line 19: 'x' is not a number"),
        ("(1 3)", "", "line 17: the table of Wet has 10 numbers, and needs 12"),
        ("(1 3)", "(0 0)", r"line 15, P\(Wet \| Rain=no, Hose=half\): the row sums to 0"),
        ("  % states", "  states", "line 9: `states` is given twice"),
        ("(10 -20);", "(10 -20)", "line 8: expected `name = value;`"),
        ("data = (2 8)", "dat = (2 8)", "line 13: the potential of Rain has no `data`"),
        ("data = (2 8)", "model_data = (Binomial (1, 0.2))", "line 13: .* given by expressions"),
    ],
    ("xml", XMLBIF): [
        ("</BIF>\n", "", "line 15: this is not well-formed XML"),
        ('"nature"', '"utility"', "line 10: Rain is a utility, so it cannot be a parent of Wet"),
        ("0.25", "0.2.5", "line 13: '0.2.5' is not a number"),
        ("<FOR>Hose</FOR>", "", "line 9: <definition> needs one <for>, and has 0"),
        ("DEFINITION", "PROBABILITY", "line 8: XMLBIF 0.3 has no <probability>"),
        ("?>", ' encoding="runes"?>', "line 1: the declared encoding cannot be read"),
        (XMLBIF, XDSL, "line 2: XMLBIF starts with <bif>, and this file with <smile>"),
    ],
    ("xdsl", GATES): [
        ("deterministic", "equation", "line 9: Mud is a node of the kind 'equation'"),
        ("noisymax", "noisyadder", "line 11: Weeds is a noisyadder node"),
        ('id="Mud"', 'id="Mud" dynamic="plate"', "line 9: this is a dynamic network"),
        ("deep deep deep", "deep deep", "line 9: Mud has 5 resulting states, and needs 6"),
        ("1 2 0 0 1", "1 1 0 0 1", "line 11: the strengths of Weeds must list"),
        ("0.5 0.3 0.2", "0.5 0.3 0.3", "line 11, row 1 of the parameters of Weeds: .* 1.1,"),
    ],
}


@with_each(MISTAKES)
def test_a_mistake_is_named_with_its_line(read, suffix, text, message):
    with pytest.raises(BnkitError, match=f"a.{suffix}, {message}"):
        read(suffix, text)


def test_trouble_with_the_file_itself(read, tmp_path):
    with pytest.raises(BnkitError, match="a.biff: .* Did you mean '.bif'"):
        read("biff", BIF)
    with pytest.raises(BnkitError, match="a.bif.gz: the gzip data is damaged or cut short"):
        read("bif.gz", gzip.compress(BIF.encode())[:-20])
    with pytest.raises(BnkitError, match="a.bif.gz: Not a gzipped file"):
        read("bif.gz", BIF)
    with pytest.raises(BnkitError, match="absent.bif: No such file"):
        read_model(tmp_path / "absent.bif")


@pytest.mark.parametrize("name", CLASSICS)
def test_the_catalogue_gives_a_classics_true_size(name):
    model, classic = read_classic(name), CLASSICS[name]
    assert (len(model), len(model.edges)) == (classic.variables, classic.edges)
    assert (model.about.name, model.about.source) == (name, classic.source)


def test_asia_gives_the_published_marginal():
    assert bnkit.load("asia").query("dysp", engine="compiled")["yes"] == pytest.approx(0.4359706)


def test_loading_a_classic_does_not_import_pgmpy():
    code = "import sys, bnkit; bnkit.load('alarm'); sys.exit('pgmpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
