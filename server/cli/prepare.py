"""`chairside prepare`"""

from pathlib import Path

from plugin.models.bundle import open_scorer, open_tagger
from plugin.models.cache import precision_of, prepared_folder
from plugin.models.providers import CUDA, choose_provider
from server.settings import Settings


def prepare_models(settings: Settings, folder: Path | None) -> None:
    tagger = open_tagger(settings.tagger, settings.fast_tagger)
    scorer = open_scorer(settings.scorer)
    # The folder may be meant for a machine with a GPU, and this one need not have any.
    gpu = settings.device == "cuda" or choose_provider(settings.device) == CUDA
    for bundle in filter(None, (tagger, tagger.small, scorer)):
        for precision in dict.fromkeys(precision_of(bundle, on) for on in (False, gpu)):
            ready = prepared_folder(bundle, folder, precision)
            print(f"{bundle.manifest.version} is ready in {ready}")
    if folder:
        print(f"Copy {folder} to the other machine, and set CHAIRSIDE_CACHE to it there.")
