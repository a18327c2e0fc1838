from collections.abc import Mapping
from pathlib import Path

from job import run
from wordorder.nn.device import own_device
from wordorder.probe.detection import load_detector


def main(model: Path, xs: Mapping[str, Path], predictions: Path) -> None:
    with own_device() as device:
        load_detector(model, device).predict(xs, predictions)


run(main)
