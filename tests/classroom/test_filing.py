"""The id under which the real nbgrader files work, in each set-up, and that Validate and autograde agree on it."""

import os
import pwd

import pytest
from nbgrader.apps import NbGraderAPI
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.validator import Validator

from grader.tests.tables import table
from schedlab.classroom.nbgrader.filing import variants_owner
from schedlab.classroom.releasing.course import assign_labs
from schedlab.scenario.loading import load_scenario
from schedlab.session.spec import spec_for

from ..running import nbgrader
from .handing_in import LAB, LABEL_STEP
from .nbgrader_course import (
    NOTEBOOK,
    TASK,
    copy_of_release,
    generate,
    gradebook_of,
    grades,
    journal,
    settings_of,
    type_id,
)


class Classroom:
    def __init__(self, folder, *, ask_id):
        self.folder, self.course = folder, folder / "k8s"
        (folder / "exchange").mkdir()
        assign_labs(self.course, "ps1", [LAB], hints=0, ask_id=ask_id, hide_names=True)
        generate(self.course)
        assert NbGraderAPI(config=settings_of(self.course)).release_assignment("ps1")["success"]

    def fetch(self, name, recorded="", typed=""):
        own = copy_of_release(
            self.course, self.folder / name / "ps1", journal(recorded, LABEL_STEP) if recorded else None
        )
        if typed:
            type_id(own, typed)
        return own

    def submit(self, own):
        """As Assignment List does."""
        settings = settings_of(self.course)
        settings.CourseDirectory.assignment_id, settings.Exchange.assignment_dir = "ps1", str(own.parent)
        parts = {"coursedir": CourseDirectory(config=settings), "authenticator": Authenticator(config=settings)}
        ExchangeFactory(config=settings).Submit(config=settings, **parts).start()

    def validate(self, own):
        failed = Validator(config=settings_of(self.course)).validate(str(own / NOTEBOOK))["failed"]
        return " ".join(failed[0]["raw_error"].split())

    def collect(self):
        outcome = NbGraderAPI(config=settings_of(self.course)).collect("ps1")
        assert outcome["success"], outcome
        return sorted(folder.name for folder in self.course.glob("submitted/*"))


@pytest.fixture(autouse=True)
def _on_no_hub(monkeypatch):
    for name in ("JUPYTERHUB_USER", "JUPYTER_IMAGE_SPEC"):
        monkeypatch.delenv(name, raising=False)


def set_all(monkeypatch, settings):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)


OWN_ACCOUNT = {"LOGNAME": "u1001", "JUPYTERHUB_USER": "ana"}
SET_UPS = {
    "an account of their own": (OWN_ACCOUNT, "", "u1001"),
    "work that was begun under the login": (OWN_ACCOUNT, "ana", "ana"),
    "a hub that runs as jovyan": (OWN_ACCOUNT | {"LOGNAME": "jovyan"}, "", "ana"),
    "a hub that runs as root": (OWN_ACCOUNT | {"LOGNAME": "root"}, "ana", "ana"),
    "a hub that starts containers": (OWN_ACCOUNT | {"JUPYTER_IMAGE_SPEC": "lab:1"}, "", "ana"),
    "a hub that gives one account many homes": (OWN_ACCOUNT | {"LOGNAME": "daemon"}, "", "ana"),
    "an id in the environment": (OWN_ACCOUNT | {"SCHEDLAB_STUDENT": "s1"}, "s1", "s1"),
}


@table("settings, saved, student", SET_UPS)
def test_a_students_id_is_the_one_that_nbgrader_collects_under(tmp_path, monkeypatch, settings, saved, student):
    room = Classroom(tmp_path, ask_id=False)
    set_all(monkeypatch, settings)
    own = room.fetch("own", saved)
    assert spec_for(load_scenario(own / "labs" / TASK), "sim", None, "").student == student
    room.submit(own)
    assert room.collect() == [student]


REFUSALS = {
    "a classmate's journal": (False, {"recorded": "bob"}, "recorded by bob, and this work would be handed in as u1001"),
    "no id": (True, {}, "needs your student id"),
    "a journal under another id than is typed": (True, {"recorded": "s1", "typed": "s2"}, "recorded by s1"),
    "an id that is no folder's name": (True, {"typed": "../s1"}, "cannot file work under"),
}


@table("ask_id, work, message", REFUSALS)
def test_what_would_be_flagged_is_refused_by_validate_and_by_submit(tmp_path, monkeypatch, ask_id, work, message):
    room = Classroom(tmp_path, ask_id=ask_id)
    set_all(monkeypatch, OWN_ACCOUNT)
    own = room.fetch("own", **work)
    assert message in room.validate(own)
    with pytest.raises(ExchangeError, match=message):
        room.submit(own)
    assert room.collect() == []


def test_an_assignment_without_a_lab_is_filed_as_nbgrader_files_it(tmp_path, monkeypatch):
    room = Classroom(tmp_path, ask_id=False)
    set_all(monkeypatch, {"SCHEDLAB_STUDENT": "s1"})
    notebook = room.fetch("own") / NOTEBOOK
    notebook.write_text(notebook.read_text().replace("Lab.start", "print"))
    room.submit(notebook.parent)
    assert room.collect() == [pwd.getpwuid(os.getuid()).pw_name]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another account")
def test_a_typed_id_never_replaces_the_work_of_another_account(tmp_path):
    room = Classroom(tmp_path, ask_id=True)
    room.submit(room.fetch("first", typed="s1"))
    [first] = tmp_path.glob("exchange/k8s/inbound/*")
    os.chown(first, pwd.getpwnam("daemon").pw_uid, -1)
    room.submit(room.fetch("second", typed="S1"))
    assert room.collect() == ["daemon", "root"]


@pytest.mark.slow
def test_work_under_a_typed_id_is_graded(own_home, tmp_path):
    room = Classroom(tmp_path, ask_id=True)
    with gradebook_of(room.course) as gradebook:
        gradebook.add_student("S1")
    room.submit(room.fetch("own", "s1", typed="s1"))
    assert room.collect() == ["S1"]
    type_id(copy_of_release(room.course, room.course / "submitted/copying/ps1", journal("s1", LABEL_STEP)), "s1")
    type_id(copy_of_release(room.course, room.course / "submitted/cells/ps1"), "s1")
    nbgrader("autograde", "ps1", cwd=room.course)
    assert grades(room.course) == {"S1": (30, False), "copying": (None, True), "cells": (None, True)}


CLAIMS = {
    "the Littlest JupyterHub's account": ("jupyter-ann", "Ann", False, [], "Ann"),
    "a classmate's id": ("bob", "ann", False, [], "bob"),
    "a typed id that another exchange has filed under the account": ("bob", "s2", True, ["ann", "s1"], "s2"),
    "work that was filed under a shared account": ("root", "ann", False, ["bob"], "ann"),
    "the same, where its student has handed in too": ("root", "ann", False, ["ann"], "root"),
}


@table("filed, claimed, asks_id, others, owner", CLAIMS)
def test_whose_variant_is_graded(filed, claimed, asks_id, others, owner):
    assert variants_owner(filed, claimed, asks_id=asks_id, others=others) == owner
