from wordorder.align.alignment import APART
from wordorder.config.aligner_check import PRETRAINED

ALIGNER = ALIGNERS.find(STUDY.alignment.model)
IS_NEURAL = STUDY.alignment.model == PRETRAINED
ALIGNER_CHECKPOINT = f"{OUT}/interim/aligner"
ALIGNER_THREADS = LIMITS.threads if IS_NEURAL else POOL
ALIGNER_LEARNS = not IS_NEURAL or STUDY.alignment.add_agreed


def aligner_files(wildcards):
    agreed = ALIGNERS.find("eflomal").files("agreed") if STUDY.alignment.add_agreed else []
    return [*ALIGNER.files("align"), *agreed]


def aligner_env(wildcards):
    return str(ROOT / "envs" / ("hf.yaml" if IS_NEURAL else "text.yaml"))


def aligner_needs():
    """Allow for two alignments, each both ways at once, at the rates in docs/alignment.md."""
    quick = STUDY.alignment.model == "fast_align" and not STUDY.alignment.add_agreed
    mb_per_mb, minutes_per_mb = 20, (0.2 if quick else 0.6)
    if not IS_NEURAL:
        return needs(mb_per_mb=mb_per_mb, minutes_per_mb=minutes_per_mb)
    gpus, agreed = min(1, LIMITS.gpus), int(STUDY.alignment.add_agreed)
    minutes_per_mb = (0.2 if gpus else 15) + agreed * minutes_per_mb
    asked = needs(7000, 1 + agreed * mb_per_mb, 30, minutes_per_mb, gpus)

    def by_text(resource):
        """The checkpoint is among the inputs, and says nothing of how much there is to align."""
        return lambda wildcards, input, attempt: asked[resource](
            wildcards, [path for path in input if path != ALIGNER_CHECKPOINT], attempt
        )

    return asked | dict(mem_mb=by_text("mem_mb"), runtime=by_text("runtime"))


def checkpoint_files():
    """The files of the aligner's checkpoint, if that is a folder of the user's."""
    files = Path(STUDY.alignment.checkpoint).glob("*") if IS_NEURAL else []
    return sorted(str(path) for path in files if path.is_file())


def gold(corpus, name):
    return f"{OUT}/align/{corpus}/gold/{name}"


def gold_files(corpus):
    return [*STUDY.gold[corpus].files, STUDY.gold[corpus].links]


def aligned_apart(corpus):
    """Tell whether the training split's links must come from an aligner of their own.

    They must where translation is tested on the hold-out. A study that has such links keeps
    them, since others would train its reorderers again.
    """
    translated = STUDY.smt and corpus in STUDY.smt.corpora
    if set(main_sets(corpus)).isdisjoint(HOLDOUT):
        return False
    return bool(translated) or Path(OUT, "align", corpus, APART).is_dir()


def links(corpus, split):
    """Pharaoh links from the corpus's first language to its second: the user's, or else ours."""
    return f"{OUT}/align/{corpus}/{split}.{'supplied' if CORPORA[corpus].links else 'links'}"


def flipped(w):
    """Tell whether the corpus's links run from `lang` to the other language."""
    return w.lang == languages(w.corpus)[0]


def il(corpus, split, lang):
    return f"{OUT}/il/{corpus}/{split}.{lang}"
