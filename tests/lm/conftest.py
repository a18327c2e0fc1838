from phrase_systems import packed, reference_lm, toy  # noqa: F401
