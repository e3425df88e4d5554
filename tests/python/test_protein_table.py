"""No cell of a protein table is ignored, unless its column says so."""

import pytest
from openmm import OpenMMException

from openmmbioemu.commands.proteintable import Entry, readProteinTable


def readText(directory, text):
    (directory / "list.csv").write_text(text)
    return readProteinTable(directory / "list.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,sequence,variant\na,AC,A1G", 'unknown column "variant"'),
        ("name,sequence,# samples\na,AC,5", "Call it num_samples"),
        ("name,mutations,mutations 2\na,A1G,C2G", "unknown column"),
        ("name,,sequence\na,A1G,AC", '"A1G" in column 2'),
        (",name,sequence\nA1G,a,AC", '"A1G" in column 1'),
        ("name,mutations,notes\na,A1G,C2G", '"C2G" for notes'),
        ("name,mutations,notes\na,A1G, c2g,", '"c2g" for notes'),
        ("name;mutations;notes;comment\na;A1G;C2G;first", '"C2G" for notes'),
        ("mutations,name,notes\nA1G,C2G,a", '"C2G" for name'),
        ("name,disulfides,notes\na,5-55,A:14-A:38", '"A:14-A:38" for notes'),
        ("name,num_samples,notes\na,1,000", '"000" for notes'),
        ("a,AC\nname,sequence\nz,DE", "Line 1 .* above the header"),
        ("a\nname\nz", "Line 1 .* above the header"),
    ],
)
def test_an_ignored_cell_is_refused(tmp_path, text, message):
    with pytest.raises(OpenMMException, match=message):
        readText(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        'name,mutations,notes\na,"A1G,C2G",C2G is buried',
        'name,mutations,notes\na,"A1G,C2G","A1G,C2G"',
        "name\tmutations\tnotes\na\tA1G,C2G\tD3G",
        'Unnamed: 0,name,Notes (lab),description,mutations\n0,a,D3G,x,"A1G,C2G"',
        'Mutant list\n,name,,mutations\na,a,,"A1G,C2G"',
    ],
)
def test_notes_and_row_labels_are_ignored(tmp_path, text):
    assert readText(tmp_path, text) == [Entry("a", mutations="A1G,C2G")]
