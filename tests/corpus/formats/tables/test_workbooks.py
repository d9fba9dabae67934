import openpyxl
import pytest

from postagger import PostaggerError, read_corpus
from support import pairs


def test_a_workbook_is_read_as_it_is_shown(tmp_path, caplog):
    workbook = openpyxl.Workbook()
    sheets = {
        "one": [["Word", "POS"], ["In", "ADP"], [1984, "NUM"], [], [2.5, "NUM"], [True, None]],
        "notes": [["Check these"]],
        "two": [["Word", "POS"], ['"', "PUNCT"]],
    }
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path := tmp_path / "c.XLSX")
    with caplog.at_level("INFO"):
        sentences = read_corpus(path)
    assert pairs(sentences) == ["In/ADP 1984/NUM", "2.5/NUM TRUE/_", '"/PUNCT']
    assert sentences[1].lines == [5, 6] and "passed over the sheet notes" in caplog.text


def test_another_file_under_that_name_is_refused(write):
    with pytest.raises(PostaggerError, match="not an Excel workbook"):
        read_corpus(write("c.xlsx", "word,tag\n"))
