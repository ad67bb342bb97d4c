"""Netica's .dne and bnlearn's .dsc, against tables worked by hand."""

import pytest
from test_formats_read import WET, reader, swap, with_each

import bnkit
from bnkit import BnkitError

DNE = """// ~->[DNET-1]->~
bnet garden {
comment = "Made for \\
    a test; {really} // truly";
visual V1 { nodefont = font {shape= "Arial"; size= 9;}; NodeSet Title {Color = 0xffffff;}; };
node Rain {
    kind = NATURE; discrete = TRUE; states = (yes, no); parents = ();
    probs =
        // yes  no
        (0.2,   0.8);
    title = "Did it\\nrain?";
    visual V1 { center = (132, 54); link 1 { path = ((1, 2), (3, 4)); }; };
    };
node Hose {
    kind = NATURE; discrete = TRUE; states = (full, half, off); levels = (2, 1, 0);
    probs = (0.1, 0.3, 0.6); numcases = 1; evidence = half;
    };
node TITLE1 { kind = CONSTANT; discrete = FALSE; parents = (); title = "The garden"; };
node Wet {
    kind = NATURE; discrete = TRUE; states = (yes, no); inputs = (, H); parents = (Rain, Hose);
    probs = (((0.9, 0.1), (0.8, 0.2), (0.7, 0.3)),  // yes
             ((0.6, 0.4), (0.25, 0.75), (0, 1)));   // no ;
    };
node Depth {
    kind = NATURE; discrete = FALSE; chance = DETERMIN; levels = (0, 0, 10, INFINITY);
    parents = (Rain, Hose);
    functable = (25, 10, 4.5, #1, 0.1, 0);
    equation = "Depth (Rain, Hose) = 1";
    };
ElimOrder = (Rain, Hose);
};
"""
DSC = """belief network "garden"
node Rain {
  name : "Did it rain?"; position : (132, 54);
  type : discrete [ 2 ] = { "yes", "no" };
}
node Hose { type : discrete [ 3 ] = { "full", "half", "off" }; }
node Wet { type : discrete [ 2 ] = { "yes", "no" }; }
probability ( Rain ) { 0.2, 0.8; }
probability ( Hose ) { 0.1, 0.3, 0.6; }
probability ( Wet | Rain, Hose ) {
  (0, 0) : 0.9, 0.1;
  (1, 0) : 0.6, 0.4;
  (0, 1) : 0.8, 0.2;
  (1, 1) : 0.25, 0.75;
  (0, 2) : 0.7, 0.3;
  (1, 2) : 0, 1;
}
"""
INHERITING = swap(
    swap(DNE, "node Rain {", "define node Binary { states = (yes, no); };\nnode Rain (Binary) {"),
    "states = (yes, no); parents = ();",
    "",
)
read = pytest.fixture(reader, name="read")


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("dne", DNE),
        ("dnet", swap(DNE, "\n", "\r\n")),
        ("dne", swap(swap(DNE, "((0.", "(0."), "), (0.", ", 0.")),
        ("dne", swap(DNE, "(0, 1)", "(#1)")),
        ("dne", swap(DNE, "(0, 1)", "(@imposs, 1)")),
        ("dne", swap(DNE, "states = (full, half, off)", 'statetitles = ("full", "half", "off")')),
        ("dne", INHERITING),
        ("dsc", DSC),
        ("dsc", swap(DSC, "(1, 1) :", "default:")),
        ("dsc", swap(DSC, '"garden"', '"garden" { version is 1; }\nproperties { type a = real; }')),
    ],
    ids=range(10),
)
def test_every_form_gives_the_same_network(read, suffix, text):
    model = read(suffix, text)
    assert (model.about.name, model.names[:3]) == ("garden", ("Rain", "Hose", "Wet"))
    assert "TITLE1" not in model.names
    assert (model["Rain"].description, model["Rain"].position) == ("Did it rain?", (132, 54))
    assert (model["Hose"].states, model["Hose"].cuts) == (("full", "half", "off"), ())
    assert model["Hose"].table.tolist() == [0.1, 0.3, 0.6]
    assert (model["Wet"].parents, model["Wet"].table.tolist()) == (("Rain", "Hose"), WET)


