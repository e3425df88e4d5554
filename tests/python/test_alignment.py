import gzip
import pickle

import numpy as np
import pytest
from openmm import OpenMMException

from openmmbioemu import Alignment

A3M = ">query\nMKVLAG\n>one\nMR-ssLAG\n>two\naM-VLcXG\n"
FORMS = {
    "colabfold": "#6\t1\n" + A3M,
    "homomer": "#6\t2\n" + A3M,
    "mmseqs2": A3M + "\0",
    "windows": "\ufeff" + A3M.replace("\n", " \r\n\r\n"),
    "old mac": A3M.replace("\n", "\r").rstrip(),
    "wrapped": A3M.replace("L", "\nL"),
    "hhblits": "#name\n>ss_pred PSIPRED\nCCHHHC\n>ss_conf\n987654\n>query_consensus\nxxxlag\n" + A3M,
    "a2m": ">query\n.MKV..L.AG\n>one\n.MR-ssL.AG\n>two\naM-V..LcXG\n",
    "fasta": ">query\n-MKV--L-AG\n>one\n-MR-SSL-AG\n>two\nAM-V--LCXG\n",
    "small fasta": ">query\n-mkv--l-ag\n>one\n-mr-ssl-ag\n>two\nam-v--lcxg\n",
    "stockholm": "# STOCKHOLM 1.0\n#=GS one DE x\n\nquery -MKV-\none   -MR-s\n#=GR one PP 99999\ntwo   aM-V.\n\n"
    "query -L-AG\none   sL.AG\ntwo   .LcXG\n#=GC RF xxxxx\n//\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_form_gives_the_same_alignment(form, pack, tmp_path):
    (tmp_path / "file").write_bytes(pack(FORMS[form].encode()))
    assert Alignment.load(tmp_path / "file").toA3m() == ">query\nMKVLAG\n>one\nMR-xxLAG\n>two\nxM-VLxXG\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no sequences"),
        (b"MKVLAG\n", "line 1 comes before any header"),
        (b">q\n\n", "line 1 .* empty"),
        (A3M.encode()[:-3], "line 5 has 4 columns, but the query has 6"),
        (b">q\nMKV\n>r\nM7V\n", 'line 3 has "7" at position 2'),
        (b">q\nMBV\n", 'line 1 .*"B" at position 2'),
        (b">q\nMKVLAG\n>r\nMKaaLG\n", "line 3 has 4 columns"),
        (b">q\nMKkV\n>r\nMKV\n", "small letters"),
        (b"#3,3\t1,1\n>101\t102\nMKVLAG\n", "line 1 .* paired"),
        (b">101\t102\nMKVLAG\n", "line 1 .* paired"),
        (b">q\nMKV:LAG\n", "several chains"),
        (b">101\nMKV\n\0>102\nLAG\n\0", "line 3 .* second query"),
        (FORMS["stockholm"][:-3].encode(), "cut short"),
        (2 * FORMS["stockholm"].encode(), "line 17 .* second alignment"),
        (gzip.compress(A3M.encode())[:-12], "cut short"),
        (A3M.encode("utf-16"), "UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_named_with_the_line(content, message, tmp_path):
    (tmp_path / "bad.a3m").write_bytes(content)
    with pytest.raises(OpenMMException, match=message) as caught:
        Alignment.load(tmp_path / "bad.a3m")
    assert "bad.a3m" in str(caught.value)


def test_a_protein_may_be_called_a_consensus():
    assert Alignment.parse(A3M.replace("query", "WW_consensus")).query == "MKVLAG"


def test_damaged_text_is_read_or_refused():
    random = np.random.default_rng(1)
    read = 0
    for text in FORMS.values():
        for _ in range(100):
            letters = list(text)
            letters[random.integers(len(text))] = random.choice(list("Aa-.>#\n\0 /*"))
            try:
                alignment = Alignment.parse("".join(letters))
            except OpenMMException:
                continue
            read += 1
            assert {len(row) for row in alignment.rows} == {len(alignment.query)}
    assert read > 100


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("af-cluster/2QKEE_colabfold.a3m", 8159, 91),
        ("af-cluster/1A8L_colabfold.a3m", 4271, 226),
        ("af-cluster/4QHF.a3m", 2402, 110),
        ("boltz/seq2.a3m", 84, 136),
        ("epo/epo_combined.a3m", 441, 166),
        ("colabfold-raw/uniref.a3m", 4282, 59),
    ],
)
def test_real_alignments(shared, name, rows, columns):
    alignment = Alignment.load(shared / "msa" / name)
    assert (len(alignment), len(alignment.query)) == (rows, columns)
    assert pickle.loads(pickle.dumps(alignment)).getHash() == alignment.getHash()


def test_rows_can_be_picked_or_capped():
    alignment = Alignment.parse(A3M)
    assert alignment.select([2]).names == alignment.select([0, 2]).names == ["query", "two"]
    assert {tuple(alignment.subsample(2, seed).names) for seed in range(20)} == {("query", "one"), ("query", "two")}
    assert alignment.subsample(100).getHash() == alignment.getHash()
    with pytest.raises(OpenMMException, match="no row 3"):
        alignment.select([3])


def test_mutations_change_the_query_alone():
    assert Alignment.parse(A3M).mutate("k2a, G6W").rows == ["MAVLAW", "MR-LAG", "M-VLXG"]
    for mutations, message in [
        ("A2G", "has K at position 2"),
        ("K9A", "outside"),
        ("K2X", "as L23A"),
        ("K2A/K2G", "twice"),
    ]:
        with pytest.raises(OpenMMException, match=message):
            Alignment.parse(A3M).mutate(mutations)


def test_tags_add_gaps_and_truncations_cut():
    alignment = Alignment.parse(">q\nMKVLAGTWEDNPQRSFYICH\n>r\nAAAAAAaaCCCCCCDDDDDDDD\n")
    assert alignment.fitTo("HHHMKVLAGTWEDNPQ").toA3m() == ">q\nHHHMKVLAGTWEDNPQ\n>r\n---AAAAAAxxCCCCCCD\n"
    assert alignment.fitTo("GSVLAGTWEDNPQRSFYICHLE").rows[1] == "--AAAACCCCCCDDDDDDDD--"
    with pytest.raises(OpenMMException, match="at position 7"):
        alignment.fitTo("MKVLAGAWEDNPQRSFYICH")
    with pytest.raises(OpenMMException, match="at position 9"):
        alignment.fitTo("MKALAATWADNPQRSFYICH")
    with pytest.raises(OpenMMException, match="share only"):
        alignment.fitTo("GYDPETGTWG")
