"""Whose work it is, from one week to the next."""

from datetime import datetime

import pytest
from downloads import zipped

from offlab.errors import OfflabError

GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,saxpy (77)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"Lee, Ann",11,007,alee,A,
"Roe, Bob",12,008,broe,A,
"Student, Test",99,,abc,A,
"""
WORKSHEET = "Identifier,Full name,Email address,Status,Grade,Last modified (submission)\n"


def moodle(*folders):
    return {f"{folder}_assignsubmission_file/saxpy.c": folder for folder in folders}


def ids(intake):
    return {s.answers["saxpy"].text: s.id for s in intake.students if s.answers}


@pytest.mark.parametrize("as_zip", [True, False])
@pytest.mark.parametrize("wrapper", ["", "submissions/"])
def test_canvas(take, as_zip, wrapper):
    files = {
        "leeann_11_500_saxpy.c": "old",
        "leeann_11_1000_saxpy-1.c": "new",
        "müller_choco_late_12_501_dot_2_3.c": "dot",
        "roebob_LATE_13_502_work.zip": zipped({"saxpy.c": "zip"}),
        "LATE_anon_aB3xY_503_saxpy.c": "anon",
        "poecat_14_text.html": "<p>",
        "stray.txt": "",
    }
    intake = take({wrapper + name: text for name, text in files.items()}, as_zip=as_zip)
    assert intake.kind == "canvas"
    assert [
        (s.id, s.name, [(a.text, a.late) for a in s.answers.values()]) for s in intake.students
    ] == [
        ("11", "leeann", [("new", False)]),
        ("12", "müller_choco_late", [("dot", False)]),
        ("13", "roebob", [("zip", True)]),
        ("14", "poecat", []),
        ("anon-aB3xY", "anon aB3xY", [("anon", True)]),
    ]
    assert intake.students[2].answers["saxpy"].upload == "roebob_LATE_13_502_work.zip"
    assert [item.path for item in intake.unclaimed] == ["stray.txt"]


@pytest.mark.parametrize(
    ("path", "student", "upload"),
    [
        ("Ann Lee_5_assignsubmission_file/saxpy.c", "Ann-Lee-5", "Ann Lee_5_assignsubmission_file"),
        ("Ann_5_assignsubmission_file_/a/saxpy.c", "Ann-5", "Ann_5_assignsubmission_file_"),
        ("Ann_5_assignsubmission_file_saxpy.c", "Ann-5", "Ann_5_assignsubmission_file_"),
        (
            "Participant_6_assignsubmission_file/saxpy.c",
            "Participant-6",
            "Participant_6_assignsubmission_file",
        ),
        ("Team 2_7_assignsubmission_file/saxpy.c", "Team-2-7", "Team 2_7_assignsubmission_file"),
        ("Default_assignsubmission_file/saxpy.c", "Default-team", "Default_assignsubmission_file"),
        ("Zoe\u0308_8_assignsubmission_file/saxpy.c", "Zoë-8", "Zoë_8_assignsubmission_file"),
    ],
)
def test_moodle(take, path, student, upload):
    intake = take({path: "x"}, as_zip=True)
    (found,) = intake.students
    assert (intake.kind, found.id, found.answers["saxpy"].upload) == ("moodle", student, upload)


def test_students_as_folders_archives_and_files_in_a_zipped_folder(take):
    files = {"c/ann/saxpy.c": "a", "c/bob.zip": zipped({"saxpy.c": "b"}), "c/cat_saxpy.c": "c"}
    assert ids(take(files, as_zip=True)) == {"a": "ann", "b": "bob", "c": "cat"}


def test_ids_are_safe_and_distinct(take):
    intake = take(
        {"a\nb/saxpy.c": "1", "a\x1bb/saxpy.c": "2", "é" * 200 + "/saxpy.c": "3"}, as_zip=True
    )
    assert ids(intake) == {"1": "a_b", "2": "a_b-2", "3": "é" * 60}


def test_canvas_goes_by_user_id_and_not_by_name(take):
    known = take({"leeann_11_1_saxpy.c": "x"}).students
    week = take({"roeann_11_2_saxpy.c": "renamed", "leeann_12_3_saxpy.c": "other"}, known=known)
    assert ids(week) == {"renamed": "11", "other": "12"}


def test_moodle_students_are_followed_though_their_numbers_change(take):
    known = take(moodle("Ann Lee_1", "Bob Roe_2", "Cat Poe_3", "Dan Doe_4")).students
    week = take(moodle("Ann Lee_2", "Bob Roe_1", "Cat Moe_3", "Team A_4"), known=known)
    assert ids(week) == {
        "Ann Lee_2": "Ann-Lee-1", "Bob Roe_1": "Bob-Roe-2",
        "Cat Moe_3": "Cat-Poe-3", "Team A_4": "Team-A-4",
    }  # fmt: skip


def test_namesakes_are_never_guessed_and_worksheets_tell_them_apart(take):
    def sheet(first, second):
        rows = ((first, "a"), (second, "b"))
        return WORKSHEET + "".join(f"Participant {n},Ann Lee,{m}@x.test,,,\n" for n, m in rows)

    known = take(moodle("Ann Lee_1", "Ann Lee_2"), roster=sheet(1, 2)).students
    later = moodle("Ann Lee_8", "Ann Lee_9")
    unsure = take(later, known=known).students
    assert [(s.id, len(s.doubts)) for s in unsure] == [("Ann-Lee-8", 1), ("Ann-Lee-9", 1)]
    sure = take(later, known=known, roster=sheet(9, 8))
    assert ids(sure) == {"Ann Lee_9": "Ann-Lee-1", "Ann Lee_8": "Ann-Lee-2"}


def test_similar_folder_names_are_different_students(take):
    known = take({"a1_2/saxpy.c": "x", "ann/saxpy.c": "x"}).students
    assert ids(take({"a12/saxpy.c": "1", "ann/saxpy.c": "2"}, known=known)) == {
        "1": "a12",
        "2": "ann",
    }


def test_a_gradebook_as_the_roster(take):
    intake = take({"leeann_11_1_saxpy.c": "a", "poecat_13_2_saxpy.c": "c"}, roster=GRADEBOOK)
    assert [(s.id, s.name, s.missing, bool(s.doubts)) for s in intake.students] == [
        ("11", "Lee, Ann", False, False),
        ("12", "Roe, Bob", True, False), ("13", "poecat", False, True),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "roster",
    ["id,name\nann,Ann Lee\nbob,Bob Roe\n", "ann\nbob\n---\n", "Student\nANN\nbob\n",
     "Class list\n\nFirst name;Last name;Username\r\nAnn;Lee;ann\r\n;;\r\nBob;Roe;bob\r\n"],
)  # fmt: skip
def test_a_roster_shows_who_is_missing(take, roster):
    students = take({"ann/saxpy.c": "a"}, roster=roster).students
    assert [(s.id, s.missing, s.doubts) for s in students] == [
        ("ann", False, []),
        ("bob", True, []),
    ]


def test_a_missing_student_keeps_their_id_when_they_hand_in(take):
    known = take(moodle("Ann Lee_1"), roster='id,name\n7,"Lee, Ann"\n8,"Roe, Bob"\n').students
    assert ids(take(moodle("Bob Roe_30"), known=known)) == {"Bob Roe_30": "8"}


def test_clones_are_followed_by_login(take):
    roster = "identifier,github_username\nAnn Lee,ann-l\n"
    known = take({"lab1-ann-l/saxpy.c": "1"}, roster=roster).students
    week = take({"lab2-ann-l/saxpy.c": "2"}, roster=roster, known=known)
    assert ids(week) == {"2": "lab1-ann-l"}


def test_times_come_from_the_instructors_own_files(take):
    def when(files, roster):
        return take(files, roster=roster).students[0].answers["saxpy"].submitted_at

    expected = datetime(2026, 3, 2, 15, 4)
    for text in ("2026-03-02 15:04", "2026/03/02 15:04", "02.03.2026 15:04", "Mar 2 2026 3:04 PM"):
        assert when({"ann/saxpy.c": ""}, f"id,submitted\nann,{text}\n") == expected
    sheet = WORKSHEET + 'Participant 1,Ann Lee,,,,"Monday, 2 March 2026, 3:04 PM"\n'
    assert when(moodle("Ann Lee_1"), sheet) == expected
    assert when(moodle("Ann Lee_50"), sheet) is None  # another assignment's worksheet


@pytest.mark.parametrize(
    ("roster", "cause"),
    [
        ("id,submitted\nann,01/02/2026 10:00\n", "line 2: cannot be sure what time"),
        ("id,name\n1,Ann\n1,Bob\n", "lines 2 and 3"),
        ("colour,size\nred,3\n", "no column 'id'"),
        ("id,name\n", "lists no students"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(take, roster, cause):
    with pytest.raises(OfflabError, match=cause):
        take({"ann/saxpy.c": ""}, roster=roster)
