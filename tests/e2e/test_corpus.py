"""Every real file opens, or is refused for a stated reason."""

import re

NOT_MODELS = {".png", ".jpg", ".md", ".txt", ".tsv", ".csv", ".bin"}


def reason_to_refuse(file):
    if file.suffix.lower() in NOT_MODELS:
        return "not a format that Gambol reads"
    return "re-export" if re.search(r"_[56]\d00_.*\.fbx$", file.name) else None


def test_every_file_opens_or_is_refused_for_a_stated_reason(gambol, corpus):
    files = sorted(file for file in corpus.rglob("*") if file.is_file())
    assert files
    for file in files:
        if reason := reason_to_refuse(file):
            gambol.refuses("info", file, saying=[file.name, reason])
        else:
            assert gambol.json("info", file)["joints"], file
