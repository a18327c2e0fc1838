# What all networks share. One is trained into trained/, and then gets its folder under models/.

from dataclasses import dataclass, field

from wordorder.cli.plan import PlannedTraining
from wordorder.config.models import Architecture, Decoding, Optimisation
from wordorder.nn.card import Card
from wordorder.nn.folder import FORMAT
from wordorder.nn.train.identity import training_code
from wordorder.nn.train.forecast import reasons_to_retrain


def trained(model):
    return model.replace(f"{OUT}/models/", f"{OUT}/trained/", 1)


@dataclass(frozen=True)
class Network:
    folder: str
    label: dict
    title: str
    model: object
    """Its section under `models`."""
    shape: object
    """None for a Hugging Face checkpoint."""
    card: Card
    reorderer: object = None
    facts: dict = field(default_factory=dict)

    @property
    def checkpoints(self):
        return str(Path(self.folder).parent / "checkpoints" / Path(self.folder).name)

    @property
    def training(self):
        return asdict(structure(Optimisation, self.model)) | {"seed": self.label["seed"]}

    @property
    def components(self):
        encoder = self.shape and ENCODERS.find(self.shape.encoder)
        return [component for component in (self.reorderer, encoder) if component]

    def settings(self, **more):
        return plain(shape=self.shape, training=self.training, checkpoints=self.checkpoints, **more)

    def code(self):
        """Unlike other jobs, a training does not follow the shared code, only its revision.

        Its job also copies a user's components, whose search may change without training anything.
        """
        copied = [file for component in self.components for file in component.users_files]
        return plain(**training_code(self.components), copied=hash_files(copied), format=FORMAT)

    def folder_settings(self):
        card = replace(self.card, decoding=structure(Decoding, self.model))
        return plain(card=card, facts=self.facts)

    def planned(self):
        folders = [trained(self.folder), self.folder]
        reasons = reasons_to_retrain(
            folders, self.checkpoints, self.shape, self.training, self.components
        )
        title = f"{self.title}, seed {self.label['seed']}"
        finished, on_checkpoint = reasons is not None, self.shape is None
        return PlannedTraining(
            folders[0], title, self.model, finished, reasons or [], on_checkpoint
        )


def run_label(study, corpus, source, target, system, seed, split=None, condition=None):
    """The cells of scores.tsv that say what was scored or trained."""
    who = dict(study=study, corpus=corpus, source=source, target=target, system=system)
    return who | dict(condition=condition, testset=split and f"{corpus}/{split}", seed=seed)


def sides(study):
    """Each corpus of a study with each of its languages, which take the target's role in turn."""
    corpora = STUDY.studies[study].corpora if study in STUDY.studies else []
    return [(corpus, lang) for corpus in corpora for lang in languages(corpus)]


def predictions(study, corpus, lang, system, seed):
    """The folder of a system's outputs in the language `lang`."""
    return f"{OUT}/predictions/{study}/{corpus}/{lang}/{system}/seed{seed}"
