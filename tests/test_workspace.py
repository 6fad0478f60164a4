from schedlab.jupyter.workspace import fill_workspace


def test_an_upgrade_renews_untouched_notebooks_and_keeps_edited_ones(tmp_path):
    labs, workspace = tmp_path / "labs", tmp_path / "workspace"
    names = ["start-here.ipynb", "01-a/lab.ipynb", "02-b/lab.ipynb"]

    def release(text):
        for name in names:
            (labs / name).parent.mkdir(parents=True, exist_ok=True)
            (labs / name).write_text(text)
        (labs / "01-a/scenario.yaml").write_text("the answers")
        fill_workspace(workspace, labs, labs.glob("0*"))

    release("old")
    (workspace / names[1]).write_text("my work")
    release("new")
    assert [(workspace / name).read_text() for name in names] == ["new", "my work", "new"]
    assert not (workspace / "01-a/scenario.yaml").exists()
