"""`chairside prepare`"""

from pathlib import Path

from plugin.models.bundle import DEFAULT_SCORER, DEFAULT_TAGGER, open_bundle
from plugin.models.cache import prepared_folder
from server.settings import Settings


def prepare_models(settings: Settings, folder: Path | None) -> None:
    for source in (settings.tagger or DEFAULT_TAGGER, settings.scorer or DEFAULT_SCORER):
        bundle = open_bundle(source)
        print(f"{bundle.manifest.version} is ready in {prepared_folder(bundle, folder)}")
    if folder:
        print(f"Copy {folder} to the other machine, and set CHAIRSIDE_CACHE to it there.")
