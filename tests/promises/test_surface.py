import runpy

from support.commands import ROOT


def test_the_public_surface_only_grows_and_only_on_purpose():
    script = runpy.run_path(str(ROOT / "scripts" / "write_surface.py"))
    recorded = script["promises"](set(script["RECORD"].read_text(encoding="utf-8").splitlines()))
    today = script["promises"](script["surface"]())
    assert sorted(recorded - today) == [], "Users' programs rely on these."
    assert sorted(today - recorded) == [], "If these are meant to be public: `make reference`."
