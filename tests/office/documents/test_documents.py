"""Files attached to a case."""

import pytest

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, sites
from erosiondesk.office.core import blobs
from erosiondesk.office.documents import documents
from erosiondesk.office.documents.photos import PhotoEntry
from erosiondesk.problems import Refused
from tests.offices import apply, d, dump


class TestDocuments:
    def test_a_file_is_stored_once_and_read_back_intact(self, desk, tmp_path):
        data = bytes(range(256)) * 9000
        path = tmp_path / "plan.pdf"
        path.write_bytes(data)
        first, second = apply(desk), apply(desk)
        assert [documents.attach(desk, n, [path]) for n in (first, first, second)] == [[1], [], [2]]
        path.unlink()
        assert len(dump(desk)["contents"]) == 1
        [kept] = documents.of_case(desk, second)
        documents.remove(desk, documents.of_case(desk, first)[0], "Wrong case")
        assert (documents.of_case(desk, first), blobs.read(desk, kept.sha256)) == ([], data)

    def test_a_file_over_the_limit_stops_the_whole_batch_and_its_visit(self, desk, tmp_path):
        small = tmp_path / "a.jpg"
        small.write_text("x")
        huge = tmp_path / "b.jpg"
        with huge.open("wb") as file:
            file.truncate(250_000_001)
        case = cases.get(desk, apply(desk))
        visit = ev.VillageInspection(on=d("6/9"))
        before = dump(desk)
        with pytest.raises(Refused, match=r"b\.jpg is over the limit of 250 MB"):
            sites.record_inspection(desk, case, visit, [PhotoEntry(small), PhotoEntry(huge)])
        assert dump(desk) == before

    @pytest.mark.parametrize(
        ("name", "data"),
        [("a.exe", b"x"), ("plan.pdf.bat", b"x"), ("a.lnk", b"x"), ("plan.pdf", b"MZ..")],
    )
    def test_an_executable_is_stored_but_never_opened(self, desk, tmp_path, name, data):
        path = tmp_path / name
        path.write_bytes(data)
        case_id = apply(desk)
        documents.attach(desk, case_id, [path])
        with pytest.raises(Refused, match="may be a program"):
            documents.copy_to_open(desk, documents.of_case(desk, case_id)[0], tmp_path)
