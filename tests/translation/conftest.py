from phrase_systems import packed, reference, reference_lm, toy, train  # noqa: F401
