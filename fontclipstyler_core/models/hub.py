"""Every model that comes from the Hugging Face Hub."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

from fontclipstyler_core.errors import UserError


@dataclass(frozen=True)
class Model:
    title: str
    repository: str
    revision: str  # a commit, so that a change on the Hub cannot change results
    megabytes: int
    files: tuple[str, ...] = ("model.safetensors",)

    def is_cached(self) -> bool:
        found = (try_to_load_from_cache(self.repository, name, revision=self.revision) for name in self.files)
        return all(isinstance(path, str) for path in found)

    def megabytes_here(self) -> int:
        """How much is on the disk, a download in progress included."""
        blobs = Path(constants.HF_HUB_CACHE) / f"models--{self.repository.replace('/', '--')}" / "blobs"
        with suppress(FileNotFoundError):  # a file is renamed as it completes
            return round(sum(blob.stat().st_size for blob in blobs.glob("*")) / 1e6)
        return self.megabytes

    def fetch(self) -> Path:
        """The path of the first file, with the others beside it. Once cached, they need no network."""
        offline = self.is_cached()
        try:
            paths = [
                hf_hub_download(self.repository, name, revision=self.revision, local_files_only=offline)
                for name in self.files
            ]
        except Exception as error:  # the Hub's client lets its HTTP library's own errors through
            raise UserError(
                f"Could not download {self.title} ({self.megabytes} MB) from huggingface.co/{self.repository}. "
                "It is needed only once: check the internet connection and the free disk space, then try again."
            ) from error
        return Path(paths[0])


CLIP = Model(
    "CLIP",
    "timm/vit_base_patch32_clip_224.openai",
    "a6f597a30f7b82c51704746581f9a4e41421e878",
    605,
    ("open_clip_model.safetensors", "tokenizer.json"),
)
MULTILINGUAL = Model(
    "the model for prompts in other languages",
    "sentence-transformers/clip-ViT-B-32-multilingual-v1",
    "58edf8cada9e398793dca955574a48cbb7f18be2",
    540,
    ("model.safetensors", "config.json", "tokenizer.json", "2_Dense/model.safetensors"),
)
VGG = {
    "vgg16": Model("VGG-16", "timm/vgg16.tv_in1k", "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f", 553),
    "vgg19": Model("VGG-19", "timm/vgg19.tv_in1k", "main", 575),  # not pinned: it has never been fetched to test
}
