# The translation study's neural systems. They are decoded as its other systems are.


NEURAL_EXAMPLES = paths.examples("neural/{corpus}/{lang}/{system}/seed{seed}")


use rule translation_examples as neural_examples with:
    input:
        unpack(smt.translator_text),
    output:
        folder=[directory(each) for each in NEURAL_EXAMPLES.values()],


use rule train_translator as train_neural with:
    input:
        **NEURAL_EXAMPLES,
        source=lambda w: paths.subwords(w.corpus, paths.other(w.corpus, w.lang)),
        target=paths.subwords("{corpus}", "{lang}"),
    output:
        folder=directory(paths.trained(SMT_MODEL)),
    wildcard_constraints:
        system=one_of(smt.neural),
    resources:
        **needs.training(smt.translator),
    params:
        settings=lambda w: smt.translator(w).settings(guided=w.system == GUIDED_NEURAL),
        code=lambda w: smt.translator(w).code(),
