"""A program's text with the local files that it needs, so that it can be built anywhere."""

import hashlib
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Source:
    files: tuple[tuple[str, bytes], ...]  # relative name and content; the main file comes first

    @property
    def name(self) -> str:
        return self.files[0][0]

    @property
    def content(self) -> bytes:
        return self.files[0][1]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.files).encode()).hexdigest()[:20]

    def with_content(self, content: bytes) -> "Source":
        return Source(((self.name, content), *self.files[1:]))
