"""Which Whisper model a name means, and its files, on the Hugging Face Hub or in a folder."""

import json
import os
import re
from difflib import get_close_matches
from hashlib import sha256
from pathlib import Path
from typing import Any

from fontsearch.errors import FontsearchError, UsageError

_SIZES = ("tiny", "base", "small", "medium")
_OPENAI = (*_SIZES, *(f"{size}.en" for size in _SIZES), "large-v2", "large-v3", "large-v3-turbo")
_DISTILLED = {
    "distil-small.en": "Systran/faster-distil-whisper-small.en",
    "distil-medium.en": "Systran/faster-distil-whisper-medium.en",
    "distil-large-v2": "Systran/faster-distil-whisper-large-v2",
    "distil-large-v3": "Systran/faster-distil-whisper-large-v3",
    "distil-large-v3.5": "distil-whisper/distil-large-v3.5-ct2",
}
# The names that faster-whisper takes. OpenAI's models come from OpenAI's own repositories.
MODELS = {
    **{name: f"openai/whisper-{name}" for name in _OPENAI},
    "large-v1": "openai/whisper-large",
    "large": "openai/whisper-large-v3",
    "turbo": "openai/whisper-large-v3-turbo",
    **_DISTILLED,
}
_HUB_ID = re.compile(r"(hf://)?(\w[\w.-]{0,95})/(\w[\w.-]{0,95})", re.ASCII)
_CONFIG = "config.json"
# pytorch_model.bin is a pickle, which can run code.
_REMEDY = "give a model that has one, or convert pytorch_model.bin with ct2-transformers-converter"


def find_model(model: str | os.PathLike[str]) -> "Model":
    """The model that a name, a hub id or a path means. This does not use the network."""
    text = os.fspath(model)
    # Unlike Path's methods, these do not raise for an unknown user or a name that is too long.
    path = Path(os.path.expanduser(text))  # noqa: PTH111
    exists = bool(text) and os.path.exists(path)  # noqa: PTH110
    if exists and any(map(Path.is_file, [path / "model.bin", *path.glob("*model*.safetensors")])):
        return Folder(path)
    if isinstance(model, str):
        name = re.sub(r"^whisper-", "", text.strip().lower())
        for known, repository in MODELS.items():
            if name in (known, repository.lower()):
                return Repository(repository)
        hub_id = _HUB_ID.fullmatch(text.strip())
        if hub_id and (hub_id[1] or not _is_meant_as_path(hub_id[2], hub_id[3])):
            return Repository(f"{hub_id[2]}/{hub_id[3]}")
    if exists:
        raise UsageError(f"{text}: is not a folder with model.bin or model.safetensors; {_REMEDY}")
    if not isinstance(model, str) or re.search(r"[/\\]", text):
        hint = f", or write hf://{text} for the Hugging Face Hub" if _HUB_ID.fullmatch(text) else ""
        raise UsageError(f"{text}: there is no such folder; check the path{hint}")
    raise UsageError(
        f"{text}: is not a Whisper model; give a folder, a hub id (owner/name) or one of "
        + ", ".join(MODELS)
    )


def _is_meant_as_path(parent: str, name: str) -> bool:
    """Whether "parent/name" starts with a folder that is here, or is a slip for a model here."""
    here = [
        f"{config.parent.parent}/{config.parent.name}" for config in Path().glob(f"*/*/{_CONFIG}")
    ]
    return Path(parent).is_dir() or bool(get_close_matches(f"{parent}/{name}", here, cutoff=0.85))


class Model:
    """A model's files, in the layout of CTranslate2 or of transformers."""

    name: str
    cache_name: str
    english_only = False

    def find(self, file: str) -> Path | None:
        raise NotImplementedError

    def need(self, file: str) -> Path:
        if (path := self.find(file)) is None:
            raise FontsearchError(f"{self.name}: has no {file}; give a complete Whisper model")
        return path

    def settings(self, file: str = _CONFIG) -> dict[str, Any]:
        """A JSON file's object, which is empty if the model has no such file."""
        path = self.find(file)
        try:
            return dict(json.loads(path.read_bytes())) if path else {}
        except (OSError, TypeError, ValueError) as error:
            raise FontsearchError(f"{path}: cannot be read ({error}); fetch it again") from error

    def is_converted(self) -> bool:
        """True for CTranslate2's layout, and False for that of transformers."""
        self.need(_CONFIG)
        config = self.settings()
        if config.get("model_type") == "whisper" and "encoder_layers" in config:
            return False
        if "suppress_ids" in config:
            return True
        raise UsageError(
            f"{self.name}: is not a Whisper model; give one made for faster-whisper or transformers"
        )

    def weights(self) -> list[Path]:
        if self.is_converted():
            return [self.need("model.bin")]
        if whole := self.find("model.safetensors"):
            return [whole]
        if shards := self.settings("model.safetensors.index.json").get("weight_map"):
            return [self.need(Path(shard).name) for shard in sorted(set(shards.values()))]
        raise FontsearchError(f"{self.name}: has no model.safetensors; {_REMEDY}")


class Folder(Model):
    def __init__(self, path: Path) -> None:
        self.name, self._path = str(path), path.resolve()
        # A model that is trained further in the same folder must be converted again.
        files = [*self.weights(), *sorted(filter(Path.is_file, self._path.glob("*.json")))]
        stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        self.cache_name = f"folder-{sha256(ascii(stamps).encode()).hexdigest()[:16]}"

    def find(self, file: str) -> Path | None:
        return self._path / file if (self._path / file).is_file() else None


class Repository(Model):
    """Each file is downloaded when it is first needed, and then read without the network."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cache_name = name.removeprefix("openai/whisper-").replace("/", "--")
        # These kept their teacher's vocabulary, so they pass for multilingual.
        self.english_only = name in _DISTILLED.values() or name.startswith("distil-whisper/")
        self._revision: str | None = None

    def find(self, file: str) -> Path | None:
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

        try:
            path = try_to_load_from_cache(self.name, file, revision=self._revision)
            path = path or hf_hub_download(self.name, file, revision=self._revision)
        except errors.GatedRepoError as error:
            raise FontsearchError(
                f"{self.name}: is gated; accept its terms on the hub, and set HF_TOKEN"
            ) from error
        # The hub's client raises its HTTP library's errors, which differ between its versions.
        except Exception as error:
            if _is_not_found(error) and file != _CONFIG:
                return None
            if _is_not_found(error) or isinstance(error, errors.HFValidationError):
                raise UsageError(
                    f"{self.name}: is neither a folder nor a public model on the Hugging Face Hub; "
                    "check the name"
                ) from error
            raise FontsearchError(
                f"{self.name}: cannot be downloaded ({type(error).__name__}); the first "
                "use of a speech model needs the network and free disk space"
            ) from error
        if not isinstance(path, str):  # The cache remembers that there is no such file.
            return None
        # Its folder is named for the commit, and the other files must come from the same one.
        self._revision = Path(path).parent.name
        return Path(path)


def _is_not_found(error: BaseException) -> bool:
    from huggingface_hub.errors import RepositoryNotFoundError

    # A mirror's plain 404 comes wrapped in the error for a hub that cannot be reached.
    responses = [getattr(cause, "response", None) for cause in (error, error.__cause__)]
    return isinstance(error, RepositoryNotFoundError) or any(
        getattr(response, "status_code", None) == 404 for response in responses
    )