def test_levels_become_cuts_and_place_a_functables_values(read):
    model = read("dne", DNE)
    assert model.about.description == "Made for a test; {really} // truly"
    depth = model["Depth"]
    assert depth.states == ("0", "0 to 10", ">=10")
    assert depth.table.argmax(axis=-1).tolist() == [[2, 2, 1], [1, 1, 0]]
    assert [depth.labels.find(x) for x in (0, 0.001, 9.9, 10)] == [0, 1, 1, 2]
    assert bnkit.Network(model).query("Rain", {"Depth": 12})["yes"] == 1


@pytest.mark.parametrize(
    ("fields", "states", "cuts"),
    [
        ("numstates = 2;", ("#0", "#1"), ()),
        ("discrete = TRUE; levels = (2020, 2030);", ("2020", "2030"), ()),
        ('levels = (1, 5); statetitles = (, "5, or more");', ("1", "5, or more"), ()),
        ("discrete = FALSE; levels = (-INFINITY, 3, 9);", ("<3", "3 to 9"), (3,)),
        ("discrete = FALSE; levels = (0, 3, 9); states = (low, high);", ("low", "high"), (3,)),
        ("discrete = FALSE; levels = (9, 3, 0);", ("3 to 9", "0 to 3"), ()),
    ],
)
def test_a_node_without_state_names(read, fields, states, cuts):
    variable = read("dne", f"bnet a {{ node A {{ {fields} probs = (0.25, 0.75); }}; }};")["A"]
    assert (variable.states, variable.cuts) == (states, cuts)


def test_a_functable_names_states_or_their_levels(read):
    for value in "half", "#1", "1":
        text = swap(DNE, "probs = (0.1, 0.3, 0.6)", f"functable = ({value})")
        assert read("dne", text)["Hose"].table.tolist() == [0, 1, 0]


def test_a_node_with_no_table_is_uniform_on_request(read):
    text = swap(DNE, "probs = (0.1, 0.3, 0.6);", "")
    with pytest.raises(BnkitError, match='line 14: Hose has no table.*empty_rows="uniform"'):
        read("dne", text)
    assert read("dne", text, empty_rows="uniform")["Hose"].table.tolist() == [1 / 3] * 3


MISTAKES = {
    ("dne", DNE): [
        ("functable", "unknown", "line 24: Depth has an equation and no table"),
        ("levels = (0, 0, 10, INFINITY);", "", "line 24: Depth is continuous. Discretize"),
        ("4.5", "-1", "line 24: -1 is outside the levels of Depth"),
        ("#1", "#3", "line 24: Depth has no state '#3'"),
        ("#1,", "", "line 24: the functable of Depth has 5 values, and needs 6"),
        ("0.25", "O.25", "line 22: 'O.25' is not a number"),
        ("(0.25, 0.75)", "(*, *)", r"line 19, P\(Wet \| Rain=no, Hose=half\): .* can occur"),
        ("inputs = (, H)", "delays = (0, 1)", "line 19: Wet has a link with a time delay"),
        (
            "H); parents = (Rain,",
            "H); parents = (TITLE1,",
            "line 19: the parent TITLE1 .* constant",
        ),
        ("numcases = 1;", "numcases = 1", "line 16: expected `name = value;`"),
        ("Hose);\n};", "Hose);", "line 2: this bnet is cut short"),
        ("node Hose", "node Hose (Tap)", "line 14: the class 'Tap' is not defined"),
        ("states = (full, half, off); levels = (2, 1, 0)", "numstates = 9999999999", ".* states"),
        (DNE, "Dear reader,", "line 1: expected Netica's `bnet name {`"),
    ],
    ("dsc", DSC): [
        ("(1, 1)", "(1, 3)", "line 14: Hose has no state number '3'"),
        ("(1, 1) : 0.25, 0.75;", "", r"line 10: the row P\(Wet \| Rain=no, Hose=half\) is missing"),
        ("[ 3 ]", "[ 4 ]", "line 6: Hose declares 4 states, and lists 3"),
        ("discrete [ 3 ]", "continuous", "line 6: Hose is a node of the kind 'continuous'"),
        ("(0, 0) :", "", "line 11: expected a row"),
    ],
}


@with_each(MISTAKES)
def test_a_mistake_is_named_with_its_line(read, suffix, text, message):
    with pytest.raises(BnkitError, match=f"a.{suffix}, {message}"):
        read(suffix, text)
