"""`chairside prepare`"""

from pathlib import Path

from plugin.models.bundle import DEFAULT_SCORER, open_bundle, open_tagger
from plugin.models.cache import prepared_folder
from server.settings import Settings


def prepare_models(settings: Settings, folder: Path | None) -> None:
    tagger = open_tagger(settings.tagger, settings.fast_tagger)
    scorer = open_bundle(settings.scorer or DEFAULT_SCORER)
    for bundle in filter(None, (tagger, tagger.small, scorer)):
        print(f"{bundle.manifest.version} is ready in {prepared_folder(bundle, folder)}")
    if folder:
        print(f"Copy {folder} to the other machine, and set CHAIRSIDE_CACHE to it there.")
